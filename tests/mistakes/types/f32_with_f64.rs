use einsmith::tensor;

fn main() {
    let (single, double) = ([1.0f32; 2], [1.0f64; 2]);
    let _ = tensor!(single[i] * double[i]);
}
