//! Many tiny products, one after another, each with a row of its destination in a vector or two.
//!
//! There is a kernel for each count of columns and summed terms up to [`MOST`]. It keeps the second
//! operand in registers while any number of rows go by.
#![cfg_attr(
    not(any(all(target_arch = "x86_64", target_feature = "sse2"), target_feature = "neon")),
    allow(dead_code, reason = "no set has these kernels")
)]

use super::pair::{self, Pair};
use crate::cpu::axis::{Axis, Groups, Walk, volume};
use crate::cpu::context::{Context, Preparation};
use crate::cpu::finish::load;
use crate::cpu::simd::{Isa, Lane, MAX_LANES, Vector};
use crate::cpu::step::Step;
use crate::cpu::threads::{Needs, Refused, Team};
use crate::cpu::tuning::TUNING;
use crate::scalar::{FloatKind, Scalar};

/// The most columns, and the most summed terms.
const MOST: usize = TUNING.tiny_extent;

/// The loops of the kernel. Columns are dense in the destination.
#[derive(Clone, Copy)]
struct FourLoops {
    batch: Axis,
    rows: Axis,
    columns: Axis,
    depth: Axis,
}

type Kernel = unsafe fn(&Step, &FourLoops);
type Kernels = [[Kernel; MOST]; MOST];

/// The kernels for arrays that are all of type `float`, by columns and depth, if `isa` has any.
#[inline]
fn kernels(isa: Isa, float: FloatKind) -> Option<&'static Kernels> {
    match float {
        FloatKind::F32 => in_set::<f32, 1>(isa),
        FloatKind::F64 => in_set::<f64, 1>(isa),
        FloatKind::C32 => in_set::<f32, 2>(isa),
        FloatKind::C64 => in_set::<f64, 2>(isa),
    }
}

fn in_set<R: Lane, const PARTS: usize>(isa: Isa) -> Option<&'static Kernels> {
    match isa {
        // Rows this short would leave most of a wider vector idle.
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        Isa::Avx2 | Isa::Avx512 => Some(&const { all::<<R as Lane>::Avx2, PARTS>() }),
        #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
        Isa::Neon => Some(&const { all::<<R as Lane>::Neon, PARTS>() }),
        Isa::Portable => None,
    }
}

const fn all<V: Vector, const PARTS: usize>() -> Kernels {
    const fn by_depth<V: Vector, const P: usize, const N: usize>() -> [Kernel; MOST] {
        [kernel::<V, P, N, 1>, kernel::<V, P, N, 2>, kernel::<V, P, N, 3>, kernel::<V, P, N, 4>]
    }
    [by_depth::<V, PARTS, 1>(), by_depth::<V, PARTS, 2>(), by_depth::<V, PARTS, 3>(), by_depth::<V, PARTS, 4>()]
}

/// Whether this CPU has the kernels.
#[inline(always)]
pub(crate) fn has_kernels() -> bool {
    Isa::current() != Isa::Portable
}

#[derive(Clone, Copy)]
pub(crate) struct Tiny<'a> {
    kernel: Kernel,
    /// The batch but for its last axis, which is the kernel's own.
    outer: &'a [Axis],
    loops: &'a FourLoops,
}

impl<'a> Tiny<'a> {
    /// Takes normalised groups that suit the kernels, for arrays of one type.
    #[inline]
    pub fn new(step: &mut Preparation<'_, 'a>, groups: &Groups<'_>) -> Option<Self> {
        let only = |group: &[Axis]| (group.len() < 2).then(|| group.first().copied().unwrap_or(Axis::UNIT));
        let (m, n, k, mode) = (only(groups.m)?, only(groups.n)?, only(groups.k)?, step.mode);
        let (batch, outer) = groups.batch.split_last().unwrap_or((&Axis::UNIT, &[]));
        let fits = |columns: Axis| columns.c == 1 && columns.extent <= MOST;
        let swaps = !fits(n) && (fits(m) || n.extent > 1 && m.extent == 1);
        let [batch, rows, columns, depth] =
            if swaps { [*batch, n, m, k].map(Axis::swapped) } else { [*batch, m, n, k] };
        // Long rows that are neighbours in the first operand make better lanes than the columns do.
        let better_lanes = rows.a == 1 && rows.extent > 2 * MOST && columns.extent == 1;
        // With nothing summed and no columns, there is nothing for this kernel to hold.
        let holds = depth.extent <= MOST && (fits(columns) || columns.extent == 1) && depth.extent * columns.extent > 1;
        if !holds || better_lanes || [mode.a.shift(), mode.b.shift()] != [mode.c.shift(); 2] {
            return None;
        }
        let kernel = kernels(step.host.isa, mode.term())?[columns.extent - 1][depth.extent - 1];
        let outer = step.room.copy(outer);
        if swaps {
            step.swap(outer);
        }
        Some(Self { kernel, outer, loops: step.room.keep(FourLoops { batch, rows, columns, depth }) })
    }

    /// # Safety
    /// That of [`Prepared::run`](crate::cpu::Prepared::run).
    #[inline(never)]
    pub unsafe fn run(&self, context: &Context<'_>, step: &Step) -> Result<(), Refused> {
        let (Self { kernel, outer, loops }, by_rows) = (*self, self.loops.batch.extent == 1);
        let cycles = (volume(outer) * loops.batch.extent * loops.rows.extent).saturating_mul(4);
        let (team, long) =
            (Team::gather(context, Needs { cycles, buffer_bytes: 0 })?, if by_rows { loops.rows } else { loops.batch });
        // SAFETY: the caller's contract, and ranges share no element of the destination.
        unsafe {
            if team.threads == 1 && outer.is_empty() {
                kernel(step, loops);
                return Ok(());
            }
            team.for_ranges(long.extent, &|_, range| {
                let (start, piece) = (long.at(range.start), Axis { extent: range.len(), ..long });
                let loops =
                    if by_rows { FourLoops { rows: piece, ..*loops } } else { FourLoops { batch: piece, ..*loops } };
                Walk::all(outer).for_each(|at| kernel(&step.at(start + at), &loops));
            });
        }
        Ok(())
    }
}

/// # Safety
/// That of [`Tiny::run`], for `N` columns and a depth of `K`.
unsafe fn kernel<V: Vector, const PARTS: usize, const N: usize, const K: usize>(step: &Step, loops: &FourLoops) {
    // SAFETY: the caller's contract. Masks keep to the `N` columns.
    unsafe {
        V::enter(
            #[inline(always)]
            move || {
                let FourLoops { batch, rows, columns, depth } = *loops;
                let (conjugates_a, finish) = pair::finish(step);
                let (signs, finish) = (Pair::<V, PARTS, PARTS>::signs(conjugates_a), finish.for_vectors::<V>());
                let [mut a, mut b] = [step.a.cast::<[V::Lane; PARTS]>(), step.b.cast()];
                let mut c = step.c.cast::<[V::Lane; PARTS]>();
                let vectors = (N * PARTS).div_ceil(V::LANES);
                let mut masks = [None; MOST];
                if vectors * V::LANES > N * PARTS {
                    masks[vectors - 1] = Some(V::first(N * PARTS % V::LANES));
                }
                for _ in 0..batch.extent {
                    let mut right = [[signs; MOST]; K];
                    for (k, right) in right.iter_mut().enumerate() {
                        let from = b.offset(k as isize * depth.b);
                        if columns.b == 1 && N > 1 {
                            for vector in 0..vectors {
                                right[vector] = load(from.cast::<V::Lane>().add(vector * V::LANES), masks[vector]);
                            }
                        } else {
                            let mut row = [[<V::Lane as Scalar>::zero(); PARTS]; MAX_LANES / 2];
                            for (n, element) in row.iter_mut().enumerate().take(N) {
                                *element = *from.offset(n as isize * columns.b);
                            }
                            for (vector, right) in right.iter_mut().enumerate().take(vectors) {
                                *right = V::load(row.as_ptr().cast::<V::Lane>().add(vector * V::LANES));
                            }
                        }
                    }
                    let (mut from, mut to) = (a, c);
                    for _ in 0..rows.extent {
                        for vector in 0..vectors {
                            let mut sums = Pair::<V, PARTS, PARTS>::start();
                            for (k, right) in right.iter().enumerate() {
                                let left = Pair::<V, PARTS, PARTS>::splat(from.offset(k as isize * depth.a));
                                Pair::<V, PARTS, PARTS>::add_product(&mut sums, left, right[vector]);
                            }
                            let total = Pair::<V, PARTS, PARTS>::total(sums, signs);
                            finish.store(PARTS, total, to.cast::<V::Lane>().add(vector * V::LANES), masks[vector]);
                        }
                        (from, to) = (from.wrapping_offset(rows.a), to.wrapping_offset(rows.c));
                    }
                    (a, b, c) = (a.wrapping_offset(batch.a), b.wrapping_offset(batch.b), c.wrapping_offset(batch.c));
                }
            },
        )
    }
}
