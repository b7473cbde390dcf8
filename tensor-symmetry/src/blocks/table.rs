//! Which blocks a tensor stores, and where.

use super::{Result, Simple, hash_of};
use crate::limits::{MOST_BLOCKS, MOST_LEGS};
use einsmith_runtime::error::{Error, Fault, worded};
use std::ops::Range;

/// Row-major blocks, one after another in the order of their sectors. None is empty.
pub(crate) struct Table {
    /// The number of simple legs.
    pub width: usize,
    /// For each block, its sector on each of those.
    pub sectors: Vec<u32>,
    /// Where each block starts, and then where the last ends.
    pub offsets: Vec<usize>,
    pub digest: u64,
}

pub(crate) fn too_many_blocks() -> Error {
    worded(format_args!("a tensor or a temporary would have more than {MOST_BLOCKS} blocks, which is the most"))
}

/// What each sector's number is multiplied by in a key that tells blocks apart, and sorts them.
pub(crate) fn radices(counts: impl DoubleEndedIterator<Item = usize>) -> Result<Vec<u64>> {
    let (mut radices, mut span) = (Vec::new(), 1u64);
    for count in counts.rev() {
        radices.push(span);
        let wider = span.checked_mul(count.max(1) as u64).filter(|_| count <= u32::MAX as usize);
        span = wider.ok_or_else(|| {
            worded("the legs of a tensor or a temporary must have fewer than 2^64 combinations of sectors")
        })?;
    }
    if radices.len() > MOST_LEGS {
        return Err(worded(format_args!(
            "a tensor or a temporary would have {} legs, and the most is {MOST_LEGS}",
            radices.len()
        )));
    }
    radices.reverse();
    Ok(radices)
}

impl Table {
    /// Takes the sectors of `count` blocks that are sorted, distinct and not empty.
    pub fn new(legs: &[Simple], count: usize, sectors: Vec<u32>) -> Result<Self> {
        radices(legs.iter().map(|leg| leg.sectors.count()))?;
        if count > MOST_BLOCKS {
            return Err(too_many_blocks());
        }
        let (width, mut offsets, mut end) = (legs.len(), Vec::with_capacity(count + 1), 0usize);
        offsets.push(0);
        for block in 0..count {
            let extents =
                legs.iter().zip(&sectors[block * width..]).map(|(leg, &sector)| leg.sectors.extents[sector as usize]);
            end = end.saturating_add(extents.fold(1, usize::saturating_mul));
            offsets.push(end);
        }
        // The largest element has 16 bytes.
        if end > isize::MAX as usize / 16 {
            return Err(Fault::TooLarge.into());
        }
        Ok(Self { width, digest: hash_of((count, &sectors)), sectors, offsets })
    }

    /// The same from blocks in any order, which may repeat.
    pub fn of_blocks<'b>(legs: &[Simple], blocks: impl IntoIterator<Item = &'b [u32]>) -> Result<Self> {
        let mut blocks = Vec::from_iter(blocks);
        blocks.sort();
        blocks.dedup();
        Self::new(legs, blocks.len(), blocks.concat())
    }

    pub fn count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The number of elements.
    pub fn size(&self) -> usize {
        self.offsets[self.count()]
    }

    pub fn block(&self, block: usize) -> &[u32] {
        &self.sectors[block * self.width..][..self.width]
    }

    pub fn blocks(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        (0..self.count()).map(|block| self.block(block))
    }

    pub fn range(&self, block: usize) -> Range<usize> {
        self.offsets[block]..self.offsets[block + 1]
    }

    pub fn find(&self, sectors: &[u32]) -> Option<usize> {
        let (mut low, mut high) = (0, self.count());
        while low < high {
            let middle = low.midpoint(high);
            match self.block(middle).cmp(sectors) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }

    /// Where each block that both have lies in each.
    pub fn shared<'t>(&'t self, other: &'t Self) -> impl Iterator<Item = [Range<usize>; 2]> {
        let mut next = 0;
        (0..self.count()).filter_map(move |block| {
            while next < other.count() && other.block(next) < self.block(block) {
                next += 1;
            }
            (next < other.count() && other.block(next) == self.block(block))
                .then(|| [self.range(block), other.range(next)])
        })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.sectors) + size_of_val(&*self.offsets)
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || self.digest == other.digest && self.sectors == other.sectors && self.offsets == other.offsets
    }
}
