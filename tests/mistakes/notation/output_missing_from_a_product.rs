use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let v = [1.0; 2];
    let w = [2.0; 2];
    tensor! { let c[i,j] = a[{0},j] + v[i] * w[i]; }
    println!("{c:?}");
}
