use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let m = ndarray::Array2::<f64>::zeros((2, 2));
    tensor! { m.view()[i,j] = a[i,j]; }
}
