//! Arrays as a statement borrows them, before their labels are known to fit.

use super::{Strided, View, ViewMut};
use crate::array::shape::{Dim, HasRank};
use crate::array::{Array, ArrayMut};
use crate::error::{Checked, Fault, Site};
use crate::executor::seam::{Open, OpenMut};
use crate::scalar::Scalar;
use crate::scalar::form::Form;
use crate::typed::element::{HasElement, StoredAs};
use crate::typed::label::Labels;
use core::marker::PhantomData;

/// A shared borrow of `R` axes of `X`s.
#[derive(Clone, Copy)]
pub struct Operand<'a, X, Extents, const R: usize> {
    /// The extents with their types, for the statement to compare.
    pub extents: Extents,
    pub(crate) start: *const X,
    pub(crate) dims: [Dim; R],
    borrow: PhantomData<&'a X>,
}

/// An exclusive borrow of `R` axes of `X`s.
pub struct Destination<'a, X, Extents, const R: usize> {
    /// The extents with their types, for the statement to compare.
    pub extents: Extents,
    pub(crate) start: *mut X,
    pub(crate) dims: [Dim; R],
    borrow: PhantomData<&'a mut X>,
}

impl<X, Extents, const R: usize> HasElement for Operand<'_, X, Extents, R> {
    type Element = X;
}

impl<X, Extents, const R: usize> HasElement for Destination<'_, X, Extents, R> {
    type Element = X;
}

type ExtentsOf<A, const R: usize> = <<A as Array>::Shape as HasRank<R>>::Extents;

#[inline(always)]
fn check_rank<const R: usize, A>(array: &A, operand: &'static str) -> Result<(), Fault>
where
    A: Array<Shape: HasRank<R>> + ?Sized,
{
    if const { A::Shape::CHECKED_AT_RUN_TIME } && array.rank() != R {
        return Err(Fault::Rank { operand, rank: array.rank(), labels: R });
    }
    Ok(())
}

impl<A: Array + ?Sized> Open for A {
    type Shape = A::Shape;
    type Operand<'a, const R: usize>
        = Operand<'a, A::Element, ExtentsOf<A, R>, R>
    where
        A: 'a,
        A::Shape: HasRank<R>;

    #[inline(always)]
    fn operand<'a, const R: usize>(&'a self, spelling: &'static str, _: usize) -> Checked<Self::Operand<'a, R>>
    where
        A::Shape: HasRank<R>,
    {
        // SAFETY: the array is borrowed for as long.
        unsafe { Operand::new(self, spelling) }
    }
}

impl<A: ArrayMut + ?Sized> OpenMut for A {
    type Destination<'a, const R: usize>
        = Destination<'a, A::Element, ExtentsOf<A, R>, R>
    where
        A: 'a,
        <A as Array>::Shape: HasRank<R>;

    #[inline(always)]
    fn destination<'a, const R: usize>(
        &'a mut self,
        spelling: &'static str,
        _: usize,
    ) -> Checked<Self::Destination<'a, R>>
    where
        <A as Array>::Shape: HasRank<R>,
    {
        if let Err(fault) = check_rank::<R, A>(self, spelling) {
            return Checked(Err(fault));
        }
        let (extents, dims) = <A as Array>::Shape::read(self);
        Checked(Ok(Destination { extents, start: self.as_mut_ptr(), dims, borrow: PhantomData }))
    }
}

/// Cuts an axis down to the element at `position`, and returns that element's offset.
#[inline(always)]
pub fn cut(dim: &mut Dim, position: usize, site: &'static Site) -> Result<isize, Fault> {
    if position >= dim.extent {
        return Err(Fault::Position { site, position, extent: dim.extent });
    }
    dim.extent = 1;
    // An empty array's strides are arbitrary, and its start is never read.
    Ok((position as isize).wrapping_mul(dim.stride))
}

/// Panics, where an expansion would have made a check.
#[cold]
#[inline(never)]
pub fn unchecked_labels() -> ! {
    panic!("an array is given labels whose extents it does not have")
}

impl<'a, X: Scalar, Extents: Copy, const R: usize> Operand<'a, X, Extents, R> {
    /// # Safety
    /// The elements of `array` must stay as they are for `'a`.
    #[inline(always)]
    pub(super) unsafe fn new<A>(array: &A, spelling: &'static str) -> Checked<Self>
    where
        A: Array<Element = X, Shape: HasRank<R, Extents = Extents>> + ?Sized,
    {
        if let Err(fault) = check_rank::<R, A>(array, spelling) {
            return Checked(Err(fault));
        }
        let (extents, dims) = A::Shape::read(array);
        Checked(Ok(Self { extents, start: array.as_ptr(), dims, borrow: PhantomData }))
    }

    /// As [`Destination::read`], for `explain!`, which borrows its destination as an operand.
    #[inline(always)]
    pub fn read(&self, _place: usize) -> Self {
        *self
    }

    /// Fixes the axis of `site` at a position.
    #[inline(always)]
    pub fn at(mut self, position: usize, site: &'static Site) -> Checked<Self> {
        Checked(match cut(&mut self.dims[site.1], position, site) {
            Ok(offset) => Ok(Self { start: self.start.wrapping_offset(offset), ..self }),
            Err(fault) => Err(fault),
        })
    }

    /// Gives the axes their labels, whose extents the statement has already compared.
    #[inline(always)]
    pub fn labelled<T: Scalar, F: Form, L>(&self, _: StoredAs<T, F, X>, labels: L) -> View<'a, T, F, L>
    where
        L: Labels<Dims = [Dim; R]>,
    {
        if !labels.fit(&self.dims) {
            unchecked_labels();
        }
        // SAFETY: `Array` vouches for the elements, `StoredAs` for their type, `fit` for the labels.
        unsafe { View::new(Strided { start: self.start.cast_mut().cast(), dims: self.dims }) }
    }
}

impl<'a, X: Scalar, Extents: Copy, const R: usize> Destination<'a, X, Extents, R> {
    /// The whole array, for one step to write.
    #[inline(always)]
    pub fn write(&mut self) -> Destination<'_, X, Extents, R> {
        Destination { extents: self.extents, start: self.start, dims: self.dims, borrow: PhantomData }
    }

    /// The whole array, as an operand of its own statement.
    #[inline(always)]
    pub fn read(&self, _place: usize) -> Operand<'_, X, Extents, R> {
        Operand { extents: self.extents, start: self.start, dims: self.dims, borrow: PhantomData }
    }

    /// Fixes the axis of `site` at a position.
    #[inline(always)]
    pub fn at(mut self, position: usize, site: &'static Site) -> Checked<Self> {
        Checked(match cut(&mut self.dims[site.1], position, site) {
            Ok(offset) => Ok(Self { start: self.start.wrapping_offset(offset), ..self }),
            Err(fault) => Err(fault),
        })
    }

    /// Gives the axes their labels, whose extents the statement has already compared.
    #[inline(always)]
    pub fn labelled<T: Scalar, F: Form, L>(self, _: StoredAs<T, F, X>, labels: L) -> ViewMut<'a, T, F, L>
    where
        L: Labels<Dims = [Dim; R]>,
    {
        if !labels.fit(&self.dims) {
            unchecked_labels();
        }
        // SAFETY: `ArrayMut` vouches for the elements, `StoredAs` for their type, `fit` for the labels.
        unsafe { ViewMut::new(Strided { start: self.start.cast(), dims: self.dims }) }
    }
}
