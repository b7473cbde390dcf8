use einsmith::symmetry::{BlockTensor, U1};
use einsmith::tensor;

fn statements(a: &BlockTensor<f64, U1, 2>) {
    tensor!([j] = a[{0},j]);
}

fn main() {}
