//! What a step may use besides its operands: scratch memory and threads.

use crate::cpu::scratch::Scratch;

/// Whether a step may hand work to `rayon`'s current pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threads {
    /// Only when the work pays for it.
    Pool,
    /// Never.
    Serial,
}

/// The resources of one statement.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// Where the calling thread finds heap memory. Other threads use their own.
    pub(crate) scratch: Scratch<'a>,
    pub(crate) threads: Threads,
}

impl Context<'_> {
    /// The calling thread's scratch, and no other thread.
    pub(crate) const SERIAL: Self = Self { scratch: Scratch::THREAD, threads: Threads::Serial };
}
