use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let n = 1;
    tensor! { let c[i] = a[i,$n]; }
    println!("{c:?}");
}
