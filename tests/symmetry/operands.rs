//! The Rust around a statement: references, containers, named types, attributes and the other macros.

use crate::dense::assert_close;
use crate::draw::{Complex, Mixed, Real, draws, operands};
use einsmith::symmetry::{BlockTensor, Charge, LegVector};
use einsmith::{Float, Workspace, backend, einsum, tensor, try_tensor};
use std::rc::Rc;

#[test]
fn references_and_containers() {
    struct Chain {
        sites: Vec<Real<2>>,
        product: Real<2>,
    }

    for mut draw in draws(6) {
        operands!(draw; a: real(iK), b: real(kJ), c: real(iJ));
        let expected = tensor!([i,j] = a[i,k] * b[k,j]);
        let (twice, boxed, shared) = (&&a, Box::new(b.clone()), Rc::new(a.clone()));
        assert_close(&tensor!([i,j] = twice[i,k] * boxed[k,j]), &expected);
        assert_close(&tensor!([i,j] = shared[i,k] * b.clone()[k,j]), &expected);
        let unique = &mut c;
        tensor! { unique[i,j] = {if draw.seed < 1 { &a } else { &*shared }}[i,k] * b[k,j]; }
        assert_close(&c, &expected);

        let (mut chain, n) = (Chain { sites: vec![a, b, c.clone()], product: c }, 1);
        tensor! {
            chain.product[i,j] += chain.sites[n - 1][i,k] * chain.sites[n][k,j];
            chain.sites[n + 1][i,j] -= chain.sites[0][i,k] * chain.sites[n][k,j] - chain.product[i,j];
        }
        assert_close(&chain.sites[2], &(expected.to_dense() * 2.0));
    }
}

#[test]
fn a_result_may_name_its_type() {
    for mut draw in draws(6) {
        operands!(draw; a: real(iK), v: vector(k));
        tensor! {
            let widened[k,i]: Complex<2> = a[i,k];
            let inferred[k,i]: BlockTensor<_, _, 2> = a[i,k];
            let root[k]: LegVector<f64, Mixed> = v[k].sqrt();
        }
        assert_close(&widened, &inferred);
        assert_close(&root, &v.to_dense().sqrt());
    }
}

#[test]
fn the_other_macros_and_the_attributes() {
    let mut workspace = Workspace::new();
    for mut draw in draws(6) {
        operands!(draw; a: real(iJ), b: real(jK), c: real(kL), d: real(iL));
        let expected = tensor!([i,l] = a[i,j] * b[j,k] * c[k,l]);
        assert_close(&einsum!("ij,jk,kl->il", a, b, c), &expected);
        assert_close(&tensor!(#[serial] #[workspace(&mut workspace)] [i,l] = a[i,j] * b[j,k] * c[k,l]), &expected);
        assert_close(&tensor!(#[backend(backend::Loops)] [i,l] = a[i,j] * b[j,k] * c[k,l]), &expected);
        assert_close(&try_tensor!([i,l] = a[i,j] * b[j,k] * c[k,l]).unwrap(), &expected);
        try_tensor!(d[i,l] = a[i,j] * b[j,k] * c[k,l]).unwrap();
        assert_close(&d, &expected);
        assert_close(&try_tensor!(conj(d[i,l]) * d[i,l]).unwrap(), &tensor!(conj(expected[..]) * expected[..]));
    }
}

/// The step of a Krylov method.
fn orthonormalised<T: Float, Q: Charge, const R: usize>(
    mut w: BlockTensor<T, Q, R>,
    v: &BlockTensor<T, Q, R>,
) -> BlockTensor<T, Q, R> {
    let overlap = v.inner(&w) / v.inner(v);
    tensor! { w[..] -= overlap * v[..]; }
    let norm = w.norm();
    tensor!([..] = w[..] / norm)
}

#[test]
fn a_function_may_be_generic_over_the_rank() {
    let mut filled = 0;
    for mut draw in draws(12) {
        let [v, w]: [Complex<3>; 2] = [draw.full("iJk"), draw.full("iJk")];
        if v.blocks().map(|(_, block)| block.len()).sum::<usize>() > 1 {
            let unit = orthonormalised(w, &v);
            assert_close(&(v.inner(&unit) + unit.norm()), &1.0);
            filled += 1;
        }
    }
    assert!(filled > 6);
}
