use einsmith::tensor;

fn main() {
    let v = [1.0; 2];
    let mut text = String::new();
    tensor! { text[i] = v[i]; }
}
