//! The arithmetic of a real or complex operand with another, on vectors and on elements.

use crate::cpu::finish::{Finish, load};
use crate::cpu::simd::{MAX_LANES, Vector};
use crate::cpu::step::{Mode, Step, Storage};
use crate::scalar::Scalar;
use core::marker::PhantomData;

/// Whether to conjugate the first operand, which needs both to be complex, and whether then to conjugate the sum.
#[inline(always)]
pub(super) fn conjugations(mode: Mode) -> (bool, bool) {
    match (mode.a, mode.b) {
        (Storage::Real, only) | (only, Storage::Real) => (false, only == Storage::Conjugate),
        (a, b) => (a != b, b == Storage::Conjugate),
    }
}

/// Whether to conjugate the first operand, and the finish that does the rest.
#[inline(always)]
pub(super) fn finish(step: &Step) -> (bool, Finish) {
    let (conjugates_a, conjugates) = conjugations(step.mode);
    (conjugates_a, Finish { scale: step.scale, conjugates, accumulates: step.mode.accumulates })
}

/// Products in vectors `V` of operands with `A` and `B` parts: 1 if real, 2 if complex.
///
/// A real operand that meets a complex one is doubled as it is loaded, so that one vector
/// multiplication makes both parts. Two complex operands need two, whose sums are kept apart until
/// [`Pair::total`].
///
/// # Safety of the functions
/// The CPU has `V`'s instruction set, and pointers are valid for the elements named.
pub(super) struct Pair<V, const A: usize, const B: usize>(PhantomData<V>);

/// The running sums of one vector of products.
pub(super) type Sums<V> = [V; 2];

/// The leading elements of a vector.
#[derive(Clone, Copy)]
pub(super) struct Edge<V: Vector> {
    /// A lane for each element.
    real: V::Mask,
    /// A lane for each part of each product.
    pub product: V::Mask,
}

impl<V: Vector, const A: usize, const B: usize> Pair<V, A, B> {
    /// The parts in a product.
    pub const WIDTH: usize = if A > B { A } else { B };
    /// The products in a vector.
    pub const COUNT: usize = V::LANES / Self::WIDTH;
    const CROSSES: bool = A == 2 && B == 2;

    #[inline(always)]
    pub unsafe fn edge(count: usize) -> Edge<V> {
        // SAFETY: the caller's contract.
        unsafe { Edge { real: V::first(count), product: V::first(count * Self::WIDTH) } }
    }

    /// Sums of nothing. They are minus zero, so that a lone product keeps its sign.
    #[inline(always)]
    pub unsafe fn start() -> Sums<V> {
        // SAFETY: the caller's contract.
        [unsafe { V::splat(-<V::Lane as Scalar>::zero()) }; 2]
    }

    /// A vector of neighbouring elements of either operand, or those within `edge`.
    #[inline(always)]
    pub unsafe fn load<const PARTS: usize>(from: *const [V::Lane; PARTS], edge: Option<Edge<V>>) -> V {
        // SAFETY: the caller's contract.
        unsafe {
            if const { PARTS == Self::WIDTH } {
                load(from.cast(), edge.map(|edge| edge.product))
            } else {
                let half =
                    V::load_masked(from.cast(), if let Some(edge) = edge { edge.real } else { V::first(Self::COUNT) });
                half.zip(half)[0]
            }
        }
    }

    /// A vector filled with one element of either operand.
    #[inline(always)]
    pub unsafe fn splat<const PARTS: usize>(from: *const [V::Lane; PARTS]) -> V {
        // SAFETY: the caller's contract.
        unsafe {
            if const { PARTS == 1 } { V::splat((*from)[0]) } else { V::splat_pair((*from)[0], (*from)[PARTS - 1]) }
        }
    }

    #[inline(always)]
    pub fn add_product(sums: &mut Sums<V>, a: V, b: V) {
        sums[0] = a.mul_add(b, sums[0]);
        if const { Self::CROSSES } {
            sums[1] = a.mul_add(b.swap_pairs(), sums[1]);
        }
    }

    /// What [`Pair::total`] needs in order to conjugate the first operand, or not to.
    #[inline(always)]
    pub unsafe fn signs(conjugates_a: bool) -> V {
        let zero = <V::Lane as Scalar>::zero();
        // SAFETY: the caller's contract.
        unsafe { if conjugates_a { V::splat_pair(zero, -zero) } else { V::splat_pair(-zero, zero) } }
    }

    /// The sum of products in each position.
    #[inline(always)]
    pub fn total([straight, crossed]: Sums<V>, signs: V) -> V {
        if const { Self::CROSSES } {
            let [by_re, by_im] = straight.exchange::<1>(crossed);
            by_re.add(by_im.flip_signs(signs))
        } else {
            straight
        }
    }

    /// The sum over all positions of each of `ROWS` totals, a power of two of at most 8, as neighbouring elements.
    ///
    /// Each round halves the lanes of a row, and while it can, merges two rows into one vector.
    #[inline(always)]
    pub fn reduce<const ROWS: usize>(mut totals: [V; ROWS]) -> [V::Lane; MAX_LANES] {
        let mut vectors = ROWS;
        macro_rules! rounds {
            ($($block:literal)*) => {$(
                if const { Self::WIDTH <= $block && $block < V::LANES } {
                    let other = usize::from(vectors > 1);
                    vectors = vectors.div_ceil(2);
                    for index in 0..vectors {
                        let [low, high] = totals[2 * index].exchange::<$block>(totals[2 * index + other]);
                        totals[index] = low.add(high);
                    }
                }
            )*};
        }
        rounds!(1 2 4 8);
        let mut lanes = [<V::Lane as Scalar>::zero(); MAX_LANES];
        for (index, total) in totals.iter().enumerate().take(vectors) {
            // SAFETY: what is left is one vector, or eight elements at most.
            unsafe { total.store(lanes.as_mut_ptr().add(index * V::LANES)) };
        }
        lanes
    }
}

/// Evaluates `$body` with `$lane`, `$a` and `$b` naming the precision and parts of two `FloatKind`s.
macro_rules! with_parts {
    ($floats:expr, $lane:ident, $a:ident, $b:ident => $body:expr) => {{
        use $crate::scalar::FloatKind::{C32, C64, F32, F64};
        $crate::cpu::stream::pair::with_parts!(@arms $floats, $lane, $a, $b, $body,
            (F32, F32 | F64) f32 1 1, (F32, C32 | C64) f32 1 2, (C32, F32 | F64) f32 2 1, (C32, C32 | C64) f32 2 2,
            (F64, F32 | F64) f64 1 1, (F64, C32 | C64) f64 1 2, (C64, F32 | F64) f64 2 1, (C64, C32 | C64) f64 2 2)
    }};
    (@arms $floats:expr, $lane:ident, $a:ident, $b:ident, $body:expr, $($pattern:tt $real:ident $left:literal $right:literal),*) => {
        match $floats {$(
            $pattern => {
                type $lane = $real;
                const $a: usize = $left;
                const $b: usize = $right;
                $body
            }
        )*}
    };
}
pub(super) use with_parts;
