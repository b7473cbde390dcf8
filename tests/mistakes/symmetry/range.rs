use einsmith::symmetry::{BlockTensor, U1};
use einsmith::tensor;

fn statements(a: &BlockTensor<f64, U1, 2>) {
    tensor!([i,j] = a[i in ..2, j]);
}

fn main() {}
