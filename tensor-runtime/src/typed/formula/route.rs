//! Whether a fused step runs as plain loops in the caller, or as tiles in the library.

use crate::cpu::tuning::TUNING;
use crate::sealed::Sealed;
use crate::typed::label::{Labels, Tag};

/// What the macro knows of a formula's cost.
#[derive(Clone, Copy, PartialEq)]
pub enum Weight {
    /// Arithmetic, and functions of which nothing is known.
    Cheap,
    /// It holds a built-in function that gains much from vectors.
    Costly,
    /// Most of its points are zeros, which a branch skips.
    Sparse,
}

/// The loops of a formula, slowest first, with its weight.
pub trait Loops: Sealed + Copy {
    /// Their labels.
    type Labels: Labels;
    /// The formula's weight.
    const WEIGHT: Weight;

    /// The labels.
    fn labels(self) -> Self::Labels;
}

macro_rules! weights {
    ($($name:ident),*) => {$(
        /// The loops `L` of a formula with the [`Weight`] of this name.
        #[derive(Clone, Copy)]
        pub struct $name<L>(pub L);

        impl<L> Sealed for $name<L> {}

        impl<L: Labels> Loops for $name<L> {
            type Labels = L;
            const WEIGHT: Weight = Weight::$name;

            #[inline(always)]
            fn labels(self) -> L {
                self.0
            }
        }
    )*};
}

weights!(Cheap, Costly, Sparse);

/// Whether the types allow tiles: they do not for a tiny fixed formula, or a cheap one over a batch of tiny items.
pub(crate) const fn may_tile(loops: &[Tag], weight: Weight) -> bool {
    let (mut work, mut run_time, mut place) = (1usize, 0, 0);
    while place < loops.len() {
        match loops[place].fixed {
            Some(extent) => work = work.saturating_mul(extent),
            None => run_time += 1,
        }
        place += 1;
    }
    match (weight, run_time) {
        (Weight::Sparse, _) => false,
        (_, 0) => work > most_plain_points(weight),
        (Weight::Cheap, 1) => loops[0].fixed.is_some() || work == 1 || work > TUNING.inline_work,
        _ => true,
    }
}

/// The most points that run as plain loops although tiles are allowed.
pub(crate) const fn most_plain_points(weight: Weight) -> usize {
    match weight {
        Weight::Costly => TUNING.fused_small / TUNING.costly_inputs,
        _ => TUNING.fused_small,
    }
}

#[inline(always)]
pub(crate) fn points(extents: &[isize]) -> usize {
    let (mut points, mut place) = (1usize, 0);
    while place < extents.len() {
        assert!(extents[place] >= 0, "a loop is too long to count");
        (points, place) = (points.saturating_mul(extents[place] as usize), place + 1);
    }
    points
}
