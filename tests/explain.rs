//! `explain!` reports the plan that `tensor!` would run.

use einsmith::{explain, tensor};
use ndarray::{Array1, Array2, Array3, Array4};
use num_complex::Complex64;

fn dmrg_operands(bond: usize) -> (Array3<Complex64>, Array3<Complex64>, Array4<Complex64>) {
    (Array3::zeros((bond, 4, bond)), Array3::zeros((bond, bond, 7)), Array4::zeros((4, 4, 7, 7)))
}

#[test]
fn the_dmrg_update_costs_the_same_in_numbers_and_in_letters() {
    let (psi, l, o) = dmrg_operands(8);
    let numbered = explain!(psi[-1,-2,-3] = psi[1,3,5] * l[-1,1,2] * o[-2,3,2,4] * l[-3,5,4]);
    let lettered = explain!(psi[a,s,b] = psi[c,t,d] * l[a,c,w] * o[s,t,w,v] * l[b,d,v]);
    assert_eq!(numbered.multiplications(), 78_848.0);
    assert_eq!(lettered.multiplications(), 78_848.0);
    assert!(numbered.scratch_bytes() >= 2 * 8 * 8 * 4 * 7 * size_of::<Complex64>());
    assert_eq!(numbered.to_string().matches("gemm").count(), 3, "{numbered}");
}

#[test]
fn the_order_follows_the_real_extents() {
    let cost = |i, j, k, l| {
        let (a, b, c) = (Array2::<f64>::zeros((i, j)), Array2::zeros((j, k)), Array2::zeros((k, l)));
        explain!([i,l] = a[i,j] * b[j,k] * c[k,l]).multiplications()
    };
    assert_eq!(cost(2, 30, 40, 50), (2 * 30 * 40 + 2 * 40 * 50) as f64);
    assert_eq!(cost(50, 40, 30, 2), (40 * 30 * 2 + 50 * 40 * 2) as f64);
}

#[test]
fn a_poor_order_is_shown_beside_a_better_one() {
    let (a, v) = (Array2::<f64>::zeros((50, 50)), Array1::<f64>::zeros(50));
    let plan = explain!([i] = (a[i,j] * a[j,k]) * v[k]);
    assert_eq!(plan.multiplications(), 127_500.0);
    let text = plan.to_string();
    assert!(text.contains("5000") && text.contains("#[sizes(") && text.contains("parentheses"), "{text}");
    assert!(!explain!([i] = a[i,j] * a[j,k] * v[k]).to_string().contains("#[sizes("));
}

#[test]
fn nothing_is_computed_or_allocated_for_the_result() {
    let one = Array1::<f64>::ones(1);
    let long = one.broadcast(1 << 20).unwrap();
    let plan = explain!(let c[i,j,k] = long[i] * long[j] * long[k]);
    assert_eq!(plan.multiplications(), 2f64.powi(60) + 2f64.powi(40));

    let c = Array2::from_elem((2, 2), 7.0);
    let plan = explain!(c[i,j] = 2 * c[j,i] + 1);
    assert_eq!(plan.multiplications(), 0.0);
    assert_eq!(tensor!(c[i,i]), 14.0);
}

#[test]
fn scratch_counts_reused_slots_once_and_real_temporaries_as_real() {
    let (m, z) = (Array2::<f64>::zeros((6, 6)), Array2::<Complex64>::zeros((6, 6)));
    let chain = explain!([..] = m[-1,1] * m[1,2] * m[2,3] * m[3,4] * m[4,5] * z[5,-2]);
    assert_eq!(chain.scratch_bytes(), 2 * 36 * size_of::<f64>(), "{chain}");
}

#[test]
fn a_batch_needs_scratch_for_one_block() {
    let x = vec![[[0.0_f64; 3]; 3]; 100_000];
    let plan = explain!([n,i,j] = x[n,i,k] * x[n,k,l] * x[n,l,j]);
    assert_eq!(plan.multiplications(), 100_000.0 * 54.0);
    assert!(plan.scratch_bytes() <= 4096 && plan.to_string().contains("inlined"), "{plan}");
}

#[test]
fn every_kind_of_step_is_listed() {
    let (env, t) = (vec![Array2::<f64>::zeros((3, 4)); 2], Array3::<f64>::zeros((3, 5, 5)));
    let (w, n) = (Array1::<f64>::zeros(4), 0);
    let plan = explain!(env[n + 1][i,j] += t[i,k,k] / 2 * (w[j] - env[n][{0},j]) + 1);
    let text = plan.to_string();
    assert!(["trace", "gemm", "permute", "env[n + 1]"].iter().all(|word| text.contains(word)), "{text}");
    assert_eq!(plan.multiplications(), 12.0);
    assert!(plan.to_dot().contains("graph"));
}

#[test]
#[should_panic(expected = "label `k` has extent 3 in `a` (axis 1) but 2 in `a` (axis 0)")]
fn extents_are_checked_as_in_a_statement() {
    let a = Array2::<f64>::zeros((2, 3));
    let _ = explain!([i,j] = a[i,k] * a[k,j]);
}

#[test]
fn routes_are_those_that_run() {
    let (v, t) = (Array1::<f64>::zeros(100), Array3::<f64>::zeros((400, 2, 2000)));
    let dot = explain!(
        #[backend(einsmith::backend::MatrixMultiply)]
        v[k] * v[k]
    )
    .to_string();
    assert!(dot.contains("dot product"), "{dot}");

    let (strided, mut space) = (t.slice(ndarray::s![.., .., ..;2]), einsmith::Workspace::new());
    let reported = explain!([k] = sum[i,j](strided[i,j,k])).scratch_bytes();
    einsmith::tensor!(#[serial] #[workspace(&mut space)] [k] = sum[i,j](strided[i,j,k]));
    assert!(reported > 0 && reported == space.bytes(), "{reported} for {}", space.bytes());
}
