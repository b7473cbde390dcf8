fn main() {
    let v = [1.0f64; 2];
    let _ = einsmith::grad!(sum[i](f64::cbrt(v[i])); v);
}
