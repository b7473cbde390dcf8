//! Tensors as a statement borrows them, before they have labels.

use super::holders::{AnyRanked, Class, Holder, HolderMut, Merged, OnLeg, OnVector};
use super::slots::Zeroed;
use super::views::{Labelled, Source, SymmetricView, ViewMut};
use super::{Symmetric, Types};
use crate::blocks::{Stored, float_of};
use crate::charge::Charge;
use crate::plan::Grouping;
use crate::term::Kind;
use crate::{BlockTensor, LegVector};
use einsmith_runtime::array::deferred::Axes;
use einsmith_runtime::array::shape::{AnyRank, HasRank};
use einsmith_runtime::array::{AsDestination, AsOperand};
use einsmith_runtime::cpu::backend::Backend;
use einsmith_runtime::error::Checked;
use einsmith_runtime::executor::resources::Resources;
use einsmith_runtime::executor::seam::{Open, OpenMut, Outline, Pick};
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::scalar::form::Form;
use einsmith_runtime::typed::element::{HasElement, StoredAs};
use einsmith_runtime::typed::formula::window::Indices;
use einsmith_runtime::typed::label::{AnyLabel, Labels};
use einsmith_runtime::typed::shared::RUNS;
use std::marker::PhantomData;

/// A borrow `S` of a tensor of `X`s whose first label has the class `C`.
pub struct Opened<S, X, Q, C, Extents> {
    pub extents: Extents,
    pub(super) stored: S,
    name: &'static str,
    place: usize,
    kind: Kind,
    is_merged: bool,
    types: Types<(X, Q, C)>,
}

pub type Operand<'a, X, Q, C, Extents> = Opened<&'a Option<Stored>, X, Q, C, Extents>;
pub type Destination<'a, X, Q, C, Extents> = Opened<&'a mut Option<Stored>, X, Q, C, Extents>;

impl<X, Q, C, Extents: Copy> Clone for Operand<'_, X, Q, C, Extents> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<X, Q, C, Extents: Copy> Copy for Operand<'_, X, Q, C, Extents> {}

impl<S, X, Q, C, Extents> HasElement for Opened<S, X, Q, C, Extents> {
    type Element = X;
}

impl<S, X, Q: Charge, C, Extents> Pick for Opened<S, X, Q, C, Extents> {
    type Executor<'a, E: Backend> = Symmetric<'a, Q>;

    fn executor<'a, E: Backend>(&self, resources: Resources<'a, E>, outline: &'static Outline) -> Symmetric<'a, Q> {
        Symmetric::new(resources.context(), outline)
    }
}

type OpenedAs<S, H, Extents> = Opened<S, <H as Holder>::Element, <H as Holder>::Charge, <H as Holder>::Class, Extents>;

/// All but the borrow.
pub(super) fn open<H: Holder, Shape: HasRank<R>, const R: usize>(
    tensor: &H,
    name: &'static str,
    place: usize,
) -> OpenedAs<(), H, Shape::Extents> {
    let legs = tensor.held().as_ref().map_or(&[][..], |own| &own.structure.legs);
    let extents = std::array::from_fn(|axis| match H::IS_MERGED {
        true if axis == 0 => legs.iter().map(|leg| leg.extent()).fold(1, usize::saturating_mul),
        _ => legs.get(axis).filter(|_| !H::IS_MERGED).map_or(1, |leg| leg.extent()),
    });
    Opened {
        extents: Shape::extents(extents),
        stored: (),
        name,
        place,
        kind: H::KIND,
        is_merged: H::IS_MERGED,
        types: PhantomData,
    }
}

impl<S, X, Q, C, Extents: Copy> Opened<S, X, Q, C, Extents> {
    pub(super) fn with<Other>(&self, stored: Other) -> Opened<Other, X, Q, C, Extents> {
        let Self { extents, name, place, kind, is_merged, types, .. } = *self;
        Opened { extents, stored, name, place, kind, is_merged, types }
    }

    fn under<L: Labels>(&self, groups: Option<&'static [&'static [usize]]>) -> Labelled {
        let grouping =
            groups.map_or(if self.is_merged { Grouping::AllAxes } else { Grouping::Plain }, Grouping::Groups);
        Labelled { labels: L::IDS, grouping, name: self.name, place: self.place }
    }
}

impl<'a, X, Q, C, Extents: Copy> Operand<'a, X, Q, C, Extents> {
    pub fn read(&self, place: usize) -> Self {
        Self { place, ..*self }
    }

    pub fn labelled<T, F, L: Labels>(&self, _: StoredAs<T, F, X>, _: L) -> SymmetricView<'a, T, F, Q> {
        SymmetricView::new(Source::Operand(self.stored, self.under::<L>(None)))
    }

    pub fn grouped<T, F, L: Labels, const R: usize>(
        &self,
        _: StoredAs<T, F, X>,
        _: L,
        _: Indices<L, R>,
        groups: &'static [&'static [usize]],
    ) -> Checked<SymmetricView<'a, T, F, Q>> {
        Checked(Ok(SymmetricView::new(Source::Operand(self.stored, self.under::<L>(Some(groups))))))
    }
}

impl<'a, X: Scalar, Q, C, Extents: Copy> Destination<'a, X, Q, C, Extents> {
    pub fn read(&self, place: usize) -> Operand<'_, X, Q, C, Extents> {
        self.with(&*self.stored).read(place)
    }

    pub fn write(&mut self) -> Destination<'_, X, Q, C, Extents> {
        self.with(()).with(&mut *self.stored)
    }

    fn view<T, F: Form>(self, labelled: Labelled) -> ViewMut<'a, T, F, Q> {
        ViewMut { stored: self.stored, labelled, float: float_of::<X>(), kind: self.kind, types: PhantomData }
    }

    pub fn labelled<T, F: Form, L: Labels>(self, _: StoredAs<T, F, X>, _: L) -> ViewMut<'a, T, F, Q> {
        let labelled = self.under::<L>(None);
        self.view(labelled)
    }

    pub fn grouped<T, F: Form, L: Labels, const R: usize>(
        self,
        _: StoredAs<T, F, X>,
        _: L,
        _: Indices<L, R>,
        groups: &'static [&'static [usize]],
    ) -> Checked<ViewMut<'a, T, F, Q>> {
        let labelled = self.under::<L>(Some(groups));
        Checked(Ok(self.view(labelled)))
    }
}

macro_rules! opens {
    ($([$($generics:tt)*] $type:ty => $shape:ty $(where [$($bounds:tt)*])?;)*) => {$(
        impl<$($generics)*> AsOperand for $type {}
        impl<$($generics)*> AsDestination for $type {}

        impl<$($generics)*> Open for $type $(where $($bounds)*)? {
            type Shape = $shape;
            type Operand<'a, const N: usize>
                = OpenedAs<&'a Option<Stored>, Self, <$shape as HasRank<N>>::Extents>
            where
                Self: 'a,
                $shape: HasRank<N>;

            fn operand<'a, const N: usize>(&'a self, spelling: &'static str, place: usize) -> Checked<Self::Operand<'a, N>>
            where
                $shape: HasRank<N>,
            {
                Checked(Ok(open::<Self, $shape, N>(self, spelling, place).with(self.held())))
            }
        }

        impl<$($generics)*> OpenMut for $type where Self: HolderMut, $($($bounds)*)? {
            type Destination<'a, const N: usize>
                = OpenedAs<&'a mut Option<Stored>, Self, <$shape as HasRank<N>>::Extents>
            where
                Self: 'a,
                $shape: HasRank<N>;

            fn destination<'a, const N: usize>(
                &'a mut self,
                spelling: &'static str,
                place: usize,
            ) -> Checked<Self::Destination<'a, N>>
            where
                $shape: HasRank<N>,
            {
                Checked(Ok(open::<Self, $shape, N>(self, spelling, place).with(self.held_mut())))
            }
        }
    )*};
}

opens! {
    [T: Scalar, Q: Charge, const R: usize] BlockTensor<T, Q, R> => <[(); R] as Axes>::Shape<OnLeg> where [[(); R]: Axes];
    [T: Scalar, Q: Charge] LegVector<T, Q> => (OnVector,);
    [T: Scalar, Q: Charge] AnyRanked<T, Q> => AnyRank;
    [H: Holder] Merged<H> => <[(); RUNS] as Axes>::Shape<H::Class>;
    [T: Scalar, F: Form, Q: Charge, L: Labels<Head: AnyLabel<Extent: Class>>] Zeroed<'_, T, F, Q, L> => L::Shape;
}
