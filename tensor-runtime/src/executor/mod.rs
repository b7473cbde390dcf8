//! Who runs a step.
//!
//! [`seam`] is what an executor implements. The rest is the untyped half of the executor for dense arrays: a step's
//! labels become loops in `binding`, are prepared once in `cache`, and reach either kind of kernel through `calls`.

pub(crate) mod binding;
#[cfg(feature = "std")]
mod cache;
pub(crate) mod calls;
#[cfg(feature = "std")]
pub mod listed;
#[cfg(feature = "faer-0_24")]
pub mod matrix;
pub mod resources;
pub mod seam;
