//! Covering a rectangle of the destination with tiles, of which there is one function for each shape.

use super::tile::{NR, Rectangle, mr, tile};
use crate::cpu::simd::{Isa, Routine, Vector, prefetch};
use crate::cpu::step::Storage;
use core::marker::PhantomData;
use core::ops::Range;

/// The real columns in a tile of at most half the most rows, which has registers to spare.
const WIDE_NR: usize = 8;

/// The most rows in a tile of any instruction set.
const MAX_MR: usize = 4;

/// The most real columns in a tile of `rows` rows.
///
/// Without fused multiply-adds, four keep the multipliers busy. So the portable set has few shapes to compile.
const fn nr<V: Vector>(rows: usize) -> usize {
    if matches!(V::ISA, Isa::Portable) {
        4
    } else if 2 * rows <= mr::<V>() {
        WIDE_NR
    } else {
        NR
    }
}

pub(super) type Tile<G> = unsafe fn(&G, Range<usize>, Range<usize>);

type Many<G> = unsafe fn(&Tiles<G>, &G, Range<usize>, Range<usize>);

/// The tiles of every shape for one instruction set and one kind of grid.
pub(super) struct Tiles<G> {
    mr: usize,
    /// By rows, less one.
    nr: [usize; MAX_MR],
    lanes_log2: u32,
    /// By rows, then columns, each less one.
    real: [[Tile<G>; WIDE_NR]; MAX_MR],
    complex: [[Tile<G>; WIDE_NR / 2]; MAX_MR],
    /// [`Tiles::run_many`] for real columns, then complex ones. It is thus compiled only in this crate.
    many: [Many<G>; 2],
}

impl<G: Rectangle> Tiles<G> {
    pub const fn new<V: Vector>() -> Self {
        macro_rules! shapes {
            ($width:literal: $($columns:literal)*) => {[
                shapes!(1, $width: $($columns)*),
                shapes!(2, $width: $($columns)*),
                shapes!(3, $width: $($columns)*),
                shapes!(4, $width: $($columns)*),
            ]};
            ($rows:literal, $width:literal: $($columns:literal)*) => {[$(
                if $rows <= mr::<V>() && $columns <= nr::<V>($rows) || G::HAS_TALL_TILES && $columns == $width {
                    V::call::<Shape<G, $rows, $columns, $width>>
                } else {
                    |_, _, _| unreachable!("a tile of this shape does not fit the registers")
                }
            ),*]};
        }
        let many: [Many<G>; 2] = match mr::<V>() {
            2 => [Self::run_many::<2, false>, Self::run_many::<2, true>],
            _ => [Self::run_many::<MAX_MR, false>, Self::run_many::<MAX_MR, true>],
        };
        Self {
            mr: mr::<V>(),
            nr: [nr::<V>(1), nr::<V>(2), nr::<V>(3), nr::<V>(4)],
            lanes_log2: V::LANES.ilog2(),
            many,
            real: shapes!(1: 1 2 3 4 5 6 7 8),
            complex: shapes!(2: 2 4 6 8),
        }
    }

    /// The rows that hold `lanes` lanes.
    #[inline(always)]
    pub fn rows(&self, lanes: usize) -> Range<usize> {
        0..((lanes - 1) >> self.lanes_log2) + 1
    }

    /// Computes a rectangle that is not empty, in tiles of nearly equal shapes.
    ///
    /// # Safety
    /// The CPU has the instruction set, and `grid` describes valid arrays throughout the rectangle.
    #[inline(always)]
    pub unsafe fn run(&self, grid: &G, rows: Range<usize>, columns: Range<usize>) {
        let (height, width, b) = (rows.end - rows.start, columns.end - columns.start, grid.step().mode.b);
        // SAFETY: the caller's contract.
        unsafe {
            if height <= self.mr && width << b.shift() <= self.nr[height.wrapping_sub(1) % MAX_MR] {
                self.tile(b, height, width)(grid, rows, columns)
            } else {
                self.many[b.shift() as usize](self, grid, rows, columns)
            }
        }
    }

    #[inline(always)]
    fn tile(&self, b: Storage, rows: usize, columns: usize) -> Tile<G> {
        let (row, column) = (rows.wrapping_sub(1) % MAX_MR, columns.wrapping_sub(1));
        if b == Storage::Real { self.real[row][column % WIDE_NR] } else { self.complex[row][column % (WIDE_NR / 2)] }
    }

    unsafe fn run_many<const MR: usize, const COMPLEX: bool>(
        &self,
        grid: &G,
        rows: Range<usize>,
        columns: Range<usize>,
    ) {
        let b = if COMPLEX { Storage::Complex } else { Storage::Real };
        // The sums of a lone column would wait for each other in a short tile.
        let is_tall = const { G::HAS_TALL_TILES && MR < MAX_MR } && columns.len() == 1;
        for (height, rows) in if is_tall { cut::<MAX_MR>(rows) } else { cut::<MR>(rows) } {
            if rows.is_empty() {
                break;
            }
            let column_pieces = match self.nr[height.wrapping_sub(1) % MAX_MR] >> b.shift() {
                2 if COMPLEX => cut::<2>(columns.clone()),
                3 if COMPLEX => cut::<3>(columns.clone()),
                4 => cut::<4>(columns.clone()),
                6 if !COMPLEX => cut::<6>(columns.clone()),
                _ => cut::<8>(columns.clone()),
            };
            for (width, columns) in column_pieces {
                if columns.is_empty() {
                    break;
                }
                let tile = self.tile(b, height, width);
                // SAFETY: the contract of `run`; each range is a whole number of these tiles.
                unsafe {
                    if grid.is_far() {
                        run_far(grid, tile, [height, width], rows.clone(), columns);
                    } else {
                        run_near(grid, tile, height, rows.clone(), columns);
                    }
                }
            }
        }
    }
}

#[inline(always)]
unsafe fn run_near<G: Rectangle>(
    grid: &G,
    tile: Tile<G>,
    height: usize,
    mut rows: Range<usize>,
    columns: Range<usize>,
) {
    while rows.start < rows.end {
        let end = if G::ROW_BY_ROW { rows.start + height } else { rows.end };
        // SAFETY: the contract of `Tiles::run`.
        unsafe { tile(grid, rows.start..end, columns.clone()) };
        rows.start = end;
    }
}

/// Runs a few tiles at a time, each time starting to fetch their destination, which then arrives
/// while the sums are formed.
#[inline(never)]
unsafe fn run_far<G: Rectangle>(
    grid: &G,
    tile: Tile<G>,
    [height, width]: [usize; 2],
    rows: Range<usize>,
    columns: Range<usize>,
) {
    let (c, mode) = (grid.step().c, grid.step().mode);
    let (widening, lane_bytes) = (mode.c.shift() - mode.a.shift(), mode.precision.bytes() as isize);
    let at_once = if height <= 2 { 4 * height } else { height };
    for column in columns.step_by(width) {
        for first in rows.clone().step_by(at_once) {
            let (rows, columns) = (first..rows.end.min(first + at_once), column..column + width);
            let mut fetched = isize::MIN..isize::MIN;
            // SAFETY: the contract of `Tiles::run`. Only indexed grids are far, and they know their rows' lanes.
            unsafe {
                for row in rows.clone().map(|row| grid.row(row, 0)) {
                    for lane in [row.c << widening, ((row.c + row.lanes as isize) << widening) - 1] {
                        // Skipping at most half a line reaches nearly every line, however a run is aligned.
                        if !fetched.contains(&lane) {
                            columns.clone().for_each(|column| {
                                prefetch(c.wrapping_offset((lane + grid.column(column).c) * lane_bytes))
                            });
                            fetched = lane..lane + (32 >> lane_bytes.trailing_zeros()) + 1;
                        }
                    }
                }
                tile(grid, rows, columns);
            }
        }
    }
}

/// Cuts a range into the fewest pieces of at most `MOST`, of two sizes that differ by one: a thin
/// last piece would waste the multipliers. Gives each size with the part that it covers, of which
/// only the second may be empty.
#[inline(always)]
#[expect(clippy::manual_div_ceil, reason = "no extent is near overflow, and this needs no remainder")]
fn cut<const MOST: usize>(Range { start, end }: Range<usize>) -> [(usize, Range<usize>); 2] {
    let length = end - start;
    let (pieces, mut smaller) = ((length + (MOST - 1)) / MOST, MOST - 1);
    if length < MOST * (MOST - 1) {
        smaller = smaller.min(length - 1);
        while smaller * pieces >= length {
            smaller -= 1;
        }
    }
    let middle = start + (length - smaller * pieces) * (smaller + 1);
    [(smaller + 1, start..middle), (smaller, middle..end)]
}

/// Tiles of `ROWS` vectors by `COLUMNS` real numbers, `WIDTH` to an element.
struct Shape<G, const ROWS: usize, const COLUMNS: usize, const WIDTH: usize>(PhantomData<G>);

impl<V: Vector, G: Rectangle, const ROWS: usize, const COLUMNS: usize, const WIDTH: usize> Routine<V>
    for Shape<G, ROWS, COLUMNS, WIDTH>
{
    type Data = G;

    #[inline(always)]
    unsafe fn run(grid: &G, rows: Range<usize>, columns: Range<usize>) {
        let (mut line, width) = (grid.skip::<V>(rows.start, columns.start), COLUMNS / WIDTH);
        let mut column = columns.start;
        loop {
            let (mut corner, mut row) = (line, rows.start);
            loop {
                // SAFETY: the contract of `Tiles::run`.
                unsafe { tile::<V, G, ROWS, COLUMNS, WIDTH>(&corner, grid, [row, column]) };
                row += ROWS;
                if G::ROW_BY_ROW || row == rows.end {
                    break;
                }
                corner = corner.skip::<V>(ROWS, 0);
            }
            column += width;
            if column == columns.end {
                break;
            }
            line = line.skip::<V>(0, width);
        }
    }
}
