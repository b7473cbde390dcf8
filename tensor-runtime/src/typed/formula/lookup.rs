//! Axes whose positions come from arrays of integers.

use super::nest;
use super::walk::{Input, Offsets, Walk};
use super::window::{Index, out_of_bounds};
use crate::array::extent::Extent;
use crate::array::shape::Dim;
use crate::cpu::map::vectorised;
use crate::cpu::tuning::TUNING;
use crate::error::Fault;
use crate::scalar::Scalar;
use crate::scalar::form::Plain;
use crate::sealed::Sealed;
use crate::typed::blocks::{Block, Cut};
use crate::typed::element::HasElement;
use crate::typed::label::Labels;
use crate::typed::number::Number;

/// A primitive integer.
#[diagnostic::on_unimplemented(
    message = "an index must be an integer, not `{Self}`",
    label = "this stands in an index",
    note = "convert it first, with `as usize` or `mapv(|x| x as usize)`"
)]
pub trait Integer: Scalar + Sealed + PartialOrd {
    /// The nearest value to `value`.
    fn saturating(value: usize) -> Self;

    /// The value, saturated.
    fn wide(self) -> i128;
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Integer for $type {
            #[inline(always)]
            fn saturating(value: usize) -> Self {
                value.try_into().unwrap_or(Self::MAX)
            }
            #[inline(always)]
            fn wide(self) -> i128 {
                self.try_into().unwrap_or(i128::MAX)
            }
        }
    )*};
}

macro_rules! sealed {
    ($($type:ty),*) => {$(impl Sealed for $type {})*};
}

integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
sealed!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128);

/// A user's number in an affine index, saturated.
#[inline(always)]
pub fn offset<I: Integer>(value: I) -> isize {
    value.wide().clamp(isize::MIN as i128, isize::MAX as i128) as isize
}

/// An array with labels of its own, whose elements are positions.
pub trait Positions: Input<Value = Number<Self::Integer, Plain>> {
    /// Its element type.
    type Integer: Integer;
    /// Its labels.
    type Labels: Labels;

    /// Itself. Method lookup goes on to [`NoPositions`] for any other array.
    #[inline(always)]
    fn checked_positions(self) -> Self {
        self
    }

    /// Their extents.
    fn dims(&self) -> <Self::Labels as Labels>::Dims;

    /// Its elements, if it is a row-major view.
    #[inline(always)]
    fn as_slice(&self) -> Option<&[Self::Integer]> {
        None
    }
}

/// Reports an array whose elements are no integers.
pub trait NoPositions: HasElement {
    /// Never compiles. Its type stays unknown, which silences the errors that would follow.
    fn checked_positions<Any>(&self) -> Any
    where
        Self::Element: Integer,
    {
        unreachable!("such an array holds positions")
    }
}

impl<A: HasElement> NoPositions for A {}

/// An axis, and the array that gives its positions.
pub struct Lookup<P>(pub usize, pub P);

/// Takes the positions on `axis` from an array.
#[inline(always)]
pub fn lookup<P>(axis: usize, positions: P) -> Lookup<P> {
    Lookup(axis, positions)
}

/// Positions that are known to lie on an axis with this stride.
#[derive(Clone, Copy)]
pub struct Gather<P>(P, isize);

/// Lookups in pairs of pairs.
pub trait Lookups: Sealed {
    /// The same, once checked.
    type Checked: Gathers;

    /// Checks every position against its axis, and takes that axis, which must be gathered, out of `indices`.
    fn check<S>(
        self,
        spelling: &'static str,
        dims: &[Dim],
        indices: &mut [Option<Index<S>>],
    ) -> Result<Self::Checked, Fault>;
}

/// Checked lookups in pairs of pairs.
pub trait Gathers: Cut {
    /// The same, bound to the loops `L`.
    type Offsets<L: Labels>: Offsets<L>;

    /// As [`Input::bind`].
    fn bind<L: Labels>(self, extents: &L::Numbers) -> Self::Offsets<L>;
}

impl<P> Sealed for Lookup<P> {}

impl<P: Positions + Cut> Lookups for Lookup<P> {
    type Checked = Gather<P>;

    #[inline(always)]
    fn check<S>(
        self,
        spelling: &'static str,
        dims: &[Dim],
        indices: &mut [Option<Index<S>>],
    ) -> Result<Gather<P>, Fault> {
        let (Self(axis, positions), mut extents) = (self, <P::Labels>::ZEROS);
        assert!(matches!(indices[axis].take(), Some(Index::Gathered)), "a lookup is for a gathered axis");
        extents
            .as_mut()
            .iter_mut()
            .zip(positions.dims().as_ref())
            .for_each(|(extent, dim)| *extent = dim.extent as isize);
        let (walk, Dim { extent, stride }) = (positions.bind::<P::Labels>(&extents), dims[axis]);
        // SAFETY: the loops are those that it is bound to.
        let (position, last) = (|at: &_| unsafe { walk.get(at) }.0, <P::Integer>::saturating(extent.saturating_sub(1)));
        let is_outside = move |position| (position < Scalar::zero()) | (position > last) | (extent == 0);
        // With no early exit, the compiler compares a vector at a time.
        let mut any = false;
        match positions.as_slice() {
            Some(all) if all.len() > TUNING.fused_small => {
                any = vectorised(
                    #[inline(always)]
                    move || all.iter().fold(false, |any, &position| any | is_outside(position)),
                );
            }
            _ => nest::all::<P::Labels>(&extents, |at| any |= is_outside(position(at))),
        }
        if !any {
            return Ok(Gather(positions, stride));
        }
        let mut first = None;
        nest::all::<P::Labels>(&extents, |at| first = first.or(Some(position(at)).filter(|&at| is_outside(at))));
        // The slice of a diagonal holds other elements too.
        first.map_or(Ok(Gather(positions, stride)), |first| Err(out_of_bounds((spelling, axis), first.wide(), extent)))
    }
}

impl<P: Positions + Cut> Gathers for Gather<P> {
    type Offsets<L: Labels> = Gather<P::Walk<L>>;

    #[inline(always)]
    fn bind<L: Labels>(self, extents: &L::Numbers) -> Self::Offsets<L> {
        Gather(self.0.bind::<L>(extents), self.1)
    }
}

impl<P: Cut> Cut for Gather<P> {
    #[inline(always)]
    fn cut<const ID: usize, X: Extent>(self, block: Block<ID, X>) -> Self {
        Self(self.0.cut(block), self.1)
    }
}

impl<L: Labels, I: Integer, W: Walk<L, Value = Number<I, Plain>>> Offsets<L> for Gather<W> {
    #[inline(always)]
    unsafe fn offset(&self, at: &L::Numbers) -> isize {
        // SAFETY: the caller's contract.
        (unsafe { self.0.get(at) }.0.wide() as isize).wrapping_mul(self.1)
    }
}

impl Lookups for () {
    type Checked = ();

    #[inline(always)]
    fn check<S>(self, _: &'static str, _: &[Dim], _: &mut [Option<Index<S>>]) -> Result<(), Fault> {
        Ok(())
    }
}

impl Gathers for () {
    type Offsets<L: Labels> = ();

    #[inline(always)]
    fn bind<L: Labels>(self, _: &L::Numbers) {}
}

impl<A: Lookups, B: Lookups> Lookups for (A, B) {
    type Checked = (A::Checked, B::Checked);

    #[inline(always)]
    fn check<S>(
        self,
        spelling: &'static str,
        dims: &[Dim],
        indices: &mut [Option<Index<S>>],
    ) -> Result<Self::Checked, Fault> {
        Ok((self.0.check(spelling, dims, indices)?, self.1.check(spelling, dims, indices)?))
    }
}

impl<A: Gathers, B: Gathers> Gathers for (A, B) {
    type Offsets<L: Labels> = (A::Offsets<L>, B::Offsets<L>);

    #[inline(always)]
    fn bind<L: Labels>(self, extents: &L::Numbers) -> Self::Offsets<L> {
        (self.0.bind::<L>(extents), self.1.bind::<L>(extents))
    }
}

impl<L: Labels, A: Offsets<L>, B: Offsets<L>> Offsets<L> for (A, B) {
    #[inline(always)]
    unsafe fn offset(&self, at: &L::Numbers) -> isize {
        // SAFETY: the caller's contract.
        unsafe { self.0.offset(at).wrapping_add(self.1.offset(at)) }
    }
}
