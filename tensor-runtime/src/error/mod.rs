//! What can go wrong at run time.

mod index;
mod matrix;
#[cfg(feature = "ndarray-0_17")]
pub(crate) mod network;

use core::fmt;
pub use index::{GroupFault, IndexFault};
pub use matrix::MatrixFault;
#[cfg(feature = "ndarray-0_17")]
use network::NetworkFault;

/// Why a statement or a contraction was refused. Its destination has not been written.
///
/// The message names the label, operand or position at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Cause);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Cause {
    Statement(Fault),
    #[cfg(feature = "ndarray-0_17")]
    Network(alloc::boxed::Box<NetworkFault>),
    /// Another executor's message.
    #[cfg(feature = "alloc")]
    Worded(alloc::string::String),
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Statement(fault) => fault.fmt(formatter),
            #[cfg(feature = "ndarray-0_17")]
            Cause::Network(fault) => fault.fmt(formatter),
            #[cfg(feature = "alloc")]
            Cause::Worded(message) => formatter.write_str(message),
        }
    }
}

impl core::error::Error for Error {}

/// The error of an executor that words its own.
#[cfg(feature = "alloc")]
#[cold]
pub fn worded(message: impl fmt::Display) -> Error {
    Error(Cause::Worded(alloc::string::ToString::to_string(&message)))
}

#[cfg(feature = "ndarray-0_17")]
impl Error {
    /// Whether a progress callback cancelled the run.
    pub fn is_cancelled(&self) -> bool {
        matches!(&self.0, Cause::Network(fault) if **fault == NetworkFault::Cancelled)
    }
}

#[cfg(feature = "ndarray-0_17")]
impl From<NetworkFault> for Error {
    #[cold]
    fn from(fault: NetworkFault) -> Self {
        Self(Cause::Network(fault.into()))
    }
}

impl From<Fault> for Error {
    #[cold]
    fn from(fault: Fault) -> Self {
        Self(Cause::Statement(fault))
    }
}

/// An operand, spelled as in the statement, and one of its axes.
pub type Site = (&'static str, usize);

/// The axis of a site that is an attribute or a symbol.
pub const NO_AXIS: usize = usize::MAX;

struct Place(Site);

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            (name, NO_AXIS) => write!(formatter, "`{name}`"),
            (name, axis) => write!(formatter, "`{name}` (axis {axis})"),
        }
    }
}

/// A label, its first site, and a later one.
pub type Sites = (&'static str, Site, Site);

/// A failed check in a statement. `Copy`, so that the checks that pass leave nothing to drop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Two axes with one label differ in extent.
    Extent(&'static Sites, usize, usize),
    /// An array of run-time rank has the wrong number of labels.
    Rank {
        /// The array's spelling.
        operand: &'static str,
        /// Its number of axes.
        rank: usize,
        /// Its number of labels.
        labels: usize,
    },
    /// A position is past the end of its axis.
    Position {
        /// The axis.
        site: &'static Site,
        /// The position asked for.
        position: usize,
        /// The extent of the axis.
        extent: usize,
    },
    /// An index of a formula, or a label that stands in one, does not fit.
    Index(IndexFault),
    /// A factorisation or a matrix function refuses its argument.
    Matrix(MatrixFault),
    /// A `Var`, as it is spelled, is not on the statement's tape.
    OtherTape(&'static str),
    /// A new array would have more bytes than an address can count.
    TooLarge,
    /// The allocator has refused a new array of so many bytes.
    NoResult(usize),
    /// There is no memory for a temporary of so many bytes.
    NoTemporary(usize),
    /// A slice is given a shape that it does not fill.
    Length {
        /// The product of the extents.
        needed: usize,
        /// The length of the slice.
        length: usize,
    },
    /// A slice is given extents whose product no address can count.
    ShapeTooLarge,
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Extent(&(label, first, second), first_extent, second_extent) => {
                let (first, second) = (Place(first), Place(second));
                write!(
                    formatter,
                    "label `{label}` has extent {first_extent} in {first} but {second_extent} in {second}"
                )
            }
            Self::Rank { operand, rank, labels } => {
                let plural = if labels == 1 { "" } else { "s" };
                write!(formatter, "`{operand}` has rank {rank} but is given {labels} label{plural}")
            }
            Self::Position { site: &(operand, axis), position, extent } => write!(
                formatter,
                "position {position} is out of range in `{operand}` (axis {axis}), whose extent is {extent}"
            ),
            Self::Index(fault) => fault.fmt(formatter),
            Self::Matrix(fault) => fault.fmt(formatter),
            Self::OtherTape(operand) => write!(formatter, "`{operand}` is a `Var` of another tape"),
            Self::Length { needed, length } => {
                write!(formatter, "the extents multiply to {needed}, but the slice has length {length}")
            }
            Self::ShapeTooLarge => formatter.write_str("the product of an array's non-zero extents must fit `isize`"),
            Self::NoResult(bytes) => write!(formatter, "cannot allocate a result of {bytes} bytes"),
            Self::NoTemporary(bytes) if bytes > isize::MAX as usize => {
                formatter.write_str("a temporary would take more than `isize::MAX` bytes")
            }
            Self::NoTemporary(bytes) if cfg!(feature = "alloc") => {
                write!(formatter, "cannot allocate a temporary of {bytes} bytes")
            }
            Self::NoTemporary(bytes) => write!(
                formatter,
                "a temporary of {bytes} bytes is too large for the stack, and needs the feature `alloc`"
            ),
            Self::TooLarge => formatter.write_str("the result would take more than `isize::MAX` bytes"),
        }
    }
}

/// The outcome of one of a statement's checks.
#[must_use]
pub struct Checked<V, Why = Fault>(pub Result<V, Why>);

impl<V, Why: fmt::Display> Checked<V, Why> {
    /// The value, or a panic at the caller's line.
    #[inline(always)]
    #[track_caller]
    pub fn or_panic(self) -> V {
        match self.0 {
            Ok(value) => value,
            Err(fault) => fail(fault),
        }
    }
}

#[cold]
#[inline(never)]
#[track_caller]
fn fail(fault: impl fmt::Display) -> ! {
    panic!("{fault}")
}
