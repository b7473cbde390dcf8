fn main() {
    let v = [1.0; 2];
    let w = [2.0; 2];
    let mut c = [0.0; 2];
    let _ = einsmith::try_tensor!(c[i] = v[i]; c[i] += w[i]);
}
