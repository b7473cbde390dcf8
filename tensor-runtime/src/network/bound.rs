//! A program bound to the caller's arrays: the one place where run-time networks use pointers.

use super::labelling::{Labelling, Leg, shape};
use super::program::{Kernels, MOST_LOOPS, Place, Program, Step, standard_strides};
use crate::cpu::backend::Native;
use crate::cpu::context::Context;
use crate::cpu::scratch::{ALIGNMENT, Lease, Scratch, Shelf};
use crate::cpu::{self, Axis, Groups};
use crate::error::network::NetworkFault as Fault;
use crate::scalar::Scalar;
use crate::scalar::form::{Conj, Form, Plain};
use crate::scalar::scale::{One, Scale, Times};
use crate::scalar::write::{Accumulate, Overwrite, Write};
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use ndarray::{ArrayD, ArrayRef, ArrayViewD, Dimension, IxDyn};

/// Whether a result replaces its destination or is added to it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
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
    mode: Mode,
}

impl<'a, T: Scalar> Destination<'a, T> {
    pub fn new<D: Dimension>(array: &'a mut ArrayRef<T, D>, mode: Mode) -> Self {
        Self { start: array.as_mut_ptr(), shape: array.shape(), strides: array.strides(), mode }
    }

    pub fn check(&self, labelling: &Labelling) -> Result<(), Fault> {
        if has_shape(&labelling.output, self.shape) {
            return Ok(());
        }
        Err(Fault::DestinationShape { planned: shape(&labelling.output), given: self.shape.to_vec() })
    }

    /// Writes `elements`, which are in standard layout.
    pub fn store(self, elements: &[T]) {
        assert_eq!(elements.len(), self.shape.iter().product::<usize>());
        let (context, from, to) = (&Context::SERIAL, elements.as_ptr(), self.start);
        // SAFETY: the loops cover `elements` in standard layout, and each element of the destination once.
        self.with_loops(|loops| unsafe {
            match self.mode {
                Mode::Overwrite => cpu::permute::<T, Plain, Overwrite, Native>(context, loops, One, from, to),
                Mode::Accumulate => cpu::permute::<T, Plain, Accumulate, Native>(context, loops, One, from, to),
            }
        });
    }

    fn store_zeros(self) {
        if self.mode == Mode::Overwrite {
            // SAFETY: the loops cover each element of the destination once.
            self.with_loops(|loops| unsafe { cpu::zero(loops, self.start) });
        }
    }

    /// Calls `action` with loops from standard layout to this array, unless it is empty.
    fn with_loops(&self, action: impl FnOnce(&mut [Axis])) {
        if self.shape.contains(&0) {
            return;
        }
        let (mut loops, mut first, mut a) = ([Axis::UNIT; cpu::MAX_GROUP_AXES], cpu::MAX_GROUP_AXES, 1);
        for (&extent, &c) in self.shape.iter().zip(self.strides).rev().filter(|&(&extent, _)| extent > 1) {
            first -= 1;
            loops[first] = Axis { extent, a, b: 0, c };
            a *= extent as isize;
        }
        action(&mut loops[first..]);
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
    /// One for each axis of the result.
    strides: &'a [isize],
    mode: Mode,
    scale: Option<T>,
}

impl<'a, T: Scalar> Bound<'a, T> {
    pub fn new(
        labelling: &'a Labelling,
        program: &'a Program,
        operands: &'a [ArrayViewD<'a, T>],
    ) -> Result<Self, Fault> {
        if operands.len() != labelling.operands.len() {
            return Err(Fault::OperandCount { expected: labelling.operands.len(), given: operands.len() });
        }
        for (operand, (planned, given)) in labelling.operands.iter().zip(operands).enumerate() {
            if !has_shape(&planned.legs, given.shape()) {
                return Err(Fault::OperandShape {
                    operand,
                    planned: shape(&planned.legs),
                    given: given.shape().to_vec(),
                });
            }
        }
        Ok(Self { labelling, program, operands })
    }

    /// The scratch of the greediest kernel for these arrays' real strides, on one thread.
    pub fn kernel_bytes(&self, kernels: Kernels, destination: Option<&Destination<'_, T>>) -> usize {
        let strides = |place| match place {
            Place::Operand(operand) => Some(self.operands[operand].strides()),
            Place::Result if self.program.slices == 1 => destination.map(|destination| destination.strides),
            _ => None,
        };
        self.program.kernel_bytes(self.labelling, kernels, &strides)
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
        let strides = &standard_strides(self.labelling.output.iter().map(|leg| leg.extent));
        let target = Target { start: elements.as_mut_ptr(), strides, mode: Mode::Overwrite, scale };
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
        let target = Target { start: to.start, strides: to.strides, mode: to.mode, scale };
        // SAFETY: the arena has the program's size, and the destination its shape.
        unsafe { self.execute(context, arena.start(), 0, target) };
        Ok(())
    }

    /// Runs one slice into `part`, which is laid out as [`Program::part_strides`] says.
    pub fn slice(&self, context: &Context<'_>, slice: u64, arena: &mut [T], part: &mut [T], mode: Mode) {
        assert!(self.program.slices > 1 && arena.len() >= self.program.arena && part.len() >= self.program.part);
        let target = Target { start: part.as_mut_ptr(), strides: &self.program.part_strides, mode, scale: None };
        // SAFETY: the sizes were just checked.
        unsafe { self.execute(context, arena.as_mut_ptr(), slice, target) };
    }

    /// # Safety
    /// `arena` holds `program.arena` elements. `target` has the result's unsliced axes, and is initialised if it
    /// accumulates. Nothing else uses either.
    unsafe fn execute(&self, context: &Context<'_>, arena: *mut T, slice: u64, target: Target<'_, T>) {
        let mut buffer = [const { MaybeUninit::<Axis>::uninit() }; MOST_LOOPS];
        for step in &self.program.steps {
            let planned = self.program.loops(step);
            let loops = &mut buffer[..planned.len()];
            // SAFETY: the copy fills `loops`.
            let loops = unsafe {
                loops.as_mut_ptr().cast::<Axis>().copy_from_nonoverlapping(planned.as_ptr(), planned.len());
                core::slice::from_raw_parts_mut(loops.as_mut_ptr().cast::<Axis>(), planned.len())
            };
            let a = self.source(step.a, arena, slice);
            let b = step.b.map(|b| self.source(b, arena, slice));
            self.program.patch(step, loops, [a.strides, b.map_or(&[], |b| b.strides), target.strides]);
            let call = Call { context, step, loops, a, b };
            // SAFETY: each loop has its label's extent and the stride of that label in each array, whose shapes were
            // checked. The program puts a step's result apart from all live temporaries, and reads only what an
            // earlier step wrote. No array has more elements than `isize` counts, so no group exceeds the limit.
            unsafe {
                match (step.c, target.mode, target.scale) {
                    (Place::Result, Mode::Overwrite, Some(scale)) => call.run::<Overwrite>(Times(scale), target.start),
                    (Place::Result, Mode::Accumulate, Some(scale)) => {
                        call.run::<Accumulate>(Times(scale), target.start)
                    }
                    (Place::Result, Mode::Accumulate, None) => call.run::<Accumulate>(One, target.start),
                    (place, ..) => call.run::<Overwrite>(One, self.temporary(place, arena).unwrap_or(target.start)),
                }
            }
        }
    }

    fn temporary(&self, place: Place, arena: *mut T) -> Option<*mut T> {
        match place {
            Place::Front(offset) => Some(arena.wrapping_add(offset)),
            Place::Back(offset) => Some(arena.wrapping_add(self.program.arena - offset)),
            Place::Operand(_) | Place::Result => None,
        }
    }

    #[inline]
    fn source(&self, place: Place, arena: *mut T, slice: u64) -> Source<'a, T> {
        let Place::Operand(operand) = place else {
            let start = self.temporary(place, arena).expect("no step reads the result");
            return Source { start, strides: &[], conjugated: false };
        };
        let (array, planned) = (&self.operands[operand], &self.labelling.operands[operand]);
        let (mut start, strides) = (array.as_ptr(), array.strides());
        if slice > 0 {
            for (axis, digit) in self.program.sliced_axes(&planned.legs) {
                start = start.wrapping_offset(digit.of(slice) as isize * strides[axis]);
            }
        }
        Source { start, strides, conjugated: planned.conjugated }
    }
}

#[derive(Clone, Copy)]
struct Source<'a, T> {
    start: *const T,
    /// Empty for a temporary, whose strides the program has.
    strides: &'a [isize],
    conjugated: bool,
}

/// A step with its real strides and addresses.
struct Call<'a, T> {
    context: &'a Context<'a>,
    step: &'a Step,
    loops: &'a mut [Axis],
    a: Source<'a, T>,
    b: Option<Source<'a, T>>,
}

impl<T: Scalar> Call<'_, T> {
    /// # Safety
    /// The contract in [`cpu`].
    unsafe fn run<W: Write>(self, scale: impl Scale<T>, c: *mut T) {
        // SAFETY: the caller's contract.
        unsafe {
            match (self.a.conjugated, self.b.is_some_and(|b| b.conjugated)) {
                (false, false) => self.run_as::<Plain, Plain, W>(scale, c),
                (true, false) => self.run_as::<Conj, Plain, W>(scale, c),
                (false, true) => self.run_as::<Plain, Conj, W>(scale, c),
                (true, true) => self.run_as::<Conj, Conj, W>(scale, c),
            }
        }
    }

    /// # Safety
    /// The contract in [`cpu`].
    unsafe fn run_as<A, B, W>(self, scale: impl Scale<T>, c: *mut T)
    where
        A: Form<Stored<T> = T>,
        B: Form<Stored<T> = T>,
        W: Write,
    {
        let (context, a) = (self.context, self.a.start);
        // SAFETY: the caller's contract.
        unsafe {
            match (self.b, self.step.groups(self.loops)) {
                (Some(b), groups) => cpu::gemm::<T, A, B, W, Native>(context, groups, scale, a, b.start, c),
                (None, Groups { m, k: [], .. }) => cpu::permute::<T, A, W, Native>(context, m, scale, a, c),
                (None, Groups { m, k, .. }) => cpu::trace::<T, A, W, Native>(context, m, k, scale, a, c),
            }
        }
    }
}

fn has_shape(legs: &[Leg], shape: &[usize]) -> bool {
    legs.len() == shape.len() && legs.iter().zip(shape).all(|(leg, &extent)| leg.extent == extent)
}

/// An empty vector with room for the result, and the number of its elements.
pub(super) fn reserve_result<T>(labelling: &Labelling) -> Result<(Vec<T>, usize), Fault> {
    let (mut elements, len) = (Vec::new(), labelling.result_bytes(1)?);
    elements.try_reserve_exact(len).map_err(|_| Fault::OutOfMemory(len.saturating_mul(size_of::<T>())))?;
    Ok((elements, len))
}

pub(super) fn into_array<T>(labelling: &Labelling, elements: Vec<T>) -> ArrayD<T> {
    let mut shape = IxDyn::zeros(labelling.output.len());
    labelling.output.iter().enumerate().for_each(|(axis, leg)| shape[axis] = leg.extent);
    ArrayD::from_shape_vec(shape, elements).expect("the result's size was checked")
}
