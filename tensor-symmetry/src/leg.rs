//! The axes of symmetric tensors.

use crate::blocks::{AnyLeg, Arrow, Sectors};
use crate::charge::Charge;
use einsmith_runtime::error::Checked;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

/// A cheap handle to some sectors, each with a charge and an extent, and an arrow: it is a ket or a bra.
///
/// A group such as `(a,s)` is a leg too. It has a sector for each combination of its parts', in row-major order, and
/// the arrow of its first part. Its dense index is that of the same group on dense arrays.
#[derive(Clone, PartialEq)]
pub struct Leg<Q> {
    pub(crate) untyped: AnyLeg,
    charge: PhantomData<fn() -> Q>,
}

impl<Q: Eq> Eq for Leg<Q> {}

impl<Q: Charge> Leg<Q> {
    /// A ket with these charges and extents. They keep their order, and a charge may repeat.
    ///
    /// # Panics
    ///
    /// If the extents add up to more than `isize::MAX`.
    #[track_caller]
    pub fn new(sectors: impl IntoIterator<Item = (Q, usize)>) -> Self {
        let (charges, extents): (Vec<_>, _) = sectors.into_iter().unzip();
        Self::of(AnyLeg::new(Checked(Sectors::new(Arc::new(charges), extents)).or_panic(), Arrow::Ket))
    }

    pub(crate) fn of(untyped: AnyLeg) -> Self {
        Self { untyped, charge: PhantomData }
    }

    /// The same sectors with the other arrow.
    #[must_use]
    pub fn dual(&self) -> Self {
        Self::of(self.untyped.dual())
    }

    /// Whether it is a ket, and not a bra.
    pub fn is_ket(&self) -> bool {
        self.untyped.simples().first().is_none_or(|first| first.arrow == Arrow::Ket)
    }

    /// The sum of the sectors' extents.
    pub fn extent(&self) -> usize {
        self.untyped.extent()
    }

    /// The charge and the extent of each sector.
    ///
    /// # Panics
    ///
    /// If it is a group whose charges overflow, or that has more sectors than a tensor may have blocks.
    #[track_caller]
    pub fn sectors(&self) -> Vec<(Q, usize)> {
        let (charges, extents) = Checked(self.untyped.combined(&Vec::<Q>::new())).or_panic();
        charges.typed::<Q>().iter().cloned().zip(extents).collect()
    }
}

impl<Q: Charge> fmt::Debug for Leg<Q> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.untyped {
            AnyLeg::Simple(_) => {
                formatter.debug_tuple(if self.is_ket() { "Ket" } else { "Bra" }).field(&self.sectors()).finish()
            }
            AnyLeg::Group(parts) => {
                formatter.debug_tuple("Group").field(&Vec::from_iter(parts.iter().cloned().map(Self::of))).finish()
            }
        }
    }
}
