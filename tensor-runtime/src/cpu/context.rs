//! What a step may use besides its operands, as it is prepared and as it runs.

use super::axis::Axis;
use super::scratch::Scratch;
use super::simd::Isa;
use super::step::Mode;
use super::table::Room;

/// The most threads of `rayon`'s current pool that a step may use, if the work pays for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Threads(pub usize);

impl Threads {
    pub const SERIAL: Self = Self(1);
    pub const POOL: Self = Self(usize::MAX);
}

/// The resources of one statement.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// Where the calling thread finds heap memory.
    pub(crate) scratch: Scratch<'a>,
    pub(crate) threads: Threads,
}

impl Context<'_> {
    /// The calling thread's scratch, and no other thread.
    pub const SERIAL: Self = Self { scratch: Scratch::THREAD, threads: Threads::SERIAL };
    /// That of a statement with no attributes.
    pub const POOL: Self = Self { scratch: Scratch::THREAD, threads: Threads::POOL };
}

/// What a step is prepared for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Host {
    pub isa: Isa,
    /// Whether kernels may have buffers larger than the stack's.
    pub has_heap: bool,
}

impl Host {
    #[inline(always)]
    pub fn current() -> Self {
        Self { isa: Isa::current(), has_heap: cfg!(feature = "alloc") }
    }
}

/// A step while its route is chosen.
pub(super) struct Preparation<'r, 'a> {
    pub host: Host,
    /// With the operands in the order that the route takes them.
    pub mode: Mode,
    /// Whether that is not the order given.
    pub swapped: bool,
    pub room: &'r mut Room<'a>,
}

impl Preparation<'_, '_> {
    /// Exchanges the operands, in `axes` too.
    #[inline(always)]
    pub fn swap(&mut self, axes: &mut [Axis]) {
        (self.mode, self.swapped) = (self.mode.swapped(), !self.swapped);
        axes.iter_mut().for_each(|axis| *axis = axis.swapped());
    }
}
