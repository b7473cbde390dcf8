//! Why a run-time network was refused.

use alloc::vec::Vec;
use core::fmt;
use einsmith_plan::{PathError, SubscriptError};

/// A label as the user wrote it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Name {
    Number(i32),
    Letter(char),
    /// An axis under `...`, counted from the right.
    Ellipsis(usize),
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::Letter(letter) => letter.fmt(out),
            Self::Ellipsis(0) => out.write_str("..."),
            Self::Ellipsis(axis) => write!(out, "...{axis}"),
        }
    }
}

/// An operand's position, one of its axes, and the extent of that axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Site {
    pub operand: usize,
    pub axis: usize,
    pub extent: usize,
}

/// A number of bytes that may be beyond any integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bytes(u64);

impl From<f64> for Bytes {
    fn from(bytes: f64) -> Self {
        Self(bytes.to_bits())
    }
}

impl From<Bytes> for f64 {
    fn from(bytes: Bytes) -> Self {
        Self::from_bits(bytes.0)
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match f64::from(*self) {
            bytes if bytes < 1e30 => write!(out, "{} bytes", bytes as u128),
            f64::INFINITY => write!(out, "more than 1e308 bytes"),
            bytes => write!(out, "{bytes:.2e} bytes"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum NetworkFault {
    Subscripts(SubscriptError),
    Path(PathError),
    NoOperands,
    OperandCount {
        expected: usize,
        given: usize,
    },
    NoSuchOperand {
        /// What was to become of it.
        role: &'static str,
        operand: usize,
        operands: usize,
    },
    Rank {
        operand: usize,
        rank: usize,
        labels: usize,
    },
    Extent {
        label: Name,
        first: Site,
        second: Site,
    },
    MissingEllipsis,
    RepeatedOutput(Name),
    UnknownOutput(Name),
    NconZero {
        operand: usize,
    },
    NconCount {
        label: i32,
        count: usize,
    },
    NconGap {
        missing: i32,
        lowest: i32,
    },
    OperandShape {
        operand: usize,
        planned: Vec<usize>,
        given: Vec<usize>,
    },
    DestinationShape {
        planned: Vec<usize>,
        given: Vec<usize>,
    },
    SeedShape {
        planned: Vec<usize>,
        given: Vec<usize>,
    },
    OperandTooLarge {
        operand: usize,
        needed: Bytes,
    },
    Unaddressable(Bytes),
    OverLimit {
        needed: Bytes,
        limit: usize,
    },
    GradientsOverLimit {
        needed: Bytes,
        limit: usize,
    },
    OutOfMemory(usize),
    Cancelled,
    #[cfg(feature = "mpi-0_8")]
    RanksDisagree,
    #[cfg(feature = "mpi-0_8")]
    InterCommunicator,
    #[cfg(feature = "mpi-0_8")]
    OnRank(i32, alloc::string::String),
}

impl fmt::Display for NetworkFault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Subscripts(error) => error.fmt(out),
            Self::Path(error) => error.fmt(out),
            Self::NoOperands => write!(out, "a network needs at least one operand"),
            Self::OperandCount { expected, given } => {
                write!(out, "there are labels for {}, but {given} given", Counted(*expected, "operand"))
            }
            Self::NoSuchOperand { role, operand, operands } => {
                write!(out, "operand {operand} cannot be {role}: the network has {}", Counted(*operands, "operand"))
            }
            Self::Rank { operand, rank, labels } => {
                write!(out, "operand {operand} has rank {rank} but is given {}", Counted(*labels, "label"))
            }
            Self::Extent { label, first, second } => write!(
                out,
                "label `{label}` has extent {} in operand {} (axis {}) but {} in operand {} (axis {})",
                first.extent, first.operand, first.axis, second.extent, second.operand, second.axis
            ),
            Self::MissingEllipsis => {
                write!(out, "the output needs a `...` for the axes that the operands' `...` cover")
            }
            Self::RepeatedOutput(label) => write!(out, "output label `{label}` is repeated"),
            Self::UnknownOutput(label) => write!(out, "output label `{label}` is on no operand"),
            Self::NconZero { operand } => {
                write!(out, "operand {operand} has the label `0`; summed labels count from 1, and open ones from -1")
            }
            Self::NconCount { label, count } => {
                write!(out, "label `{label}` occurs {}, but a summed label must occur twice", Counted(*count, "time"))
            }
            Self::NconGap { missing, lowest } => {
                write!(out, "label `{missing}` is missing: open labels must run from -1 to {lowest} without gaps")
            }
            Self::OperandShape { operand, planned, given } => {
                write!(out, "operand {operand} has shape {given:?}, but the plan is for {planned:?}")
            }
            Self::DestinationShape { planned, given } => {
                write!(out, "the destination has shape {given:?}, but the result has {planned:?}")
            }
            Self::SeedShape { planned, given } => {
                write!(out, "the seed has shape {given:?}, but the result has {planned:?}")
            }
            Self::OperandTooLarge { operand, needed } => {
                write!(out, "operand {operand} would take {needed}, which is more than can be addressed")
            }
            Self::Unaddressable(needed) => {
                write!(out, "the contraction needs {needed}, which is more than can be addressed")
            }
            Self::OverLimit { needed, limit } => {
                write!(out, "the contraction needs {needed} even when sliced, but the memory limit is {limit} bytes")
            }
            Self::GradientsOverLimit { needed, limit } => write!(
                out,
                "the gradients need {needed} even when sliced, but the memory limit is {limit} bytes; \
                 an operand marked `constant` takes none"
            ),
            Self::OutOfMemory(needed) => {
                write!(out, "the contraction needs {needed} bytes, which the allocator refused")
            }
            Self::Cancelled => write!(out, "the progress callback cancelled the contraction"),
            #[cfg(feature = "mpi-0_8")]
            Self::RanksDisagree => write!(out, "the ranks were given different networks, plans or element types"),
            #[cfg(feature = "mpi-0_8")]
            Self::InterCommunicator => {
                write!(out, "an inter-communicator cannot share a network: merge its two groups first")
            }
            #[cfg(feature = "mpi-0_8")]
            Self::OnRank(rank, message) => write!(out, "on rank {rank}: {message}"),
        }
    }
}

struct Counted(usize, &'static str);

impl fmt::Display for Counted {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}{}", self.0, self.1, if self.0 == 1 { "" } else { "s" })
    }
}
