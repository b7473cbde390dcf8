//! Temporaries, which hold terms until something needs their elements.

use super::Symmetric;
use super::holders::{Class, Holder, HolderMut};
use super::views::{Source, SymmetricView, Write};
use crate::blocks::{Result, Stored};
use crate::charge::Charge;
use crate::term::{Kind, Sum, Term};
use einsmith_runtime::error::Checked;
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::scalar::form::Form;
use einsmith_runtime::typed::label::{AnyLabel, Labels};
use einsmith_runtime::typed::shared::Like;
use std::cell::RefCell;
use std::marker::PhantomData;

pub struct Slot<Q> {
    pub(super) sum: RefCell<Sum>,
    /// What it holds if it stands for a `let` inside `grad!`.
    stored: Option<Stored>,
    charge: PhantomData<Q>,
}

impl<Q> Default for Slot<Q> {
    fn default() -> Self {
        Self { sum: RefCell::default(), stored: None, charge: PhantomData }
    }
}

/// A temporary that the next step will fill.
pub struct Temporary<'s, Q, L>(pub(super) &'s mut Slot<Q>, PhantomData<L>);

/// One that steps add to.
pub struct Zeroed<'s, T, F, Q, L>(&'s mut Slot<Q>, PhantomData<(T, F, L)>);

impl<Q> Slot<Q> {
    pub fn temporary<L: Labels>(&mut self, _: L) -> Temporary<'_, Q, L> {
        self.sum.take();
        Temporary(self, PhantomData)
    }

    pub fn zeros<T, F, L: Labels>(&mut self, labels: L, _: Like<T, F>) -> Zeroed<'_, T, F, Q, L> {
        self.temporary(labels).zeroed()
    }

    pub fn recall<T, F, L: Labels>(&self, _: L, _: Like<T, F>) -> SymmetricView<'_, T, F, Q> {
        SymmetricView::new(Source::Temporary(&self.sum, L::IDS))
    }

    /// What a tape keeps of it.
    pub fn save(&mut self, is_needed: bool) -> Checked<Box<Self>> {
        Checked(Ok(Box::new(if is_needed { std::mem::take(self) } else { Self::default() })))
    }
}

impl<'s, Q, L> Temporary<'s, Q, L> {
    pub(super) fn zeroed<T, F>(self) -> Zeroed<'s, T, F, Q, L> {
        Zeroed(self.0, PhantomData)
    }
}

impl<'s, T, F, Q, L: Labels> Zeroed<'s, T, F, Q, L> {
    pub fn view(&self) -> SymmetricView<'_, T, F, Q> {
        SymmetricView::new(Source::Temporary(&self.0.sum, L::IDS))
    }

    pub fn finish(self) -> SymmetricView<'s, T, F, Q> {
        SymmetricView::new(Source::Temporary(&self.0.sum, L::IDS))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Scalar, F: Form, Q, L: Labels> Write<Q> for Zeroed<'_, T, F, Q, L> {
    type Element = T;
    type Form = F;

    fn labels(&self) -> &'static [usize] {
        L::IDS
    }

    fn put(&mut self, _: &Symmetric<'_, Q>, term: Result<Option<Term>>, accumulates: bool) {
        self.0.sum.get_mut().put(term.map(|term| term.map(Term::settled)), accumulates);
    }

    fn old(&self, cx: &Symmetric<'_, Q>) -> Result<Option<Term>> {
        cx.work().single(&self.0.sum, L::IDS, true)
    }
}

impl<T: Scalar, F: Form, Q: Charge, L: Labels<Head: AnyLabel<Extent: Class>>> Holder for Zeroed<'_, T, F, Q, L> {
    type Element = F::Stored<T>;
    type Charge = Q;
    type Class = <<L::Head as AnyLabel>::Extent as Class>::Own;
    const KIND: Kind = Kind::Either;

    fn held(&self) -> &Option<Stored> {
        &self.0.stored
    }
}

impl<T: Scalar, F: Form, Q: Charge, L: Labels<Head: AnyLabel<Extent: Class>>> HolderMut for Zeroed<'_, T, F, Q, L> {
    fn held_mut(&mut self) -> &mut Option<Stored> {
        &mut self.0.stored
    }
}

impl<T: Scalar, F: Form, Q: Charge, L> einsmith_runtime::executor::seam::Merge for Zeroed<'_, T, F, Q, L> {
    type Axes = super::holders::AllLegs;

    fn all_axes(&self) -> Checked<Self::Axes> {
        Checked(Ok(super::holders::AllLegs))
    }
}
