//! `faer`'s matrices, columns, rows and diagonals, owned or borrowed.

use super::{Array, ArrayMut, NewArray, check_addressable};
use crate::scalar::Scalar;
use faer::diag::{Diag, DiagMut, DiagRef};
use faer::{Col, ColMut, ColRef, Mat, MatMut, MatRef, Row, RowMut, RowRef, Stride};

/// Takes the names of the methods that give each axis's extent and stride.
macro_rules! arrays {
    ($shape:ty, $rank:literal, [$($extent:ident),*], [$($stride:ident),*];) => {};
    ($shape:ty, $rank:literal, [$($extent:ident),*], [$($stride:ident),*]; <$($step:ident),*> $type:ty; $($rest:tt)*) => {
        // SAFETY: these are `faer`'s own invariants, and `check_addressable` bounds the extents.
        unsafe impl<T: Scalar, $($step: Stride),*> Array for $type {
            type Element = T;
            type Shape = $shape;

            #[inline(always)]
            fn rank(&self) -> usize {
                $rank
            }
            #[inline(always)]
            fn extent(&self, axis: usize) -> usize {
                let extents = [$(self.$extent()),*];
                check_addressable(extents);
                extents[axis]
            }
            #[inline(always)]
            fn stride(&self, axis: usize) -> isize {
                [$(self.as_ref().$stride().element_stride()),*][axis]
            }
            #[inline(always)]
            fn as_ptr(&self) -> *const T {
                self.as_ref().as_ptr()
            }
        }

        arrays!($shape, $rank, [$($extent),*], [$($stride),*]; $($rest)*);
    };
}

arrays! {
    (usize, usize), 2, [nrows, ncols], [row_stride, col_stride];
    <> Mat<T>; <R, C> MatRef<'_, T, usize, usize, R, C>; <R, C> MatMut<'_, T, usize, usize, R, C>;
}
arrays!((usize,), 1, [nrows], [row_stride]; <> Col<T>; <S> ColRef<'_, T, usize, S>; <S> ColMut<'_, T, usize, S>;);
arrays!((usize,), 1, [ncols], [col_stride]; <> Row<T>; <S> RowRef<'_, T, usize, S>; <S> RowMut<'_, T, usize, S>;);

macro_rules! diagonals {
    ($(<$($step:ident),*> $type:ty;)*) => {$(
        // SAFETY: the elements are those of a column.
        unsafe impl<T: Scalar, $($step: Stride),*> Array for $type {
            type Element = T;
            type Shape = (usize,);

            #[inline(always)]
            fn rank(&self) -> usize {
                1
            }
            #[inline(always)]
            fn extent(&self, axis: usize) -> usize {
                Array::extent(&self.as_ref().column_vector(), axis)
            }
            #[inline(always)]
            fn stride(&self, axis: usize) -> isize {
                Array::stride(&self.as_ref().column_vector(), axis)
            }
            #[inline(always)]
            fn as_ptr(&self) -> *const T {
                self.as_ref().column_vector().as_ptr()
            }
        }
    )*};
}

diagonals!(<> Diag<T>; <S> DiagRef<'_, T, usize, S>; <S> DiagMut<'_, T, usize, S>;);

macro_rules! mutable_arrays {
    ($(<$($step:ident),*> $type:ty;)*) => {$(
        // SAFETY: `faer`'s owned types and mutable views never alias.
        unsafe impl<T: Scalar, $($step: Stride),*> ArrayMut for $type {
            #[inline(always)]
            fn as_mut_ptr(&mut self) -> *mut T {
                self.as_mut().as_ptr_mut()
            }
        }
    )*};
}

mutable_arrays! {
    <> Mat<T>; <R, C> MatMut<'_, T, usize, usize, R, C>;
    <> Col<T>; <S> ColMut<'_, T, usize, S>;
    <> Row<T>; <S> RowMut<'_, T, usize, S>;
}

impl<T: Scalar> NewArray<2> for Mat<T> {
    type Element = T;

    #[inline]
    fn zeros([rows, columns]: [usize; 2]) -> Self {
        Self::from_fn(rows, columns, |_, _| T::zero())
    }
}

impl<T: Scalar> NewArray<1> for Col<T> {
    type Element = T;

    #[inline]
    fn zeros([rows]: [usize; 1]) -> Self {
        Self::from_fn(rows, |_| T::zero())
    }
}

impl<T: Scalar> NewArray<1> for Row<T> {
    type Element = T;

    #[inline]
    fn zeros([columns]: [usize; 1]) -> Self {
        Self::from_fn(columns, |_| T::zero())
    }
}
