//! The memory of a statement's temporaries: on the stack when small, else leased.

use super::Strided;
use crate::array::shape::Dim;
use crate::cpu::backend::Backend;
use crate::cpu::scratch::{ALIGNMENT, Lease, Scratch, Shelf};
use crate::executor::signature::Tag;
use crate::typed::Resources;
use crate::typed::label::Labels;
use core::alloc::Layout;
use core::mem::MaybeUninit;

/// The largest temporary that lives on the stack. With no allocator, the largest there can be.
pub const STACK_BYTES: usize = if cfg!(feature = "alloc") { 4 << 10 } else { 16 << 10 };

#[repr(C, align(64))]
struct Stack([u8; STACK_BYTES]);

/// Room for one temporary at a time. The borrow checker proves that the last one is dead when a
/// statement reuses it.
pub struct Slot<'a> {
    stack: MaybeUninit<Stack>,
    heap: Heap<'a>,
}

/// The part of a slot that outgrows the stack.
struct Heap<'a> {
    scratch: Scratch<'a>,
    shelf: Shelf,
    lease: Option<(Lease<'a>, usize)>,
}

/// A temporary that the next step will fill.
pub struct Temporary<'s, 'a, L> {
    pub(crate) slot: &'s mut Slot<'a>,
    pub(crate) labels: L,
}

impl<'a, E: Backend> Resources<'a, E> {
    /// The statement's slot number `index`. It holds nothing until it is used.
    #[inline(always)]
    pub fn slot(&self, index: u16) -> Slot<'a> {
        let heap = Heap { scratch: self.context.scratch, shelf: Shelf::temporary(index), lease: None };
        Slot { stack: MaybeUninit::uninit(), heap }
    }
}

impl<'a> Slot<'a> {
    /// A row-major temporary with these labels.
    #[inline(always)]
    pub fn temporary<L: Labels>(&mut self, labels: L) -> Temporary<'_, 'a, L> {
        Temporary { slot: self, labels }
    }

    /// Uninitialised room for a row-major array. Panics if a label is repeated, since a step would
    /// write only the diagonal.
    #[inline(always)]
    pub(crate) fn place<X, L: Labels>(&mut self, labels: L) -> Strided<X, L::Dims> {
        let (place, tags) = const { placement::<X, L>() };
        let mut array = Strided { start: core::ptr::null_mut(), dims: labels.dims() };
        array.start = place(self, tags, array.dims.as_mut());
        array
    }

    #[inline(never)]
    pub(crate) fn place_any(&mut self, element: Layout, dims: &mut [Dim]) -> *mut u8 {
        let mut span = 1usize;
        let mut empty = false;
        for dim in dims.iter_mut().rev() {
            dim.stride = span as isize;
            span = span.saturating_mul(dim.extent.max(1));
            empty |= dim.extent == 0;
        }
        let bytes = span.saturating_mul(element.size().max(1));
        assert!(bytes <= isize::MAX as usize, "a temporary would take more than `isize::MAX` bytes");
        if empty {
            core::ptr::without_provenance_mut(element.align())
        } else if fits_stack(element, span) {
            self.stack.as_mut_ptr().cast()
        } else {
            self.heap.reserve(bytes, element.align())
        }
    }
}

/// Finds room for a temporary, and fills in its strides.
type Placement<X> = fn(&mut Slot<'_>, &[Tag], &mut [Dim]) -> *mut X;

/// A function pointer, so that the compiler looks at no other way.
const fn placement<X, L: Labels>() -> (Placement<X>, &'static [Tag]) {
    let (mut inner_work, mut rest) = (1usize, L::TAGS);
    while let [others @ .., last] = rest {
        match last.fixed {
            Some(extent) if 0 < extent && extent <= STACK_BYTES / inner_work => inner_work *= extent,
            None if others.is_empty() && inner_work > 1 => return (place_batch::<X, L>, L::TAGS),
            _ => return (place_run_time::<X>, L::TAGS),
        }
        rest = others;
    }
    (if fits_stack(Layout::new::<X>(), inner_work) { place_fixed::<X, L> } else { place_run_time::<X> }, L::TAGS)
}

#[inline(always)]
fn place_fixed<X, L: Labels>(slot: &mut Slot<'_>, _: &[Tag], dims: &mut [Dim]) -> *mut X {
    const { assert!(is_distinct(L::TAGS)) };
    fixed_strides::<L>(dims);
    slot.stack.as_mut_ptr().cast()
}

/// A run-time number of small blocks, whose constant strides let the inlined route unroll.
#[inline(always)]
fn place_batch<X, L: Labels>(slot: &mut Slot<'_>, _: &[Tag], dims: &mut [Dim]) -> *mut X {
    const { assert!(is_distinct(L::TAGS)) };
    let flat = &mut [dims[0], Dim { extent: L::FIXED_WORK, stride: 0 }];
    fixed_strides::<L>(dims);
    if flat[0].extent == 1 && const { fits_stack(Layout::new::<X>(), L::FIXED_WORK) } {
        // In plain sight, so that the optimiser can keep one item in registers.
        return slot.stack.as_mut_ptr().cast();
    }
    slot.place_any(Layout::new::<X>(), flat).cast()
}

#[inline(never)]
fn place_run_time<X>(slot: &mut Slot<'_>, tags: &[Tag], dims: &mut [Dim]) -> *mut X {
    let remainders = tags.iter().try_fold(0u64, |seen, tag| Some(seen ^ 1 << (tag.id % 64)).filter(|&now| now > seen));
    assert!(remainders.is_some() || is_distinct(tags), "a temporary repeats a label");
    slot.place_any(Layout::new::<X>(), dims).cast()
}

#[inline(never)]
const fn is_distinct(mut tags: &[Tag]) -> bool {
    while let [tag, rest @ ..] = tags {
        if crate::executor::signature::axes_with(rest, tag.id) != 0 {
            return false;
        }
        tags = rest;
    }
    true
}

const fn fits_stack(element: Layout, len: usize) -> bool {
    len <= STACK_BYTES && len * element.size() <= STACK_BYTES && element.align() <= ALIGNMENT
}

/// Row-major strides, when every extent but the first is fixed.
#[inline(always)]
fn fixed_strides<L: Labels>(dims: &mut [Dim]) {
    if const { !L::TAGS.is_empty() } {
        dims[0].stride = const { <L::Tail>::FIXED_WORK as isize };
        fixed_strides::<L::Tail>(&mut dims[1..]);
    }
}

impl Heap<'_> {
    fn reserve(&mut self, bytes: usize, align: usize) -> *mut u8 {
        let needed = bytes + align.saturating_sub(ALIGNMENT);
        if self.lease.as_ref().is_some_and(|&(_, held)| held < needed) {
            self.lease = None;
        }
        let (lease, _) = self.lease.get_or_insert_with(|| match self.scratch.lease(self.shelf, needed) {
            Some(lease) => (lease, needed),
            None if cfg!(feature = "alloc") => panic!("cannot allocate a temporary of {bytes} bytes"),
            None => panic!("a temporary of {bytes} bytes needs the feature `alloc`: the stack takes {STACK_BYTES}"),
        });
        let start = lease.start().as_ptr();
        start.wrapping_add(start.addr().wrapping_neg() % align)
    }
}
