use einsmith::tensor;

fn main() {
    let a = [[1.0f64; 2]; 2];
    let v = [1.0f64; 2];
    let mut c = [[0.0; 2]; 2];
    tensor! { c[i+k,j] = v[i] * a[k,j]; }
}
