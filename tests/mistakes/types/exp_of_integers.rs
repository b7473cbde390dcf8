use einsmith::tensor;

fn main() {
    let _ = tensor!([i] = exp({ [1i32, 2] }[i]));
}
