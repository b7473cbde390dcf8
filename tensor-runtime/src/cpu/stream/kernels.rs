//! The innermost loops of a streamed product. Vectors lie along neighbouring elements, the *lanes*.
//!
//! # Safety of every function here
//! The CPU has the instruction set, and each element that a [`Block`] names is one of its array.

use super::pair::{Edge, Pair, Sums};
use crate::cpu::finish::{Finish, Finisher, Known};
use crate::cpu::simd::Vector;
use crate::cpu::step::Array;
use crate::cpu::traffic;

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
    /// Whether `a` lies beyond the caches, and goes on after the lanes.
    pub far: bool,
}

/// The vectors in a line, and the rows in a stack.
pub(super) const LINE: usize = 4;

/// The element at each of `N` offsets from `first` on. Past the last, that one is repeated.
#[inline(always)]
pub(super) unsafe fn pointers<T, const N: usize>(start: *mut T, offsets: &[isize], first: usize) -> [*mut T; N] {
    let mut pointers = [start; N];
    for index in 0..N {
        // SAFETY: the contract of this module, and no dimension is empty.
        pointers[index] = unsafe { start.offset(*offsets.get_unchecked((first + index).min(offsets.len() - 1))) };
    }
    pointers
}

impl<V: Vector, const A: usize, const B: usize> Pair<V, A, B> {
    /// The sums over `depth` of a vector at each of `places`, for each of `a` with each of `b`.
    ///
    /// A line may have two `CHAINS`, which take the steps in turn so that neither waits for itself.
    #[inline(always)]
    unsafe fn sums<
        const ROWS: usize,
        const COLUMNS: usize,
        const VECTORS: usize,
        const SPLAT: bool,
        const CHAINS: usize,
    >(
        a: [*mut [V::Lane; A]; ROWS],
        b: [*mut [V::Lane; B]; COLUMNS],
        [depth_a, depth_b]: [&[isize]; 2],
        places: [(usize, Option<Edge<V>>); VECTORS],
    ) -> [[[Sums<V>; COLUMNS]; ROWS]; VECTORS] {
        // SAFETY: the contract of this module.
        unsafe {
            let mut chains = [[[[Self::start(); COLUMNS]; ROWS]; VECTORS]; CHAINS];
            let mut step = 0;
            'depth: loop {
                for chain in 0..CHAINS {
                    let (i, j) = (*depth_a.get_unchecked(step), *depth_b.get_unchecked(step));
                    for vector in 0..VECTORS {
                        let (lane, edge) = places[vector];
                        let mut left = [V::zero(); ROWS];
                        for row in 0..ROWS {
                            left[row] = Self::load(a[row].add(lane).offset(i), edge);
                        }
                        for column in 0..COLUMNS {
                            let b = b[column];
                            let right =
                                if SPLAT { Self::splat(b.offset(j)) } else { Self::load(b.add(lane).offset(j), edge) };
                            for row in 0..ROWS {
                                Self::add_product(&mut chains[chain][vector][row][column], left[row], right);
                            }
                        }
                    }
                    step += 1;
                    if step == depth_a.len() {
                        break 'depth;
                    }
                }
            }
            let mut sums = chains[0];
            if const { CHAINS > 1 } {
                for vector in 0..VECTORS {
                    let (sum, more) = (sums[vector][0][0], chains[CHAINS - 1][vector][0][0]);
                    sums[vector][0][0] = [sum[0].add(more[0]), sum[1].add(more[1])];
                }
            }
            sums
        }
    }

    pub unsafe fn lines<const SPLAT: bool, const CHAINS: usize>(block: &Block<'_>) {
        // SAFETY: the contract of this module.
        unsafe {
            V::enter(
                #[inline(always)]
                move || {
                    let Block { a, b, c, lanes, rows, columns, depth, .. } = *block;
                    let (signs, finish) = (Self::signs(block.conjugates_a), block.finish.for_vectors::<V>());
                    for row in 0..rows[0].len() {
                        let a = pointers::<[V::Lane; A], 1>(a.start.cast(), rows[0], row);
                        let [b] = pointers::<[V::Lane; B], 1>(b.start.cast(), rows[1], row);
                        for (&j, &k) in columns[0].iter().zip(columns[1]) {
                            let b = [b.offset(j)];
                            let c = c
                                .start
                                .cast::<V::Lane>()
                                .offset((rows[2].get_unchecked(row) + k) * Self::WIDTH as isize);
                            // Lanes are independent, so they may start wherever the loads of `a` are aligned.
                            let skew = (a[0].addr() / size_of::<[V::Lane; A]>()).wrapping_neg() % Self::COUNT;
                            let head = if lanes >= 8 * Self::COUNT { skew } else { 0 };
                            let mut lane = head;
                            macro_rules! whole {
                                ($vectors:expr) => {
                                    let mut places = [(lane, None); $vectors];
                                    for vector in 0..$vectors {
                                        places[vector].0 += vector * Self::COUNT;
                                    }
                                    let sums = Self::sums::<1, 1, $vectors, SPLAT, CHAINS>(a, b, depth, places);
                                    for vector in 0..$vectors {
                                        let sums = sums[vector][0][0];
                                        finish.store(
                                            Self::WIDTH,
                                            Self::total(sums, signs),
                                            c.add(lane * Self::WIDTH),
                                            None,
                                        );
                                        lane += Self::COUNT;
                                    }
                                };
                            }
                            while lane + LINE * Self::COUNT <= lanes {
                                if block.far {
                                    for &i in depth[0] {
                                        traffic::fetch_ahead(
                                            a[0].add(lane).offset(i),
                                            LINE * Self::COUNT * size_of::<[V::Lane; A]>(),
                                        );
                                    }
                                }
                                whole!(LINE);
                            }
                            if lane + 2 * Self::COUNT <= lanes {
                                whole!(2);
                            }
                            // What is left at both ends.
                            let mut piece = if head > 0 { 0..head } else { lane..lane };
                            loop {
                                if piece.is_empty() {
                                    if lane == lanes {
                                        break;
                                    }
                                    piece = lane..lanes.min(lane + Self::COUNT);
                                    lane = piece.end;
                                }
                                let edge = Self::edge(piece.end - piece.start);
                                let [[[sums]]] =
                                    Self::sums::<1, 1, 1, SPLAT, CHAINS>(a, b, depth, [(piece.start, Some(edge))]);
                                finish.store(
                                    Self::WIDTH,
                                    Self::total(sums, signs),
                                    c.add(piece.start * Self::WIDTH),
                                    Some(edge.product),
                                );
                                piece.start = piece.end;
                            }
                        }
                    }
                },
            )
        }
    }

    pub unsafe fn stacks(block: &Block<'_>) {
        // SAFETY: the contract of this module.
        unsafe {
            V::enter(
                #[inline(always)]
                move || {
                    let Block { a, b, c, lanes, rows, columns, depth, .. } = *block;
                    let (signs, finish) = (Self::signs(block.conjugates_a), block.finish.for_vectors::<V>());
                    for (&j, &k) in columns[0].iter().zip(columns[1]) {
                        let mut top = 0;
                        while top < rows[0].len() {
                            let a = pointers::<[V::Lane; A], LINE>(a.start.cast(), rows[0], top);
                            let b =
                                pointers::<[V::Lane; B], LINE>(b.start.cast::<[V::Lane; B]>().offset(j), rows[1], top);
                            let mut lane = 0;
                            while lane < lanes {
                                let (edge, mut sums) =
                                    (Self::edge(Self::COUNT.min(lanes - lane)), [Self::start(); LINE]);
                                for (&i, &j) in depth[0].iter().zip(depth[1]) {
                                    for row in 0..LINE {
                                        // The CPU does not foresee rows that are read in turns.
                                        traffic::fetch_ahead(a[row].offset(lane as isize + i), 1);
                                        let left = Self::load(a[row].offset(lane as isize + i), Some(edge));
                                        Self::add_product(&mut sums[row], left, Self::splat(b[row].offset(j)));
                                    }
                                }
                                for row in 0..LINE {
                                    if let Some(target) = rows[2].get(top + row) {
                                        let to = c
                                            .start
                                            .cast::<V::Lane>()
                                            .offset((target + k + lane as isize) * Self::WIDTH as isize);
                                        finish.store(
                                            Self::WIDTH,
                                            Self::total(sums[row], signs),
                                            to,
                                            Some(edge.product),
                                        );
                                    }
                                }
                                lane += Self::COUNT;
                            }
                            top += LINE;
                        }
                    }
                },
            )
        }
    }

    /// Adds `STEPS` steps to the destination in each pass, and the last few one by one.
    pub unsafe fn sweeps<const STEPS: usize>(block: &Block<'_>) {
        // SAFETY: the contract of this module.
        unsafe {
            V::enter(
                #[inline(always)]
                move || {
                    let Block { a, b, c, lanes, rows, columns, depth, .. } = *block;
                    let signs = Self::signs(block.conjugates_a);
                    let first = block.finish.for_vectors::<V>();
                    for row in 0..rows[0].len() {
                        for (&j, &k) in columns[0].iter().zip(columns[1]) {
                            let (a, b, c) = (a.at(rows[0][row]), b.at(rows[1][row] + j), c.at(rows[2][row] + k));
                            let (mut step, mut finish) = (0, first);
                            while step < depth[0].len() {
                                macro_rules! pass {
                                    ($steps:expr) => {{
                                        let a = pointers::<_, $steps>(a.start.cast(), &depth[0][step..][..$steps], 0);
                                        let b = pointers::<_, $steps>(b.start.cast(), &depth[1][step..][..$steps], 0);
                                        Self::sweep(a, b, c.start.cast(), lanes, signs, &finish);
                                        step += $steps;
                                    }};
                                }
                                if step + STEPS <= depth[0].len() {
                                    pass!(STEPS)
                                } else {
                                    pass!(1)
                                }
                                finish = first.adding();
                            }
                        }
                    }
                },
            )
        }
    }

    #[inline(always)]
    unsafe fn sweep<const STEPS: usize>(
        a: [*mut [V::Lane; A]; STEPS],
        b: [*mut [V::Lane; B]; STEPS],
        c: *mut V::Lane,
        lanes: usize,
        signs: V,
        finish: &Finisher<V>,
    ) {
        // SAFETY: the contract of this module.
        unsafe {
            let mut factors = [signs; STEPS];
            for step in 0..STEPS {
                factors[step] = Self::splat(b[step]);
            }
            let mut lane = 0;
            macro_rules! vector {
                ($finish:expr, $edge:expr) => {{
                    let (mut sums, edge): (_, Option<Edge<V>>) = (Self::start(), $edge);
                    for step in 0..STEPS {
                        Self::add_product(&mut sums, Self::load(a[step].add(lane), edge), factors[step]);
                    }
                    let mask = edge.map(|edge| edge.product);
                    $finish.store(Self::WIDTH, Self::total(sums, signs), c.add(lane * Self::WIDTH), mask);
                    lane += Self::COUNT;
                }};
            }
            if finish.only_adds() {
                while lane + Self::COUNT <= lanes {
                    vector!(finish.known::<{ Known::SUM }>(), None);
                }
            }
            while lane + Self::COUNT <= lanes {
                vector!(finish, None);
            }
            while lane < lanes {
                vector!(finish, Some(Self::edge(lanes - lane)));
            }
        }
    }

    /// When overwriting, the last vector moves back until it is full. Otherwise it is left to [`Pair::lines`].
    pub unsafe fn squares<const ROWS: usize, const COLUMNS: usize>(block: &Block<'_>) {
        let overlaps = !block.finish.accumulates && block.lanes >= Self::COUNT;
        let whole = if overlaps { block.lanes } else { block.lanes / Self::COUNT * Self::COUNT };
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
                            let is_plain = block.finish.is_copy() && targets.len() >= ROWS && shifts.len() >= COLUMNS;
                            let mut lane = 0;
                            while lane < whole {
                                lane = lane.min(whole - Self::COUNT);
                                let [sums] = Self::sums::<ROWS, COLUMNS, 1, false, 1>(a, b, depth, [(lane, None)]);
                                let to = |i: isize, j: isize| {
                                    c.start.cast::<V::Lane>().offset((i + j + lane as isize) * Self::WIDTH as isize)
                                };
                                if is_plain {
                                    for row in 0..ROWS {
                                        for column in 0..COLUMNS {
                                            Self::total(sums[row][column], signs)
                                                .store(to(targets[row], shifts[column]));
                                        }
                                    }
                                    lane += Self::COUNT;
                                    continue;
                                }
                                let mut totals = [[signs; COLUMNS]; ROWS];
                                for row in 0..ROWS {
                                    for column in 0..COLUMNS {
                                        totals[row][column] = Self::total(sums[row][column], signs);
                                    }
                                }
                                for (totals, &i) in totals.iter().zip(targets) {
                                    for (&total, &j) in totals.iter().zip(shifts) {
                                        finish.store(Self::WIDTH, total, to(i, j), None);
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
                Self::lines::<false, 1>(&Block { a, b, c, lanes: block.lanes - whole, ..*block });
            }
        }
    }
}
