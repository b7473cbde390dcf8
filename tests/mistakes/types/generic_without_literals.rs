use einsmith::tensor;

fn double<T: einsmith::Scalar>(v: [T; 2]) -> [T; 2] {
    tensor!([i] = 2 * v[i])
}

fn main() {
    double([1.0; 2]);
}
