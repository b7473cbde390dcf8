//! `expm`, `inv` and `det`.

use crate::dense::{assert_close, check_as_dense};
use crate::draw::{Complex, bosons, draws, operands};
use einsmith::symmetry::{BlockTensor, Leg, U1};
use einsmith::tensor;
use ndarray::Array2;

#[test]
fn on_bosons_they_are_the_dense_ones() {
    check_as_dense!(h: real(iI) => [i,j] = expm[i; j](-0.5 * h[i,j]));
    check_as_dense!(h: complex(sTSt), x: complex(sTb) => [b,s,t] = expm[s,t; p,q](h[s,t,p,q]) * x[p,q,b]);
    check_as_dense!(a: real(iK), b: real(kI) => [j,i] = inv[i; j](expm[i; j](a[i,k] * b[k,j])));
    check_as_dense!(h: complex(sStT) => det[s,t; p,q](h[s,p,t,q]));
    for mut draw in bosons(12) {
        let h: Complex<2> = draw.full("Ii");
        assert_close(&tensor!([i,j] = inv[i; j](h[i,j])), &tensor!([i,j] = inv[i; j](h.to_dense()[i,j])));
    }
}

#[test]
fn expm_fills_in_missing_diagonal_blocks() {
    let leg = Leg::new([(U1(1), 2), (U1(0), 1), (U1(1), 1)]);
    let zero = BlockTensor::<f64, _, 2>::zeros([leg.clone(), leg.dual()], U1(0));
    assert_eq!(tensor!([i,j] = expm[i; j](zero[i,j])).to_dense(), Array2::<f64>::eye(4));
    assert_eq!(tensor!(det[i; j](zero[i,j])), 0.0);
}

#[test]
fn expm_is_the_series_of_contractions() {
    for mut draw in draws(18) {
        operands!(draw; h: complex(sTSt), x: complex(sTb));
        let (mut term, mut sum) = (x.clone(), x.clone());
        for power in 1..14 {
            let step = 0.1 / f64::from(power);
            tensor! {
                term[s,t,b] = step * h[s,t,p,q] * term[p,q,b];
                sum[..] += term[..];
            }
        }
        assert_close(&tensor!([s,t,b] = expm[s,t; p,q](0.1 * h[s,t,p,q]) * x[p,q,b]), &sum);
    }
}

#[test]
fn inv_undoes_a_contraction_and_det_multiplies() {
    for mut draw in draws(18) {
        operands!(draw; x: complex(sTb));
        let [g, h]: [Complex<4>; 2] = [draw.full("sTSt"), draw.full("sTSt")];
        assert_close(&tensor!([s,t,b] = inv[s,t; p,q](h[s,t,p,q]) * h[p,q,u,v] * x[u,v,b]), &x);
        let product = tensor!(det[s,t; u,v](g[s,t,p,q] * h[p,q,u,v]));
        assert_close(&(product / tensor!(det[s,t; p,q](g[s,t,p,q]) * det[s,t; p,q](h[s,t,p,q]))), &1.0);
    }
}
