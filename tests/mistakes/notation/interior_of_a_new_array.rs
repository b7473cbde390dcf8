use einsmith::tensor;

fn main() {
    let v = [1.0f64; 2];
    let _ = tensor!(#[interior] [i] = v[i+1] - v[i-1]);
}
