use einsmith::symmetry::{BlockTensor, U1};
use einsmith::tensor;

fn statements(a: &BlockTensor<f64, U1, 2>, v: &[f64]) {
    tensor!([i,j] = a[i,j] / v[j]);
}

fn main() {}
