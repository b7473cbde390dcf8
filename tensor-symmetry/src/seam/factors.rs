//! The results of a factorisation, with their types.

use super::Symmetric;
use super::holders::{AnyRanked, Holder, Owned};
use super::refusals::IsNone;
use super::views::Read;
use crate::blocks::{float_of, to_complex};
use crate::charge::Charge;
use crate::matrix::{Adjoints, Factorised, Split};
use crate::{BlockTensor, LegVector};
use einsmith_linalg::Method;
use einsmith_runtime::array::shape::Dim;
use einsmith_runtime::cpu::backend::Backend;
use einsmith_runtime::error::{Checked, Error};
use einsmith_runtime::executor::resources::Resources;
use einsmith_runtime::executor::seam::Factorise;
use einsmith_runtime::scalar::form::Form;
use einsmith_runtime::scalar::{FromFloat, Scalar};
use einsmith_runtime::typed::element::Element;
use einsmith_runtime::typed::label::Labels;
use einsmith_runtime::typed::matrices::Sides;
use std::marker::PhantomData;

/// The dims of the rows or of the columns.
pub trait Side {
    /// The tensor with those legs and a new one.
    type Factor<T, Q>: Owned;
}

macro_rules! sides {
    ($($rank:literal)*) => {$(
        impl Side for [Dim; $rank] {
            type Factor<T, Q> = BlockTensor<T, Q, { $rank + 1 }>;
        }
    )*};
}

sides!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);

type Stored<A, Q> = <<A as Read<Q>>::Form as Form>::Stored<<A as Read<Q>>::Element>;

impl<Q: Charge, A: Read<Q>, Batch: IsNone, Rows: Labels, Columns: Labels, Spare>
    Factorise<Method, A, Sides<Batch, Rows, Columns>, Spare> for Symmetric<'_, Q>
{
    type Output = Checked<Results<Stored<A, Q>, Q, Rows::Dims, Columns::Dims>, Error>;

    fn factorise(&self, method: Method, a: &A, _: Sides<Batch, Rows, Columns>, _: Spare) -> Self::Output {
        let (work, is_complex) = (self.work(), float_of::<Stored<A, Q>>().is_complex());
        let factorise = |term: Option<_>| {
            work.factorise(method, term.expect("an argument has a term"), Split(Rows::IDS, Columns::IDS), is_complex)
        };
        Checked(a.term(&work, false).and_then(factorise).map(|factorised| Results(factorised, PhantomData)))
    }
}

/// Each factor is taken once.
pub struct Results<T, Q, Rows, Columns>(Factorised, PhantomData<(T, Q, Rows, Columns)>);

impl<T: Scalar, Q: Charge, Rows: Side, Columns: Side> Results<T, Q, Rows, Columns> {
    pub fn left(&mut self) -> Rows::Factor<T, Q> {
        Owned::new(self.0.results.left.take())
    }

    pub fn values<Real>(&mut self, _: Element<Real>) -> LegVector<Real, Q>
    where
        T: Scalar<Real = Real>,
    {
        LegVector::of(self.0.results.values.take())
    }

    pub fn right(&mut self) -> Columns::Factor<T, Q> {
        Owned::new(self.0.results.right.take())
    }

    pub fn discarded<Real: FromFloat>(&self, _: Element<Real>) -> Real {
        Real::from_float(self.0.results.discarded)
    }

    pub fn drop_results(&mut self) {
        self.0.results = Adjoints::default();
    }

    pub fn adjoints(&self) -> AdjointsOf<'_, T, Q> {
        AdjointsOf(&self.0, Adjoints::default(), PhantomData)
    }
}

pub struct AdjointsOf<'a, T, Q>(&'a Factorised, Adjoints, PhantomData<(T, Q)>);

macro_rules! setters {
    ($($name:ident),*) => {$(
        pub fn $name(mut self, adjoint: Option<&impl Holder>) -> Self {
            self.1.$name = adjoint.and_then(|adjoint| adjoint.held().clone());
            self
        }
    )*};
}

impl<T: Scalar, Q> AdjointsOf<'_, T, Q> {
    setters!(left, values, right);

    pub fn discarded(mut self, adjoint: Option<&T::Real>) -> Self {
        self.1.discarded = adjoint.map_or(0.0, |&adjoint| to_complex(adjoint).re);
        self
    }

    pub fn of_argument<E: Backend>(self, resources: Resources<'_, E>) -> Checked<AnyRanked<T, Q>, Error> {
        Checked(self.0.adjoint(&resources.context(), &self.1).map(|adjoint| AnyRanked(Some(adjoint), PhantomData)))
    }
}
