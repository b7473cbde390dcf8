use einsmith::tensor;

fn main() {
    let a = [[1.0f64; 2]; 2];
    let _ = tensor!(det[i,j](a[i,j]));
}
