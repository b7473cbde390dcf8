use einsmith::symmetry::{BlockTensor, U1};
use einsmith::tensor;

fn statements(a: &BlockTensor<f64, U1, 2>, b: &BlockTensor<f64, U1, 2>) {
    tensor!([i,j] = a[i,j] * b[i,j]);
}

fn main() {}
