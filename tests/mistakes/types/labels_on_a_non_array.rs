use einsmith::tensor;

fn main() {
    let v = [1.0; 2];
    let text = String::new();
    let _ = tensor!(text[i] * v[i]);
}
