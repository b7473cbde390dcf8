use einsmith::grad;

fn main() {
    let (a, v) = ([[1.0_f64; 2]; 2], [1.0_f64; 2]);
    let _ = grad!(let n = v[i] * v[i]; a[i,i] / n.cbrt(); v);
}
