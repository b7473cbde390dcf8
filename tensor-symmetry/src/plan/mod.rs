//! A product of block-sparse tensors, as lists of dense steps.
//!
//! `wiring` checks the legs, `order` picks the pairs, `join` finds the blocks that each pair multiplies, and `signs` their
//! fermionic signs. `stages` gives those a layout and a kernel, and `memory` a place. Only `run` sees an element.

mod cache;
mod join;
mod labelling;
mod memory;
mod order;
#[allow(unsafe_code)]
mod run;
mod signs;
mod stages;
mod tuning;
mod wiring;

pub(crate) use labelling::{Grouping, Labelling};
pub(crate) use run::Scratch;
pub(crate) use wiring::{Names, Site, mismatch};

use crate::blocks::{Result, Structure};
use einsmith_runtime::executor::listed::Entry;
use std::rc::Rc;
use std::sync::Arc;

/// A factor of a product, without its elements.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub structure: &'a Arc<Structure>,
    pub labelling: &'a Labelling,
    pub is_complex: bool,
    pub is_conjugated: bool,
    /// Whether its odd bras count −1.
    pub is_twisted: bool,
    /// For messages. Those of a network are empty, and go by their places.
    pub name: &'a str,
}

/// The product of the inputs, in the order given.
pub(crate) struct Request<'a> {
    pub inputs: &'a [Input<'a>],
    /// The pairs to contract, as in an `Order`, unless the cheapest are wanted.
    pub pairs: Option<&'a [(usize, usize)]>,
    /// Distinct labels, each of which some input has.
    pub output: &'a [usize],
    /// It is if an input is.
    pub is_complex: bool,
    /// Whether the result's odd bras count −1.
    pub is_twisted: bool,
}

pub(crate) struct Plan {
    /// Has one leg for each label, and the blocks that some pair reaches.
    pub result: Arc<Structure>,
    /// One for each contraction, for `explain!`.
    pub summaries: Vec<Summary>,
    /// Whether the order of contraction has exchanged odd factors an odd number of times.
    is_negated: bool,
    /// The size of each input and then of the result, and whether it is complex.
    arrays: Vec<(usize, bool)>,
    phases: Vec<Phase>,
    memory: memory::Layout,
}

pub(crate) struct Summary {
    /// Numbered as in an `Order`.
    pub inputs: Vec<usize>,
    pub labels: Vec<usize>,
    pub route: &'static str,
    pub pairs: usize,
    pub multiplications: f64,
}

/// Jobs that may run at once. Each runs its part of every stage in turn.
struct Phase {
    stages: Vec<Stage>,
    /// From the longest down.
    jobs: Vec<u32>,
    cycles: usize,
    longest_cycles: usize,
}

/// Dense steps of one kind, between the same arrays.
struct Stage {
    kernel: Kernel,
    first: Array,
    second: Option<Array>,
    result: Array,
    entries: Vec<Entry>,
    /// Where each job's entries start, and then where the last end.
    starts: Vec<u32>,
}

enum Kernel {
    Products {
        is_transposed: bool,
    },
    Multiples,
    Transposes,
    /// Any step. Each entry has `width` extents in `extents`, for the labels from 0 up.
    Prepared {
        labels: [Vec<usize>; 3],
        width: usize,
        extents: Vec<usize>,
    },
}

#[derive(Clone, Copy)]
struct Array {
    place: Place,
    is_complex: bool,
    is_conjugated: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Input(usize),
    /// A slot that all jobs see.
    Shared(usize),
    /// A slot that each job has to itself.
    Own(usize),
    Result,
}

impl Plan {
    /// The thread's plan for `request`, which it makes if it has none.
    pub fn of(request: &Request<'_>, names: Names) -> Result<Rc<Self>> {
        cache::find_or(request, || Self::new(request, names))
    }

    fn new(request: &Request<'_>, names: Names) -> Result<Self> {
        let wiring = wiring::Wiring::new(request, names)?;
        let pairs = request.pairs.map_or_else(|| order::cheapest(request, &wiring), <[_]>::to_vec);
        stages::lower(request, &wiring, join::Tree::new(request, &wiring, &pairs)?)
    }

    fn bytes(&self) -> usize {
        let stage_bytes = |stage: &Stage| {
            let extents = if let Kernel::Prepared { extents, .. } = &stage.kernel { extents.capacity() } else { 0 };
            let lists = stage.entries.capacity() * size_of::<Entry>() + 2 * size_of_val(&*stage.starts);
            size_of::<Stage>() + size_of::<Summary>() + lists + extents * size_of::<usize>()
        };
        size_of::<Self>()
            + self.result.bytes()
            + self.phases.iter().flat_map(|phase| &phase.stages).map(stage_bytes).sum::<usize>()
    }
}
