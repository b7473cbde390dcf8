//! The memory of a statement's temporaries: on the stack when small, else leased.

use crate::backend::Backend;
use crate::kernel::scratch::{ALIGNMENT, Lease, Scratch, Shelf};
use crate::label::{AnyLabel, Labels};
use crate::shape::Dim;
use crate::step::Resources;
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

    /// Uninitialised room for a row-major array, and its strides in `dims`.
    #[inline(always)]
    pub(crate) fn place<X, L: Labels>(&mut self, dims: &mut L::Dims) -> *mut X {
        if const { L::RUN_TIME == 0 && L::FIXED_WORK != 0 && fits_stack(Layout::new::<X>(), L::FIXED_WORK) } {
            fixed_strides::<L>(dims.as_mut());
            return self.stack.as_mut_ptr().cast();
        }
        if const { L::RUN_TIME == 1 && <L::Tail>::RUN_TIME == 0 && L::FIXED_WORK != 0 && L::FIXED_WORK < 1 << 16 } {
            // A batch of small blocks: constant strides let the inlined route unroll.
            let start = self.place_any(Layout::new::<X>(), dims.as_mut());
            fixed_strides::<L>(dims.as_mut());
            return start.cast();
        }
        self.place_any(Layout::new::<X>(), dims.as_mut()).cast()
    }

    #[inline(never)]
    fn place_any(&mut self, element: Layout, dims: &mut [Dim]) -> *mut u8 {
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

const fn fits_stack(element: Layout, len: usize) -> bool {
    len <= STACK_BYTES && len * element.size() <= STACK_BYTES && element.align() <= ALIGNMENT
}

/// Row-major strides, when every extent but the first is fixed.
#[inline(always)]
fn fixed_strides<L: Labels>(dims: &mut [Dim]) {
    if const { !L::TAGS.is_empty() } {
        dims[0].stride = const { <L::Tail>::FIXED_WORK as isize };
        if let Some(extent) = const { <L::Head>::TAG.fixed } {
            dims[0].extent = extent;
        }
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
