use einsmith::cuda::DeviceArray;
use einsmith::ndarray::{Array2, Ix2};

fn run(c: &mut DeviceArray<f64, Ix2>, b: &Array2<f64>) {
    einsmith::tensor! { c[i,j] = b[j,i]; }
}

fn main() {}
