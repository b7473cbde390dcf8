use einsmith::tensor;

fn main() {
    let v = [1.0f64; 2];
    let mut c = [[0.0; 2]; 2];
    tensor! { #[interior] c[i,j] = v[i+j]; }
}
