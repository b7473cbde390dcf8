//! All of a tensor but its elements. Tensors share it, and plans are found by it.

use super::{AnyLeg, Arrow, Result, Simple, Table, Total, hash_of};
use std::sync::Arc;

pub(crate) struct Structure {
    pub legs: Vec<AnyLeg>,
    /// Those of all `legs` in turn.
    pub simples: Vec<Simple>,
    pub total: Total,
    pub table: Arc<Table>,
    pub is_odd: bool,
    pub digest: u64,
}

impl Structure {
    /// `table` takes the simple legs.
    pub fn new(
        legs: Vec<AnyLeg>,
        total: Total,
        table: impl FnOnce(&[Simple]) -> Result<Arc<Table>>,
    ) -> Result<Arc<Self>> {
        let mut simples = Vec::new();
        legs.iter().for_each(|leg| leg.each_simple(&mut |simple| simples.push(simple.clone())));
        let table = table(&simples)?;
        let digest =
            legs.iter().fold(hash_of((table.digest, total.0.digest())), |digest, leg| hash_of((digest, leg.digest())));
        Ok(Arc::new(Self { legs, simples, is_odd: total.is_odd(), total, table, digest }))
    }

    pub fn of_blocks<'b>(
        legs: Vec<AnyLeg>,
        total: Total,
        blocks: impl IntoIterator<Item = &'b [u32]>,
    ) -> Result<Arc<Self>> {
        Self::new(legs, total, |simples| Table::of_blocks(simples, blocks).map(Arc::new))
    }

    /// With every block that the total allows.
    pub fn full(legs: Vec<AnyLeg>, total: Total) -> Result<Arc<Self>> {
        Self::new(legs, total.clone(), |simples| super::allowed_blocks(simples, &total).map(Arc::new))
    }

    /// The same legs and total, with other blocks.
    pub fn with_blocks<'b>(&self, blocks: impl IntoIterator<Item = &'b [u32]>) -> Result<Arc<Self>> {
        Self::of_blocks(self.legs.clone(), self.total.clone(), blocks)
    }

    /// The same blocks, under other groups of the same simple legs.
    pub fn with_legs(&self, legs: Vec<AnyLeg>) -> Result<Arc<Self>> {
        Self::new(legs, self.total.clone(), |_| Ok(self.table.clone()))
    }

    /// One that also has the blocks of `other`, which has the same legs.
    pub fn union(self: &Arc<Self>, other: &Arc<Self>) -> Result<Arc<Self>> {
        let (own, others) = (&self.table, &other.table);
        if own == others || own.count() > others.count() && own.shared(others).count() == others.count() {
            return Ok(self.clone());
        }
        if own.shared(others).count() == own.count() && self.legs == other.legs {
            return Ok(other.clone());
        }
        self.with_blocks(own.blocks().chain(others.blocks()))
    }

    /// Whether a leg has an arrow. If none has, it is a number or a plain array.
    pub fn is_graded(&self) -> bool {
        self.simples.iter().any(|leg| leg.arrow != Arrow::Neither)
    }

    /// The extents of a block along the simple legs.
    pub fn extents<'s>(&'s self, sectors: &'s [u32]) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        self.simples.iter().zip(sectors).map(|(leg, &sector)| leg.sectors.extents[sector as usize])
    }

    pub fn bytes(&self) -> usize {
        let sectors: usize = self.simples.iter().map(|leg| leg.sectors.count() + 4).sum();
        size_of::<Self>() + self.table.bytes() + sectors * 4 * size_of::<usize>()
    }
}

impl PartialEq for Structure {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || self.digest == other.digest
                && self.table == other.table
                && self.legs == other.legs
                && self.total == other.total
    }
}
