//! An axis whose index may leave it.

/// What lies beyond the ends of an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Beyond {
    /// The axis again.
    Wrap,
    /// Zeros.
    Pad,
}

/// An axis whose index is `first` plus `steps` times the position in each loop. That never overflows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the type's text covers them")]
pub struct Edge<Steps> {
    pub beyond: Beyond,
    pub first: isize,
    pub steps: Steps,
    /// Above zero, if the axis wraps.
    pub extent: isize,
    pub stride: isize,
}

impl<Steps> Edge<Steps> {
    /// The same axis under other loops.
    #[inline(always)]
    pub fn with_steps<Other>(&self, steps: Other) -> Edge<Other> {
        Edge { beyond: self.beyond, first: self.first, steps, extent: self.extent, stride: self.stride }
    }

    /// The place on the axis that `index` stands for.
    #[inline(always)]
    pub fn place(&self, index: isize) -> Option<isize> {
        match self.beyond {
            _ if (index as usize) < self.extent as usize => Some(index),
            Beyond::Wrap => Some(index.rem_euclid(self.extent)),
            Beyond::Pad => None,
        }
    }

    /// How many indices, from `index` on and `step` apart, lie on one side of every end.
    pub(super) fn run(&self, index: isize, step: isize) -> usize {
        let room = match (self.place(index), step.signum()) {
            (_, 0) => return usize::MAX,
            (Some(place), 1) => self.extent.abs_diff(place),
            (Some(place), _) => place as usize + 1,
            (None, 1) if index < 0 => index.unsigned_abs(),
            (None, -1) if index >= self.extent => index.abs_diff(self.extent) + 1,
            (None, _) => return usize::MAX,
        };
        if step.unsigned_abs() == 1 { room } else { room.div_ceil(step.unsigned_abs()) }
    }
}
