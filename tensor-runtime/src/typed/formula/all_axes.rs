//! `x[..]`: the axes that some arrays share, merged into a fixed number of labels.

use crate::array::shape::{AnyRank, Dim, HasRank};
use crate::array::tuples::MAX_RANK;
use crate::array::{Array, ArrayMut};
use crate::error::{Checked, Fault, IndexFault};
use crate::executor::binding::mismatch;
use crate::executor::seam::Merge;
use core::ops::Deref;
use reference::Reference;

/// The labels that `[..]` stands for. The macro has the same number.
pub const RUNS: usize = 12;

/// The axes of the arrays so far.
#[derive(Clone, Copy)]
pub struct AllAxes {
    rank: usize,
    extents: [usize; MAX_RANK],
    /// One bit for each axis that some array does not store just outside the next one that is longer than 1.
    breaks: u32,
}

/// The dims of any array, by axis.
pub trait Dims {
    /// The number of axes.
    fn count(&self) -> usize;
    /// One of them.
    fn dim(&self, axis: usize) -> Dim;
}

impl<A: Array + ?Sized> Dims for A {
    #[inline(always)]
    fn count(&self) -> usize {
        self.rank()
    }
    #[inline(always)]
    fn dim(&self, axis: usize) -> Dim {
        Dim::of(self, axis)
    }
}

fn breaks<A: Dims + ?Sized>(array: &A) -> u32 {
    let (mut breaks, mut next_stride) = (0, None);
    for axis in (0..array.count()).rev().filter(|&axis| array.dim(axis).extent != 1) {
        let Dim { extent, stride } = array.dim(axis);
        breaks |= u32::from(next_stride.is_some_and(|next| next != stride)) << axis;
        next_stride = Some(stride.wrapping_mul(extent as isize));
    }
    breaks
}

impl<A: Array + ?Sized> Merge for A {
    type Axes = AllAxes;

    #[inline]
    fn all_axes(&self) -> Checked<AllAxes> {
        AllAxes::of(self)
    }
}

impl AllAxes {
    /// Those of the first array.
    #[inline]
    pub fn of<A: Dims + ?Sized>(array: &A) -> Checked<Self> {
        let (rank, mut extents) = (array.count(), [1; MAX_RANK]);
        if rank > MAX_RANK {
            return Checked(Err(Fault::Index(IndexFault::ManyAxes(RUNS))));
        }
        (0..rank).for_each(|axis| extents[axis] = array.dim(axis).extent);
        Checked(Self { rank, extents, breaks: 0 }.with_breaks_of(array))
    }

    /// Compares them with another array's. `spellings` are the first's and its own.
    #[inline]
    pub fn and<A: Dims + ?Sized>(self, array: &A, spellings: &'static [&'static str; 2]) -> Checked<Self> {
        if array.count() != self.rank {
            return Checked(Err(Fault::Index(IndexFault::Ranks(spellings, self.rank, array.count()))));
        }
        Checked(match (0..self.rank).find(|&axis| array.dim(axis).extent != self.extents[axis]) {
            Some(axis) => {
                Err(Fault::Index(IndexFault::Extents(spellings, axis, self.extents[axis], array.dim(axis).extent)))
            }
            None => self.with_breaks_of(array),
        })
    }

    #[inline]
    fn with_breaks_of<A: Dims + ?Sized>(mut self, array: &A) -> Result<Self, Fault> {
        if !self.extents[..self.rank].contains(&0) {
            self.breaks |= breaks(array);
        }
        if self.breaks.count_ones() as usize >= RUNS { Err(Fault::Index(IndexFault::ManyAxes(RUNS))) } else { Ok(self) }
    }

    /// One dim for each run of an array that has been compared.
    #[inline]
    pub fn runs<A: Dims + ?Sized>(&self, array: &A) -> [Dim; RUNS] {
        if self.and(array, &["", ""]).0.ok().is_none_or(|both| both.breaks != self.breaks) {
            mismatch();
        }
        let (mut dims, mut run) = ([Dim { extent: 1, stride: 0 }; RUNS], RUNS - 1);
        for axis in (0..self.rank).rev().filter(|&axis| self.extents[axis] != 1) {
            run -= (self.breaks >> axis & 1) as usize;
            let stride = if dims[run].extent == 1 { array.dim(axis).stride } else { dims[run].stride };
            dims[run] = Dim { extent: dims[run].extent * self.extents[axis], stride };
        }
        dims
    }

    /// Such an array, with its axes merged. `A` is a reference.
    #[inline]
    pub fn merged<A: Deref<Target: Array> + Reference>(&self, array: A) -> Merged<A> {
        Merged { dims: self.runs(&*array), array }
    }

    /// The extents, for a new array.
    #[inline]
    pub fn extents(&self) -> &[usize] {
        &self.extents[..self.rank]
    }
}

mod reference {
    /// `&A` or `&mut A`, which always dereference to one place.
    pub trait Reference {}

    impl<A: ?Sized> Reference for &A {}
    impl<A: ?Sized> Reference for &mut A {}
}

/// A borrowed array, as one with an axis for each run.
pub struct Merged<A> {
    array: A,
    dims: [Dim; RUNS],
}

// SAFETY: the runs reach the array's own elements, each once.
unsafe impl<A: Deref<Target: Array> + Reference> Array for Merged<A> {
    type Element = <A::Target as Array>::Element;
    type Shape = <AnyRank as HasRank<RUNS>>::Extents;

    #[inline(always)]
    fn rank(&self) -> usize {
        RUNS
    }
    #[inline(always)]
    fn extent(&self, axis: usize) -> usize {
        self.dims[axis].extent
    }
    #[inline(always)]
    fn stride(&self, axis: usize) -> isize {
        self.dims[axis].stride
    }
    #[inline(always)]
    fn as_ptr(&self) -> *const Self::Element {
        self.array.as_ptr()
    }
}

// SAFETY: likewise, and the borrow is exclusive.
unsafe impl<A: ArrayMut + ?Sized> ArrayMut for Merged<&mut A> {
    #[inline(always)]
    fn as_mut_ptr(&mut self) -> *mut A::Element {
        self.array.as_mut_ptr()
    }
}
