use einsmith::tensor;

fn main() {
    let (single, double) = ([1.0f32; 2], 2.0f64);
    tensor! { let c[i] = double * single[i]; }
    println!("{c:?}");
}
