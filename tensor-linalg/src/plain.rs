//! Matrices in plain loops, against which tests check gradients and functions.

use crate::element::Element;
use crate::wide::{narrow, widen};
use einsmith_runtime::num_complex::Complex64;
use fastrand::Rng;

/// Row-major.
#[derive(Clone, Debug)]
pub(crate) struct Plain {
    pub rows: usize,
    pub columns: usize,
    pub elements: Vec<Complex64>,
}

impl Plain {
    pub fn from_fn<E: Into<Complex64>>(
        rows: usize,
        columns: usize,
        mut element: impl FnMut(usize, usize) -> E,
    ) -> Self {
        let elements = (0..rows * columns).map(|index| element(index / columns, index % columns).into()).collect();
        Self { rows, columns, elements }
    }

    pub fn of<T: Element>(rows: usize, columns: usize, elements: &[T]) -> Self {
        assert_eq!(elements.len(), rows * columns);
        Self { rows, columns, elements: elements.iter().map(|&element| widen(element)).collect() }
    }

    pub fn diagonal(rows: usize, columns: usize, values: &[f64]) -> Self {
        Self::from_fn(rows, columns, |i, j| if i == j { values[i] } else { 0.0 })
    }

    pub fn identity(side: usize) -> Self {
        Self::diagonal(side, side, &vec![1.0; side])
    }

    /// Its elements are numbers of type `T`.
    pub fn random<T: Element>(rng: &mut Rng, rows: usize, columns: usize) -> Self {
        Self::from_fn(rows, columns, |_, _| widen(narrow::<T>(Complex64::new(rng.f64() - 0.5, rng.f64() - 0.5))))
    }

    /// A product of reflections.
    pub fn unitary<T: Element>(rng: &mut Rng, side: usize) -> Self {
        (0..3).fold(Self::identity(side), |product, _| {
            let normal = Self::random::<T>(rng, side, 1);
            product.plus(-2.0 / normal.dot(&normal), &product.times(&normal).times(&normal.adjoint()))
        })
    }

    pub fn at(&self, row: usize, column: usize) -> Complex64 {
        self.elements[row * self.columns + column]
    }

    pub fn to_vec<T: Element>(&self) -> Vec<T> {
        self.elements.iter().map(|&element| narrow(element)).collect()
    }

    pub fn adjoint(&self) -> Self {
        Self::from_fn(self.columns, self.rows, |i, j| self.at(j, i).conj())
    }

    pub fn times(&self, other: &Self) -> Self {
        assert_eq!(self.columns, other.rows);
        let element = |i, j| (0..self.columns).map(|k| self.at(i, k) * other.at(k, j)).sum::<Complex64>();
        Self::from_fn(self.rows, other.columns, element)
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self::from_fn(self.rows, self.columns, |i, j| self.at(i, j) * factor)
    }

    pub fn plus(&self, factor: f64, other: &Self) -> Self {
        Self::from_fn(self.rows, self.columns, |i, j| self.at(i, j) + other.at(i, j) * factor)
    }

    /// The real part of the inner product.
    pub fn dot(&self, other: &Self) -> f64 {
        self.elements.iter().zip(&other.elements).map(|(a, b)| (a.conj() * b).re).sum()
    }

    /// To within `tolerance` of the largest element expected.
    #[track_caller]
    pub fn assert_near(&self, expected: &Self, tolerance: f64) {
        assert_eq!((self.rows, self.columns), (expected.rows, expected.columns));
        let bound = tolerance * expected.elements.iter().map(|element| element.norm()).fold(0.0, f64::max);
        let is_near = self.elements.iter().zip(&expected.elements).all(|(a, b)| (a - b).norm() <= bound);
        assert!(is_near, "{self:?}\nis not within {bound:e} of\n{expected:?}");
    }

    /// The gradient of `loss` here by central differences, along the parts that `T` has.
    pub fn differences<T: Element>(&self, step: f64, loss: impl Fn(&Self) -> f64) -> Self {
        let parts: &[Complex64] = if T::IS_REAL { &[Complex64::ONE] } else { &[Complex64::ONE, Complex64::I] };
        Self::from_fn(self.rows, self.columns, |i, j| {
            let at = |change: Complex64| {
                let mut moved = self.clone();
                moved.elements[i * self.columns + j] += change;
                loss(&moved)
            };
            parts.iter().map(|part| part * ((at(part * step) - at(part * -step)) / (2.0 * step))).sum::<Complex64>()
        })
    }
}

/// Declares a test for each generic function, which runs it on the types given.
macro_rules! for_types {
    ($($name:ident: $([$($type:ty),+]),+;)*) => {
        mod each_type {
            use super::*;
            $(#[test]
            fn $name() {
                $(super::$name::<$($type),+>();)+
            })*
        }
    };
}
pub(crate) use for_types;
