//! Results have the same bits at any number of threads.

use crate::dense::assert_close;
use crate::hamiltonian::Hamiltonian;
use einsmith::{Truncation, tensor};

fn on_threads<V: Send>(threads: usize, work: impl FnOnce() -> V + Send) -> V {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn statements_and_factorisations() {
    // Many blocks of one size, and one that outweighs the others.
    for bond in [&[20, 27, 31, 29, 23, 17][..], &[3, 70, 2]] {
        let (hamiltonian, theta) = Hamiltonian::new(bond);
        let work = || {
            let mut next = theta.clone();
            hamiltonian.apply(&theta, &mut next);
            tensor! {
                let density[b,c] = conj(next[a,s,t,b]) * theta[a,s,t,c];
                let overlap = conj(next[..]) * theta[..];
                let (u[a,s,k], sv[k], _[k,t,b]) = svd(next[a,s,t,b], Truncation::rank(30));
            }
            (next.to_dense(), density.to_dense(), [overlap, next.inner(&theta)], u.to_dense(), sv.to_dense())
        };
        let alone = on_threads(1, work);
        assert!([2, 5].into_iter().all(|threads| on_threads(threads, work) == alone));
        assert_close(&alone.1.diag().sum(), &alone.2[1]);
    }
}
