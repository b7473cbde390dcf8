//! Device arrays of any strides.

use crate::arrays::{Container, Element, Scrambling, unscrambled};
use crate::support::upload;
use einsmith::Scalar;
use einsmith::cuda::{DeviceArray, DeviceView, DeviceViewMut};
use fastrand::Rng;
use ndarray::{Array, Dimension, ShapeError, Slice, SliceArg, SliceInfo, SliceInfoElem};
use num_complex::Complex64;

/// A larger array, and where the one under test lies in it.
pub struct Scrambled<T, D>(DeviceArray<T, D>, Scrambling);

type Steps<D> = SliceInfo<Vec<SliceInfoElem>, D, D>;

impl<T: Scalar, D: Dimension> Scrambled<T, D>
where
    Steps<D>: SliceArg<D, OutDim = D> + TryFrom<Vec<SliceInfoElem>, Error = ShapeError>,
{
    fn steps_and_places(&self) -> (Steps<D>, D) {
        let steps = Vec::from_iter(self.1.steps.iter().map(|&step| Slice::new(0, None, step).into()));
        let mut places = D::zeros(steps.len());
        places.slice_mut().copy_from_slice(&self.1.places);
        (steps.try_into().unwrap(), places)
    }

    pub fn view(&self) -> DeviceView<'_, T, D> {
        let (steps, places) = self.steps_and_places();
        self.0.slice(steps).permuted_axes(places)
    }

    pub fn view_mut(&mut self) -> DeviceViewMut<'_, T, D> {
        let (steps, places) = self.steps_and_places();
        self.0.slice_mut(steps).permuted_axes(places)
    }
}

impl<T: Element + Scalar, D: Dimension> Container for Scrambled<T, D> {
    fn new(shape: &[usize], values: &[Complex64], rng: &mut Rng) -> Self {
        let scrambling = Scrambling::draw(shape, rng);
        let larger = Array::from_shape_vec(&*scrambling.padded, scrambling.filled(values).into_raw_vec_and_offset().0);
        Self(upload(&larger.unwrap().into_dimensionality().unwrap()), scrambling)
    }

    fn into_values(self, shape: &[usize]) -> Vec<Complex64> {
        unscrambled(self.1.part(self.0.download().unwrap().into_dyn()), shape)
    }
}

impl<T: Element + Scalar, D: Dimension> Container for DeviceArray<T, D> {
    fn new(shape: &[usize], values: &[Complex64], rng: &mut Rng) -> Self {
        upload(&<Array<T, D> as Container>::new(shape, values, rng))
    }

    fn into_values(self, shape: &[usize]) -> Vec<Complex64> {
        self.download().unwrap().into_values(shape)
    }
}
