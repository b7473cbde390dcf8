use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let t = [[[1.0; 2]; 2]; 2];
    tensor! { let c[...,i] = t[...,j] * a[j,i]; }
    println!("{c:?}");
}
