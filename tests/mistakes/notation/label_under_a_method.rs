use einsmith::tensor;

fn main() {
    let v = [1.0; 2];
    let w = [2.0; 2];
    let _ = tensor!(w[i] * v[i].abs());
}
