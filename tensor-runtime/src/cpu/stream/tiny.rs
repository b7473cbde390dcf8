//! Many tiny products, one after another, each with a row of its destination in a vector or two.
//!
//! There is a kernel for each count of columns and summed terms up to [`MOST`]. It keeps the second
//! operand in registers while any number of rows go by.
#![cfg_attr(
    not(any(target_arch = "x86_64", target_feature = "neon")),
    allow(dead_code, reason = "no set has these kernels")
)]

use super::finish::Precision;
use super::nest::share;
use super::pair::Pair;
use super::product::Product;
use crate::cpu::axis::{Axis, Walk, volume};
use crate::cpu::context::Context;
use crate::cpu::simd::{Isa, Lane, MAX_LANES, Vector};
use crate::cpu::threads::{self, Shared};
use crate::scalar::{Float, Scalar};

/// The most columns, and the most summed terms.
pub(super) const MOST: usize = 4;

/// The loops of the kernel. Columns are dense in the destination.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub batch: Axis,
    pub rows: Axis,
    pub columns: Axis,
    pub depth: Axis,
}

type Kernel = unsafe fn(&Product, &Shape);
type Kernels = [[Kernel; MOST]; MOST];

/// The kernels for arrays that are all of type `float`, by columns and depth, if `isa` has any.
#[inline]
pub(super) fn kernels(isa: Isa, float: Float) -> Option<&'static Kernels> {
    match float {
        Float::F32 => in_set::<f32, 1>(isa),
        Float::F64 => in_set::<f64, 1>(isa),
        Float::C32 => in_set::<f32, 2>(isa),
        Float::C64 => in_set::<f64, 2>(isa),
    }
}

fn in_set<R: Precision, const PARTS: usize>(isa: Isa) -> Option<&'static Kernels> {
    match isa {
        // Rows this short would leave most of a wider vector idle.
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2 | Isa::Avx512 => Some(&const { all::<<R as Lane>::Avx2, PARTS>() }),
        #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
        Isa::Neon => Some(&const { all::<<R as Lane>::Neon, PARTS>() }),
        Isa::Portable => None,
    }
}

const fn all<V: Vector<Lane: Precision>, const PARTS: usize>() -> Kernels {
    const fn by_depth<V: Vector<Lane: Precision>, const P: usize, const N: usize>() -> [Kernel; MOST] {
        [kernel::<V, P, N, 1>, kernel::<V, P, N, 2>, kernel::<V, P, N, 3>, kernel::<V, P, N, 4>]
    }
    [by_depth::<V, PARTS, 1>(), by_depth::<V, PARTS, 2>(), by_depth::<V, PARTS, 3>(), by_depth::<V, PARTS, 4>()]
}

/// Runs `shape` at each position of the batch axes `outer`, unless the CPU has no kernels. Tells
/// whether it did.
///
/// # Safety
/// The contract in [`crate::cpu`], the arrays have one type, and `shape` is within [`MOST`].
#[inline(never)]
pub(super) unsafe fn run(context: &Context<'_>, product: &Product, outer: &[Axis], &shape: &Shape) -> bool {
    let Some(kernels) = kernels(Isa::current(), product.c.float) else { return false };
    let kernel = kernels[shape.columns.extent - 1][shape.depth.extent - 1];
    let (repeats, by_rows) = (volume(outer), shape.batch.extent == 1);
    let long = if by_rows { shape.rows } else { shape.batch };
    let threads = threads::count(context, (repeats * shape.batch.extent * shape.rows.extent).saturating_mul(4));
    // SAFETY: the caller's contract, and ranges share no element of the destination.
    unsafe {
        if threads == 1 && outer.is_empty() {
            kernel(product, &shape);
            return true;
        }
        let product = Shared::new(product);
        share(context, threads, long.extent, &|_, range| {
            let (start, piece) = (product.get().along(long, range.start), Axis { extent: range.len(), ..long });
            let shape = if by_rows { Shape { rows: piece, ..shape } } else { Shape { batch: piece, ..shape } };
            for at in Walk::all(outer) {
                kernel(&Product { a: start.a.at(at.a), b: start.b.at(at.b), c: start.c.at(at.c), ..start }, &shape);
            }
        });
    }
    true
}

/// # Safety
/// That of [`run`], for `N` columns and a depth of `K`.
unsafe fn kernel<V: Vector<Lane: Precision>, const PARTS: usize, const N: usize, const K: usize>(
    product: &Product,
    shape: &Shape,
) {
    // SAFETY: the caller's contract. Masks keep to the `N` columns.
    unsafe {
        V::enter(
            #[inline(always)]
            move || {
                let Shape { batch, rows, columns, depth } = *shape;
                let (signs, finish) =
                    (Pair::<V, PARTS, PARTS>::signs(product.conjugates_a), product.finish.for_vectors::<V>());
                let [mut a, mut b, mut c] =
                    [product.a, product.b, product.c].map(|array| array.start.cast::<[V::Lane; PARTS]>());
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
                                right[vector] =
                                    super::finish::load(from.cast::<V::Lane>().add(vector * V::LANES), masks[vector]);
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
