//! Products through the `matrixmultiply` crate, which takes one axis from each group.

use crate::cpu::axis::{Axis, Groups, Walk, sort};
use crate::cpu::step::{Mode, Precision, Step, Storage};
use crate::cpu::table::Room;
use matrixmultiply::CGemmOption::Standard;

#[derive(Clone, Copy)]
pub(crate) struct External<'a> {
    /// The longest axis of M, N and K.
    matrix: &'a [Axis; 3],
    /// The batch, then the other axes of M, N and K.
    outer: &'a [&'a [Axis]; 4],
    /// The most that the crate allocates in one call, for the two blocks that it packs.
    pub heap_bytes: usize,
}

impl<'a> External<'a> {
    /// No axis is empty.
    pub fn new(room: &mut Room<'a>, mode: Mode, groups: Groups<'_>) -> Self {
        let [(m, other_m), (n, other_n), (k, other_k)] = [groups.m, groups.n, groups.k].map(|group| {
            sort(group, |axis| axis.extent);
            group.split_first().map_or((Axis::UNIT, &[][..]), |(longest, others)| (*longest, others))
        });
        let outer = [groups.batch, other_m, other_n, other_k].map(|axes| &*room.copy(axes));
        // Its default block sizes, and its widest tile.
        let sides = m.extent.min(64).next_multiple_of(16) + n.extent.min(1024).next_multiple_of(16);
        let heap_bytes = k.extent.min(256) * sides * mode.float(mode.c).size();
        Self { matrix: room.keep([m, n, k]), outer: room.keep(outer), heap_bytes }
    }

    /// # Safety
    /// That of [`Prepared::run`](crate::cpu::Prepared::run).
    #[inline(never)]
    pub unsafe fn run(&self, step: &Step) {
        let [batch, m, n, k] = *self.outer;
        for kept in Walk::all(batch).flat_map(|at| Walk::all(m).map(move |row| at + row)) {
            for column in Walk::all(n) {
                for (index, term) in Walk::all(k).enumerate() {
                    let mut step = step.at(kept + column + term);
                    step.mode.accumulates |= index > 0;
                    // SAFETY: the caller's contract.
                    unsafe { matrices(&step, *self.matrix) }
                }
            }
        }
    }
}

/// The product of matrices that are all real, or all complex and not conjugated.
unsafe fn call(&Step { a, b, c, scale, mode }: &Step, [m, n, k]: [Axis; 3]) {
    macro_rules! call {
        ($gemm:ident($($options:expr),*), $alpha:expr, $beta:expr) => {
            matrixmultiply::$gemm(
                $($options,)* m.extent, k.extent, n.extent,
                $alpha, a.cast(), m.a, k.a, b.cast(), k.b, n.b, $beta, c.cast(), m.c, n.c,
            )
        };
    }
    let (beta, single) = (u8::from(mode.accumulates), scale.map(|part| part as f32));
    // SAFETY: the contract of `run`. With a `beta` of zero the destination is not read.
    unsafe {
        match (mode.precision, mode.c) {
            (Precision::Single, Storage::Real) => call!(sgemm(), single[0], beta.into()),
            (Precision::Double, Storage::Real) => call!(dgemm(), scale[0], beta.into()),
            (Precision::Single, _) => call!(cgemm(Standard, Standard), single, [beta.into(), 0.0]),
            (Precision::Double, _) => call!(zgemm(Standard, Standard), scale, [beta.into(), 0.0]),
        }
    }
}

/// The crate neither conjugates nor mixes types, so those products are sums of real ones, each
/// between one part of either operand and one part of the destination.
unsafe fn matrices(step: &Step, axes: [Axis; 3]) {
    let (mode, [re, im], lane) = (step.mode, step.scale, step.mode.precision.bytes());
    if mode.a == mode.c && mode.b == mode.c {
        // SAFETY: the caller's contract.
        return unsafe { call(step, axes) };
    }
    let in_lanes =
        |axis: Axis| Axis { a: axis.a << mode.a.shift(), b: axis.b << mode.b.shift(), c: axis.c << 1, ..axis };
    let quarter_turns = |storage: Storage, part: usize| if storage == Storage::Conjugate { 3 * part } else { part };
    for c_part in 0..2 {
        let mut accumulates = mode.accumulates;
        for (a_part, b_part) in (0..mode.a.width()).flat_map(|a| (0..mode.b.width()).map(move |b| (a, b))) {
            // The real part of the scale times this power of i.
            let turns = (quarter_turns(mode.a, a_part) + quarter_turns(mode.b, b_part) + 3 * c_part) % 4;
            if turns % 2 == 1 && im == 0.0 && (accumulates || !mode.widens()) {
                continue;
            }
            let part = Step {
                a: step.a.wrapping_add(a_part * lane),
                b: step.b.wrapping_add(b_part * lane),
                c: step.c.wrapping_add(c_part * lane),
                scale: [[re, -im, -re, im][turns], 0.0],
                mode: Mode { a: Storage::Real, b: Storage::Real, c: Storage::Real, scaled: true, accumulates, ..mode },
            };
            // SAFETY: the caller's contract, for one part of each element.
            unsafe { call(&part, axes.map(in_lanes)) };
            accumulates = true;
        }
    }
}
