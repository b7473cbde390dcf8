//! The source of our own kernels.
//!
//! A kernel has one parameter: a list of 64-bit words, which hold addresses, extents, strides and scalars. So its source
//! depends only on the structure of its step. Its names are numbered, and none comes from a user.

mod batch;
mod nest;
mod scatter;
mod text;
mod transpose;
mod writer;

use crate::Result;
use crate::plan::Work;
use crate::plan::tuning::THREADS;
use crate::program::Home;
use writer::Writer;

/// What comes before the source of each kernel.
pub(crate) const PRELUDE: &str = include_str!("prelude.cuh");

/// The name of each.
pub(crate) const ENTRY: &str = "einsmith_step";

/// The parameters of a kernel may take 4 KiB.
const MOST_WORDS: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Word {
    Number(i64),
    Address(Home),
    /// One part of the scalar at this place.
    Value(usize, usize),
    /// The address of the kernel's table.
    Table,
}

pub(crate) struct Kernel {
    pub source: String,
    pub words: Vec<Word>,
    /// Whether the words are too many, so that the parameter is their address.
    pub is_indirect: bool,
    /// It does all its work with any number, and more than these would idle.
    pub blocks: usize,
    /// What a scatter reads besides its arrays.
    pub table: Vec<u64>,
}

impl Kernel {
    pub fn new(work: Work) -> Result<Self> {
        let (mut writer, mut table) = (Writer::default(), Vec::new());
        let blocks = match &work {
            Work::Nest(step, _) if !step.scattered.is_empty() => writer.scatter(step, &mut table)?,
            Work::Nest(step, spread) => writer.nest(step, *spread)?,
            Work::Transpose(step) => writer.transpose(step),
            Work::Batch { items, steps, private } => writer.batch(*items, steps, private)?,
            Work::Gemm(_) => unreachable!("cuBLAS has its own"),
        };
        let (Writer { code, words, .. }, entry) =
            (writer, format!("extern \"C\" __global__ void __launch_bounds__({THREADS}) {ENTRY}"));
        let is_indirect = words.len() > MOST_WORDS;
        let parameter = if is_indirect { "const i64* w".to_owned() } else { format!("const Words<{}> w", words.len()) };
        Ok(Self {
            source: format!("namespace einsmith {{\n{entry}({parameter}) {{\n{code}}}\n}}\n"),
            words,
            is_indirect,
            blocks,
            table,
        })
    }
}
