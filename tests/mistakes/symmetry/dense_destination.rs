use einsmith::symmetry::{BlockTensor, U1};
use einsmith::tensor;

fn statements(a: &BlockTensor<f64, U1, 2>, m: &mut ndarray::Array2<f64>) {
    tensor! { m[i,j] = a[j,i]; }
}

fn main() {}
