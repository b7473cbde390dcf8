use einsmith::{Tape, tensor};

fn main() {
    let (tape, relu) = (Tape::new(), |x: f64| x.max(0.0));
    let x = tape.variable([1.0; 3]);
    tensor!(#![tape(&tape)] sum[i](relu(x[i])));
}
