use einsmith::tensor;

fn main() {
    let z = [num_complex::Complex64::new(0.0, 1.0); 2];
    tensor! { let c[i]: Vec<f64> = z[i]; }
    println!("{c:?}");
}
