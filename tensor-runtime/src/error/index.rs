//! What can go wrong with the indices and reductions of a formula.

use super::Site;
use core::fmt;

/// A failed check of an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexFault {
    /// On this axis, an index takes this value, and the extent is that.
    OutOfBounds(Site, Value, usize),
    /// An index is beyond what an address can count.
    Overflow(Site),
    /// On this axis, a range has this start and end, and the extent is that.
    Range(&'static Site, usize, usize, usize),
    /// This axis has this extent, which the product of a group's known extents does not divide, or does not equal.
    Group(&'static Site, usize, usize, GroupFault),
    /// A left side with this axis names one element twice.
    Repeats(Site),
    /// This reduction runs over this label, which is empty.
    Empty(&'static (&'static str, &'static str)),
    /// Nothing bounds this label.
    Unbounded(&'static str),
    /// These two arrays under `[..]` have these ranks.
    Ranks(&'static [&'static str; 2], usize, usize),
    /// They have these extents along this axis.
    Extents(&'static [&'static str; 2], usize, usize, usize),
    /// Arrays under `[..]` need more loops than this.
    ManyAxes(usize),
}

/// Why a group of labels does not fit its axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupFault {
    /// One extent is to follow by division.
    Remainder,
    /// All are known.
    Unequal,
}

/// An index of any integer type, in few bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    is_negative: bool,
    size: u64,
}

impl From<i128> for Value {
    fn from(value: i128) -> Self {
        Self { is_negative: value < 0, size: value.unsigned_abs().try_into().unwrap_or(u64::MAX) }
    }
}

impl fmt::Display for IndexFault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OutOfBounds((array, axis), Value { is_negative, size }, extent) => {
                let sign = if is_negative { "-" } else { "" };
                write!(out, "index {sign}{size} is out of bounds in `{array}` (axis {axis}), whose extent is {extent}")
            }
            Self::Overflow((array, axis)) => write!(out, "an index into `{array}` (axis {axis}) overflows `isize`"),
            Self::Range(&(array, axis), start, end, extent) => {
                write!(
                    out,
                    "the range {start}..{end} is out of bounds in `{array}` (axis {axis}), whose extent is {extent}"
                )
            }
            Self::Group(&(array, axis), extent, product, fault) => {
                write!(out, "`{array}` (axis {axis}) has extent {extent}, ")?;
                match fault {
                    GroupFault::Remainder => {
                        write!(out, "which the other labels of its group, with {product} positions, do not divide")
                    }
                    GroupFault::Unequal => write!(out, "but its group of labels has {product} positions"),
                }
            }
            Self::Repeats((array, axis)) => {
                write!(out, "the left side names one element of `{array}` twice (axis {axis}): add to it with `+=`")
            }
            Self::Empty(&(reduction, label)) => {
                write!(out, "`{reduction}` has no value, because label `{label}` is empty")
            }
            Self::Unbounded(label) => write!(out, "nothing bounds label `{label}`: write `#[extent({label} = ...)]`"),
            Self::Ranks([first, second], first_rank, second_rank) => {
                write!(out, "`[..]` stands for {first_rank} axes in `{first}` but {second_rank} in `{second}`")
            }
            Self::Extents([first, second], axis, first_extent, second_extent) => {
                write!(
                    out,
                    "under `[..]`, axis {axis} has extent {first_extent} in `{first}` but {second_extent} in `{second}`"
                )
            }
            Self::ManyAxes(most) => write!(
                out,
                "`[..]` takes at most 32 axes, in at most {most} runs that all its arrays store in order: name the axes"
            ),
        }
    }
}
