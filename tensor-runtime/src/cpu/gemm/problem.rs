//! A product of floats with its types lowered to data, so that its kernels are compiled only once.

use crate::cpu::axis::{Groups, Offsets};
use crate::cpu::simd::Lane;
use crate::scalar::form::Form;

/// How an array stores its elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    Real,
    Complex,
    /// Complex, and conjugated as it is read.
    Conjugate,
}

impl Storage {
    pub const fn of<F: Form>(complex: bool) -> Self {
        match (complex && !F::IS_REAL, F::IS_CONJ) {
            (false, _) => Self::Real,
            (true, false) => Self::Complex,
            (true, true) => Self::Conjugate,
        }
    }

    /// The lanes in one element.
    #[inline(always)]
    pub const fn width(self) -> usize {
        1 << self.shift()
    }

    #[inline(always)]
    pub const fn shift(self) -> u32 {
        !matches!(self, Self::Real) as u32
    }
}

/// What the types of a product say about it. The destination is complex if either operand is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mode {
    pub a: Storage,
    pub b: Storage,
    pub c: Storage,
    /// Whether the factor may be other than one.
    pub scaled: bool,
    pub accumulate: bool,
}

impl Mode {
    #[inline(always)]
    pub fn swapped(self) -> Self {
        Self { a: self.b, b: self.a, ..self }
    }

    /// Offsets in elements, as offsets in lanes.
    #[inline(always)]
    pub fn in_lanes(self, at: Offsets) -> Offsets {
        Offsets { a: at.a << self.a.shift(), b: at.b << self.b.shift(), c: at.c << self.c.shift() }
    }

    /// Whether the sums can go to a buffer laid out like the first operand's vectors. They cannot
    /// if that operand is real and the other complex, for they are then twice as wide.
    #[inline(always)]
    pub fn can_scatter(self) -> bool {
        self.a != Storage::Real || self.b == Storage::Real
    }

    /// Whether the sums overwrite the destination as they are.
    #[inline(always)]
    pub fn is_plain(self) -> bool {
        !self.scaled && !self.accumulate && self.a != Storage::Conjugate
    }

    /// Whether real sums go to a complex destination.
    #[inline(always)]
    pub fn widens(self) -> bool {
        self.a == Storage::Real && self.b == Storage::Real && self.c != Storage::Real
    }
}

/// Everything about a product but its loops.
#[derive(Clone, Copy)]
pub(super) struct Problem<R> {
    pub a: *const R,
    pub b: *const R,
    pub c: *mut R,
    /// The real and imaginary parts of the factor.
    pub scale: [R; 2],
    pub mode: Mode,
}

impl<R: Lane> Problem<R> {
    #[inline(always)]
    pub fn swapped(&self) -> Self {
        Self { a: self.b, b: self.a, mode: self.mode.swapped(), ..*self }
    }

    /// The same product, starting `offsets` elements further on.
    #[inline(always)]
    pub fn at(&self, offsets: Offsets) -> Self {
        let Offsets { a, b, c } = self.mode.in_lanes(offsets);
        Self { a: self.a.wrapping_offset(a), b: self.b.wrapping_offset(b), c: self.c.wrapping_offset(c), ..*self }
    }
}

/// Exchanges the operands' parts in `groups`.
#[inline]
pub(super) fn swap_operands(groups: &mut Groups<'_>) {
    core::mem::swap(&mut groups.m, &mut groups.n);
    for group in [&mut *groups.batch, groups.m, groups.n, groups.k] {
        group.iter_mut().for_each(|axis| *axis = axis.swapped());
    }
}
