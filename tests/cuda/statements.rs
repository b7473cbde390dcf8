//! Sums and products, against the same statements on the host.

use crate::support::{as_on_host, assert_same, complex, gpu, real, single, single_complex, upload};
use einsmith::cuda::DeviceArray;
use einsmith::{Float, einsum, tensor};
use ndarray::{Array2, Ix2, Ix3, s};
use num_complex::Complex64;

#[test]
fn the_rank_stays_in_the_type() {
    let (a, b) = (complex((3, 4)), complex((5, 4)));
    let (on_a, on_b) = (upload(&a), upload(&b));
    tensor! { let c[i,j] = on_a[i,k] * conj(on_b[j,k]); }
    let c: Array2<Complex64> = c.download().unwrap();
    assert_same(&c, &a.dot(&b.t().mapv(|z| z.conj())));
    let named: DeviceArray<Complex64, Ix2> = tensor!([j,i]: DeviceArray<Complex64, Ix2> = on_a[i,j]);
    assert_same(&named, &a.t().to_owned());
}

#[test]
fn the_dmrg_update_overwrites_its_operand() {
    let (psi, l, r, o) = (complex((9, 4, 12)), complex((9, 9, 7)), complex((12, 12, 5)), real((4, 4, 7, 5)));
    as_on_host!(l, r, o -> psi => tensor! { psi[-1,-2,-3] = psi[1,3,5] * l[-1,1,2] * o[-2,3,2,4] * r[-3,5,4]; });
}

#[test]
fn all_four_types() {
    fn product<T: Float>(a: &DeviceArray<T, Ix3>, b: &DeviceArray<T, Ix2>, scale: T) -> DeviceArray<T, Ix3> {
        tensor!([j,n,i] = scale * conj(a[i,k,n]) * b[k,j] / 2)
    }
    macro_rules! check {
        ($($draw:ident),*) => {$(
            for (i, k, n, j) in [(2, 3, 4, 5), (21, 17, 3, 19)] {
                let (a, b, scale) = ($draw((i, k, n)), $draw((k, j)), $draw(())[()]);
                assert_same(&product(&upload(&a), &upload(&b), scale), &tensor!([j,n,i] = scale * conj(a[i,k,n]) * b[k,j] / 2));
            }
        )*};
    }
    check!(real, complex, single, single_complex);
}

#[test]
fn numbers_come_to_the_host() {
    let (a, v, s) = (complex((4, 4)), real(4), real(()));
    as_on_host!(a, v, s => tensor!(v[i] * conj(a[i,j]) * v[j] + s[] * a[k,k] - 2));
    as_on_host!(a, v => {
        let mut total = Complex64::new(3.0, -1.0);
        tensor! { let squares = v[i] * v[i]; total -= a[i,i] / squares; }
        total
    });
    as_on_host!(v -> s => tensor! { s[] += v[i] * v[i]; });
}

#[test]
fn diagonals_positions_and_broadcasts() {
    let (a, v, c, row) = (real((3, 3, 4)), real(3), real((3, 3)), 2);
    as_on_host!(a, v -> c => tensor! { c[i,i] += v[i] * a[i,i,{row}]; c[{1},j] = 7; c[i,j] -= v[j]; });
    as_on_host!(v => tensor!([i,i] = v[i]));
    as_on_host!(-> c => tensor! { c[i,j] = c[j,i] + c[i,k] * c[k,j]; });
}

#[test]
fn zero_extents_write_zeros_or_nothing() {
    let (a, b, c) = (real((30, 0)), real((0, 40)), real((30, 40)).mapv(|_| f64::NAN));
    as_on_host!(a, b -> c => tensor! { c[i,j] = a[i,k] * b[k,j]; });
    as_on_host!(a, c => tensor!([k,j] = a[i,k] * c[i,j]));
    as_on_host!(a => tensor!(a[i,k] * a[i,k]));
}

#[test]
fn a_nan_spreads_through_a_zero_scale() {
    let (mut a, b, c, zero) = (real((20, 30)), real((30, 40)), real((20, 40)), -0.0);
    a[[3, 4]] = f64::NAN;
    as_on_host!(a, b -> c => tensor! { c[i,j] += zero * a[i,k] * b[k,j]; });
}

#[test]
fn many_operands_and_many_axes() {
    let (a, b) = (real((3, 4)), real((4, 3)));
    as_on_host!(a, b => tensor!([i,z] = a[i,j] * b[j,k] * a[k,l] * b[l,m] * a[m,n] * b[n,o] * a[o,p] * b[p,q] * a[q,r] * b[r,z]));
    let t = complex(vec![2; 13]);
    as_on_host!(t => tensor!([m,a,k,c,i,e,g,f,h,d,j,b,l] = conj(t[a,b,c,d,e,f,g,h,i,j,k,l,m])));
}

#[test]
fn the_einsum_macro() {
    let (a, b) = (real((5, 3, 4)), real((5, 4, 2)));
    as_on_host!(a, b => einsum!("nij,njk->nik", a, b));
}

#[test]
fn slices_are_read_and_written_in_place() {
    let (a, mut c) = (real((6, 5, 8)), real((7, 9)));
    let (on_a, mut on_c) = (upload(&a), upload(&c));
    tensor! {
        c.slice_mut(s![1..4, ..;-2])[i,j] += a.slice(s![..;2, .., -1])[i,j];
        on_c.slice_mut(s![1..4, ..;-2])[i,j] += on_a.slice(s![..;2, .., -1])[i,j];
    }
    assert_same(&on_c, &c);
    for end in [0, 1, 6] {
        let part = s![-2.., ndarray::NewAxis, 3, 1..end;-2];
        assert_same(&*on_a.slice(part), &a.slice(part).to_owned());
    }
    assert_same(&*on_a.t(), &a.t().to_owned());
    assert_same(&upload(&a.slice(s![..;-1, 1.., ..;3])), &a.slice(s![..;-1, 1.., ..;3]).to_owned());
}

#[test]
#[should_panic(expected = "7 is outside an axis of extent 6")]
fn a_slice_stays_inside() {
    upload(&real(6)).slice(s![2..7]);
}

#[test]
fn new_zeros_are_zeros_wherever_nothing_is_written() {
    drop(upload(&real((4, 5))));
    let (v, mut c, mut on_c) = (real(5), Array2::zeros((4, 5)), gpu().zeros((4, 5)).unwrap());
    let on_v = upload(&v);
    tensor! { c[{2},j] += v[j]; on_c[{2},j] += on_v[j]; }
    assert_same(&on_c, &c);
    assert_same(&gpu().zeros::<f32, _>((2, 3)).unwrap(), &Array2::<f32>::zeros((2, 3)));
}

#[test]
fn threads_share_a_device() {
    let (a, gpu) = (real((20, 30)), gpu());
    let (on_a, expected) = (gpu.upload(&a).unwrap(), a.dot(&a.t()));
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| (0..5).for_each(|_| assert_same(&tensor!([i,j] = on_a[i,k] * on_a[j,k]), &expected)));
        }
    });
    std::thread::spawn(move || drop((on_a, gpu))).join().unwrap();
}
