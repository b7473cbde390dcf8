use einsmith::tensor;

fn main() {
    let a = [[1.0f64; 2]; 2];
    let v = [1.0f64; 2];
    fn f<T: einsmith::Field>(a: &[[f64; 2]; 2], v: &[T; 2]) -> [T; 2] {
        tensor!([i] = a[i,j] * v[j])
    }
    f(&a, &v);
}
