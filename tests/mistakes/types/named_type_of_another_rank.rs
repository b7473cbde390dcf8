use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    tensor! { let c[i,j]: ndarray::Array1<f64> = a[i,j]; }
    println!("{c:?}");
}
