use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    tensor! { let c[i] = a[i,j]; }
    println!("{c:?}");
}
