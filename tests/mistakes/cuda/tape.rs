use einsmith::cuda::DeviceArray;
use einsmith::ndarray::Ix2;

fn run(a: DeviceArray<f64, Ix2>) {
    einsmith::Tape::new().variable(a);
}

fn main() {}
