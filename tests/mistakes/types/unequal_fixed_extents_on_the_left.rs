use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let v = [1.0; 2];
    let mut c = [0.0; 3];
    tensor! { c[i] = a[i,k] * v[k]; }
}
