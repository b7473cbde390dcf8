use einsmith::tensor;

fn main() {
    let z = [num_complex::Complex64::I; 2];
    let _ = tensor!([i] = max(z[i], 0));
}
