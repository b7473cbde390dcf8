//! `explain!` counts the blocks' real cost.

use crate::draw::{draws, operands};
use einsmith::symmetry::{BlockTensor, Leg, U1};
use einsmith::{Truncation, explain};

/// Sectors of one extent.
fn leg(sectors: i32, extent: usize) -> Leg<U1> {
    Leg::new((0..sectors).map(|charge| (U1(charge), extent)))
}

fn matrix(rows: &Leg<U1>, columns: &Leg<U1>) -> BlockTensor<f64, U1, 2> {
    BlockTensor::from_fn([rows.clone(), columns.dual()], U1(0), |_| 1.0)
}

#[test]
fn only_stored_blocks_cost() {
    let (a, b) = (matrix(&leg(4, 2), &leg(5, 3)), matrix(&leg(5, 3), &leg(3, 7)));
    let plan = explain!([i,j] = a[i,k] * b[k,j]);
    assert_eq!(plan.multiplications(), f64::from(3 * 2 * 3 * 7));
    assert!(plan.to_string().contains("gemm"), "{plan}");
}

#[test]
fn the_order_follows_the_blocks_and_not_the_dense_extents() {
    // Only one sector of the long leg meets a block, so the dense extents mislead.
    let (long, middle, short) = (leg(100, 2), leg(1, 30), leg(1, 20));
    let (a, b, c) = (matrix(&long, &middle), matrix(&middle, &middle), matrix(&middle, &short));
    let from_the_left = f64::from(2 * 30 * 30 + 2 * 30 * 20);
    assert_eq!(explain!([i,l] = a[i,j] * b[j,k] * c[k,l]).multiplications(), from_the_left);
    let from_the_right = f64::from(30 * 30 * 20 + 2 * 30 * 20);
    assert_eq!(explain!([i,l] = a[i,j] * (b[j,k] * c[k,l])).multiplications(), from_the_right);
    assert_eq!(explain!(#[order(k, j)] [i,l] = a[i,j] * b[j,k] * c[k,l]).multiplications(), from_the_right);
}

#[test]
fn every_kind_of_statement_is_explained_and_nothing_is_written() {
    for mut draw in draws(12) {
        operands!(draw; a: real(iK), b: complex(kJ), c: complex(iJ), h: real(iI), v: vector(i));
        let before = c.to_dense();
        let plans = [
            ("gemm", explain!(c[i,j] += a[i,k] * b[k,j] - c[i,j] / 2)),
            ("gemm", explain!(c[i,j] = h[i,l] * (c[l,j] + a[l,k] * b[k,j]))),
            ("gemm", explain!(conj(c[..]) * c[..])),
            ("trace", explain!(h[i,i])),
            ("permute", explain!([(j,i)] = c[i,j])),
            ("permute", explain!(c[..] = 2 * c[..] - c[..] / 3)),
            ("map", explain!(c[i,j] /= v[i].sqrt())),
            ("map", explain!([i] = v[i] / sum[l](v[l] * v[l]).sqrt())),
            ("expm", explain!([i,j] = expm[i; l](h[i,l]) * c[l,j])),
            ("det", explain!(det[i; l](h[i,l]))),
            ("svd", explain!(let (u[i,l], s[l], w[l,j]) = svd(a[i,k] * b[k,j], Truncation::rank(2)))),
            ("eigh", explain!(let (w[l], x[i,l]) = eigh[i; m](h[i,m]))),
        ];
        for (primitive, plan) in plans {
            assert!(plan.to_string().contains(primitive) && plan.to_dot().starts_with("digraph"), "{plan}");
        }
        assert_eq!(c.to_dense(), before);
    }
}

#[test]
#[should_panic = "label `k` is a bra in both `a` (axis 1) and `a` (axis 1)"]
fn a_mismatch_is_refused_as_in_a_run() {
    let a = matrix(&leg(2, 1), &leg(2, 1));
    let _ = explain!([i,j] = a[i,k] * a[j,k]);
}
