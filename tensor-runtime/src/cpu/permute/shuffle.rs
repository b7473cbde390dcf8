//! Copies between any two layouts in the caches, a [`Square`] at a time. They do no arithmetic, so any bits survive.

use super::square::{DESTINATION, SHARED, SOURCE, Square, stride};
use crate::cpu::axis::{Axis, MAX_AXES, Offsets, Walk, fuse, sort};
use crate::cpu::simd::{Isa, MAX_LANES, Words, prefetch_to_l2, transpose, with_vector};
use crate::cpu::table::{Room, Table, uninit};

/// The most squares whose offsets are listed, so that short loops cost no more than long ones.
const LISTED: usize = 32;

/// A square leaves a remainder along each of its three spans at most.
const PIECES: usize = 8;

/// The array whose memory a copy follows, because it is the one that may be far.
#[derive(Clone, Copy)]
pub(crate) enum Lead {
    Source,
    Destination,
}

#[derive(Clone, Copy)]
pub(crate) struct Shuffle<'a>(&'a [&'a Piece<'a>]);

type Code = unsafe fn(&Piece<'_>, *const f32, *mut f32, isize);

/// A part of a copy that equal squares cover exactly. Offsets count words.
#[derive(Clone, Copy)]
struct Piece<'a> {
    code: Code,
    start: Offsets,
    /// The offsets of the first squares, in the source and the destination.
    listed: &'a [[isize; 2]],
    /// From one pass over those to the next. The extent counts squares, so the last pass may stop early.
    line: Axis,
    outer: &'a [Axis],
    /// The offsets of the vectors that are loaded, and of those that are stored. The last stands in for any beyond.
    rows: [[isize; MAX_LANES]; 2],
    stored_rows: usize,
    /// The words in each vector that is loaded, and in each that is stored.
    lengths: [usize; 2],
    /// Where each lane comes from before the transposition, and after it, unless it stays.
    orders: [Option<[u32; MAX_LANES]>; 2],
}

/// Writes the same loops, counted in words, to `table`.
fn in_words<'t>(mut table: Table<'t, Axis>, axes: &[Axis], size: usize) -> &'t mut [Axis] {
    let words = size / 4;
    table.extend(axes.iter().map(|axis| Axis { extent: axis.extent, b: 0, ..axis.in_steps_of(words) }));
    table.push(Axis { extent: words, a: 1, b: 0, c: 1 });
    sort(&mut table, |axis| axis.c.unsigned_abs());
    fuse(table.into_slice())
}

impl<'a> Shuffle<'a> {
    /// The most that a copy with so many axes takes of its room.
    pub const fn room_bytes(axes: usize) -> usize {
        PIECES * (size_of::<(Piece<'_>, &Piece<'_>, [[isize; 2]; LISTED])>() + (axes + 1) * size_of::<Axis>())
    }

    /// Roughly the cycles that the copy would take.
    #[inline(never)]
    pub fn cycles(isa: Isa, axes: &[Axis], size: usize) -> f32 {
        let mut memory = uninit::<_, { MAX_AXES + 1 }>();
        Square::choose(isa, in_words(Table::over(&mut memory), axes, size), size / 4).cycles
    }

    /// The copy from `a` to `c` of elements of `size` bytes, which is 4, 8 or 16. No axis is empty.
    #[inline(never)]
    pub fn new(room: &mut Room<'a>, isa: Isa, axes: &[Axis], size: usize, lead: Lead) -> Self {
        let mut memory = uninit::<_, { MAX_AXES + 1 }>();
        let axes = in_words(Table::over(&mut memory), axes, size);
        let mut cover = Cover { pieces: room.table(PIECES), room, lead };
        cover.add(Square::choose(isa, axes, size / 4), axes, Offsets::default());
        Self(cover.pieces.into_slice())
    }

    /// Copies, and asks for the source's memory so many bytes `ahead`.
    ///
    /// # Safety
    /// The CPU has the instruction set, the axes walk both arrays, and those are disjoint.
    #[inline(never)]
    pub unsafe fn run(&self, from: *const u8, to: *mut u8, ahead: isize) {
        for piece in self.0 {
            for at in Walk::all(piece.outer).map(|at| at + piece.start) {
                // SAFETY: the caller's contract, and the pieces cover the axes.
                unsafe { (piece.code)(piece, from.cast::<f32>().offset(at.a), to.cast::<f32>().offset(at.c), ahead) };
            }
        }
    }
}

struct Cover<'r, 'a> {
    room: &'r mut Room<'a>,
    pieces: Table<'a, &'a Piece<'a>>,
    lead: Lead,
}

impl Cover<'_, '_> {
    /// Covers `axes` with squares. Along an axis that they do not divide, the last overlaps the one before.
    fn add(&mut self, square: Square, axes: &mut [Axis], start: Offsets) {
        let Some(index) = (0..axes.len()).find(|&index| !axes[index].extent.is_multiple_of(square.positions(index)))
        else {
            let piece = Piece::new(self.room, square, axes, start, self.lead);
            return self.pieces.push(self.room.keep(piece));
        };
        let axis = axes[index];
        axes[index].extent -= axis.extent % square.positions(index);
        self.add(square, axes, start);
        axes[index].extent = square.positions(index);
        self.add(square, axes, start + axis.at(axis.extent - square.positions(index)));
        axes[index] = axis;
    }
}

impl<'a> Piece<'a> {
    #[inline(never)]
    fn new(room: &mut Room<'a>, square: Square, axes: &[Axis], start: Offsets, lead: Lead) -> Self {
        let mut memory = [const { uninit::<_, MAX_LANES>() }; 3];
        let mut spans = memory.each_mut().map(|memory| Table::over(memory));
        for (span, offsets) in spans.iter_mut().enumerate() {
            let mut memory = uninit::<_, MAX_LANES>();
            let mut own = Table::over(&mut memory);
            for (index, axis) in axes.iter().enumerate().filter(|&(index, _)| square.part(span, index) > 1) {
                let step = if span == SHARED { 1 } else { square.part(SHARED, index) };
                own.push(Axis { extent: square.part(span, index), ..axis.in_steps_of(step) });
            }
            sort(&mut own, |&axis| stride(axis, span) as usize);
            offsets.push(Offsets::default());
            own.iter().rev().for_each(|axis| offsets.repeat(axis.extent, axis.at(1)));
        }
        let [along_source, along_destination, shared] = &spans;
        let (mut rows, unmoved) = ([[0; MAX_LANES]; 2], core::array::from_fn(|lane| lane as u32));
        let mut orders = [unmoved; 2];
        for row in 0..square.rows() {
            let [source, destination] = [along_source, along_destination].map(|side| side[row.min(side.len() - 1)]);
            (rows[SOURCE][row], rows[DESTINATION][row]) = (destination.a, source.c);
            for (lane, at) in (row * square.width..).zip(shared.iter()) {
                if row < along_source.len() {
                    orders[SOURCE][lane] = (source.a + at.a) as u32;
                }
                if row < along_destination.len() {
                    orders[DESTINATION][(destination.c + at.c) as usize] = lane as u32;
                }
            }
        }

        let mut loops = room.table(axes.len());
        loops.extend(axes.iter().enumerate().map(|(index, axis)| axis.in_steps_of(square.positions(index))));
        sort(&mut loops, |&axis| stride(axis, lead as usize).unsigned_abs());
        let mut outer = &*fuse(loops.into_slice());
        let (mut memory, mut line) = (uninit::<_, LISTED>(), Axis::UNIT);
        let mut offsets = Table::over(&mut memory);
        offsets.push(Offsets::default());
        while let [slower @ .., axis] = outer
            && line.extent == offsets.len()
        {
            let part = axis.extent.min(LISTED / offsets.len());
            (line, outer) = (Axis { extent: offsets.len() * axis.extent, ..axis.in_steps_of(part) }, slower);
            offsets.repeat(part, axis.at(1));
        }
        let mut listed = room.table(offsets.len());
        listed.extend(offsets.iter().map(|at| [at.a, at.c]));
        let lengths = [along_source.len() * shared.len(), along_destination.len() * shared.len()];
        let (is_whole, width) = (lengths == [square.rows() * square.width; 2], square.width);
        Self {
            code: with_vector!(square.isa, f32, V => if is_whole { code::<V, true>(width) } else { code::<V, false>(width) }),
            start,
            listed: listed.into_slice(),
            line,
            outer,
            rows,
            stored_rows: along_source.len(),
            lengths,
            orders: orders.map(|order| (order != unmoved).then_some(order)),
        }
    }
}

fn code<V: Words, const WHOLE: bool>(width: usize) -> Code {
    match width {
        1 => squares::<V, 1, WHOLE>,
        2 => squares::<V, 2, WHOLE>,
        8 if const { V::LANES >= 8 } => squares::<V, 8, WHOLE>,
        16 if const { V::LANES >= 16 } => squares::<V, 16, WHOLE>,
        _ => squares::<V, 4, WHOLE>,
    }
}

/// Moves the squares of the listed loops and the line. A `WHOLE` square fills all its vectors.
///
/// # Safety
/// That of [`Shuffle::run`].
unsafe fn squares<V: Words, const WIDTH: usize, const WHOLE: bool>(
    piece: &Piece<'_>,
    from: *const f32,
    to: *mut f32,
    ahead: isize,
) {
    // SAFETY: the caller's contract. Each mask covers the dense words of one row, and each order names lanes.
    unsafe {
        V::enter(
            #[inline(always)]
            move || {
                let Piece { listed, line, rows: [sources, targets], stored_rows, lengths, orders, .. } = *piece;
                let (loaded, stored, rows) =
                    (V::first(lengths[SOURCE]), V::first(lengths[DESTINATION]), V::LANES / WIDTH);
                // The first line of a run is the last of its neighbour, so it is the end of each row that is asked for.
                let coming = ahead.wrapping_add(4 * lengths[SOURCE] as isize - 1);
                let (mut from, mut to, mut left) = (from, to, line.extent);
                while left > 0 {
                    for &[source, target] in &listed[..listed.len().min(left)] {
                        let (from, to, mut vectors) = (from.offset(source), to.offset(target), [V::zero(); MAX_LANES]);
                        for row in 0..rows {
                            let from = if row == 0 { from } else { from.offset(sources[row]) };
                            vectors[row] = if WHOLE { V::load(from) } else { V::load_masked(from, loaded) };
                            prefetch_to_l2(from.wrapping_byte_offset(coming));
                        }
                        reorder(&mut vectors, rows, &orders[SOURCE]);
                        transpose::<V, WIDTH>(&mut vectors);
                        reorder(&mut vectors, rows, &orders[DESTINATION]);
                        for row in 0..rows {
                            let to = if row == 0 { to } else { to.offset(targets[row]) };
                            if WHOLE {
                                vectors[row].store(to);
                            } else if row < stored_rows {
                                vectors[row].store_masked(to, stored);
                            }
                        }
                    }
                    (from, to, left) =
                        (from.wrapping_offset(line.a), to.wrapping_offset(line.c), left.saturating_sub(listed.len()));
                }
            },
        )
    }
}

#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "arrays of vectors stay in registers only if loops over them are plain")]
fn reorder<V: Words>(vectors: &mut [V; MAX_LANES], rows: usize, order: &Option<[u32; MAX_LANES]>) {
    if let Some(order) = order {
        for row in 0..rows {
            vectors[row] = vectors[row].reorder(order);
        }
    }
}
