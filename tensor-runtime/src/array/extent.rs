//! Extents, known to the compiler or only at run time.

use crate::sealed::Sealed;

/// The length of an axis: [`Fixed`], or `usize` when it is known only at run time. Sealed.
pub trait Extent: Sealed + Copy + Send + Sync + 'static {
    #[doc(hidden)]
    const FIXED: Option<usize>;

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
    type Both: Extent;
}

#[diagnostic::do_not_recommend]
impl<const N: usize> Agree<Fixed<N>> for Fixed<N> {
    type Both = Self;
}

#[diagnostic::do_not_recommend]
impl<const N: usize> Agree<usize> for Fixed<N> {
    type Both = Self;
}

#[diagnostic::do_not_recommend]
impl<E: Extent> Agree<E> for usize {
    type Both = E;
}
