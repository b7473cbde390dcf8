//! A value on a tape, and what the backward steps know of it.

use super::{Tape, Value};
use alloc::rc::{Rc, Weak};
use core::fmt;

/// Where a `Var` stands. It lives as long as some handle does.
pub struct Place {
    /// The identity of its tape.
    pub(super) tape: Rc<()>,
    pub(super) number: usize,
    /// Whether it depends on a variable.
    pub(super) varies: bool,
}

/// An array or a number on a [`Tape`]. A clone is another handle to the same value.
pub struct Var<A> {
    pub(super) value: Rc<A>,
    pub(super) place: Rc<Place>,
}

impl<A> Var<A> {
    /// The array or the number. Whatever is computed from this is a constant.
    pub fn value(&self) -> &A {
        &self.value
    }

    pub(super) fn is_on(&self, tape: &Rc<()>) -> bool {
        Rc::ptr_eq(&self.place.tape, tape)
    }

    #[track_caller]
    pub(super) fn check_on(&self, tape: &Tape) {
        assert!(self.is_on(&tape.identity), "this `Var` belongs to another tape");
    }
}

impl<A: Value> Var<A> {
    #[doc(hidden)]
    pub fn own_link(&self) -> Link<A> {
        let linked = || Linked {
            number: self.place.number,
            place: Rc::downgrade(&self.place),
            outline: A::outline(&self.value),
        };
        Link(self.place.varies.then(linked))
    }
}

impl<A> Clone for Var<A> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), place: self.place.clone() }
    }
}

impl<A: fmt::Debug> fmt::Debug for Var<A> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Var").field(&self.value).finish()
    }
}

/// Finds the adjoint of an `A`, without keeping its value. A constant's is empty.
pub struct Link<A: Value>(pub(super) Option<Linked<A>>);

pub(super) struct Linked<A: Value> {
    pub number: usize,
    pub place: Weak<Place>,
    pub outline: A::Outline,
}

impl<A: Value> Link<A> {
    /// That of a plain array.
    pub const CONSTANT: Self = Self(None);

    /// Whether it depends on a variable.
    #[inline(always)]
    pub fn varies(&self) -> bool {
        self.0.is_some()
    }
}
