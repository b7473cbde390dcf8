use crate::{a, ab, b};
use einsmith::num_complex::Complex64;
use einsmith::tensor;
use faer::{Col, Mat, MatRef, Row};

#[test]
fn matrices_columns_and_rows() {
    let (left, right) = (Mat::from_fn(5, 7, a), Mat::from_fn(7, 6, b));
    assert_eq!(tensor!([i,j]: Mat<_> = left[i,k] * right[k,j]), Mat::from_fn(5, 6, |i, j| ab(i, j, 7)));
    let mut column = tensor!([i]: Col<_> = left[i,k] * right.col(2)[k]);
    let mut row = tensor!([j]: Row<_> = left.row(3)[k] * right[k,j]);
    tensor! { column[i] = -column[i]; row[j] = 2 * row[j]; }
    assert_eq!(column, Col::from_fn(5, |i| -ab(i, 2, 7)));
    assert_eq!(row, Row::from_fn(6, |j| 2.0 * ab(3, j, 7)));
}

#[test]
fn reversed_and_transposed_views() {
    let (upside_down, transposed) = (Mat::from_fn(5, 7, |i, k| a(4 - i, k)), Mat::from_fn(6, 7, |j, k| b(k, j)));
    let (left, right) = (upside_down.reverse_rows(), transposed.transpose());
    let mut frame = Mat::from_fn(7, 8, |_, _| -1.0);
    tensor! {
        frame.submatrix_mut(1, 2, 5, 6)[i,j] = left[i,k] * right[k,j];
        frame.submatrix_mut(1, 0, 5, 1).col_mut(0)[i] = left[i,{4}];
        frame.submatrix_mut(0, 2, 1, 6).row_mut(0)[j] = right[{3},j];
    }
    let framed = |i, j| match (i, j) {
        (1..6, 2..) => ab(i - 1, j - 2, 7),
        (1..6, 0) => a(i - 1, 4),
        (0, 2..) => b(3, j - 2),
        _ => -1.0,
    };
    assert_eq!(frame, Mat::from_fn(7, 8, framed));
}

#[test]
#[should_panic(expected = "non-zero extents must fit `isize`")]
fn a_view_too_large_to_index_is_refused() {
    let endless = MatRef::from_repeated_ref(&1.0, usize::MAX, 2);
    tensor!(sum[i,j](endless[i,j]));
}

#[test]
fn adjoints_conjugate_and_diagonals_are_vectors() {
    let element = |i, j| Complex64::new(a(i, j), b(i, j));
    let matrix = Mat::from_fn(5, 3, element);
    let gram = Mat::from_fn(3, 3, |i, j| (0..5).map(|k| element(k, i).conj() * element(k, j)).sum::<Complex64>());
    assert_eq!(tensor!([i,j]: Mat<_> = matrix.adjoint()[i,k] * matrix[k,j]), gram);
    assert_eq!(tensor!([i,j]: Mat<_> = conj(matrix.adjoint()[j,i])), matrix);
    assert_eq!(tensor!(matrix.adjoint()[{1},k] * matrix[k,{2}]), gram[(1, 2)]);
    assert_eq!(tensor!(matrix.col(1).adjoint()[k] * matrix.col(2)[k]), gram[(1, 2)]);
    assert_eq!(tensor!([k]: Col<_> = matrix.diagonal()[k]), Col::from_fn(3, |k| element(k, k)));
}
