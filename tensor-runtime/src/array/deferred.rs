//! The extents of axes that are more than a number, which their executor compares in its own steps.

use super::extent::{Agree, Extent, Fixed};
use super::tuples::for_each_rank;
use crate::error::{Checked, Sites};
use crate::sealed::Sealed;

/// The length of such an axis. A label `IS_MARKED` if any of its axes is, which is for the executor to interpret.
#[derive(Clone, Copy, Debug)]
pub struct Deferred<const IS_MARKED: bool>(usize);

impl<const IS_MARKED: bool> Sealed for Deferred<IS_MARKED> {}

macro_rules! extents {
    ($($is_marked:literal => $known_part:ty;)*) => {$(
        impl Extent for Deferred<$is_marked> {
            const FIXED: Option<usize> = None;
            const IS_DEFERRED: bool = true;
            type Part = Self;
            type KnownPart<Known: Extent> = $known_part;

            #[inline(always)]
            fn new(extent: usize) -> Self {
                Self(extent)
            }
            #[inline(always)]
            fn get(self) -> usize {
                self.0
            }
        }
    )*};
}

extents! {
    false => Known;
    true => Self;
}

macro_rules! agree {
    ($($first:literal, $second:literal => $both:literal;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Agree<Deferred<$second>> for Deferred<$first> {
            type Both = Deferred<$both>;

            #[inline(always)]
            fn agree(self, _: Deferred<$second>, _: &'static Sites) -> Checked<Self::Both> {
                Checked(Ok(Deferred(self.0)))
            }
        }
    )*};
}

agree! {
    false, false => false;
    false, true => true;
    true, false => true;
    true, true => true;
}

/// An extent that an attribute gives.
#[diagnostic::do_not_recommend]
impl<const N: usize, const IS_MARKED: bool> Agree<Deferred<IS_MARKED>> for Fixed<N> {
    type Both = Deferred<IS_MARKED>;

    #[inline(always)]
    fn agree(self, other: Deferred<IS_MARKED>, sites: &'static Sites) -> Checked<Self::Both> {
        Checked(N.agree(other.0, sites).0.map(Deferred))
    }
}

/// The axis of a dense operand, which the executor's steps refuse with a better message.
macro_rules! agree_with_dense {
    ($([$($generics:tt)*] $dense:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<const IS_MARKED: bool, $($generics)*> Agree<$dense> for Deferred<IS_MARKED> {
            type Both = Self;

            #[inline(always)]
            fn agree(self, _: $dense, _: &'static Sites) -> Checked<Self> {
                Checked(Ok(self))
            }
        }
    )*};
}

agree_with_dense! {
    [] usize;
    [const N: usize] Fixed<N>;
}

/// An array of as many things as some tensor has axes.
pub trait Axes {
    /// The shape in which each has the extent `E`.
    type Shape<E: Extent>;
}

impl Axes for [(); 0] {
    type Shape<E: Extent> = ();
}

macro_rules! axes {
    (@same $name:ident) => { E };
    ($rank:tt; $($index:tt $name:ident,)*) => {
        impl Axes for [(); $rank] {
            type Shape<E: Extent> = ($(axes!(@same $name),)*);
        }
    };
}

for_each_rank!(axes);
