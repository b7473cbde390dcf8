//! Gradients against central differences.
#![allow(dead_code, unused_imports, unused_macros, reason = "each test uses a part")]

use ndarray::{Array, Dimension};
use num_complex::{Complex64, ComplexFloat};

/// Compares `gradient` with the slopes of `value` along each real direction.
#[track_caller]
pub fn assert_slopes<T, D: Dimension>(
    x: &Array<T, D>,
    gradient: &Array<T, D>,
    units: &[T],
    value: impl Fn(&Array<T, D>) -> f64,
) where
    T: ComplexFloat<Real = f64> + std::ops::Mul<f64, Output = T>,
{
    assert_eq!(x.shape(), gradient.shape());
    for (place, &slope) in gradient.iter().enumerate() {
        for &unit in units {
            let moved = |step: f64| {
                let mut x = x.clone();
                x.iter_mut().skip(place).take(1).for_each(|element| *element = *element + unit * step);
                value(&x)
            };
            let (expected, got) = ((moved(1e-6) - moved(-1e-6)) / 2e-6, (slope * unit.conj()).re());
            assert!((got - expected).abs() < 1e-6 * (1.0 + expected.abs()), "element {place}: {got} is not {expected}");
        }
    }
}

/// Gives a closure the type of its argument.
pub fn closure<X, F: Fn(&X) -> f64>(_: &X, closure: F) -> F {
    closure
}

/// Checks the value and the gradient for `$x`, from `grad!` and from a tape.
macro_rules! check {
    ($x:ident, $units:expr, $($statements:tt)*) => {{
        let plain = crate::slopes::closure(&$x, |$x| num_complex::Complex64::from(einsmith::tensor!($($statements)*)).re);
        let (value, gradient) = einsmith::grad!($($statements)*; $x);
        let (tape, start) = (einsmith::Tape::new(), &$x);
        let $x = tape.variable($x.clone());
        let loss = einsmith::tensor!(#![tape(&tape)] $($statements)*);
        for (value, gradient) in [(value, &gradient), (*loss.value(), tape.gradients(&loss).of(&$x))] {
            crate::slopes::assert_slopes(start, gradient, &$units, plain);
            assert!((num_complex::Complex64::from(value).re - plain(start)).abs() < 1e-10);
        }
    }};
}

pub(crate) use check;

pub const REAL: [f64; 1] = [1.0];
pub const COMPLEX: [Complex64; 2] = [Complex64::ONE, Complex64::I];
