//! A step's labels as one constant, and its arrays as untyped pointers.
//!
//! A primitive picks its route as a constant function pointer. An `if const` would do for the
//! generated code, but the compiler would still walk every route of every step.

use crate::array::shape::Dim;
use crate::cpu::context::Context;
use crate::executor::binding::Layout;
use crate::typed::label::{Labels, Tag};
use crate::typed::view::Strided;
use core::marker::PhantomData;

/// What the types of a step say about its labels.
pub(crate) struct Signature {
    /// Batch, M, N and K.
    pub groups: [&'static [Tag]; 4],
    /// The first operand, the second, and the result.
    pub arrays: [&'static [Tag]; 3],
}

/// The numbers of the labels of those three arrays: all of a signature that is left at run time.
pub(crate) type Ids = &'static [&'static [usize]; 3];

/// The labels of a step's three arrays and four groups.
pub(crate) trait StepLabels {
    type A: Labels;
    type B: Labels;
    type C: Labels;
    type Batch: Labels;
    type M: Labels;
    type N: Labels;
    type K: Labels;

    const IDS: Ids = &[Self::A::IDS, Self::B::IDS, Self::C::IDS];
    const SIGNATURE: &'static Signature = &Signature {
        groups: [Self::Batch::TAGS, Self::M::TAGS, Self::N::TAGS, Self::K::TAGS],
        arrays: [Self::A::TAGS, Self::B::TAGS, Self::C::TAGS],
    };
}

pub(crate) struct LabelsOf<A, B, C, Batch, M, N, K>(PhantomData<(A, B, C, Batch, M, N, K)>);

impl<A: Labels, B: Labels, C: Labels, Batch: Labels, M: Labels, N: Labels, K: Labels> StepLabels
    for LabelsOf<A, B, C, Batch, M, N, K>
{
    type A = A;
    type B = B;
    type C = C;
    type Batch = Batch;
    type M = M;
    type N = N;
    type K = K;
}

/// A way to run a step with the scale `S`.
///
/// # Safety
/// The arrays must have these labels and the element types that the route was picked
/// for, the first two readable and the last writable, and initialised if the route reads it.
pub(crate) type Route<S> = unsafe fn(&Context<'_>, Ids, S, Untyped, Untyped, Untyped);

/// The address of a [`Strided`], which must outlive every use.
#[derive(Clone, Copy)]
pub(crate) struct Untyped(*const Strided<(), [Dim; 0]>);

impl Untyped {
    /// Stands for an operand that a step does not have.
    pub(crate) const NONE: Self = Self(&Strided { start: core::ptr::null_mut(), dims: [] });

    #[inline(always)]
    pub(crate) fn of<X, Dims>(array: &Strided<X, Dims>) -> Self {
        Self(array as *const Strided<X, Dims> as *const Strided<(), [Dim; 0]>)
    }

    /// # Safety
    /// The array must still be alive.
    #[inline(always)]
    pub(crate) unsafe fn start<X>(self) -> *mut X {
        // SAFETY: `Strided` is `repr(C)`, so its start has one place whatever its types.
        unsafe { (*self.0).start.cast() }
    }

    /// # Safety
    /// The array must have these labels, and live for `'a`.
    #[inline(always)]
    pub(crate) unsafe fn layout<'a>(self, labels: &'static [usize]) -> Layout<'a> {
        // SAFETY: as in `start`, and the array has one `Dim` for each label.
        let dims = unsafe { core::slice::from_raw_parts((&raw const (*self.0).dims).cast(), labels.len()) };
        Layout { labels, dims }
    }

    /// # Safety
    /// The array must have the labels `L`, and still be alive.
    #[inline(always)]
    pub(crate) unsafe fn dims<L: Labels>(self) -> L::Dims {
        // SAFETY: the caller's contract.
        unsafe { (*self.0.cast::<Strided<(), L::Dims>>()).dims }
    }
}
