use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let b = [[2.0; 2]; 2];
    let v = [1.0; 2];
    tensor! { opt = true c[i] := a[i,j] * b[j,k] * v[k]; }
    println!("{c:?}");
}
