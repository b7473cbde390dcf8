//! The arrays and numbers that a `Var` can hold.

use crate::array::ArrayMut;
use crate::array::elements::combine;
use crate::array::nested::Nested;
use crate::array::shape::Prepend;
use crate::scalar::Scalar;
use alloc::rc::Rc;
use alloc::vec::Vec;

/// For the crates of other executors.
pub mod sealed {
    /// A type that may be a `Value`.
    pub trait Sealed {
        /// `Self`. As a return type it is not inferred from its use, so a reference to it can be coerced.
        type Itself;
    }
}

/// An array or a number that owns its elements, so that a [`Var`](super::Var) can hold it. Sealed.
///
/// These are numbers, nested arrays, `Vec`s, the owned arrays of `ndarray` and the other supported crates, and any type
/// that implements `ArrayMut` and `Clone`.
#[diagnostic::on_unimplemented(
    message = "a `Var` cannot hold `{Self}`",
    note = "a tape needs a number or an array that owns its elements: copy a view or a reference first, with `to_owned` or `clone`",
    note = "a tape holds no array on a GPU, but `grad!` takes them"
)]
pub trait Value: sealed::Sealed<Itself = Self> + Sized + 'static {
    /// Enough to make zeros with its axes.
    #[doc(hidden)]
    type Outline: 'static;

    #[doc(hidden)]
    fn outline(value: &Rc<Self>) -> Self::Outline;

    #[doc(hidden)]
    fn zeros_of(outline: &Self::Outline) -> Self;

    /// Adds `other`, and says whether that has the same extents.
    #[doc(hidden)]
    fn add_if_alike(sum: &mut Self, other: &Self) -> bool;
}

fn cleared<A: ArrayMut + Clone>(array: &A) -> A {
    let mut zeros = array.clone();
    assert!(combine(&mut zeros, array, |_, _| Scalar::zero()), "a clone has other extents");
    zeros
}

fn add<A: ArrayMut + ?Sized>(sum: &mut A, other: &A) -> bool {
    combine(sum, other, |sum, other| sum + other)
}

impl<A: ArrayMut + Clone> sealed::Sealed for A {
    type Itself = Self;
}

#[diagnostic::do_not_recommend]
impl<A: ArrayMut + Clone + 'static> Value for A {
    type Outline = Rc<Self>;

    fn outline(value: &Rc<Self>) -> Rc<Self> {
        value.clone()
    }

    fn zeros_of(outline: &Rc<Self>) -> Self {
        cleared(outline)
    }

    fn add_if_alike(sum: &mut Self, other: &Self) -> bool {
        add(sum, other)
    }
}

/// `len` copies of `zero`, which an empty array has none of.
fn zeros<X: Nested + Clone>(len: usize, zero: &Option<X>) -> Vec<X> {
    let filled = |zero| crate::array::heap::try_zeroed::<X::Element, X>(len, zero).expect("no memory for a gradient");
    zero.clone().map(filled).unwrap_or_default()
}

impl<X> sealed::Sealed for Vec<X> {
    type Itself = Self;
}

impl<X: Nested<Shape: Prepend> + Clone + 'static> Value for Vec<X> {
    type Outline = (usize, Option<X>);

    fn outline(value: &Rc<Self>) -> Self::Outline {
        (value.len(), value.first().map(cleared))
    }

    fn zeros_of((len, zero): &Self::Outline) -> Self {
        zeros(*len, zero)
    }

    fn add_if_alike(sum: &mut Self, other: &Self) -> bool {
        add(&mut sum[..], other)
    }
}

#[cfg(feature = "ndarray-0_17")]
impl<X, D> sealed::Sealed for ndarray::Array<X, D> {
    type Itself = Self;
}

#[cfg(feature = "ndarray-0_17")]
impl<X: Nested + Clone + 'static, D: ndarray::Dimension + 'static> Value for ndarray::Array<X, D> {
    type Outline = (D, Option<X>);

    fn outline(value: &Rc<Self>) -> Self::Outline {
        (value.raw_dim(), value.first().map(cleared))
    }

    fn zeros_of((shape, zero): &Self::Outline) -> Self {
        Self::from_shape_vec(shape.clone(), zeros(shape.size(), zero)).expect("the shape is an array's")
    }

    fn add_if_alike(sum: &mut Self, other: &Self) -> bool {
        let is_alike = sum.shape() == other.shape();
        if is_alike {
            sum.zip_mut_with(other, X::add_each);
        }
        is_alike
    }
}

#[cfg(feature = "mdarray-0_8")]
impl<T, S: mdarray::Shape> sealed::Sealed for mdarray::Array<T, S> {
    type Itself = Self;
}

#[cfg(feature = "mdarray-0_8")]
impl<T: Scalar, S: mdarray::Shape + 'static> Value for mdarray::Array<T, S>
where
    mdarray::Slice<T, S>: ArrayMut,
{
    type Outline = S;

    fn outline(value: &Rc<Self>) -> S {
        value.shape().clone()
    }

    fn zeros_of(shape: &S) -> Self {
        Self::from_elem(shape.clone(), T::zero())
    }

    fn add_if_alike(sum: &mut Self, other: &Self) -> bool {
        add::<mdarray::Slice<T, S>>(sum, other)
    }
}
