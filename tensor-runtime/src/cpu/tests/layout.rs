//! Random strides for a step.

use crate::cpu::table::Table;
use crate::cpu::{Axis, Groups, Loops};
use fastrand::Rng;
use std::vec::Vec;

/// The loops of a step, and the memory that each of its arrays spans.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// Batch, M, N and K.
    pub groups: [Vec<Axis>; 4],
    /// For `a`, `b` and `c`: the elements spanned, and the one from which offsets count.
    pub spans: [(usize, usize); 3],
}

/// How far a [`Layout`] strays from dense arrays with their axes in the order given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Disorder {
    /// Batch, M, K and N, slowest first.
    None,
    /// The same with the batch fastest.
    BatchFastest,
    /// The axes of each array in an order of its own.
    Shuffled,
    /// Gaps, reversed axes and broadcast operands too.
    Strided,
}

impl Disorder {
    pub fn random(random: &mut Rng) -> Self {
        [Self::None, Self::BatchFastest, Self::Shuffled, Self::Shuffled, Self::Strided][random.usize(..5)]
    }
}

impl Layout {
    /// Arrays with these extents in the batch, M, N and K groups.
    pub fn new(random: &mut Rng, extents: [&[usize]; 4], disorder: Disorder) -> Self {
        let mut groups =
            extents.map(|group| group.iter().map(|&extent| Axis { extent, ..Axis::UNIT }).collect::<Vec<_>>());
        let spans = [(0, [0, 1, 3]), (1, [0, 3, 2]), (2, [0, 1, 2])].map(|(array, mut members)| {
            if disorder == Disorder::BatchFastest {
                members.rotate_left(1);
            }
            let mut axes: Vec<_> =
                members.iter().flat_map(|&group| (0..extents[group].len()).map(move |axis| (group, axis))).collect();
            if disorder >= Disorder::Shuffled {
                random.shuffle(&mut axes);
            }
            let (mut span, mut origin) = (1, 0);
            for &(group, axis) in axes.iter().rev() {
                let axis = &mut groups[group][axis];
                let stride = match if disorder == Disorder::Strided { random.u8(..8) } else { u8::MAX } {
                    0 if array < 2 => 0,
                    1 => -(span as isize),
                    2 => span as isize + 1,
                    _ => span as isize,
                };
                let reach = stride.unsigned_abs() * axis.extent.saturating_sub(1);
                (span, origin) = (span + reach, origin + if stride < 0 { reach } else { 0 });
                *[&mut axis.a, &mut axis.b, &mut axis.c][array] = stride;
            }
            (span, origin)
        });
        Self { groups, spans }
    }

    pub fn gather<'l>(&self, loops: &'l mut Loops) -> Groups<'l> {
        let mut axes = Table::over(&mut loops.0);
        self.groups.iter().for_each(|group| axes.extend(group.iter().copied()));
        Groups::split(axes.into_slice(), [0, 1, 2].map(|group| self.groups[group].len()))
    }

    /// Calls `visit` with the index in each array of every position of the groups named.
    pub fn visit(&self, groups: &[usize], visit: &mut dyn FnMut([usize; 3])) {
        fn nest(axes: &[Axis], [a, b, c]: [isize; 3], visit: &mut dyn FnMut([usize; 3])) {
            let Some((axis, rest)) = axes.split_first() else { return visit([a as usize, b as usize, c as usize]) };
            for index in 0..axis.extent as isize {
                nest(rest, [a + index * axis.a, b + index * axis.b, c + index * axis.c], visit);
            }
        }
        let axes: Vec<Axis> = groups.iter().flat_map(|&group| self.groups[group].clone()).collect();
        nest(&axes, self.spans.map(|(_, origin)| origin as isize), visit);
    }
}
