use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let b = [[2.0; 2]; 2];
    let _ = tensor!(scalar(a[i,j] * b[i,j]));
}
