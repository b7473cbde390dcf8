//! The types that hold a tensor, and what their labels' extents say of them.

use crate::blocks::Stored;
use crate::charge::Charge;
use crate::term::Kind;
use crate::{BlockTensor, LegVector};
use einsmith_runtime::array::deferred::Deferred;
use einsmith_runtime::array::extent::{Extent, Fixed};
use einsmith_runtime::error::Checked;
use einsmith_runtime::executor::seam::Merge;
use einsmith_runtime::scalar::Scalar;
use std::marker::PhantomData;

/// The extent of a label that stands on a leg.
pub type OnLeg = Deferred<true>;
/// That of one that only vectors have.
pub type OnVector = Deferred<false>;

/// What the extent of a first label says of a tensor.
pub trait Class: Extent {
    /// [`OnLeg`] or [`OnVector`].
    type Own: Class;
    /// The tensor of `T`s.
    type Tensor<T: Scalar, Q: Charge, const R: usize>: HolderMut<Element = T, Charge = Q> + Owned;
}

macro_rules! classes {
    ($([$($generics:tt)*] $extent:ty => $own:ty, $tensor:ty;)*) => {$(
        impl<$($generics)*> Class for $extent {
            type Own = $own;
            type Tensor<T: Scalar, Q: Charge, const R: usize> = $tensor;
        }
    )*};
}

classes! {
    [] OnVector => OnVector, LegVector<T, Q>;
    [] OnLeg => OnLeg, BlockTensor<T, Q, R>;
    [] usize => OnLeg, BlockTensor<T, Q, R>;
    [const N: usize] Fixed<N> => OnLeg, BlockTensor<T, Q, R>;
}

/// Something that holds a tensor, or room for one.
pub trait Holder {
    type Element: Scalar;
    type Charge: Charge;
    type Class: Class;
    const KIND: Kind;
    /// Whether all its axes are merged.
    const IS_MERGED: bool = false;

    fn held(&self) -> &Option<Stored>;
}

pub trait HolderMut: Holder {
    /// A tensor that is there keeps its legs and its total.
    fn held_mut(&mut self) -> &mut Option<Stored>;
}

pub trait Owned {
    fn new(stored: Option<Stored>) -> Self;
}

/// A tensor of any rank.
pub struct AnyRanked<T, Q>(pub(super) Option<Stored>, pub(super) PhantomData<(T, Q)>);

/// A tensor, or a reference to one, under `[..]`.
pub struct Merged<H>(pub(super) H);

macro_rules! holders {
    ($([$($generics:tt)*] $type:ty, $field:tt: $class:ty, $kind:ident;)*) => {$(
        impl<T: Scalar, Q: Charge, $($generics)*> Holder for $type {
            type Element = T;
            type Charge = Q;
            type Class = $class;
            const KIND: Kind = Kind::$kind;

            fn held(&self) -> &Option<Stored> {
                &self.$field
            }
        }

        impl<T: Scalar, Q: Charge, $($generics)*> HolderMut for $type {
            fn held_mut(&mut self) -> &mut Option<Stored> {
                &mut self.$field
            }
        }

        impl<T: Scalar, Q: Charge, $($generics)*> Merge for $type {
            type Axes = AllLegs;

            fn all_axes(&self) -> Checked<AllLegs> {
                Checked(Ok(AllLegs))
            }
        }
    )*};
}

holders! {
    [const R: usize] BlockTensor<T, Q, R>, stored: OnLeg, Blocks;
    [] LegVector<T, Q>, stored: OnVector, Vector;
    [] AnyRanked<T, Q>, 0: OnLeg, Either;
}

impl<T, Q, const R: usize> Owned for BlockTensor<T, Q, R> {
    fn new(stored: Option<Stored>) -> Self {
        Self::of(stored)
    }
}

impl<T, Q> Owned for LegVector<T, Q> {
    fn new(stored: Option<Stored>) -> Self {
        Self::of(stored)
    }
}

macro_rules! wrappers {
    ($($type:ty, $is_merged:expr, $self:ident => $inner:expr;)*) => {$(
        impl<H: Holder> Holder for $type {
            type Element = H::Element;
            type Charge = H::Charge;
            type Class = H::Class;
            const KIND: Kind = H::KIND;
            const IS_MERGED: bool = $is_merged;

            fn held(&$self) -> &Option<Stored> {
                H::held($inner)
            }
        }
    )*};
}

wrappers! {
    &H, H::IS_MERGED, self => self;
    &mut H, H::IS_MERGED, self => self;
    Merged<H>, true, self => &self.0;
}

impl<H: HolderMut> HolderMut for &mut H {
    fn held_mut(&mut self) -> &mut Option<Stored> {
        H::held_mut(self)
    }
}

impl<H: HolderMut> HolderMut for Merged<H> {
    fn held_mut(&mut self) -> &mut Option<Stored> {
        self.0.held_mut()
    }
}

impl<H> Merged<H> {
    pub fn into_einsmith_result(self) -> H {
        self.0
    }
}

/// What `[..]` stands for. Plans compare the legs.
#[derive(Clone, Copy)]
pub struct AllLegs;

impl AllLegs {
    pub fn and<H: Holder>(self, _: &H, _: &[&str; 2]) -> Checked<Self> {
        Checked(Ok(self))
    }

    pub fn merged<H: Holder>(&self, tensor: H) -> Merged<H> {
        Merged(tensor)
    }
}
