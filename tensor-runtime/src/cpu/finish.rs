//! What happens to a value between its last sum and the destination, in every kernel.

use super::simd::{Lane, Vector};
use super::step::Array;
use crate::scalar::FloatKind;

/// Conjugates a value, scales it, and stores or adds it.
#[derive(Clone, Copy)]
pub(super) struct Finish {
    /// The real and imaginary parts.
    pub scale: [f64; 2],
    /// Never set for real values.
    pub conjugates: bool,
    pub accumulates: bool,
}

/// How much arithmetic a [`Finish`] needs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scaling {
    None,
    /// Each part is multiplied by a real number, which covers conjugation.
    ByPart,
    Complex,
}

impl Finish {
    pub const COPY: Self = Self { scale: [1.0, 0.0], conjugates: false, accumulates: false };

    #[inline(always)]
    pub fn is_copy(&self) -> bool {
        self.scaling() == Scaling::None && !self.accumulates
    }

    /// The finish of the later parts of a sum that is stored in parts.
    #[inline(always)]
    pub fn adding(self) -> Self {
        Self { accumulates: true, ..self }
    }

    /// Finishes one value of type `from` into the first element of `to`.
    ///
    /// # Safety
    /// That element is writable, and initialised if the finish accumulates.
    pub unsafe fn put(&self, from: FloatKind, value: [f64; 2], to: Array) {
        let [from, width] = [from.width(), to.float.width()];
        // SAFETY: the caller's contract.
        unsafe {
            match to.float {
                FloatKind::F32 | FloatKind::C32 => {
                    self.for_elements().put(from, value.map(f32::narrowed), width, to.start.cast())
                }
                FloatKind::F64 | FloatKind::C64 => self.for_elements().put(from, value, width, to.start.cast()),
            }
        }
    }

    /// Whether vectors and single elements round alike.
    #[inline(always)]
    pub fn is_real(&self) -> bool {
        self.scale[1] == 0.0
    }

    #[inline(always)]
    fn scaling(&self) -> Scaling {
        if self.scale[1] != 0.0 {
            Scaling::Complex
        } else if self.scale[0] != 1.0 || self.conjugates {
            Scaling::ByPart
        } else {
            Scaling::None
        }
    }

    #[inline(always)]
    pub fn for_elements<R: Lane>(&self) -> Finisher<[R; 2]> {
        let [re, im] = [R::narrowed(self.scale[0]), R::narrowed(self.scale[1])];
        let (straight, crossed) = if self.conjugates { ([re, -re], [im, im]) } else { ([re, re], [-im, im]) };
        Finisher { straight, crossed, scaling: self.scaling(), accumulates: self.accumulates }
    }

    /// # Safety
    /// The CPU has `V`'s instruction set.
    #[inline(always)]
    pub unsafe fn for_vectors<V: Vector>(&self) -> Finisher<V> {
        let Finisher { straight: [p, q], crossed: [r, s], scaling, accumulates } = self.for_elements();
        // SAFETY: the caller's contract.
        unsafe { Finisher { straight: V::splat_pair(p, q), crossed: V::splat_pair(r, s), scaling, accumulates } }
    }
}

/// A [`Finish`] in registers. A value becomes `straight` times its parts plus `crossed` times its
/// swapped parts.
#[derive(Clone, Copy)]
pub(super) struct Finisher<P> {
    straight: P,
    crossed: P,
    scaling: Scaling,
    accumulates: bool,
}

/// The common finishes, as constants that spare a short loop its branches.
pub(super) struct Known;

impl Known {
    pub const ANY: u8 = 0;
    pub const COPY: u8 = 1;
    /// A real scale, and overwriting.
    pub const SCALE: u8 = 2;
    /// A real scale, and accumulating.
    pub const ADD: u8 = 3;
    /// No scale, and accumulating.
    pub const SUM: u8 = 4;
}

impl<V: Vector> Finisher<V> {
    /// The same finish, which must have this [`Known`].
    #[inline(always)]
    pub fn known<const KIND: u8>(self) -> Self {
        match KIND {
            Known::ANY => self,
            Known::COPY | Known::SUM => Self { scaling: Scaling::None, accumulates: KIND == Known::SUM, ..self },
            _ => Self { scaling: Scaling::ByPart, accumulates: KIND == Known::ADD, ..self },
        }
    }

    /// As [`Finish::adding`].
    #[inline(always)]
    pub fn adding(self) -> Self {
        Self { accumulates: true, ..self }
    }

    /// Whether it is a [`Known::SUM`].
    #[inline(always)]
    pub fn only_adds(&self) -> bool {
        self.accumulates && self.scaling == Scaling::None
    }

    /// The value with each part times its own real factor: all of the finish but the store, if the scale is real.
    #[inline(always)]
    pub fn by_part(&self, value: V) -> V {
        value.mul(self.straight)
    }

    /// Finishes a vector of elements `width` lanes wide, and writes the lanes in `mask`, or all.
    ///
    /// # Safety
    /// Those lanes are writable at `to`, and initialised if the finish accumulates.
    #[inline(always)]
    pub unsafe fn store(&self, width: usize, value: V, to: *mut V::Lane, mask: Option<V::Mask>) {
        let mut value = match self.scaling {
            Scaling::None => value,
            Scaling::Complex if width == 2 => value.swap_pairs().mul_add(self.crossed, self.by_part(value)),
            _ => self.by_part(value),
        };
        // SAFETY: the caller's contract.
        unsafe {
            if self.accumulates {
                value = value.add(load(to, mask));
            }
            match mask {
                Some(mask) => value.store_masked(to, mask),
                None => value.store(to),
            }
        }
    }
}

impl<R: Lane> Finisher<[R; 2]> {
    /// Finishes a value of `from` parts, and writes it as an element of `width` parts.
    ///
    /// # Safety
    /// The element at `to` is writable, and initialised if the finish accumulates.
    #[inline(always)]
    pub unsafe fn put(&self, from: usize, [re, im]: [R; 2], width: usize, to: *mut R) {
        let (straight, crossed) = (self.straight, self.crossed);
        let mut value = match (from, width == 2 && self.scaling == Scaling::Complex) {
            (1, false) => [re * straight[0], R::zero()],
            (1, true) => [re * straight[0], re * crossed[1]],
            (_, false) => [re * straight[0], im * straight[1]],
            (_, true) => [re * straight[0] + im * crossed[0], im * straight[1] + re * crossed[1]],
        };
        // SAFETY: the caller's contract.
        unsafe {
            if self.accumulates {
                let old = parts(width, to);
                value = [value[0] + old[0], value[1] + old[1]];
            }
            to.write(value[0]);
            if width == 2 {
                to.add(1).write(value[1]);
            }
        }
    }
}

/// The real and imaginary parts of an element of `width` parts.
///
/// # Safety
/// The element is readable.
#[inline(always)]
pub(super) unsafe fn parts<R: Lane>(width: usize, from: *const R) -> [R; 2] {
    // SAFETY: the caller's contract.
    unsafe { [*from, if width == 2 { *from.add(1) } else { R::zero() }] }
}

/// The lanes in `mask`, or all.
///
/// # Safety
/// The CPU has `V`'s instruction set, and those lanes are readable.
#[inline(always)]
pub(super) unsafe fn load<V: Vector>(from: *const V::Lane, mask: Option<V::Mask>) -> V {
    // SAFETY: the caller's contract.
    unsafe {
        match mask {
            Some(mask) => V::load_masked(from, mask),
            None => V::load(from),
        }
    }
}
