//! Whether a step replaces its destination or adds to it.

use crate::sealed::Sealed;

/// One of [`Overwrite`] and [`Accumulate`].
pub trait Write: Sealed + Copy + Send + Sync + 'static {
    /// Whether the destination is read.
    const ACCUMULATES: bool;
}

/// Replaces the destination, which is never read and may be uninitialised.
#[derive(Clone, Copy, Debug)]
pub struct Overwrite;

/// Adds to the destination.
#[derive(Clone, Copy, Debug)]
pub struct Accumulate;

impl Sealed for Overwrite {}
impl Sealed for Accumulate {}

impl Write for Overwrite {
    const ACCUMULATES: bool = false;
}

impl Write for Accumulate {
    const ACCUMULATES: bool = true;
}

/// What the scale and the [`Write`] of a step come to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Finishing {
    /// Whether the scale may be other than one.
    pub scaled: bool,
    /// Whether the destination is read.
    pub accumulates: bool,
}
