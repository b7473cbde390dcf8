//! Products through the `matrixmultiply` crate, which takes one axis from each group.

use super::machine::Tuned;
use super::problem::{Mode, Problem, Storage};
use crate::cpu::axis::{Axis, Groups, Walk, sort};
use matrixmultiply::CGemmOption::{self, Standard};

/// The crate's real and complex products.
#[rustfmt::skip]
pub(super) type Gemms<R, C = [R; 2]> = (
    unsafe fn(usize, usize, usize, R, *const R, isize, isize, *const R, isize, isize, R, *mut R, isize, isize),
    unsafe fn(CGemmOption, CGemmOption,
              usize, usize, usize, C, *const C, isize, isize, *const C, isize, isize, C, *mut C, isize, isize),
);

/// The product of matrices that are all real, or all complex and not conjugated.
unsafe fn call<R: Tuned>(&Problem { a, b, c, scale, mode }: &Problem<R>, [m, n, k]: [Axis; 3]) {
    let beta = if mode.accumulate { R::one() } else { R::zero() };
    let ((real, complex), (rows, steps, columns)) = (R::EXTERNAL, (m.extent, k.extent, n.extent));
    // SAFETY: the contract of `run`. With a `beta` of zero the destination is not read.
    unsafe {
        if mode.c == Storage::Real {
            real(rows, steps, columns, scale[0], a, m.a, k.a, b, k.b, n.b, beta, c, m.c, n.c)
        } else {
            let (a, b, c, beta) = (a.cast(), b.cast(), c.cast(), [beta, R::zero()]);
            complex(Standard, Standard, rows, steps, columns, scale, a, m.a, k.a, b, k.b, n.b, beta, c, m.c, n.c)
        }
    }
}

/// Whether each call would do enough to pay for its allocation and packing.
pub(super) fn pays(groups: &Groups<'_>) -> bool {
    [&groups.m, &groups.n, &groups.k].iter().all(|group| group.iter().any(|axis| axis.extent >= 48))
}

/// # Safety
/// The contract in [`crate::cpu`], and no extent is zero.
pub(super) unsafe fn run<R: Tuned>(groups: &mut Groups<'_>, problem: &Problem<R>) {
    let [(m, other_m), (n, other_n), (k, other_k)] = [&mut *groups.m, groups.n, groups.k].map(|group| {
        sort(group, |axis| axis.extent);
        group.split_first().map_or((Axis::UNIT, &[][..]), |(longest, others)| (*longest, others))
    });
    for batch in Walk::all(groups.batch) {
        for row in Walk::all(other_m) {
            for column in Walk::all(other_n) {
                for (index, step) in Walk::all(other_k).enumerate() {
                    let mut problem = problem.at(batch + row + column + step);
                    problem.mode.accumulate |= index > 0;
                    // SAFETY: the caller's contract.
                    unsafe { matrices(&problem, [m, n, k]) }
                }
            }
        }
    }
}

/// The crate neither conjugates nor mixes types, so those products are sums of real ones, each
/// between one part of either operand and one part of the destination.
unsafe fn matrices<R: Tuned>(problem: &Problem<R>, axes: [Axis; 3]) {
    let (mode, [re, im]) = (problem.mode, problem.scale);
    if mode.a == mode.c && mode.b == mode.c {
        // SAFETY: the caller's contract.
        return unsafe { call(problem, axes) };
    }
    let in_lanes =
        |axis: Axis| Axis { a: axis.a << mode.a.shift(), b: axis.b << mode.b.shift(), c: axis.c << 1, ..axis };
    let quarter_turns = |storage: Storage, part: usize| if storage == Storage::Conjugate { 3 * part } else { part };
    for c_part in 0..2 {
        let mut accumulate = mode.accumulate;
        for (a_part, b_part) in (0..mode.a.width()).flat_map(|a| (0..mode.b.width()).map(move |b| (a, b))) {
            // The real part of the scale times this power of i.
            let turns = (quarter_turns(mode.a, a_part) + quarter_turns(mode.b, b_part) + 3 * c_part) % 4;
            if turns % 2 == 1 && im == R::zero() && (accumulate || !mode.widens()) {
                continue;
            }
            let part = Problem {
                a: problem.a.wrapping_add(a_part),
                b: problem.b.wrapping_add(b_part),
                c: problem.c.wrapping_add(c_part),
                scale: [[re, -im, -re, im][turns], R::zero()],
                mode: Mode { a: Storage::Real, b: Storage::Real, c: Storage::Real, scaled: true, accumulate },
            };
            // SAFETY: the caller's contract, for one part of each element.
            unsafe { call(&part, axes.map(in_lanes)) };
            accumulate = true;
        }
    }
}
