//! What is refused at run time.

use crate::support::real;
use einsmith::{Error, Truncation, try_tensor};
use ndarray::{Array1, Array2, Array3};

fn message<V>(outcome: Result<V, Error>) -> String {
    outcome.err().expect("an error").to_string()
}

#[test]
fn a_nan_or_an_infinity_is_an_error() {
    for (side, bad) in [(2, f64::NAN), (3, f64::INFINITY), (7, f64::NAN), (7, f64::NEG_INFINITY)] {
        let mut a = real((side, side));
        a[[0, side - 1]] = bad;
        let messages = [
            ("svd", message(try_tensor!(([i,k], [k], [k,j]) = svd(a[i,j], Truncation::rank(1))))),
            ("qr", message(try_tensor!(([i,k], [k,j]) = qr(2 * a[i,j])))),
            ("eigh", message(try_tensor!(([k], [i,k]) = eigh[i; j](a[i,j])))),
            ("expm", message(try_tensor!([i,j] = expm[i; j](a[i,j])))),
            ("inv", message(try_tensor!([i,j] = inv[i; j](a[i,j])))),
            ("det", message(try_tensor!(det[i; j](a[i,j])))),
        ];
        for (name, message) in messages {
            assert_eq!(message, format!("the argument of `{name}` holds a NaN or an infinity"));
        }
    }
}

#[test]
fn a_refused_matrix_leaves_the_destination_alone() {
    let (mut a, v) = (real((3000, 5, 5)), real((3000, 5)));
    a[[2999, 4, 4]] = f64::NAN;
    let (mut c, mut w) = (Array3::<f64>::ones(a.dim()), Array2::<f64>::ones(v.dim()));
    assert!(try_tensor!(c[n,i,j] = inv[i; j](a[n,i,j])).is_err());
    assert!(try_tensor!(c[n,i,j] += v[n,i] * det[k; l](a[n,k,l]) * v[n,j]).is_err());
    assert!(try_tensor!(w[n,i] = v[n,i] + a[{0},i,j] * v[n,j] + expm[i; j](a[n,i,j]) * v[n,j]).is_err());
    assert!(c.iter().chain(&w).all(|&x| x == 1.0));
}

#[test]
fn matrices_must_be_square() {
    let (a, t) = (real((2, 3)), real((2, 3, 3, 2)));
    let expected = "label `j` has extent 3 in `a` (axis 1) but 2 in `eigh`";
    assert_eq!(message(try_tensor!(([k], [i,k]) = eigh[i; j](a[i,j]))), expected);
    assert!(message(try_tensor!(([k], [a,b,k]) = eigh[a,b; c,d](t[a,b,c,d]))).starts_with("label `c` has extent 3"));
    let expected = |name| format!("`{name}` needs a square matrix, but this has 18 rows and 2 columns");
    assert_eq!(message(try_tensor!(([k], [a,b,c,k]) = eigh[a,b,c; d](t[a,b,c,d]))), expected("eigh"));
    assert_eq!(message(try_tensor!(det[a,b,c; d](t[a,b,c,d]))), expected("det"));
}

#[test]
fn a_truncation_must_make_sense() {
    let a = real((2, 3, 4));
    for keep in
        [Truncation::ALL.cutoff(f64::NAN), Truncation::ALL.cutoff(-1.0), Truncation::rank(1).whole_multiplets(-1.0)]
    {
        assert!(message(try_tensor!(([n,i,k], [k], [k,j]) = svd(a[n,i,j], keep))).contains("negative or NaN"));
    }
    for keep in [Truncation::ALL.cutoff(0.0), Truncation::rank(1).whole_multiplets(0.1)] {
        assert!(message(try_tensor!(([n,i,k], [n,k], [n,k,j]) = svd(a[n,i,j], keep))).contains("only a rank may"));
    }
}

#[test]
fn only_floats_have_large_determinants() {
    let a = Array2::<i64>::eye(5);
    assert!(message(try_tensor!(det[i; j](a[i,j]))).ends_with("only for floats"));
    assert_eq!(try_tensor!(det[i; j](a[i in 1.., j in 1..])), Ok(1));
}

#[test]
fn an_argument_that_memory_cannot_hold_is_an_error() {
    let one = Array1::<f64>::ones(1);
    let huge = one.broadcast((1 << 29, 1 << 29)).unwrap();
    assert!(message(try_tensor!(([i,k], [k,j]) = qr(huge[i,j]))).starts_with("cannot allocate"));
    assert!(message(try_tensor!(([i,k], [k,j]) = qr(2 * huge[i,j]))).starts_with("cannot allocate"));
    assert!(message(try_tensor!(det[i; j](huge[i,j]))).starts_with("cannot allocate"));
}
