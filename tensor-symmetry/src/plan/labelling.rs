//! Which label stands for which leg.

use crate::blocks::{AnyLeg, Result};
use einsmith_runtime::error::worded;
use einsmith_runtime::typed::shared::RUNS;
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Hash)]
pub(crate) enum Grouping {
    /// One label on each leg.
    Plain,
    /// These labels on each.
    Groups(&'static [&'static [usize]]),
    /// `[..]`: the first label has all legs as one group, and the others have none.
    AllAxes,
}

#[derive(Clone, PartialEq, Hash)]
pub(crate) struct Labelling {
    /// In the order of the legs. One may repeat.
    pub labels: SmallVec<[usize; RUNS]>,
    pub grouping: Grouping,
}

impl Labelling {
    pub fn plain(labels: &[usize]) -> Self {
        Self::new(labels, Grouping::Plain)
    }

    pub fn new(labels: &[usize], grouping: Grouping) -> Self {
        let labels = if let Grouping::Groups(groups) = grouping {
            groups.iter().copied().flatten().copied().collect()
        } else {
            labels.into()
        };
        Self { labels, grouping }
    }

    /// The axis on which the label at `place` stands, unless it stands for all.
    pub fn axis(&self, place: usize) -> Option<usize> {
        match self.grouping {
            Grouping::Plain => Some(place),
            Grouping::Groups(groups) => {
                groups.iter().enumerate().flat_map(|(axis, group)| vec![axis; group.len()]).nth(place)
            }
            Grouping::AllAxes => None,
        }
    }

    /// The leg of each label, from those of the tensor `name`.
    pub fn split(&self, legs: &[AnyLeg], name: &str) -> Result<Vec<AnyLeg>> {
        let Grouping::Groups(groups) = self.grouping else {
            let merged = |place| AnyLeg::Group(if place == 0 { legs.into() } else { [].into() });
            return Ok(if self.grouping == Grouping::Plain {
                legs.to_vec()
            } else {
                (0..self.labels.len()).map(merged).collect()
            });
        };
        let parts = |(axis, (leg, group)): (usize, (&AnyLeg, &&[usize]))| match (leg, group.len()) {
            (_, 1) => Ok(vec![leg.clone()]),
            (AnyLeg::Group(parts), count) if parts.len() == count => Ok(parts.to_vec()),
            (AnyLeg::Group(parts), count) => Err(worded(format_args!(
                "`{name}` (axis {axis}) is a group of {}, but is split into {count}",
                parts.len()
            ))),
            _ => Err(worded(format_args!("`{name}` (axis {axis}) cannot be split, for it was not made as a group"))),
        };
        Ok(legs.iter().zip(groups).enumerate().map(parts).collect::<Result<Vec<_>>>()?.concat())
    }

    /// The legs of a tensor, from those of its labels.
    pub fn merge(&self, legs: &[AnyLeg]) -> Vec<AnyLeg> {
        let mut rest = legs;
        let merged = |group: &&[usize]| match rest.split_off(..group.len()).expect("each label has a leg") {
            [only] => only.clone(),
            parts => AnyLeg::Group(parts.into()),
        };
        match (self.grouping, legs) {
            (Grouping::Groups(groups), _) => groups.iter().map(merged).collect(),
            (Grouping::AllAxes, [AnyLeg::Group(all), ..]) => all.to_vec(),
            _ => legs.to_vec(),
        }
    }
}
