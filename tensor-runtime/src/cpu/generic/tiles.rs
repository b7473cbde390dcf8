//! Matrix products in tiles that the compiler keeps in vector registers.
//!
//! A block of sums and a copy of its part of the second operand lie on the stack. The first operand is read in place.
//! A sum leaves its block only when it is finished, so it is scaled once.
//!
//! # Safety of every function here
//! The contract in [`crate::cpu`]. An empty product gets no further than [`arrange`].

use super::window::{WINDOW, Window};
use crate::cpu::axis::{Axis, Groups, Walk, fuse, sort, volume};
use crate::cpu::simd::{Isa, Vector, with_vector};
use crate::cpu::tuning::TUNING;
use crate::scalar::Scalar;
use crate::scalar::form::{Form, product};
use core::mem::MaybeUninit;

/// The rows of a tile. Each is a cache line, so they fill half of AVX2's registers.
const ROWS: usize = 4;
/// The tiles across a block.
const TILES: usize = 4;

/// Stores finished sums. It takes a row of them, its offset in the destination, and its columns.
pub(super) type Store<'a, T> = &'a dyn Fn(&[T], isize, &Window<'_>);

type Multiply<T> = unsafe fn(&Groups<'_>, [*const u8; 2], Store<'_, T>);

/// Computes the product if tiles suit its type and shape, and tells whether they did. Either way, `groups` still
/// describes the same loops.
#[inline(always)]
pub(super) unsafe fn try_multiply<T: Scalar, A: Form, B: Form>(
    groups: &mut Groups<'_>,
    [a, b]: [*const u8; 2],
    store: Store<'_, T>,
) -> bool {
    let (Some((straight, lanes)), Some((swapped, _))) = (const { (pick::<T, A, B>(), pick::<T, B, A>()) }) else {
        return false;
    };
    let Some(swaps) = arrange(groups, lanes) else { return false };
    // SAFETY: the caller's contract, and the operands are exchanged where their loops are.
    unsafe { if swaps { swapped(groups, [b, a], store) } else { straight(groups, [a, b], store) } };
    true
}

/// The product for a type, and the columns of its tile. Arithmetic on wider types costs more than fetching them.
const fn pick<T: Scalar, A: Form, B: Form>() -> Option<(Multiply<T>, usize)> {
    // A user's `Real` may be of any size.
    match if size_of::<T>() > size_of::<T::Real>() { size_of::<T>() } else { size_of::<T::Real>() } {
        1..=4 => Some((multiply::<T, A, B, 16>, 16)),
        5..=8 => Some((multiply::<T, A, B, 8>, 8)),
        9..=16 => Some((multiply::<T, A, B, 4>, 4)),
        _ => None,
    }
}

/// Orders the loops for tiles of so many columns, if those suit them, and tells whether it exchanged the operands.
#[inline]
fn arrange(groups: &mut Groups<'_>, lanes: usize) -> Option<bool> {
    let [batch, m, n, k] = groups.each().map(volume);
    let work = m.saturating_mul(n).saturating_mul(k);
    let is_interleaved = |axis: &Axis| (axis.a, axis.b) == (1, 1) && axis.extent >= lanes;
    let least_side = if groups.batch.iter().any(is_interleaved) { TUNING.generic_interleaved_side } else { ROWS };
    if m.min(n) < least_side || work.saturating_mul(batch) < TUNING.generic_tiled_work {
        return None;
    }
    let nearest = |group: &[Axis]| group.iter().map(|axis| axis.c.unsigned_abs()).min();
    let swaps = if m.min(n) < lanes && m != n { m > n } else { nearest(groups.m) < nearest(groups.n) };
    if swaps {
        core::mem::swap(&mut groups.m, &mut groups.n);
    }
    // The columns follow whichever array a block touches more often.
    let columns = if k > m.min(n).min(WINDOW) { 1 } else { 2 };
    for (group, array) in [(&mut groups.batch, 2), (&mut groups.m, 0), (&mut groups.n, columns), (&mut groups.k, 0)] {
        if swaps {
            group.iter_mut().for_each(|axis| *axis = axis.swapped());
        }
        sort(group, |axis| axis.stride(array).unsigned_abs());
        *group = fuse(core::mem::take(group));
    }
    Some(swaps)
}

/// [`WINDOW`] rows of a block.
#[repr(C, align(64))]
struct Buffer<X, const LANES: usize>(MaybeUninit<[[[X; LANES]; TILES]; WINDOW]>);

#[inline(never)]
unsafe fn multiply<T: Scalar, A: Form, B: Form, const LANES: usize>(
    groups: &Groups<'_>,
    [a, b]: [*const u8; 2],
    store: Store<'_, T>,
) {
    let (a, b, pitch) = (a.cast::<A::Stored<T>>(), b.cast::<B::Stored<T>>(), TILES * LANES);
    let mut sums = Buffer::<T, LANES>(MaybeUninit::uninit());
    let mut panel = Buffer::<B::Stored<T>, LANES>(MaybeUninit::uninit());
    let (sums, panel) = (sums.0.as_mut_ptr().cast::<T>(), panel.0.as_mut_ptr().cast::<B::Stored<T>>());
    let (mut rows, mut columns, mut depths) = (Window::new(groups.m), Window::new(groups.n), Window::new(groups.k));
    // A user's arithmetic may be slow, so little of it is spent on filling a tile.
    let pads = T::NATIVE.is_integer() || columns.volume.wrapping_neg() % LANES <= columns.volume / 4;
    let isa = Isa::current();
    for item in Walk::all(groups.batch) {
        for first_row in (0..rows.volume).step_by(WINDOW) {
            rows.seek(first_row, WINDOW);
            for first_column in (0..columns.volume).step_by(pitch) {
                columns.seek(first_column, pitch);
                let len = columns.of(1).len();
                let width = if pads { len.next_multiple_of(LANES) } else { len };
                for first_depth in (0..depths.volume).step_by(WINDOW) {
                    depths.seek(first_depth, WINDOW);
                    // SAFETY: the caller's contract; the buffers hold any windows, and the CPU has its own set.
                    unsafe {
                        let (a, b, is_first) = (a.offset(item.a), b.offset(item.b), first_depth == 0);
                        let block = Block::<T, A, B> { a, panel, sums, pitch, depths: depths.of(0), is_first };
                        with_vector!(isa, f32, V => V::enter(#[inline(always)] || {
                            pack::<_, LANES>(b, depths.of(1), &columns, width, panel);
                            // Constants do not cross into the instruction set.
                            Block { pitch: TILES * LANES, ..block }.add::<LANES>(rows.of(0), 0..width / LANES);
                        }));
                        if width % LANES > 0 {
                            block.add::<1>(rows.of(0), width - width % LANES..width);
                        }
                    }
                }
                for (row, &offset) in rows.of(2).iter().enumerate() {
                    // SAFETY: there was a first depth, which wrote these.
                    store(
                        unsafe { core::slice::from_raw_parts(sums.add(row * pitch), len) },
                        item.c + offset,
                        &columns,
                    );
                }
            }
        }
    }
}

/// Copies `width` columns for each depth. Those past the window repeat a real one, whose products cannot overflow
/// unless the statement's own do.
#[inline(always)]
unsafe fn pack<X: Copy, const LANES: usize>(
    from: *const X,
    depths: &[isize],
    columns: &Window<'_>,
    width: usize,
    panel: *mut X,
) {
    let offsets = columns.of(1);
    let dense = if columns.is_dense[1] { offsets.len() / LANES } else { 0 };
    // SAFETY: the contract of this module, and the panel has room for `width` columns of each depth.
    unsafe {
        for tile in 0..dense {
            let (from, to) = (from.offset(offsets[0]).add(tile * LANES), panel.cast::<[X; LANES]>().add(tile));
            for (index, &depth) in depths.iter().enumerate() {
                to.add(index * TILES).write(from.offset(depth).cast::<[X; LANES]>().read());
            }
        }
        for column in dense * LANES..width {
            let (from, to) = (from.offset(offsets[column.min(offsets.len() - 1)]), panel.add(column));
            for (index, &depth) in depths.iter().enumerate() {
                to.add(index * TILES * LANES).write(*from.offset(depth));
            }
        }
    }
}

/// Some terms of each sum of a block.
#[derive(Clone, Copy)]
struct Block<'a, T: Scalar, A: Form, B: Form> {
    a: *const A::Stored<T>,
    panel: *const B::Stored<T>,
    sums: *mut T,
    /// The elements from one row of the panel or the sums to the next.
    pitch: usize,
    /// The offset of each term in `a`.
    depths: &'a [isize],
    /// Whether the sums are not yet initialised.
    is_first: bool,
}

impl<T: Scalar, A: Form, B: Form> Block<'_, T, A, B> {
    /// Adds the terms in these rows of `a`, and in these tiles of `WIDTH` columns.
    #[inline(always)]
    unsafe fn add<const WIDTH: usize>(self, rows: &[isize], tiles: core::ops::Range<usize>) {
        let (whole, rest) = rows.as_chunks::<ROWS>();
        // SAFETY: the contract of this module, and the panel has those columns.
        unsafe {
            for (index, &offsets) in whole.iter().enumerate() {
                for tile in tiles.clone() {
                    self.tile::<ROWS, WIDTH>(offsets, index * ROWS, tile * WIDTH);
                }
            }
            for (index, &offset) in rest.iter().enumerate() {
                for tile in tiles.clone() {
                    self.tile::<1, WIDTH>([offset], whole.len() * ROWS + index, tile * WIDTH);
                }
            }
        }
    }

    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "constant bounds are what the compiler unrolls")]
    unsafe fn tile<const HEIGHT: usize, const WIDTH: usize>(self, offsets: [isize; HEIGHT], top: usize, left: usize) {
        // SAFETY: as in `add`.
        unsafe {
            let place = |row: usize| self.sums.add((top + row) * self.pitch + left).cast::<[T; WIDTH]>();
            let mut sums = [[T::zero(); WIDTH]; HEIGHT];
            if !self.is_first {
                for row in 0..HEIGHT {
                    sums[row] = place(row).read();
                }
            }
            for (index, depth) in self.depths.iter().enumerate() {
                // Or the compiler would vectorise a sum of integers along this loop, and not along the tile's rows.
                let depth = core::ptr::read_volatile(depth);
                let b = self.panel.add(index * self.pitch + left).cast::<[B::Stored<T>; WIDTH]>().read();
                for row in 0..HEIGHT {
                    let a = *self.a.offset(offsets[row]).offset(depth);
                    for column in 0..WIDTH {
                        sums[row][column] = sums[row][column] + product::<T, A, B>(a, b[column]);
                    }
                }
            }
            for row in 0..HEIGHT {
                place(row).write(sums[row]);
            }
        }
    }
}
