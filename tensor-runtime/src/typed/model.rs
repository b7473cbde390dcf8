//! New arrays with the axes of one that exists, whatever its rank.

use super::element::Element;
use super::label::Labels;
use super::result::allocate;
use super::view::Blank;
use crate::array::alike::Alike;
use crate::array::room::Room;
use crate::array::shape::{AnyRank, Dim};
use crate::array::tuples::MAX_RANK;
use crate::error::{Checked, Fault};
use crate::scalar::Scalar;

/// An array that new ones take their axes from.
pub trait Model {
    /// Its own element type.
    type Element;
    /// The new array of `T`s.
    type Of<T: Scalar>;
    /// The same, before a statement has written it under `R` merged labels.
    type Blank<T: Scalar, const R: usize>;
    /// Why there may be none.
    type Refusal;

    /// The result of a statement that has merged the axes into `labels`.
    fn blank_like<T: Scalar, const R: usize>(
        &self,
        element: Element<T>,
        labels: impl Labels<Dims = [Dim; R]>,
    ) -> Checked<Self::Blank<T, R>, Self::Refusal>;

    /// Zeros, for its gradient.
    fn zeros_like<T: Scalar>(&self, element: Element<T>) -> Checked<Self::Of<T>, Self::Refusal>;

    /// Zeros, for a `let` inside `grad!` or its adjoint.
    #[inline]
    fn store_like<T: Scalar>(&self, element: Element<T>) -> Checked<Self::Of<T>, Self::Refusal> {
        self.zeros_like(element)
    }
}

impl<A: Alike + ?Sized> Model for A {
    type Element = A::Element;
    type Of<T: Scalar> = <A as Alike>::Of<T>;
    type Blank<T: Scalar, const R: usize> = Blank<A::Room<T>, AnyRank, R>;
    type Refusal = Fault;

    #[inline]
    fn blank_like<T: Scalar, const R: usize>(
        &self,
        _: Element<T>,
        labels: impl Labels<Dims = [Dim; R]>,
    ) -> Checked<Self::Blank<T, R>> {
        let mut axes = [0; MAX_RANK];
        let axes = &mut axes[..self.rank()];
        axes.iter_mut().enumerate().for_each(|(axis, extent)| *extent = self.extent(axis));
        allocate::<T, _, R>(labels.dims(), |extents| Blank::new(Room::new(axes)?, extents))
    }

    #[inline]
    fn zeros_like<T: Scalar>(&self, _: Element<T>) -> Checked<<A as Alike>::Of<T>> {
        let extents = (0..self.rank()).map(|axis| self.extent(axis).max(1));
        let bytes = extents.fold(size_of::<T>().max(1), usize::saturating_mul);
        Checked(if bytes > isize::MAX as usize {
            Err(Fault::TooLarge)
        } else {
            self.zeros().ok_or(Fault::NoResult(bytes))
        })
    }
}
