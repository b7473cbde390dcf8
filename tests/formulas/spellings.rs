//! Formulas as users really write them.

use einsmith::{grad, tensor};
use ndarray::array;

#[test]
fn spacing_commas_and_unicode_change_nothing() {
    let (a, v, n) = ([[1.0, 4.0], [9.0, 16.0]], [1.0, -2.0], 1);
    assert_eq!(tensor!([λ,] = max [β,] (sqrt( a[λ , β ,] ,)) . min(3.5,)), [2.0, 3.5]);
    assert_eq!(tensor!(#[extent(k = 1 + n,)] [i] = sum[k](v[ wrap( i+k*2-{-1i8} ) ]*(#k as f64))), [-2.0, 1.0]);
    assert_eq!(tensor!([i] = if v[i] > -1.0 && !(v[i] >= 2) { v[i] } else { -v[i] } * 2 + 1), [3.0, 5.0]);
    assert_eq!(tensor!([..] = sqrt(a[-1,1] * #delta[1,-2])), [[1.0, 2.0], [3.0, 4.0]]);
    assert_eq!(tensor!([i, i] = abs(v[i])), [[1.0, 0.0], [0.0, 2.0]]);
    assert_eq!(tensor!([i] = 2f64.powf(v[i]) + std::convert::identity::<f64>(v[i])), [3.0, -1.75]);
    assert_eq!(tensor!([wrap, pad] = a[pad, wrap] * 1 + 0), [[1.0, 9.0], [4.0, 16.0]]);
}

#[test]
fn a_users_macro_may_pass_in_the_parts() {
    macro_rules! shifted {
        ($function:path, $array:expr, $shift:expr, $scale:literal) => {
            tensor!([i] = $function($array[wrap(i + $shift)] * $scale) + $function($array[$scale * i]))
        };
    }
    let v = [1.5, 2.5];
    assert_eq!(shifted!(f64::floor, v, 3 - 2, 1), array![3.0, 3.0]);
}

#[test]
fn fields_and_items_are_operands_and_functions() {
    struct Layer {
        weights: Vec<[f64; 2]>,
        activation: Box<dyn Fn(f64) -> f64 + Sync>,
        max: [f64; 2],
    }
    let mut layer = Layer { weights: vec![[1.0, 2.0]], activation: Box::new(|x| x + 1.0), max: [0.0; 2] };
    tensor! { layer.max[i] = (layer.activation)(layer.weights[0][i]) * layer.weights.len() as f64; }
    assert_eq!(layer.max, [2.0, 3.0]);
    assert_eq!(grad!(sum[i](layer.max[i].powi(2)); layer.max).1, [4.0, 6.0]);
}

#[test]
fn a_long_sum_is_still_one_statement() {
    macro_rules! doubled {
        ([] $($terms:tt)*) => { tensor!([i] = $($terms)* 0) };
        ([$step:tt $($steps:tt)*] $($terms:tt)*) => { doubled!([$($steps)*] $($terms)* $($terms)*) };
    }
    let v = ndarray::Array1::from_elem(1300, 0.5);
    assert_eq!(doubled!([1 2 3 4 5] abs(v[i]) +), ndarray::Array1::from_elem(1300, 16.0));
    assert_eq!(doubled!([1 2 3 4 5 6 7 8] v[i] +), ndarray::Array1::from_elem(1300, 128.0));
}
