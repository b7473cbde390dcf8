use einsmith::cuda::DeviceArray;
use einsmith::ndarray::{Array2, Ix2};

fn run(a: &DeviceArray<f64, Ix2>, b: &Array2<f64>) {
    einsmith::tensor! { let c[i,j] = b[i,j] + exp(a[i,j]); }
}

fn main() {}
