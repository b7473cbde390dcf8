//! The register tile: the only code that multiplies.
//!
//! A tile is up to `mr` vectors of the first operand ("rows") by up to [`NR`] numbers of the second
//! ("columns"), which it broadcasts from any address. A complex column is two real ones, whose sums
//! are combined once, after the last term; conjugation and scale are applied there too. Each element
//! is one chain of multiply-adds in the order of the terms, wherever in a tile it falls.

use crate::cpu::finish::{Finish, Finisher};
use crate::cpu::simd::{Isa, Vector};
use crate::cpu::step::{Mode, Step, Storage};
use crate::scalar::Scalar;
use core::ops::Add;

/// The real columns in a tile of the most rows.
pub(super) const NR: usize = 6;

/// The most rows in a tile, whose sums take three quarters of the registers.
pub(super) const fn mr<V: Vector>() -> usize {
    V::REGISTERS / 8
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
pub(super) fn latest_start(lanes: usize, vector_lanes: usize, accumulates: bool) -> usize {
    if accumulates { usize::MAX } else { lanes.wrapping_sub(vector_lanes) }
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    pub b: isize,
    pub c: isize,
}

/// One term of the sum.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub a: isize,
    pub b: isize,
}

macro_rules! add_fields {
    ($($type:ident { $($field:ident)* })*) => {$(
        impl Add for $type {
            type Output = Self;

            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self { $($field: self.$field + other.$field),* }
            }
        }
    )*};
}

add_fields!(Row { a c lanes } Column { b c } Term { a b });

/// Where the rows, columns and terms of a product lie.
pub(super) trait Grid: Copy {
    /// Whether only the last row of a tile can lack lanes.
    const RAGGED_ONLY_AT_END: bool;

    fn step(&self) -> &Step;

    /// Whether the first operand may be read in whole vectors even where a row lacks lanes.
    fn is_padded(&self) -> bool;

    /// # Safety
    /// The row exists.
    unsafe fn row(&self, index: usize, vector_lanes: usize) -> Row;

    /// # Safety
    /// The column exists.
    unsafe fn column(&self, index: usize) -> Column;

    /// Visits each term, of which there is at least one. `unit` is one vector and one element.
    /// Only the largest tile runs often enough to be `worth_unrolling`.
    fn each_term(&self, unit: Term, worth_unrolling: bool, visit: impl FnMut(Term));

    /// Whether the mode [is plain](Mode::is_plain), and no row lacks lanes unless it is the last of a tile
    /// and the grid is [`Grid::RAGGED_ONLY_AT_END`].
    fn is_plain(&self) -> bool;
}

/// A grid of many tiles.
pub(super) trait Rectangle: Grid {
    /// Whether a call takes only one tile's rows through its columns. It then has much less to set up.
    const ROW_BY_ROW: bool;

    /// Whether a lone column has tiles of as many rows as in any instruction set.
    const HAS_TALL_TILES: bool;

    /// What is left without so many first rows and columns.
    fn skip<V: Vector>(self, rows: usize, columns: usize) -> Self;

    /// Whether the destination is probably not in the cache, and should be fetched ahead of each tile.
    fn is_far(&self) -> bool;
}

/// A loop over rows or columns, written out. Only with constant indices from the start are the sums
/// certain to be kept in registers.
macro_rules! each {
    ($index:ident < ROWS => $body:expr) => { each!([0 1 2 3] $index < ROWS => $body) };
    ($index:ident < $end:expr => $body:expr) => { each!([0 1 2 3 4 5 6 7] $index < $end => $body) };
    ([$($value:literal)*] $index:ident < $end:expr => $body:expr) => {{$(
        if const { $value < $end } {
            let $index: usize = $value;
            $body;
        }
    )*}};
}

/// Computes the first tile of `grid`, which is what is left of `whole` without so many rows and columns.
///
/// What only some tiles need is read from `whole`, which is not kept in registers.
#[inline(always)]
pub(super) unsafe fn tile<V: Vector, G: Grid, const ROWS: usize, const COLUMNS: usize, const WIDTH: usize>(
    grid: &G,
    whole: &impl Rectangle,
    skipped: [usize; 2],
) {
    // SAFETY: the contract of `Tiles::run`. A row's missing lanes are masked in the destination
    // always, and in the first operand unless it is padded.
    unsafe {
        let (step, original) = (grid.step(), whole.step());
        let may_be_ragged = |i: usize| !G::RAGGED_ONLY_AT_END || i == ROWS - 1;
        let mut a = [step.a.cast::<V::Lane>(); ROWS];
        each!(i < ROWS => a[i] = a[i].wrapping_offset(grid.row(i, V::LANES).a));
        let mut b = [step.b.cast::<V::Lane>(); COLUMNS];
        each!(j < COLUMNS => b[j] = b[j].wrapping_offset(grid.column(j / WIDTH).b).wrapping_add(j % WIDTH));

        let mut sums = [Sums::<V, COLUMNS, WIDTH>([V::zero(); COLUMNS]); ROWS];
        macro_rules! sum {
            ($unrolls:expr, $i:ident, $from:ident => $load:expr) => {
                grid.each_term(Term { a: V::LANES as isize, b: WIDTH as isize }, $unrolls, #[inline(always)] |term| {
                    let mut vectors = [V::zero(); ROWS];
                    each!($i < ROWS => {
                        let $from = a[$i].wrapping_offset(term.a);
                        vectors[$i] = $load;
                    });
                    add_products(&mut sums, &vectors, &b, term.b);
                })
            };
        }
        let mut is_full = true;
        if !grid.is_padded() {
            each!(i < ROWS => is_full &= !may_be_ragged(i) || grid.row(i, V::LANES).lanes == V::LANES);
        }
        if is_full {
            sum!(const { ROWS == mr::<V>() && COLUMNS == NR }, i, from => V::load(from));
        } else {
            sum!(false, i, from => if may_be_ragged(i) { V::load_masked(from, V::first(grid.row(i, V::LANES).lanes)) } else { V::load(from) });
        }

        let plain = grid.is_plain() && (is_full || !G::RAGGED_ONLY_AT_END);
        let is_mixed = const { WIDTH == 2 } && step.mode.a == Storage::Real;
        let zips = is_mixed && plain && step.mode.b == Storage::Complex;
        // Volatile, or every call would prepare all this before its first tile, needed or not.
        if !zips && (is_mixed || !plain && (&raw const original.scale[1]).read_volatile() != 0.0) {
            // A copy, so that indexing it at run time does not keep the sums out of registers.
            let mut copy = [[V::zero(); COLUMNS]; ROWS];
            each!(i < ROWS => copy[i] = sums[i].0);
            return finish_slowly::<V, _>(whole, skipped, copy.as_flattened(), COLUMNS);
        }

        let mut c = [step.c.cast::<V::Lane>(); COLUMNS];
        each!(j < COLUMNS / WIDTH => c[j] = c[j].wrapping_offset(grid.column(j).c));
        if const { WIDTH == 2 } {
            if zips {
                return each!(i < ROWS => sums[i].store_zipped(&c, 2 * grid.row(i, V::LANES).c));
            }
            let signs = signs::<V>(step.mode);
            each!(i < ROWS => sums[i].combine(signs));
        }
        if plain {
            return each!(i < ROWS => sums[i].store(&c, grid.row(i, V::LANES).c));
        }
        let Mode { a, scaled, accumulates, .. } = (&raw const original.mode).read_volatile();
        let conjugates = a == Storage::Conjugate;
        if conjugates || scaled {
            let scale = [(&raw const original.scale[0]).read_volatile(), 0.0];
            let finisher = Finish { scale, conjugates, accumulates }.for_vectors::<V>();
            each!(i < ROWS => sums[i].scale(&finisher));
        }
        if const { G::RAGGED_ONLY_AT_END } {
            each!([0 1 2] i < ROWS - 1 => sums[i].finish_whole(&c, grid.row(i, V::LANES).c, accumulates));
            sums[ROWS - 1].finish_ragged(&c, grid.row(ROWS - 1, V::LANES), accumulates);
        } else {
            each!(i < ROWS => sums[i].finish_ragged(&c, grid.row(i, V::LANES), accumulates));
        }
    }
}

#[inline(always)]
unsafe fn add_products<V: Vector, const ROWS: usize, const COLUMNS: usize, const WIDTH: usize>(
    sums: &mut [Sums<V, COLUMNS, WIDTH>; ROWS],
    vectors: &[V; ROWS],
    b: &[*const V::Lane; COLUMNS],
    offset: isize,
) {
    each!(j < COLUMNS => {
        // SAFETY: the contract of `Tiles::run`.
        let number = unsafe { V::splat(*b[j].wrapping_offset(offset)) };
        each!(i < ROWS => sums[i].0[j] = vectors[i].mul_add(number, sums[i].0[j]));
        // Or the compiler may load every column first, to free a register for addresses, and spill the sums.
        if const { ROWS * COLUMNS >= mr::<V>() * NR } {
            each!(i < ROWS => sums[i].0[j].settle());
        }
    });
}

/// One row of a tile. Once its parts are combined, element `j` is at `j * WIDTH`.
///
/// Tiles of every height share these functions, so there is much less for the compiler to translate.
///
/// # Safety of the functions
/// The lanes of the row are those of the destination, at its offset from each of `c`.
#[derive(Clone, Copy)]
struct Sums<V, const COLUMNS: usize, const WIDTH: usize>([V; COLUMNS]);

impl<V: Vector, const COLUMNS: usize, const WIDTH: usize> Sums<V, COLUMNS, WIDTH> {
    #[inline(always)]
    fn combine(&mut self, signs: V) {
        each!(j < COLUMNS / 2 => self.0[2 * j] = combine(self.0[2 * j], self.0[2 * j + 1], signs));
    }

    #[inline(always)]
    fn scale(&mut self, finisher: &Finisher<V>) {
        each!(j < COLUMNS / WIDTH => self.0[j * WIDTH] = finisher.by_part(self.0[j * WIDTH]));
    }

    #[inline(always)]
    unsafe fn store(&self, c: &[*mut V::Lane; COLUMNS], offset: isize) {
        // SAFETY: the caller's contract.
        unsafe { each!(j < COLUMNS / WIDTH => self.0[j * WIDTH].store(c[j].wrapping_offset(offset))) }
    }

    /// Stores the sums of a real row by complex columns, which are the two parts of the destination.
    #[inline(always)]
    unsafe fn store_zipped(&self, c: &[*mut V::Lane; COLUMNS], offset: isize) {
        // SAFETY: the caller's contract.
        unsafe {
            each!(j < COLUMNS / 2 => {
                let ([low, high], c) = (self.0[2 * j].zip(self.0[2 * j + 1]), c[j].wrapping_offset(offset));
                low.store(c);
                high.store(c.add(V::LANES));
            })
        }
    }

    #[inline(always)]
    unsafe fn finish_whole(&mut self, c: &[*mut V::Lane; COLUMNS], offset: isize, accumulates: bool) {
        // SAFETY: the caller's contract.
        unsafe {
            if accumulates {
                each!(j < COLUMNS / WIDTH => self.0[j * WIDTH] = self.0[j * WIDTH].add(V::load(c[j].wrapping_offset(offset))));
            }
            self.store(c, offset);
        }
    }

    #[inline(always)]
    unsafe fn finish_ragged(&mut self, c: &[*mut V::Lane; COLUMNS], row: Row, accumulates: bool) {
        // SAFETY: the caller's contract.
        unsafe {
            if const { !masks_are_free(V::ISA) } && row.lanes == V::LANES {
                return self.finish_whole(c, row.c, accumulates);
            }
            // Telling the compiler that complex rows have an even length halves the cases.
            let mask = V::first(row.lanes / WIDTH * WIDTH);
            if accumulates {
                each!(j < COLUMNS / WIDTH => self.0[j * WIDTH] = self.0[j * WIDTH].add(V::load_masked(c[j].wrapping_offset(row.c), mask)));
            }
            each!(j < COLUMNS / WIDTH => self.0[j * WIDTH].store_masked(c[j].wrapping_offset(row.c), mask));
        }
    }
}

/// What [`combine`] needs to know of the operands' conjugation.
#[inline(always)]
unsafe fn signs<V: Vector>(mode: Mode) -> V {
    let zero = <V::Lane as Scalar>::zero();
    let sign = if mode.a == mode.b { -zero } else { zero };
    // SAFETY: the caller has the instruction set.
    unsafe { V::splat_pair(sign, -sign) }
}

/// With p = a re(b) and q = a im(b): a b = p + i q, and a conj(b) = p - i q. Where `a` is conjugated, this forms the
/// conjugate of the product, and the finish undoes that.
#[inline(always)]
fn combine<V: Vector>(p: V, q: V, signs: V) -> V {
    p.add(q.swap_pairs().flip_signs(signs))
}

/// Stores the sums of a tile, listed row by row, in the ways that are too rare to compile for each shape.
///
/// Those of real rows by complex columns are the two parts of the destination, so each pair of vectors is zipped.
#[inline(never)]
unsafe fn finish_slowly<V: Vector, G: Rectangle>(whole: &G, [rows, columns]: [usize; 2], sums: &[V], width: usize) {
    // SAFETY: the contract of `Tiles::run`. A real row is twice as many lanes in a complex destination.
    unsafe {
        V::enter(
            #[inline(always)]
            || {
                let grid = whole.skip::<V>(rows, columns);
                let &Step { c, scale, mode, .. } = grid.step();
                let zips = mode.a == Storage::Real;
                let conjugates = (if zips { mode.b } else { mode.a }) == Storage::Conjugate;
                let finisher = Finish { scale, conjugates, accumulates: mode.accumulates }.for_vectors::<V>();
                for (i, sums) in sums.chunks_exact(width).enumerate() {
                    let row = grid.row(i, V::LANES);
                    for (j, parts) in sums.chunks_exact(mode.b.width()).enumerate() {
                        let c = c.cast::<V::Lane>().wrapping_offset(grid.column(j).c);
                        let (p, q) = (parts[0], parts[parts.len() - 1]);
                        let values = match mode.b {
                            Storage::Real => [p; 2],
                            _ if zips => p.zip(q),
                            _ => [combine(p, q, signs(mode)); 2],
                        };
                        let (c, lanes) = (c.wrapping_offset(row.c << u32::from(zips)), row.lanes << u32::from(zips));
                        for (value, done) in values.into_iter().zip([0, V::LANES]).filter(|&(_, done)| done < lanes) {
                            let mask = if lanes - done < V::LANES { Some(V::first(lanes - done)) } else { None };
                            finisher.store(2, value, c.add(done), mask);
                        }
                    }
                }
            },
        )
    }
}

#[inline(always)]
const fn masks_are_free(isa: Isa) -> bool {
    match isa {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        Isa::Avx512 => true,
        _ => false,
    }
}
