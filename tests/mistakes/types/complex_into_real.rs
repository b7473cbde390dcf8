use einsmith::tensor;

fn main() {
    let z = [num_complex::Complex64::new(0.0, 1.0); 2];
    let mut c = [0.0f64; 2];
    tensor! { c[i] = z[i]; }
}
