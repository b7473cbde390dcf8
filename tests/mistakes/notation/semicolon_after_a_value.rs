use einsmith::tensor;

fn main() {
    let v = [1.0; 2];
    let _: [f64; 2] = tensor!([i] = v[i];);
}
