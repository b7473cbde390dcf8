use einsmith::cuda::DeviceArray;
use einsmith::ndarray::Ix2;

fn run(a: &DeviceArray<f64, Ix2>, at: &[usize]) {
    einsmith::tensor! { let c[i,j] = a[at[i],j]; }
}

fn main() {}
