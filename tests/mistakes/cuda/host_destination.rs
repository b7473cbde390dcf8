use einsmith::cuda::DeviceArray;
use einsmith::ndarray::{Array2, Ix2};

fn run(a: &DeviceArray<f64, Ix2>, c: &mut Array2<f64>) {
    einsmith::tensor! { c[i,j] = a[i,k] * a[k,j]; }
}

fn main() {}
