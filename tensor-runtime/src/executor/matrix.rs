//! What the factorisations borrow from the executor for dense arrays: products and copies of matrices, and scratch.

use super::binding::{Layout, mismatch};
use super::calls::{self, Arrays};
use crate::array::check_addressable;
use crate::array::shape::Dim;
use crate::cpu::backend::{Kind, Native};
use crate::cpu::context::Context;
use crate::cpu::scratch::WorkLease;
use crate::cpu::{Axis, Matrix, Mode, Primitive, Step};
use crate::error::Fault;
use crate::scalar::float::Float;
use crate::scalar::form::{FormKind, Plain};
use crate::scalar::scale::{One, Times};
use crate::scalar::write::{Finishing, Overwrite};
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;
use faer::{Accum, Conj, MatMut, MatRef};

fn dims<T>(matrix: MatRef<'_, T>) -> [Dim; 2] {
    check_addressable([matrix.nrows(), matrix.ncols()]);
    let dim = |extent, stride| Dim { extent, stride };
    [dim(matrix.nrows(), matrix.row_stride()), dim(matrix.ncols(), matrix.col_stride())]
}

/// Sets `c` to `scale * a * b`, or adds that to it. Panics unless the shapes match.
pub fn multiply<T: Float>(
    context: &Context<'_>,
    (c, accum): (MatMut<'_, T>, Accum),
    scale: T,
    (a, a_conj): (MatRef<'_, T>, Conj),
    (b, b_conj): (MatRef<'_, T>, Conj),
) {
    if (a.nrows(), a.ncols(), b.ncols()) != (c.nrows(), b.nrows(), c.ncols()) {
        mismatch();
    }
    let form = |conj| if conj == Conj::Yes { FormKind::Conj } else { FormKind::Plain };
    let finishing = Finishing { scaled: scale != T::one(), accumulates: accum == Accum::Add };
    let forms = [form(a_conj), form(b_conj), FormKind::Plain];
    let mode = Mode::new(T::NATIVE.float(), Kind::Native, Primitive::Product, forms, finishing).expect("a float");
    let step = Step::new::<T>(mode, Times(scale), a.as_ptr().cast(), b.as_ptr().cast(), c.as_ptr_mut());
    // SAFETY: `faer`'s views are valid for their extents and strides, and a mutable one overlaps nothing.
    unsafe { run_product(context, &step, &[dims(a), dims(b), dims(c.as_ref())]) }
}

/// # Safety
/// The contract in [`crate::cpu`], for matrices with these rows and columns, which match.
unsafe fn run_product(context: &Context<'_>, step: &Step, [a, b, c]: &[[Dim; 2]; 3]) {
    let m = Axis { extent: c[0].extent, a: a[0].stride, b: 0, c: c[0].stride };
    let n = Axis { extent: c[1].extent, a: 0, b: b[1].stride, c: c[1].stride };
    let k = Axis { extent: a[1].extent, a: a[1].stride, b: b[0].stride, c: 0 };
    let by_rows = || Some((Matrix::along_columns(step.mode, &m, &n, &k)?, step.swapped()));
    let by_columns =
        || Some((Matrix::along_columns(step.mode.swapped(), &n.swapped(), &m.swapped(), &k.swapped())?, *step));
    let layouts = [(&[0, 2], a), (&[2, 1], b), (&[0, 1], c)].map(|(labels, dims)| Layout { labels, dims });
    // SAFETY: the caller's contract, and each `Matrix` comes with the step whose operands are in its order.
    unsafe {
        if !by_columns().or_else(by_rows).is_some_and(|(matrix, step)| matrix.run_if_small(step)) {
            calls::run(context, &layouts, step);
        }
    }
}

/// Copies `from`, whatever the strides. Panics unless the shapes match.
pub fn copy<T: Float>(context: &Context<'_>, to: MatMut<'_, T>, from: MatRef<'_, T>) {
    if to.shape() != from.shape() {
        mismatch();
    }
    let (a, c, labels) = (&dims(from), &dims(to.as_ref()), &[0, 1]);
    let layouts = [Layout { labels, dims: a }, Layout::NONE, Layout { labels, dims: c }];
    let starts = [from.as_ptr().cast_mut().cast(), core::ptr::null_mut(), to.as_ptr_mut().cast()];
    // SAFETY: as in `multiply`.
    unsafe { calls::trace::<T, Plain, Overwrite, One, Native>(context, One, &Arrays { layouts, starts }) }
}

/// A slice from a context's scratch, aligned to a cache line. Any number may be held at once.
pub struct Leased<'a, T> {
    start: NonNull<T>,
    length: usize,
    _lease: WorkLease<'a>,
}

impl<'a, T> Leased<'a, T> {
    /// # Safety
    /// `T` is aligned to a cache line at most. Unless it may be uninitialised, the caller writes every element.
    unsafe fn new(context: &Context<'a>, length: usize) -> Result<Self, Fault> {
        let bytes = length.saturating_mul(size_of::<T>());
        let mut lease = context.scratch.lease_for_work(bytes).ok_or(Fault::NoTemporary(bytes))?;
        Ok(Self { start: lease.0.start().cast(), length, _lease: lease })
    }
}

/// So many zeros.
pub fn lease_zeros<'a, T: Float>(context: &Context<'a>, length: usize) -> Result<Leased<'a, T>, Fault> {
    // SAFETY: the lease has room for `length` floats, and zero bits are a float.
    unsafe { Leased::<T>::new(context, length).inspect(|leased| leased.start.write_bytes(0, length)) }
}

/// So many uninitialised bytes.
pub fn lease_bytes<'a>(context: &Context<'a>, length: usize) -> Result<Leased<'a, MaybeUninit<u8>>, Fault> {
    // SAFETY: these may be uninitialised.
    unsafe { Leased::new(context, length) }
}

impl<T> Deref for Leased<'_, T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the lease owns `length` valid elements on the heap, which do not move with it.
        unsafe { core::slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }
}

impl<T> DerefMut for Leased<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above.
        unsafe { core::slice::from_raw_parts_mut(self.start.as_ptr(), self.length) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::scratch::{Scratch, Shelf, Workspace};

    #[test]
    fn leases_are_apart_and_zero_and_find_their_buffers_again() {
        let mut workspace = Workspace::new();
        let context = Context { scratch: Scratch::of(&mut workspace), ..Context::SERIAL };
        let run = || {
            let mut slot = context.scratch.lease(Shelf::temporary(0), 64).unwrap();
            let mut held = [10, 1000, 100].map(|length| lease_zeros::<f64>(&context, length).unwrap());
            for leased in &mut held {
                assert!(leased.iter().all(|&element| element == 0.0));
                leased.fill(1.0);
            }
            (slot.start().addr(), held.map(|leased| leased.as_ptr().addr()))
        };
        assert_eq!(run(), run());
        assert_eq!(workspace.bytes(), 64 + 128 + 8000 + 832);
        assert_eq!(lease_zeros::<f64>(&Context::SERIAL, usize::MAX).err(), Some(Fault::NoTemporary(usize::MAX)));
    }
}
