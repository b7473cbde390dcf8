//! The steps of `einsmith-plan`, with spans as their places in the source.

use einsmith_plan::steps;
pub(crate) use einsmith_plan::steps::{Groups, Holds, Input, Origins, Output, Slots, TensorId, Variable, Write};
use proc_macro2::Span;

pub(crate) type Program = steps::Program<Span>;
pub(crate) type Source = steps::Source<Span>;
pub(crate) type Step = steps::Step<Span>;
pub(crate) type Tensors = steps::Tensors<Span>;
