use super::*;
use crate::plain::{Plain, for_types};
use crate::wide::rounding;
use einsmith_runtime::executor::resources::resources;
use einsmith_runtime::num_complex::{Complex32, Complex64};
use fastrand::Rng;

for_types! {
    inverses_undo_their_matrices: [f32], [f64], [Complex32], [Complex64];
    determinants_and_cofactors_match_expansion_by_minors: [f32], [f64], [Complex32], [Complex64];
    exponentials_match_those_of_the_eigenvalues: [f32], [f64], [Complex32], [Complex64];
    adjoints_match_central_differences: [f64], [Complex64];
    input_that_is_not_finite_is_a_fault: [f64], [Complex32];
}

type Function<T> = fn(&Context<'_>, usize, &[T], &mut [T]) -> Result<(), Fault>;

fn apply<T: Element>(function: Function<T>, a: &Plain) -> Plain {
    let mut out = vec![T::nan_impl(); a.elements.len()];
    function(&resources().context(), a.rows, &a.to_vec(), &mut out).unwrap();
    Plain::of(a.rows, a.rows, &out)
}

fn det<T: Element>(a: &Plain) -> Plain {
    let mut out = [T::nan_impl()];
    determinant(&resources().context(), a.rows, &a.to_vec(), &mut out).unwrap();
    Plain::of(1, 1, &out)
}

fn real<const SIDE: usize>(rows: [[f64; SIDE]; SIDE]) -> Plain {
    Plain::from_fn(SIDE, SIDE, |i, j| rows[i][j])
}

fn cofactor(a: &Plain, row: usize, column: usize) -> Complex64 {
    let skip = |index, left_out| index + usize::from(index >= left_out);
    let minor = Plain::from_fn(a.rows - 1, a.rows - 1, |i, j| a.at(skip(i, row), skip(j, column)));
    by_minors(&minor) * (-1.0f64).powi((row + column) as i32)
}

fn by_minors(a: &Plain) -> Complex64 {
    if a.rows == 0 { Complex64::ONE } else { (0..a.rows).map(|j| a.at(0, j) * cofactor(a, 0, j)).sum() }
}

#[track_caller]
fn assert_each_near(found: &Plain, expected: &Plain, tolerance: f64) {
    let is_near = |(a, b): (&Complex64, &Complex64)| (a - b).norm() <= tolerance * b.norm();
    assert!(found.elements.iter().zip(&expected.elements).all(is_near), "{found:?}\nis not\n{expected:?}");
}

fn inverses_undo_their_matrices<T: Element>() {
    let rng = &mut Rng::with_seed(1);
    for side in [0, 1, 2, 5, 20] {
        let a = Plain::unitary::<T>(rng, side).plus(0.2, &Plain::random::<T>(rng, side, side));
        apply::<T>(inverse, &a).times(&a).assert_near(&Plain::identity(side), 100.0 * rounding::<T>());
    }
}

fn determinants_and_cofactors_match_expansion_by_minors<T: Element>() {
    let (rng, tolerance) = (&mut Rng::with_seed(2), 1000.0 * rounding::<T>());
    for side in 0..6 {
        let a = Plain::random::<T>(rng, side, side);
        det::<T>(&a).assert_near(&Plain::from_fn(1, 1, |_, _| by_minors(&a)), tolerance);
        let with_zero_row = Plain::from_fn(side, side, |i, j| a.at(i, j) * f64::from(i != side / 2) * 1e-6);
        let with_equal_columns = Plain::from_fn(side, side, |i, j| a.at(i, j.max(1) - 1));
        for a in [a, with_zero_row, with_equal_columns] {
            apply::<T>(cofactors, &a).assert_near(&Plain::from_fn(side, side, |i, j| cofactor(&a, i, j)), tolerance);
        }
    }
}

#[test]
fn singular_matrices_have_determinant_zero_and_no_inverse() {
    let first_column_zero = Plain::from_fn(40, 40, |i, j| (j * (i * j % 7)) as f64);
    for a in [real([[0.0]]), real([[1.0, 2.0], [2.0, 4.0]]), real([[0.0; 3]; 3]), first_column_zero] {
        assert_eq!(det::<f64>(&a).elements, [Complex64::ZERO]);
        assert!(apply::<f64>(inverse, &a).elements.iter().all(|element| !element.is_finite()));
    }
    apply::<f64>(cofactors, &real([[1.0; 3]; 3]))
        .plus(1.0, &real([[1.0; 3]; 3]))
        .assert_near(&real([[1.0; 3]; 3]), 1e-14);
}

#[test]
fn extreme_elements_neither_overflow_nor_underflow() {
    let a = Plain::diagonal(4, 4, &[1e300, 2e300, 1e-300, 3e-300]);
    det::<f64>(&a).assert_near(&real([[6.0]]), 1e-15);
    assert_each_near(&apply::<f64>(cofactors, &a), &Plain::diagonal(4, 4, &[6e-300, 3e-300, 6e300, 2e300]), 1e-15);
    let a = real([[1e300, 1e-300], [1e300, 3e-300]]);
    det::<Complex64>(&a).assert_near(&real([[2.0]]), 1e-15);
    assert_each_near(&apply::<Complex64>(inverse, &a), &real([[1.5e-300, -0.5e-300], [-0.5e300, 0.5e300]]), 1e-15);
    det::<f64>(&real([[5e-324, 0.0], [0.0, 1e308]])).assert_near(&real([[5e-324 * 1e308]]), 1e-15);
}

fn exponentials_match_those_of_the_eigenvalues<T: Element>() {
    let rng = &mut Rng::with_seed(3);
    for (side, norm) in [(0, 1.0), (1, 1.0), (2, 1e-3), (3, 0.3), (6, 2.0), (9, 30.0), (4, 100.0)] {
        for offset in [0.0, -0.6] {
            let (x, random) = (Plain::unitary::<T>(rng, side), Plain::random::<T>(rng, side, side));
            let of_values = |f: fn(Complex64) -> Complex64| {
                let value = |i, j| if i == j { f((random.at(i, i) + offset) * norm) } else { Complex64::ZERO };
                x.times(&Plain::from_fn(side, side, value)).times(&x.adjoint())
            };
            let tolerance = 8.0 * (1.0 + norm) * rounding::<T>();
            apply::<T>(exponential, &of_values(|value| value)).assert_near(&of_values(Complex64::exp), tolerance);
        }
    }
}

#[test]
fn exponentials_far_from_normal_are_accurate_in_each_element() {
    let e = std::f64::consts::E;
    for large in [1.0, 1e8, 1e100, 1e300] {
        let expected = real([[e, large * 1f64.sinh()], [0.0, 1.0 / e]]);
        assert_each_near(&apply::<f64>(exponential, &real([[1.0, large], [0.0, -1.0]])), &expected, 1e-14);
        let expected = real([[(-large).exp(), 0.0], [0.0, e]]);
        assert_each_near(&apply::<f64>(exponential, &real([[-large, 0.0], [0.0, 1.0]])), &expected, 1e-14);
    }
    let nilpotent = Plain::from_fn(7, 7, |i, j| if j == i + 1 { 50.0 * j as f64 } else { 0.0 });
    let choose = |n: usize, k: usize| (0..k).map(|l| (n - l) as f64 / (l + 1) as f64).product::<f64>();
    let pascal = Plain::from_fn(7, 7, |i, j| if i <= j { choose(j, i) * 50f64.powi((j - i) as i32) } else { 0.0 });
    assert_each_near(&apply::<f64>(exponential, &nilpotent), &pascal, 1e-14);
}

#[test]
fn exponentials_of_huge_matrices_end() {
    let a = Plain::random::<f64>(&mut Rng::with_seed(4), 5, 5);
    let positive = a.times(&a.adjoint()).plus(1.0, &Plain::identity(5));
    assert!(apply::<f64>(exponential, &positive.scaled(1e307)).elements.iter().all(|element| !element.is_finite()));
    assert_eq!(apply::<f32>(exponential, &positive.scaled(-1e37)).elements, [Complex64::ZERO; 25]);
}

fn adjoints_match_central_differences<T: Element>() {
    let (rng, resources) = (&mut Rng::with_seed(5), resources());
    for (side, norm) in [(0, 1.0), (1, 1.0), (3, 0.0), (3, 0.1), (4, 8.0)] {
        let (a, weights) = (Plain::random::<T>(rng, side, side).scaled(norm), Plain::random::<T>(rng, side, side));
        let mut out = vec![T::nan_impl(); side * side];
        exponential_adjoint(&resources.context(), side, &a.to_vec(), &weights.to_vec(), &mut out).unwrap();
        let expected = a.differences::<T>(1e-5, |a| weights.dot(&apply::<T>(exponential, a)));
        Plain::of(side, side, &out).assert_near(&expected, 1e-8);

        let a = a.plus(1.0, &Plain::identity(side));
        inverse_adjoint(&resources.context(), side, &apply::<T>(inverse, &a).to_vec(), &weights.to_vec(), &mut out)
            .unwrap();
        let expected = a.differences::<T>(1e-6, |a| weights.dot(&apply::<T>(inverse, a)));
        Plain::of(side, side, &out).assert_near(&expected, 1e-7);
    }
}

fn input_that_is_not_finite_is_a_fault<T: Element>() {
    let functions: [(Function<T>, _); 3] = [(inverse, "inv"), (determinant, "det"), (exponential, "expm")];
    for bad in [T::nan_impl(), T::infinity_impl()] {
        let (a, mut out) = ([T::default(), bad, T::default(), T::default()], [T::default(); 4]);
        for (function, name) in functions {
            let fault = function(&resources().context(), 2, &a, &mut out).unwrap_err();
            assert!(matches!(fault, Fault::Matrix(fault) if fault == MatrixFault::NotFinite(name)));
        }
        exponential_adjoint(&resources().context(), 2, &[T::default(); 4], &a, &mut out).unwrap();
        assert!(!is_finite(&out));
    }
}
