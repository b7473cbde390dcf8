//! Tensors under their labels: what steps read, and what they write.

use super::{Symmetric, Types};
use crate::blocks::{Result, Stored, Total, float_of, from_complex, to_complex};
use crate::charge::Charge;
use crate::plan::{Grouping, Labelling};
use crate::term::{Factor, Kind, Lineage, Sum, Term, Wanted, Work, Written};
use einsmith_runtime::error::Checked;
use einsmith_runtime::executor::seam::RESULT;
use einsmith_runtime::num_complex::Complex64;
use einsmith_runtime::scalar::form::{Form, Plain};
use einsmith_runtime::scalar::{FloatKind, Scalar};
use einsmith_runtime::typed::element::{HasElement, StoredAs};
use einsmith_runtime::typed::shared::HasForm;
use einsmith_runtime::typed::view as dense;
use std::cell::RefCell;
use std::marker::PhantomData;

/// How a statement writes an operand or its destination.
#[derive(Clone, Copy)]
pub(super) struct Labelled {
    pub labels: &'static [usize],
    pub grouping: Grouping,
    pub name: &'static str,
    pub place: usize,
}

impl Labelled {
    pub fn labelling(&self) -> Labelling {
        Labelling::new(self.labels, self.grouping)
    }

    pub fn factor(&self, stored: &Stored) -> Factor {
        Factor { labelling: self.labelling(), ..Factor::new(stored.clone(), &[], self.name) }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Operand(&'a Option<Stored>, Labelled),
    Temporary(&'a RefCell<Sum>, &'static [usize]),
    /// The adjoint of a number.
    Seed(FloatKind, Complex64, fn() -> Total),
}

impl Source<'_> {
    pub fn term(&self, work: &Work<'_>, is_computed: bool) -> Result<Option<Term>> {
        let (factor, place) = match *self {
            Self::Temporary(sum, labels) => return work.single(sum, labels, is_computed),
            Self::Operand(None, _) => return Ok(None),
            Self::Operand(Some(stored), labelled) => (labelled.factor(stored), labelled.place),
            Self::Seed(float, value, zero) => (Factor::number(zero(), float, value)?, RESULT),
        };
        let lineage = Lineage::of(place, factor.stored.structure.is_odd);
        Ok(Some(Factor { lineage, is_twisted: place == RESULT, ..factor }.into()))
    }
}

/// A tensor whose elements stand for `T`s in the form `F`. Its name is all the hint that a dense statement can give.
pub struct SymmetricView<'a, T, F, Q> {
    pub(super) source: Source<'a>,
    is_conjugated: bool,
    types: Types<(T, F, Q)>,
}

impl<T, F, Q> Clone for SymmetricView<'_, T, F, Q> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, F, Q> Copy for SymmetricView<'_, T, F, Q> {}

impl<'a, T, F, Q> SymmetricView<'a, T, F, Q> {
    pub(super) fn new(source: Source<'a>) -> Self {
        Self { source, is_conjugated: false, types: PhantomData }
    }

    pub fn view(&self) -> Self {
        *self
    }
}

impl<'a, T: Scalar, F: Form, Q> SymmetricView<'a, T, F, Q> {
    pub fn conj(&self) -> SymmetricView<'a, T, F::Conjugate, Q> {
        SymmetricView { is_conjugated: !self.is_conjugated, ..SymmetricView::new(self.source) }
    }

    pub fn stored(self) -> SymmetricView<'a, F::Stored<T>, Plain, Q> {
        SymmetricView::new(self.source)
    }
}

impl<'a, X, Q> SymmetricView<'a, X, Plain, Q> {
    pub fn widen<T, F, L>(self, _: StoredAs<T, F, X>, _: L) -> SymmetricView<'a, T, F, Q> {
        SymmetricView::new(self.source)
    }
}

impl<T: Scalar, F: Form, Q> HasElement for SymmetricView<'_, T, F, Q> {
    type Element = F::Stored<T>;
}

impl<T, F: Form, Q> HasForm for SymmetricView<'_, T, F, Q> {
    type Form = F;
}

/// What a step on symmetric tensors can read.
#[diagnostic::on_unimplemented(
    message = "this operand cannot share a statement with symmetric tensors of the charge `{Q}`",
    label = "a dense array, or another type of charge, would break the symmetry",
    note = "convert it with `BlockTensor::from_dense` or `LegVector::from_fn`, or the others with `to_dense`"
)]
pub trait Read<Q> {
    type Element: Scalar;
    type Form: Form;

    /// `None` is zero. If it `is_computed`, it has one factor.
    fn term(&self, work: &Work<'_>, is_computed: bool) -> Result<Option<Term>>;
}

#[diagnostic::do_not_recommend]
impl<T: Scalar, F: Form, Q> Read<Q> for SymmetricView<'_, T, F, Q> {
    type Element = T;
    type Form = F;

    fn term(&self, work: &Work<'_>, is_computed: bool) -> Result<Option<Term>> {
        let mut term = self.source.term(work, is_computed)?;
        term.iter_mut().filter(|_| self.is_conjugated).for_each(Term::conjugate);
        Ok(term)
    }
}

pub(super) fn zero<Q: Charge>() -> Total {
    Total::new(Q::ZERO)
}

fn number<T: Scalar, F: Form, Q: Charge>(value: T) -> Result<Option<Term>> {
    Ok(Some(Factor::number(zero::<Q>(), float_of::<F::Stored<T>>(), to_complex(value))?.into()))
}

#[diagnostic::do_not_recommend]
impl<T: Scalar, F: Form, Q: Charge> Read<Q> for dense::View<'_, T, F, ()> {
    type Element = T;
    type Form = F;

    fn term(&self, _: &Work<'_>, _: bool) -> Result<Option<Term>> {
        number::<T, F, Q>(self.get())
    }
}

/// A destination or a gradient.
pub struct ViewMut<'a, T, F, Q> {
    pub(super) stored: &'a mut Option<Stored>,
    pub(super) labelled: Labelled,
    pub(super) float: FloatKind,
    pub(super) kind: Kind,
    pub(super) types: Types<(T, F, Q)>,
}

impl<T, F, Q> ViewMut<'_, T, F, Q> {
    pub(super) fn reborrow(&mut self) -> ViewMut<'_, T, F, Q> {
        ViewMut { stored: self.stored, ..*self }
    }

    fn written(&mut self) -> Written<'_> {
        Written {
            stored: self.stored,
            labelling: self.labelled.labelling(),
            float: self.float,
            kind: self.kind,
            name: self.labelled.name,
        }
    }
}

/// What a step on symmetric tensors can add to.
#[diagnostic::on_unimplemented(
    message = "a statement on symmetric tensors of the charge `{Q}` cannot write this destination",
    label = "a dense array, or another type of charge, would break the symmetry",
    note = "bind the result with `let`, and convert it with `to_dense`"
)]
pub trait Write<Q> {
    type Element: Scalar;
    type Form: Form;

    fn labels(&self) -> &'static [usize];

    fn put(&mut self, cx: &Symmetric<'_, Q>, term: Result<Option<Term>>, accumulates: bool);

    /// What it holds so far, as one factor.
    fn old(&self, cx: &Symmetric<'_, Q>) -> Result<Option<Term>>;
}

/// A destination, whose terms wait in the executor, or a gradient.
#[diagnostic::on_unimplemented(
    message = "a statement on symmetric tensors of the charge `{Q}` cannot write this destination",
    label = "a dense array, or another type of charge, would break the symmetry",
    note = "bind the result with `let`, and convert it with `to_dense`"
)]
pub trait Outer<Q> {
    fn held(&self) -> Result<Option<Term>>;
    fn write(&mut self, work: &Work<'_>, terms: &[Term], accumulates: bool) -> Result<()>;
    fn add_gradient(&mut self, work: &Work<'_>, term: Term) -> Result<()>;
}

impl<T: Scalar, F: Form, Q> Outer<Q> for ViewMut<'_, T, F, Q> {
    fn held(&self) -> Result<Option<Term>> {
        Ok(self.stored.as_ref().map(|stored| self.labelled.factor(stored).into()))
    }

    fn write(&mut self, work: &Work<'_>, terms: &[Term], accumulates: bool) -> Result<()> {
        work.write(terms, self.written(), accumulates)
    }

    fn add_gradient(&mut self, work: &Work<'_>, term: Term) -> Result<()> {
        let place = self.labelled.place;
        work.add_gradient(term, self.written(), place)
    }
}

impl<T: Scalar, F: Form, Q: Charge> Outer<Q> for dense::ViewMut<'_, T, F, ()> {
    fn held(&self) -> Result<Option<Term>> {
        number::<T, F, Q>(self.view().get())
    }

    fn write(&mut self, work: &Work<'_>, terms: &[Term], accumulates: bool) -> Result<()> {
        let sum = (!terms.is_empty()).then(|| work.evaluate(terms, Wanted::of(&[]))).transpose()?;
        let sum = sum.map_or(T::zero(), |sum| from_complex(sum.stored.number()));
        self.set(if accumulates { self.view().get() + sum } else { sum });
        Ok(())
    }

    fn add_gradient(&mut self, work: &Work<'_>, term: Term) -> Result<()> {
        Outer::<Q>::write(self, work, &[term], true)
    }
}

macro_rules! writes {
    ($($view:ty: $self:ident => $labels:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Scalar, F: Form, Q: Charge> Write<Q> for $view {
            type Element = T;
            type Form = F;

            fn labels(&$self) -> &'static [usize] {
                $labels
            }

            fn put(&mut self, cx: &Symmetric<'_, Q>, term: Result<Option<Term>>, accumulates: bool) {
                if cx.is_backward.get() {
                    let add = |term| Outer::<Q>::add_gradient(self, &cx.work(), term);
                    return Checked(term.and_then(|term| term.map_or(Ok(()), add))).or_panic();
                }
                cx.pending().put(term, accumulates);
            }

            fn old(&self, cx: &Symmetric<'_, Q>) -> Result<Option<Term>> {
                cx.pending().old(&cx.work(), Outer::<Q>::held(self), Write::<Q>::labels(self))
            }
        }
    )*};
}

writes! {
    ViewMut<'_, T, F, Q>: self => self.labelled.labels;
    dense::ViewMut<'_, T, F, ()>: self => &[];
}
