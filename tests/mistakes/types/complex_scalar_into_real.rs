use einsmith::tensor;

fn main() {
    let (z, real) = (num_complex::Complex64::I, [1.0f64; 2]);
    let mut c = [0.0f64; 2];
    tensor! { c[i] = z * real[i]; }
}
