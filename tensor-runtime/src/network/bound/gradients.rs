//! A program of gradients bound to the caller's arrays.

use super::{Bound, Memory, call};
use crate::array::heap::try_with_capacity;
use crate::array::shape::Dim;
use crate::cpu::MAX_AXES;
use crate::cpu::context::Context;
use crate::cpu::table::uninit;
use crate::error::network::NetworkFault as Fault;
use crate::executor::binding::Layout;
use crate::executor::calls::Arrays;
use crate::network::labelling::{has_shape, shape};
use crate::network::program::{Home, Step};
use crate::scalar::Scalar;
use crate::scalar::scale::One;
use crate::scalar::write::{Accumulate, Overwrite};
use alloc::vec::Vec;
use ndarray::{ArrayD, ArrayViewD, IxDyn};

/// Operands, and an adjoint that has the shape of their result.
pub(in crate::network) struct Seeded<'a, T> {
    bound: Bound<'a, T>,
    seed: ArrayViewD<'a, T>,
}

impl<'a, T: Scalar> Seeded<'a, T> {
    pub fn new(bound: Bound<'a, T>, seed: ArrayViewD<'a, T>) -> Result<Self, Fault> {
        if !has_shape(&bound.labelling.output, seed.shape()) {
            return Err(Fault::SeedShape { planned: shape(&bound.labelling.output), given: seed.shape().to_vec() });
        }
        Ok(Self { bound, seed })
    }

    /// Zeros in standard layout for each operand, and an empty vector for a constant.
    pub fn zeros(&self) -> Result<Vec<ArrayD<T>>, Fault> {
        let mut gradients = Vec::with_capacity(self.bound.operands.len());
        for (operand, given) in self.bound.labelling.operands.iter().zip(self.bound.operands) {
            let (shape, len) = if operand.is_constant { (IxDyn(&[0]), 0) } else { (given.raw_dim(), given.len()) };
            let mut elements = try_with_capacity(len).ok_or(Fault::OutOfMemory(len.saturating_mul(size_of::<T>())))?;
            elements.resize(len, T::zero());
            gradients.push(ArrayD::from_shape_vec(shape, elements).expect("the operand has this shape"));
        }
        Ok(gradients)
    }

    /// Runs an unsliced program, into zeros.
    pub fn whole(&self, context: &Context<'_>, gradients: &mut [ArrayD<T>]) -> Result<(), Fault> {
        let program = self.bound.program;
        let mut arena = Memory::<T>::new(context.scratch, program.arena)?.in_huge_pages();
        // SAFETY: the arena has the program's size, and each step reads only what an earlier one wrote.
        unsafe { self.execute(context, &program.steps, arena.start(), 0, gradients) };
        Ok(())
    }

    /// Runs the steps of one slice that write no gradient.
    pub fn begin_slice(&self, context: &Context<'_>, slice: u64, arena: &mut [T]) {
        let program = self.bound.program;
        assert!(arena.len() >= program.arena);
        // SAFETY: the arena is initialised, and its size was just checked.
        unsafe { self.execute(context, &program.steps[..program.independent], arena.as_mut_ptr(), slice, &mut []) };
    }

    /// Runs the other steps on the same arena, and so adds the slice to `gradients`.
    pub fn end_slice(&self, context: &Context<'_>, slice: u64, arena: &mut [T], gradients: &mut [ArrayD<T>]) {
        let program = self.bound.program;
        assert!(arena.len() >= program.arena);
        // SAFETY: as above.
        unsafe { self.execute(context, &program.steps[program.independent..], arena.as_mut_ptr(), slice, gradients) };
    }

    /// # Safety
    /// `steps` are the program's. `arena` holds `program.arena` elements, of which those that `steps` read before they
    /// write them are initialised. Nothing else uses it.
    unsafe fn execute(
        &self,
        context: &Context<'_>,
        steps: &[Step],
        arena: *mut T,
        slice: u64,
        gradients: &mut [ArrayD<T>],
    ) {
        let (bound @ Bound { labelling, program, .. }, seed) = (&self.bound, &self.seed);
        let mut memory = [const { uninit::<Dim, MAX_AXES>() }; 3];
        for step in steps {
            let [a, b, c] = &mut memory;
            let mut bind = |tensor: usize, memory| {
                let (start, strides) = match program.tensors[tensor].home {
                    Home::Seed => {
                        (bound.sliced(seed.as_ptr(), seed.strides(), &labelling.output, slice), Some(seed.strides()))
                    }
                    Home::Gradient(operand) => {
                        let (gradient, legs) = (&mut gradients[operand], &labelling.operands[operand].legs);
                        assert!(has_shape(legs, gradient.shape()) && gradient.is_standard_layout());
                        (bound.sliced(gradient.as_mut_ptr(), gradient.strides(), legs, slice), None)
                    }
                    home => bound.locate(home, arena, slice),
                };
                (start.cast::<u8>(), bound.layout(tensor, strides, memory))
            };
            let (a, c) = (bind(step.a, a), bind(step.c, c));
            let b = step.b.map_or((core::ptr::null_mut(), Layout::NONE), |tensor| bind(tensor, b));
            let arrays = &Arrays { layouts: [a.1, b.1, c.1], starts: [a.0, b.0, c.0] };
            let adds = program.slices > 1 && matches!(program.tensors[step.c].home, Home::Gradient(_));
            let call = if adds { call::<T, Accumulate, _>(step) } else { call::<T, Overwrite, _>(step) };
            // SAFETY: the shapes of all arrays were checked, and the gradients are borrowed exclusively. The program
            // puts a step's result apart from all live temporaries, and writes to no operand or seed.
            unsafe { call(context, One, arrays) }
        }
    }
}
