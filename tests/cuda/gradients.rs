//! `grad!`, against the same on the host.

use crate::support::{as_on_host, complex, drawn, real};
use einsmith::grad;

#[test]
fn of_products_that_go_to_cublas() {
    let (a, x, b, shift) = (complex((20, 30)), real((30, 25)), complex((25, 20)), 0.3);
    as_on_host!(a, x, b => grad!(let r[i,j] = a[i,k] * x[k,j] - shift * b[j,i]; conj(r[i,j]) * r[i,j]; a, x, shift));
}

#[test]
fn of_a_chain_and_a_trace() {
    let (a, b) = (real((3, 4)), real((4, 3)));
    as_on_host!(a, b => grad!(a[i,j] * b[j,k] * a[k,l] * b[l,m] * a[m,n] * b[n,i]; a, b));
    let (t, v) = (complex((4, 3, 4)), complex(3));
    as_on_host!(t, v => grad!(t[i,j,i] * v[j]; t, v));
}

#[test]
fn of_formulas_on_a_long_batch() {
    let (u, corners, shape) = (real((50, 3)) / 9.0, drawn((300, 4), |random| random.u16(..50)), real((4, 3)));
    as_on_host!(u, corners, shape => grad! {
        let f[e,i,j] = #delta[i,j] + u[corners[e,a],i] * shape[a,j];
        sum[e](f[e,i,j] * f[e,i,j] - 2 * ln(det[k; l](f[e,k,l])));
        u, shape
    });
    as_on_host!(u => grad!(sum[n](max[j](u[n,j]) * prod[j](1 + u[n,j])) + sum[..](tanh(u[..])); u));
}
