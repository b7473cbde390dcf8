//! Bounds on a statement. Past them the macro refuses, so that no input makes it hang or overflow.

/// The most axes of an operand, a temporary or a result. The runtime's tuples end here too.
pub(crate) const MAX_RANK: usize = 32;

/// The most operands in one statement.
pub(crate) const MAX_OPERANDS: usize = 256;

/// The most factors of any kind, scalars and parentheses included, in one statement.
pub(crate) const MAX_FACTORS: usize = 1024;

/// The deepest nesting of brackets of any kind.
pub(crate) const MAX_NESTING: usize = 64;

/// The most orders that an expansion holds for one product.
pub(crate) const MAX_ORDERS: usize = 16;
