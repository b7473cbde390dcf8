//! The ways to run a block of a streamed product, and the kernel that each has.
//!
//! # Safety of every function here
//! The contract in [`super::kernels`].

use super::dot;
use super::kernels::{Block, LINE};
use super::pair::{Pair, with_parts};
use crate::cpu::simd::{Isa, Vector, with_vector};
use crate::cpu::step::Mode;
use crate::cpu::tuning::TUNING;

/// A way to run a [`Block`]. The lanes are dense in every array unless said, and `c` has the type
/// of the products unless they are summed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pattern {
    /// A few vectors of one row and column at a time.
    Line,
    /// The same, where `b` is one element for all lanes.
    ScaledLine,
    /// The same for few lanes: one vector of a few rows at a time.
    Stack,
    /// The same for many lanes: a few steps of the depth at a time, from the first lane to the last.
    Sweep,
    /// One vector of a few rows and columns at a time. Rows do not move `b`.
    Square,
    /// The lanes are summed too, one row at a time.
    Dot,
    /// The same, a few rows at a time.
    Dots,
    /// The same, where rows do not move `b`.
    SharedDots,
}

pub(super) type Code = unsafe fn(&Block<'_>);

/// A [`Pattern`] for one instruction set and pair of types.
#[derive(Clone, Copy)]
pub(super) struct Kernel {
    pub pattern: Pattern,
    pub isa: Isa,
    code: Code,
}

impl Kernel {
    #[inline(always)]
    pub unsafe fn run(self, block: &Block<'_>) {
        // SAFETY: the contract of this module.
        unsafe {
            let is_one_step = matches!(block.depth, [[0], [0]]);
            if self.pattern == Pattern::Dot
                || self.pattern.sums_lanes() && (block.columns[0].len() > 1 || !is_one_step && !self.takes_depth(block))
            {
                self.row_by_row(block);
            } else {
                (self.code)(block);
            }
        }
    }

    /// Whether the code of dot products walks the depth itself. Longer lanes are better read in order.
    #[inline(always)]
    fn takes_depth(self, block: &Block<'_>) -> bool {
        self.pattern == Pattern::Dots && block.lanes * block.a.size() <= TUNING.short_dot_bytes
    }

    /// The code of dot products knows nothing of columns, which keeps short rows quick.
    unsafe fn row_by_row(self, block: &Block<'_>) {
        let height = if block.columns[0].len() > 1 { 8 } else { block.rows[0].len() };
        for top in (0..block.rows[0].len()).step_by(height) {
            let rows = block.rows.map(|offsets| &offsets[top..offsets.len().min(top + height)]);
            for (&column_b, &column_c) in block.columns[0].iter().zip(block.columns[1]) {
                let mut part = Block { rows, b: block.b.at(column_b), c: block.c.at(column_c), ..*block };
                if self.takes_depth(block) {
                    // SAFETY: the contract of this module.
                    unsafe { (self.code)(&part) };
                    continue;
                }
                for (&i, &j) in block.depth[0].iter().zip(block.depth[1]) {
                    (part.a, part.b, part.depth) = (block.a.at(i), block.b.at(column_b + j), [&[0][..]; 2]);
                    // SAFETY: the contract of this module.
                    unsafe {
                        if self.pattern == Pattern::Dot { dot::each_row(self.isa, &part) } else { (self.code)(&part) }
                    };
                    part.finish = part.finish.adding();
                }
            }
        }
    }
}

impl Pattern {
    /// The way to sum lanes along `rows` that share `b`, or else along `all` rows.
    #[inline(always)]
    pub fn for_dots(rows: usize, all: usize) -> Self {
        if rows >= TUNING.streams || rows == all && rows > TUNING.least_lanes {
            Self::SharedDots
        } else if all > 2 {
            Self::Dots
        } else {
            Self::Dot
        }
    }

    /// The way to sum `depth` multiples of lines of so many `bytes`, in each of so many `rows`.
    #[inline(always)]
    pub fn for_multiples(isa: Isa, bytes: usize, rows: usize, depth: usize) -> Self {
        if bytes >= TUNING.stream_bytes && depth >= TUNING.streams {
            Self::Sweep
        } else if bytes < LINE * isa.vector_bytes() && rows >= LINE - 1 {
            Self::Stack
        } else {
            Self::ScaledLine
        }
    }

    /// Whether `b` is one element for all lanes.
    #[inline(always)]
    pub fn splats(self) -> bool {
        matches!(self, Self::ScaledLine | Self::Stack | Self::Sweep)
    }

    #[inline(always)]
    pub fn sums_lanes(self) -> bool {
        matches!(self, Self::Dot | Self::Dots | Self::SharedDots)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Line => "streamed vectors",
            Self::ScaledLine => "streamed multiples",
            Self::Stack => "streamed short multiples",
            Self::Sweep => "streamed sweeps",
            Self::Square => "streamed squares",
            Self::Dot | Self::Dots => "streamed dots",
            Self::SharedDots => "streamed dots with one vector",
        }
    }

    /// The pattern for operands of these types.
    #[inline(always)]
    pub fn kernel(self, isa: Isa, mode: Mode) -> Kernel {
        Kernel { pattern: self, isa, code: self.code(isa, mode) }
    }

    #[inline(never)]
    fn code(self, isa: Isa, mode: Mode) -> Code {
        let (a, b) = (mode.float(mode.a), mode.float(mode.b));
        with_parts!((a, b), R, A, B => with_vector!(isa, R, V => match self {
            // Every build would pay for more kernels in this set, which few CPUs need.
            _ if const { matches!(V::ISA, Isa::Portable) } => match self {
                Self::ScaledLine | Self::Stack | Self::Sweep => Pair::<V, A, B>::lines::<true, 1>,
                Self::Dot | Self::Dots | Self::SharedDots => Pair::<V, A, B>::dots::<4, false>,
                Self::Line | Self::Square => Pair::<V, A, B>::lines::<false, 1>,
            },
            Self::Stack if const { A >= B } => Pair::<V, A, B>::stacks,
            Self::ScaledLine | Self::Stack if const { A + B < 4 } => Pair::<V, A, B>::lines::<true, 2>,
            Self::ScaledLine | Self::Stack => Pair::<V, A, B>::lines::<true, 1>,
            Self::Sweep if const { A + B < 4 } => Pair::<V, A, B>::sweeps::<8>,
            Self::Sweep => Pair::<V, A, B>::sweeps::<4>,
            Self::Dot | Self::Dots => Pair::<V, A, B>::dots::<4, false>,
            Self::SharedDots if const { A + B == 4 } => Pair::<V, A, B>::dots::<4, true>,
            Self::SharedDots => Pair::<V, A, B>::dots::<8, true>,
            Self::Square if const { A + B == 2 && V::REGISTERS == 32 } => Pair::<V, A, B>::squares::<4, 4>,
            Self::Square if const { A + B == 2 || A + B == 4 && V::REGISTERS == 32 } => Pair::<V, A, B>::squares::<3, 3>,
            Self::Square if const { A + B == 4 } => Pair::<V, A, B>::squares::<2, 2>,
            Self::Line | Self::Square => Pair::<V, A, B>::lines::<false, 1>,
        }))
    }
}
