use einsmith::tensor;

fn main() {
    let v = [1.0; 2];
    let mut c = [1.0; 2];
    tensor! { conj(c[i]) = v[i]; }
}
