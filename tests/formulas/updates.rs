//! Division, updates, broadcasting, and the fusion of sums.

use crate::support::{assert_each, assert_near, complex, real, sum};
use einsmith::{explain, tensor};
use ndarray::{Array2, array, s};

#[test]
fn a_divisor_may_hold_operands() {
    let (g, eo, ev) = (real((3, 4, 5, 18)), real(3).mapv(|e| e - 9.0), real(18));
    let t = tensor!([i,j,a,b] = g[i,j,a,b] / (eo[i] - ev[b] + 1));
    assert_each(&t, &[3, 4, 5, 18], |(i, j, a, b)| g[[i, j, a, b]] / (eo[i] - ev[b] + 1.0));
    let (a, b, e) = (real((6, 7)), real((7, 8)), real(7).mapv(|e| e + 3.0));
    let expected = |(i, j)| sum(7, |k| a[[i, k]] * b[[k, j]] / e[k]);
    assert_each(&tensor!([i,j] = sum[k](a[i,k] * b[k,j] / e[k])), &[6, 8], expected);
    assert_each(&tensor!([i,j] = sum[k](a[i,k] / e[k] * b[k,j])), &[6, 8], expected);
    assert_each(&tensor!([i] = a[i,k] / e[k]), &[6], |i| sum(7, |k| a[[i, k]] / e[k]));
    assert_each(&tensor!([i] = e[i] / (e[k] * e[k])), &[7], |i| e[i] / e.dot(&e));
}

#[test]
fn integers_divide_where_it_is_written() {
    let (a, b, d) = ([[1, 1], [3, 4]], [[1, 2], [1, 3]], [2, 3]);
    assert_eq!(tensor!([i,j] = a[i,k] * b[k,j] / d[i]), [[1, 2], [2, 6]]);
    assert_eq!(tensor!([i,j] = sum[k](a[i,k] * b[k,j] / d[k])), [[0, 2], [2, 7]]);
    assert_eq!(tensor!([i] = sum[k](abs(a[i,k])) / 2 * d[i]), [2, 9]);
    assert_eq!(tensor!([i] = sum[k](abs(a[i,k]) / 2) * d[i]), [0, 9]);
}

#[test]
fn an_update_under_the_destinations_own_labels_is_in_place() {
    // Every remainder of a vector, and rows that are strided or reversed.
    for columns in 14..50 {
        let (old, v, w) = (real((81, 2 * columns)), real(81), real(columns).mapv(|w| w + 2.0));
        for step in [1, 2, -1] {
            let mut whole = old.clone();
            let mut c = whole.slice_mut(s![.., ..;step]).slice_move(s![.., ..columns]);
            let before = c.to_owned();
            tensor! {
                c[i,j] *= v[i];
                c[i,j] /= w[j] + 1;
                c[i,j] -= exp(c[i,j]) * w[j] + if c[i,j] > 0 { 1 } else { 0 };
            }
            assert_each(&c, &[81, columns], |(i, j)| {
                let c = before[[i, j]] * v[i] / (w[j] + 1.0);
                c - (c.exp() * w[j] + f64::from(c > 0.0))
            });
        }
    }
    let (c, v) = (real((300, 300)), real(300));
    assert_eq!(explain!(c[i,j] = c[i,j] * v[i]).scratch_bytes(), 0);
    assert_eq!(explain!(c[i in 1.., j] = c[i in 1.., j] * c[i in 1.., j] + v[j]).scratch_bytes(), 0);
}

#[test]
fn any_other_read_of_the_destination_comes_first() {
    let (old, v) = (real((40, 40)), real(40));
    let mut c = [(); 6].map(|()| old.clone());
    let [a, b, d, e, f, g] = &mut c;
    tensor! {
        a[i,j] = a[j,i] + a[i,j] + v[i];
        b[i,j] *= b[j,i];
        d[i,j] /= sum[k](abs(d[i,k]));
        e[i,j] = exp(e.t()[i,j]) + e[i,k] * e[k,j];
        f[i,j] *= 2 + f.t()[i,j];
        g[i,j] = g[wrap(i+1), j] - g[i,k] * g[k,j];
    }
    let square = old.dot(&old);
    assert_each(a, &[40, 40], |(i, j)| old[[j, i]] + old[[i, j]] + v[i]);
    assert_each(b, &[40, 40], |(i, j)| old[[j, i]] * old[[i, j]]);
    assert_each(d, &[40, 40], |(i, j)| old[[i, j]] / sum(40, |k| old[[i, k]].abs()));
    assert_each(e, &[40, 40], |(i, j)| old[[j, i]].exp() + square[[i, j]]);
    assert_each(f, &[40, 40], |(i, j)| old[[i, j]] * (2.0 + old[[j, i]]));
    assert_each(g, &[40, 40], |(i, j)| old[[(i + 1) % 40, j]] - square[[i, j]]);
    let mut s = 3.0;
    tensor! { s *= v[i] * v[i]; s /= 2; }
    assert_near(s, 1.5 * v.dot(&v));
}

#[test]
fn terms_are_broadcast() {
    let (x, s, g, b) = (real((50, 37)), real(50), real(37), real(37));
    assert_each(&tensor!([n,d] = x[n,d] * (s[n] + g[d]) + g[d] * b[d] - s[m] * s[m]), &[50, 37], |(n, d)| {
        x[[n, d]] * (s[n] + g[d]) + g[d] * b[d] - s.dot(&s)
    });
    assert_each(&tensor!([n] = sum[d](x[n,d] + s[n] + 1)), &[50], |n| sum(37, |d| x[[n, d]] + s[n] + 1.0));
    let mut c = Array2::zeros((2, 2));
    tensor! { c[i,j] = g[k] * g[k]; }
    assert_each(&c, &[2, 2], |_| g.dot(&g));
}

#[test]
fn sums_of_permutations_take_one_pass_and_no_temporary() {
    for (p, q, r) in [(2, 3, 5), (17, 70, 9), (130, 3, 67), (1, 200, 150)] {
        let (a, b, c) = (real((p, q, r)), real((r, p, q)), complex((q, r, p)));
        let d = tensor!([i,j,k] = a[i,j,k] - b[k,i,j] / 2 + conj(c[j,k,i]) * a[i,j,k]);
        assert_each(&d, &[p, q, r], |(i, j, k)| a[[i, j, k]] - b[[k, i, j]] / 2.0 + c[[j, k, i]].conj() * a[[i, j, k]]);
        let plan = explain!([i,j,k] = a[i,j,k] - b[k,i,j] / 2 + conj(c[j,k,i]) * a[i,j,k]);
        assert_eq!((plan.scratch_bytes(), plan.to_string().lines().count()), (0, 3), "{plan}");
    }
}

#[test]
fn sums_of_permutations_of_short_axes_and_of_long_ones() {
    for (p, q, r, s) in [(2, 3, 4, 5), (15, 2, 3, 14), (2, 3, 17, 5), (9, 20, 3, 11), (2, 16, 1, 300)] {
        let (a, b, mut c) = (real((p, q, r, s)), real((s, r, q, p)), real((p, q, r, s)));
        let old = c.clone();
        tensor! { c[i,j,k,l] -= a[i,j,k,l] - 2 * b[l,k,j,i]; }
        assert_each(&c, &[p, q, r, s], |(i, j, k, l)| old[[i, j, k, l]] - a[[i, j, k, l]] + 2.0 * b[[l, k, j, i]]);
    }
    let a = real([3; 6]);
    assert_each(&tensor!([i,j,k,l,m,n] = exp(a[n,m,l,k,j,i])), &[3; 6], |(i, j, k, l, m, n)| {
        a[[n, m, l, k, j, i]].exp()
    });
}

#[test]
fn a_sum_in_parentheses_takes_no_temporary_of_its_size() {
    let (c, g, w) = (real((20, 20)), real((20, 20, 20, 20)), real(9000));
    let f = tensor!([p,q] = c[r,s] * (2 * g[p,q,r,s] - g[p,r,q,s]));
    assert_each(&f, &[20, 20], |(p, q)| {
        sum(20, |r| sum(20, |s| c[[r, s]] * (2.0 * g[[p, q, r, s]] - g[[p, r, q, s]])))
    });
    assert_eq!(explain!([p,q] = c[r,s] * (2 * g[p,q,r,s] - g[p,r,q,s])).scratch_bytes(), 0);
    assert_near(tensor!(sum[i](w[i] * w[i] * w[i])), w.mapv(|w| w.powi(3)).sum());
    assert_eq!(explain!(sum[i](w[i] * w[i] * w[i])).scratch_bytes(), 0);
}

#[test]
fn a_product_is_distributed_where_that_is_cheaper() {
    let (a, b, c, v) = (real((60, 50)), real((50, 70)), real((60, 70)), real(70));
    let expected = (a.dot(&b) + &c).dot(&v);
    assert_each(&tensor!([i] = (a[i,k] * b[k,j] + c[i,j]) * v[j]), &[60], |i| expected[i]);
    assert!(explain!([i] = (a[i,k] * b[k,j] + c[i,j]) * v[j]).multiplications() < 11_000.0);
    let (u, w) = (array![1.0, 2.0], real(50));
    assert_each(&tensor!([i,j] = (u[i] + w[k]) * b[k,j]), &[2, 70], |(i, j)| sum(50, |k| (u[i] + w[k]) * b[[k, j]]));
}
