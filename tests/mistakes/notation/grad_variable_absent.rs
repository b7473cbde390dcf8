use einsmith::grad;

fn main() {
    let (a, v) = ([[1.0_f64; 2]; 2], [1.0_f64; 2]);
    let _ = (a, grad!(v[i] * v[i]; v, a));
}
