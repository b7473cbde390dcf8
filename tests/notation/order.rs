//! Which order wins, judged by its multiplications.

use crate::support::{assert_each, complex, real, sum};
use einsmith::{explain, tensor};
use ndarray::Array2;

/// `(a b) c` and `a (b c)` for the matrices of [`chain`]. The first is cheaper.
const LEFT: f64 = (2 * 3 * 5 + 2 * 5 * 7) as f64;
const RIGHT: f64 = (3 * 5 * 7 + 2 * 3 * 7) as f64;

fn chain() -> [Array2<f64>; 3] {
    [real((2, 3)), real((3, 5)), real((5, 7))]
}

macro_rules! cost {
    ($($statement:tt)*) => {
        explain!($($statement)*).multiplications()
    };
}

#[test]
fn with_nothing_given_the_real_extents_decide() {
    let [a, b, c] = chain();
    assert_eq!(cost!([i,l] = a[i,j] * b[j,k] * c[k,l]), LEFT);
    assert_eq!(cost!([i,l] = c[k,l] * a[i,j] * b[j,k]), LEFT);
    assert_eq!(cost!([i,l] = c.t()[i,j] * b.t()[j,k] * a.t()[k,l]), LEFT);
    assert_eq!(cost!([i,l] = [[1; 5]; 7][i,j] * [[1; 3]; 5][j,k] * [[1; 2]; 3][k,l]), LEFT);
}

#[test]
fn ncon_numbering_holds_only_if_every_summed_label_is_a_positive_integer() {
    let [a, b, c] = chain();
    assert_eq!(cost!([..] = a[-1,2] * b[2,1] * c[1,-2]), RIGHT);
    assert_eq!(cost!([i,l] = a[i,10] * b[10,9] * c[9,l]), RIGHT);
    assert_eq!(cost!([i,l] = a[i,j] * b[j,1] * c[1,l]), LEFT);
    assert_eq!(cost!([i,l] = a[i,2] * b[2,-1] * c[-1,l]), LEFT);
}

#[test]
fn sizes_come_before_numbering_and_real_extents() {
    let [a, b, c] = chain();
    assert_eq!(cost!(#[sizes(-1 = 64, 2 = 2, -2 = 2, 1 = 64)] [..] = a[-1,2] * b[2,1] * c[1,-2]), RIGHT);
    assert_eq!(cost!(#[sizes(-1 = 2, 2 = 64, 1 = 2, -2 = 64)] [..] = a[-1,2] * b[2,1] * c[1,-2]), LEFT);
    assert_eq!(cost!(#[sizes(i = chi, _ = 1000)] [i,l] = a[i,j] * b[j,k] * c[k,l]), RIGHT);
    assert_eq!(cost!(#[sizes(i = 2 * chi^2, _ = chi)] [i,l] = a[i,j] * b[j,k] * c[k,l]), RIGHT);
    assert_eq!(cost!(#[sizes(D* = 80, _ = 4)] [D1,l] = a[D1,j] * b[j,D2] * c[D2,l]), RIGHT);
    assert_eq!(cost!(#[sizes(D* = 80, D1 = 2, Dx* = 2)] [D1,D4] = a[D1,D2] * b[D2,Dx] * c[Dx,D4]), LEFT);
}

#[test]
fn order_comes_before_sizes() {
    let [a, b, c] = chain();
    assert_eq!(cost!(#[order(k, j)] [i,l] = a[i,j] * b[j,k] * c[k,l]), RIGHT);
    assert_eq!(cost!(#[order(k)] #[sizes(i = 2, _ = 9)] [i,l] = a[i,j] * b[j,k] * c[k,l]), RIGHT);
    assert_eq!(cost!(#[order(2, 1)] [..] = a[-1,2] * b[2,1] * c[1,-2]), LEFT);
}

#[test]
fn parentheses_of_every_kind_come_before_order() {
    let [a, b, c] = chain();
    assert_eq!(cost!(#[order(j, k)] [i,l] = a[i,j] * (b[j,k] * c[k,l])), RIGHT);
    assert_eq!(cost!(#[order(j, k)] [i,l] = a[i,j] * conj(b[j,k] * c[k,l])), RIGHT);
    assert_eq!(cost!(#[order(j, k)] [i,l] = a[i,j] * sum[k](b[j,k] * c[k,l])), RIGHT);
}

#[test]
fn the_other_rules_apply_inside_and_outside_parentheses() {
    let ([a, b, c], v) = (chain(), real(7));
    assert_eq!(cost!([i] = (a[i,j] * b[j,k] * c[k,l]) * v[l]), LEFT + 14.0);
    assert_eq!(cost!(#[order(k)] [i] = (a[i,j] * b[j,k] * c[k,l]) * v[l]), RIGHT + 14.0);
    assert_eq!(cost!([i] = (a[i,j] * b[j,k]) * c[k,l] * v[l]), 30.0 + 35.0 + 10.0);
    assert_eq!(cost!([i] = (a[i,3] * b[3,1]) * c[1,2] * v[2]), LEFT + 14.0);
}

#[test]
fn hints_never_change_the_result() {
    let [a, b, c] = chain();
    tensor! {
        #![sizes(i = 1000, unrelated = 0, _ = 1)]
        let sized[i,l] = a[i,j] * b[j,k] * c[k,l];
        #[order(k)]
        let ordered[unrelated,l] = a[unrelated,j] * b[j,k] * c[k,l];
    }
    let expected = a.dot(&b).dot(&c);
    assert_each(&sized, &[2, 7], |at| expected[at]);
    assert_each(&ordered, &[2, 7], |at| expected[at]);
}

#[test]
fn every_order_of_a_table_is_right_for_real_conjugated_and_traced_operands() {
    let (mut random, mut firsts) = (fastrand::Rng::with_seed(1), std::collections::BTreeSet::new());
    for _ in 0..40 {
        let mut extents = [2, 3, 5, 9, 14];
        random.shuffle(&mut extents);
        let [i, j, k, l, m] = extents;
        let (a, b, c, d) = (real((i, j)), real((k, j, 4)), complex((k, l)), complex((m, l)));
        let mut out = complex((m, i));
        let before = out.clone();
        tensor! { out[m,i] -= 2 * a[i,j] * sum[t](b[k,j,t]) * conj(c[k,l]) * d[m,l]; }
        let term = |i, j, k, l, m| a[[i, j]] * sum(4, |t| b[[k, j, t]]) * c[[k, l]].conj() * d[[m, l]];
        assert_each(&out, &[m, i], |(m, i)| {
            before[[m, i]] - 2.0 * sum(j, |j| sum(k, |k| sum(l, |l| term(i, j, k, l, m))))
        });

        let plan = explain!([m,i] = a[i,j] * b[k,j,{0}] * conj(c[k,l]) * d[m,l]);
        let orders = [
            i * j * k + i * k * l + i * l * m,
            j * k * l + i * j * l + i * l * m,
            i * j * k + k * l * m + i * k * m,
            j * k * l + j * l * m + i * j * m,
            k * l * m + j * k * m + i * j * m,
        ];
        let least = *orders.iter().min().unwrap();
        assert!(plan.multiplications() <= 1.25 * least as f64, "{plan}");
        firsts.extend(orders.iter().position(|&cost| cost as f64 == plan.multiplications()));
    }
    assert!(firsts.len() > 3, "{firsts:?}");
}
