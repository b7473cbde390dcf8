//! A program bound to the caller's arrays: the one place where run-time networks use pointers.

mod gradients;

pub(super) use gradients::Seeded;

use super::labelling::{Labelling, Leg, has_shape, shape};
use super::program::{Home, Program, Step};
use crate::array::heap::{advised, try_with_capacity};
use crate::array::shape::Dim;
use crate::cpu::MAX_AXES;
use crate::cpu::backend::Native;
use crate::cpu::context::Context;
use crate::cpu::scratch::{ALIGNMENT, Lease, Scratch, Shelf};
use crate::cpu::table::{Table, uninit};
use crate::error::network::NetworkFault as Fault;
use crate::executor::binding::Layout;
use crate::executor::calls::{self, Arrays, Call};
use crate::scalar::Scalar;
use crate::scalar::form::{Conj, FormKind, Plain};
use crate::scalar::scale::{One, Scale, Times};
use crate::scalar::write::{Accumulate, Overwrite, Write};
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use einsmith_plan::steps::Place;
use ndarray::{ArrayD, ArrayRef, ArrayViewD, ArrayViewMutD, Axis, Dimension, IxDyn};

/// Whether a result replaces its destination or is added to it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Writing {
    Overwrite,
    Accumulate,
}

/// Uninitialised scratch elements.
pub(super) struct Memory<'a, T> {
    lease: Option<Lease<'a>>,
    len: usize,
    element: PhantomData<T>,
}

impl<'a, T: Scalar> Memory<'a, T> {
    pub fn new(scratch: Scratch<'a>, len: usize) -> Result<Self, Fault> {
        const { assert!(align_of::<T>() <= ALIGNMENT, "a scalar may be aligned to at most 64 bytes") };
        let bytes = len.saturating_mul(size_of::<T>());
        let lease = || scratch.lease(Shelf::temporary(0), bytes).ok_or(Fault::OutOfMemory(bytes));
        Ok(Self { lease: (bytes > 0).then(lease).transpose()?, len, element: PhantomData })
    }

    /// For the temporaries that gradients keep, which are often too many to stay in the pool between runs.
    pub fn in_huge_pages(mut self) -> Self {
        advised(self.start().cast(), self.len * size_of::<T>());
        self
    }

    fn start(&mut self) -> *mut T {
        self.lease.as_mut().map_or(core::ptr::dangling_mut(), |lease| lease.start().cast().as_ptr())
    }

    pub fn zeroed(&mut self) -> &mut [T] {
        let start = self.start();
        // SAFETY: the lease is aligned for `T`, holds `len` of them, and is borrowed for as long as the slice. Each is
        // written before the slice is made.
        unsafe {
            (0..self.len).for_each(|index| start.add(index).write(T::zero()));
            core::slice::from_raw_parts_mut(start, self.len)
        }
    }
}

/// The caller's array, borrowed exclusively.
pub(super) struct Destination<'a, T> {
    start: *mut T,
    shape: &'a [usize],
    strides: &'a [isize],
    writing: Writing,
}

impl<'a, T: Scalar> Destination<'a, T> {
    pub fn new<D: Dimension>(array: &'a mut ArrayRef<T, D>, writing: Writing) -> Self {
        Self { start: array.as_mut_ptr(), shape: array.shape(), strides: array.strides(), writing }
    }

    pub fn check(&self, labelling: &Labelling) -> Result<(), Fault> {
        if has_shape(&labelling.output, self.shape) {
            return Ok(());
        }
        Err(Fault::DestinationShape { planned: shape(&labelling.output), given: self.shape.to_vec() })
    }

    /// Writes `elements`, which are in standard layout.
    pub fn store(self, context: &Context<'_>, elements: &[T]) {
        assert_eq!(elements.len(), self.shape.iter().product::<usize>());
        let call = match self.writing {
            Writing::Overwrite => calls::trace::<T, Plain, Overwrite, One, Native>,
            Writing::Accumulate => calls::trace::<T, Plain, Accumulate, One, Native>,
        };
        // SAFETY: `elements` has this shape.
        unsafe { self.write_with(context, call, Some(elements.as_ptr())) }
    }

    fn store_zeros(self) {
        if self.writing == Writing::Overwrite {
            // SAFETY: the call reads nothing.
            unsafe { self.write_with(&Context::SERIAL, calls::zero::<T>, None) }
        }
    }

    /// # Safety
    /// `call` writes `T`s. If it has an operand, `from` is an array of this shape in standard layout.
    unsafe fn write_with(&self, context: &Context<'_>, call: Call<One>, from: Option<*const T>) {
        if self.shape.contains(&0) {
            return;
        }
        let (mut dims, mut rank, mut next) = ([[Dim { extent: 1, stride: 0 }; MAX_AXES]; 2], 0, 1);
        for (&extent, &stride) in self.shape.iter().zip(self.strides).rev().filter(|&(&extent, _)| extent > 1) {
            (dims[0][rank], dims[1][rank]) = (Dim { extent, stride: next }, Dim { extent, stride });
            (rank, next) = (rank + 1, next * extent as isize);
        }
        let labels: [usize; MAX_AXES] = core::array::from_fn(|axis| axis);
        let [a, c] = dims.each_ref().map(|dims| Layout { labels: &labels[..rank], dims: &dims[..rank] });
        let layouts = [from.map_or(Layout::NONE, |_| a), Layout::NONE, c];
        let starts = [from.unwrap_or_default().cast_mut().cast(), core::ptr::null_mut(), self.start.cast()];
        // SAFETY: the caller's contract, and the destination is borrowed exclusively.
        unsafe { call(context, One, &Arrays { layouts, starts }) }
    }
}

/// A new result that is written part by part, and never zeroed.
pub(super) struct Parted<T> {
    array: ArrayD<MaybeUninit<T>>,
    axis: Axis,
    /// The positions along `axis` in each part but the last.
    len: usize,
    is_written: Vec<bool>,
}

/// One part of a [`Parted`].
pub(super) struct Part<'a, T>(ArrayViewMutD<'a, MaybeUninit<T>>, &'a mut bool);

impl<T: Scalar> Parted<T> {
    pub fn new(labelling: &Labelling, axis: usize, len: usize) -> Result<Self, Fault> {
        let (mut elements, total) = reserve_result(labelling)?;
        // SAFETY: there is room for them, and they need no value.
        unsafe { elements.set_len(total) };
        let is_written = alloc::vec![false; labelling.output[axis].extent.div_ceil(len)];
        Ok(Self { array: into_array(labelling, elements), axis: Axis(axis), len, is_written })
    }

    pub fn parts(&mut self) -> impl Iterator<Item = Part<'_, T>> + Send {
        let views = self.array.axis_chunks_iter_mut(self.axis, self.len);
        views.zip(&mut self.is_written).map(|(view, is_written)| Part(view, is_written))
    }

    pub fn finish(self) -> ArrayD<T> {
        assert!(self.is_written.iter().all(|&is_written| is_written));
        // SAFETY: the parts cover the array.
        unsafe { self.array.assume_init() }
    }
}

/// Operands that have the shapes which `program` was made for.
pub(super) struct Bound<'a, T> {
    labelling: &'a Labelling,
    /// Made from `labelling`, for elements of type `T`.
    program: &'a Program,
    operands: &'a [ArrayViewD<'a, T>],
}

/// Where the last step writes, and how.
#[derive(Clone, Copy)]
struct Target<'a, T> {
    start: *mut T,
    /// One for each axis of the result, unless it is in standard layout.
    strides: Option<&'a [isize]>,
    writing: Writing,
    scale: Option<T>,
}

impl<'a, T: Scalar> Bound<'a, T> {
    pub fn new(
        labelling: &'a Labelling,
        program: &'a Program,
        operands: &'a [ArrayViewD<'a, T>],
    ) -> Result<Self, Fault> {
        labelling.check_shapes(operands.iter().map(|operand| operand.shape()))?;
        Ok(Self { labelling, program, operands })
    }

    /// Runs an unsliced program into a new array.
    pub fn to_new(&self, context: &Context<'_>, scale: Option<T>) -> Result<ArrayD<T>, Fault> {
        assert_eq!(self.program.slices, 1);
        let (mut elements, len) = reserve_result(self.labelling)?;
        if self.program.steps.is_empty() {
            elements.resize(len, T::zero());
            return Ok(into_array(self.labelling, elements));
        }
        let mut arena = Memory::<T>::new(context.scratch, self.program.arena)?;
        let target = Target { start: elements.as_mut_ptr(), strides: None, writing: Writing::Overwrite, scale };
        // SAFETY: the arena and the vector have the program's sizes, and the last step writes all `len` elements.
        unsafe {
            self.execute(context, arena.start(), 0, target);
            elements.set_len(len);
        }
        Ok(into_array(self.labelling, elements))
    }

    /// Runs an unsliced program into the caller's array.
    pub fn write_to(&self, context: &Context<'_>, scale: Option<T>, to: Destination<'_, T>) -> Result<(), Fault> {
        assert_eq!(self.program.slices, 1);
        to.check(self.labelling)?;
        if self.program.steps.is_empty() {
            to.store_zeros();
            return Ok(());
        }
        let mut arena = Memory::<T>::new(context.scratch, self.program.arena)?;
        let target = Target { start: to.start, strides: Some(to.strides), writing: to.writing, scale };
        // SAFETY: the arena has the program's size, and the destination its shape.
        unsafe { self.execute(context, arena.start(), 0, target) };
        Ok(())
    }

    /// Runs an unsliced program into a part of a new array.
    pub fn write_part(&self, context: &Context<'_>, Part(mut view, is_written): Part<'_, T>) -> Result<(), Fault> {
        let start = view.as_mut_ptr().cast();
        // What is overwritten is never read.
        let to = Destination { start, shape: view.shape(), strides: view.strides(), writing: Writing::Overwrite };
        self.write_to(context, None, to)?;
        *is_written = true;
        Ok(())
    }

    /// Runs one slice into `part`, in standard layout without the sliced axes.
    pub fn slice(&self, context: &Context<'_>, slice: u64, arena: &mut [T], part: &mut [T], writing: Writing) {
        assert!(self.program.slices > 1 && arena.len() >= self.program.arena && part.len() >= self.program.part);
        let target = Target { start: part.as_mut_ptr(), strides: None, writing, scale: None };
        // SAFETY: the sizes were just checked.
        unsafe { self.execute(context, arena.as_mut_ptr(), slice, target) };
    }

    /// # Safety
    /// `arena` holds `program.arena` elements. `target` has the result's unsliced axes, and is initialised if it
    /// accumulates. Nothing else uses either.
    unsafe fn execute(&self, context: &Context<'_>, arena: *mut T, slice: u64, target: Target<'_, T>) {
        let mut memory = [const { uninit::<Dim, MAX_AXES>() }; 3];
        for step in &self.program.steps {
            let [a, b, c] = &mut memory;
            let bind = |tensor: usize, memory| {
                let (start, strides) = match self.program.tensors[tensor].home {
                    Home::Result => (target.start, target.strides),
                    home => self.locate(home, arena, slice),
                };
                (start.cast::<u8>(), self.layout(tensor, strides, memory))
            };
            let (a, c) = (bind(step.a, a), bind(step.c, c));
            let b = step.b.map_or((core::ptr::null_mut(), Layout::NONE), |tensor| bind(tensor, b));
            let arrays = &Arrays { layouts: [a.1, b.1, c.1], starts: [a.0, b.0, c.0] };
            // SAFETY: the shapes of the caller's arrays were checked. The program puts a step's result apart from all live
            // temporaries, and reads only what an earlier step wrote.
            unsafe {
                match (self.program.tensors[step.c].home, target.writing, target.scale) {
                    (Home::Result, Writing::Overwrite, Some(scale)) => {
                        call::<T, Overwrite, _>(step)(context, Times(scale), arrays)
                    }
                    (Home::Result, Writing::Accumulate, Some(scale)) => {
                        call::<T, Accumulate, _>(step)(context, Times(scale), arrays)
                    }
                    (Home::Result, Writing::Accumulate, None) => call::<T, Accumulate, _>(step)(context, One, arrays),
                    _ => call::<T, Overwrite, _>(step)(context, One, arrays),
                }
            }
        }
    }

    /// The start of a temporary or an operand in one slice, and the strides of the latter.
    #[inline(always)]
    fn locate(&self, home: Home, arena: *mut T, slice: u64) -> (*mut T, Option<&[isize]>) {
        match home {
            Home::Arena(Place::Front(offset)) => (arena.wrapping_add(offset), None),
            Home::Arena(Place::Back(offset)) => (arena.wrapping_add(self.program.arena - offset), None),
            Home::Operand(operand) => {
                let (array, legs) = (&self.operands[operand], &self.labelling.operands[operand].legs);
                (self.sliced(array.as_ptr(), array.strides(), legs, slice), Some(array.strides()))
            }
            Home::Result | Home::Seed | Home::Gradient(_) => unreachable!("the program is of the other kind"),
        }
    }

    /// Where a slice starts in a whole array.
    #[inline(always)]
    fn sliced(&self, mut start: *const T, strides: &[isize], legs: &[Leg], slice: u64) -> *mut T {
        if slice > 0 {
            for (axis, digit) in self.program.sliced_axes(legs) {
                start = start.wrapping_offset(digit.of(slice) as isize * strides[axis]);
            }
        }
        start.cast_mut()
    }

    /// The layout of a tensor. Given the `strides` of one of the caller's arrays, its dims are written to `memory`.
    #[inline(always)]
    fn layout<'m>(
        &'m self,
        tensor: usize,
        strides: Option<&[isize]>,
        memory: &'m mut [MaybeUninit<Dim>; MAX_AXES],
    ) -> Layout<'m> {
        let mut layout = self.program.layout(tensor);
        if let Some(strides) = strides {
            let (mut dims, axes) = (Table::over(memory), self.program.axis_numbers(tensor));
            dims.extend(layout.dims.iter().zip(axes).map(|(dim, &axis)| Dim { stride: strides[axis], ..*dim }));
            layout.dims = dims.into_slice();
        }
        layout
    }
}

/// The call for a step on one operand or two.
fn call<T: Scalar, W: Write, S: Scale<T>>(step: &Step) -> Call<S> {
    match (step.forms[0], step.b.map(|_| step.forms[1])) {
        (a, Some(b)) => {
            (const { calls::products::<T, W, S, Native>([true, true, false], false) })[a as usize][b as usize]
        }
        (FormKind::Conj, None) => calls::trace::<T, Conj, W, S, Native>,
        (_, None) => calls::trace::<T, Plain, W, S, Native>,
    }
}

/// An empty vector with room for the result, and the number of its elements.
pub(super) fn reserve_result<T>(labelling: &Labelling) -> Result<(Vec<T>, usize), Fault> {
    let len = labelling.result_bytes(1)?;
    Ok((try_with_capacity(len).ok_or(Fault::OutOfMemory(len.saturating_mul(size_of::<T>())))?, len))
}

pub(super) fn into_array<T>(labelling: &Labelling, elements: Vec<T>) -> ArrayD<T> {
    let mut shape = IxDyn::zeros(labelling.output.len());
    labelling.output.iter().enumerate().for_each(|(axis, leg)| shape[axis] = leg.extent);
    ArrayD::from_shape_vec(shape, elements).expect("the result's size was checked")
}
