//! New tensors. Each starts with no legs, and takes them from the terms that it is given.

use super::Symmetric;
use super::arrays::Operand;
use super::holders::{Class, Holder, HolderMut, Merged, Owned};
use super::refusals::Leads;
use crate::blocks::{Elements, Stored, float_of};
use crate::charge::Charge;
use crate::{BlockTensor, LegVector};
use einsmith_runtime::array::shape::Dim;
use einsmith_runtime::error::Checked;
use einsmith_runtime::executor::seam::{Allocate, DefaultArray, Mirror, ShapedAs};
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::scalar::float::Float;
use einsmith_runtime::typed::element::Element;
use einsmith_runtime::typed::label::{AnyLabel, Labels};
use einsmith_runtime::typed::result::{Nameable, ResultType};
use einsmith_runtime::typed::steps::Model;

impl<Q: Charge, L: Labels<Head: AnyLabel<Extent: Class + Leads<RANK>>>, const RANK: usize> DefaultArray<L, RANK>
    for Symmetric<'_, Q>
{
    type Of<T: Scalar> = <<L::Head as AnyLabel>::Extent as Class>::Tensor<T, Q, RANK>;
}

impl<Q, A: Holder<Charge = Q> + Owned, L, const RANK: usize> Allocate<ResultType<A, RANK>, L> for Symmetric<'_, Q> {
    type Output = Checked<A>;

    fn new_array(&self, _: ResultType<A, RANK>, _: L) -> Checked<A> {
        Checked(Ok(A::new(None)))
    }
}

/// Zeros with the legs and the total of `like`. A vector has all its blocks.
fn stored_zeros<A: Holder>(like: &Option<Stored>) -> crate::blocks::Result<Option<Stored>> {
    let zeros = |Stored { structure, .. }: &Stored| match structure.is_graded() {
        true => structure.with_blocks([]).map(|empty| Stored::new(empty, Elements::empty(float_of::<A::Element>()))),
        false => Stored::zeros(structure.clone(), float_of::<A::Element>()),
    };
    like.as_ref().map(zeros).transpose()
}

/// The same as a new tensor.
pub(super) fn zeros_like<A: Holder + Owned>(like: &Option<Stored>) -> crate::blocks::Result<A> {
    stored_zeros::<A>(like).map(A::new)
}

impl<Q, Adjoint: HolderMut, Value: Holder> Mirror<Adjoint, Value> for Symmetric<'_, Q> {
    fn mirror(&self, adjoint: &mut Adjoint, value: &Value) {
        *adjoint.held_mut() = Checked(stored_zeros::<Adjoint>(value.held())).or_panic();
    }
}

impl<Q, A: Holder<Charge = Q> + Owned, X, C, Extents, L, const RANK: usize>
    Allocate<ShapedAs<ResultType<A, RANK>, &Operand<'_, X, Q, C, Extents>>, L> for Symmetric<'_, Q>
{
    type Output = Checked<A, einsmith_runtime::error::Error>;

    fn new_array(&self, shaped: ShapedAs<ResultType<A, RANK>, &Operand<'_, X, Q, C, Extents>>, _: L) -> Self::Output {
        Checked(zeros_like(shaped.1.stored))
    }
}

macro_rules! models {
    ($([$($generics:tt)*] $type:ty => $of:ty;)*) => {$(
        impl<X: Scalar, Q: Charge, $($generics)*> Model for $type {
            type Element = X;
            type Of<T: Scalar> = $of;
            type Blank<T: Scalar, const N: usize> = Merged<$of>;
            type Refusal = einsmith_runtime::error::Fault;

            fn blank_like<T: Scalar, const N: usize>(
                &self,
                _: Element<T>,
                _: impl Labels<Dims = [Dim; N]>,
            ) -> Checked<Merged<$of>> {
                Checked(Ok(Merged(Owned::new(None))))
            }

            fn zeros_like<T: Scalar>(&self, _: Element<T>) -> Checked<$of> {
                Checked(Ok(Checked(zeros_like(self.held())).or_panic()))
            }

            fn store_like<T: Scalar>(&self, _: Element<T>) -> Checked<$of> {
                Checked(Ok(Owned::new(None)))
            }
        }
    )*};
}

models! {
    [const R: usize] BlockTensor<X, Q, R> => BlockTensor<T, Q, R>;
    [] LegVector<X, Q> => LegVector<T, Q>;
}

impl<T: Float, Q: Charge, const R: usize> Nameable<R> for BlockTensor<T, Q, R> {
    type Element = T;
}

impl<T: Float, Q: Charge> Nameable<1> for LegVector<T, Q> {
    type Element = T;
}
