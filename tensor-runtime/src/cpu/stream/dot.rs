//! Dot products: one, with as little as possible between the call and the loop, or a block of them.

use super::kernels::{Block, pointers};
use super::pair::{self, Pair, with_parts};
use crate::cpu::axis::{Axis, Walk, sort};
use crate::cpu::finish::parts;
use crate::cpu::simd::{Isa, Lane, Vector, with_vector};
use crate::cpu::step::{Array, Mode, Step};
use crate::cpu::table::Room;
use crate::cpu::traffic;
use crate::cpu::tuning::TUNING;
use crate::scalar::{FloatKind, Scalar};

/// The real and imaginary parts of a sum, in registers.
pub(crate) struct Sum(f64, f64);

/// Whether a lone sum along `k` is one call of the vector kernel.
#[inline(always)]
pub(crate) fn is_dense(k: Axis) -> bool {
    k.a == 1 && k.b == 1 && k.extent < TUNING.split_work
}

/// The sum of the products of `length` neighbouring elements, unscaled. Nothing is left to prepare.
///
/// # Safety
/// They are readable, and `mode` is that of a product into `T`s.
#[inline(always)]
pub(crate) unsafe fn dense<T: Scalar>(mode: Mode, length: usize, a: *const u8, b: *const u8) -> T {
    #[inline(never)]
    unsafe fn sum(floats: (FloatKind, FloatKind), conjugates_a: bool, length: usize, a: *mut u8, b: *mut u8) -> Sum {
        // SAFETY: the caller's contract, and the CPU has the current set.
        unsafe { dense_code(Isa::current(), floats.0, floats.1)(conjugates_a, length, a, b) }
    }
    let ((conjugates_a, conjugates), mut value) = (pair::conjugations(mode), T::zero());
    // SAFETY: the caller's contract, and the array is `value`.
    unsafe {
        let Sum(re, im) =
            sum((mode.float(mode.a), mode.float(mode.b)), conjugates_a, length, a.cast_mut(), b.cast_mut());
        // Kernels sum from minus zero, and an empty sum is plain zero.
        Array::of(&raw mut value).write([re + 0.0, if conjugates { 0.0 - im } else { im + 0.0 }]);
    }
    value
}

/// A lone dot product, or a product too small to repay any vectors: one result after another.
#[derive(Clone, Copy)]
pub(crate) struct ByResult<'a> {
    kept: &'a [Axis],
    /// The longest last.
    summed: &'a [Axis],
}

impl<'a> ByResult<'a> {
    #[inline]
    pub fn new(room: &mut Room<'a>, axes: &[Axis]) -> Self {
        let axes = room.copy(axes);
        sort(axes, |axis| if axis.c == 0 { usize::MAX - 1 - axis.extent } else { usize::MAX });
        let (kept, summed) = axes.split_at(axes.partition_point(|axis| axis.c != 0));
        Self { kept, summed }
    }

    pub fn name(&self) -> &'static str {
        match (self.kept, self.summed) {
            ([], &[k]) if is_dense(k) => "dot product",
            _ => "element by element",
        }
    }

    /// # Safety
    /// That of [`Prepared::run`](crate::cpu::Prepared::run).
    #[inline(never)]
    pub unsafe fn run(&self, isa: Isa, step: &Step) {
        let ((conjugates_a, finish), [a, b, c]) = (pair::finish(step), step.arrays());
        let (inner, outer) = self.summed.split_last().unwrap_or((&Axis::UNIT, &[]));
        let has_vectors = self.kept.is_empty() && is_dense(*inner);
        for start in Walk::all(self.kept) {
            let mut sum = [-0.0; 2];
            // SAFETY: the offsets are those of elements, by the caller's contract.
            unsafe {
                for (a, b) in Walk::all(outer).map(|at| (a.at(start.a + at.a), b.at(start.b + at.b))) {
                    let Sum(re, im) = match has_vectors {
                        true => dense_code(isa, a.float, b.float)(conjugates_a, inner.extent, a.start, b.start),
                        false => strided(conjugates_a, inner, a, b),
                    };
                    sum = [sum[0] + re, sum[1] + im];
                }
                finish.put(step.mode.term(), sum, c.at(start.c));
            }
        }
    }
}

#[inline(always)]
fn dense_code(isa: Isa, a: FloatKind, b: FloatKind) -> unsafe fn(bool, usize, *mut u8, *mut u8) -> Sum {
    with_parts!((a, b), R, A, B => with_vector!(isa, R, V => Pair::<V, A, B>::dense))
}

/// Runs a block of one column, a row at a time.
///
/// # Safety
/// The contract in [`super::kernels`].
pub(super) unsafe fn each_row(isa: Isa, block: &Block<'_>) {
    let Block { a, b, c, rows, .. } = *block;
    let code = dense_code(isa, a.float, b.float);
    for ((&i, &j), &k) in rows[0].iter().zip(rows[1]).zip(rows[2]) {
        // SAFETY: the caller's contract.
        unsafe {
            let Sum(re, im) = code(block.conjugates_a, block.lanes, a.at(i).start, b.at(j).start);
            block.finish.put(if a.float.is_complex() { a.float } else { b.float }, [re, im], c.at(k));
        }
    }
}

impl<V: Vector, const A: usize, const B: usize> Pair<V, A, B> {
    unsafe fn dense(conjugates_a: bool, length: usize, a: *mut u8, b: *mut u8) -> Sum {
        let (a, b) = (a.cast::<[V::Lane; A]>(), b.cast::<[V::Lane; B]>());
        // SAFETY: the contract of `dense`.
        unsafe {
            V::enter(
                #[inline(always)]
                move || {
                    let (mut sums, mut done) = ([Self::start(); 4], 0);
                    while done + 4 * Self::COUNT <= length {
                        for sums in &mut sums {
                            Self::add_product(sums, Self::load(a.add(done), None), Self::load(b.add(done), None));
                            done += Self::COUNT;
                        }
                    }
                    for sums in &mut sums[..3] {
                        if done + Self::COUNT <= length {
                            Self::add_product(sums, Self::load(a.add(done), None), Self::load(b.add(done), None));
                            done += Self::COUNT;
                        }
                    }
                    let rest = length % Self::COUNT;
                    if rest > 0 {
                        let (at, edge) = (length - rest, Some(Self::edge(rest)));
                        Self::add_product(&mut sums[3], Self::load(a.add(at), edge), Self::load(b.add(at), edge));
                    }
                    let mut sum = sums[0];
                    for (part, sum) in sum.iter_mut().enumerate() {
                        *sum = sum.add(sums[1][part]).add(sums[2][part].add(sums[3][part]));
                    }
                    let lanes = Self::reduce([Self::total(sum, Self::signs(conjugates_a))]);
                    let [re, im] = parts(Self::WIDTH, lanes.as_ptr());
                    Sum(re.into(), im.into())
                },
            )
        }
    }

    /// Runs a block of one column, `ROWS` rows at a time.
    ///
    /// # Safety
    /// The contract in [`super::kernels`]. If `SHARED`, rows do not move `b`, and the depth is ignored.
    pub unsafe fn dots<const ROWS: usize, const SHARED: bool>(block: &Block<'_>) {
        // SAFETY: the caller's contract.
        unsafe {
            V::enter(
                #[inline(always)]
                move || {
                    let Block { lanes, rows, .. } = *block;
                    let depth = if SHARED { [&[0][..]; 2] } else { block.depth };
                    let (signs, c) = (Self::signs(block.conjugates_a), block.c.start.cast::<V::Lane>());
                    let (by_vector, by_element) =
                        (block.finish.for_vectors::<V>(), block.finish.for_elements::<V::Lane>());
                    let width = Self::WIDTH.max(block.c.float.width());
                    let in_vectors = width == Self::WIDTH && block.finish.is_real();
                    let (whole, edge) = (lanes / Self::COUNT * Self::COUNT, Self::edge(lanes % Self::COUNT));
                    let mut top = 0;
                    while top < rows[0].len() {
                        let a = pointers::<[V::Lane; A], ROWS>(block.a.start.cast(), rows[0], top);
                        let b = if SHARED {
                            [block.b.start.cast(); ROWS]
                        } else {
                            pointers::<[V::Lane; B], ROWS>(block.b.start.cast(), rows[1], top)
                        };
                        let mut sums = [Self::start(); ROWS];
                        for (&i, &j) in depth[0].iter().zip(depth[1]) {
                            if depth[0].len() > 1 {
                                a.iter().for_each(|a| traffic::fetch_ahead(a.offset(i), 1));
                            }
                            let mut lane = 0;
                            macro_rules! add {
                                ($edge:expr) => {
                                    let shared = Self::load(b[0].offset(j + lane), $edge);
                                    for row in 0..ROWS {
                                        let right =
                                            if SHARED { shared } else { Self::load(b[row].offset(j + lane), $edge) };
                                        Self::add_product(
                                            &mut sums[row],
                                            Self::load(a[row].offset(i + lane), $edge),
                                            right,
                                        );
                                    }
                                };
                            }
                            while lane < whole as isize {
                                add!(None);
                                lane += Self::COUNT as isize;
                            }
                            if whole < lanes {
                                add!(Some(edge));
                            }
                        }
                        let mut totals = [signs; ROWS];
                        for row in 0..ROWS {
                            totals[row] = Self::total(sums[row], signs);
                        }
                        let (sums, targets) = (Self::reduce(totals), rows[2].get_unchecked(top..));
                        if in_vectors && targets.first_chunk::<ROWS>().is_some_and(are_neighbours) {
                            let mask =
                                if const { ROWS < Self::COUNT } { Some(V::first(ROWS * Self::WIDTH)) } else { None };
                            for lane in 0..ROWS.div_ceil(Self::COUNT) {
                                let to = c.offset(targets[0] * Self::WIDTH as isize).add(lane * V::LANES);
                                by_vector.store(Self::WIDTH, V::load(sums.as_ptr().add(lane * V::LANES)), to, mask);
                            }
                        } else {
                            for (row, offset) in targets.iter().enumerate().take(ROWS) {
                                let sum = parts(Self::WIDTH, sums.as_ptr().add(row * Self::WIDTH));
                                by_element.put(Self::WIDTH, sum, width, c.offset(offset * width as isize));
                            }
                        }
                        top += ROWS;
                    }
                },
            )
        }
    }
}

#[inline(always)]
fn are_neighbours<const N: usize>(offsets: &[isize; N]) -> bool {
    (0..N).fold(0, |differences, index| differences | (offsets[index] - offsets[0]) ^ index as isize) == 0
}

/// The sum of the products along `k`, an element at a time.
///
/// # Safety
/// The contract in [`crate::cpu`].
#[inline(never)]
unsafe fn strided(conjugates_a: bool, k: &Axis, a: Array, b: Array) -> Sum {
    // SAFETY: the caller's contract.
    with_parts!((a.float, b.float), R, A, B => unsafe { by_element::<R, A, B>(conjugates_a, k, a.start.cast(), b.start.cast()) })
}

#[inline(always)]
unsafe fn by_element<R: Lane, const A: usize, const B: usize>(
    conjugates_a: bool,
    k: &Axis,
    a: *const [R; A],
    b: *const [R; B],
) -> Sum {
    // Real sums run in several chains, so that no addition waits for the last.
    let chains = 4 / (A * B);
    let mut sums = [[[R::zero(); 2]; 2]; 4];
    let mut add = |chain: usize, index: usize| {
        let at = k.at(index);
        // SAFETY: the offsets are those of elements, by the contract of `strided`.
        let (x, y) = unsafe { (parts::<R>(A, a.offset(at.a).cast()), parts::<R>(B, b.offset(at.b).cast())) };
        for i in 0..A {
            for j in 0..B {
                sums[chain][i][j] = sums[chain][i][j] + x[i] * y[j];
            }
        }
    };
    for round in 0..k.extent / chains {
        (0..chains).for_each(|chain| add(chain, round * chains + chain));
    }
    (k.extent / chains * chains..k.extent).for_each(|index| add(0, index));
    let total = |i: usize, j: usize| sums[1..chains].iter().fold(sums[0][i][j], |sum, chain| sum + chain[i][j]);
    let (re, im) = match (A * B, conjugates_a) {
        (1, _) => (total(0, 0), R::zero()),
        (2, _) => (total(0, 0), total(A - 1, B - 1)),
        (_, false) => (total(0, 0) - total(1, 1), total(0, 1) + total(1, 0)),
        (_, true) => (total(0, 0) + total(1, 1), total(0, 1) - total(1, 0)),
    };
    Sum(re.into(), im.into())
}
