use einsmith::tensor;

fn main() {
    let a = [[1.0; 3]; 3];
    tensor! { let (w[k], x[i,k]) = eigh(a[i,j]); }
}
