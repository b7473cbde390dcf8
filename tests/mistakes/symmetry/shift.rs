use einsmith::symmetry::{BlockTensor, U1};
use einsmith::tensor;

fn statements(a: &BlockTensor<f64, U1, 2>) {
    tensor!([i,j] = a[i+1,j]);
    tensor!([i,j] = a[wrap(i+1),j]);
}

fn main() {}
