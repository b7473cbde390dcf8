//! What `docs/gpu.md` promises. It runs on a card, or on the stand-in for one: `.ci/cuda`.

mod buffers;
mod errors;
mod formulas;
mod gradients;
mod large;
mod networks;
mod random;
mod routes;
mod statements;
mod support;

// The generators and the plain loops of the tests on the host, which name one another from the root.
use shared::{arrays, dual, generator, loops, probe, statement};
#[path = "../random"]
#[allow(dead_code)]
mod shared {
    pub mod arrays;
    mod draw;
    pub mod dual;
    pub mod generator;
    pub mod loops;
    pub mod probe;
    pub mod statement;

    pub mod formulas {
        mod checks;
        pub mod generator;
        pub mod loops;
        pub mod tree;
    }
}
