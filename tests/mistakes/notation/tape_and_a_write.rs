use einsmith::{Tape, tensor};

fn main() {
    let (tape, mut c) = (Tape::new(), [0.0; 3]);
    let x = tape.variable([1.0; 3]);
    tensor! { #![tape(&tape)] c[i] += x[i]; }
}
