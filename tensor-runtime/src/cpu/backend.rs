//! The back ends that `#[backend(...)]` selects.

use crate::sealed::Sealed;

/// A way to run the steps of a statement. Sealed: the types in this module are all there are.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a back end",
    note = "name one of `einsmith::backend::{{Native, MatrixMultiply, Loops}}`"
)]
pub trait Backend: Sealed + Copy + Send + Sync + 'static {
    #[doc(hidden)]
    const KIND: Kind;

    /// `Self`. Steps name it through this trait, so that a wrong type is reported once.
    #[doc(hidden)]
    type Chosen: Backend;
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Native,
    #[cfg(feature = "alloc")]
    MatrixMultiply,
    Loops,
}

/// The library's own kernels. This is the default.
#[derive(Clone, Copy, Debug, Default)]
pub struct Native;

/// The `matrixmultiply` crate, for products of floats.
#[cfg(feature = "alloc")]
#[derive(Clone, Copy, Debug, Default)]
pub struct MatrixMultiply;

/// Plain loops on one thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loops;

impl Sealed for Native {}
#[cfg(feature = "alloc")]
impl Sealed for MatrixMultiply {}
impl Sealed for Loops {}

#[diagnostic::do_not_recommend]
impl Backend for Native {
    const KIND: Kind = Kind::Native;
    type Chosen = Self;
}

#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl Backend for MatrixMultiply {
    const KIND: Kind = Kind::MatrixMultiply;
    type Chosen = Self;
}

#[diagnostic::do_not_recommend]
impl Backend for Loops {
    const KIND: Kind = Kind::Loops;
    type Chosen = Self;
}
