//! Bounds on a statement. Past them the macro refuses, so that no input makes it hang or overflow.

/// The most axes of an operand, a temporary or a result. The runtime's tuples end here too.
pub(crate) const MAX_RANK: usize = 32;

/// The labels that `[..]` stands for. The runtime's `AllAxes` has the same number.
pub(crate) const AXIS_RUNS: usize = 12;

/// The most operands in one statement.
pub(crate) const MAX_OPERANDS: usize = 256;

/// The most factors of any kind, scalars and parentheses included, in one statement.
pub(crate) const MAX_FACTORS: usize = 1024;

/// The deepest nesting of brackets of any kind.
pub(crate) const MAX_NESTING: usize = 64;

/// The most orders of one product that are all written out as calls, if a table could hold them.
pub(crate) const FEW_ORDERS: usize = 3;

/// The same where no table can: in `grad!`, and where the destination is also an operand.
pub(crate) const MAX_TYPED_ORDERS: usize = 16;
