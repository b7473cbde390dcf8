use einsmith::{Tape, tensor};

fn main() {
    let tape = Tape::new();
    let (x, c, v) = (tape.variable([1.0; 3]), tape.variable(2.0), [1.0; 3]);
    tensor!(x[i] * v[i]);
    tensor!(c * v[i] * v[i]);
}
