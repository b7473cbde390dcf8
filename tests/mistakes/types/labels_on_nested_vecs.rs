use einsmith::tensor;

fn main() {
    let v = [1.0; 2];
    let rows = vec![vec![1.0f64; 2]; 2];
    tensor! { let c[i] = rows[i,j] * v[j]; }
    println!("{c:?}");
}
