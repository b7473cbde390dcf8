//! Symmetric tensors on a tape.

use super::holders::{Holder, HolderMut};
use super::results::zeros_like;
use crate::blocks::Stored;
use crate::charge::Charge;
use crate::{BlockTensor, LegVector};
use einsmith_runtime::error::Checked;
use einsmith_runtime::scalar::float::Float;
use einsmith_runtime::tape::operand::Taped;
use einsmith_runtime::tape::refusal::Constant;
use einsmith_runtime::tape::value::sealed::Sealed;
use einsmith_runtime::tape::{Link, Tape, Value};
use std::rc::Rc;

/// Adds `other`, and says whether that has the same legs and total.
fn add_if_alike(sum: &mut Option<Stored>, other: &Option<Stored>) -> bool {
    let Some((sum, other)) = sum.as_mut().zip(other.as_ref()) else { return false };
    let is_alike = sum.structure.legs == other.structure.legs && sum.structure.total == other.structure.total;
    if is_alike {
        let structure = Checked(sum.structure.union(&other.structure)).or_panic();
        *sum = Checked(sum.within(&structure)).or_panic();
        other.add_to(&structure.table, sum.elements_mut());
    }
    is_alike
}

macro_rules! taped {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<T, Q, $($generics)*> Sealed for $type {
            type Itself = Self;
        }

        #[diagnostic::do_not_recommend]
        impl<T, Q, $($generics)*> Constant for $type {}

        impl<T: Float, Q: Charge, $($generics)*> Value for $type {
            type Outline = Self;

            fn outline(value: &Rc<Self>) -> Self {
                Checked(zeros_like(value.held())).or_panic()
            }

            fn zeros_of(outline: &Self) -> Self {
                outline.clone()
            }

            fn add_if_alike(sum: &mut Self, other: &Self) -> bool {
                add_if_alike(sum.held_mut(), other.held())
            }
        }

        impl<T: Float, Q: Charge, $($generics)*> Taped for $type {
            type Value = Self;
            type Saved = Self;
            type Gradient = Self;

            fn value(&self) -> &Self {
                self
            }

            fn link(&self, _: &Tape, _: &'static str) -> Checked<Link<Self>> {
                Checked(Ok(Link::CONSTANT))
            }

            fn save(&self, is_needed: bool, _: &[(usize, usize)]) -> Checked<Option<Rc<Self>>> {
                Checked(Ok(is_needed.then(|| Rc::new(self.clone()))))
            }
        }
    )*};
}

taped! {
    [const R: usize] BlockTensor<T, Q, R>;
    [] LegVector<T, Q>;
}
