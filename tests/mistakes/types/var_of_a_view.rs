use einsmith::Tape;

fn main() {
    let v = einsmith::ndarray::array![1.0, 2.0];
    Tape::new().variable(v.view());
}
