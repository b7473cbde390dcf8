//! A structure and its elements.

use super::{BlockWalk, Elements, Result, Structure, Table, each_float};
use einsmith_runtime::error::Fault;
use einsmith_runtime::num_complex::Complex64;
use einsmith_runtime::scalar::FloatKind;
use std::ops::{AddAssign, Neg, Range};
use std::sync::Arc;

/// Clones share the elements until one is written, so a statement holds its operands without borrowing them.
#[derive(Clone)]
pub struct Stored {
    pub(crate) structure: Arc<Structure>,
    pub(crate) elements: Arc<Elements>,
}

impl Stored {
    pub(crate) fn new(structure: Arc<Structure>, elements: Elements) -> Self {
        Self { structure, elements: Arc::new(elements) }
    }

    pub(crate) fn zeros(structure: Arc<Structure>, float: FloatKind) -> Result<Self> {
        Elements::zeros(float, structure.table.size()).map(|zeros| Self::new(structure, zeros))
    }

    pub(crate) fn float(&self) -> FloatKind {
        self.elements.float()
    }

    /// Its value, if it has no legs.
    pub(crate) fn number(&self) -> Complex64 {
        if self.elements.size() == 0 { Complex64::ZERO } else { self.elements.get(0) }
    }

    pub(crate) fn elements_mut(&mut self) -> &mut Elements {
        Arc::make_mut(&mut self.elements)
    }

    /// The same tensor with the blocks of `structure`. Those that it lacks are zeros.
    pub(crate) fn within(&self, structure: &Arc<Structure>) -> Result<Self> {
        if self.structure.table == structure.table {
            return Ok(Self { structure: structure.clone(), elements: self.elements.clone() });
        }
        let mut wider = Self::zeros(structure.clone(), self.float())?;
        self.add_to(&structure.table, wider.elements_mut());
        Ok(wider)
    }

    /// Adds its blocks to those of `table` in `sum`, which has its type of element.
    pub(crate) fn add_to(&self, table: &Table, sum: &mut Elements) {
        fn add<X: AddAssign + Copy + 'static>(sum: &mut [X], other: &Elements, [to, from]: [Range<usize>; 2]) {
            sum[to].iter_mut().zip(&other.typed()[from]).for_each(|(sum, other)| *sum += *other);
        }
        let shared = table.shared(&self.structure.table);
        each_float!(sum, sum => shared.for_each(|ranges| add(sum, &self.elements, ranges)));
    }

    /// Negates the blocks that are odd on an odd number of these simple legs.
    pub(crate) fn twist(&mut self, simples: Range<usize>) {
        fn negate<X: Neg<Output = X> + Copy>(block: &mut [X]) {
            block.iter_mut().for_each(|element| *element = -*element);
        }
        let Structure { table, simples: legs, .. } = &*self.structure;
        for (block, sectors) in table.blocks().enumerate() {
            if simples.clone().filter(|&leg| legs[leg].sectors.are_odd[sectors[leg] as usize]).count() % 2 == 1 {
                each_float!(Arc::make_mut(&mut self.elements), own => negate(&mut own[table.range(block)]));
            }
        }
    }

    /// The row-major dense array.
    pub(crate) fn to_dense(&self) -> Result<Elements> {
        let extents = || self.structure.legs.iter().map(|leg| leg.extent());
        if extents().fold(self.float().size(), |bytes, extent| bytes.saturating_mul(extent.max(1)))
            > isize::MAX as usize
        {
            return Err(Fault::TooLarge.into());
        }
        let mut dense = Elements::zeros(self.float(), extents().product())?;
        each_float!(&mut dense, dense => copy(&self.structure, self.elements.typed(), dense, |own, dense| (own, dense)));
        Ok(dense)
    }

    /// The blocks of `structure` in a row-major dense array.
    pub(crate) fn from_dense(structure: Arc<Structure>, dense: &Elements) -> Result<Self> {
        let mut elements = Elements::zeros(dense.float(), structure.table.size())?;
        each_float!(&mut elements, own => copy(&structure, dense.typed(), own, |own, dense| (dense, own)));
        Ok(Self::new(structure, elements))
    }
}

fn copy<X: Copy>(structure: &Structure, from: &[X], to: &mut [X], places: impl Fn(usize, usize) -> (usize, usize)) {
    BlockWalk::new(structure).each(|own, dense| {
        let (source, target) = places(own, dense);
        to[target] = from[source];
    });
}
