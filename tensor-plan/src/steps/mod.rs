//! From an order to steps and temporaries, for statements and for run-time networks alike.
//!
//! Types take a parameter `P` for a place in the user's source. It is only carried along.

mod arena;
mod derivative;
mod formula;
mod layout;
mod matrix;
mod number;
mod origins;
mod product;
mod program;
mod reverse;
#[cfg(feature = "run-time")]
mod schedule;
mod slots;

pub use arena::{Arena, Place};
pub use formula::{Chain, Exponent, Extreme, Formula, Function, Operation, Reduction, Region};
pub use matrix::{MatrixFunction, Sides};
pub use number::{Leaf, Leaves, Literal, Number, Stage};
pub use origins::Origins;
pub use program::{
    BlockKind, ExtentTest, Groups, Holds, Input, Output, Program, Source, Step, Tensor, TensorId, Tensors, Variable,
    Write,
};
pub use reverse::{Differentiation, backward, reached_variables};
#[cfg(feature = "run-time")]
pub use schedule::{Contraction, Deposit, Keep, Schedule, Wanted};
pub use slots::Slots;
