use einsmith::grad;

fn main() {
    let (a, v) = ([[1.0_f64; 2]; 2], [1.0_f64; 2]);
    let _ = grad!(let v[i] = a[i,j] * v[j]; v[i] * v[i]; v);
}
