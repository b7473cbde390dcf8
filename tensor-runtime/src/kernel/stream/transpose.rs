//! Transposing a [`Grid`] in registers.
//!
//! # Safety of every function here
//! The contract in [`super::copy`], the grid [`Grid::transposes`], and its arrays are disjoint.

use super::copy::{Grid, is_dense};
use super::far::{self, Distance, LINE_BYTES};
use super::finish::{Finish, Precision};
use crate::kernel::axis::Offsets;
use crate::kernel::simd::{Isa, MAX_LANES, Vector, transpose, with_vector};
use crate::scalar::Float;

/// The bytes in the narrowest vector.
const NARROWEST: usize = 16;

/// Evaluates `$body` with `$vector` as in [`with_vector`], and `$width` the lanes in a `$float`.
macro_rules! with_element {
    ($isa:expr, $float:expr, $vector:ident, $width:ident => $body:expr) => {
        with_element!(@arms $isa, $float, $vector, $width, $body, F32 f32 1, F64 f64 1, C32 f32 2, C64 f64 2)
    };
    (@arms $isa:expr, $float:expr, $vector:ident, $width:ident, $body:expr, $($name:ident $lane:ident $lanes:literal),*) => {
        match $float {$(
            Float::$name => {
                const $width: usize = $lanes;
                with_vector!($isa, $lane, $vector => $body)
            }
        )*}
    };
}

/// The widest set up to `isa` whose vectors have at most `bytes` bytes.
#[inline(always)]
fn narrowed(isa: Isa, bytes: usize) -> Isa {
    debug_assert!(bytes >= NARROWEST);
    match isa {
        #[cfg(target_arch = "x86_64")]
        _ if bytes < 32 => Isa::Portable,
        #[cfg(target_arch = "x86_64")]
        Isa::Avx512 if bytes < 64 => Isa::Avx2,
        _ => isa,
    }
}

impl Grid<'_> {
    /// Whether `inner` is dense in the destination, `outer` is dense in the source, and both fill a vector.
    #[inline]
    pub fn transposes(&self) -> bool {
        let dense = |offsets: &[isize]| offsets.len() > 1 && is_dense(offsets);
        self.from.float == self.to.float && !self.is_thin() && dense(self.outer.from) && dense(self.inner.to)
    }

    /// Whether a side is too short for any vector.
    #[inline(always)]
    pub fn is_thin(&self) -> bool {
        self.outer.to.len().min(self.inner.to.len()) * self.to.size() < NARROWEST
    }

    /// Copies a grid that is in the caches.
    pub unsafe fn transposed(&self, isa: Isa) {
        let isa = narrowed(isa, self.outer.to.len().min(self.inner.to.len()) * self.to.size());
        // SAFETY: the contract of this module, and a CPU has the sets narrower than its own.
        with_element!(isa, self.to.float, V, WIDTH => unsafe { self.squares::<V, WIDTH>() })
    }

    /// Finishes a grid at any distance. The next grid is at `next` from this one.
    ///
    /// [`far::settle`] must follow.
    pub unsafe fn transposed_by_lines(&self, isa: Isa, finish: &Finish, distance: Distance, next: Offsets) {
        // Wider vectors are slower here, as nearly every load of one would wait for two lines.
        const WIDEST: usize = 32;
        let isa = narrowed(isa, WIDEST.min(self.outer.to.len() * self.to.size()));
        with_element!(isa, self.to.float, V, WIDTH => if const { size_of::<V>() <= WIDEST } {
            // SAFETY: the contract of this module, and a CPU has the sets narrower than its own.
            unsafe { self.lines::<V, WIDTH>(finish, distance, next) }
        })
    }

    /// The last square in each direction overlaps the one before, so none is partial.
    #[inline(always)]
    unsafe fn squares<V: Vector, const WIDTH: usize>(&self) {
        // SAFETY: the contract of this module, and both sides are at least a square long.
        unsafe {
            V::enter(
                #[inline(always)]
                move || {
                    let (from, to) =
                        (self.from.start.cast::<[V::Lane; WIDTH]>(), self.to.start.cast::<[V::Lane; WIDTH]>());
                    let (sources, targets, side) = (self.inner.from, self.outer.to, V::LANES / WIDTH);
                    for j in 0..targets.len().div_ceil(side) {
                        let j = (j * side).min(targets.len() - side);
                        for i in 0..sources.len().div_ceil(side) {
                            let i = (i * side).min(sources.len() - side);
                            let rows = square::<V, WIDTH>(from.add(j), sources.as_ptr().add(i));
                            for (row, vector) in rows.iter().enumerate().take(side) {
                                vector.store(to.add(i).offset(*targets.get_unchecked(j + row)).cast());
                            }
                        }
                    }
                },
            )
        }
    }

    /// Writes one cache line of each row of the destination at a time. So only a few rows of the
    /// source are read at once, each from end to end, and the next few can be asked for meanwhile.
    #[inline(always)]
    unsafe fn lines<V: Vector<Lane: Precision>, const WIDTH: usize>(
        &self,
        finish: &Finish,
        distance: Distance,
        next: Offsets,
    ) {
        let (side, line) = (V::LANES / WIDTH, LINE_BYTES / size_of::<[V::Lane; WIDTH]>());
        let (from, to) = (self.from.start.cast::<[V::Lane; WIDTH]>(), self.to.start.cast::<[V::Lane; WIDTH]>());
        let (sources, targets) = (self.inner.from, self.outer.to);
        let in_step = distance == Distance::Far && to.addr() % size_of::<[V::Lane; WIDTH]>() == 0;
        let sends = in_step && !finish.accumulates && targets.iter().all(|&offset| offset % line as isize == 0);
        let skew = to.addr() / size_of::<[V::Lane; WIDTH]>() % line;
        // SAFETY: the contract of this module, and `outer` is at least a square long. A short line
        // repeats its last row, and masks keep that from the destination.
        unsafe {
            V::enter(
                #[inline(always)]
                move || {
                    let (finish, mut start) = (finish.for_vectors::<V>(), 0);
                    let mut end = sources.len().min(if distance == Distance::Far { line - skew } else { line });
                    while start < end {
                        let (mut offsets, mut coming) = ([0; MAX_LANES], [from; MAX_LANES]);
                        let (base, first) =
                            if end < sources.len() { (from, end) } else { (from.wrapping_offset(next.a), 0) };
                        for row in 0..line {
                            offsets[row] = *sources.get_unchecked((start + row).min(end - 1));
                            coming[row] =
                                base.wrapping_offset(*sources.get_unchecked((first + row).min(sources.len() - 1)));
                        }
                        let (count, mut done) = (end - start, 0);
                        if distance == Distance::Far {
                            coming[..line].iter().for_each(|&row| far::fetch_line(row));
                        }
                        // The next line of each row is read unless it is sent whole.
                        let fetches_target =
                            distance == Distance::Far && (!sends || skew > 0 && end + line > sources.len());
                        let ahead = if end < sources.len() {
                            (count + line - 1).min(sources.len() - 1 - start) as isize
                        } else {
                            next.c - start as isize
                        };
                        while done < targets.len() {
                            let j = done.min(targets.len() - side);
                            if distance == Distance::Far && done % line == 0 {
                                coming[..line].iter().for_each(|row| far::fetch_line(row.wrapping_add(j + line - 1)));
                            }
                            let mut lines =
                                core::mem::MaybeUninit::<[[V; LINE_BYTES / NARROWEST]; MAX_LANES]>::uninit();
                            let lines = lines.as_mut_ptr().cast::<V>();
                            for part in 0..line / side {
                                let rows = square::<V, WIDTH>(from.add(j), offsets.as_ptr().add(part * side));
                                for (row, &vector) in rows.iter().enumerate().take(side) {
                                    lines.add(row * (line / side) + part).write(finish.scaled(WIDTH, vector));
                                }
                            }
                            for row in done - j..side {
                                let (vectors, to) = (
                                    lines.add(row * (line / side)),
                                    to.add(start).offset(*targets.get_unchecked(j + row)),
                                );
                                if fetches_target {
                                    far::fetch_line(to.wrapping_offset(ahead));
                                }
                                if count == line && sends {
                                    far::send_line(vectors.cast(), to.cast());
                                } else if count == line {
                                    for part in 0..line / side {
                                        finish.write(*vectors.add(part), to.add(part * side).cast(), None);
                                    }
                                } else {
                                    for part in 0..count.div_ceil(side) {
                                        let mask = V::first(side.min(count - part * side) * WIDTH);
                                        finish.write(*vectors.add(part), to.add(part * side).cast(), Some(mask));
                                    }
                                }
                            }
                            done += side;
                        }
                        (start, end) = (end, sources.len().min(end + line));
                    }
                },
            )
        }
    }
}

/// The transpose of the square whose rows start at `offsets` from `from`.
#[inline(always)]
unsafe fn square<V: Vector, const WIDTH: usize>(
    from: *const [V::Lane; WIDTH],
    offsets: *const isize,
) -> [V; MAX_LANES] {
    // SAFETY: the CPU has the set, and the caller vouches for the square.
    unsafe {
        let mut rows = [V::zero(); MAX_LANES];
        for (row, vector) in rows.iter_mut().enumerate().take(V::LANES / WIDTH) {
            *vector = V::load(from.offset(*offsets.add(row)).cast());
        }
        transpose::<V, WIDTH>(&mut rows);
        rows
    }
}
