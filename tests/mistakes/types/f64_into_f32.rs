use einsmith::tensor;

fn main() {
    let (double, mut single) = ([1.0f64; 2], [0.0f32; 2]);
    tensor! { single[i] = double[i]; }
}
