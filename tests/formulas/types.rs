//! Arrays of nested arrays, generic ranks, and `Float`.

use crate::support::{assert_each, assert_near, complex, real, sum};
use einsmith::{Field, Float, grad, tensor, try_tensor};
use ndarray::{Array, Array1, Array2, ArrayRef, Dimension, array, s};

#[test]
fn an_ndarray_of_nested_arrays_has_all_their_axes() {
    let values = real((4, 6, 2, 3));
    let field = Array2::from_shape_fn((4, 6), |(x, y)| [0, 1].map(|i| [0, 1, 2].map(|j| values[[x, y, i, j]])));
    let (strided, mut gram) = (field.slice(s![..;-1, ..;2]), Array2::from_elem((4, 3), [[0.0; 2]; 2]));
    tensor! { gram[x,y,i,j] = strided[x,y,i,k] * strided[x,y,j,k]; }
    let flat = tensor!([x,y,i,j] = gram[x,y,i,j]);
    assert_each(&flat, &[4, 3, 2, 2], |(x, y, i, j)| {
        sum(3, |k| values[[3 - x, 2 * y, i, k]] * values[[3 - x, 2 * y, j, k]])
    });
    assert_eq!(tensor!([..] = field[..]), values);
}

fn normalised<T: Float, D: Dimension>(x: &Array<T, D>) -> (Array<T, D>, T::Real) {
    let (norm, mut sum) = (tensor!(sum[..](norm_sqr(x[..]))).sqrt(), Array::zeros(x.raw_dim()));
    tensor! { sum[..] += x[..] / norm; }
    (tensor!([..] = sum[..] * 1), norm)
}

fn trace<T: Field, D: Dimension>(a: &ArrayRef<T, D>) -> Result<T, einsmith::Error> {
    try_tensor!(a[i,i])
}

#[test]
fn the_dimension_type_may_be_generic() {
    let z = complex((3, 4, 5));
    let (unit, norm) = normalised(&z);
    assert_near(norm, z.mapv(|z| z.norm_sqr()).sum().sqrt());
    assert_each(&unit, &[3, 4, 5], |at| z[at] / norm);
    assert_eq!(normalised(&array![3f32, 4.0]), (array![0.6, 0.8], 5.0));
    assert_eq!(trace(&Array2::<f64>::eye(3)), Ok(3.0));
    assert_eq!(trace(&z).unwrap_err().to_string(), "`a` has rank 3 but is given 2 labels");
}

fn log_sum_exp<T: Float>(x: &[T]) -> (T, Array1<T>) {
    grad!(let top = max[i](x[i]); top + ln(sum[i](exp(x[i] - top))); x)
}

fn everything<T: Float>(x: &[T]) -> T {
    tensor!(sum[i](
        sin(x[i])
            + cos(x[i]) * tanh(x[i])
            + sqrt(x[i]).powf(x[i])
            + recip(x[i]).powi(2)
            + max(abs(x[i]), im(x[i]) + x[i].re)
    ))
}

fn real_operator<R: Field, T: Field<Real = R>>(h: &[[R; 2]; 2], psi: &[T; 2]) -> [T; 2] {
    tensor!([i] = h[i,j] * psi[j] + psi[i] * h[i,i] - psi[i])
}

#[test]
fn float_alone_allows_every_built_in_function() {
    let (value, gradient) = log_sum_exp(&[0.0, 3f64.ln()]);
    assert_near(value, 4f64.ln());
    assert_each(&gradient, &[2], |i| [0.25, 0.75][i]);
    let x = 0.7f64;
    let expected = x.sin() + x.cos() * x.tanh() + x.sqrt().powf(x) + x.powi(-2) + x;
    assert_near(everything(&[x]), expected);
    assert_near(everything(&[num_complex::Complex64::from(x)]), expected.into());
    let i = num_complex::Complex64::I;
    assert_eq!(real_operator(&[[1.0, 2.0], [0.0, 3.0]], &[i, i]), [3.0 * i, 5.0 * i]);
}
