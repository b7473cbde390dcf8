use einsmith::tensor;

fn main() {
    let v = [1.0; 2];
    let w = [2.0; 2];
    tensor! { let c[i] = v[i,j] * w[j]; }
    println!("{c:?}");
}
