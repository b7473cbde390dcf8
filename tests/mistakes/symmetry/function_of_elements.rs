use einsmith::symmetry::{BlockTensor, U1};
use einsmith::tensor;

fn statements(a: &BlockTensor<f64, U1, 2>) {
    tensor!([i,j] = exp(a[i,j]));
    tensor!(max[i,j](a[i,j]));
    tensor!([i,j] = 1 / a[i,j]);
}

fn main() {}
