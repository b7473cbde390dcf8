//! Runs all the steps of a term on one block of a batch label at a time, while it is in cache.

use super::Dense;
use crate::array::extent::Extent;
use crate::cpu::backend::{Backend, Kind};
use crate::cpu::threads::{self, Shared};
use crate::cpu::tuning::TUNING;
use crate::executor::binding::Layout;
use crate::executor::seam::Blocks;
use crate::scalar::Scalar;
use crate::scalar::form::Form;
use crate::typed::label::{Label, Labels, axes_with, label};
use crate::typed::view::{Strided, View, ViewMut};

/// A range of the label numbered `ID`.
#[derive(Clone, Copy)]
pub struct Block<const ID: usize, X> {
    first: usize,
    /// The label, with the block's extent.
    pub label: Label<ID, X>,
    /// The label, with the extent of all blocks together.
    pub whole: Label<ID, X>,
}

impl<const ID: usize, X: Extent> Block<ID, X> {
    /// The part of `view` in this block.
    #[inline(always)]
    pub fn of<'a, T: Scalar, F: Form, L: Labels>(self, view: &View<'a, T, F, L>) -> View<'a, T, F, L> {
        let mut dims = view.array.dims;
        let offset = self.cut::<L>(&mut dims);
        // SAFETY: `cut` keeps a part of the elements, and each fixed extent.
        unsafe { View::new(Strided { start: view.array.start.wrapping_offset(offset), dims }) }
    }

    /// Shortens the axes that have the label, and returns the offset of the block.
    #[inline(always)]
    fn cut<L: Labels>(self, dims: &mut L::Dims) -> isize {
        let mut offset = 0isize;
        if const { X::FIXED.is_none() } {
            let mut axes = const { axes_with(L::TAGS, ID) };
            while axes != 0 {
                let axis = axes.trailing_zeros() as usize;
                let dim = &mut dims.as_mut()[axis];
                let inside = self.first <= dim.extent && self.label.extent() <= dim.extent - self.first;
                assert!(inside && L::TAGS[axis].fixed.is_none(), "a block lies outside its array");
                dim.extent = self.label.extent();
                offset = offset.wrapping_add((self.first as isize).wrapping_mul(dim.stride));
                axes &= axes - 1;
            }
        }
        offset
    }
}

/// What one item of the batch, and everything that items share, take in a term's arrays.
#[derive(Default)]
pub struct BlockSizer {
    item: usize,
    largest_item: usize,
    shared: usize,
    interleaved: bool,
}

impl BlockSizer {
    #[inline(never)]
    pub(super) fn add(&mut self, id: usize, layout: Layout<'_>) {
        let axes = || layout.labels.iter().zip(layout.dims);
        let others = || axes().filter(|&(&label, _)| label != id).map(|(_, dim)| dim);
        let elements = others().fold(1usize, |product, dim| product.saturating_mul(dim.extent));
        match axes().find(|&(&label, _)| label == id) {
            Some((_, batch)) => {
                self.item = self.item.saturating_add(elements);
                self.largest_item = self.largest_item.max(elements);
                self.interleaved |= batch.stride.unsigned_abs() == 1 && elements > 1;
            }
            None => self.shared = self.shared.saturating_add(elements),
        }
    }

    /// The items in a block. It depends on the arrays alone, never on the threads.
    pub(super) fn block_len(&self, element_bytes: usize, inlined: bool) -> usize {
        let bytes = |elements: usize| elements.saturating_mul(element_bytes).max(1);
        let len = if inlined {
            TUNING.stack_temporary_bytes / bytes(self.largest_item)
        } else {
            TUNING.batch_block_bytes / bytes(self.item)
        };
        if self.shared > TUNING.batch_shared_elements {
            usize::MAX
        } else if self.interleaved {
            len.max(TUNING.batch_lanes).next_power_of_two()
        } else {
            len.max(1)
        }
    }
}

/// Counts of a term's operands.
pub struct Census {
    views: usize,
    /// With a fixed extent above 1.
    fixed: usize,
    /// With several elements for each item, but few enough to fuse, and all fixed.
    tiny: usize,
    /// Without the batch label.
    shared: usize,
}

impl Census {
    /// Whether to expect that each step is inlined and has the batch label, for a result with the labels `L`.
    const fn fuses<L: Labels>(&self) -> bool {
        // Beyond this, two partial products may be bare numbers, and a step on those is not inlined.
        let most = if L::FIXED_WORK > 1 { 4 } else { 3 };
        self.tiny == self.views
            && self.views <= most
            && self.shared <= 1
            && L::RUN_TIME == 1
            && L::FIXED_WORK <= TUNING.batch_fused_elements
    }
}

/// Views, in pairs of pairs, to be cut along the label numbered `ID`.
pub trait Views<const ID: usize> {
    /// What their types say about them.
    const CENSUS: Census;

    /// Adds each to the sizer.
    fn measure(&self, sizer: &mut BlockSizer);
}

impl<T: Scalar, F: Form, L: Labels, const ID: usize> Views<ID> for &View<'_, T, F, L> {
    const CENSUS: Census = {
        let batch_axes = axes_with(L::TAGS, ID).count_ones() as usize;
        let tiny = L::RUN_TIME == batch_axes && 1 < L::FIXED_WORK && L::FIXED_WORK <= TUNING.batch_fused_elements;
        Census {
            views: 1,
            fixed: (L::FIXED_WORK > 1) as usize,
            tiny: tiny as usize,
            shared: (batch_axes == 0) as usize,
        }
    };

    #[inline(always)]
    fn measure(&self, sizer: &mut BlockSizer) {
        // A copy, so that the view's own constants stay visible to the optimiser.
        let view = **self;
        sizer.add(ID, view.layout());
    }
}

impl<First: Views<ID>, Second: Views<ID>, const ID: usize> Views<ID> for (First, Second) {
    const CENSUS: Census = Census {
        views: First::CENSUS.views + Second::CENSUS.views,
        fixed: First::CENSUS.fixed + Second::CENSUS.fixed,
        tiny: First::CENSUS.tiny + Second::CENSUS.tiny,
        shared: First::CENSUS.shared + Second::CENSUS.shared,
    };

    #[inline(always)]
    fn measure(&self, sizer: &mut BlockSizer) {
        self.0.measure(sizer);
        self.1.measure(sizer);
    }
}

/// The items in each block of the label numbered `ID`, and the elements in each item.
#[inline(always)]
fn block_size<T: Scalar, F: Form, L: Labels, V: Views<ID>, const ID: usize>(
    result: &ViewMut<'_, T, F, L>,
    operands: V,
) -> (usize, usize) {
    let mut sizer = BlockSizer::default();
    Views::<ID>::measure(&(&result.view(), operands), &mut sizer);
    (sizer.block_len(size_of::<T>(), V::CENSUS.fixed > 0), sizer.item)
}

/// The largest of the blocks that a term runs in.
#[inline(always)]
pub(super) fn first_block<T: Scalar, F: Form, L: Labels, V: Views<ID>, const ID: usize, X: Extent>(
    result: &ViewMut<'_, T, F, L>,
    batch: Label<ID, X>,
    operands: V,
) -> Block<ID, X> {
    let len = if const { X::FIXED.is_some() || V::CENSUS.fuses::<L>() } { 1 } else { block_size(result, operands).0 };
    Block { first: 0, whole: batch, label: label(X::new(len.min(batch.extent()))) }
}

impl<T, E, F, L, V, X, Steps, const ID: usize> Blocks<ViewMut<'_, T, F, L>, Label<ID, X>, V, Steps> for Dense<'_, E>
where
    T: Scalar,
    E: Backend,
    F: Form,
    L: Labels,
    V: Views<ID>,
    X: Extent,
    Steps: Fn(Dense<'_, E>, Block<ID, X>, ViewMut<'_, T, F, L>) + Sync,
{
    type Output = ();

    #[inline(always)]
    fn blocks(&self, result: &mut ViewMut<'_, T, F, L>, batch: Label<ID, X>, operands: V, steps: Steps) {
        const { assert!(axes_with(L::TAGS, ID) != 0, "blocks of a label that the result lacks would overlap") };
        let (extent, start, dims) = (batch.extent(), result.array.start, result.array.dims);
        let run = |executor: Dense<'_, E>, start: *mut F::Stored<T>, first: usize, len: usize| {
            let block = Block { first, whole: batch, label: label(X::new(len.min(extent - first))) };
            let mut dims = dims;
            let offset = block.cut::<L>(&mut dims);
            // SAFETY: `cut` keeps a part of `result`, and no two blocks that run at once share an item.
            steps(executor, block, unsafe { ViewMut::new(Strided { start: start.wrapping_offset(offset), dims }) });
        };
        if const { X::FIXED.is_some() } {
            return run(*self, start, 0, extent);
        }
        if const { V::CENSUS.fuses::<L>() } {
            // With one item to a block the steps fuse into one loop, and temporaries stay in registers.
            let mut item = 0;
            while item < extent {
                run(*self, start, item, 1);
                item += 1;
            }
            return;
        }
        let (len, item) = block_size(result, operands);
        let count = extent.div_ceil(len);
        if const { V::CENSUS.fixed > 0 } {
            // One call site, so that `steps` is inlined where its strides are constants.
            return (0..count).for_each(|index| run(*self, start, index * len, len));
        }
        let may_split = count >= TUNING.batch_parallel_blocks && E::KIND != Kind::Loops;
        match if may_split { threads::count(&self.context, item.saturating_mul(extent)) } else { 1 } {
            1 => (0..count).for_each(|index| run(*self, start, index * len, len)),
            threads => {
                // SAFETY: each task writes its own block.
                let start = unsafe { Shared::new(start) };
                threads::for_each(&self.context, threads, count, &|context, index| {
                    run(Dense::within(*context), *start.get(), index * len, len);
                });
            }
        }
    }
}
