//! Each way to run a step: that `explain!` picks it, and that it gives the host's values.

use crate::support::{as_on_host, assert_same, complex, drawn, gpu, real, single, upload};
use einsmith::{explain, tensor};
use ndarray::{Slice, SliceInfoElem};

/// Checks the route of each step, and the value.
macro_rules! takes {
    ($routes:expr; $($name:ident),* => $($statement:tt)*) => {{
        as_on_host!($($name),* => tensor!($($statement)*));
        $(let $name = upload(&$name);)*
        assert_routes(&explain!($($statement)*).to_string(), &$routes);
    }};
}

#[track_caller]
fn assert_routes(explanation: &str, routes: &[&str]) {
    let steps = Vec::from_iter(explanation.lines().skip(1).take(routes.len()));
    let has =
        |(step, route): (&&str, &&str)| step.contains(route) && step.contains("copies") == route.contains("copies");
    assert!(steps.iter().zip(routes).all(has), "not {routes:?}:\n{explanation}");
}

#[test]
fn cublas_takes_transposed_conjugated_and_batched_operands_as_they_lie() {
    let (a, b) = (complex((20, 30)), complex((25, 30)));
    takes!(["cuBLAS"]; a, b => [i,j] = 2 * a[i,k] * conj(b[j,k]));
    takes!(["cuBLAS"]; a, b => [j,i] = conj(a[i,k]) * b[j,k]);
    let (a, b) = (real((18, 3, 30)), real((3, 30, 25)));
    takes!(["cuBLAS"]; a, b => [i,n,j] = a[i,n,k] * b[n,k,j]);
    let (t, gate) = (real((5, 12, 40)), real((11, 12)));
    takes!(["cuBLAS"]; t, gate => [a,s,b] = gate[s,p] * t[a,p,b]);
}

#[test]
fn what_cublas_cannot_take_is_copied() {
    let (a, b, v) = (complex((7, 6, 9, 5)), complex((5, 8, 6, 4)), real((5, 30)));
    takes!(["cuBLAS, with copies"]; a, b => [i,m,j,n] = a[i,k,j,l] * conj(b[l,m,k,n]));
    let (a, v) = (complex((20, 30)), v.t().dot(&v));
    takes!(["cuBLAS, with copies"]; a, v => [i,j] = a[i,k] * v[k,j]);
}

#[test]
fn temporaries_are_laid_out_so_that_a_chain_copies_nothing() {
    let (psi, l, r, w) = (real((40, 4, 36)), real((40, 5, 40)), real((36, 5, 36)), real((4, 5, 5, 4)));
    takes!(["cuBLAS", "cuBLAS", "cuBLAS"]; psi, l, r, w => [a,s,b] = ((l[a,x,c] * psi[c,p,d]) * w[s,y,x,p]) * r[b,y,d]);
}

/// Only one of a long product's orders is written out, so at least one of these comes from its table.
#[test]
fn an_order_from_a_table_is_explained() {
    let from_the_left = ["t1[i,k] <- a[i,j] * b[j,k]", "t2[i,l] <- t1[i,k] * c[k,l]", "t3[i,m] <- t2[i,l] * d[l,m]"];
    let from_the_right = ["t1[l,n] <- d[l,m] * e[m,n]", "t2[k,n] <- c[k,l] * t1[l,n]", "t3[j,n] <- b[j,k] * t2[k,n]"];
    for (extents, steps) in [([2, 30, 31, 32, 33, 34], from_the_left), ([34, 33, 32, 31, 30, 2], from_the_right)] {
        let [a, b, c, d, e] = std::array::from_fn(|place| upload(&real((extents[place], extents[place + 1]))));
        assert_routes(&explain!([i,n] = a[i,j] * b[j,k] * c[k,l] * d[l,m] * e[m,n]).to_string(), &steps);
    }
}

#[test]
fn a_permutation_is_a_tiled_transpose() {
    let (m, t) = (complex((67, 131)), single((33, 5, 47, 3)));
    takes!(["tiled transpose"]; m => [j,i] = 3 * conj(m[i,j]));
    takes!(["tiled transpose"]; t => [l,k,j,i] = t[i,j,k,l]);
    takes!(["tiled transpose"]; t => [k,j,i,l] = t[i,j,k,l]);
    let (wide, sum) = (real((3, 70_000)), real((70_000, 3)));
    as_on_host!(wide -> sum => tensor! { sum[j,i] -= wide[i,j]; });
}

/// Tiles are cut along none, one or two of the axes, and some axes run backwards.
#[test]
fn random_permutations() {
    for seed in 0..24 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (rank, mut shape) = (random.usize(2..7), Vec::new());
        let side = 20_000f64.powf(1.0 / rank as f64) as usize;
        while shape.len() < rank {
            shape.extend(Some(random.usize(2..2 * side)).filter(|extent| !shape.contains(extent)));
        }
        let (array, mut axes) = (real(shape), Vec::from_iter(0..rank));
        random.shuffle(&mut axes);
        let part = Vec::from_iter((0..rank).map(|_| Slice::new(0, None, [1, 1, -1][random.usize(..3)]).into()));
        let (part, on_device): (&[SliceInfoElem], _) = (&part, upload(&array));
        assert_same(&*on_device.slice(part).permuted_axes(&*axes), &array.slice(part).permuted_axes(&*axes).to_owned());
    }
}

#[test]
fn long_sums_are_shared_among_threads() {
    let (m, v) = (real((40, 700)), real(700));
    takes!(["threads share each element"]; m, v => [i] = m[i,j] * v[j]);
    let (long, tall) = (single(100_003), complex((9_001, 40)));
    takes!(["reduction in two passes"]; long => long[i] * long[i]);
    takes!(["reduction in two passes"]; long => max[i](long[i]));
    takes!(["reduction in two passes"]; tall => [j] = sum[i](tall[i,j]));
}

#[test]
fn a_long_batch_of_small_products_is_one_kernel() {
    let (a, b, c, d) = (complex((1000, 3, 4)), complex((1000, 4, 2)), complex((1000, 2, 5)), real((5, 3)));
    takes!(["one kernel", "one kernel"]; a, b, c => [n,i,l] = a[n,i,j] * conj(b[n,j,k]) * c[n,k,l]);
    takes!(["one kernel", "one kernel", "one kernel"]; a, b, c, d => [n] = a[n,i,j] * b[n,j,k] * c[n,k,l] * d[l,i]);
}

#[test]
fn results_repeat_to_the_last_bit() {
    let (x, at) = (upload(&real((300, 400))), upload(&drawn(300, |random| random.u8(..3))));
    let run = || {
        let mut sums = gpu().zeros::<f64, _>((3, 400)).unwrap();
        tensor! { sums[at[i],j] += x[i,j] * sum[k,l](x[k,l]); }
        sums.download().unwrap()
    };
    assert_eq!(run(), run());
}
