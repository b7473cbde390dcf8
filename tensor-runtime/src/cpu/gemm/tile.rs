//! The register tile: the only code that multiplies.
//!
//! A tile is up to `mr` vectors of the first operand ("rows") by up to [`NR`] numbers of the second
//! ("columns"), which it broadcasts from any address. A complex column is two real ones, whose sums
//! are combined once, after the last step; conjugation and scale are applied there too. Each element
//! is one chain of multiply-adds in the order of the steps, wherever in a tile it falls.

use super::problem::{Mode, Problem, Storage};
use crate::cpu::simd::{Isa, Vector};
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

add_fields!(Row { a c lanes } Column { b c } Step { a b });

/// Where the rows, columns and steps of a product lie.
pub(super) trait Grid<R>: Copy {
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

    /// Visits each step, of which there is at least one. `unit` is one vector and one element.
    /// Only the largest tile runs often enough to be `worth_unrolling`.
    fn each_step(&self, unit: Step, worth_unrolling: bool, visit: impl FnMut(Step));

    /// Whether the mode [is plain](Mode::is_plain), and no row lacks lanes unless it is the last of a tile
    /// and the grid is [`Grid::RAGGED_ONLY_AT_END`].
    fn is_plain(&self) -> bool;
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

/// Computes the first tile of `grid`. The copy of its problem in `original` is not kept in registers.
#[inline(always)]
pub(super) unsafe fn tile<V: Vector, G: Grid<V::Lane>, const ROWS: usize, const COLUMNS: usize, const WIDTH: usize>(
    grid: &G,
    original: &Problem<V::Lane>,
) {
    // SAFETY: the contract of `Tiles::run`. A row's missing lanes are masked in the destination
    // always, and in the first operand unless it is padded.
    unsafe {
        let problem = grid.problem();
        let may_be_ragged = |i: usize| !G::RAGGED_ONLY_AT_END || i == ROWS - 1;
        let mut a = [problem.a; ROWS];
        each!(i < ROWS => a[i] = a[i].wrapping_offset(grid.row(i, V::LANES).a));
        let mut b = [problem.b; COLUMNS];
        each!(j < COLUMNS => b[j] = b[j].wrapping_offset(grid.column(j / WIDTH).b).wrapping_add(j % WIDTH));

        let mut sums = [[V::zero(); ROWS]; COLUMNS];
        macro_rules! sum {
            ($unrolls:expr, $i:ident, $from:ident => $load:expr) => {
                grid.each_step(Step { a: V::LANES as isize, b: WIDTH as isize }, $unrolls, #[inline(always)] |step| {
                    let mut vectors = [V::zero(); ROWS];
                    each!($i < ROWS => {
                        let $from = a[$i].wrapping_offset(step.a);
                        vectors[$i] = $load;
                    });
                    each!(j < COLUMNS => {
                        let number = V::splat(*b[j].wrapping_offset(step.b));
                        each!(i < ROWS => sums[j][i] = vectors[i].mul_add(number, sums[j][i]));
                    });
                })
            };
        }
        let mut whole = true;
        if !grid.is_padded() {
            each!(i < ROWS => whole &= !may_be_ragged(i) || grid.row(i, V::LANES).lanes == V::LANES);
        }
        if whole {
            sum!(const { ROWS == mr::<V>() && COLUMNS == NR }, i, from => V::load(from));
        } else {
            sum!(false, i, from => if may_be_ragged(i) { V::load_masked(from, V::first(grid.row(i, V::LANES).lanes)) } else { V::load(from) });
        }

        let plain = grid.is_plain() && (whole || !G::RAGGED_ONLY_AT_END);
        if WIDTH == 2 && problem.mode.a == Storage::Real {
            if plain && problem.mode.b == Storage::Complex {
                return each!(j < COLUMNS / WIDTH => each!(i < ROWS => {
                    let c = problem.c.wrapping_offset(grid.column(j).c + 2 * grid.row(i, V::LANES).c);
                    let [low, high] = sums[j * WIDTH][i].zip(sums[j * WIDTH + WIDTH - 1][i]);
                    low.store(c);
                    high.store(c.add(V::LANES));
                }));
            }
            // A copy, so that indexing it at run time does not keep the sums out of registers.
            let mut copy = [[V::zero(); ROWS]; COLUMNS];
            each!(j < COLUMNS => each!(i < ROWS => copy[j][i] = sums[j][i]));
            return interleave::<V, G>(&{ *grid }, copy.as_flattened(), ROWS, COLUMNS / 2);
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
        if WIDTH == 2 {
            // With p = a re(b) and q = a im(b): a b = p + i q, and a conj(b) = p - i q. Where `a`
            // is conjugated, this forms the conjugate of the product, and the scale undoes that.
            let sign = if problem.mode.a == problem.mode.b { -zero } else { zero };
            let times_i = V::splat_pair(sign, -sign);
            update!(p, j, i => p.add(sums[j * WIDTH + WIDTH - 1][i].swap_pairs().flip_signs(times_i)));
        }
        let mut c = [problem.c; COLUMNS];
        each!(j < COLUMNS / WIDTH => c[j] = c[j].wrapping_offset(grid.column(j).c));
        if plain {
            return each!(i < ROWS => {
                let offset = grid.row(i, V::LANES).c;
                each!(j < COLUMNS / WIDTH => sums[j * WIDTH][i].store(c[j].wrapping_offset(offset)));
            });
        }
        // Volatile, or every call would prepare all this before its first tile, needed or not.
        let Mode { a, scaled, accumulate, .. } = (&raw const original.mode).read_volatile();
        let conjugate = a == Storage::Conjugate;
        if conjugate || scaled {
            let factor = (&raw const original.scale).read_volatile();
            let scale = Scale::<V>::new(factor, conjugate);
            if factor[1] == zero {
                update!(sum, j, i => scale.real(sum));
            } else {
                update!(sum, j, i => scale.complex(sum));
            }
        }
        each!(i < ROWS => {
            let row = grid.row(i, V::LANES);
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
unsafe fn interleave<V: Vector, G: Grid<V::Lane>>(grid: &G, sums: &[V], height: usize, width: usize) {
    // SAFETY: the contract of `Tiles::run`. A row is twice as many lanes in the destination.
    unsafe {
        V::enter(
            #[inline(always)]
            || {
                let &Problem { c, scale: [re, im], mode, .. } = grid.problem();
                let scale = Scale::<V>::new([re, im], mode.b == Storage::Conjugate);
                let scales = mode.scaled || mode.b == Storage::Conjugate;
                for index in 0..width {
                    let sums = &sums[2 * height * index..][..2 * height];
                    let c = c.wrapping_offset(grid.column(index).c);
                    for i in 0..height {
                        let row = grid.row(i, V::LANES);
                        let (mut c, mut left) = (c.wrapping_offset(2 * row.c), 2 * row.lanes);
                        if row.lanes == V::LANES && !scales {
                            for (half, sum) in sums[i].zip(sums[height + i]).into_iter().enumerate() {
                                let c = c.add(half * V::LANES);
                                if mode.accumulate { sum.add(V::load(c)) } else { sum }.store(c);
                            }
                            continue;
                        }
                        for mut sum in sums[i].zip(sums[height + i]) {
                            if scales {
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
