//! Interleaved timing, agreement checks and reports for einsmith's benchmarks.
//!
//! A suite starts a [`Bench`], runs one [`Race`] for each case, turns the [`Times`] into the rows of
//! a [`Table`], and hands its tables back to the bench to print and publish.

mod bench;
mod cache;
pub mod contraction;
pub mod data;
mod limits;
mod machine;
pub mod matrix;
mod options;
mod outcome;
mod page;
mod plot;
pub mod python;
mod race;
mod revision;
mod script;
mod sections;
mod table;
mod turns;

pub use bench::{Bench, Cores};
pub use limits::{fma_gain_on_two_threads, stream_times};
pub use machine::{ISA_VARIABLE, Isa, cpu_name};
pub use options::Options;
pub use outcome::Outcome;
pub use page::publish;
pub use race::{EINSMITH, Race, Role, Times};
pub use revision::check_out;
pub use script::Script;
pub use sections::{SECTIONS, Section, Source};
pub use table::{Row, Table, Unit};
