//! Singular values, eigenvalues, and functions of them.

use crate::blocks::{Arrow, Elements, Stored, Structure, Total, each_index, float_of};
use crate::charge::Charge;
use crate::leg::Leg;
use einsmith_runtime::error::Checked;
use einsmith_runtime::ndarray::Array1;
use einsmith_runtime::scalar::float::Float;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

/// A vector along a leg, such as singular values. It has no arrow and carries no charge.
///
/// It may be a factor or a divisor on the label of that leg, and functions apply to it. It dereferences to the slice of
/// its elements, sector by sector.
#[derive(Clone)]
pub struct LegVector<T, Q> {
    /// As in a `BlockTensor`.
    pub(crate) stored: Option<Stored>,
    types: PhantomData<fn() -> (T, Q)>,
}

impl<T, Q> LegVector<T, Q> {
    pub(crate) fn of(stored: Option<Stored>) -> Self {
        Self { stored, types: PhantomData }
    }

    pub(crate) fn stored(&self) -> &Stored {
        self.stored.as_ref().expect("a statement writes its result")
    }
}

impl<T: Float, Q: Charge> LegVector<T, Q> {
    /// The vector along `leg` whose element at each dense index is `element` of that.
    ///
    /// # Panics
    ///
    /// If there is no memory for it.
    #[track_caller]
    pub fn from_fn(leg: &Leg<Q>, mut element: impl FnMut(usize) -> T) -> Self {
        let legs = vec![leg.untyped.with_arrows(&mut |_| Arrow::Neither)];
        let structure = Checked(Structure::full(legs, Total::new(Q::ZERO))).or_panic();
        let mut elements = Checked(Elements::zeros(float_of::<T>(), structure.table.size())).or_panic();
        let mut places = elements.typed_mut().iter_mut();
        each_index(&structure, &mut |index| *places.next().expect("each element has a place") = element(index[0]));
        Self::of(Some(Stored::new(structure, elements)))
    }

    /// Its leg, as a ket.
    pub fn leg(&self) -> Leg<Q> {
        Leg::of(self.stored().structure.legs[0].with_arrows(&mut |_| Arrow::Ket))
    }

    /// The dense array.
    pub fn to_dense(&self) -> Array1<T> {
        Checked(self.stored().to_dense()).or_panic().into_typed().into()
    }

    /// The root of the sum of the squared magnitudes of the elements.
    pub fn norm(&self) -> T::Real {
        self.stored().elements.norm(self.iter().fold(T::Real::default(), |sum, element| sum + element.norm_sqr()))
    }
}

impl<T: Float, Q> Deref for LegVector<T, Q> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.stored().elements.typed()
    }
}

impl<T: Float, Q> DerefMut for LegVector<T, Q> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.stored.as_mut().expect("a statement writes its result").elements_mut().typed_mut()
    }
}

impl<T: Float, Q: Charge> fmt::Debug for LegVector<T, Q> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("LegVector").field("sectors", &self.leg().sectors()).field("elements", &&**self).finish()
    }
}
