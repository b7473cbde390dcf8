//! What an expansion under `#[tape]` asks of its operands and scalars, each of which is a `Var` or a plain constant.

use super::var::Link;
use super::{Tape, Value, Var};
use crate::array::Array;
use crate::array::snapshot::{Never, Snapshot};
use crate::error::{Checked, Fault};
use crate::scalar::Scalar;
use crate::typed::number::{AsScalar, Given};
use alloc::rc::Rc;
use core::ops::{Deref, DerefMut};

/// An operand or a scalar on a tape.
#[diagnostic::on_unimplemented(message = "`{Self}` is neither a `Var` nor an array that a tape can copy")]
pub trait Taped {
    /// What the forward steps read.
    type Value: ?Sized;
    /// What the backward steps read.
    type Saved: 'static;
    /// What they add to.
    type Gradient: Value;

    /// The array or the number.
    fn value(&self) -> &Self::Value;

    /// The way to its adjoint. `spelling` is for the message.
    fn link(&self, tape: &Tape, spelling: &'static str) -> Checked<Link<Self::Gradient>>;

    /// Its elements, if it `is_needed`. Each of `positions` is an axis, and the only position that is read along it.
    fn save(&self, is_needed: bool, positions: &[(usize, usize)]) -> Checked<Option<Rc<Self::Saved>>>;
}

#[diagnostic::do_not_recommend]
impl<A: Array<Shape: 'static> + ?Sized> Taped for A {
    type Value = A;
    type Saved = Snapshot<A::Element, A::Shape>;
    type Gradient = Never<A::Element, A::Shape>;

    #[inline(always)]
    fn value(&self) -> &A {
        self
    }

    #[inline(always)]
    fn link(&self, _: &Tape, _: &'static str) -> Checked<Link<Self::Gradient>> {
        Checked(Ok(Link::CONSTANT))
    }

    #[inline]
    fn save(&self, is_needed: bool, positions: &[(usize, usize)]) -> Checked<Option<Rc<Self::Saved>>> {
        Checked(is_needed.then(|| Snapshot::new(self, positions).map(Rc::new)).transpose())
    }
}

impl<A: Value> Taped for Var<A> {
    type Value = A;
    type Saved = A;
    type Gradient = A;

    #[inline(always)]
    fn value(&self) -> &A {
        &self.value
    }

    #[inline]
    fn link(&self, tape: &Tape, spelling: &'static str) -> Checked<Link<A>> {
        Checked(if self.is_on(&tape.identity) { Ok(self.own_link()) } else { Err(Fault::OtherTape(spelling)) })
    }

    #[inline]
    fn save(&self, is_needed: bool, _: &[(usize, usize)]) -> Checked<Option<Rc<A>>> {
        Checked(Ok(is_needed.then(|| self.value.clone())))
    }
}

/// Finds a `Var` behind any depth of references, under `#[tape]`. Any other operand goes on as it is.
pub trait AsTapedOperand {
    /// The `Var`.
    #[inline(always)]
    fn as_einsmith_operand(&self) -> &Self {
        self
    }
}

impl<A> AsTapedOperand for Var<A> {}

/// Finds a number or its `Var` behind any depth of references.
pub trait AsTapedScalar: Sized {
    /// The number's type.
    type Number;

    /// A copy of the number, and where it is from.
    fn as_einsmith_taped_scalar(&self) -> (Given<Self::Number>, Self);
}

impl<X: Scalar> AsTapedScalar for X {
    type Number = X;

    #[inline(always)]
    fn as_einsmith_taped_scalar(&self) -> (Given<X>, X) {
        (self.as_einsmith_scalar(), *self)
    }
}

impl<X: Scalar> AsTapedScalar for Var<X> {
    type Number = X;

    #[inline(always)]
    fn as_einsmith_taped_scalar(&self) -> (Given<X>, Self) {
        (self.value.as_einsmith_scalar(), self.clone())
    }
}

/// A view that the backward steps have only if some gradient needs it.
pub struct Held<V>(Option<V>);

impl<V> Held<V> {
    /// One that no step will read.
    pub const NOTHING: Self = Self(None);

    /// One that steps may read.
    #[inline(always)]
    pub fn new(view: V) -> Self {
        Self(Some(view))
    }
}

impl<V> From<Option<V>> for Held<V> {
    #[inline(always)]
    fn from(view: Option<V>) -> Self {
        Self(view)
    }
}

impl<V> Deref for Held<V> {
    type Target = V;

    #[inline(always)]
    fn deref(&self) -> &V {
        self.0.as_ref().expect("a gradient needs it")
    }
}

impl<V> DerefMut for Held<V> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut V {
        self.0.as_mut().expect("a gradient needs it")
    }
}
