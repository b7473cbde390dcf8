//! Small products of at most three loops, which reach their kernels without being cut into blocks.

use super::kernels::Block;
use super::pattern::{Kernel, Pattern};
use crate::cpu::axis::Axis;
use crate::cpu::context::Preparation;
use crate::cpu::step::Step;
use crate::cpu::tuning::TUNING;

#[derive(Clone, Copy)]
pub(crate) struct Lines<'a> {
    kernel: Kernel,
    /// The lanes, the rows and the depth.
    loops: [Axis; 3],
    rows: [&'a [isize]; 3],
    depth: [&'a [isize]; 2],
}

impl<'a> Lines<'a> {
    /// Takes a product that has lanes that need no buffer, and at most one more kept axis and one more summed axis.
    #[inline(always)]
    pub fn new(step: &mut Preparation<'_, 'a>, axes: &mut [Axis]) -> Option<&'a Self> {
        let widens = step.mode.widens();
        let suits = |axis: &Axis| {
            matches!((axis.a, axis.b, axis.c, widens), (1, 1, 0, _) | (1, 0 | 1, 1, false) | (0, 1, 1, false))
        };
        let longest = (0..axes.len()).filter(|&index| suits(&axes[index])).max_by_key(|&index| axes[index].extent)?;
        axes.swap(0, longest);
        let mut loops @ [lanes, rows, depth] = match *axes {
            [lanes] => [lanes, Axis::UNIT, Axis::UNIT],
            [lanes, depth] if depth.c == 0 => [lanes, Axis::UNIT, depth],
            [lanes, rows] => [lanes, rows, Axis::UNIT],
            [lanes, rows, depth] | [lanes, depth, rows] if depth.c == 0 && rows.c != 0 => [lanes, rows, depth],
            _ => return None,
        };
        let shortest = if lanes.c == 0 && depth.extent > 1 { TUNING.least_dot } else { TUNING.least_lanes };
        if lanes.extent < shortest && rows.extent * depth.extent > TUNING.span {
            return None;
        }
        if lanes.a == 0 || lanes.c == 0 && rows.a == 0 {
            step.swap(&mut loops);
        }
        let [lanes, rows, depth] = loops;
        let pattern = match (lanes.b, lanes.c) {
            (_, 0) => Pattern::for_dots(if rows.b == 0 { rows.extent } else { 1 }, rows.extent),
            (0, _) => Pattern::for_multiples(
                step.host.isa,
                lanes.extent * step.mode.float(step.mode.a).size(),
                rows.extent,
                depth.extent,
            ),
            _ => Pattern::Line,
        };
        let mut table = |axis: Axis, stride| step.room.multiples(axis.extent.min(TUNING.span), stride);
        let rows = [table(rows, rows.a), table(rows, rows.b), table(rows, rows.c)];
        let depth = [table(depth, depth.a), table(depth, depth.b)];
        Some(step.room.keep(Self { kernel: pattern.kernel(step.host.isa, step.mode), loops, rows, depth }))
    }

    pub fn name(&self) -> &'static str {
        self.kernel.pattern.name()
    }

    /// # Safety
    /// That of [`Prepared::run`](crate::cpu::Prepared::run).
    #[inline(never)]
    pub unsafe fn run(&self, step: &Step) {
        let ([lanes, rows, depth], [a, b, c]) = (self.loops, step.arrays());
        let (conjugates_a, finish) = super::pair::finish(step);
        for top in (0..rows.extent).step_by(TUNING.span) {
            for start in (0..depth.extent).step_by(TUNING.span) {
                let (at, height) = (rows.at(top) + depth.at(start), TUNING.span.min(rows.extent - top));
                let length = TUNING.span.min(depth.extent - start);
                // SAFETY: the caller's contract.
                unsafe {
                    self.kernel.run(&Block {
                        a: a.at(at.a),
                        b: b.at(at.b),
                        c: c.at(at.c),
                        lanes: lanes.extent,
                        rows: [&self.rows[0][..height], &self.rows[1][..height], &self.rows[2][..height]],
                        columns: [&[0]; 2],
                        depth: [&self.depth[0][..length], &self.depth[1][..length]],
                        far: false,
                        conjugates_a,
                        finish: if start == 0 { finish } else { finish.adding() },
                    });
                }
            }
        }
    }
}
