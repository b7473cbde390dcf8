//! A step on floats with its types turned into data, so that the code that steers kernels is compiled once.

use super::axis::Offsets;
use super::backend::{Backend, Kind};
use crate::scalar::form::{Form, FormKind};
use crate::scalar::scale::Scale;
use crate::scalar::write::{Finishing, Write};
use crate::scalar::{FloatKind, Scalar};

/// What a step computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Primitive {
    /// The sum over K of `a * b`.
    Product,
    /// The sum over K of `a`, which is a permutation if K is empty. Then `a` may be the destination itself.
    Sum,
    Zero,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    Single,
    Double,
}

impl Precision {
    /// The bytes in a lane.
    #[inline(always)]
    pub const fn bytes(self) -> usize {
        4 << self as u32
    }

    /// The address of the real number 1.
    #[inline(always)]
    pub const fn one(self) -> *const u8 {
        match self {
            Self::Single => core::ptr::from_ref(&1f32).cast(),
            Self::Double => core::ptr::from_ref(&1f64).cast(),
        }
    }
}

/// How an array stores its elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Real,
    Complex,
    /// Complex, and conjugated as it is read.
    Conjugate,
}

impl Storage {
    const fn of(form: FormKind, float: FloatKind) -> Self {
        match (float.is_complex() && !matches!(form, FormKind::Real), matches!(form, FormKind::Conj)) {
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

/// All that the types of a step say about it. The destination is complex if either operand is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(8))]
pub(crate) struct Mode {
    pub a: Storage,
    pub b: Storage,
    pub c: Storage,
    pub precision: Precision,
    /// Whether the scale may be other than one.
    pub scaled: bool,
    pub accumulates: bool,
    pub primitive: Primitive,
    pub backend: Kind,
}

impl Mode {
    /// The mode of a step into `T`s, or `None` if it goes to plain loops whatever its shape.
    pub const fn of<T: Scalar, A: Form, B: Form, W: Write, S: Scale<T>, E: Backend>(
        primitive: Primitive,
    ) -> Option<Self> {
        let finishing = Finishing { scaled: !S::IS_ONE, accumulates: W::ACCUMULATES };
        Self::new(T::NATIVE.float(), E::KIND, primitive, [A::KIND, B::KIND, FormKind::Plain], finishing)
    }

    /// The same from values: the forms of `a`, `b` and `c` in a statement of type `float`.
    pub const fn new(
        float: Option<FloatKind>,
        backend: Kind,
        primitive: Primitive,
        [a, b, c]: [FormKind; 3],
        Finishing { scaled, accumulates }: Finishing,
    ) -> Option<Self> {
        let (Some(float), false) = (float, matches!(backend, Kind::Loops)) else { return None };
        let b = if matches!(primitive, Primitive::Product) { b } else { FormKind::Real };
        let [a, b, c] = [Storage::of(a, float), Storage::of(b, float), Storage::of(c, float)];
        let precision =
            if matches!(float, FloatKind::F64 | FloatKind::C64) { Precision::Double } else { Precision::Single };
        Some(Self { a, b, c, precision, scaled, accumulates, primitive, backend })
    }

    #[inline(always)]
    pub fn swapped(self) -> Self {
        Self { a: self.b, b: self.a, ..self }
    }

    #[inline(always)]
    pub const fn float(self, storage: Storage) -> FloatKind {
        [[FloatKind::F32, FloatKind::C32], [FloatKind::F64, FloatKind::C64]][self.precision as usize]
            [storage.shift() as usize]
    }

    /// The type of one term of the sum.
    #[inline(always)]
    pub const fn term(self) -> FloatKind {
        self.float(if matches!(self.a, Storage::Real) { self.b } else { self.a })
    }

    /// Offsets in elements, as offsets in lanes.
    #[inline(always)]
    pub fn in_lanes(self, at: Offsets) -> Offsets {
        Offsets { a: at.a << self.a.shift(), b: at.b << self.b.shift(), c: at.c << self.c.shift() }
    }

    /// Whether the sums overwrite the destination as they are, once a conjugated `b` is dealt with.
    #[inline(always)]
    pub fn is_plain(self) -> bool {
        !self.scaled && !self.accumulates && self.a != Storage::Conjugate
    }

    /// Whether real sums go to a complex destination.
    #[inline(always)]
    pub fn widens(self) -> bool {
        self.a == Storage::Real && self.b == Storage::Real && self.c != Storage::Real
    }
}

/// Everything about a step but its loops.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub a: *const u8,
    /// The number 1, unless the step is a product.
    pub b: *const u8,
    pub c: *mut u8,
    /// The real and imaginary parts.
    pub scale: [f64; 2],
    pub mode: Mode,
}

impl Step {
    /// Panics unless `T` is a float.
    #[inline(always)]
    pub fn new<T: Scalar>(mode: Mode, scale: impl Scale<T>, a: *const u8, b: *const u8, c: *mut T) -> Self {
        let scale = scale.apply(T::one());
        // SAFETY: the array is `scale`.
        let scale = unsafe { Array::of(&raw const scale).read() };
        let b = if mode.primitive == Primitive::Product { b } else { mode.precision.one() };
        Self { a, b, c: c.cast(), scale, mode }
    }

    #[inline(always)]
    pub fn swapped(&self) -> Self {
        Self { a: self.b, b: self.a, mode: self.mode.swapped(), ..*self }
    }

    /// The same step, starting `offsets` elements further on.
    #[inline(always)]
    pub fn at(&self, offsets: Offsets) -> Self {
        let (Offsets { a, b, c }, lane) = (self.mode.in_lanes(offsets), self.mode.precision.bytes() as isize);
        let [a, b, c] = [a.wrapping_mul(lane), b.wrapping_mul(lane), c.wrapping_mul(lane)];
        Self { a: self.a.wrapping_offset(a), b: self.b.wrapping_offset(b), c: self.c.wrapping_offset(c), ..*self }
    }

    /// The first operand, the second, and the destination.
    #[inline(always)]
    pub fn arrays(&self) -> [Array; 3] {
        let (mode, array) = (self.mode, |start, float| Array { start, float });
        let [a, b, c] = [mode.float(mode.a), mode.float(mode.b), mode.float(mode.c)];
        [array(self.a.cast_mut(), a), array(self.b.cast_mut(), b), array(self.c, c)]
    }
}

/// An element of an array of floats, from which offsets count.
#[derive(Clone, Copy)]
pub(crate) struct Array {
    pub start: *mut u8,
    pub float: FloatKind,
}

impl Array {
    /// Panics unless `T` is a float.
    #[inline(always)]
    pub fn of<T: Scalar>(start: *const T) -> Self {
        Self { start: start.cast_mut().cast(), float: T::NATIVE.float().expect("only floats reach the vector kernels") }
    }

    /// The same array, counted from another element.
    #[inline(always)]
    pub fn at(self, offset: isize) -> Self {
        Self { start: self.start.wrapping_offset(offset.wrapping_mul(self.size() as isize)), ..self }
    }

    /// The bytes in one element.
    #[inline(always)]
    pub fn size(self) -> usize {
        self.float.size()
    }

    /// The real and imaginary parts of the first element.
    ///
    /// # Safety
    /// It is readable.
    #[inline(always)]
    pub unsafe fn read(self) -> [f64; 2] {
        let (single, double) = (self.start.cast::<f32>(), self.start.cast::<f64>());
        // SAFETY: the caller's contract.
        unsafe {
            match self.float {
                FloatKind::F32 => [(*single).into(), 0.0],
                FloatKind::F64 => [*double, 0.0],
                FloatKind::C32 => [(*single).into(), (*single.add(1)).into()],
                FloatKind::C64 => [*double, *double.add(1)],
            }
        }
    }

    /// Sets the first element, or as much of it as the type has.
    ///
    /// # Safety
    /// It is writable.
    #[inline(always)]
    pub unsafe fn write(self, [re, im]: [f64; 2]) {
        // SAFETY: the caller's contract.
        unsafe {
            match self.float {
                FloatKind::F32 => self.start.cast::<f32>().write(re as f32),
                FloatKind::F64 => self.start.cast::<f64>().write(re),
                FloatKind::C32 => self.start.cast::<[f32; 2]>().write([re as f32, im as f32]),
                FloatKind::C64 => self.start.cast::<[f64; 2]>().write([re, im]),
            }
        }
    }
}
