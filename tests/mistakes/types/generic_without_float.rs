use einsmith::tensor;

fn main() {
    let v = [1.0f64; 2];
    fn f<T: einsmith::Field>(v: &[T; 2]) -> [T; 2] {
        tensor!([i] = tanh(v[i]))
    }
    f(&v);
}
