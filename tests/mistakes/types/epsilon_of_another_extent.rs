use einsmith::tensor;

fn main() {
    let v = [1.0f64; 2];
    let _ = tensor!([i] = #epsilon[i,j,k] * v[j] * { [1.0; 3] }[k]);
}
