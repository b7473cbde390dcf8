use einsmith::tensor;

fn main() {
    let (double, count) = ([1.0f64; 2], 2usize);
    tensor! { let c[i] = double[i] / count; }
    println!("{c:?}");
}
