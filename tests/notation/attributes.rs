//! Back ends, threads and workspaces change how a statement runs, not what it gives.

use crate::support::{assert_each, complex, real, sum};
use einsmith::backend::{Backend, Loops, MatrixMultiply, Native};
use einsmith::{Workspace, tensor};
use ndarray::{Array2, s};
use rayon::prelude::*;

fn check_on(backend: impl Backend) {
    let (a, b, r, old) = (complex((9, 3, 14)), complex((7, 3, 11)), real((11, 5)), complex((5, 3, 9)));
    let (a, mut c) = (a.slice(s![.., .., ..;-2]), old.clone());
    tensor! { #[backend(backend)] c[l,n,i] -= 2 * conj(a[i,n,j]) * b[j,n,k] * r[k,l]; }
    let product = |l, n, i| sum(7, |j| sum(11, |k| a[[i, n, j]].conj() * b[[j, n, k]] * r[[k, l]]));
    assert_each(&c, &[5, 3, 9], |(l, n, i)| old[[l, n, i]] - 2.0 * product(l, n, i));
    assert_eq!(tensor! { #[backend(backend)] Vec::from([1, 2])[i] * Vec::from([3, 4])[i] }, 11);
}

#[test]
fn each_back_end_gives_the_product() {
    check_on(Native);
    check_on(MatrixMultiply);
    check_on(Loops);
}

#[test]
fn an_attribute_covers_one_statement_or_the_whole_block() {
    let a = real((40, 40));
    let [mut unused, mut own, mut block] = [(); 3].map(|()| Workspace::new());
    tensor! {
        #[workspace(&mut unused)]
        let b[i,j] = a[j,i];
        let c[i,l] = a[i,j] * b[j,k] * a[k,l];
    }
    tensor! {
        #![serial]
        #![workspace(&mut block)]
        #[workspace(&mut own)]
        let d[i,l] = a[i,j] * b[j,k] * a[k,l];
        let e[i,l] = a[i,j] * b[j,k] * a[k,l];
    }
    assert!(c == d && c == e);
    assert!(unused.bytes() == 0 && own.bytes() >= 40 * 40 * 8 && block.bytes() == own.bytes());
}

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

#[test]
fn no_bit_depends_on_the_number_of_threads() {
    let (a, b, long, items) = (real((230, 310)), real((310, 190)), real(1_500_000), real((9000, 3, 3)));
    let run = || {
        let batch = tensor!([n,i,l] = items[n,i,j] * items[n,j,k] * items[n,k,l]);
        (tensor!([i,j] = a[i,k] * b[k,j]), tensor!(long[i] * long[i]), batch)
    };
    let alone = pool(1).install(run);
    assert!(pool(3).install(run) == alone);
    assert!(pool(3).install(|| tensor!(#[serial] [i,j] = a[i,k] * b[k,j])) == alone.0);
}

#[test]
#[cfg(feature = "rayon")]
fn serial_keeps_the_work_on_the_calling_thread() {
    use std::ops::{Add, Mul};

    /// Whether a thread of a pool took part in computing it.
    #[derive(Clone, Copy)]
    struct Pooled(bool);

    impl Add for Pooled {
        type Output = Self;

        fn add(self, other: Self) -> Self {
            Self(self.0 || other.0)
        }
    }

    impl Mul for Pooled {
        type Output = Self;

        fn mul(self, other: Self) -> Self {
            Self(self.0 || other.0 || rayon::current_thread_index().is_some())
        }
    }

    impl einsmith::Scalar for Pooled {
        type Real = Self;

        fn zero() -> Self {
            Self(false)
        }
        fn one() -> Self {
            Self(false)
        }
        fn conj(self) -> Self {
            self
        }
        fn from_real(real: Self) -> Self {
            real
        }
        fn real(self) -> Self {
            self
        }
    }

    let a = Array2::from_elem((160, 160), Pooled(false));
    assert!(tensor!(#[serial] [i,j] = a[i,k] * a[k,j]).iter().all(|element| !element.0));
}

#[test]
fn statements_may_run_inside_a_parallel_loop() {
    let (a, b) = (real((150, 170)), real((170, 160)));
    let once = tensor!([i,l] = a[i,j] * b[j,k] * b[l,k]);
    let mut results = vec![Array2::zeros((150, 170)); 5];
    pool(3).install(|| {
        results.par_iter_mut().enumerate().for_each(|(n, c)| {
            let own = &a * n as f64;
            tensor! { c[i,l] = own[i,j] * b[j,k] * b[l,k]; }
        });
    });
    for (n, c) in results.iter().enumerate() {
        assert_each(c, &[150, 170], |at| n as f64 * once[at]);
    }
}
