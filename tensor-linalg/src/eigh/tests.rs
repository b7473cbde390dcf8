use super::*;
use crate::plain::{Plain, for_types};
use crate::specimens::*;
use einsmith_runtime::num_complex::{Complex32, Complex64};
use fastrand::Rng;

for_types! {
    finds_the_values_of_the_hermitian_part_in_order: [f32], [f64], [Complex32], [Complex64];
    survives_awkward_matrices: [f32], [f64];
    takes_any_scale_but_no_nan: [f32], [Complex64];
    each_method_succeeds_alone: [f64], [Complex32];
}

/// A Hermitian matrix, and its values as they fall in magnitude. Every third is negative, and a little smaller.
fn hermitian<T: Element>(seed: u64, side: usize, spectrum: Spectrum) -> (Plain, Vec<f64>) {
    let mut values: Vec<_> = (0..side).map(|place| spectrum(place) * [1.0, 1.0, -0.9][place % 3]).collect();
    values.sort_by(|first, second| second.abs().total_cmp(&first.abs()));
    let mix = |a: &Plain| mix_rows::<T>(&mut Rng::with_seed(seed), a);
    (mix(&mix(&Plain::diagonal(side, side, &values)).adjoint()), values)
}

/// Gives the values, having checked that they and the vectors make `hermitian` but for an error of norm `best`.
#[track_caller]
fn checked<T: Element>(
    input: &Plain,
    hermitian: &Plain,
    keep: Option<Truncation>,
    scale: f64,
    best: f64,
) -> (Vec<f64>, Cut) {
    let mut out = Factors::<T>::default();
    let cut = with_input(&input.scaled(scale), |a| eigh(CX, a, keep, &mut out)).unwrap();
    let (x, values): (_, Vec<f64>) =
        (Plain::of(input.rows, cut.rank, &out.left), out.values.iter().map(|&value| value.into() / scale).collect());
    assert_isometry::<T>(&x);
    assert_phases(&x);
    let weighted = Plain::from_fn(x.rows, x.columns, |i, k| x.at(i, k) * values[k]);
    assert_small::<T>(&weighted.times(&x.adjoint()).plus(-1.0, hermitian), hermitian, best);
    (values, cut)
}

fn finds_the_values_of_the_hermitian_part_in_order<T: Element>() {
    for side in [0, 1, 2, INVERSE_ITERATION_SIDE - 1, INVERSE_ITERATION_SIDE, 17] {
        for (seed, spectrum) in (0..).zip(SPECTRA) {
            let (a, mut spectrum) = hermitian::<T>(seed, side, spectrum);
            let other = Plain::random::<T>(&mut Rng::with_seed(seed), side, side).scaled(norm(&spectrum) / 20.0);
            let input = a.plus(1.0, &other.plus(-1.0, &other.adjoint()));
            let keep =
                [None, Some(Truncation::rank(5)), Some(Truncation::ALL.cutoff(3e-4))][(seed as usize + side) % 3];
            let expected = keep.unwrap_or_default().cut(&spectrum.iter().map(|value| value.abs()).collect::<Vec<_>>());
            let (values, cut) = checked::<T>(&input, &a, keep, 1.0, norm(&spectrum[expected.rank..]));
            if keep.is_none() {
                spectrum.sort_by(f64::total_cmp);
            }
            assert!(cut.rank == expected.rank && (cut.discarded - expected.discarded).abs() < 1e-5);
            assert!(values.iter().zip(&spectrum).all(|(found, value)| (found - value).abs() <= slack::<T>(&a)));
        }
    }
}

fn survives_awkward_matrices<T: Element>() {
    for a in awkward(27) {
        assert!(checked::<T>(&a, &a, None, 1.0, 0.0).0.is_sorted());
    }
}

fn takes_any_scale_but_no_nan<T: Element>() {
    for side in [3, INVERSE_ITERATION_SIDE] {
        let (mut a, _) = hermitian::<T>(1, side, SLOW);
        scales::<T>().into_iter().for_each(|scale| _ = checked::<T>(&a, &a, None, scale, 0.0));
        a.elements[1].re = f64::NAN;
        let found = with_input::<T, _>(&a, |a| eigh(CX, a, None, &mut Factors::default()));
        assert_eq!(found.unwrap_err(), Fault::Matrix(MatrixFault::NotFinite("eigh")));
    }
}

fn each_method_succeeds_alone<T: Element>() {
    for spectrum in [SLOW, STEEP, TRIPLETS] {
        let a = with_input::<T, _>(&hermitian::<T>(2, 20, spectrum).0, |a| Work::copy_of(CX, a)).unwrap();
        let (a, dithered) = (a.as_ref(), dithered(CX, a.as_ref()).unwrap());
        let found = [
            by_inverse_iteration(CX, &Reduction::new(CX, Work::copy_of(CX, a).unwrap()).unwrap(), a.nrows(), None)
                .unwrap()
                .map(|(pairs, _)| pairs),
            all_pairs(CX, a, 8).unwrap(),
            all_pairs(CX, dithered.as_ref(), usize::MAX).unwrap(),
        ];
        for Pairs { mut values, vectors } in found.map(Option::unwrap) {
            assert!(is_factorisation(CX, a, vectors.as_ref(), &values, vectors.as_ref()).unwrap());
            values[3] += 1000.0 * crate::wide::rounding::<T>();
            assert!(!is_factorisation(CX, a, vectors.as_ref(), &values, vectors.as_ref()).unwrap());
        }
    }
}

#[test]
fn a_diagonal_matrix_keeps_its_axes() {
    for side in [3, 2 * INVERSE_ITERATION_SIDE] {
        let (identity, mut out) = (Plain::identity(side), Factors::<f64>::default());
        with_input(&identity, |a| eigh(CX, a, None, &mut out)).unwrap();
        assert_eq!(out.left, identity.to_vec::<f64>());
    }
}

#[test]
fn a_matrix_that_sinks_to_subnormal_numbers() {
    let a = Plain::from_fn(70, 70, |i, j| 0.3f64.powi((i + j) as i32) * ((i * j) as f64).cos());
    checked::<f32>(&a, &a, None, 1.0, 0.0);
}
