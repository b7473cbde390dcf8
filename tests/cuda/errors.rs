//! What is refused at run time, before anything is written.

use crate::support::{assert_same, drawn, gpu, real, upload};
use einsmith::cuda::Device;
use einsmith::{tensor, try_tensor};
use ndarray::array;

#[test]
fn a_card_that_is_not_there() {
    let error = Device::new(1000).unwrap_err().to_string();
    assert!(error.starts_with("there is no GPU number 1000: NVIDIA's driver sees "), "{error}");
}

#[test]
fn mismatches_have_the_host_s_words() {
    macro_rules! errors {
        ($v:expr, $m:expr, $at:expr, $c:expr) => {{
            let (v, m, at, c) = ($v, $m, $at, $c);
            let errors = [
                try_tensor!(c[i] = v[i] + m[i,j] * v[j]),
                try_tensor!(c[i] = m[i]),
                try_tensor!(c[i] = v[i] + m[i,{4}]),
                try_tensor!(c[i] = v[i] + v[i + 1]),
                try_tensor!(c[i] = v[i] + v[at[i]]),
                try_tensor!(c[at[i]] += v[i]),
                try_tensor!(c[i] = max[j](m[i, j in 2..2])),
                try_tensor!(c[..] = m[..]),
            ];
            errors.map(|error| error.unwrap_err().to_string())
        }};
    }
    let (v, m, at, mut c) = (real(3), real(vec![3, 4]), array![0i8, -1, 2], real(vec![3]));
    let mut on_c = upload(&c);
    assert_eq!(errors!(upload(&v), upload(&m), upload(&at), &mut on_c), errors!(v, m, at, &mut c));
    assert_same(&on_c, &c);
}

#[test]
fn a_full_device() {
    let (v, c) = (upload(&real(1 << 20)), real(1 << 20));
    let mut on_c = upload(&c);
    let errors = [
        gpu().zeros::<f64, _>(1 << 47).map(drop),
        try_tensor!([i, j] = v[i] * v[j]).map(drop),
        try_tensor!(on_c[i] = v[i] + (v[i] * v[j]) * v[j]),
    ];
    for error in errors.map(|error| error.unwrap_err().to_string()) {
        assert!(error.starts_with("the GPU is out of memory: it has no room for "), "{error}");
    }
    assert_same(&on_c, &c);
    assert!(gpu().zeros::<f64, _>((1 << 40, 1 << 40)).is_err());
    assert_same(&tensor!([i] = on_c[i in ..9]), &c.slice(ndarray::s![..9]).to_owned());
}

#[test]
fn two_streams() {
    let other = Device::with_stream(gpu().stream().context().new_stream().unwrap()).unwrap();
    let (u, v) = (upload(&real(3)), other.upload(&real(3)).unwrap());
    assert_eq!(
        try_tensor!(u[i] * v[i]).unwrap_err().to_string(),
        "the arrays of a statement must be on one device, but they are on two streams of GPU 0"
    );
}

#[test]
fn two_handles_of_one_card_are_one_device() {
    let (u, v) = (real(3), real(3));
    let (on_u, on_v) = (upload(&u), Device::new(0).unwrap().upload(&v).unwrap());
    assert_same(&tensor!(on_u[i] * on_v[i]), &u.dot(&v));
}

#[test]
fn what_only_the_host_has() {
    let error = gpu().upload(&drawn(3, |random| random.i128(..))).unwrap_err().to_string();
    assert_eq!(error, "a GPU holds `f32`, `f64`, their complex numbers and integers of up to 64 bits, not `i128`");
    let m = upload(&real((5, 5)));
    let error = try_tensor!(det[i; j](m[i,j])).unwrap_err().to_string();
    assert!(error.contains("up to 4"), "{error}");
}
