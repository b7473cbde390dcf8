use einsmith::num_complex::Complex;
use einsmith::{Field, tensor};
use num_dual::{Dual, Dual2_64, Dual64};

const MATRIX: [[f64; 2]; 2] = [[2.0, 3.0], [5.0, 7.0]];

/// With `MATRIX`, this is `(2 x^2 + 8 x y + 7 y^2) / 4`.
fn quadratic<T: Field + From<f64>>(x: T, y: T) -> T {
    let (m, v) = (MATRIX.map(|row| row.map(T::from)), vec![x, y]);
    tensor!(0.5 * v[i] * m[i,j] * v[j] / 2)
}

#[test]
fn first_and_second_derivatives() {
    let first = quadratic(Dual64::new(3.0, 1.0), Dual64::from(2.0));
    assert_eq!((first.re, first.eps), (23.5, 7.0));
    let second = quadratic(Dual2_64::from(3.0), Dual2_64::new(2.0, 1.0, 0.0));
    assert_eq!((second.re, second.v1, second.v2), (23.5, 13.0, 3.5));
}

#[test]
fn nested_duals_give_a_mixed_derivative() {
    let x = Dual::new(Dual64::new(3.0, 1.0), Dual64::from(0.0));
    let y = Dual::new(Dual64::from(2.0), Dual64::from(1.0));
    assert_eq!(quadratic(x, y).eps.eps, 2.0);
}

#[test]
fn complex_duals_differentiate_a_norm() {
    let z: &[_] = &[Complex::new(Dual64::from(1.0), Dual64::new(3.0, 1.0)), Complex::from(Dual64::new(5.0, 1.0))];
    let weights = [Dual64::from(1.0), Dual64::from(10.0)];
    let norm = tensor!(sum[i](conj(z[i]) * weights[i] * z[i]) / 2);
    assert_eq!((norm.re.re, norm.re.eps, norm.im.re, norm.im.eps), (130.0, 53.0, 0.0, 0.0));
}

#[cfg(feature = "nalgebra-0_35")]
#[test]
fn vector_duals_give_a_gradient() {
    let point = nalgebra::Vector2::new(3.0, 2.0);
    let (value, gradient) = num_dual::gradient(|v| quadratic(v[0], v[1]), &point);
    assert_eq!((value, gradient), (23.5, nalgebra::Vector2::new(7.0, 13.0)));
}
