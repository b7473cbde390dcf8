//! New arrays.

use super::Cuda;
use super::arrays::Merged;
use crate::DeviceArray;
use crate::array::dimension;
use einsmith_runtime::array::shape::{Dim, HasRank};
use einsmith_runtime::array::{Axes, Ranked};
use einsmith_runtime::error::{Checked, Error};
use einsmith_runtime::executor::seam::{Allocate, DefaultArray, ShapedAs};
use einsmith_runtime::ndarray::Dimension;
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::typed::element::Element;
use einsmith_runtime::typed::label::Labels;
use einsmith_runtime::typed::result::{Nameable, ResultType};
use einsmith_runtime::typed::steps::Model;

impl<L: Labels<Shape: Ranked>, const RANK: usize> DefaultArray<L, RANK> for Cuda {
    type Of<T: Scalar> = DeviceArray<T, <L::Shape as Ranked>::Dimension>;
}

impl<T: Scalar, D: Axes<Shape: HasRank<RANK>>, const RANK: usize> Nameable<RANK> for DeviceArray<T, D> {
    type Element = T;
}

impl<T: Scalar, D: Dimension, L: Labels, const RANK: usize> Allocate<ResultType<DeviceArray<T, D>, RANK>, L> for Cuda {
    type Output = Checked<DeviceArray<T, D>, Error>;

    fn new_array(&self, _: ResultType<DeviceArray<T, D>, RANK>, labels: L) -> Self::Output {
        let shape = dimension(labels.dims().as_ref().iter().map(|dim| dim.extent));
        Checked(self.queue().card().and_then(|card| DeviceArray::zeros(card, shape)))
    }
}

impl<Type, Variable, L> Allocate<ShapedAs<Type, Variable>, L> for Cuda
where
    Self: Allocate<Type, L>,
{
    type Output = <Self as Allocate<Type, L>>::Output;

    fn new_array(&self, shaped: ShapedAs<Type, Variable>, labels: L) -> Self::Output {
        self.new_array(shaped.0, labels)
    }
}

impl<X: Scalar, D: Dimension> Model for DeviceArray<X, D> {
    type Element = X;
    type Of<T: Scalar> = DeviceArray<T, D>;
    type Blank<T: Scalar, const R: usize> = Merged<DeviceArray<T, D>>;
    type Refusal = Error;

    fn blank_like<T: Scalar, const R: usize>(
        &self,
        element: Element<T>,
        labels: impl Labels<Dims = [Dim; R]>,
    ) -> Checked<Self::Blank<T, R>, Error> {
        Checked(self.zeros_like(element).0.map(|array| Merged::of_new(array, &labels.dims())))
    }

    fn zeros_like<T: Scalar>(&self, _: Element<T>) -> Checked<DeviceArray<T, D>, Error> {
        Checked(DeviceArray::zeros(&self.storage.card, dimension(self.shape().iter().copied())))
    }
}
