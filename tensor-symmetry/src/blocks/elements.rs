//! The flat buffer of a tensor.

use super::Result;
use einsmith_runtime::error::Fault;
use einsmith_runtime::num_complex::{Complex32, Complex64};
use einsmith_runtime::scalar::float::Float;
use einsmith_runtime::scalar::{FloatKind, Scalar};
use std::any::Any;
use std::borrow::Cow;

#[derive(Clone)]
pub(crate) enum Elements {
    F32(Vec<f32>),
    F64(Vec<f64>),
    C32(Vec<Complex32>),
    C64(Vec<Complex64>),
}

/// Evaluates the body for the `Vec` inside some [`Elements`].
macro_rules! each_float {
    ($elements:expr, $vec:pat => $body:expr) => {
        match $elements {
            $crate::blocks::Elements::F32($vec) => $body,
            $crate::blocks::Elements::F64($vec) => $body,
            $crate::blocks::Elements::C32($vec) => $body,
            $crate::blocks::Elements::C64($vec) => $body,
        }
    };
}
pub(crate) use each_float;

/// `value`, if it is a `To`.
#[inline(always)]
pub(crate) fn cast<From: 'static, To: 'static>(value: From) -> Option<To> {
    (&mut Some(value) as &mut dyn Any).downcast_mut::<Option<To>>()?.take()
}

/// How `X`s are stored. The only others than floats are positions and casts of floats, which `f64` holds.
#[inline(always)]
pub(crate) fn float_of<X: Scalar>() -> FloatKind {
    X::NATIVE.float().unwrap_or(FloatKind::F64)
}

macro_rules! integers {
    ($($integer:ty),*) => {
        const NO_NUMBER: &str = "a statement on symmetric tensors stores only floats and primitive integers";

        fn of_integer<X: Scalar>(value: X) -> Complex64 {
            None$(.or(cast::<X, $integer>(value).map(|own| own as f64)))*.expect(NO_NUMBER).into()
        }

        fn to_integer<X: Scalar>(value: f64) -> X {
            None$(.or(cast(value as $integer)))*.expect(NO_NUMBER)
        }
    };
}

integers!(usize, isize, u8, i8, u16, i16, u32, i32, u64, i64, u128, i128);

#[inline(always)]
pub(crate) fn to_complex<X: Scalar>(value: X) -> Complex64 {
    let real = cast::<X, f64>(value).or(cast::<X, f32>(value).map(f64::from));
    let single = cast::<X, Complex32>(value).map(|z| Complex64::new(z.re.into(), z.im.into()));
    real.map(Complex64::from).or(single).or(cast(value)).unwrap_or_else(|| of_integer(value))
}

/// A real type takes the real part.
#[inline(always)]
pub(crate) fn from_complex<X: Scalar>(z: Complex64) -> X {
    let single = Complex32::new(z.re as f32, z.im as f32);
    cast(z.re).or(cast(z)).or(cast(single.re)).or(cast(single)).unwrap_or_else(|| to_integer(z.re))
}

impl Elements {
    pub const fn empty(float: FloatKind) -> Self {
        match float {
            FloatKind::F32 => Self::F32(Vec::new()),
            FloatKind::F64 => Self::F64(Vec::new()),
            FloatKind::C32 => Self::C32(Vec::new()),
            FloatKind::C64 => Self::C64(Vec::new()),
        }
    }

    pub fn zeros(float: FloatKind, size: usize) -> Result<Self> {
        let mut zeros = Self::empty(float);
        zeros.resize(size).map(|()| zeros)
    }

    pub fn filled(float: FloatKind, size: usize, value: Complex64) -> Result<Self> {
        let mut elements = Self::zeros(float, size)?;
        each_float!(&mut elements, own => own.fill(from_complex(value)));
        Ok(elements)
    }

    pub fn of<X: Scalar>(elements: Vec<X>) -> Self {
        let Some(float) = X::NATIVE.float() else {
            return Self::F64(elements.into_iter().map(|position| to_complex(position).re).collect());
        };
        let mut own = Self::empty(float);
        each_float!(&mut own, own => *own = cast(elements).expect("the types are one"));
        own
    }

    /// Changes nothing if it fails.
    pub fn resize(&mut self, size: usize) -> Result<()> {
        let refused = Fault::NoResult(size.saturating_mul(self.float().size()));
        each_float!(self, own => {
            own.try_reserve_exact(size.saturating_sub(own.len())).map_err(|_| refused)?;
            own.resize(size, Scalar::zero());
        });
        Ok(())
    }

    pub fn float(&self) -> FloatKind {
        match self {
            Self::F32(_) => FloatKind::F32,
            Self::F64(_) => FloatKind::F64,
            Self::C32(_) => FloatKind::C32,
            Self::C64(_) => FloatKind::C64,
        }
    }

    pub fn size(&self) -> usize {
        each_float!(self, own => own.len())
    }

    /// The root of the sum of the `squares` of its magnitudes, which is found again if that has left the range of `X`.
    pub fn norm<X: Float>(&self, squares: X) -> X {
        // Above these, the squares that underflow are below a rounding of the sum.
        let (root, least) = (squares.sqrt(), if size_of::<X>() == 4 { 1e-12 } else { 1e-140 });
        if (least..f64::INFINITY).contains(&to_complex(root).re) {
            return root;
        }
        from_complex((0..self.size()).map(|place| self.get(place).norm()).fold(0.0, f64::hypot).into())
    }

    /// Those of its room.
    pub fn bytes(&self) -> usize {
        each_float!(self, own => own.capacity()) * self.float().size()
    }

    pub fn set_to_zero(&mut self) {
        each_float!(self, own => own.fill(Scalar::zero()));
    }

    /// Panics unless `other` has its type and size.
    pub fn copy_from(&mut self, other: &Self) {
        each_float!(self, own => own.copy_from_slice(other.typed()));
    }

    /// Panics unless they are `X`s.
    #[inline]
    pub fn typed<X: 'static>(&self) -> &[X] {
        each_float!(self, own => own as &dyn Any).downcast_ref::<Vec<X>>().expect("a tensor stores its own type")
    }

    /// Likewise.
    #[inline]
    pub fn typed_mut<X: 'static>(&mut self) -> &mut [X] {
        each_float!(self, own => own as &mut dyn Any).downcast_mut::<Vec<X>>().expect("a tensor stores its own type")
    }

    /// Likewise.
    pub fn into_typed<X: 'static>(self) -> Vec<X> {
        each_float!(self, own => cast(own)).expect("a tensor stores its own type")
    }

    pub fn get(&self, place: usize) -> Complex64 {
        each_float!(self, own => to_complex(own[place]))
    }

    /// As `X`s, converted if they are stored otherwise.
    pub fn read<X: Scalar>(&self) -> Cow<'_, [X]> {
        match each_float!(self, own => own as &dyn Any).downcast_ref::<Vec<X>>() {
            Some(same) => Cow::Borrowed(same),
            None => (0..self.size()).map(|place| from_complex(self.get(place))).collect(),
        }
    }

    pub fn conjugate(&mut self) {
        each_float!(self, own => own.iter_mut().for_each(|element| *element = Scalar::conj(*element)));
    }

    pub fn converted(&self, float: FloatKind) -> Result<Self> {
        let mut converted = Self::zeros(float, self.size())?;
        each_float!(&mut converted, own => (0..own.len()).for_each(|at| own[at] = from_complex(self.get(at))));
        Ok(converted)
    }
}
