//! Tuples stand for lists of types, one for each axis, up to the greatest rank.

/// The most axes that an operand, a temporary or a result of a statement may have.
pub const MAX_RANK: usize = 32;

/// Calls `$each!(rank; index Type, ...)` for every rank from 1 to [`MAX_RANK`].
macro_rules! for_each_rank {
    ($each:ident) => {
        for_each_rank!(@ $each []
            1 0 A0, 2 1 A1, 3 2 A2, 4 3 A3, 5 4 A4, 6 5 A5, 7 6 A6, 8 7 A7, 9 8 A8, 10 9 A9, 11 10 A10, 12 11 A11,
            13 12 A12, 14 13 A13, 15 14 A14, 16 15 A15, 17 16 A16, 18 17 A17, 19 18 A18, 20 19 A19, 21 20 A20,
            22 21 A21, 23 22 A22, 24 23 A23, 25 24 A24, 26 25 A25, 27 26 A26, 28 27 A27, 29 28 A28, 30 29 A29,
            31 30 A30, 32 31 A31,);
    };
    (@ $each:ident [$($done:tt)*]) => {};
    (@ $each:ident [$($done:tt)*] $rank:tt $index:tt $name:ident, $($rest:tt)*) => {
        $each!($rank; $($done)* $index $name,);
        for_each_rank!(@ $each [$($done)* $index $name,] $($rest)*);
    };
}

pub(crate) use for_each_rank;
