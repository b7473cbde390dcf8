//! `nalgebra`'s matrices, vectors and views. Their fixed dimensions stay fixed.

use super::{Array, ArrayMut, NewArray, check_addressable};
use crate::array::extent::{Extent, Fixed};
use crate::array::shape::{self, HasRank, Shape};
use crate::scalar::Scalar;
use crate::sealed::Sealed;
use nalgebra::allocator::Allocator;
use nalgebra::{Const, DefaultAllocator, Dim, Dyn, Matrix, OMatrix, RawStorage, RawStorageMut};

/// The extent that one of `nalgebra`'s dimension types stands for.
pub trait Axis: Dim {
    type Extent: Extent;

    /// The dimension nearest to `extent` that this type has.
    fn nearest(extent: usize) -> Self;
}

impl<const N: usize> Axis for Const<N> {
    type Extent = Fixed<N>;

    #[inline(always)]
    fn nearest(_: usize) -> Self {
        Const
    }
}

impl Axis for Dyn {
    type Extent = usize;

    #[inline(always)]
    fn nearest(extent: usize) -> Self {
        Dyn(extent)
    }
}

/// The shape of a matrix. To `nalgebra` a vector is a matrix of one column or one row, so that takes one label or two.
pub struct RowsAndColumns<Rows, Columns>(Rows, Columns);

impl<Rows, Columns> Sealed for RowsAndColumns<Rows, Columns> {}
impl<Rows: Extent, Columns: Extent> Shape for RowsAndColumns<Rows, Columns> {}

impl<Rows: Extent, Columns: Extent> HasRank<2> for RowsAndColumns<Rows, Columns> {
    type Extents = (Rows, Columns);

    #[inline(always)]
    fn extents(extents: [usize; 2]) -> Self::Extents {
        <(Rows, Columns)>::extents(extents)
    }
    #[inline(always)]
    fn read<A: Array + ?Sized>(array: &A) -> (Self::Extents, [shape::Dim; 2]) {
        <(Rows, Columns)>::read(array)
    }
}

impl<Rows: Extent> HasRank<1> for RowsAndColumns<Rows, Fixed<1>> {
    type Extents = (Rows,);

    #[inline(always)]
    fn extents(extents: [usize; 1]) -> Self::Extents {
        <(Rows,)>::extents(extents)
    }
    #[inline(always)]
    fn read<A: Array + ?Sized>(array: &A) -> (Self::Extents, [shape::Dim; 1]) {
        <(Rows,)>::read(array)
    }
}

/// The extents of a row that is not also a column. The types cannot say "not 1", so they are listed, as far as
/// `nalgebra` names them.
pub trait RowLength: Extent {}

impl RowLength for usize {}
impl RowLength for Fixed<0> {}

macro_rules! row_lengths {
    ($($tens:literal)*) => {
        $(row_lengths!($tens: 2 3 4 5 6 7 8 9 10 11);)*
    };
    ($tens:literal: $($ones:literal)*) => {
        $(impl RowLength for Fixed<{ $tens + $ones }> {})*
    };
}

row_lengths!(0 10 20 30 40 50 60 70 80 90 100 110 120);

impl<Columns: RowLength> HasRank<1> for RowsAndColumns<Fixed<1>, Columns> {
    type Extents = (Columns,);

    #[inline(always)]
    fn extents(extents: [usize; 1]) -> Self::Extents {
        <(Columns,)>::extents(extents)
    }
    #[inline(always)]
    fn read<A: Array + ?Sized>(array: &A) -> (Self::Extents, [shape::Dim; 1]) {
        let ((_, columns), [_, dim]) = <(Fixed<1>, Columns)>::read(array);
        ((columns,), [dim])
    }
}

// SAFETY: `nalgebra` hands out references to the elements of any `RawStorage` by these strides, and
// `check_addressable` bounds the extents.
unsafe impl<T: Scalar, R: Axis, C: Axis, S: RawStorage<T, R, C>> Array for Matrix<T, R, C, S> {
    type Element = T;
    type Shape = RowsAndColumns<R::Extent, C::Extent>;

    #[inline(always)]
    fn rank(&self) -> usize {
        2
    }
    #[inline(always)]
    fn extent(&self, axis: usize) -> usize {
        let extents = [self.nrows(), self.ncols()];
        check_addressable(extents);
        extents[axis]
    }
    #[inline(always)]
    fn stride(&self, axis: usize) -> isize {
        <[usize; 2]>::from(self.strides())[axis] as isize
    }
    #[inline(always)]
    fn as_ptr(&self) -> *const T {
        self.data.ptr()
    }
}

// SAFETY: `nalgebra` iterates mutably over any `RawStorageMut`, so its elements are distinct.
unsafe impl<T: Scalar, R: Axis, C: Axis, S: RawStorageMut<T, R, C>> ArrayMut for Matrix<T, R, C, S> {
    #[inline(always)]
    fn as_mut_ptr(&mut self) -> *mut T {
        self.data.ptr_mut()
    }
}

impl<T: Scalar + nalgebra::Scalar, R: Axis, C: Axis, S, const RANK: usize> NewArray<RANK> for Matrix<T, R, C, S>
where
    DefaultAllocator: Allocator<R, C, Buffer<T> = S>,
    RowsAndColumns<R::Extent, C::Extent>: HasRank<RANK>,
{
    type Element = T;

    #[inline]
    fn zeros(extents: [usize; RANK]) -> Self {
        // With one label, the other dimension is fixed at 1.
        OMatrix::from_element_generic(R::nearest(extents[0]), C::nearest(extents[RANK - 1]), T::zero())
    }
}
