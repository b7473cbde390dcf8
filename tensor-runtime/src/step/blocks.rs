//! Runs all the steps of a term on one block of a batch label at a time, while it is in cache.

use super::Resources;
use super::groups::axes_with;
use crate::backend::{Backend, Kind};
use crate::extent::Extent;
use crate::form::Form;
use crate::kernel::threads::{self, Shared};
use crate::label::{Label, Labels, label};
use crate::scalar::Scalar;
use crate::view::{Layout, STACK_BYTES, Strided, View, ViewMut};

/// The bytes of operands and result in one block of run-time extents: enough work to hide the
/// cost of each step's call, with temporaries that stay near the core.
const BLOCK_BYTES: usize = 64 << 10;

/// The most elements in operands without the label. Each block reads them, or contracts them, again.
const MAX_SHARED: usize = 1 << 10;

/// The fewest items in a block when the label is not the slowest axis, so that vectors fill.
const MIN_LANES: usize = 256;

/// With fewer blocks than this, threads are better spent inside the steps.
const MIN_PARALLEL_BLOCKS: usize = 16;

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
pub struct Footprint {
    item: usize,
    largest_item: usize,
    shared: usize,
    interleaved: bool,
}

impl Footprint {
    #[inline(never)]
    pub(super) fn add(&mut self, id: usize, layout: Layout<'_>) {
        let axes = || layout.tags.iter().zip(layout.dims);
        let others = || axes().filter(|(tag, _)| tag.id != id).map(|(_, dim)| dim);
        let elements = others().fold(1usize, |product, dim| product.saturating_mul(dim.extent));
        match axes().find(|(tag, _)| tag.id == id) {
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
        let len = if inlined { STACK_BYTES / bytes(self.largest_item) } else { BLOCK_BYTES / bytes(self.item) };
        if self.shared > MAX_SHARED {
            usize::MAX
        } else if self.interleaved {
            len.max(MIN_LANES).next_power_of_two()
        } else {
            len.max(1)
        }
    }
}

/// Views, in pairs of pairs.
pub trait Views {
    /// Whether any has a fixed extent above 1.
    const ANY_FIXED: bool;

    /// Adds each to the footprint of the label numbered `id`.
    fn measure(&self, id: usize, footprint: &mut Footprint);
}

impl<T: Scalar, F: Form, L: Labels> Views for &View<'_, T, F, L> {
    const ANY_FIXED: bool = L::FIXED_WORK > 1;

    #[inline(always)]
    fn measure(&self, id: usize, footprint: &mut Footprint) {
        // A copy, so that the view's own constants stay visible to the optimiser.
        let view = **self;
        footprint.add(id, view.layout());
    }
}

impl<First: Views, Second: Views> Views for (First, Second) {
    const ANY_FIXED: bool = First::ANY_FIXED || Second::ANY_FIXED;

    #[inline(always)]
    fn measure(&self, id: usize, footprint: &mut Footprint) {
        self.0.measure(id, footprint);
        self.1.measure(id, footprint);
    }
}

/// Calls `steps` on each block of `batch`, with that block of `result`.
#[inline(always)]
pub fn blocks<T: Scalar, E: Backend, F: Form, L: Labels, V: Views, const ID: usize, X: Extent>(
    resources: &Resources<'_, E>,
    result: &mut ViewMut<'_, T, F, L>,
    batch: Label<ID, X>,
    operands: V,
    steps: impl Fn(&Resources<'_, E>, Block<ID, X>, ViewMut<'_, T, F, L>) + Sync,
) {
    const { assert!(axes_with(L::TAGS, ID) != 0, "blocks of a label that the result lacks would overlap") };
    let (extent, start, dims) = (batch.extent(), result.array.start, result.array.dims);
    let run = |resources: &Resources<'_, E>, start: *mut F::Stored<T>, first: usize, len: usize| {
        let block = Block { first, whole: batch, label: label(X::new(len.min(extent - first))) };
        let mut dims = dims;
        let offset = block.cut::<L>(&mut dims);
        // SAFETY: `cut` keeps a part of `result`, and no two blocks that run at once share an item.
        steps(resources, block, unsafe { ViewMut::new(Strided { start: start.wrapping_offset(offset), dims }) });
    };
    if const { X::FIXED.is_some() } {
        return run(resources, start, 0, extent);
    }
    let mut footprint = Footprint::default();
    (&result.view(), operands).measure(ID, &mut footprint);
    let len = footprint.block_len(size_of::<T>(), V::ANY_FIXED);
    let count = extent.div_ceil(len);
    if const { V::ANY_FIXED } {
        // One call site, so that `steps` is inlined where its strides are constants.
        return (0..count).for_each(|index| run(resources, start, index * len, len));
    }
    let may_split = count >= MIN_PARALLEL_BLOCKS && E::KIND != Kind::Loops;
    match if may_split { threads::count(&resources.context, footprint.item.saturating_mul(extent)) } else { 1 } {
        1 => (0..count).for_each(|index| run(resources, start, index * len, len)),
        threads => {
            // SAFETY: each task writes its own block.
            let start = unsafe { Shared::new(start) };
            threads::for_each(&resources.context, threads, count, &|context, index| {
                run(&Resources::new(*context), *start.get(), index * len, len);
            });
        }
    }
}
