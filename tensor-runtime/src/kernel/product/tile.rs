//! The register tile: the only code that multiplies.
//!
//! A tile is up to `mr` vectors of the first operand ("rows") by up to [`NR`] numbers of the second
//! ("columns"), which it broadcasts from any address. A complex column is two real ones, whose sums
//! are combined once, after the last step; conjugation and scale are applied there too. Each element
//! is one chain of multiply-adds in the order of the steps, wherever in a tile it falls.

use super::problem::{Problem, Storage};
use crate::kernel::simd::{Isa, Routine, Vector, prefetch};
use crate::scalar::Scalar;
use core::marker::PhantomData;
use core::ops::Range;

/// The real columns in a tile of the most rows.
pub(super) const NR: usize = 6;

/// The real columns in a tile of at most half the most rows, which has registers to spare.
const WIDE_NR: usize = 8;

/// The most rows in a tile of any instruction set.
const MAX_MR: usize = 4;

/// The most rows in a tile: 12 sums in 16 registers, or 24 in 32.
pub(super) const fn mr<V: Vector>() -> usize {
    V::REGISTERS / 8
}

/// The most real columns in a tile of `rows` rows, where the most rows are `mr`.
#[inline(always)]
const fn nr(rows: usize, mr: usize) -> usize {
    if 2 * rows <= mr { WIDE_NR } else { NR }
}

/// One vector of the first operand and of the destination. All offsets in this module count lanes.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub a: isize,
    /// As if the destination's elements were as wide as the operand's.
    pub c: isize,
    /// How many of its lanes exist.
    pub lanes: usize,
}

/// Where the last vector of a run of `lanes` lanes may start at the latest.
///
/// When overwriting, it moves back until it is full: writing some lanes twice is cheaper than masks.
#[inline(always)]
pub(super) fn latest_start(lanes: usize, vector_lanes: usize, accumulate: bool) -> usize {
    if accumulate { usize::MAX } else { lanes.wrapping_sub(vector_lanes) }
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
    /// Whether one call covers many tiles. That saves a little on each, but is slow to start.
    const LOOPS: bool;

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

    /// Whether the destination is probably not in the cache, and should be fetched ahead of each tile.
    fn is_far(&self) -> bool;
}

type Tile<G> = unsafe fn(&G, Range<usize>, Range<usize>);

/// The tiles of every shape for one instruction set and one kind of grid.
pub(super) struct Tiles<G> {
    mr: usize,
    /// By rows, then columns, each less one.
    real: [[Tile<G>; WIDE_NR]; MAX_MR],
    complex: [[Tile<G>; WIDE_NR / 2]; MAX_MR],
    /// [`Tiles::run_many`], which is thus compiled only in this crate.
    many: unsafe fn(&Self, &G, Range<usize>, Range<usize>),
}

impl<G> Tiles<G> {
    pub const fn new<V: Vector>() -> Self
    where
        G: Grid<V::Lane>,
    {
        macro_rules! shapes {
            ($width:literal: $($columns:literal)*) => {[
                shapes!(1, $width: $($columns)*),
                shapes!(2, $width: $($columns)*),
                shapes!(3, $width: $($columns)*),
                shapes!(4, $width: $($columns)*),
            ]};
            ($rows:literal, $width:literal: $($columns:literal)*) => {[$(
                if $rows <= mr::<V>() && $columns <= nr($rows, mr::<V>()) {
                    V::call::<Shape<G, $rows, $columns, $width>>
                } else {
                    |_, _, _| unreachable!("a tile of this shape does not fit the registers")
                }
            ),*]};
        }
        let many = if mr::<V>() == 2 { Self::run_many::<V::Lane, 2> } else { Self::run_many::<V::Lane, MAX_MR> };
        Self { mr: mr::<V>(), many, real: shapes!(1: 1 2 3 4 5 6 7 8), complex: shapes!(2: 2 4 6 8) }
    }

    /// Computes a rectangle that is not empty, in tiles of nearly equal shapes, column by column.
    ///
    /// # Safety
    /// The CPU has the instruction set, and `grid` describes valid arrays throughout the rectangle.
    #[inline(always)]
    pub unsafe fn run<R>(&self, grid: &G, rows: Range<usize>, columns: Range<usize>)
    where
        G: Grid<R>,
    {
        let (height, width, b) = (rows.end - rows.start, columns.end - columns.start, grid.problem().mode.b);
        // SAFETY: the caller's contract.
        unsafe {
            if height <= self.mr && width << b.shift() <= nr(height, self.mr) {
                self.tile(b, height, width)(grid, rows, columns)
            } else {
                (self.many)(self, grid, rows, columns)
            }
        }
    }

    #[inline(always)]
    fn tile(&self, b: Storage, rows: usize, columns: usize) -> Tile<G> {
        let (row, column) = (rows.wrapping_sub(1) % MAX_MR, columns.wrapping_sub(1));
        if b == Storage::Real { self.real[row][column % WIDE_NR] } else { self.complex[row][column % (WIDE_NR / 2)] }
    }

    unsafe fn run_many<R, const MR: usize>(&self, grid: &G, rows: Range<usize>, columns: Range<usize>)
    where
        G: Grid<R>,
    {
        let b = grid.problem().mode.b;
        let rows = cut::<MR>(&rows);
        let columns = match nr(rows[0].0, MR) >> b.shift() {
            3 => cut::<3>(&columns),
            4 => cut::<4>(&columns),
            6 => cut::<6>(&columns),
            _ => cut::<8>(&columns),
        };
        for (width, columns) in columns.iter().filter(|(_, columns)| !columns.is_empty()) {
            for (height, rows) in rows.iter().filter(|(_, rows)| !rows.is_empty()) {
                let tile = self.tile(b, *height, *width);
                // SAFETY: the contract of `run`; each range is a whole number of these tiles.
                let run = |rows, columns| unsafe { tile(grid, rows, columns) };
                if G::LOOPS && !grid.is_far() {
                    run(rows.clone(), columns.clone());
                } else {
                    each_tile(rows, columns, [*height, *width], |row, column| {
                        let (rows, columns) = (row..row + height, column..column + width);
                        if grid.is_far() {
                            // SAFETY: as above.
                            unsafe { fetch_destination(grid, rows.clone(), columns.clone()) };
                        }
                        run(rows, columns)
                    });
                }
            }
        }
    }
}

/// Starts to fetch a tile of the destination, so that it arrives while the sums are formed.
#[inline(always)]
unsafe fn fetch_destination<R, G: Grid<R>>(grid: &G, rows: Range<usize>, columns: Range<usize>) {
    let (c, mode) = (grid.problem().c, grid.problem().mode);
    let widening = mode.c.shift() - mode.a.shift();
    for row in rows {
        // SAFETY: the contract of `Tiles::run`. Only tabled grids are far, and they know their rows' lanes.
        let row = unsafe { grid.row(row, 0) };
        let last = (row.lanes << widening) - 1;
        for column in columns.clone() {
            // SAFETY: as above.
            let first = c.wrapping_offset(row.c << widening).wrapping_offset(unsafe { grid.column(column) }.c);
            prefetch(first);
            prefetch(first.wrapping_add(last));
        }
    }
}

/// Calls `visit` with the first row and column of each tile of a rectangle that they cover exactly.
#[inline(always)]
fn each_tile(
    rows: &Range<usize>,
    columns: &Range<usize>,
    [height, width]: [usize; 2],
    mut visit: impl FnMut(usize, usize),
) {
    let (mut row, mut column) = (rows.start, columns.start);
    loop {
        visit(row, column);
        row += height;
        if row == rows.end {
            (row, column) = (rows.start, column + width);
            if column == columns.end {
                break;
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

/// Tiles of `ROWS` vectors by `COLUMNS` real numbers, `WIDTH` to an element.
struct Shape<G, const ROWS: usize, const COLUMNS: usize, const WIDTH: usize>(PhantomData<G>);

impl<V: Vector, G: Grid<V::Lane>, const ROWS: usize, const COLUMNS: usize, const WIDTH: usize> Routine<V>
    for Shape<G, ROWS, COLUMNS, WIDTH>
{
    type Data = G;

    #[inline(always)]
    unsafe fn run(grid: &G, rows: Range<usize>, columns: Range<usize>) {
        // SAFETY: the contract of `Tiles::run`.
        unsafe {
            if const { G::LOOPS } {
                each_tile(
                    &rows,
                    &columns,
                    [ROWS, COLUMNS / WIDTH],
                    #[inline(always)]
                    |row, column| tile::<V, G, ROWS, COLUMNS, WIDTH>(grid, row, column),
                )
            } else {
                tile::<V, G, ROWS, COLUMNS, WIDTH>(grid, rows.start, columns.start)
            }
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

        if WIDTH == 2 && problem.mode.a == Storage::Real {
            // A copy, so that indexing it at run time does not keep the sums out of registers.
            let mut copy = [[V::zero(); ROWS]; COLUMNS];
            each!(j < COLUMNS => each!(i < ROWS => copy[j][i] = sums[j][i]));
            return interleave::<V, G>(grid, copy.as_flattened(), first_row..first_row + ROWS, first_column);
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
        let zero = <V::Lane as Scalar>::zero();
        let conjugate = problem.mode.a == Storage::Conjugate;
        if WIDTH == 2 {
            // With p = a re(b) and q = a im(b): a b = p + i q, and a conj(b) = p - i q. Where `a`
            // is conjugated, this forms the conjugate of the product, and the scale undoes that.
            let sign = if problem.mode.a == problem.mode.b { -zero } else { zero };
            let times_i = V::splat_pair(sign, -sign);
            update!(p, j, i => p.add(sums[j * WIDTH + WIDTH - 1][i].swap_pairs().flip_signs(times_i)));
        }
        if conjugate || problem.mode.scaled {
            let scale = Scale::<V>::new(problem.scale, conjugate);
            if problem.scale[1] == zero {
                update!(sum, j, i => scale.real(sum));
            } else {
                update!(sum, j, i => scale.complex(sum));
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

/// Stores a tile of real rows by complex columns. Its sums, listed column by column, are the real
/// and imaginary parts of the destination, so each pair of vectors is zipped.
#[inline(never)]
unsafe fn interleave<V: Vector, G: Grid<V::Lane>>(grid: &G, sums: &[V], rows: Range<usize>, first_column: usize) {
    // SAFETY: the contract of `Tiles::run`. A row is twice as many lanes in the destination.
    unsafe {
        V::enter(
            #[inline(always)]
            || {
                let &Problem { c, scale: [re, im], mode, .. } = grid.problem();
                let (scale, height) = (Scale::<V>::new([re, im], mode.b == Storage::Conjugate), rows.len());
                for (index, sums) in sums.chunks_exact(2 * height).enumerate() {
                    let c = c.wrapping_offset(grid.column(first_column + index).c);
                    for i in 0..height {
                        let row = grid.row(rows.start + i, V::LANES);
                        let (mut c, mut left) = (c.wrapping_offset(2 * row.c), 2 * row.lanes);
                        for mut sum in sums[i].zip(sums[height + i]) {
                            if mode.scaled || mode.b == Storage::Conjugate {
                                sum = if im == Scalar::zero() { scale.real(sum) } else { scale.complex(sum) };
                            }
                            let mask = V::first(left.min(V::LANES));
                            if mode.accumulate {
                                sum = sum.add(V::load_masked(c, mask));
                            }
                            sum.store_masked(c, mask);
                            if left <= V::LANES {
                                break;
                            }
                            (c, left) = (c.add(V::LANES), left - V::LANES);
                        }
                    }
                }
            },
        )
    }
}

/// A factor, applied to sums or to their conjugates.
struct Scale<V> {
    straight: V,
    crossed: V,
}

impl<V: Vector> Scale<V> {
    #[inline(always)]
    unsafe fn new([re, im]: [V::Lane; 2], conjugate: bool) -> Self {
        // SAFETY: the caller has the instruction set.
        unsafe {
            let straight = V::splat_pair(re, if conjugate { -re } else { re });
            Self { straight, crossed: V::splat_pair(if conjugate { im } else { -im }, im) }
        }
    }

    /// The scaled sum, if the factor is real.
    #[inline(always)]
    fn real(&self, sum: V) -> V {
        sum.mul(self.straight)
    }

    #[inline(always)]
    fn complex(&self, sum: V) -> V {
        sum.swap_pairs().mul_add(self.crossed, self.real(sum))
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
