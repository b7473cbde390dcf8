//! Extents, known to the compiler or only at run time.

use crate::error::{Checked, Fault, Sites};
use crate::sealed::Sealed;

/// The length of an axis: [`Fixed`], or `usize` when it is known only at run time. Sealed.
pub trait Extent: Sealed + Copy + Send + Sync + 'static {
    #[doc(hidden)]
    const FIXED: Option<usize>;

    /// Whether the executor checks the axis itself, and wants the steps of an empty one too.
    #[doc(hidden)]
    const IS_DEFERRED: bool = false;

    /// The extent of a label in a group on this axis.
    #[doc(hidden)]
    type Part: Extent;

    /// The same, for a label that has the extent `Known` from elsewhere.
    #[doc(hidden)]
    type KnownPart<Known: Extent>: Extent;

    #[doc(hidden)]
    fn new(extent: usize) -> Self;

    #[doc(hidden)]
    fn get(self) -> usize;
}

/// An extent that the compiler knows, so that `cargo check` compares it and small loops unroll.
#[derive(Clone, Copy, Debug)]
pub struct Fixed<const N: usize>;

impl<const N: usize> Sealed for Fixed<N> {}
impl Sealed for usize {}

impl<const N: usize> Extent for Fixed<N> {
    const FIXED: Option<usize> = Some(N);
    type Part = usize;
    type KnownPart<Known: Extent> = Known;

    #[inline(always)]
    fn new(_: usize) -> Self {
        Self
    }
    #[inline(always)]
    fn get(self) -> usize {
        N
    }
}

impl Extent for usize {
    const FIXED: Option<usize> = None;
    type Part = Self;
    type KnownPart<Known: Extent> = Known;

    #[inline(always)]
    fn new(extent: usize) -> Self {
        extent
    }
    #[inline(always)]
    fn get(self) -> usize {
        self
    }
}

/// Extents that one label may have on two axes.
#[diagnostic::on_unimplemented(
    message = "this label has the extent `{Other}` here but `{Self}` earlier in the statement",
    label = "unequal extent",
    note = "axes that share a label must be equally long: check the order of the labels"
)]
pub trait Agree<Other> {
    /// Fixed if either is.
    type Both;

    /// Compares the two, which are at these sites.
    fn agree(self, other: Other, sites: &'static Sites) -> Checked<Self::Both>;
}

macro_rules! agree {
    ($(<[$($generics:tt)*]> $first:ty, $second:ty => $both:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Agree<$second> for $first {
            type Both = $both;

            #[inline(always)]
            fn agree(self, other: $second, sites: &'static Sites) -> Checked<$both> {
                let (first, second) = (self.get(), other.get());
                Checked(if first == second { Ok(Extent::new(first)) } else { Err(Fault::Extent(sites, first, second)) })
            }
        }
    )*};
}

agree! {
    <[const N: usize]> Fixed<N>, Fixed<N> => Fixed<N>;
    <[const N: usize]> Fixed<N>, usize => Fixed<N>;
    <[E: Extent]> usize, E => E;
}

/// What a label stands for: an [`Extent`], or an executor's own description of an axis.
pub trait Measure: Copy {
    /// Whether steps may be skipped if it is zero.
    const MAY_SKIP: bool = true;

    /// The number of positions.
    fn measure(self) -> usize;
}

impl<E: Extent> Measure for E {
    const MAY_SKIP: bool = !E::IS_DEFERRED;

    #[inline(always)]
    fn measure(self) -> usize {
        self.get()
    }
}
