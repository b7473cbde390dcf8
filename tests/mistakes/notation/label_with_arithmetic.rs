use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let v = [1.0; 2];
    tensor! { let c[i] = a[i,j + 1] * v[j]; }
    println!("{c:?}");
}
