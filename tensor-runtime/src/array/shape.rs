//! What an array's type says about its axes.

use crate::array::Array;
use crate::array::extent::Extent;
use crate::array::tuples::for_each_rank;
use crate::sealed::Sealed;

/// What an array's type says about its axes. Sealed.
///
/// A shape is a tuple with one [`Extent`] for each axis, such as `(usize, Fixed<3>)`, or [`AnyRank`].
pub trait Shape: Sealed {}

/// The [`Shape`] of an array whose number of axes is known only at run time.
#[derive(Clone, Copy, Debug)]
pub struct AnyRank;

impl Sealed for AnyRank {}
impl Shape for AnyRank {}

/// One axis of an array in memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dim {
    /// Its length.
    pub extent: usize,
    /// The distance in elements between neighbours along it.
    pub stride: isize,
}

impl Dim {
    #[inline(always)]
    pub(crate) fn of<A: Array + ?Sized>(array: &A, axis: usize) -> Self {
        Self { extent: array.extent(axis), stride: array.stride(axis) }
    }
}

/// A shape that takes `R` labels.
#[diagnostic::on_unimplemented(
    message = "wrong number of labels: {R} given, for an array with the axes `{Self}`",
    label = "write one label for each axis",
    note = "`usize` is an axis of run-time extent, `Fixed<3>` one of extent 3, and a number has the axes `()`",
    note = "to fix an axis at a position, write `{{n}}` in its label's place"
)]
pub trait HasRank<const R: usize>: Shape {
    /// A tuple of `R` extents.
    type Extents: Copy;

    /// Whether the array's own rank must be compared with `R`.
    const CHECKED_AT_RUN_TIME: bool = false;

    /// The tuple of these.
    fn extents(extents: [usize; R]) -> Self::Extents;

    /// The first `R` axes of `array`. Straight-line code, so that constant strides fold early.
    fn read<A: Array + ?Sized>(array: &A) -> (Self::Extents, [Dim; R]);
}

/// A shape that can gain a slowest axis.
pub trait Prepend {
    /// The shape with `E` in front.
    type With<E: Extent>: Shape;
}

impl Sealed for () {}
impl Shape for () {}

#[diagnostic::do_not_recommend]
impl HasRank<0> for () {
    type Extents = ();

    #[inline(always)]
    fn extents(_: [usize; 0]) {}
    #[inline(always)]
    fn read<A: Array + ?Sized>(_: &A) -> ((), [Dim; 0]) {
        ((), [])
    }
}

#[diagnostic::do_not_recommend]
impl HasRank<0> for AnyRank {
    type Extents = ();
    const CHECKED_AT_RUN_TIME: bool = true;

    #[inline(always)]
    fn extents(_: [usize; 0]) {}
    #[inline(always)]
    fn read<A: Array + ?Sized>(_: &A) -> ((), [Dim; 0]) {
        ((), [])
    }
}

impl Prepend for () {
    type With<E: Extent> = (E,);
}

macro_rules! run_time_extent {
    ($name:ident) => {
        usize
    };
}

macro_rules! prepend {
    (32; $($name:ident)*) => {};
    ($rank:tt; $($name:ident)*) => {
        impl<$($name: Extent),*> Prepend for ($($name,)*) {
            type With<E: Extent> = (E, $($name,)*);
        }
    };
}

macro_rules! tuple_shape {
    ($rank:tt; $($index:tt $name:ident,)*) => {
        impl<$($name),*> Sealed for ($($name,)*) {}
        impl<$($name: Extent),*> Shape for ($($name,)*) {}
        prepend!($rank; $($name)*);

        #[diagnostic::do_not_recommend]
        impl<$($name: Extent),*> HasRank<$rank> for ($($name,)*) {
            type Extents = Self;

            #[inline(always)]
            fn extents(extents: [usize; $rank]) -> Self {
                ($($name::new(extents[$index]),)*)
            }
            #[inline(always)]
            fn read<A: Array + ?Sized>(array: &A) -> (Self, [Dim; $rank]) {
                let dims = [$(Dim::of(array, $index)),*];
                (($($name::new(dims[$index].extent),)*), dims)
            }
        }

        #[diagnostic::do_not_recommend]
        impl HasRank<$rank> for AnyRank {
            type Extents = ($(run_time_extent!($name),)*);
            const CHECKED_AT_RUN_TIME: bool = true;

            #[inline(always)]
            fn extents(extents: [usize; $rank]) -> Self::Extents {
                ($(extents[$index],)*)
            }
            #[inline(always)]
            fn read<A: Array + ?Sized>(array: &A) -> (Self::Extents, [Dim; $rank]) {
                <Self::Extents as HasRank<$rank>>::read(array)
            }
        }
    };
}

for_each_rank!(tuple_shape);
