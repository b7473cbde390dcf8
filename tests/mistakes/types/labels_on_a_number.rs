use einsmith::tensor;

fn main() {
    let v = [1.0; 2];
    let x = 2.0f64;
    let _ = tensor!(x[i] * v[i]);
}
