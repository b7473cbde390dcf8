//! The memory of a statement's temporaries: on the stack when small, else leased.

use super::Strided;
use crate::array::shape::Dim;
use crate::cpu::scratch::{ALIGNMENT, Lease, Scratch, Shelf};
use crate::cpu::tuning::TUNING;
use crate::error::{Checked, Fault};
use crate::typed::label::Labels;
use core::alloc::Layout;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

const STACK_BYTES: usize = TUNING.stack_temporary_bytes;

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
    /// Not a reference, for moving that would end the pointers into the slot's stack.
    slot: NonNull<Slot<'a>>,
    pub(crate) labels: L,
    borrow: PhantomData<&'s mut Slot<'a>>,
}

impl<'a, L: Labels> Temporary<'_, 'a, L> {
    #[inline(always)]
    pub(crate) fn slot(&mut self) -> &mut Slot<'a> {
        // SAFETY: the slot is borrowed exclusively for as long as `self` lives.
        unsafe { self.slot.as_mut() }
    }

    /// Uninitialised room for a row-major array. Panics if a label is repeated, since a step would
    /// write only the diagonal.
    #[inline(always)]
    pub(crate) fn place<X>(&mut self) -> Strided<X, L::Dims> {
        let (place, labels) = const { (placement::<X, L>(), L::IDS) };
        let mut array = Strided { start: core::ptr::null_mut(), dims: self.labels.dims() };
        array.start = place(self.slot(), labels, array.dims.as_mut());
        array
    }
}

impl<'a> Slot<'a> {
    #[inline(always)]
    pub(crate) fn new(scratch: Scratch<'a>, index: u16) -> Self {
        Self { stack: MaybeUninit::uninit(), heap: Heap { scratch, shelf: Shelf::temporary(index), lease: None } }
    }

    /// A row-major temporary with these labels.
    #[inline(always)]
    pub fn temporary<L: Labels>(&mut self, labels: L) -> Temporary<'_, 'a, L> {
        Temporary { slot: self.into(), labels, borrow: PhantomData }
    }

    /// Room for `len` elements, which stays the slot's until it needs more.
    #[inline(always)]
    pub(crate) fn reserve(&mut self, element: Layout, len: usize) -> Result<*mut u8, Fault> {
        if fits_stack(element, len) { Ok(self.stack.as_mut_ptr().cast()) } else { self.heap.reserve(element, len) }
    }

    /// As [`Temporary::place`], which fills in the strides of `dims`.
    #[inline(never)]
    pub(crate) fn place_labelled(&mut self, element: Layout, labels: &[usize], dims: &mut [Dim]) -> *mut u8 {
        let remainders = labels.iter().try_fold(0u64, |seen, id| Some(seen ^ 1 << (id % 64)).filter(|&now| now > seen));
        assert!(remainders.is_some() || is_distinct(labels), "a temporary repeats a label");
        self.place_any(element, dims)
    }

    #[inline(never)]
    pub(crate) fn place_any(&mut self, element: Layout, dims: &mut [Dim]) -> *mut u8 {
        let (mut span, mut is_empty) = (1usize, false);
        for dim in dims.iter_mut().rev() {
            dim.stride = span as isize;
            span = span.saturating_mul(dim.extent.max(1));
            is_empty |= dim.extent == 0;
        }
        let len = if is_empty && span <= isize::MAX as usize { 0 } else { span };
        Checked(self.reserve(element, len)).or_panic()
    }
}

/// Finds room for a temporary, and fills in its strides.
type Placement<X> = fn(&mut Slot<'_>, &[usize], &mut [Dim]) -> *mut X;

/// A function pointer, so that the compiler looks at no other way.
const fn placement<X, L: Labels>() -> Placement<X> {
    let (mut inner_work, mut rest) = (1usize, L::TAGS);
    while let [others @ .., last] = rest {
        match last.fixed {
            Some(extent) if 0 < extent && extent <= STACK_BYTES / inner_work => inner_work *= extent,
            None if others.is_empty() => return place_batch::<X, L>,
            _ => return place_run_time::<X>,
        }
        rest = others;
    }
    if fits_stack(Layout::new::<X>(), inner_work) { place_fixed::<X, L> } else { place_run_time::<X> }
}

#[inline(always)]
fn place_fixed<X, L: Labels>(slot: &mut Slot<'_>, _: &[usize], dims: &mut [Dim]) -> *mut X {
    const { assert!(is_distinct(L::IDS)) };
    fixed_strides::<L>(dims);
    slot.stack.as_mut_ptr().cast()
}

/// A run-time number of small blocks, whose constant strides let the inlined route unroll.
#[inline(always)]
fn place_batch<X, L: Labels>(slot: &mut Slot<'_>, _: &[usize], dims: &mut [Dim]) -> *mut X {
    const { assert!(is_distinct(L::IDS)) };
    let flat = &mut [dims[0], Dim { extent: L::FIXED_WORK, stride: 0 }];
    fixed_strides::<L>(dims);
    if flat[0].extent == 1 && const { fits_stack(Layout::new::<X>(), L::FIXED_WORK) } {
        // In plain sight, so that the optimiser can keep one item in registers.
        return slot.stack.as_mut_ptr().cast();
    }
    slot.place_any(Layout::new::<X>(), flat).cast()
}

#[inline(always)]
fn place_run_time<X>(slot: &mut Slot<'_>, labels: &[usize], dims: &mut [Dim]) -> *mut X {
    slot.place_labelled(Layout::new::<X>(), labels, dims).cast()
}

#[inline(never)]
pub(super) const fn is_distinct(labels: &[usize]) -> bool {
    let mut pair = 0;
    while pair < labels.len() * labels.len() {
        let (first, second) = (pair / labels.len(), pair % labels.len());
        if first < second && labels[first] == labels[second] {
            return false;
        }
        pair += 1;
    }
    true
}

#[inline(always)]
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
    #[inline(never)]
    fn reserve(&mut self, element: Layout, len: usize) -> Result<*mut u8, Fault> {
        let (bytes, align) = (len.saturating_mul(element.size().max(1)), element.align());
        if len == 0 {
            return Ok(core::ptr::without_provenance_mut(align));
        }
        let needed = bytes.saturating_add(align.saturating_sub(ALIGNMENT));
        let (lease, _) = match &mut self.lease {
            Some(held) if held.1 >= needed => held,
            held => {
                *held = None;
                held.insert((self.scratch.lease(self.shelf, needed).ok_or(Fault::NoTemporary(bytes))?, needed))
            }
        };
        let start = lease.start().as_ptr();
        Ok(start.wrapping_add(start.addr().wrapping_neg() % align))
    }
}
