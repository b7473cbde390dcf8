//! Moving one block of elements: as runs of vectors, transposed in registers, or one by one.
//!
//! # Safety of every function here
//! The CPU has the instruction set, and each sum of one offset from every [`Side`] names an element
//! of its array. The arrays have one precision, and the source is real if the destination is.

use crate::cpu::finish::{Finish, Known, parts};
use crate::cpu::simd::{Isa, Lane, Vector, inlined, with_vector};
use crate::cpu::step::Array;
use crate::cpu::tuning::TUNING;
use crate::scalar::FloatKind;

/// One dimension of a block: equally many offsets in the source and the destination.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub from: &'a [isize],
    pub to: &'a [isize],
}

impl<'a> Side<'a> {
    /// A dimension of length 1.
    pub const POINT: Self = Self { from: &[0], to: &[0] };

    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    #[inline(always)]
    pub fn part(self, positions: core::ops::Range<usize>) -> Self {
        Self { from: &self.from[positions.clone()], to: &self.to[positions] }
    }

    #[inline(always)]
    fn pairs(self) -> impl Iterator<Item = (isize, isize)> + 'a {
        self.from.iter().copied().zip(self.to.iter().copied())
    }
}

#[inline(always)]
pub(super) fn is_dense(offsets: &[isize]) -> bool {
    offsets.iter().zip(0..).all(|(&offset, index)| offset == index)
}

/// A block of two dimensions, on its way from one array to another.
#[derive(Clone, Copy)]
pub(crate) struct Patch<'a> {
    pub from: Array,
    pub to: Array,
    pub outer: Side<'a>,
    pub inner: Side<'a>,
}

/// Neighbouring elements of the destination, at each position of a [`Patch`].
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub length: usize,
    /// Whether they all come from one element of the source, and not from neighbours.
    pub repeats: bool,
}

impl Patch<'_> {
    /// Finishes a run at each position. The source may be the destination itself.
    pub unsafe fn runs(&self, isa: Isa, run: Run, finish: &Finish) {
        // SAFETY: the contract of this module.
        unsafe {
            match self.to.float {
                FloatKind::F32 | FloatKind::C32 => with_vector!(isa, f32, V => self.vector_runs::<V>(run, finish)),
                FloatKind::F64 | FloatKind::C64 => with_vector!(isa, f64, V => self.vector_runs::<V>(run, finish)),
            }
        }
    }

    #[inline(always)]
    unsafe fn vector_runs<V: Vector>(&self, run: Run, finish: &Finish) {
        let [from_width, width] = [self.from.float.width(), self.to.float.width()];
        // SAFETY: the contract of this module. Each source reads the elements behind the lanes asked for.
        unsafe {
            let neighbours = inlined(
                #[inline(always)]
                |from: *const V::Lane, lane, count| match count {
                    Some(count) => V::load_masked(from.add(lane), V::first(count)),
                    None => V::load(from.add(lane)),
                },
            );
            if run.repeats {
                self.runs_from::<V, { Known::ANY }>(
                    run.length,
                    finish,
                    #[inline(always)]
                    |from, _, _| {
                        let [re, im] = parts(from_width, from);
                        V::splat_pair(re, if width == 1 { re } else { im })
                    },
                );
            } else if from_width < width {
                self.runs_from::<V, { Known::ANY }>(
                    run.length,
                    finish,
                    #[inline(always)]
                    |from, lane, count| {
                        let half = V::first(count.unwrap_or(V::LANES) / 2);
                        V::load_masked(from.add(lane / 2), half).zip(V::zero())[0]
                    },
                );
            } else if finish.is_copy() {
                self.runs_from::<V, { Known::COPY }>(run.length, finish, neighbours);
            } else if finish.is_real() && finish.accumulates {
                self.runs_from::<V, { Known::ADD }>(run.length, finish, neighbours);
            } else if finish.is_real() {
                self.runs_from::<V, { Known::SCALE }>(run.length, finish, neighbours);
            } else {
                self.runs_from::<V, { Known::ANY }>(run.length, finish, neighbours);
            }
        }
    }

    /// `source` takes a run's start, a lane of the destination's run, and a count if it is short of a vector.
    #[inline(always)]
    unsafe fn runs_from<V: Vector, const KIND: u8>(
        &self,
        length: usize,
        finish: &Finish,
        source: impl Fn(*const V::Lane, usize, Option<usize>) -> V,
    ) {
        // SAFETY: the contract of this module.
        unsafe {
            V::enter(
                #[inline(always)]
                move || {
                    let Self { from, to, outer, inner } = *self;
                    let (finish, width) = (finish.for_vectors::<V>().known::<KIND>(), to.float.width());
                    let rest = length * width % V::LANES;
                    let whole = length * width - rest;
                    let [from_size, to_size] = [from.size() as isize, to.size() as isize];
                    for (i, j) in outer.pairs() {
                        let (from, to) = (from.at(i).start, to.at(j).start);
                        for (k, l) in inner.pairs() {
                            let (from, to) =
                                (from.offset(k * from_size).cast(), to.offset(l * to_size).cast::<V::Lane>());
                            let mut lane = 0;
                            while lane < whole {
                                finish.store(width, source(from, lane, None), to.add(lane), None);
                                lane += V::LANES;
                            }
                            if rest > 0 {
                                let value = source(from, whole, Some(rest));
                                finish.store(width, value, to.add(whole), Some(V::first(rest)));
                            }
                        }
                    }
                },
            )
        }
    }

    /// Finishes the element at each position. The source may be the destination itself.
    pub unsafe fn elements(&self, finish: &Finish) {
        let turns = self.inner.to.len() < TUNING.short_loop.min(self.outer.to.len());
        let patch = if turns { Self { outer: self.inner, inner: self.outer, ..*self } } else { *self };
        // SAFETY: the contract of this module.
        unsafe {
            match (self.from.float, self.to.float, finish.is_copy()) {
                (FloatKind::F32, FloatKind::F32, true) => patch.each::<f32, f32>(|from, to| *to = *from),
                (FloatKind::F64, FloatKind::F64, true) | (FloatKind::C32, FloatKind::C32, true) => {
                    patch.each::<f64, f64>(|from, to| to.write_unaligned(from.read_unaligned()));
                }
                (FloatKind::C64, FloatKind::C64, true) => patch.each::<[f64; 2], [f64; 2]>(|from, to| *to = *from),
                (_, FloatKind::F32, _) => patch.finish_each::<f32, 1, 1>(finish),
                (_, FloatKind::F64, _) => patch.finish_each::<f64, 1, 1>(finish),
                (FloatKind::F32, FloatKind::C32, _) => patch.finish_each::<f32, 1, 2>(finish),
                (FloatKind::F64, FloatKind::C64, _) => patch.finish_each::<f64, 1, 2>(finish),
                (_, FloatKind::C32, _) => patch.finish_each::<f32, 2, 2>(finish),
                (_, FloatKind::C64, _) => patch.finish_each::<f64, 2, 2>(finish),
            }
        }
    }

    #[inline(always)]
    unsafe fn finish_each<R: Lane, const FROM: usize, const TO: usize>(&self, finish: &Finish) {
        let finish = finish.for_elements::<R>();
        // SAFETY: the contract of this module.
        unsafe {
            self.each::<[R; FROM], [R; TO]>(move |from, to| finish.put(FROM, parts(FROM, from.cast()), TO, to.cast()))
        }
    }

    #[inline(never)]
    unsafe fn each<F, T>(&self, visit: impl Fn(*const F, *mut T)) {
        let Self { from, to, outer, inner } = *self;
        for (i, j) in outer.pairs() {
            // SAFETY: the contract of this module.
            unsafe {
                let (from, to) = (from.start.cast::<F>().offset(i), to.start.cast::<T>().offset(j));
                inner.pairs().for_each(|(k, l)| visit(from.offset(k), to.offset(l)));
            }
        }
    }
}

/// Finishes a block of three dimensions, by the fastest means that its offsets allow.
pub(crate) unsafe fn block(isa: Isa, from: Array, to: Array, [inner, second, third]: [Side<'_>; 3], finish: &Finish) {
    let length = inner.to.len();
    // SAFETY: the contract of this module.
    unsafe {
        if length >= TUNING.least_lanes && is_dense(inner.from) && is_dense(inner.to) {
            return Patch { from, to, outer: third, inner: second }.runs(isa, Run { length, repeats: false }, finish);
        }
        let slices = |patch: Patch<'_>, along: Side<'_>, action: &dyn Fn(&Patch<'_>)| {
            along.pairs().for_each(|(i, j)| action(&Patch { from: from.at(i), to: to.at(j), ..patch }));
        };
        for (other, along) in [(second, third), (third, second)] {
            for patch in [Patch { from, to, outer: other, inner }, Patch { from, to, outer: inner, inner: other }] {
                if finish.is_copy() && patch.transposes() {
                    return slices(patch, along, &|patch| patch.transposed(isa));
                }
            }
        }
        let (outer, along) = if second.to.len() > 1 { (second, third) } else { (third, second) };
        slices(Patch { from, to, outer, inner }, along, &|patch| patch.elements(finish));
    }
}
