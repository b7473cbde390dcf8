use einsmith::symmetry::{BlockTensor, U1};
use einsmith::tensor;

fn statements(a: &BlockTensor<f64, U1, 2>, m: &ndarray::Array2<f64>) {
    tensor!([i,j] = m[i,k] * a[k,j]);
}

fn main() {}
