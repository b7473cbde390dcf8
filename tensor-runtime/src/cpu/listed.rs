//! Long lists of small steps on row-major blocks, too many and too brief to prepare one by one.
//!
//! Each function has the contract in [`super`] for each entry, none of whose extents is zero. The CPU has any `isa`.

use super::axis::{Axis, Offsets};
use super::gemm::Matrix;
use super::simd::{Isa, Lane, Vector, with_vector};
use super::step::{Precision, Step, Storage};
use super::tuning::TUNING;

/// One step of a list.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// Where its blocks start in the first operand, the second and the destination, in elements.
    pub offsets: [usize; 3],
    /// The rows and the columns of its result, and the terms of each sum.
    pub extents: [u32; 3],
    /// Whether it has the opposite of the list's scale.
    pub is_negated: bool,
    /// Whether it adds to its result, even if the list does not.
    pub accumulates: bool,
}

impl Entry {
    /// The list's `step`, as it is for this entry.
    #[inline(always)]
    pub(crate) fn of(&self, step: &Step) -> Step {
        let [a, b, c] = self.offsets.map(|offset| offset as isize);
        let mut own = step.at(Offsets { a, b, c });
        own.mode.accumulates |= self.accumulates;
        if self.is_negated {
            (own.scale, own.mode.scaled) = (own.scale.map(|part| -part), true);
        }
        own
    }

    /// The loops of its product. The second operand has a row for each term, and so has the first if `is_transposed`.
    #[inline(always)]
    pub(crate) fn loops(&self, is_transposed: bool) -> [Axis; 3] {
        let [rows, columns, terms] = self.extents.map(|extent| extent as usize);
        let [row, term] = if is_transposed { [1, rows as isize] } else { [terms as isize, 1] };
        [
            Axis { extent: rows, a: row, b: 0, c: columns as isize },
            Axis { extent: columns, a: 0, b: 1, c: 1 },
            Axis { extent: terms, a: term, b: columns as isize, c: 0 },
        ]
    }
}

/// Matrix products. Those that are not small go to `large`.
#[inline(never)]
pub(crate) unsafe fn products(
    isa: Isa,
    step: &Step,
    is_transposed: bool,
    entries: &[Entry],
    large: &dyn Fn(&Step, [Axis; 3]),
) {
    let is_real = step.mode.c == Storage::Real;
    for entry in entries {
        let (step, loops @ [m, n, k]) = (entry.of(step), entry.loops(is_transposed));
        // SAFETY: the caller's contract.
        unsafe {
            if is_real && m.extent.saturating_mul(n.extent).saturating_mul(k.extent) <= TUNING.listed_plain_work {
                match step.mode.precision {
                    Precision::Single => plain_product::<f32>(&step, loops),
                    Precision::Double => plain_product::<f64>(&step, loops),
                }
            } else if !Matrix::along_columns(step.mode, &m, &n, &k)
                .filter(|_| m.extent > 1 || n.extent > 1 || k.extent <= TUNING.listed_plain_work)
                .is_some_and(|matrix| matrix.run_however_thin(isa, step.swapped()))
            {
                large(&step, loops);
            }
        }
    }
}

#[inline(always)]
unsafe fn plain_product<L: Lane>(step: &Step, [m, n, k]: [Axis; 3]) {
    let (a, b, c, scale) = (step.a.cast::<L>(), step.b.cast::<L>(), step.c.cast::<L>(), L::narrowed(step.scale[0]));
    // SAFETY: the caller's contract.
    unsafe {
        for row in 0..m.extent as isize {
            for column in 0..n.extent as isize {
                let term = |term: isize| *a.offset(row * m.a + term * k.a) * *b.offset(term * k.b + column);
                let sum = scale * (1..k.extent as isize).fold(term(0), |sum, next| sum + term(next));
                let result = c.offset(row * m.c + column);
                result.write(if step.mode.accumulates { *result + sum } else { sum });
            }
        }
    }
}

/// Multiples of runs of the first operand, which is stored like the destination, by one element of the second. A run
/// has as many elements as the entry has columns.
#[inline(never)]
pub(crate) unsafe fn multiples(isa: Isa, step: &Step, entries: &[Entry]) {
    // SAFETY: the caller's contract.
    unsafe {
        match step.mode.precision {
            Precision::Single => with_vector!(isa, f32, V => multiples_in::<V>(step, entries)),
            Precision::Double => with_vector!(isa, f64, V => multiples_in::<V>(step, entries)),
        }
    }
}

unsafe fn multiples_in<V: Vector>(step: &Step, entries: &[Entry]) {
    let (mode, [re, im]) = (step.mode, step.scale.map(V::Lane::narrowed));
    let (a, b, c) = (step.a.cast::<V::Lane>(), step.b.cast::<V::Lane>(), step.c.cast::<V::Lane>());
    let is_real = mode.b == Storage::Real && step.scale[1] == 0.0 && mode.a != Storage::Conjugate;
    // SAFETY: the caller's contract.
    unsafe {
        V::enter(
            #[inline(always)]
            || {
                for entry in entries {
                    let [from, factor, to] = entry.offsets;
                    let (from, to) = (a.add(from << mode.c.shift()), c.add(to << mode.c.shift()));
                    let (factor, lanes) =
                        (b.add(factor << mode.b.shift()), (entry.extents[1] as usize) << mode.c.shift());
                    let ([re, im], accumulates) =
                        (if entry.is_negated { [-re, -im] } else { [re, im] }, mode.accumulates | entry.accumulates);
                    match (is_real, accumulates) {
                        (true, true) => real_run::<V, true>(from, re * *factor, to, lanes),
                        (true, false) => real_run::<V, false>(from, re * *factor, to, lanes),
                        _ => {
                            let [x, y] = parts(factor, mode.b);
                            for lane in (0..lanes).step_by(2) {
                                let ([p, q], [re, im]) =
                                    (parts(from.add(lane), mode.a), [re * x - im * y, re * y + im * x]);
                                let (new, to) =
                                    ([re * p - im * q, re * q + im * p], to.add(lane).cast::<[V::Lane; 2]>());
                                to.write(if accumulates { [(*to)[0] + new[0], (*to)[1] + new[1]] } else { new });
                            }
                        }
                    }
                }
            },
        )
    }
}

#[inline(always)]
unsafe fn parts<L: Lane>(element: *const L, storage: Storage) -> [L; 2] {
    // SAFETY: the element is readable.
    unsafe {
        match storage {
            Storage::Real => [*element, L::from(0)],
            Storage::Complex => [*element, *element.add(1)],
            Storage::Conjugate => [*element, -*element.add(1)],
        }
    }
}

#[inline(always)]
unsafe fn real_run<V: Vector, const ACCUMULATES: bool>(
    from: *const V::Lane,
    factor: V::Lane,
    to: *mut V::Lane,
    lanes: usize,
) {
    // SAFETY: both runs have so many lanes, and the caller has the set.
    unsafe {
        if lanes < V::LANES {
            // The bound keeps the compiler from vectorising so short a loop.
            for lane in (0..V::LANES - 1).take_while(|&lane| lane < lanes) {
                let new = factor * *from.add(lane);
                to.add(lane).write(if ACCUMULATES { *to.add(lane) + new } else { new });
            }
            return;
        }
        let (factor, last) = (V::splat(factor), lanes - V::LANES);
        macro_rules! value {
            ($lane:expr) => {{
                let from = V::load(from.add($lane));
                if ACCUMULATES { from.mul_add(factor, V::load(to.add($lane))) } else { from.mul(factor) }
            }};
        }
        // The last vector overlaps the one before, so it is read first.
        let (end, mut lane) = (value!(last), 0);
        while lane < last {
            value!(lane).store(to.add(lane));
            lane += V::LANES;
        }
        end.store(to.add(last));
    }
}

/// Transposes of the first operand, which is stored like the destination, unscaled. Large ones go to `large`.
#[inline(never)]
pub(crate) unsafe fn transposes(step: &Step, entries: &[Entry], large: &dyn Fn(&Step, [usize; 2])) {
    for entry in entries {
        let (step, [rows, columns, _]) = (entry.of(step), entry.extents.map(|extent| extent as usize));
        // SAFETY: the caller's contract, and each type has the size of an element.
        unsafe {
            match step.mode.float(step.mode.c).size() {
                _ if rows.saturating_mul(columns) > TUNING.listed_plain_elements => large(&step, [rows, columns]),
                4 => transpose::<[u32; 1]>(&step, rows, columns),
                8 => transpose::<[u32; 2]>(&step, rows, columns),
                _ => transpose::<[u32; 4]>(&step, rows, columns),
            }
        }
    }
}

#[inline(always)]
unsafe fn transpose<Bits: Copy>(step: &Step, rows: usize, columns: usize) {
    let (from, to) = (step.a.cast::<Bits>(), step.c.cast::<Bits>());
    for row in 0..rows {
        // SAFETY: both blocks have so many elements.
        (0..columns).for_each(|column| unsafe { to.add(row * columns + column).write(*from.add(column * rows + row)) });
    }
}
