use einsmith::cuda::DeviceArray;
use einsmith::ndarray::Ix2;

fn run(a: &DeviceArray<f64, Ix2>) {
    einsmith::tensor! { let (q[i,k], r[k,j]) = qr(a[i,j]); }
}

fn main() {}
