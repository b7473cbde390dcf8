use einsmith::tensor;

fn main() {
    let v = [1.0f64; 2];
    let _ = tensor!([i] = v[i].powi(#i));
}
