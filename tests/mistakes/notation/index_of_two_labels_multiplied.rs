use einsmith::tensor;

fn main() {
    let a = [[1.0f64; 2]; 2];
    let v = [1.0f64; 2];
    let _ = tensor!([i,j] = v[i*j] * a[i,j]);
}
