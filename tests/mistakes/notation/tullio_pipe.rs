use einsmith::tensor;

fn main() {
    let v = [1.0; 2];
    let _ = tensor!(v[i] * v[i] |> sqrt);
}
