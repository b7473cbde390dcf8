use einsmith::tensor;

fn main() {
    let v = [1.0; 2];
    tensor! { c[i] = v[i]; }
}
