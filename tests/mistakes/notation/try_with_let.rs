fn main() {
    let v = [1.0; 2];
    let _ = einsmith::try_tensor!(let c[i] = v[i]);
}
