//! The register tile: the only code that multiplies.
//!
//! A tile is up to `mr` vectors of the first operand ("rows") by up to [`NR`] numbers of the second
//! ("columns"), which it broadcasts from any address. A complex column is two real ones, whose sums
//! are combined once, after the last step; conjugation and scale are applied there too. Each element
//! is one chain of multiply-adds in the order of the steps, wherever in a tile it falls.

use super::problem::{Problem, Storage};
use crate::kernel::simd::{Isa, Lane, Vector};
use crate::scalar::Scalar;
use core::ops::Range;

/// The most real columns in a tile.
pub(super) const NR: usize = 6;

/// The most rows in a tile of any instruction set.
const MAX_MR: usize = 4;

/// The most rows in a tile: 12 sums in 16 registers, or 24 in 32.
pub(super) const fn mr<V: Vector>() -> usize {
    V::REGISTERS / 8
}

/// One vector of the first operand and of the destination. All offsets in this module count lanes.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub a: isize,
    pub c: isize,
    /// How many of its lanes exist.
    pub lanes: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    pub b: isize,
    pub c: isize,
}

/// One term of the sum.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub a: isize,
    pub b: isize,
}

/// Where the rows, columns and steps of a product lie.
pub(super) trait Grid<R> {
    /// Whether only the last row of a tile can lack lanes.
    const RAGGED_ONLY_AT_END: bool;

    fn problem(&self) -> &Problem<R>;

    /// Whether the first operand may be read in whole vectors even where a row lacks lanes.
    fn is_padded(&self) -> bool;

    /// # Safety
    /// The row exists.
    unsafe fn row(&self, index: usize, vector_lanes: usize) -> Row;

    /// # Safety
    /// The column exists.
    unsafe fn column(&self, index: usize) -> Column;

    /// At least one step.
    fn steps(&self) -> impl Iterator<Item = Step>;
}

/// A rectangle of a grid.
pub(super) struct Span {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

type Tile<G> = unsafe fn(&G, &Span);

/// The tiles of every shape for one instruction set and one kind of grid.
pub(super) struct Tiles<G> {
    mr: usize,
    /// By rows, then columns, each less one.
    real: [[Tile<G>; NR]; MAX_MR],
    complex: [[Tile<G>; NR / 2]; MAX_MR],
}

impl<G> Tiles<G> {
    pub const fn new<V: Vector>() -> Self
    where
        G: Grid<V::Lane>,
    {
        macro_rules! shapes {
            ($width:literal: $($nr:literal)*) => {
                [shapes!(1, $width: $($nr)*), shapes!(2, $width: $($nr)*), shapes!(3, $width: $($nr)*), shapes!(4, $width: $($nr)*)]
            };
            ($mr:literal, $width:literal: $($nr:literal)*) => {
                [$(if $mr <= mr::<V>() { enter::<V, G, $mr, $nr, $width> } else { enter::<V, G, 1, $nr, $width> }),*]
            };
        }
        Self { mr: mr::<V>(), real: shapes!(1: 1 2 3 4 5 6), complex: shapes!(2: 2 4 6) }
    }

    /// Computes a rectangle that is not empty, in tiles of nearly equal shapes.
    ///
    /// # Safety
    /// The CPU has the instruction set, and `grid` describes valid arrays throughout `span`.
    #[inline(always)]
    pub unsafe fn run<R>(&self, grid: &G, span: &Span)
    where
        G: Grid<R>,
    {
        let (rows, columns) = (span.rows.end - span.rows.start, span.columns.end - span.columns.start);
        let b = grid.problem().mode.b;
        // SAFETY: the caller's contract.
        unsafe {
            if rows <= self.mr && columns << b.shift() <= NR {
                self.tile(b, rows, columns)(grid, span)
            } else {
                self.run_many(grid, b, span)
            }
        }
    }

    #[inline(always)]
    fn tile(&self, b: Storage, rows: usize, columns: usize) -> Tile<G> {
        if b == Storage::Real { self.real[rows - 1][columns - 1] } else { self.complex[rows - 1][columns - 1] }
    }

    #[inline(never)]
    unsafe fn run_many(&self, grid: &G, b: Storage, span: &Span) {
        let rows = if self.mr == 2 { cut::<2>(&span.rows) } else { cut::<MAX_MR>(&span.rows) };
        let columns = if b == Storage::Real { cut::<NR>(&span.columns) } else { cut::<{ NR / 2 }>(&span.columns) };
        for (nr, columns) in &columns {
            for (mr, rows) in &rows {
                if !rows.is_empty() && !columns.is_empty() {
                    // SAFETY: the caller's contract; each range is a whole number of these tiles.
                    unsafe { self.tile(b, *mr, *nr)(grid, &Span { rows: rows.clone(), columns: columns.clone() }) }
                }
            }
        }
    }
}

/// Cuts a range into the fewest pieces of at most `MOST`, of two sizes that differ by one. Gives
/// each size with the part that it covers. A thin last piece would waste the multipliers.
#[inline(always)]
fn cut<const MOST: usize>(range: &Range<usize>) -> [(usize, Range<usize>); 2] {
    let length = range.end - range.start;
    let pieces = length.div_ceil(MOST);
    let mut small = MOST - 1;
    while small * pieces >= length {
        small -= 1;
    }
    let middle = range.start + (length - small * pieces) * (small + 1);
    [(small + 1, range.start..middle), (small, middle..range.end)]
}

/// Covers `span` with tiles of `ROWS` vectors by `COLUMNS` real numbers, `WIDTH` to an element.
unsafe fn enter<V: Vector, G: Grid<V::Lane>, const ROWS: usize, const COLUMNS: usize, const WIDTH: usize>(
    grid: &G,
    span: &Span,
) {
    // A table names every shape, but only those that fit the registers get a body.
    if const { ROWS <= mr::<V>() } {
        // SAFETY: the contract of `Tiles::run`.
        unsafe {
            V::enter(
                #[inline(always)]
                move || {
                    let (mut row, mut column) = (span.rows.start, span.columns.start);
                    loop {
                        tile::<V, G, ROWS, COLUMNS, WIDTH>(grid, row, column);
                        row += ROWS;
                        if row == span.rows.end {
                            (row, column) = (span.rows.start, column + COLUMNS / WIDTH);
                            if column == span.columns.end {
                                break;
                            }
                        }
                    }
                },
            )
        }
    }
}

/// A loop that the compiler unrolls, with no iterator for it to optimise away in each of many tiles.
macro_rules! each {
    ($index:ident < $end:expr => $body:expr) => {{
        let mut $index = 0;
        while $index < $end {
            $body;
            $index += 1;
        }
    }};
}

#[inline(always)]
unsafe fn tile<V: Vector, G: Grid<V::Lane>, const ROWS: usize, const COLUMNS: usize, const WIDTH: usize>(
    grid: &G,
    first_row: usize,
    first_column: usize,
) {
    // SAFETY: the contract of `Tiles::run`. A row's missing lanes are masked in the destination
    // always, and in the first operand unless it is padded.
    unsafe {
        let problem = grid.problem();
        let may_be_ragged = |i: usize| !G::RAGGED_ONLY_AT_END || i == ROWS - 1;
        let (mut a, mut lanes, mut all_lanes) = ([problem.a; ROWS], [V::LANES; ROWS], V::LANES);
        each!(i < ROWS => {
            let row = grid.row(first_row + i, V::LANES);
            a[i] = a[i].wrapping_offset(row.a);
            if may_be_ragged(i) {
                lanes[i] = row.lanes;
                all_lanes &= row.lanes;
            }
        });
        let mut b = [problem.b; COLUMNS];
        each!(j < COLUMNS => b[j] = b[j].wrapping_offset(grid.column(first_column + j / WIDTH).b).wrapping_add(j % WIDTH));

        let mut sums = [[V::zero(); ROWS]; COLUMNS];
        macro_rules! sum {
            ($i:ident, $from:ident => $load:expr) => {
                for step in grid.steps() {
                    let mut vectors = [V::zero(); ROWS];
                    each!($i < ROWS => {
                        let $from = a[$i].wrapping_offset(step.a);
                        vectors[$i] = $load;
                    });
                    each!(j < COLUMNS => {
                        let number = V::splat(*b[j].wrapping_offset(step.b));
                        each!(i < ROWS => sums[j][i] = vectors[i].mul_add(number, sums[j][i]));
                    });
                }
            };
        }
        if all_lanes != 0 || grid.is_padded() {
            sum!(i, from => V::load(from));
        } else {
            sum!(i, from => if may_be_ragged(i) { V::load_masked(from, V::first(lanes[i])) } else { V::load(from) });
        }

        // From here on, element `j` of a row is `sums[j * WIDTH]`.
        macro_rules! update {
            ($sum:ident, $j:ident, $i:ident => $value:expr) => {
                each!($j < COLUMNS / WIDTH => each!($i < ROWS => {
                    let $sum = sums[$j * WIDTH][$i];
                    sums[$j * WIDTH][$i] = $value;
                }))
            };
        }
        let (zero, one) = (<V::Lane as Scalar>::zero(), <V::Lane as Scalar>::one());
        let conjugate = problem.mode.a == Storage::Conjugate;
        if WIDTH == 2 {
            // With p = a re(b) and q = a im(b): a b = p + i q, and a conj(b) = p - i q. Where `a`
            // is conjugated, this forms the conjugate of the product, and the scale undoes that.
            let sign = if problem.mode.a == problem.mode.b { -zero } else { zero };
            let times_i = V::splat_pair(sign, -sign);
            update!(p, j, i => p.add(sums[j * WIDTH + WIDTH - 1][i].swap_pairs().flip_signs(times_i)));
        }
        let [re, im] = problem.scale;
        if conjugate || re != one || im != zero {
            let straight = V::splat_pair(re, if conjugate { -re } else { re });
            if im == zero {
                update!(sum, j, i => sum.mul(straight));
            } else {
                let crossed = V::splat_pair(if conjugate { im } else { -im }, im);
                update!(sum, j, i => sum.swap_pairs().mul_add(crossed, sum.mul(straight)));
            }
        }

        let mut c = [problem.c; COLUMNS];
        each!(j < COLUMNS / WIDTH => c[j] = c[j].wrapping_offset(grid.column(first_column + j).c));
        let accumulate = problem.mode.accumulate;
        each!(i < ROWS => {
            let row = grid.row(first_row + i, V::LANES);
            if !may_be_ragged(i) || (!masks_are_free(V::ISA) && row.lanes == V::LANES) {
                if accumulate {
                    each!(j < COLUMNS / WIDTH => sums[j * WIDTH][i] = sums[j * WIDTH][i].add(V::load(c[j].wrapping_offset(row.c))));
                }
                each!(j < COLUMNS / WIDTH => sums[j * WIDTH][i].store(c[j].wrapping_offset(row.c)));
            } else {
                // Telling the compiler that complex rows have an even length halves the cases.
                let mask = V::first(row.lanes / WIDTH * WIDTH);
                if accumulate {
                    each!(j < COLUMNS / WIDTH => sums[j * WIDTH][i] = sums[j * WIDTH][i].add(V::load_masked(c[j].wrapping_offset(row.c), mask)));
                }
                each!(j < COLUMNS / WIDTH => sums[j * WIDTH][i].store_masked(c[j].wrapping_offset(row.c), mask));
            }
        });
    }
}

#[inline(always)]
const fn masks_are_free(isa: Isa) -> bool {
    match isa {
        #[cfg(target_arch = "x86_64")]
        Isa::Avx512 => true,
        _ => false,
    }
}

/// The factor that changes nothing.
#[inline(always)]
pub(super) fn unit<R: Lane>() -> [R; 2] {
    [R::one(), R::zero()]
}
