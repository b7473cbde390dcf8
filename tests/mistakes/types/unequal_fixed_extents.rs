use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let long = [1.0; 3];
    tensor! { let c[i] = a[i,k] * long[k]; }
    println!("{c:?}");
}
