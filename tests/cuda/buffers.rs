//! Buffers that are lent to `cudarc` and borrowed from it.

use crate::support::{assert_same, complex, gpu, real, upload};
use einsmith::cuda::Device;
use einsmith::tensor;
use ndarray::{array, s};
use num_complex::Complex64;

#[test]
fn an_array_is_lent() {
    let (z, gpu) = (complex((3, 4)), gpu());
    let (mut on_z, stream) = (upload(&z), gpu.stream());
    let parts = Vec::from_iter(z.iter().flat_map(|z| [z.re, z.im]));
    assert_eq!(stream.clone_dtoh(&on_z.slice(s![1.., ..]).as_cuda_view().unwrap()).unwrap(), parts[8..]);
    assert!(on_z.t().as_cuda_view().is_err() && on_z.slice_mut(s![1.., ..]).as_cuda_view_mut().is_err());
    stream.memcpy_htod(&Vec::from_iter(parts.iter().map(|part| -part)), &mut on_z.as_cuda_view_mut().unwrap()).unwrap();
    assert_same(&on_z, &-z);
    assert_eq!(stream.clone_dtoh(&gpu.zeros::<f32, _>(3).unwrap().as_cuda_view().unwrap()).unwrap(), [0.0; 3]);
}

#[test]
fn a_buffer_and_a_stream_are_borrowed() {
    let stream = gpu().stream().context().new_stream().unwrap();
    let (device, mut slice) =
        (Device::with_stream(stream.clone()).unwrap(), stream.clone_htod(&[1.0, 2.0, 3.0, 4.0]).unwrap());
    let error = device.borrow::<f64, _>(&mut slice, (2, 3)).err().unwrap();
    assert_eq!(error.to_string(), "the buffer has 32 bytes, but the shape needs 48");
    let mut m = device.borrow::<f64, _>(&mut slice, (2, 2)).unwrap();
    tensor! { m[i,j] = m[j,i]; }
    drop(m);
    assert_same(
        &*device.borrow::<Complex64, _>(&mut slice, 2).unwrap(),
        &array![Complex64::new(1.0, 3.0), Complex64::new(2.0, 4.0)],
    );
    assert_eq!(stream.clone_dtoh(&slice).unwrap(), [1.0, 3.0, 2.0, 4.0]);
}

#[test]
fn tf32_leaves_double_precision_alone() {
    let (a, device) = (real((40, 50)), Device::new(0).unwrap());
    device.allow_tf32().unwrap();
    let on_a = device.upload(&a).unwrap();
    assert_same(&tensor!([i,j] = on_a[i,k] * on_a[j,k]), &a.dot(&a.t()));
}
