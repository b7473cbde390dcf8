use einsmith::tensor;

fn halve<T: einsmith::Scalar>(v: [T; 2], two: T) -> [T; 2] {
    tensor!([i] = v[i] / two)
}

fn main() {
    halve([1.0; 2], 2.0);
}
