use einsmith::symmetry::{BlockTensor, U1, Zn};
use einsmith::tensor;

fn statements(a: &BlockTensor<f64, U1, 2>, b: &BlockTensor<f64, Zn<2>, 2>) {
    tensor!([i,j] = a[i,k] * b[k,j]);
}

fn main() {}
