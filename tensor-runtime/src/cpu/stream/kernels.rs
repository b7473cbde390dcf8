//! The innermost loops of a streamed product. Vectors lie along neighbouring elements, the *lanes*.
//!
//! # Safety of every function here
//! The CPU has the instruction set, and each element that a [`Block`] names is one of its array.

use super::dot;
use super::pair::{Edge, Pair, Sums, with_parts};
use crate::cpu::finish::{Finish, Finisher, Known};
use crate::cpu::simd::{Isa, Vector, with_vector};
use crate::cpu::step::{Array, Mode};
use crate::cpu::traffic;
use crate::cpu::tuning::TUNING;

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

/// A way to run a [`Block`]. The lanes are dense in every array unless said, and `c` has the type
/// of the products unless they are summed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pattern {
    /// A few vectors of one row and column at a time.
    Line,
    /// The same, where `b` is one element for all lanes.
    ScaledLine,
    /// The same for few lanes: one vector of a few rows at a time.
    Stack,
    /// The same for many lanes: a few steps of the depth at a time, from the first lane to the last.
    Sweep,
    /// One vector of a few rows and columns at a time. Rows do not move `b`.
    Square,
    /// The lanes are summed too, one row at a time.
    Dot,
    /// The same, a few rows at a time.
    Dots,
    /// The same, where rows do not move `b`.
    SharedDots,
}

pub(super) type Code = unsafe fn(&Block<'_>);

/// A [`Pattern`] for one instruction set and pair of types.
#[derive(Clone, Copy)]
pub(super) struct Kernel {
    pub pattern: Pattern,
    pub isa: Isa,
    code: Code,
}

impl Kernel {
    #[inline(always)]
    pub unsafe fn run(self, block: &Block<'_>) {
        // SAFETY: the contract of this module.
        unsafe {
            if self.pattern.sums_lanes()
                && (self.pattern == Pattern::Dot || block.columns[0].len() * block.depth[0].len() > 1)
            {
                self.row_by_row(block);
            } else {
                (self.code)(block);
            }
        }
    }

    /// The code of dot products knows only of rows and lanes, which keeps short rows quick.
    unsafe fn row_by_row(self, block: &Block<'_>) {
        let height = if block.columns[0].len() > 1 { 8 } else { block.rows[0].len() };
        for top in (0..block.rows[0].len()).step_by(height) {
            let rows = block.rows.map(|offsets| &offsets[top..offsets.len().min(top + height)]);
            for (&column_b, &column_c) in block.columns[0].iter().zip(block.columns[1]) {
                let mut part = Block { rows, c: block.c.at(column_c), ..*block };
                for (&i, &j) in block.depth[0].iter().zip(block.depth[1]) {
                    (part.a, part.b) = (block.a.at(i), block.b.at(column_b + j));
                    // SAFETY: the contract of this module.
                    unsafe {
                        if self.pattern == Pattern::Dot { dot::each_row(self.isa, &part) } else { (self.code)(&part) }
                    };
                    part.finish = part.finish.adding();
                }
            }
        }
    }
}

/// The vectors in a [`Pattern::Line`].
pub(super) const LINE: usize = 4;

impl Pattern {
    /// The way to sum lanes along `rows` that share `b`, or else along `all` rows.
    #[inline(always)]
    pub fn for_dots(rows: usize, all: usize) -> Self {
        if rows >= TUNING.streams || rows == all && rows > TUNING.least_lanes {
            Self::SharedDots
        } else if all > 2 {
            Self::Dots
        } else {
            Self::Dot
        }
    }

    /// The way to sum `depth` multiples of lines of so many `bytes`, in each of so many `rows`.
    #[inline(always)]
    pub fn for_multiples(isa: Isa, bytes: usize, rows: usize, depth: usize) -> Self {
        if bytes >= TUNING.stream_bytes && depth >= TUNING.streams {
            Self::Sweep
        } else if bytes < LINE * isa.vector_bytes() && rows >= LINE - 1 {
            Self::Stack
        } else {
            Self::ScaledLine
        }
    }

    /// Whether `b` is one element for all lanes.
    #[inline(always)]
    pub fn splats(self) -> bool {
        matches!(self, Self::ScaledLine | Self::Stack | Self::Sweep)
    }

    #[inline(always)]
    pub fn sums_lanes(self) -> bool {
        matches!(self, Self::Dot | Self::Dots | Self::SharedDots)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Line => "streamed vectors",
            Self::ScaledLine => "streamed multiples",
            Self::Stack => "streamed short multiples",
            Self::Sweep => "streamed sweeps",
            Self::Square => "streamed squares",
            Self::Dot | Self::Dots => "streamed dots",
            Self::SharedDots => "streamed dots with one vector",
        }
    }

    /// The pattern for operands of these types.
    #[inline(always)]
    pub fn kernel(self, isa: Isa, mode: Mode) -> Kernel {
        Kernel { pattern: self, isa, code: self.code(isa, mode) }
    }

    #[inline(never)]
    fn code(self, isa: Isa, mode: Mode) -> Code {
        let (a, b) = (mode.float(mode.a), mode.float(mode.b));
        with_parts!((a, b), R, A, B => with_vector!(isa, R, V => match self {
            // Every build would pay for more kernels in this set, which few CPUs need.
            _ if const { matches!(V::ISA, Isa::Portable) } => match self {
                Self::ScaledLine | Self::Stack | Self::Sweep => Pair::<V, A, B>::lines::<true, 1>,
                Self::Dot | Self::Dots | Self::SharedDots => Pair::<V, A, B>::dots::<4, false>,
                Self::Line | Self::Square => Pair::<V, A, B>::lines::<false, 1>,
            },
            Self::Stack if const { A >= B } => Pair::<V, A, B>::stacks,
            Self::ScaledLine | Self::Stack if const { A + B < 4 } => Pair::<V, A, B>::lines::<true, 2>,
            Self::ScaledLine | Self::Stack => Pair::<V, A, B>::lines::<true, 1>,
            Self::Sweep if const { A + B < 4 } => Pair::<V, A, B>::sweeps::<8>,
            Self::Sweep => Pair::<V, A, B>::sweeps::<4>,
            Self::Dot | Self::Dots => Pair::<V, A, B>::dots::<4, false>,
            Self::SharedDots if const { A + B == 4 } => Pair::<V, A, B>::dots::<4, true>,
            Self::SharedDots => Pair::<V, A, B>::dots::<8, true>,
            Self::Square if const { A + B == 2 && V::REGISTERS == 32 } => Pair::<V, A, B>::squares::<4, 4>,
            Self::Square if const { A + B == 2 || A + B == 4 && V::REGISTERS == 32 } => Pair::<V, A, B>::squares::<3, 3>,
            Self::Square if const { A + B == 4 } => Pair::<V, A, B>::squares::<2, 2>,
            Self::Line | Self::Square => Pair::<V, A, B>::lines::<false, 1>,
        }))
    }
}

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

    unsafe fn lines<const SPLAT: bool, const CHAINS: usize>(block: &Block<'_>) {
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

    unsafe fn stacks(block: &Block<'_>) {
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
    unsafe fn sweeps<const STEPS: usize>(block: &Block<'_>) {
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
                                let [sums] = Self::sums::<ROWS, COLUMNS, 1, false, 1>(a, b, depth, [(lane, None)]);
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
                Self::lines::<false, 1>(&Block { a, b, c, lanes: block.lanes - whole, ..*block });
            }
        }
    }
}
