use einsmith::tensor;

fn main() {
    let mut c = [0.0; 2];
    let alias = &c;
    tensor! { c[i] = alias[i]; }
}
