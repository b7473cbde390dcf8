//! Fused loops: a formula at every point of some loops, stored or reduced.
//!
//! Only the formula's two kernels (`kernel.rs`) and its reduction (`fold.rs`) are compiled in the user's crate. The rest
//! sees bytes: `tiling.rs` orders the loops and cuts them into tiles of rows and columns, `feed.rs` brings each array's
//! part of a tile into the shape that a kernel takes, and `run.rs` visits the tiles.
//!
//! # The contract of a `Job`
//! That of every kernel, in [`super`]. An input may also be the output, with the same strides, if the job says so. The
//! output moves with every kept loop and with no reduced one, and has no edges.

pub mod edge;
mod feed;
pub mod fold;
mod kernel;
mod run;
mod tiling;

use crate::cpu::simd::{Isa, Vector, with_vector};
use crate::cpu::table::Table;
use crate::scalar::{FloatKind, Scalar};
use core::mem::MaybeUninit;
use edge::Edge;
use fold::Fold;
pub(crate) use kernel::{Body, Kernels};

/// The elements that a vector kernel takes at once: one to four registers.
const LANES: usize = 16;

/// The most inputs of a job, and the most edges. Each may need [`LANES`] elements of the stack's buffer.
pub(crate) const MAX_STREAMS: usize = 40;

/// The largest element, in size and in alignment.
pub(crate) const MAX_ELEMENT_BYTES: usize = 16;

/// Calls `body`, which must be `#[inline(always)]`, compiled for the current instruction set.
#[inline(always)]
pub(crate) fn vectorised<O>(body: impl FnOnce() -> O) -> O {
    // SAFETY: the CPU has the current set.
    with_vector!(Isa::current(), f32, V => unsafe { V::enter(body) })
}

/// An array, as the loops of a job walk it.
#[derive(Clone, Copy)]
pub(crate) struct Stream<'a> {
    origin: Origin,
    size: usize,
    float: Option<FloatKind>,
    /// One for each loop, in elements.
    strides: &'a [isize],
    /// Where its own start and end among the job's edges.
    edges: [usize; 2],
    /// The zero that stands beyond a padded edge.
    outside: *const u8,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Memory(*mut u8),
    /// The `usize`s that count from this one.
    Counter(isize),
}

impl<'a> Stream<'a> {
    #[inline]
    pub fn memory<X: Scalar>(start: *mut X, strides: &'a [isize]) -> Self {
        let origin = Origin::Memory(start.cast());
        Self { origin, size: size_of::<X>(), float: X::NATIVE.float(), strides, ..Self::counter(0, strides) }
    }

    #[inline]
    pub const fn counter(first: isize, strides: &'a [isize]) -> Self {
        let (origin, size) = (Origin::Counter(first), size_of::<usize>());
        Self { origin, size, float: None, strides, edges: [0; 2], outside: core::ptr::null() }
    }
}

/// Room for the inputs of a job. Filling all of it would take longer than a small job.
pub(crate) type StreamMemory<'a> =
    ([MaybeUninit<Stream<'a>>; MAX_STREAMS], [MaybeUninit<Edge<&'a [isize]>>; MAX_STREAMS]);

/// The inputs of a job, in the order in which its formula takes them.
pub struct Streams<'m, 'a> {
    streams: Table<'m, Stream<'a>>,
    edges: Table<'m, Edge<&'a [isize]>>,
}

impl<'m, 'a> Streams<'m, 'a> {
    #[inline(always)]
    pub(crate) fn over(memory: &'m mut StreamMemory<'a>) -> Self {
        Self { streams: Table::over(&mut memory.0), edges: Table::over(&mut memory.1) }
    }

    #[inline]
    pub(crate) fn push(&mut self, stream: Stream<'a>) {
        self.streams.push(Stream { edges: [self.edges.len(); 2], ..stream });
    }

    /// Gives the last stream an edge.
    #[inline]
    pub(crate) fn push_edge(&mut self, edge: Edge<&'a [isize]>, outside: *const u8) {
        self.edges.push(edge);
        let stream = self.streams.last_mut().expect("an edge follows its stream");
        (stream.edges[1], stream.outside) = (self.edges.len(), outside);
    }

    pub(crate) fn finish(self) -> Inputs<'m> {
        Inputs { streams: self.streams.into_slice(), edges: self.edges.into_slice() }
    }
}

/// The same, once complete.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    streams: &'a [Stream<'a>],
    edges: &'a [Edge<&'a [isize]>],
}

impl<'a> Inputs<'a> {
    #[inline]
    fn edges_of(&self, stream: &Stream<'_>) -> &'a [Edge<&'a [isize]>] {
        &self.edges[stream.edges[0]..stream.edges[1]]
    }
}

/// One fused step.
pub(crate) struct Job<'a> {
    /// The kept loops, and then the reduced ones.
    pub extents: &'a [isize],
    pub kept: usize,
    pub inputs: Inputs<'a>,
    pub output: Stream<'a>,
    pub kernels: Kernels<'a>,
    /// Whether the formula costs so much more than a copy that vectors always pay.
    pub is_costly: bool,
    pub ending: Ending<'a>,
}

/// What becomes of the formula's values.
#[derive(Clone, Copy)]
pub(crate) enum Ending<'a> {
    Store,
    /// They are stored, and an input is the output.
    Replace,
    Fold(&'a Fold),
}

/// Where a kernel finds one array's part of a tile. The steps are in bytes.
#[derive(Clone, Copy)]
struct Cursor {
    start: *mut u8,
    row: isize,
    column: isize,
}

impl Cursor {
    #[inline(always)]
    fn at(self, row: usize, column: usize) -> *mut u8 {
        self.start.wrapping_offset((row as isize).wrapping_mul(self.row).wrapping_add(column as isize * self.column))
    }

    /// Rows of `columns` elements, one after another.
    #[inline(always)]
    fn dense(start: *mut u8, columns: usize, size: usize) -> Self {
        Self { start, row: (columns * size) as isize, column: size as isize }
    }
}

/// The extents of a tile.
#[derive(Clone, Copy)]
struct Sides {
    rows: usize,
    columns: usize,
}
