use einsmith::symmetry::{LegVector, U1};
use einsmith::tensor;

fn statements(v: &LegVector<f64, U1>) {
    tensor!([i,j] = v[i] * v[j]);
}

fn main() {}
