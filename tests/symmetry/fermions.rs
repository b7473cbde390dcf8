//! The signs of fermions, in cases whose values are known without the reference.

use crate::dense::assert_close;
use crate::draw::{fermions, operands};
use einsmith::symmetry::Parity::{self, Even, Odd};
use einsmith::symmetry::{BlockTensor, Leg};
use einsmith::tensor;
use ndarray::array;

/// One site, empty or filled.
fn site() -> Leg<Parity> {
    Leg::new([(Even, 1), (Odd, 1)])
}

#[test]
fn exchanging_two_odd_legs_gives_a_sign() {
    let pair = BlockTensor::from_fn([site(), site()], Even, |[i, _]| i as f64 + 2.0);
    assert_eq!(tensor!([j,i] = pair[i,j]).to_dense(), array![[2.0, 0.0], [0.0, -3.0]]);
}

#[test]
fn a_ket_before_its_bra_gives_a_sign() {
    let diagonal = |legs| BlockTensor::from_fn(legs, Even, |[i, _]| i as f64 + 2.0);
    let (bra_first, ket_first) = (diagonal([site().dual(), site()]), diagonal([site(), site().dual()]));
    assert_eq!((tensor!(bra_first[i,i]), tensor!(ket_first[i,i])), (5.0, -1.0));
}

#[test]
fn conj_has_the_sign_of_reversing_the_legs() {
    let pair = BlockTensor::from_fn([site(), site()], Even, |[i, _]| i as f64 + 2.0);
    assert_eq!(tensor!([j,i] = conj(pair[i,j])).to_dense(), array![[2.0, 0.0], [0.0, 3.0]]);
    assert_eq!(tensor!([i,j] = conj(pair[i,j])).to_dense(), array![[2.0, 0.0], [0.0, -3.0]]);
}

#[test]
fn creation_operators_anticommute() {
    let create = BlockTensor::from_dense([site(), site().dual()], Odd, &array![[0.0, 0.0], [1.0, 0.0]]).unwrap();
    let vacuum = BlockTensor::from_dense([site(), site()], Even, &array![[1.0, 0.0], [0.0, 0.0]]).unwrap();
    tensor! {
        let first_then_second[s,t] = create[t,q] * create[s,p] * vacuum[p,q];
        let second_then_first[s,t] = create[s,p] * create[t,q] * vacuum[p,q];
        let anticommutator[s,p] = create[s,t] * conj(create[p,t]) + conj(create[t,s]) * create[t,p];
    }
    assert_eq!((first_then_second.to_dense()[[1, 1]], second_then_first.to_dense()[[1, 1]]), (-1.0, 1.0));
    assert_eq!(anticommutator.to_dense(), array![[1.0, 0.0], [0.0, 1.0]]);
}

#[test]
fn the_squared_norm_is_a_contraction_once_the_bras_are_twisted() {
    let mut differing = 0;
    for mut draw in fermions(16) {
        operands!(draw; kets: complex(ijk), mixed: complex(IjK));
        assert_close(&tensor!(conj(kets[..]) * kets[..]), &kets.norm().powi(2));
        let mut twisted = mixed.clone();
        twisted.twist(0).twist(2);
        assert_close(&tensor!(conj(mixed[..]) * twisted[..]), &mixed.norm().powi(2));
        differing += usize::from((tensor!(conj(mixed[..]) * mixed[..]) - mixed.norm().powi(2)).norm() > 1e-6);
    }
    assert!(differing > 4);
}

#[test]
fn twisting_a_group_twists_its_parts() {
    for mut draw in fermions(8) {
        operands!(draw; t: real(aSb));
        let mut grouped = tensor!([a,(s,b)] = t[a,s,b]);
        grouped.twist(1);
        t.twist(1).twist(2);
        assert_close(&tensor!([a,s,b] = grouped[a,(s,b)]), &t);
    }
}
