use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let b = [[2.0; 2]; 2];
    let _ = tensor!(a[i,k] * b[k,j]);
}
