//! Copying a block of an operand, of any strides, into whole vectors.

use crate::kernel::simd::{MAX_LANES, Vector, transpose};
use crate::scalar::Scalar;

/// The elements that go into one vector.
#[derive(Clone, Copy)]
pub(super) struct Strip {
    /// Where they start in [`Panel::elements`].
    first: u32,
    count: u16,
    contiguous: bool,
}

impl Strip {
    /// The strip of `elements[first..]`, which holds one vector or less.
    #[inline]
    pub fn new(elements: &[isize], first: usize, width: usize) -> Self {
        let own = &elements[first..];
        Self { first: first as u32, count: own.len() as u16, contiguous: run(own, width) == own.len() }
    }
}

/// How many of the first offsets, at least one, are those of neighbouring elements.
#[inline(always)]
fn run(offsets: &[isize], width: usize) -> usize {
    let mut length = 1;
    while length < offsets.len() && offsets[length] == offsets[length - 1].wrapping_add_unsigned(width) {
        length += 1;
    }
    length
}

/// A copy of one vector for each strip and line. Offsets count lanes.
pub(super) struct Panel<'a, R> {
    pub source: *const R,
    pub strips: &'a [Strip],
    /// Offsets in the source, to which a line's is added.
    pub elements: &'a [isize],
    pub lines: &'a [isize],
    pub target: *mut R,
    pub strip_stride: usize,
    pub line_stride: usize,
}

/// How many lines are read side by side when elements lie closer together than lines.
const LINES_AT_ONCE: usize = 8;

/// So many lines stay in the cache, and are prefetched, in any order.
const FEW_LINES: usize = 16;

/// Copies a panel of elements `WIDTH` lanes wide, reading along whichever way is contiguous. Spare
/// lanes are initialised, to no particular value.
///
/// # Safety
/// The CPU has the instruction set, every offset is that of an element, and the target has room.
pub(super) unsafe fn pack<V: Vector, const WIDTH: usize>(panel: &Panel<'_, V::Lane>) {
    // SAFETY: the caller's contract.
    unsafe {
        V::enter(
            #[inline(always)]
            move || {
                let (side, lines) = (V::LANES / WIDTH, panel.lines);
                // The first run may be the tail of one that an earlier block began.
                let first = run(&lines[..lines.len().min(side.max(2))], WIDTH);
                let longest = first.max(run(&lines[first.min(lines.len() - 1)..lines.len().min(first + side)], WIDTH));
                // Up to four elements are put together as fast as they are transposed.
                let transposes = side > 4 && 4 * longest > side;
                let at_once = if longest > 1 || lines.len() <= FEW_LINES { lines.len() } else { LINES_AT_ONCE };
                let mut start = panel.target;
                for lines in panel.lines.chunks(at_once) {
                    for (index, strip) in panel.strips.iter().enumerate() {
                        pack_strip::<V, WIDTH>(panel, *strip, transposes, lines, start.add(index * panel.strip_stride));
                    }
                    start = start.wrapping_add(at_once * panel.line_stride);
                }
            },
        )
    }
}

#[inline(always)]
unsafe fn pack_strip<V: Vector, const WIDTH: usize>(
    panel: &Panel<'_, V::Lane>,
    strip: Strip,
    transposes: bool,
    mut lines: &[isize],
    mut target: *mut V::Lane,
) {
    let (side, source, stride) = (V::LANES / WIDTH, panel.source, panel.line_stride);
    let elements = &panel.elements[strip.first as usize..][..strip.count.into()];
    // SAFETY: the contract of `pack`. Each load covers only elements that were found contiguous.
    unsafe {
        if strip.contiguous {
            let (source, mask) = (source.wrapping_offset(elements[0]), V::first(elements.len() * WIDTH));
            for (index, &line) in lines.iter().enumerate() {
                V::load_masked(source.wrapping_offset(line), mask).store(target.add(index * stride));
            }
            return;
        }
        let mut starts = [source; MAX_LANES];
        for (index, start) in starts[..side].iter_mut().enumerate() {
            *start = source.wrapping_offset(elements[index.min(elements.len() - 1)]);
        }
        while !lines.is_empty() {
            let length = if transposes { run(&lines[..lines.len().min(side)], WIDTH) } else { lines.len() };
            if transposes && 4 * length > side {
                let (mut square, mask) = ([V::zero(); MAX_LANES], V::first(length * WIDTH));
                for index in 0..side {
                    square[index] = V::load_masked(starts[index].wrapping_offset(lines[0]), mask);
                }
                transpose::<V, WIDTH>(&mut square);
                for (index, vector) in square[..side].iter().enumerate() {
                    if index < length {
                        vector.store(target.add(index * stride));
                    }
                }
            } else {
                for (index, &line) in lines[..length].iter().enumerate() {
                    let mut lanes = [<V::Lane as Scalar>::zero(); MAX_LANES];
                    for lane in 0..V::LANES {
                        lanes[lane] = *starts[lane / WIDTH].wrapping_offset(line).add(lane % WIDTH);
                    }
                    V::load(lanes.as_ptr()).store(target.add(index * stride));
                }
            }
            (lines, target) = (&lines[length..], target.wrapping_add(length * stride));
        }
    }
}
