//! Writing finished sums one by one, where the destination does not suit vectors.

use super::problem::{Problem, Storage};
use crate::cpu::simd::{Lane, prefetch};

/// How many elements ahead a far destination is fetched.
const ELEMENTS_AHEAD: usize = 128;

/// The part that one row or column has in the offsets of a sum and of its place, in lanes.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub from: isize,
    pub to: isize,
}

/// Writes the sum at each pair of moves to the destination of `problem`. Sums are already scaled,
/// unless they are real and the destination is not. A `far` destination is fetched ahead.
///
/// # Safety
/// Each pair gives an initialised sum and an element of the destination.
pub(super) unsafe fn scatter<R: Lane>(problem: &Problem<R>, sums: *const R, outer: &[Move], inner: &[Move], far: bool) {
    let [re, im] = problem.scale;
    // SAFETY: the caller's contract.
    unsafe {
        if problem.mode.c == Storage::Real {
            each(problem, sums, outer, inner, far, |sum| [*sum]);
        } else if problem.mode.widens() {
            each(problem, sums, outer, inner, far, |sum| [*sum * re, if im == R::zero() { im } else { *sum * im }]);
        } else {
            each(problem, sums, outer, inner, far, |sum| *sum.cast::<[R; 2]>());
        }
    }
}

#[inline(always)]
unsafe fn each<R: Lane, const WIDTH: usize>(
    problem: &Problem<R>,
    sums: *const R,
    outer: &[Move],
    inner: &[Move],
    far: bool,
    read: impl Fn(*const R) -> [R; WIDTH],
) {
    let (c, accumulate) = (problem.c, problem.mode.accumulate);
    let ahead = if far { ELEMENTS_AHEAD.div_ceil(inner.len()) } else { outer.len() };
    for (index, at) in outer.iter().enumerate() {
        if let Some(later) = outer.get(index + ahead) {
            inner.iter().for_each(|inner| prefetch(c.wrapping_offset(later.to).wrapping_offset(inner.to)));
        }
        let (sums, c) = (sums.wrapping_offset(at.from), c.wrapping_offset(at.to));
        let pairs = inner.iter().map(|inner| (read(sums.wrapping_offset(inner.from)), c.wrapping_offset(inner.to)));
        // SAFETY: the contract of `scatter`.
        unsafe {
            if accumulate {
                pairs.for_each(|(sum, c)| *c.cast() = core::array::from_fn::<R, WIDTH, _>(|i| sum[i] + *c.add(i)));
            } else {
                pairs.for_each(|(sum, c)| c.cast::<[R; WIDTH]>().write(sum));
            }
        }
    }
}
