//! Copying a block of an operand, of any strides, into whole vectors.

use crate::cpu::simd::{MAX_LANES, Vector, transpose};
use crate::cpu::tuning::TUNING;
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
#[derive(Clone, Copy)]
pub(super) struct Panel<'a> {
    pub source: *const u8,
    pub strips: &'a [Strip],
    /// Offsets in the source, to which a line's is added.
    pub elements: &'a [isize],
    pub lines: &'a [isize],
    pub target: *mut u8,
    pub strip_stride: usize,
    pub line_stride: usize,
    /// If set, the source may be contiguous from each strip to the one this much later.
    pub period: Option<usize>,
}

/// Copies a panel of elements `WIDTH` lanes wide, reading along whichever way is contiguous: within
/// strips, from line to line, or from strip to strip. Spare lanes get no particular value.
///
/// # Safety
/// The CPU has the instruction set, every offset is that of an element, and the target has room.
pub(super) unsafe fn pack<V: Vector, const WIDTH: usize>(panel: &Panel<'_>) {
    // SAFETY: the caller's contract.
    unsafe {
        match panel.period {
            Some(period) => V::enter(
                #[inline(always)]
                move || across_strips::<V, WIDTH>(panel, period),
            ),
            None => V::enter(
                #[inline(always)]
                move || strip_by_strip::<V, WIDTH>(panel),
            ),
        }
    }
}

impl Panel<'_> {
    #[inline(always)]
    fn elements_of(&self, strip: usize) -> &[isize] {
        &self.elements[self.strips[strip].first as usize..][..self.strips[strip].count.into()]
    }
}

#[inline(always)]
unsafe fn strip_by_strip<V: Vector, const WIDTH: usize>(panel: &Panel<'_>) {
    let (side, lines, stride) = (V::LANES / WIDTH, panel.lines, panel.line_stride);
    // The first run may be the tail of one that an earlier block began.
    let first = run(&lines[..lines.len().min(side.max(2))], WIDTH);
    let longest = first.max(run(&lines[first.min(lines.len() - 1)..lines.len().min(first + side)], WIDTH));
    // Up to four elements are put together as fast as they are transposed.
    let transposes = side > 4 && 4 * longest > side;
    let at_once = if longest > 1
        || lines.len() <= TUNING.pack_few_lines
        || lines.len() * panel.strips.len() <= TUNING.pack_few_vectors
    {
        lines.len()
    } else {
        TUNING.pack_lines_at_once
    };
    for (chunk, all_lines) in lines.chunks(at_once).enumerate() {
        for (index, strip) in panel.strips.iter().enumerate() {
            let (elements, mut lines) = (panel.elements_of(index), all_lines);
            // SAFETY: the contract of `pack`. Each load covers only elements that were found contiguous.
            unsafe {
                let mut target =
                    panel.target.cast::<V::Lane>().add(chunk * at_once * stride + index * panel.strip_stride);
                if strip.contiguous {
                    let (source, mask) =
                        (panel.source.cast::<V::Lane>().wrapping_offset(elements[0]), V::first(elements.len() * WIDTH));
                    for (index, &line) in lines.iter().enumerate() {
                        V::load_masked(source.wrapping_offset(line), mask).store(target.add(index * stride));
                    }
                    continue;
                }
                let starts = Starts::<V, WIDTH>::new(panel.source.cast(), elements);
                while !lines.is_empty() {
                    let length = if transposes { run(&lines[..lines.len().min(side)], WIDTH) } else { lines.len() };
                    if transposes && 4 * length > side {
                        starts.transpose(lines[0], length, target, stride);
                    } else {
                        starts.gather(&lines[..length], target, stride);
                    }
                    (lines, target) = (&lines[length..], target.wrapping_add(length * stride));
                }
            }
        }
    }
}

#[inline(always)]
unsafe fn across_strips<V: Vector, const WIDTH: usize>(panel: &Panel<'_>, period: usize) {
    let (side, strips) = (V::LANES / WIDTH, panel.strips.len());
    for mut index in 0..period.min(strips) {
        while index < strips {
            let elements = panel.elements_of(index);
            let follows = |later: usize| {
                let others = panel.elements_of(index + later * period);
                let apart = |(own, other): (&isize, &isize)| other.wrapping_sub(*own) == (later * WIDTH) as isize;
                others.len() == elements.len() && elements.iter().zip(others).all(apart)
            };
            let length = 1 + (1..side).take_while(|&later| index + later * period < strips && follows(later)).count();
            let starts = Starts::<V, WIDTH>::new(panel.source.cast(), elements);
            // SAFETY: the contract of `pack`. Each load covers only elements that were found contiguous.
            unsafe {
                let target = panel.target.cast::<V::Lane>().add(index * panel.strip_stride);
                if length == 1 {
                    starts.gather(panel.lines, target, panel.line_stride);
                } else {
                    for (index, &line) in panel.lines.iter().enumerate() {
                        starts.transpose(
                            line,
                            length,
                            target.add(index * panel.line_stride),
                            period * panel.strip_stride,
                        );
                    }
                }
            }
            index += length * period;
        }
    }
}

/// The address of each element of a strip. The last one stands in for those that it lacks.
struct Starts<V: Vector, const WIDTH: usize>([*const V::Lane; MAX_LANES]);

impl<V: Vector, const WIDTH: usize> Starts<V, WIDTH> {
    #[inline(always)]
    fn new(source: *const V::Lane, elements: &[isize]) -> Self {
        let mut starts = [source; MAX_LANES];
        for (index, start) in starts[..V::LANES / WIDTH].iter_mut().enumerate() {
            *start = source.wrapping_offset(elements[index.min(elements.len() - 1)]);
        }
        Self(starts)
    }

    /// Reads `length` neighbours from each element of a line, and writes that many vectors.
    #[inline(always)]
    unsafe fn transpose(&self, line: isize, length: usize, target: *mut V::Lane, stride: usize) {
        // SAFETY: the contract of `pack`.
        unsafe {
            let (mut square, mask) = ([V::zero(); MAX_LANES], V::first(length * WIDTH));
            for (vector, start) in square[..V::LANES / WIDTH].iter_mut().zip(&self.0) {
                *vector = V::load_masked(start.wrapping_offset(line), mask);
            }
            transpose::<V, WIDTH>(&mut square);
            for (index, vector) in square[..V::LANES / WIDTH].iter().enumerate() {
                if index < length {
                    vector.store(target.add(index * stride));
                }
            }
        }
    }

    /// Writes one vector for each line, element by element.
    #[inline(always)]
    unsafe fn gather(&self, lines: &[isize], target: *mut V::Lane, stride: usize) {
        for (index, &line) in lines.iter().enumerate() {
            let mut lanes = [<V::Lane as Scalar>::zero(); MAX_LANES];
            // SAFETY: the contract of `pack`.
            unsafe {
                for (lane, value) in lanes[..V::LANES].iter_mut().enumerate() {
                    *value = *self.0[lane / WIDTH].wrapping_offset(line).add(lane % WIDTH);
                }
                V::load(lanes.as_ptr()).store(target.add(index * stride));
            }
        }
    }
}
