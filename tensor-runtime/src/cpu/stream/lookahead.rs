//! Asking for the arrays' parts of the next block while this one is worked on.

use super::pattern::Pattern;
use super::sizing::Sizing;
use crate::cpu::axis::{Axis, Offsets, Walk, sort, volume};
use crate::cpu::nest::Cut;
use crate::cpu::step::Array;
use crate::cpu::table::Table;
use crate::cpu::traffic::{self, Distance, LINE_BYTES};
use crate::cpu::tuning::TUNING;
use core::mem::MaybeUninit;
use core::ops::Range;

/// More axes than the spans of one block have room for.
const BLOCK_AXES: usize = 32;

/// A block's part of one array, as pieces of neighbouring cache lines.
#[derive(Clone, Copy, Default)]
struct Pieces<'a> {
    /// From piece to piece, with the array's strides as `a`.
    axes: &'a [Axis],
    bytes: usize,
    /// Those that are worth asking for: all or none.
    count: usize,
}

pub(super) struct Lookahead<'a> {
    arrays: [Pieces<'a>; 3],
    /// Whether `a` is far, but in pieces so long that the kernel asks for them as it goes.
    pub is_left_to_kernel: bool,
}

impl<'a> Lookahead<'a> {
    #[inline]
    pub fn new(
        memory: &'a mut [MaybeUninit<Axis>; 3 * BLOCK_AXES],
        nest: &Cut<'_>,
        sizing: &Sizing,
        arrays: [Array; 3],
        sum_pieces: usize,
    ) -> Self {
        let bytes = [0, 1, 2].map(|array| sizing.sizes[array].saturating_mul(arrays[array].size()));
        let mut pieces = [Pieces::default(); 3];
        if sizing.pattern != Pattern::Sweep
            && bytes.into_iter().fold(0, usize::saturating_add) >= TUNING.lookahead_bytes
        {
            for (array, memory) in memory.chunks_mut(BLOCK_AXES).enumerate() {
                if bytes[array] >= TUNING.lookahead_bytes / 4 {
                    pieces[array] = Pieces::new(Table::over(memory), nest, array, arrays[array].size());
                }
            }
        }
        // The pieces of a split sum count one by one: for them, asking was measured to cost more than it saves.
        let is_far = Distance::of(bytes[0] / sum_pieces) == Distance::Far;
        let is_left_to_kernel = is_far && !sizing.buffered[0] && pieces[0].count == 0;
        Self { arrays: pieces, is_left_to_kernel }
    }

    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.arrays.iter().all(|pieces| pieces.count == 0)
    }

    /// Asks for as much of the `next` block as these `rows` are of the `height` of the block at `now`.
    #[inline]
    pub fn fetch(&self, arrays: [Array; 3], [now, next]: [Offsets; 2], rows: Range<usize>, height: usize) {
        for (array, (now, next)) in [(now.a, next.a), (now.b, next.b), (now.c, next.c)].into_iter().enumerate() {
            let Pieces { axes, bytes, count } = self.arrays[array];
            if count > 0 && now != next {
                let pieces = Walk::new(axes, count * rows.start / height..count * rows.end / height);
                pieces.for_each(|at| traffic::fetch(arrays[array].at(next + at.a).start, bytes));
            }
        }
    }
}

impl<'a> Pieces<'a> {
    /// Those of `array`, whose elements have `size` bytes, unless the CPU foresees them anyway.
    fn new(mut axes: Table<'a, Axis>, nest: &Cut<'_>, array: usize, size: usize) -> Self {
        for axis in nest.block().filter(|axis| axis.stride(array) != 0) {
            axes.push(Axis { a: axis.stride(array), b: 0, c: 0, ..axis });
        }
        sort(&mut axes, |axis| axis.a.unsigned_abs());
        let (mut axes, mut bytes) = (&*axes.into_slice(), size);
        while let [slower @ .., axis] = axes
            && axis.a > 0
            && axis.a as usize * size <= bytes + LINE_BYTES
        {
            (axes, bytes) = (slower, bytes + (axis.extent - 1) * axis.a as usize * size);
        }
        let is_foreseen = volume(axes) <= TUNING.streams && bytes >= TUNING.foreseen_bytes;
        Self { axes, bytes, count: if is_foreseen { 0 } else { volume(axes) } }
    }
}
