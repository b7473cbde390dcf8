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
use crate::typed::formula::indexed::Indexed;
use crate::typed::formula::lookup::Gathers;
use crate::typed::label::{Label, Labels, Tag, axes_with, label, summary};
use crate::typed::target::Opened;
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
    /// The part of `array` in this block.
    #[inline(always)]
    pub fn of<A: Cut>(self, array: &A) -> A {
        array.cut(self)
    }

    /// The label's value at the start of the block.
    #[inline(always)]
    pub fn first(self) -> usize {
        self.first
    }

    /// Shortens the axes that have the label, and returns the offset of the block.
    #[inline(always)]
    pub(super) fn cut<L: Labels>(self, dims: &mut L::Dims) -> isize {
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

/// Something that has a part in each block, or several in pairs of pairs.
pub trait Cut: Copy {
    /// Its part in `block`.
    fn cut<const ID: usize, X: Extent>(self, block: Block<ID, X>) -> Self;
}

impl<T: Scalar, F: Form, L: Labels> Cut for View<'_, T, F, L> {
    #[inline(always)]
    fn cut<const ID: usize, X: Extent>(self, block: Block<ID, X>) -> Self {
        let mut dims = self.array.dims;
        let offset = block.cut::<L>(&mut dims);
        // SAFETY: `cut` keeps a part of the elements, and each fixed extent.
        unsafe { View::new(Strided { start: self.array.start.wrapping_offset(offset), dims }) }
    }
}

impl Cut for () {
    #[inline(always)]
    fn cut<const ID: usize, X: Extent>(self, _: Block<ID, X>) {}
}

impl<A: Cut, B: Cut> Cut for (A, B) {
    #[inline(always)]
    fn cut<const ID: usize, X: Extent>(self, block: Block<ID, X>) -> Self {
        (self.0.cut(block), self.1.cut(block))
    }
}

/// What the steps in a block are.
#[derive(Clone, Copy, PartialEq)]
pub enum Chain {
    /// Those of one product, which may contract its shared operands again in each block.
    Product,
    /// Those of a formula, each of which runs along the label.
    Formula,
    /// The same, if one of them is costly or chooses an order, so that it wants many items at once.
    CostlyFormula,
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
    pub(super) fn block_len(&self, element_bytes: usize, census: &Census) -> usize {
        let bytes = |elements: usize| elements.saturating_mul(element_bytes).max(1);
        let len = if census.is_inlined() {
            TUNING.stack_temporary_bytes / bytes(self.largest_item)
        } else if census.chain == Chain::Product {
            TUNING.batch_block_bytes / bytes(self.item)
        } else {
            let repaying = (self.shared.saturating_mul(4) / self.item.max(1)).min(TUNING.fused_block_items);
            repaying.max(TUNING.fused_block_bytes / bytes(self.item))
        };
        if census.chain == Chain::Product && self.shared > TUNING.batch_shared_elements {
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
    /// With no run-time label but the batch's, and few enough elements for each item to fuse.
    small: usize,
    chain: Chain,
}

impl Census {
    pub(super) const NONE: Self = Self { views: 0, fixed: 0, tiny: 0, shared: 0, small: 0, chain: Chain::Product };

    /// That of one array with these labels, cut along the one numbered `id`.
    pub(super) const fn of(labels: &[Tag], id: usize) -> Self {
        let ((run_time, work), batch_axes) = (summary(labels), axes_with(labels, id).count_ones() as usize);
        let is_fixed = run_time == batch_axes;
        Self {
            views: 1,
            fixed: (work > 1) as usize,
            tiny: (is_fixed && 1 < work && work <= TUNING.batch_fused_elements) as usize,
            shared: (batch_axes == 0) as usize,
            small: (is_fixed && work <= TUNING.inline_held) as usize,
            chain: Chain::Product,
        }
    }

    pub(super) const fn and(self, other: Self) -> Self {
        Self {
            views: self.views + other.views,
            fixed: self.fixed + other.fixed,
            tiny: self.tiny + other.tiny,
            shared: self.shared + other.shared,
            small: self.small + other.small,
            chain: self.chain,
        }
    }

    pub(super) const fn within(self, chain: Chain) -> Self {
        Self { chain, ..self }
    }

    /// Whether to expect that the steps are inlined, with their temporaries on the stack.
    const fn is_inlined(&self) -> bool {
        self.fixed > 0 && (matches!(self.chain, Chain::Product) || self.small == self.views)
    }

    /// Whether to expect that each step is inlined and has the batch label, for a result with the labels `L`.
    const fn fuses<L: Labels>(&self) -> bool {
        if !matches!(self.chain, Chain::Product) {
            return matches!(self.chain, Chain::Formula) && self.is_inlined() && L::RUN_TIME == 1;
        }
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
    const CENSUS: Census = Census::of(L::TAGS, ID);

    #[inline(always)]
    fn measure(&self, sizer: &mut BlockSizer) {
        // A copy, so that the view's own constants stay visible to the optimiser.
        let view = **self;
        sizer.add(ID, view.layout());
    }
}

impl<First: Views<ID>, Second: Views<ID>, const ID: usize> Views<ID> for (First, Second) {
    const CENSUS: Census = First::CENSUS.and(Second::CENSUS);

    #[inline(always)]
    fn measure(&self, sizer: &mut BlockSizer) {
        self.0.measure(sizer);
        self.1.measure(sizer);
    }
}

impl<T: Scalar, F: Form, L: Labels, G: Gathers, const E: usize, const ID: usize> Views<ID>
    for &Indexed<'_, T, F, L, G, E>
{
    const CENSUS: Census = Census::of(L::TAGS, ID);

    #[inline(always)]
    fn measure(&self, sizer: &mut BlockSizer) {
        sizer.add(ID, { **self }.layout());
    }
}

/// A temporary with the labels `L`, which each block will make.
pub struct Planned<L>(pub L);

impl<L: Labels, const ID: usize> Views<ID> for Planned<L> {
    const CENSUS: Census = Census::of(L::TAGS, ID);

    #[inline(always)]
    fn measure(&self, sizer: &mut BlockSizer) {
        sizer.add(ID, Layout { labels: L::IDS, dims: self.0.dims().as_ref() });
    }
}

/// The arrays `V` of a formula, which may be a costly one.
pub struct OfFormula<const COSTLY: bool, V>(pub V);

impl<V: Views<ID>, const COSTLY: bool, const ID: usize> Views<ID> for OfFormula<COSTLY, V> {
    const CENSUS: Census = V::CENSUS.within(if COSTLY { Chain::CostlyFormula } else { Chain::Formula });

    #[inline(always)]
    fn measure(&self, sizer: &mut BlockSizer) {
        self.0.measure(sizer);
    }
}

/// A result, of which the size of a block depends only on the axes.
pub trait HasAxes {
    /// The statement's type.
    type Scalar: Scalar;
    /// The labels of the axes.
    type Labels: Labels;

    /// Their extents and strides.
    fn dims(&self) -> <Self::Labels as Labels>::Dims;
}

impl<T: Scalar, F: Form, L: Labels> HasAxes for ViewMut<'_, T, F, L> {
    type Scalar = T;
    type Labels = L;

    #[inline(always)]
    fn dims(&self) -> L::Dims {
        self.array.dims
    }
}

/// The items in each block of the label numbered `ID`, and the elements in each item.
#[inline(always)]
fn block_size<T: Scalar, L: Labels, V: Views<ID>, const ID: usize>(result: L::Dims, operands: V) -> (usize, usize) {
    let mut sizer = BlockSizer::default();
    sizer.add(ID, Layout { labels: L::IDS, dims: result.as_ref() });
    operands.measure(&mut sizer);
    (sizer.block_len(size_of::<T>(), &V::CENSUS), sizer.item)
}

/// The largest of the blocks that a term runs in.
#[inline(always)]
pub(super) fn first_block<C: HasAxes, V: Views<ID>, const ID: usize, X: Extent>(
    result: &C,
    batch: Label<ID, X>,
    operands: V,
) -> Block<ID, X> {
    let len = if const { X::FIXED.is_some() || V::CENSUS.fuses::<C::Labels>() } {
        1
    } else {
        block_size::<C::Scalar, C::Labels, V, ID>(result.dims(), operands).0
    };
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
        // SAFETY: each block is a part of `result`, and no two that run at once share an item.
        unsafe {
            blocks::<T, F, L, _, _, _, _, _>(
                self,
                result.array,
                batch,
                operands,
                #[inline(always)]
                |executor, block, array| steps(executor, block, ViewMut::new(array)),
            )
        }
    }
}

/// Calls `steps` once for each block of `batch`, with that part of `result`.
///
/// # Safety
/// `result` is borrowed exclusively, and may be written from any thread.
#[inline(always)]
pub(super) unsafe fn blocks<T, F, L, E, V, X, Steps, const ID: usize>(
    executor: &Dense<'_, E>,
    result: Opened<T, F, L>,
    batch: Label<ID, X>,
    operands: V,
    steps: Steps,
) where
    T: Scalar,
    F: Form,
    L: Labels,
    E: Backend,
    V: Views<ID>,
    X: Extent,
    Steps: Fn(Dense<'_, E>, Block<ID, X>, Opened<T, F, L>) + Sync,
{
    const { assert!(axes_with(L::TAGS, ID) != 0, "blocks of a label that the result lacks would overlap") };
    let (extent, start, dims) = (batch.extent(), result.start, result.dims);
    let run = |executor: Dense<'_, E>, start: *mut F::Stored<T>, first: usize, len: usize| {
        let block = Block { first, whole: batch, label: label(X::new(len.min(extent - first))) };
        let mut dims = dims;
        let offset = block.cut::<L>(&mut dims);
        steps(executor, block, Strided { start: start.wrapping_offset(offset), dims });
    };
    if const { X::FIXED.is_some() } {
        return run(*executor, start, 0, extent);
    }
    if const { V::CENSUS.fuses::<L>() } {
        // With one item to a block the steps fuse into one loop, and temporaries stay in registers.
        let mut item = 0;
        while item < extent {
            run(*executor, start, item, 1);
            item += 1;
        }
        return;
    }
    let (len, item) = block_size::<T, L, V, ID>(dims, operands);
    let count = extent.div_ceil(len);
    if const { V::CENSUS.is_inlined() } {
        // One call site, so that `steps` is inlined where its strides are constants.
        return (0..count).for_each(|index| run(*executor, start, index * len, len));
    }
    let may_split = count >= TUNING.batch_parallel_blocks && E::KIND != Kind::Loops;
    match if may_split { threads::count(&executor.context, item.saturating_mul(extent)) } else { 1 } {
        1 => (0..count).for_each(|index| run(*executor, start, index * len, len)),
        threads => {
            // SAFETY: each task writes its own block.
            let start = unsafe { Shared::new(start) };
            threads::for_each(&executor.context, threads, count, &|context, index| {
                run(Dense::within(*context), *start.get(), index * len, len);
            });
        }
    }
}
