//! The ways to write a factorisation.

use crate::support::{assert_each, assert_near, complex, real, sum};
use einsmith::{Float, Truncation, Workspace, explain, tensor, try_tensor};
use ndarray::{Array1, Array2, Array3, array};
use num_complex::Complex64;

fn delta(first: usize, second: usize) -> Complex64 {
    f64::from(first == second).into()
}

#[test]
fn the_argument_is_any_expression() {
    let (gate, left, right) = (real((2, 3, 4, 5)), complex((6, 4, 7)), complex((7, 5, 1)));
    tensor! { let (u[a,s,k], sv[k], v[k,t,b], discarded) = svd(gate[s,t,p,q] * left[a,p,c] * right[c,q,b] - 2); }
    assert_eq!((u.dim(), sv.dim(), v.dim(), discarded), ((6, 2, 3), 3, (3, 3, 1), 0.0));
    let rebuilt = tensor!([a,s,t,b] = sum[k](u[a,s,k] * sv[k] * v[k,t,b]));
    assert_each(&rebuilt, &[6, 2, 3, 1], |(a, s, t, b)| {
        sum(4, |p| sum(5, |q| sum(7, |c| gate[[s, t, p, q]] * left[[a, p, c]] * right[[c, q, b]]))) - 2.0
    });
}

#[test]
fn an_argument_may_be_conjugated_real_indexed_or_traced() {
    let z = complex((4, 3, 3));
    let whole = |(q, r): (Array2<Complex64>, Array2<Complex64>)| q.dot(&r);
    assert_each(&whole(tensor!(([i,k], [k,j]) = qr(conj(z[i,j,{1}])))), &[4, 3], |(i, j)| z[[i, j, 1]].conj());
    assert_each(&whole(tensor!(([i,k], [k,j]) = qr(z[i,{2},j]))), &[4, 3], |(i, j)| z[[i, 2, j]]);
    assert_each(&whole(tensor!(([i,k], [k,j]) = qr(z[i,j,j]))), &[4, 3], |(i, j)| z[[i, j, j]]);
    assert_each(&whole(tensor!(([i,k], [k,j]) = qr(z[wrap(i+1),j,j]))), &[4, 3], |(i, j)| z[[(i + 1) % 4, j, j]]);
    assert_each(&whole(tensor!(([i,k], [k,j]) = qr(z[i+j,l,l] * z[{0},j,j]))), &[2, 3], |(i, j)| {
        sum(3, |l| z[[i + j, l, l]]) * z[[0, j, j]]
    });
    let (q, r): (Array2<f64>, Array2<f64>) = tensor!(([i,k], [k,j]) = qr(abs(z[i,j,{0}])));
    assert_each(&q.dot(&r), &[4, 3], |(i, j)| z[[i, j, 0]].norm());
}

#[test]
fn results_have_their_axes_in_the_order_written() {
    let site = complex((2, 3, 4));
    tensor! {
        #![sizes(a = 2, s = 3, b = 4)]
        let (q[k,s,b], mut l[a,k]) = qr(site[a,s,b]);
        let (u[b,k,a], _[k], v[(s,k)], _,) = svd(site[a,s,b], &Truncation::ALL,);
    }
    assert_each(&tensor!([a,s,b] = l[a,k] * q[k,s,b]), &[2, 3, 4], |at| site[at]);
    assert_each(&tensor!([k,m] = q[k,s,b] * conj(q[m,s,b])), &[2, 2], |(k, m)| delta(k, m));
    l[[1, 1]] = l[[1, 1]].abs().into();
    assert!(l[[0, 1]] == Complex64::ZERO && l[[0, 0]].im == 0.0 && l[[0, 0]].re > 0.0);
    let (own_u, _, own_v) = tensor!(([b,a,k], [k], [k,s]) = svd(site[a,s,b]));
    assert_each(&u, &[4, 3, 2], |(b, k, a)| own_u[[b, a, k]]);
    assert_each(&v, &[9], |place| own_v[[place % 3, place / 3]]);
}

#[test]
fn a_side_may_have_no_label_or_very_many() {
    let (v, wide) = (array![3.0, 4.0], real(vec![2, 1, 2, 1, 3, 1, 2, 5]));
    let (q, r) = tensor!(([i, k], [k]) = qr(v[i]));
    assert_each(&q, &[2, 1], |(i, _)| v[i] / 5.0);
    assert_each(&r, &[1], |_| 5.0);
    tensor! { let (q[a,b,c,d,e,f,g,k], r[k,h]) = qr(wide[a,b,c,d,e,f,g,h]); }
    assert_each(&tensor!([a,b,c,d,e,f,g,h] = q[a,b,c,d,e,f,g,k] * r[k,h]), wide.shape(), |at| wide[at]);
}

#[test]
fn eigh_takes_the_hermitian_part_and_falls_in_magnitude_when_truncated() {
    let rho = complex((2, 3, 2, 3));
    tensor! {
        let (w[k], x[a,s,k]) = eigh[a,s; b,t](rho[a,s,b,t]);
        let (kept[k], y[k,s,a], weight) = eigh[a,s; b,t](rho[a,s,b,t], Truncation::rank(4));
    }
    let rebuilt = tensor!([a,s,b,t] = sum[k](x[a,s,k] * w[k] * conj(x[b,t,k])));
    assert_each(&rebuilt, &[2, 3, 2, 3], |(a, s, b, t)| (rho[[a, s, b, t]] + rho[[b, t, a, s]].conj()) / 2.0);
    assert!(w.iter().is_sorted());
    let mut falling = w.to_vec();
    falling.sort_by(|first, second| second.abs().total_cmp(&first.abs()));
    assert_each(&kept, &[4], |k| falling[k]);
    assert_near(weight, sum(2, |k| falling[4 + k].powi(2)) / sum(6, |k| falling[k].powi(2)));
    assert_each(&tensor!([k,a,s] = rebuilt[a,s,b,t] * y[k,t,b]), &[4, 2, 3], |(k, a, s)| kept[k] * y[[k, s, a]]);
}

#[test]
fn a_label_on_all_results_is_a_batch() {
    let (a, keep) = (real((4, 3, 5)), Truncation::rank(2));
    tensor! {
        let (u[i,n,k], s[k,n], v[n,k,j], each[n]) = svd(a[i,n,j], keep);
        let (_[n,i,k], _[n,k], _[n,k,j], total) = svd(a[i,n,j], keep);
        let (w[n,k], x[n,i,k]) = eigh[i; j](sum[l](a[i,n,l] * a[j,n,l]));
    }
    for n in 0..3 {
        let (own_u, own_s, own_v, weight) = tensor!(([i,k], [k], [k,j], []) = svd(a[i,{n},j], keep));
        assert_each(&u.index_axis(ndarray::Axis(1), n), &[4, 2], |at| own_u[at]);
        assert_each(&v.index_axis(ndarray::Axis(0), n), &[2, 5], |at| own_v[at]);
        assert_each(&s.column(n), &[2], |k| own_s[k]);
        assert_near(each[n], weight);
        assert_near(w[[n, 3]], own_s[0].powi(2));
        assert_near(sum(4, |i| x[[n, i, 3]] * own_u[[i, 0]]).abs(), 1.0);
    }
    assert_near(total, 1.0 - s.pow2().sum() / a.pow2().sum());
}

#[test]
fn a_truncation_keeps_what_it_says() {
    let values = array![4f64, 2.0, 2.0 - 1e-9, 1.0, 0.0];
    let kept = |keep: Truncation| {
        let (_, s, _, weight) = tensor!(([i,k], [k], [k,j], []) = svd(#delta[i,j] * values[i], keep));
        assert_near(weight, sum(5 - s.len(), |k| values[s.len() + k].powi(2)) / values.pow2().sum());
        s.len()
    };
    assert_eq!([0, 1, 3, 9].map(|rank| kept(Truncation::rank(rank))), [1, 1, 3, 5]);
    assert_eq!([0.0, 0.039, 0.041, 0.21, 2.0].map(|weight| kept(Truncation::ALL.cutoff(weight))), [4, 4, 3, 2, 1]);
    assert_eq!(kept(Truncation::rank(2).cutoff(0.041)), 2);
    assert_eq!([1e-6, 1e-12].map(|tolerance| kept(Truncation::rank(2).whole_multiplets(tolerance))), [1, 2]);
    assert_eq!(kept(Truncation::ALL.cutoff(0.21).whole_multiplets(1e-6)), 3);
}

#[test]
fn empty_and_zero_arguments_work() {
    let (no_rows, no_batch, zeros) = (Array2::<f64>::zeros((0, 3)), Array3::<f32>::zeros((0, 4, 3)), [[0.0; 3]; 2]);
    let (u, s, v, weight) = tensor!(([i,k], [k], [k,j], []) = svd(no_rows[i,j], Truncation::rank(2)));
    assert_eq!((u.dim(), s.dim(), v.dim(), weight), ((0, 0), 0, (0, 3), 0.0));
    let (u, s, v, each) = tensor!(([n,i,k], [n,k], [n,k,j], [n]) = svd(no_batch[n,i,j], Truncation::rank(2)));
    assert_eq!((u.dim(), s.dim(), v.dim(), each.dim()), ((0, 4, 2), (0, 2), (0, 2, 3), 0));
    let (u, s, _, weight) = tensor!(([i,k], [k], [k,j], []) = svd(zeros[i,j], Truncation::ALL.cutoff(1e-9)));
    assert_eq!((u.pow2().sum(), s, weight), (1.0, array![0.0], 0.0));
}

fn schmidt_values<T: Float>(state: &Array2<T>, workspace: &mut Workspace) -> Array1<T::Real> {
    tensor! {
        #![serial, workspace(workspace)]
        let (q[i,k], r[k,j]) = qr(state[i,j]);
        let (w[k], _[i,k]) = eigh[i; j](expm[i; j](r[i,l] * conj(r[j,l])));
        let (_[i,k], s[k], _[k,j]) = svd(q[i,l] * r[l,j]);
        [k] = s[k] + 0 * w[k]
    }
}

#[test]
fn the_bound_float_is_enough() {
    let (state, mut workspace) = (array![[0.0, 0.5], [0.25, 0.0]], Workspace::new());
    assert_each(&schmidt_values(&state.mapv(|x| Complex64::I * x), &mut workspace), &[2], |k| [0.5, 0.25][k]);
    assert!((schmidt_values(&state.mapv(|x| x as f32), &mut workspace)[1] - 0.25).abs() < 1e-6);
    assert!(workspace.bytes() > 0);
}

#[test]
fn a_factorisation_is_a_value_and_can_be_explained() {
    let (a, b) = (real((30, 20)), real((20, 10)));
    let (q, r) = try_tensor!(([k,i], [k,j]) = qr(a[i,l] * b[l,j])).unwrap();
    assert_each(&q.t().dot(&r), &[30, 10], |(i, j)| sum(20, |l| a[[i, l]] * b[[l, j]]));
    let plan = explain!(([i,k], [k], [k,j]) = svd(a[i,l] * b[l,j]));
    let is_by_library = |line: &str| line.starts_with("svd") && line.contains("linalg");
    assert!(plan.to_string().lines().any(is_by_library) && plan.multiplications() == 6000.0, "{plan}");
}
