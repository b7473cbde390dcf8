//! Blocks that are large enough for the other kernels.

use crate::dense::{assert_close, check_as_dense};
use einsmith::symmetry::{BlockTensor, Leg, Parity};
use einsmith::tensor;

#[test]
fn products_in_each_layout() {
    check_as_dense!([20, 30, 25] a: real(iK), b: real(kJ), c: real(Ji) => [j,i] = a[i,k] * b[k,j] - c[j,i]);
    check_as_dense!([20, 30, 25] a: complex(kI), b: real(Jk) => [i,j] = conj(a[k,i]) * b[j,k]);
    check_as_dense!([7, 6, 9] a: complex(kiL), b: complex(ljK) => [j,i] = a[k,i,l] * b[l,j,k]);
    check_as_dense!([7, 3, 9] a: real(iKl), b: complex(MKj) => [i,j,l,m] = a[i,k,l] * conj(b[m,k,j]));
    check_as_dense!([40, 50] a: real(iK), x: complex(k) => [i] = a[i,k] * x[k]);
    check_as_dense!([9, 8, 7] a: complex(iJk), b: real(kiJ) => conj(a[i,j,k]) * b[k,i,j]);
    check_as_dense!([9, 8, 1, 7] a: real(iJs), o: real(tS), v: vector(j) => [t,j,i] = a[i,j,s] * o[t,s] * v[j]);
    check_as_dense!([7, 2, 1, 7, 2] e: complex(awA), t: complex(asB), o: real(WsSv)
        => [d,v,c] = e[a,w,b] * t[b,s,c] * o[w,r,s,v] * conj(t[a,r,d]));
}

#[test]
fn permutations_and_traces() {
    check_as_dense!([12, 9, 14] a: complex(iJk), b: real(KIj) => [k,j,i] = a[i,j,k] - 2 * conj(b[k,i,j]));
    check_as_dense!([12, 9] a: real(iJI) => [j] = a[i,j,i]);
}

/// Signs are by block, so those of one element in each sector are all that the reference need know.
#[test]
fn fermions_have_the_signs_of_thin_sectors() {
    let product = |extents: [usize; 4]| {
        let [i, j, k, l] = extents.map(|extent| Leg::new([(Parity::Odd, extent), (Parity::Even, extent)]));
        let ones = |legs| BlockTensor::<f64, _, 3>::from_fn(legs, Parity::Odd, |_| 1.0);
        let (mut a, b) = (ones([k.clone(), i, l.dual()]), ones([l.dual(), j, k]));
        a.block_mut([0, 0, 0]).unwrap().fill(3.0);
        a.block_mut([0, 1, 1]).unwrap().fill(7.0);
        let product = tensor!([j,i] = a[k,i,l] * conj(b[l,j,k]) / {(extents[2] * extents[3]) as f64});
        ndarray::Array1::from_iter(product.blocks().map(|(_, block)| block.mean().unwrap()))
    };
    for extents in [[5, 7, 4, 3], [1, 40, 9, 1], [33, 1, 1, 20]] {
        assert_close(&product(extents), &product([1; 4]));
    }
}
