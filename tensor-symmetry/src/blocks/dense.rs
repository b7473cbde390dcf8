//! Where a block's elements lie in a dense array.

use super::Structure;

/// A place in a row-major block and in another array, as both go through the block.
pub(crate) struct Walk {
    /// The extent of each axis, and its stride in the other array.
    pub axes: Vec<(usize, usize)>,
    pub start: usize,
}

impl Walk {
    /// Visits each row: its first place in the block and in the other array, its length, and its stride there.
    pub fn rows(&self, mut visit: impl FnMut(usize, usize, usize, usize)) {
        fn along(
            axes: &[(usize, usize)],
            own: &mut usize,
            start: usize,
            visit: &mut impl FnMut(usize, usize, usize, usize),
        ) {
            match *axes {
                [] => visit(*own, start, 1, 1),
                [(extent, stride)] => visit(std::mem::replace(own, *own + extent), start, extent, stride),
                [(extent, stride), ref rest @ ..] => {
                    (0..extent).for_each(|at| along(rest, own, start + at * stride, visit))
                }
            }
        }
        along(&self.axes, &mut 0, self.start, &mut visit);
    }

    /// Visits each element's place in both.
    pub fn each(&self, mut visit: impl FnMut(usize, usize)) {
        self.rows(|own, other, length, stride| (0..length).for_each(|at| visit(own + at, other + at * stride)));
    }
}

/// Finds blocks in the dense array of a structure, whose size fits `usize`.
pub(crate) struct BlockWalk<'s> {
    structure: &'s Structure,
    strides: Vec<usize>,
}

impl<'s> BlockWalk<'s> {
    pub fn new(structure: &'s Structure) -> Self {
        let (mut strides, mut span) = (vec![0; structure.simples.len()], 1usize);
        for (stride, leg) in strides.iter_mut().zip(&structure.simples).rev() {
            (*stride, span) = (span, span.saturating_mul(leg.sectors.extent()));
        }
        Self { structure, strides }
    }

    /// Visits each stored element's place in the buffer and in the dense array.
    pub fn each(&self, mut visit: impl FnMut(usize, usize)) {
        let Self { structure, strides } = self;
        for (sectors, first) in structure.table.blocks().zip(&structure.table.offsets) {
            let starts =
                structure.simples.iter().zip(sectors).map(|(leg, &sector)| leg.sectors.starts[sector as usize]);
            let start = starts.zip(strides).map(|(start, stride)| start * stride).sum();
            let axes = structure.extents(sectors).zip(strides.iter().copied()).collect();
            Walk { axes, start }.each(|own, dense| visit(first + own, dense));
        }
    }
}

/// Visits the dense index of each stored element, in the order of the buffer.
pub(crate) fn each_index(structure: &Structure, visit: &mut dyn FnMut(&[usize])) {
    let axes = Vec::from_iter(structure.legs.iter().enumerate().flat_map(|(axis, leg)| vec![axis; leg.width()]));
    let mut index = vec![0usize; structure.legs.len()];
    for (block, sectors) in structure.table.blocks().enumerate() {
        let (extents, mut inside) = (Vec::from_iter(structure.extents(sectors)), vec![0; sectors.len()]);
        for _ in structure.table.range(block) {
            index.fill(0);
            for (((leg, &sector), inside), &axis) in structure.simples.iter().zip(sectors).zip(&inside).zip(&axes) {
                let own = leg.sectors.starts[sector as usize] + inside;
                index[axis] = index[axis].saturating_mul(leg.sectors.extent()).saturating_add(own);
            }
            visit(&index);
            for (inside, &extent) in inside.iter_mut().zip(&extents).rev() {
                *inside = (*inside + 1) % extent;
                if *inside > 0 {
                    break;
                }
            }
        }
    }
}
