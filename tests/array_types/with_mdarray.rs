use crate::{a, ab, b};
use einsmith::{tensor, try_tensor};
use mdarray::{Array, Const, DArray};

fn matrix(rows: usize, columns: usize, element: impl Fn(usize, usize) -> f64) -> DArray<f64, 2> {
    DArray::<f64, 2>::from_fn([rows, columns], |at| element(at[0], at[1]))
}

#[test]
fn constant_run_time_and_unknown_ranks() {
    let left = Array::from_fn((Const::<2>, Const::<3>), |at| a(at[0], at[1]));
    let (right, expected) = (matrix(3, 4, b).into_dyn(), matrix(2, 4, |i, j| ab(i, j, 3)));
    assert_eq!(tensor!([i,j]: DArray<_, 2> = left[i,k] * right[k,j]), expected);
    assert_eq!(tensor!([i,j]: Array<_> = left[i,k] * right[k,j]), expected);
    assert_eq!(tensor!([i,j]: Array<_, (Const<2>, usize)> = left[i,k] * right[k,j]), expected);
    assert_eq!(tensor!([i,j]: Array<_, (Const<2>, Const<4>)> = left[i,k] * right[k,j]), expected);
    assert_eq!(try_tensor!(sum[k](right[k])).unwrap_err().to_string(), "`right` has rank 2 but is given 1 label");
}

#[test]
fn strided_views() {
    let (transposed, right) = (matrix(7, 5, |k, i| a(i, k)), matrix(7, 6, b));
    let mut frame = matrix(7, 8, |_, _| -1.0);
    tensor! { frame.view_mut(1..6, 2..)[i,j] = transposed.transpose()[i,k] * right[k,j]; }
    assert_eq!(frame, matrix(7, 8, |i, j| if (1..6).contains(&i) && j >= 2 { ab(i - 1, j - 2, 7) } else { -1.0 }));
}

#[test]
fn a_constant_result_is_compared_with_run_time_extents() {
    let long = [1.0; 4].as_slice();
    let error = try_tensor!([i]: Array<_, (Const<3>,)> = long[i]).unwrap_err();
    assert_eq!(error.to_string(), "label `i` has extent 4 in `long` (axis 0) but 3 in `the result` (axis 0)");
}
