//! Legs, tensors and vectors outside statements.

use crate::dense::{Dense, assert_close};
use crate::draw::{Complex, draws, operands};
use einsmith::symmetry::{BlockTensor, Leg, LegVector, Parity, U1};
use ndarray::{Array2, ArrayD, Ix2, array};
use num_complex::Complex64;

/// Its charges repeat and are not sorted, and one sector is empty.
fn leg() -> Leg<U1> {
    Leg::new([(U1(1), 2), (U1(0), 1), (U1(5), 0), (U1(1), 1)])
}

fn numbered(total: i32) -> BlockTensor<f64, U1, 2> {
    BlockTensor::from_fn([leg(), leg().dual()], U1(total), |[i, j]| (10 * i + j + 1) as f64)
}

fn listed(tensor: &BlockTensor<f64, U1, 2>) -> Vec<[usize; 2]> {
    tensor.blocks().map(|(sectors, _)| sectors).collect()
}

#[test]
fn a_leg_keeps_its_sectors_and_its_dual_flips_only_the_arrow() {
    let (ket, bra) = (leg(), leg().dual());
    assert_eq!(ket.sectors(), [(U1(1), 2), (U1(0), 1), (U1(5), 0), (U1(1), 1)]);
    assert_eq!((bra.sectors(), bra.extent(), ket.is_ket(), bra.is_ket()), (ket.sectors(), 4, true, false));
    assert_eq!(bra.dual(), ket);
    assert_ne!(bra, ket);
}

#[test]
fn from_fn_stores_every_allowed_block_and_gets_dense_indices() {
    let dense = array![[1.0, 2.0, 0.0, 4.0], [11.0, 12.0, 0.0, 14.0], [0.0, 0.0, 23.0, 0.0], [31.0, 32.0, 0.0, 34.0]];
    assert_eq!(numbered(0).to_dense(), dense);
    assert_eq!(listed(&numbered(0)), [[0, 0], [0, 3], [1, 1], [3, 0], [3, 3]]);
    assert_eq!(listed(&numbered(1)), [[0, 1], [3, 1]]);
    assert_eq!(listed(&numbered(-1)), [[1, 0], [1, 3]]);
    assert_eq!((numbered(1).legs(), numbered(1).total()), (&[leg(), leg().dual()], U1(1)));
    assert_eq!(numbered(7).to_dense(), Array2::<f64>::zeros((4, 4)));
}

#[test]
fn from_dense_stores_the_blocks_that_are_not_zero() {
    let mut dense = Array2::zeros((4, 4));
    (dense[[3, 1]], dense[[2, 2]]) = (2.0, f64::INFINITY);
    let tensor = BlockTensor::from_dense([leg(), leg().dual()], U1(0), &dense).unwrap();
    assert_eq!((listed(&tensor), tensor.to_dense()), (vec![[1, 1], [3, 0]], dense.clone()));
    let transposed = BlockTensor::from_dense([leg(), leg().dual()], U1(0), &dense.t().into_dyn()).unwrap();
    assert_eq!(transposed.to_dense(), dense.t());
}

#[test]
fn from_dense_names_a_forbidden_element_or_a_wrong_shape() {
    let refusal =
        |dense: &Array2<f64>| BlockTensor::from_dense([leg(), leg().dual()], U1(0), dense).unwrap_err().to_string();
    let mut dense = numbered(0).to_dense();
    dense[[2, 3]] = 0.25;
    assert_eq!(refusal(&dense), "element [2, 3] is 0.25, but the total charge U1(0) forbids it");
    dense[[1, 2]] = f64::NAN;
    assert_eq!(refusal(&dense), "element [1, 2] is NaN, but the total charge U1(0) forbids it");
    assert_eq!(refusal(&Array2::zeros((4, 3))), "the array has the shape [4, 3], but the legs [4, 4]");
}

#[test]
fn blocks_are_read_and_written_as_views() {
    assert_eq!(numbered(0).block([3, 0]).unwrap(), array![[31.0, 32.0]]);
    assert_eq!(numbered(0).blocks().nth(1).unwrap().1, array![[4.0], [14.0]]);

    let mut tensor = BlockTensor::<f64, _, 2>::zeros([leg(), leg().dual()], U1(0));
    assert_eq!((tensor.blocks().len(), tensor.block([0, 0]), tensor.norm()), (0, None, 0.0));
    tensor.block_mut([3, 0]).unwrap().assign(&array![[3.0, 4.0]]);
    let before = tensor.clone();
    tensor.block_mut([0, 3]).unwrap()[[1, 0]] = 12.0;
    tensor.block_mut([3, 0]).unwrap()[[0, 1]] *= -1.0;
    assert_eq!(tensor.block_mut([0, 1]), None);
    assert_eq!(tensor.block_mut([2, 2]).unwrap().dim(), (0, 0));
    assert_eq!((listed(&tensor), tensor.norm()), (vec![[0, 3], [3, 0]], 13.0));
    assert_eq!((tensor.to_dense()[[3, 1]], before.to_dense()[[3, 1]], before.norm()), (-4.0, 4.0, 5.0));
}

#[test]
#[should_panic = "leg 1 has no sector 4"]
fn a_block_needs_sectors_that_exist() {
    numbered(0).block([0, 4]);
}

#[test]
fn code_that_is_generic_over_the_rank_gets_dynamic_arrays() {
    fn doubled<const R: usize>(mut tensor: BlockTensor<f64, U1, R>) -> ArrayD<f64> {
        for sectors in Vec::from_iter(tensor.blocks().map(|(sectors, _)| sectors)) {
            let old = tensor.block(sectors).unwrap().to_owned();
            tensor.block_mut(sectors).unwrap().scaled_add(1.0, &old);
        }
        tensor.to_dense()
    }
    assert_eq!(doubled(numbered(0)).into_dimensionality::<Ix2>().unwrap(), numbered(0).to_dense() * 2.0);
}

#[test]
fn norm_and_inner_are_those_of_the_dense_arrays() {
    for mut draw in draws(24) {
        operands!(draw; a: complex(iJk), b: complex(iJk), other_total: charged(iJk));
        let inner = |x: &Complex<3>, y: &Complex<3>| (x.dense().mapv(|z| z.conj()) * y.dense()).sum();
        assert_close(&a.inner(&b), &inner(&a, &b));
        assert_close(&a.inner(&other_total), &inner(&a, &other_total));
        assert_close(&a.norm(), &inner(&a, &a).re.sqrt());
    }
}

#[test]
fn a_norm_survives_squares_that_leave_the_range() {
    for scale in [1e-200, 1e200] {
        assert_close(
            &(BlockTensor::from_fn([leg()], U1(1), |[at]| [2.0, 3.0, 0.0, 6.0][at] * scale).norm() / scale),
            &7.0,
        );
    }
    assert_eq!(LegVector::from_fn(&leg(), |_| 1e30f32).norm(), 2e30);
    assert!(LegVector::from_fn(&leg(), |_| f32::NAN).norm().is_nan());
}

#[test]
#[should_panic = "a leg is a bra in `self` (axis 1), but is a ket in `other` (axis 1)"]
fn inner_needs_equal_legs() {
    numbered(0).inner(&BlockTensor::zeros([leg(), leg()], U1(0)));
}

#[test]
fn twist_negates_the_odd_sectors_of_a_leg() {
    let leg = Leg::new([(Parity::Odd, 1), (Parity::Even, 1), (Parity::Odd, 1)]);
    let mut tensor = BlockTensor::from_fn([leg.clone(), leg], Parity::Odd, |_| 1.0);
    tensor.twist(1);
    assert_eq!(tensor.to_dense(), array![[0.0, 1.0, 0.0], [-1.0, 0.0, -1.0], [0.0, 1.0, 0.0]]);
}

#[test]
fn a_vector_is_a_slice_along_its_leg() {
    let mut vector = LegVector::from_fn(&leg().dual(), |at| Complex64::new(0.0, at as f64));
    vector[0].re = 2f64.sqrt();
    assert_eq!((vector.leg(), vector.len(), vector.to_dense()[3].im), (leg(), 4, 3.0));
    assert_close(&vector.norm(), &4.0);
}

#[test]
fn tensors_go_to_other_threads() {
    let (tensor, vector) = (numbered(0), LegVector::from_fn(&leg(), |_| 1.0));
    let norms = std::thread::scope(|scope| scope.spawn(|| (tensor.norm(), vector.norm())).join().unwrap());
    assert_eq!(std::thread::spawn(move || (tensor.norm(), vector.norm())).join().unwrap(), norms);
}
