use einsmith::grad;

fn main() {
    let (a, v) = ([[1.0_f64; 2]; 2], [1.0_f64; 2]);
    let mut w = v;
    let _ = grad!(w[i] = a[i,j] * v[j]; w[i] * w[i]; v);
}
