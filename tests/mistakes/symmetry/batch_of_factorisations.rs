use einsmith::symmetry::{BlockTensor, U1};
use einsmith::tensor;

fn statements(t: &BlockTensor<f64, U1, 3>) {
    tensor!(([n,i,k], [n,k,j]) = qr(t[n,i,j]));
    tensor!([n,i,j] = expm[i; j](t[n,i,j]));
}

fn main() {}
