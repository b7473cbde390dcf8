use einsmith::tensor;

fn main() {
    let v = [1.0; 2];
    let m = ndarray::Array2::<f64>::zeros((2, 2));
    tensor! { let c[i] = m * v[i]; }
    println!("{c:?}");
}
