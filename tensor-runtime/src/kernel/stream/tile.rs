//! The innermost loops of a streamed product. Vectors lie along neighbouring elements, the *lanes*.
//!
//! # Safety of every function here
//! The CPU has the instruction set, and each element that a [`Block`] names is one of its array.

use super::array::{Array, is_complex};
use super::finish::{Finish, Precision};
use super::pair::{Edge, Pair, Sums, with_parts};
use crate::kernel::simd::{Isa, Vector, with_vector};
use crate::scalar::Float;

/// For each row and column, `c = finish(sum over depth of a * b)` in each of the lanes.
///
/// Each dimension is a list of offsets for each array that it may move.
pub(super) struct Block<'a> {
    pub a: Array,
    pub b: Array,
    pub c: Array,
    pub lanes: usize,
    /// In `a`, `b` and `c`.
    pub rows: [&'a [isize]; 3],
    /// In `b` and `c`.
    pub columns: [&'a [isize]; 2],
    /// In `a` and `b`.
    pub depth: [&'a [isize]; 2],
    /// Whether `a` is conjugated, if both operands are complex.
    pub conjugates_a: bool,
    pub finish: Finish,
}

/// A way to run a [`Block`]. The lanes are dense in every array unless said, and `c` has the type
/// of the products unless they are summed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tile {
    /// A few vectors of one row and column at a time.
    Line,
    /// The same, where `b` is one element for all lanes.
    ScaledLine,
    /// One vector of a few rows and columns at a time. Rows do not move `b`.
    Square,
    /// The lanes are summed too.
    Dot,
    /// The same, a few rows at a time. Rows do not move `b`.
    Dots,
}

pub(super) type Kernel = unsafe fn(&Block<'_>);

/// The vectors in a [`Tile::Line`].
pub(super) const LINE: usize = 4;

impl Tile {
    /// The code for operands of these types.
    #[inline(never)]
    pub fn kernel(self, isa: Isa, a: Float, b: Float) -> Kernel {
        with_parts!((a, b), R, A, B => with_vector!(isa, R, V => match self {
            Self::ScaledLine => Pair::<V, A, B>::lines::<true>,
            Self::Dot => Pair::<V, A, B>::dots::<1, 4>,
            Self::Dots => Pair::<V, A, B>::dots::<4, 2>,
            Self::Square if const { A + B == 2 && V::REGISTERS == 32 } => Pair::<V, A, B>::squares::<4, 4>,
            Self::Square if const { A + B == 2 || A + B == 4 && V::REGISTERS == 32 } => Pair::<V, A, B>::squares::<3, 3>,
            Self::Square if const { A + B == 4 } => Pair::<V, A, B>::squares::<2, 2>,
            Self::Line | Self::Square => Pair::<V, A, B>::lines::<false>,
        }))
    }
}

/// The element at each of `N` offsets from `first` on. Past the last, that one is repeated.
#[inline(always)]
unsafe fn pointers<T, const N: usize>(start: *mut T, offsets: &[isize], first: usize) -> [*mut T; N] {
    let mut pointers = [start; N];
    for (index, pointer) in pointers.iter_mut().enumerate() {
        // SAFETY: the contract of this module, and no dimension is empty.
        *pointer = unsafe { start.offset(*offsets.get_unchecked((first + index).min(offsets.len() - 1))) };
    }
    pointers
}

impl<V: Vector<Lane: Precision>, const A: usize, const B: usize> Pair<V, A, B> {
    /// The sums over `depth` of `VECTORS` vectors from `lane` on, for each of `a` with each of `b`.
    #[inline(always)]
    unsafe fn sums<const ROWS: usize, const COLUMNS: usize, const VECTORS: usize, const SPLAT: bool>(
        a: [*mut [V::Lane; A]; ROWS],
        b: [*mut [V::Lane; B]; COLUMNS],
        [depth_a, depth_b]: [&[isize]; 2],
        lane: usize,
        edge: Option<Edge<V>>,
    ) -> [[[Sums<V>; COLUMNS]; ROWS]; VECTORS] {
        // SAFETY: the contract of this module.
        unsafe {
            let mut sums = [[[Self::start(); COLUMNS]; ROWS]; VECTORS];
            let mut step = 0;
            loop {
                let (i, j) = (*depth_a.get_unchecked(step), *depth_b.get_unchecked(step));
                for vector in 0..VECTORS {
                    let lane = lane + vector * Self::COUNT;
                    let mut left = [V::zero(); ROWS];
                    for row in 0..ROWS {
                        left[row] = Self::load(a[row].add(lane).offset(i), edge);
                    }
                    for (column, b) in b.iter().enumerate() {
                        let right =
                            if SPLAT { Self::splat(b.offset(j)) } else { Self::load(b.add(lane).offset(j), edge) };
                        for row in 0..ROWS {
                            Self::add_product(&mut sums[vector][row][column], left[row], right);
                        }
                    }
                }
                step += 1;
                if step == depth_a.len() {
                    return sums;
                }
            }
        }
    }

    unsafe fn lines<const SPLAT: bool>(block: &Block<'_>) {
        // SAFETY: the contract of this module.
        unsafe {
            V::enter(
                #[inline(always)]
                move || {
                    let Block { a, b, c, lanes, rows, columns, depth, .. } = *block;
                    let (signs, finish) = (Self::signs(block.conjugates_a), block.finish.for_vectors::<V>());
                    for row in 0..rows[0].len() {
                        let a = pointers::<_, 1>(a.start.cast(), rows[0], row);
                        let [b] = pointers::<[V::Lane; B], 1>(b.start.cast(), rows[1], row);
                        for (&j, &k) in columns[0].iter().zip(columns[1]) {
                            let b = [b.offset(j)];
                            let c = c
                                .start
                                .cast::<V::Lane>()
                                .offset((rows[2].get_unchecked(row) + k) * Self::WIDTH as isize);
                            let mut lane = 0;
                            while lane + LINE * Self::COUNT <= lanes {
                                for [[sums]] in Self::sums::<1, 1, LINE, SPLAT>(a, b, depth, lane, None) {
                                    finish.store(
                                        Self::WIDTH,
                                        Self::total(sums, signs),
                                        c.add(lane * Self::WIDTH),
                                        None,
                                    );
                                    lane += Self::COUNT;
                                }
                            }
                            while lane < lanes {
                                let edge = Self::edge(Self::COUNT.min(lanes - lane));
                                let [[[sums]]] = Self::sums::<1, 1, 1, SPLAT>(a, b, depth, lane, Some(edge));
                                let total = Self::total(sums, signs);
                                finish.store(Self::WIDTH, total, c.add(lane * Self::WIDTH), Some(edge.product));
                                lane += Self::COUNT;
                            }
                        }
                    }
                },
            )
        }
    }

    /// Lanes beyond the last whole vector are left to [`Pair::lines`].
    unsafe fn squares<const ROWS: usize, const COLUMNS: usize>(block: &Block<'_>) {
        let whole = block.lanes / Self::COUNT * Self::COUNT;
        // SAFETY: the contract of this module.
        unsafe {
            V::enter(
                #[inline(always)]
                move || {
                    let Block { a, b, c, rows, columns, depth, .. } = *block;
                    let (signs, finish) = (Self::signs(block.conjugates_a), block.finish.for_vectors::<V>());
                    for top in (0..rows[0].len()).step_by(ROWS) {
                        let (a, targets) = (pointers(a.start.cast(), rows[0], top), &rows[2][top..]);
                        for left in (0..columns[0].len()).step_by(COLUMNS) {
                            let (b, shifts) = (pointers(b.start.cast(), columns[0], left), &columns[1][left..]);
                            let mut lane = 0;
                            while lane < whole {
                                let [sums] = Self::sums::<ROWS, COLUMNS, 1, false>(a, b, depth, lane, None);
                                let mut totals = [[signs; COLUMNS]; ROWS];
                                for row in 0..ROWS {
                                    for column in 0..COLUMNS {
                                        totals[row][column] = Self::total(sums[row][column], signs);
                                    }
                                }
                                for (totals, i) in totals.iter().zip(targets) {
                                    for (&total, j) in totals.iter().zip(shifts) {
                                        let offset = (i + j + lane as isize) * Self::WIDTH as isize;
                                        finish.store(
                                            Self::WIDTH,
                                            total,
                                            c.start.cast::<V::Lane>().offset(offset),
                                            None,
                                        );
                                    }
                                }
                                lane += Self::COUNT;
                            }
                        }
                    }
                },
            );
            if whole < block.lanes {
                let [a, b, c] = [block.a, block.b, block.c].map(|array| array.at(whole as isize));
                Self::lines::<false>(&Block { a, b, c, lanes: block.lanes - whole, ..*block });
            }
        }
    }

    /// The sums over `depth` and `lanes` of each of `a` with `b`.
    #[inline(always)]
    pub unsafe fn dot_rows<const ROWS: usize, const VECTORS: usize>(
        a: [*mut [V::Lane; A]; ROWS],
        b: *mut [V::Lane; B],
        [depth_a, depth_b]: [&[isize]; 2],
        lanes: usize,
        signs: V,
    ) -> [[V::Lane; 2]; ROWS] {
        // SAFETY: the contract of this module.
        unsafe {
            let mut sums = [[Self::start(); ROWS]; VECTORS];
            for (&i, &j) in depth_a.iter().zip(depth_b) {
                let mut lane = 0;
                macro_rules! add {
                    ($vector:expr, $edge:expr) => {
                        let right = Self::load(b.offset(j).add(lane), $edge);
                        for row in 0..ROWS {
                            Self::add_product(
                                &mut sums[$vector][row],
                                Self::load(a[row].offset(i).add(lane), $edge),
                                right,
                            );
                        }
                        lane += Self::COUNT;
                    };
                }
                while lane + VECTORS * Self::COUNT <= lanes {
                    for vector in 0..VECTORS {
                        add!(vector, None);
                    }
                }
                while lane < lanes {
                    let edge = Some(Self::edge(Self::COUNT.min(lanes - lane)));
                    add!(VECTORS - 1, edge);
                }
            }
            let mut totals = [signs; ROWS];
            for row in 0..ROWS {
                let mut sum = sums[0][row];
                for more in &sums[1..] {
                    sum = [sum[0].add(more[row][0]), sum[1].add(more[row][1])];
                }
                totals[row] = Self::total(sum, signs);
            }
            Self::reduce(totals)
        }
    }

    unsafe fn dots<const ROWS: usize, const VECTORS: usize>(block: &Block<'_>) {
        // SAFETY: the contract of this module.
        unsafe {
            V::enter(
                #[inline(always)]
                move || {
                    let Block { a, b, c, lanes, rows, columns, depth, .. } = *block;
                    let (signs, finish) = (Self::signs(block.conjugates_a), block.finish.for_elements::<V::Lane>());
                    let width = Self::WIDTH.max(1 + usize::from(is_complex(c.float)));
                    let mut top = 0;
                    while top < rows[0].len() {
                        let a = pointers(a.start.cast(), rows[0], top);
                        let [b] = pointers::<[V::Lane; B], 1>(b.start.cast(), rows[1], top);
                        for (&j, &k) in columns[0].iter().zip(columns[1]) {
                            let sums = Self::dot_rows::<ROWS, VECTORS>(a, b.offset(j), depth, lanes, signs);
                            for (&sum, i) in sums.iter().zip(rows[2].get_unchecked(top..)) {
                                finish.put(
                                    Self::WIDTH,
                                    sum,
                                    width,
                                    c.start.cast::<V::Lane>().offset((i + k) * width as isize),
                                );
                            }
                        }
                        top += ROWS;
                    }
                },
            )
        }
    }
}
