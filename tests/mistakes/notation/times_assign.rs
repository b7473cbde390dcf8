use einsmith::tensor;

fn main() {
    let mut c = [1.0; 2];
    tensor! { c[i] *= 2; }
}
