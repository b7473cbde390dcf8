//! Every kind of operand, built from row-major values and read back.

use fastrand::Rng;
use ndarray::{Array, ArrayD, ArrayViewD, Axis, Dimension, Slice};
use num_complex::{Complex32, Complex64};
use std::ops::{Add, Div, Mul, Neg};

pub trait Element: Copy + PartialEq {
    fn narrow(value: Complex64) -> Self;
    fn widen(self) -> Complex64;
}

pub trait Container {
    fn new(shape: &[usize], values: &[Complex64], rng: &mut Rng) -> Self;
    fn into_values(self, shape: &[usize]) -> Vec<Complex64>;
}

/// A user's number, which takes the routes for any scalar.
#[derive(Clone, Copy, PartialEq)]
pub struct Own(f64);

macro_rules! own_operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Own {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

own_operators!(Add add, Mul mul, Div div);

impl Neg for Own {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl einsmith::Scalar for Own {
    type Real = Self;

    fn zero() -> Self {
        Self(0.0)
    }
    fn one() -> Self {
        Self(1.0)
    }
    fn conj(self) -> Self {
        self
    }
    fn from_real(real: Self) -> Self {
        real
    }
    fn real(self) -> Self {
        self
    }
}

impl einsmith::FromInteger for Own {
    fn from_integer(literal: u128) -> Self {
        Self(literal as f64)
    }
}

impl einsmith::FromFloat for Own {
    fn from_float(literal: f64) -> Self {
        Self(literal)
    }
}

macro_rules! elements {
    ($($type:ty: |$value:ident| $narrow:expr, $widen:expr;)*) => {$(
        impl Element for $type {
            fn narrow($value: Complex64) -> Self {
                $narrow
            }
            fn widen(self) -> Complex64 {
                let $value = self;
                $widen
            }
        }

        impl Container for $type {
            fn new(_: &[usize], values: &[Complex64], _: &mut Rng) -> Self {
                Self::narrow(values[0])
            }
            fn into_values(self, shape: &[usize]) -> Vec<Complex64> {
                assert!(shape.is_empty());
                vec![self.widen()]
            }
        }
    )*};
}

elements! {
    f32: |value| value.re as f32, f64::from(value).into();
    f64: |value| value.re, value.into();
    i64: |value| value.re as i64, (value as f64).into();
    Own: |value| Own(value.re), value.0.into();
    Complex32: |value| Complex32::new(value.re as f32, value.im as f32), Complex64::new(value.re.into(), value.im.into());
    Complex64: |value| value, value;
}

fn item<X: Container>(index: usize, shape: &[usize], values: &[Complex64], rng: &mut Rng) -> X {
    X::new(&shape[1..], &values[index * values.len() / shape[0]..(index + 1) * values.len() / shape[0]], rng)
}

impl<X: Container, const N: usize> Container for [X; N] {
    fn new(shape: &[usize], values: &[Complex64], rng: &mut Rng) -> Self {
        std::array::from_fn(|index| item(index, shape, values, rng))
    }

    fn into_values(self, shape: &[usize]) -> Vec<Complex64> {
        Vec::from(self).into_values(shape)
    }
}

impl<X: Container> Container for Vec<X> {
    fn new(shape: &[usize], values: &[Complex64], rng: &mut Rng) -> Self {
        (0..shape[0]).map(|index| item(index, shape, values, rng)).collect()
    }

    fn into_values(self, shape: &[usize]) -> Vec<Complex64> {
        assert_eq!(self.len(), shape[0]);
        let mut values = Vec::new();
        for item in self {
            values.extend(item.into_values(&shape[1..]));
        }
        values
    }
}

/// Fills the memory between an array's elements: a result that reads it is far off.
const GAP: Complex64 = Complex64::new(1e9, 0.0);

/// Where an array lies in a larger row-major one: row-major at times, otherwise with its axes in any order, some reversed
/// and some with gaps.
pub struct Scrambling {
    pub padded: Vec<usize>,
    /// For each axis of the larger array.
    pub steps: Vec<isize>,
    /// The place of each axis among those.
    pub places: Vec<usize>,
}

impl Scrambling {
    pub fn draw(shape: &[usize], rng: &mut Rng) -> Self {
        let mut order: Vec<_> = (0..shape.len()).collect();
        let mut steps = vec![1; shape.len()];
        if rng.u8(..3) > 0 {
            rng.shuffle(&mut order);
        }
        if rng.bool() {
            steps.fill_with(|| [1, 1, 1, -1, 2, -2][rng.usize(..6)]);
        }
        Self {
            padded: order.iter().map(|&axis| shape[axis] * isize::unsigned_abs(steps[axis])).collect(),
            steps: order.iter().map(|&axis| steps[axis]).collect(),
            places: (0..shape.len()).map(|axis| order.iter().position(|&own| own == axis).unwrap()).collect(),
        }
    }

    /// The array inside `larger`.
    pub fn part<T>(&self, mut larger: ArrayD<T>) -> ArrayD<T> {
        for (axis, &step) in self.steps.iter().enumerate() {
            larger.slice_axis_inplace(Axis(axis), Slice::new(0, None, step));
        }
        larger.permuted_axes(&*self.places)
    }

    pub fn filled<T: Element>(&self, values: &[Complex64]) -> ArrayD<T> {
        let mut array = self.part(ArrayD::from_elem(&*self.padded, T::narrow(GAP)));
        array.iter_mut().zip(values).for_each(|(element, &value)| *element = T::narrow(value));
        array
    }
}

fn scrambled<T: Element>(shape: &[usize], values: &[Complex64], rng: &mut Rng) -> ArrayD<T> {
    Scrambling::draw(shape, rng).filled(values)
}

pub fn unscrambled<T: Element>(array: ArrayD<T>, shape: &[usize]) -> Vec<Complex64> {
    assert_eq!(array.shape(), shape);
    let values: Vec<_> = array.iter().map(|element| element.widen()).collect();
    let written = array.into_raw_vec_and_offset().0.into_iter().filter(|&element| element != T::narrow(GAP)).count();
    assert_eq!(written, values.len(), "the gaps between elements must stay as they were");
    values
}

impl<T: Element, D: Dimension> Container for Array<T, D> {
    fn new(shape: &[usize], values: &[Complex64], rng: &mut Rng) -> Self {
        scrambled(shape, values, rng).into_dimensionality().unwrap()
    }

    fn into_values(self, shape: &[usize]) -> Vec<Complex64> {
        unscrambled(self.into_dyn(), shape)
    }
}

/// An array whose first axis has a stride of zero.
pub struct Repeated<T> {
    item: ArrayD<T>,
    shape: Vec<usize>,
}

impl<T> Repeated<T> {
    pub fn view(&self) -> ArrayViewD<'_, T> {
        self.item.broadcast(&*self.shape).unwrap()
    }
}

impl<T: Element> Container for Repeated<T> {
    fn new(shape: &[usize], values: &[Complex64], rng: &mut Rng) -> Self {
        Self { item: scrambled(shape.get(1..).unwrap_or(&[]), values, rng), shape: shape.to_vec() }
    }

    fn into_values(self, _: &[usize]) -> Vec<Complex64> {
        self.view().iter().map(|element| element.widen()).collect()
    }
}
