use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let v = [1.0; 2];
    tensor! { let c[i]: [f64; 3] = a[i,k] * v[k]; }
    println!("{c:?}");
}
