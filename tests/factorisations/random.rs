//! Seeded splits, strides, types and spectra, by rebuilding the argument and checking the isometries.

use einsmith::{Float, FromFloat, Scalar, Truncation, tensor};
use fastrand::Rng;
use ndarray::{Array2, Array4, ArrayD, Axis, Slice};
use num_complex::{Complex32, Complex64};

type Matrix = Array2<Complex64>;

trait Element: Float {
    const ROUNDING: f64;
    /// Near the largest number.
    const HUGE: f64;

    fn of(value: Complex64) -> Self;

    fn wide(self) -> Complex64 {
        Complex64::new(self.re().into(), self.im().into())
    }
}

macro_rules! elements {
    ($($type:ty: $real:ty, $huge:expr, $of:expr;)*) => {$(
        impl Element for $type {
            const ROUNDING: f64 = <$real>::EPSILON as f64;
            const HUGE: f64 = $huge;

            fn of(value: Complex64) -> Self {
                $of(<$real>::from_float(value.re), <$real>::from_float(value.im))
            }
        }
    )*};
}

elements! {
    f32: f32, 1e30, |re, _| re;
    f64: f64, 1e295, |re, _| re;
    Complex32: f32, 1e30, Complex32::new;
    Complex64: f64, 1e295, Complex64::new;
}

fn product(a: &Matrix, b: &Matrix) -> Matrix {
    Matrix::from_shape_fn((a.nrows(), b.ncols()), |(i, j)| (0..a.ncols()).map(|k| a[[i, k]] * b[[k, j]]).sum())
}

fn dagger(a: &Matrix) -> Matrix {
    a.t().mapv(|z| z.conj())
}

fn norm(a: &Matrix) -> f64 {
    a.iter().map(Complex64::norm_sqr).sum::<f64>().sqrt()
}

/// `a` times a few random reflections, from the left.
fn reflected<T: Element>(a: Matrix, rng: &mut Rng) -> Matrix {
    (0..3).fold(a, |a, _| {
        let v = Matrix::from_shape_simple_fn((a.nrows(), 1), || {
            T::of(Complex64::new(rng.f64() + 0.1, rng.f64() - 0.5)).wide()
        });
        &a - product(&v, &product(&dagger(&v), &a)) * (2.0 / norm(&v).powi(2))
    })
}

/// Falling values: flat, steep, degenerate, partly zero, or zero.
fn spectrum(len: usize, rng: &mut Rng) -> Vec<f64> {
    let kind = rng.u8(..5);
    let value = |k: usize| match kind {
        0 => 1.0 - k as f64 * 1e-3,
        1 => 0.1f64.powi(k as i32),
        2 => 0.5f64.powi(k as i32 / 3),
        3 if k < 2 => 1.0,
        _ => 0.0,
    };
    (0..len).map(value).collect()
}

/// A tensor with the elements of `matrix`, whose axes lie in any order, some reversed or with gaps.
fn strided<T: Element>(matrix: &Matrix, extents: [usize; 4], scale: f64, rng: &mut Rng) -> Array4<T> {
    let (mut order, steps) = ([0, 1, 2, 3], [(); 4].map(|()| [1isize, 1, 1, -1, 2][rng.usize(..5)]));
    if rng.bool() {
        rng.shuffle(&mut order);
    }
    let stored = order.map(|axis| extents[axis] * steps[axis].unsigned_abs());
    let place = |axis| order.iter().position(|&own| own == axis).unwrap();
    let mut tensor = Array4::from_elem(stored, T::of(f64::NAN.into())).permuted_axes([0, 1, 2, 3].map(place));
    (0..4).for_each(|axis| tensor.slice_axis_inplace(Axis(axis), Slice::new(0, None, steps[axis])));
    tensor.iter_mut().zip(matrix).for_each(|(element, &value)| *element = T::of(value * scale));
    tensor
}

/// The elements in row-major order, over `scale`.
fn matrix<T: Element>(tensor: ArrayD<T>, rows: usize, scale: f64) -> Matrix {
    let elements: Vec<_> = tensor.iter().map(|element| element.wide() / scale).collect();
    Matrix::from_shape_vec((rows, elements.len() / rows), elements).unwrap()
}

fn diagonal<R: Copy + Into<f64>>(values: &ndarray::Array1<R>, scale: f64) -> Matrix {
    Matrix::from_diag(&values.mapv(|value| Complex64::from(value.into() / scale)))
}

fn assert_isometry<T: Element>(a: &Matrix, context: &str) {
    let error = product(&dagger(a), a) - Matrix::eye(a.ncols());
    assert!(error.iter().all(|z| z.norm() <= 100.0 * T::ROUNDING), "no isometry: {context}");
}

fn run<T: Element>(seed: u64) {
    let (rng, context) = (&mut Rng::with_seed(seed), &format!("seed {seed} of {}", std::any::type_name::<T>()));
    let (mut extents, split) = ([1, 2, 3, 4, 5], rng.usize(1..4));
    rng.shuffle(&mut extents);
    let (extents, scale) =
        ([extents[0], extents[1], extents[2], extents[3]], [1.0, 1.0, T::HUGE, 1.0 / T::HUGE][rng.usize(..4)]);
    let [rows, columns] = [&extents[..split], &extents[split..]].map(|side| side.iter().product::<usize>());
    let values = spectrum(rows.min(columns), rng);
    let core = Matrix::from_shape_fn((columns, rows), |(i, j)| if i == j { values[i].into() } else { Scalar::zero() });
    let a = reflected::<T>(dagger(&reflected::<T>(core, rng)), rng);
    let (t, rank) = (strided::<T>(&a, extents, scale, rng), rng.usize(1..=values.len() + 1));
    let (keep, slack) = (Truncation::rank(rank), 100.0 * T::ROUNDING * norm(&a));

    macro_rules! factorise {
        ($($row:ident),*; $($column:ident),*) => {{
            tensor! {
                let (u[$($row),*, k], s[k], v[k, $($column),*], weight) = svd(t[a,b,c,d], keep);
                let (q[$($row),*, k], r[k, $($column),*]) = qr(t[a,b,c,d]);
            }
            ([u.into_dyn(), v.into_dyn(), q.into_dyn(), r.into_dyn()], s, weight.into())
        }};
    }
    let ([u, v, q, r], s, weight): (_, _, f64) = match split {
        1 => factorise!(a; b, c, d),
        2 => factorise!(a, b; c, d),
        _ => factorise!(a, b, c; d),
    };
    let kept = rank.min(values.len());
    let (u, s, v) = (matrix(u, rows, 1.0), diagonal(&s, scale), matrix(v, kept, 1.0));
    let best = values[kept..].iter().map(|value| value * value).sum::<f64>().sqrt();
    assert!(norm(&(product(&product(&u, &s), &v) - &a)) <= 1.0001 * best + slack, "svd: {context}");
    assert!(s.diag().iter().zip(&values).all(|(got, value)| (got - value).norm() <= slack), "values: {context}");
    assert!((weight.sqrt() * norm(&a) - best).abs() <= 1e-4 * best + slack, "weight: {context}");
    let (q, r) = (matrix(q, rows, 1.0), matrix(r, values.len(), scale));
    assert!(norm(&(product(&q, &r) - &a)) <= slack, "qr: {context}");
    let is_in_place =
        |((i, j), z): ((usize, usize), &Complex64)| i < j || z.im == 0.0 && (z.re == 0.0 || i == j && z.re > 0.0);
    assert!(r.indexed_iter().all(is_in_place), "r: {context}");

    let side = extents[0] * extents[1];
    let signed = spectrum(side, rng).into_iter().map(|value| Complex64::from(if rng.bool() { value } else { -value }));
    let (core, mut again) = (Matrix::from_diag(&signed.collect::<ndarray::Array1<_>>()), rng.clone());
    let h = reflected::<T>(dagger(&reflected::<T>(core, rng)), &mut again);
    let t = strided::<T>(&h, [extents[0], extents[1], extents[0], extents[1]], scale, rng);
    let (w, x) = tensor!(([k], [a,b,k]) = eigh[a,b; c,d](t[a,b,c,d]));
    let x = matrix(x.into_dyn(), side, 1.0);
    let rebuilt = product(&product(&x, &diagonal(&w, scale)), &dagger(&x));
    assert!(w.iter().is_sorted() && norm(&(rebuilt - &h)) <= 100.0 * T::ROUNDING * norm(&h), "eigh: {context}");
    [u, dagger(&v), q, x].iter().for_each(|isometry| assert_isometry::<T>(isometry, context));
}

#[test]
fn the_factors_rebuild_the_argument() {
    for seed in 0..60 {
        [run::<f32>, run::<f64>, run::<Complex32>, run::<Complex64>].iter().for_each(|run| run(seed));
    }
}
