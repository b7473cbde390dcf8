//! What statements take from the heap.

use crate::hamiltonian::Hamiltonian;
use crate::heap::on_a_new_thread;
use einsmith::symmetry::{BlockTensor, Leg, LegVector, U1};
use einsmith::tensor;
use std::sync::atomic::Ordering::Relaxed;

#[test]
fn a_warm_statement_into_an_existing_tensor_allocates_nothing() {
    on_a_new_thread(|account| {
        for bond in [&[1, 2, 1][..], &[3, 7, 9, 4]] {
            let (hamiltonian, theta) = Hamiltonian::new(bond);
            let (mut next, mut other) = (theta.clone(), theta.clone());
            let [a, s, ..] = theta.legs().clone();
            let (weights, hop) =
                (LegVector::from_fn(&a, |_| 0.5), BlockTensor::from_fn([s.clone(), s.dual()], theta.total(), |_| 1.0));
            let mut sparse = BlockTensor::<f64, _, 4>::zeros(theta.legs().clone(), theta.total());
            sparse.block_mut([0, 0, 1, 0]).unwrap().fill(1.0);
            let mut grouped = tensor!([(a,s),t,b] = theta[a,s,t,b]);
            let mut step = || {
                hamiltonian.apply(&theta, &mut next);
                let overlap = theta.inner(&next);
                tensor! { next[..] -= overlap * theta[..]; }
                let norm = next.norm();
                tensor! {
                    other[a,s,t,b] = next[a,t,s,b] / norm;
                    other[a,s,t,b] += 2 * theta[a,s,t,b] - next[a,t,s,b];
                    other[..] = next[..] / norm + theta[..];
                    next[..] /= norm;
                    next[..] = 2 * next[..] - other[..];
                    other[a,s,t,b] = weights[a] * next[a,s,t,b];
                    other[a,s,t,b] -= sparse[a,s,t,b] + (hop[s,p] - conj(hop[p,s])) * other[a,p,t,b];
                    grouped[(a,s),t,b] += other[a,s,t,b];
                    let _energy = conj(theta[..]) * other[..];
                }
            };
            assert!(account.allocations_in(&mut step) > 0);
            step();
            assert_eq!(account.allocations_in(&mut step), 0);
        }
    });
}

#[test]
fn the_heap_stays_bounded_while_structures_change_and_is_freed_with_the_thread() {
    let account = on_a_new_thread(|account| {
        let mut held = Vec::new();
        for round in 0..3 {
            for count in 0..600 {
                let leg = Leg::new([(U1(round), 2), (U1(count), 1)]);
                let a = BlockTensor::<f64, _, 2>::from_fn([leg.clone(), leg.dual()], U1(0), |_| 1.0);
                assert!(tensor!([i,j] = a[i,k] * a[k,j]).norm() > 0.0);
            }
            held.push(account.held.load(Relaxed));
        }
        assert!(held[2] <= held[0] + held[0] / 10, "{held:?}");
    });
    assert!(account.held.load(Relaxed) <= 0);
}
