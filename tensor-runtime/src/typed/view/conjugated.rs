//! `faer`'s adjoint and conjugate views, whose elements are stored unconjugated.

use super::{Operand, View};
use crate::array::AsOperand;
use crate::array::shape::{Dim, HasRank};
use crate::cpu::backend::Backend;
use crate::error::{Checked, Site};
use crate::executor::resources::Resources;
use crate::executor::seam::{Open, Outline, Pick};
use crate::scalar::Scalar;
use crate::scalar::form::Form;
use crate::typed::Dense;
use crate::typed::element::{HasElement, StoredAs};
use crate::typed::formula::indexed::{Edges, Indexed};
use crate::typed::formula::lookup::Lookups;
use crate::typed::formula::window::Indices;
use crate::typed::label::Labels;
use faer::traits::{ComplexConj, RealField};
use faer::{ColRef, MatRef, RowRef, Stride};
use num_complex::Complex;

/// An [`Operand`] whose views conjugate.
#[derive(Clone, Copy)]
pub struct Conjugated<'a, X, Extents, const R: usize> {
    /// The extents with their types, for the statement to compare.
    pub extents: Extents,
    stored: Operand<'a, X, Extents, R>,
}

impl<'a, X: Scalar, Extents: Copy, const R: usize> Conjugated<'a, X, Extents, R> {
    #[inline(always)]
    fn new(stored: Checked<Operand<'a, X, Extents, R>>) -> Checked<Self> {
        Checked(stored.0.map(|stored| Self { extents: stored.extents, stored }))
    }

    /// As [`Operand::at`].
    #[inline(always)]
    pub fn at(self, position: usize, site: &'static Site) -> Checked<Self> {
        Self::new(self.stored.at(position, site))
    }

    /// As [`Operand::labelled`].
    #[inline(always)]
    pub fn labelled<T: Scalar, F: Form, L>(&self, form: StoredAs<T, F, X>, labels: L) -> View<'a, T, F::Conjugate, L>
    where
        L: Labels<Dims = [Dim; R]>,
    {
        self.stored.labelled(form, labels).conj()
    }

    /// As [`Operand::window`].
    #[inline(always)]
    pub fn window<T: Scalar, F: Form, L: Labels>(
        &self,
        form: StoredAs<T, F, X>,
        labels: L,
        indices: Indices<L, R>,
    ) -> Checked<View<'a, T, F::Conjugate, L>> {
        Checked(self.stored.window(form, labels, indices).0.map(|view| view.conj()))
    }

    /// As [`Operand::grouped`].
    #[inline(always)]
    pub fn grouped<T: Scalar, F: Form, L: Labels>(
        &self,
        form: StoredAs<T, F, X>,
        labels: L,
        indices: Indices<L, R>,
        _: &[&[usize]],
    ) -> Checked<View<'a, T, F::Conjugate, L>> {
        self.window(form, labels, indices)
    }

    /// As [`Operand::indexed`].
    #[inline(always)]
    pub fn indexed<T: Scalar, F: Form, L: Labels, G: Lookups, const E: usize>(
        &self,
        form: StoredAs<T, F, X>,
        labels: L,
        indices: Indices<L, R>,
        edges: Edges<E>,
        lookups: G,
    ) -> Checked<Indexed<'a, T, F::Conjugate, L, G::Checked, E>> {
        Checked(self.stored.indexed(form, labels, indices, edges, lookups).0.map(|view| view.conj()))
    }
}

impl<X, Extents, const R: usize> HasElement for Conjugated<'_, X, Extents, R> {
    type Element = X;
}

impl<X, Extents, const R: usize> Pick for Conjugated<'_, X, Extents, R> {
    type Executor<'a, E: Backend> = Dense<'a, E>;

    #[inline(always)]
    fn executor<'a, E: Backend>(&self, resources: Resources<'a, E>, _: &Outline) -> Dense<'a, E> {
        Dense::new(resources)
    }
}

macro_rules! conjugated {
    ($($view:ident<$($extent:ty),*; $($step:ident),*>;)*) => {$(
        impl<T: RealField, $($step: Stride),*> AsOperand for $view<'_, ComplexConj<T>, $($extent,)* $($step),*> {}

        impl<T: RealField, $($step: Stride),*> Open for $view<'_, ComplexConj<T>, $($extent,)* $($step),*>
        where
            Complex<T>: Scalar,
        {
            type Shape = ($($extent,)*);
            type Operand<'a, const R: usize> = Conjugated<'a, Complex<T>, <Self::Shape as HasRank<R>>::Extents, R>
            where
                Self: 'a,
                Self::Shape: HasRank<R>;

            #[inline(always)]
            fn operand<'a, const R: usize>(&'a self, spelling: &'static str, _: usize) -> Checked<Self::Operand<'a, R>>
            where
                Self::Shape: HasRank<R>,
            {
                // SAFETY: the other view has the same elements, which `self` borrows.
                Conjugated::new(unsafe { Operand::new(&self.canonical(), spelling) })
            }
        }
    )*};
}

conjugated! {
    MatRef<usize, usize; Rows, Columns>;
    ColRef<usize; Rows>;
    RowRef<usize; Columns>;
}
