//! The same contractions as `ndarray` matrix products, arranged so that nothing is ever permuted.

use crate::contractions::{Contractions, Environment, Operator, Pair, Site};
use einsmith::ndarray::linalg::general_mat_mul;
use einsmith::ndarray::{Array, Array2, Array3, ArrayView2, Dimension};

pub struct ByHand;

impl Contractions for ByHand {
    fn join(first: &Site, second: &Site) -> Pair {
        let ((a, _, c), b) = (first.dim(), second.dim().2);
        rows(first, a * 2).dot(&rows(second, c)).into_shape_with_order((a, 2, 2, b)).unwrap()
    }

    fn apply(l: &Environment, w: &Operator, r: &Environment, psi: &Pair) -> Pair {
        let ((a, _, _, b), w) = (psi.dim(), operator_matrix(w));
        let axpqd = rows(l, a * 5).dot(&rows(psi, a));
        let asyqd = times_each(w.view(), &axpqd, a);
        let astzd = times_each(w.view(), &asyqd, a * 2);
        rows(&astzd, a * 4).dot(&rows(r, b).t()).into_shape_clone(psi.dim()).unwrap()
    }

    fn grow_left(l: &Environment, w: &Operator, site: &Site) -> Environment {
        let (a, _, b) = site.dim();
        let axpd = rows(l, a * 5).dot(&rows(site, a));
        let asyd = times_each(operator_matrix(w).view(), &axpd, a);
        rows(site, a * 2).t().dot(&rows(&asyd, a * 2)).into_shape_clone((b, 5, b)).unwrap()
    }

    fn grow_right(r: &Environment, w: &Operator, site: &Site) -> Environment {
        let (a, _, b) = site.dim();
        let asyd = rows(site, a * 2).dot(&rows(r, b));
        let axpd = times_each(operator_matrix(w).t(), &asyd, a);
        rows(&axpd, a * 5).dot(&rows(site, a).t()).into_shape_clone((a, 5, a)).unwrap()
    }
}

/// The array as a matrix with `count` rows.
fn rows<D: Dimension>(array: &Array<f64, D>, count: usize) -> ArrayView2<'_, f64> {
    ArrayView2::from_shape((count, array.len() / count), array.as_slice().unwrap()).unwrap()
}

/// `w[x,y,s,p]` with the rows `(s,y)` and the columns `(x,p)`.
fn operator_matrix(w: &Operator) -> Array2<f64> {
    Array2::from_shape_fn((10, 10), |(sy, xp)| w[xp / 2][sy % 5][sy / 5][xp % 2])
}

/// `w` times each of the `count` matrices of ten rows that `array` holds.
fn times_each<D: Dimension>(w: ArrayView2<f64>, array: &Array<f64, D>, count: usize) -> Array3<f64> {
    let matrices = rows(array, count).into_shape_with_order((count, 10, array.len() / count / 10)).unwrap();
    let mut products = Array3::zeros(matrices.dim());
    for (matrix, mut product) in matrices.outer_iter().zip(products.outer_iter_mut()) {
        general_mat_mul(1.0, &w, &matrix, 0.0, &mut product);
    }
    products
}
