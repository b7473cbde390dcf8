use einsmith::cuda::DeviceArray;
use einsmith::ndarray::Ix2;

fn run(a: &DeviceArray<f64, Ix2>) {
    einsmith::tensor! { let e[i,j] = expm[i; j](a[i,j]); }
}

fn main() {}
