//! The device, random arrays, and the comparison of a statement with the same one on the host.

use einsmith::Scalar;
use einsmith::cuda::{Device, DeviceArray};
use ndarray::{Array, ArrayRef, Dimension, IntoDimension};
use num_complex::{Complex32, Complex64};
use std::cell::RefCell;

thread_local! {
    static GPU: Device = Device::new(0).expect("these tests need a card, or the stand-in of `.ci/cuda`");
    static RANDOM: RefCell<fastrand::Rng> = const { RefCell::new(fastrand::Rng::with_seed(15)) };
}

pub fn gpu() -> Device {
    GPU.with(Device::clone)
}

pub fn upload<T: Scalar, D: Dimension>(array: &ArrayRef<T, D>) -> DeviceArray<T, D> {
    gpu().upload(array).unwrap()
}

pub fn drawn<T, Shape: IntoDimension>(
    shape: Shape,
    mut element: impl FnMut(&mut fastrand::Rng) -> T,
) -> Array<T, Shape::Dim> {
    RANDOM.with_borrow_mut(|random| Array::from_shape_simple_fn(shape.into_dimension(), || element(random)))
}

pub fn real<Shape: IntoDimension>(shape: Shape) -> Array<f64, Shape::Dim> {
    drawn(shape, |random| 2.0 * random.f64() - 1.0)
}

pub fn complex<Shape: IntoDimension>(shape: Shape) -> Array<Complex64, Shape::Dim> {
    drawn(shape, |random| Complex64::new(2.0 * random.f64() - 1.0, 2.0 * random.f64() - 1.0))
}

pub fn single<Shape: IntoDimension>(shape: Shape) -> Array<f32, Shape::Dim> {
    real(shape).mapv(|value| value as f32)
}

pub fn single_complex<Shape: IntoDimension>(shape: Shape) -> Array<Complex32, Shape::Dim> {
    complex(shape).mapv(|value| Complex32::new(value.re as f32, value.im as f32))
}

/// One array or number of a result.
pub struct Part {
    element: &'static str,
    shape: Vec<usize>,
    values: Vec<Complex64>,
    /// The error allowed, as a share of the largest finite value.
    precision: f64,
}

/// What a statement gives, on either side.
pub trait Outcome {
    fn parts(&self) -> Vec<Part>;
}

pub trait Number: Scalar {
    const PRECISION: f64;

    fn widened(self) -> Complex64;
}

fn part<T: Number>(shape: &[usize], values: impl Iterator<Item = T>) -> Vec<Part> {
    let (element, values) = (std::any::type_name::<T>(), values.map(T::widened).collect());
    vec![Part { element, shape: shape.to_vec(), values, precision: T::PRECISION }]
}

macro_rules! numbers {
    ($($($type:ty),+: $precision:expr, $widened:expr;)*) => {$($(
        impl Number for $type {
            const PRECISION: f64 = $precision;

            fn widened(self) -> Complex64 {
                $widened(self)
            }
        }

        impl Outcome for $type {
            fn parts(&self) -> Vec<Part> {
                part(&[], [*self].into_iter())
            }
        }
    )+)*};
}

numbers! {
    f64, Complex64: 1e-12, Complex64::from;
    f32: 1e-4, |value| f64::from(value).into();
    Complex32: 1e-4, |value: Complex32| Complex64::new(value.re.into(), value.im.into());
    u8, i32, i64, usize: 0.0, |value| (value as f64).into();
}

impl<T: Number, D: Dimension> Outcome for Array<T, D> {
    fn parts(&self) -> Vec<Part> {
        part(self.shape(), self.iter().copied())
    }
}

impl<T: Number, D: Dimension> Outcome for DeviceArray<T, D> {
    fn parts(&self) -> Vec<Part> {
        self.download().unwrap().parts()
    }
}

macro_rules! tuples {
    ($($($name:ident $place:tt)*;)*) => {$(
        impl<$($name: Outcome),*> Outcome for ($($name),*) {
            fn parts(&self) -> Vec<Part> {
                [$(self.$place.parts()),*].into_iter().flatten().collect()
            }
        }
    )*};
}

tuples!(A 0 B 1; A 0 B 1 C 2; A 0 B 1 C 2 D 3;);

#[track_caller]
pub fn assert_same(got: &impl Outcome, expected: &impl Outcome) {
    let (got, expected) = (got.parts(), expected.parts());
    assert_eq!(got.len(), expected.len());
    for (got, expected) in got.iter().zip(&expected) {
        assert_eq!((got.element, &got.shape), (expected.element, &expected.shape));
        let size = expected.values.iter().map(|value| value.norm()).filter(|size| size.is_finite()).fold(0.0, f64::max);
        for (place, (own, other)) in got.values.iter().zip(&expected.values).enumerate() {
            let is_same =
                own == other || own.is_nan() && other.is_nan() || (own - other).norm() <= got.precision * size;
            assert!(is_same, "element {place} of the shape {:?} is {own}, not {other}", got.shape);
        }
    }
}

/// Evaluates an expression, and again once the arrays named have been uploaded. Those after `->` are written, and are the result.
macro_rules! as_on_host {
    ($($read:ident),* => $value:expr) => {{
        let expected = $value;
        $(let $read = $crate::support::upload(&$read);)*
        $crate::support::assert_same(&$value, &expected);
    }};
    ($($read:ident),* -> $written:ident => $statement:expr) => {{
        let expected = {
            let mut $written = $written.clone();
            $statement;
            $written
        };
        $(let $read = $crate::support::upload(&$read);)*
        let mut $written = $crate::support::upload(&$written);
        $statement;
        $crate::support::assert_same(&$written, &expected);
    }};
}
pub(crate) use as_on_host;
