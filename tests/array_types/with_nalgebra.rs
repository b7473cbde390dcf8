use crate::{a, ab, b};
use einsmith::num_complex::Complex64;
use einsmith::{tensor, try_tensor};
use nalgebra::{Matrix2x3, Matrix2x4, Matrix3x4, Vector2, Vector3};

#[test]
fn fixed_matrices() {
    let (left, right) = (Matrix2x3::from_fn(a), Matrix3x4::from_fn(b));
    let mut product = tensor!([i,j]: Matrix2x4<_> = left[i,k] * right[k,j]);
    assert_eq!(product, Matrix2x4::from_fn(|i, j| ab(i, j, 3)));
    tensor! { product[i,j] += left[i,k] * right[k,j]; }
    assert_eq!(product, Matrix2x4::from_fn(|i, j| 2.0 * ab(i, j, 3)));
}

#[test]
fn a_column_vector_takes_one_label_or_two() {
    let (matrix, vector) = (Matrix2x3::from_fn(a), Vector3::from_fn(b));
    let expected = Vector2::from_fn(|i, _| ab(i, 0, 3));
    assert_eq!(tensor!([i]: Vector2<_> = matrix[i,k] * vector[k]), expected);
    assert_eq!(tensor!([i,j]: Vector2<_> = matrix[i,k] * vector[k,j]), expected);
    assert_eq!(tensor!(matrix.transpose().column(1)[k] * vector[k]), expected[1]);
    assert_eq!(tensor!(matrix.row(1)[{0},k] * vector[k]), expected[1]);
}

#[test]
fn a_row_takes_one_label_too() {
    let (mut matrix, right) = (Matrix2x3::from_fn(a), Matrix3x4::from_fn(b));
    let row = tensor!([j]: nalgebra::RowVector4<_> = matrix.row(1)[k] * right[k,j]);
    assert_eq!(row, nalgebra::RowVector4::from_fn(|_, j| ab(1, j, 3)));
    tensor! { matrix.row_mut(0)[k] = right[k,{2}]; }
    assert_eq!(matrix, Matrix2x3::from_fn(|i, k| if i == 0 { b(k, 2) } else { a(i, k) }));
}

#[test]
fn a_fixed_result_is_compared_with_run_time_extents() {
    let long = [1.0; 4].as_slice();
    let error = try_tensor!([i]: Vector3<_> = long[i]).unwrap_err();
    assert_eq!(error.to_string(), "label `i` has extent 4 in `long` (axis 0) but 3 in `the result` (axis 0)");
}

#[test]
fn complex_elements() {
    let matrix = Matrix2x3::from_fn(|i, j| Complex64::new(a(i, j), b(i, j)));
    let gram = tensor!([i,j]: nalgebra::Matrix2<_> = matrix[i,k] * conj(matrix[j,k]));
    assert_eq!(gram, matrix * matrix.map(|z| z.conj()).transpose());
}

#[cfg(feature = "alloc")]
#[test]
fn run_time_dimensions_and_strided_views() {
    use nalgebra::{DMatrix, DVector, Matrix3xX};

    let spread = DMatrix::from_fn(9, 21, |i, j| a(i / 2, j / 3));
    let (left, right) = (spread.view_with_steps((0, 0), (5, 7), (1, 2)), DMatrix::from_fn(7, 6, b));
    assert_eq!(tensor!([i,j]: DMatrix<_> = left[i,k] * right[k,j]), DMatrix::from_fn(5, 6, |i, j| ab(i, j, 7)));
    assert_eq!(tensor!([i]: DVector<_> = left[i,k] * right[k,{2}]), DVector::from_fn(5, |i, _| ab(i, 2, 7)));
    assert_eq!(tensor!([j]: DVector<_> = left.row(3)[k] * right[k,j]), DVector::from_fn(6, |j, _| ab(3, j, 7)));
    let top = left.fixed_rows::<3>(0);
    assert_eq!(tensor!([i,j]: Matrix3xX<_> = top[i,k] * right[k,j]), Matrix3xX::from_fn(6, |i, j| ab(i, j, 7)));

    let mut frame = DMatrix::from_element(7, 8, -1.0);
    tensor! { frame.view_mut((1, 2), (5, 6))[i,j] = left[i,k] * right[k,j]; }
    let framed = |i, j| if (1..6).contains(&i) && j >= 2 { ab(i - 1, j - 2, 7) } else { -1.0 };
    assert_eq!(frame, DMatrix::from_fn(7, 8, framed));
}
