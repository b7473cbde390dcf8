//! What an executor of block-sparse tensors borrows from the one for dense arrays: lists of steps, and threads.

use super::binding::Layout;
use super::calls;
use crate::array::shape::Dim;
use crate::array::tuples::MAX_RANK;
use crate::cpu::backend::{Kind, Native};
use crate::cpu::context::{Context, Host};
use crate::cpu::{Axis, Mode, Primitive, Step, listed, threads};
use crate::scalar::FloatKind;
use crate::scalar::float::Float;
use crate::scalar::form::{Conj, FormKind, Plain};
use crate::scalar::scale::One;
use crate::scalar::write::{Finishing, Overwrite};
use num_complex::Complex64;

pub use crate::cpu::listed::Entry;

/// A run of floats that blocks lie in.
#[derive(Clone, Copy)]
pub struct Run {
    /// Its first element.
    pub start: *mut u8,
    /// The type of its elements.
    pub float: FloatKind,
    /// Whether they are conjugated as they are read.
    pub is_conjugated: bool,
}

/// What the steps of a list share.
///
/// # Safety of the methods
/// All runs have one precision, and the destination is complex if an operand or the scale is. Each block of each entry
/// is row-major, not empty, and inside its run. Operands are initialised, and so is a block that is added to. Nothing
/// else uses the destination's blocks meanwhile.
pub struct List(Step);

impl List {
    /// Steps that write `scale * a * b`, or else `scale * a`, to `c`.
    #[inline]
    pub fn new(a: Run, b: Option<Run>, c: Run, scale: Complex64, accumulates: bool) -> Self {
        let form = |run: Run| match (run.float.is_complex(), run.is_conjugated) {
            (false, _) => FormKind::Real,
            (_, true) => FormKind::Conj,
            _ => FormKind::Plain,
        };
        let (primitive, forms) = (b.map_or(Primitive::Sum, |_| Primitive::Product), [a, b.unwrap_or(a), c].map(form));
        let finishing = Finishing { scaled: scale != Complex64::ONE, accumulates };
        let mode = Mode::new(Some(c.float), Kind::Native, primitive, forms, finishing).expect("a float");
        let b = b.map_or(mode.precision.one(), |b| b.start);
        Self(Step { a: a.start, b, c: c.start, scale: [scale.re, scale.im], mode })
    }

    /// Matrix products. The second operand has a row for each term, and so has the first if it `is_transposed`.
    ///
    /// # Safety
    /// That of the type, with two operands.
    pub unsafe fn products(&self, context: &Context<'_>, is_transposed: bool, entries: &[Entry]) {
        let large = |step: &Step, [m, n, k]: [Axis; 3]| {
            let dims =
                |array, axes: [Axis; 2]| axes.map(|axis| Dim { extent: axis.extent, stride: axis.stride(array) });
            let (a, b, c) = (&dims(0, [m, k]), &dims(1, [k, n]), &dims(2, [m, n]));
            let layouts = [(&[0, 2], a), (&[2, 1], b), (&[0, 1], c)].map(|(labels, dims)| Layout { labels, dims });
            // SAFETY: the caller's contract.
            unsafe { calls::run(context, &layouts, step) }
        };
        // SAFETY: the caller's contract.
        unsafe { listed::products(Host::current().isa, &self.0, is_transposed, entries, &large) }
    }

    /// Multiples of blocks of one row, by blocks of one element.
    ///
    /// # Safety
    /// That of the type. The first operand has the destination's elements, and with no second its offsets are zero.
    pub unsafe fn multiples(&self, entries: &[Entry]) {
        // SAFETY: the caller's contract.
        unsafe { listed::multiples(Host::current().isa, &self.0, entries) }
    }

    /// Transposes of matrices.
    ///
    /// # Safety
    /// That of the type, with one operand that has the destination's elements. Nothing is scaled, conjugated or added.
    pub unsafe fn transposes(&self, context: &Context<'_>, entries: &[Entry]) {
        // SAFETY: the caller's contract.
        unsafe {
            listed::transposes(&self.0, entries, &|step, extents| any(context, step, [&[1, 0], &[], &[0, 1]], &extents))
        }
    }

    /// Any step, given the labels of each block and the extent of each label. The entry's extents are not read.
    ///
    /// # Safety
    /// That of the type, and the destination has no label twice.
    pub unsafe fn step(&self, context: &Context<'_>, entry: &Entry, labels: [&[usize]; 3], extents: &[usize]) {
        // SAFETY: the caller's contract.
        unsafe { any(context, &entry.of(&self.0), labels, extents) }
    }
}

/// # Safety
/// That of [`List::step`].
unsafe fn any(context: &Context<'_>, step: &Step, labels: [&[usize]; 3], extents: &[usize]) {
    let mut dims = [[Dim { extent: 0, stride: 0 }; MAX_RANK]; 3];
    for (dims, labels) in dims.iter_mut().zip(labels) {
        let mut stride = 1;
        for (dim, &label) in dims[..labels.len()].iter_mut().zip(labels).rev() {
            *dim = Dim { extent: extents[label], stride };
            stride *= extents[label] as isize;
        }
    }
    let layouts = [0, 1, 2].map(|array| Layout { labels: labels[array], dims: &dims[array][..labels[array].len()] });
    // SAFETY: the caller's contract.
    unsafe { calls::run(context, &layouts, step) }
}

/// How many threads are worth waking for work that takes one core about `cycles`.
#[inline]
pub fn thread_count(context: &Context<'_>, cycles: usize) -> usize {
    threads::count(context, cycles)
}

/// Calls `task` once with each index below `tasks`, on at most `threads` threads, each with a serial context.
pub fn share(context: &Context<'_>, threads: usize, tasks: usize, task: &(dyn Fn(&Context<'_>, usize) + Sync)) {
    threads::for_each(context, threads, tasks, task);
}

/// The sum of `conj(a) * b`. Panics unless they are equally long.
#[inline]
pub fn inner_product<T: Float>(context: &Context<'_>, a: &[T], b: &[T]) -> T {
    assert_eq!(a.len(), b.len());
    let (mut sum, along) = (T::default(), Layout { labels: &[0], dims: &[Dim { extent: a.len(), stride: 1 }] });
    let starts = [a.as_ptr().cast_mut().cast(), b.as_ptr().cast_mut().cast(), (&raw mut sum).cast()];
    // SAFETY: the layouts are those of the two slices and of `sum`.
    unsafe {
        let arrays = calls::Arrays { layouts: [along, along, Layout::NONE], starts };
        calls::gemm::<T, Conj, Plain, Overwrite, One, Native>(context, One, &arrays);
    }
    sum
}
