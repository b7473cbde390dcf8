//! Copies between an array's part of a tile and a dense buffer.
//!
//! # Safety of every function here
//! Each cursor reaches elements of the stream's type over the sides, and what is written overlaps nothing that is read.

use super::{Cursor, LANES, Sides, Stream, vectorised};
use crate::cpu::permute::copy::{Patch, Side};
use crate::cpu::simd::Isa;
use crate::cpu::step::Array;
use crate::cpu::table::{Room, uninit};
use crate::cpu::tuning::TUNING;
use core::mem::MaybeUninit;

/// Evaluates `$body` with `$bytes` naming a type of `$size` bytes, which is a power of two.
macro_rules! with_size {
    ($size:expr, $bytes:ident => $body:expr) => {
        with_size!(@ $size, $bytes, $body, 1 u8, 2 u16, 4 u32, 8 u64, 16 u128)
    };
    (@ $size:expr, $bytes:ident, $body:expr, $($each:literal $type:ty),*) => {
        match $size {
            $($each => {
                type $bytes = MaybeUninit<$type>;
                $body
            })*
            _ => unreachable!("other elements go one by one"),
        }
    };
}

/// Puts [`LANES`] copies of each row's one element in `buffer`.
pub(super) unsafe fn repeat(stream: &Stream<'_>, from: Cursor, buffer: *mut u8, rows: usize) {
    // SAFETY: the contract of this module.
    unsafe {
        with_size!(stream.size, X => vectorised(#[inline(always)] move || {
            for row in 0..rows {
                buffer.cast::<[X; LANES]>().add(row).write([from.at(row, 0).cast::<X>().read_unaligned(); LANES]);
            }
        }));
    }
}

/// Writes the numbers `first + row * steps[0] + column * steps[1]` to `buffer`.
pub(super) unsafe fn count(first: isize, steps: [isize; 2], buffer: *mut u8, sides: Sides) {
    // SAFETY: the contract of this module.
    unsafe {
        vectorised(
            #[inline(always)]
            move || {
                for row in 0..sides.rows {
                    let mut value = first + row as isize * steps[0];
                    for column in 0..sides.columns {
                        buffer.cast::<isize>().add(row * sides.columns + column).write(value);
                        value = value.wrapping_add(steps[1]);
                    }
                }
            },
        );
    }
}

pub(super) unsafe fn copy(stream: &Stream<'_>, from: Cursor, to: Cursor, sides: Sides) {
    const SIDE: usize = TUNING.fused_crossed_side;
    let size = stream.size as isize;
    // SAFETY: the contract of this module, and the patch's offsets are the cursors'.
    unsafe {
        if let Some(float) = stream.float.filter(|_| from.row == size && to.column == size)
            && sides.rows.max(sides.columns) <= SIDE
        {
            let mut memory = uninit::<_, { 4 * SIDE }>();
            let room = &mut Room::over(&mut memory);
            let mut side =
                |extent, from, to| Side { from: room.multiples(extent, from), to: room.multiples(extent, to) };
            let (outer, inner) = (side(sides.rows, 1, to.row / size), side(sides.columns, from.column / size, 1));
            let patch =
                Patch { from: Array { start: from.start, float }, to: Array { start: to.start, float }, outer, inner };
            if patch.transposes() {
                return patch.transposed(Isa::current());
            }
        }
        with_size!(stream.size, X => for row in 0..sides.rows {
            for column in 0..sides.columns {
                to.at(row, column).cast::<X>().write_unaligned(from.at(row, column).cast::<X>().read_unaligned());
            }
        });
    }
}
