//! Random products, and their results by plain loops.

use super::guarded::Guarded;
use crate::cpu::backend::Backend;
use crate::cpu::context::Context;
use crate::cpu::gemm::{self as product, problem::Mode, problem::Storage};
use crate::cpu::simd::Lane;
use crate::cpu::{Axis, Groups};
use crate::scalar::Scalar;
use crate::scalar::form::Form;
use crate::scalar::scale::Times;
use crate::scalar::write::{Accumulate, Overwrite};
use fastrand::Rng;
use num_complex::Complex64;
use num_traits::AsPrimitive;
use std::vec::Vec;

pub trait TestLane: Lane + AsPrimitive<f64> {
    fn of(value: f64) -> Self;
}

impl<R: Lane + AsPrimitive<f64>> TestLane for R
where
    f64: AsPrimitive<R>,
{
    fn of(value: f64) -> Self {
        value.as_()
    }
}

/// The typed entry points for one choice of element type, forms and back end.
pub struct Typed<R> {
    pub mode: Mode,
    #[allow(clippy::type_complexity)]
    call: unsafe fn(&Context<'_>, &mut [Vec<Axis>; 4], bool, [R; 2], [*mut R; 3]),
}

pub fn typed<T: Scalar, A: Form, B: Form, E: Backend>() -> Typed<T::Real> {
    Typed {
        mode: product::mode::<T, A, B>(true, false),
        // SAFETY: `Case::run` passes arrays that hold every offset, and a `T` is one real or two.
        call: |context, [batch, m, n, k], accumulate, scale, [a, b, c]| unsafe {
            let (scale, a, b, c) = (Times(*scale.as_ptr().cast::<T>()), a.cast(), b.cast(), c.cast());
            match (&batch[..], &m[..], &n[..], &k[..], accumulate) {
                ([], &[m], &[n], &[k], true) => {
                    product::matmul::<T, A, B, Accumulate, E>(context, [m, n, k], scale, a, b, c)
                }
                ([], &[m], &[n], &[k], false) => {
                    product::matmul::<T, A, B, Overwrite, E>(context, [m, n, k], scale, a, b, c)
                }
                (.., true) => {
                    product::gemm::<T, A, B, Accumulate, E>(context, Groups { batch, m, n, k }, scale, a, b, c)
                }
                (.., false) => {
                    product::gemm::<T, A, B, Overwrite, E>(context, Groups { batch, m, n, k }, scale, a, b, c)
                }
            }
        },
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    /// Batch, M, N and K.
    pub groups: [Vec<Axis>; 4],
    /// For each array, the offset of its first element and the length of its memory.
    memory: [(isize, usize); 3],
    pub accumulate: bool,
    pub scale: Complex64,
    seed: u64,
}

fn stride(axis: &mut Axis, array: usize) -> &mut isize {
    [&mut axis.a, &mut axis.b, &mut axis.c].into_iter().nth(array).unwrap()
}

fn offsets(axes: &[Axis]) -> Vec<[isize; 3]> {
    axes.iter().fold(std::vec![[0; 3]], |outer, axis| {
        let along = |[a, b, c]: [isize; 3]| {
            (0..axis.extent as isize).map(move |i| [a + i * axis.a, b + i * axis.b, c + i * axis.c])
        };
        outer.into_iter().flat_map(along).collect()
    })
}

/// The groups that each array has.
const GROUPS_OF: [[usize; 3]; 3] = [[0, 1, 3], [0, 3, 2], [0, 1, 2]];

impl Case {
    /// These extents, with each array's axes in a random order and at times spaced, reversed or broadcast.
    pub fn new(random: &mut Rng, extents: [&[usize]; 4]) -> Self {
        let mut groups =
            extents.map(|group| group.iter().map(|&extent| Axis { extent, ..Axis::UNIT }).collect::<Vec<_>>());
        let memory = core::array::from_fn(|array| {
            let mut places: Vec<_> =
                GROUPS_OF[array].iter().flat_map(|&g| (0..extents[g].len()).map(move |i| (g, i))).collect();
            if random.bool() {
                random.shuffle(&mut places);
            }
            let (odd, mut next, mut first, mut length) = (random.u8(0..3) == 0, 1, 0, 1);
            for &(group, index) in places.iter().rev() {
                let axis = &mut groups[group][index];
                let (last, oddity) = (axis.extent.max(1) as isize - 1, if odd { random.u8(0..6) } else { 5 });
                if oddity == 0 && array < 2 {
                    continue;
                }
                next += isize::from(oddity == 1 || oddity == 2);
                *stride(axis, array) = if oddity == 3 { -next } else { next };
                first += if oddity == 3 { last * next } else { 0 };
                length += last * next;
                next *= last + 1;
            }
            (first, length as usize)
        });
        let scale = [(1.0, 0.0), (1.0, 0.0), (-2.0, 0.0), (3.0, -2.0)][random.usize(0..4)];
        Self {
            groups,
            memory,
            accumulate: random.bool(),
            scale: Complex64::new(scale.0, scale.1),
            seed: random.u64(..),
        }
    }

    /// The offsets of an array's elements from the start of its memory.
    fn elements(&self, array: usize) -> Vec<usize> {
        let axes: Vec<Axis> = GROUPS_OF[array].iter().flat_map(|&group| self.groups[group].clone()).collect();
        offsets(&axes).iter().map(|at| (self.memory[array].0 + at[array]) as usize).collect()
    }

    /// Values for the arrays, with NaN in their gaps and in a destination that is to be overwritten.
    pub fn values(&self, mut draw: impl FnMut(&mut Rng) -> f64) -> [Vec<Complex64>; 3] {
        let mut random = Rng::with_seed(self.seed);
        core::array::from_fn(|array| {
            let mut values = std::vec![Complex64::new(f64::NAN, f64::NAN); self.memory[array].1];
            if array < 2 || self.accumulate {
                for offset in self.elements(array) {
                    values[offset] = Complex64::new(draw(&mut random), draw(&mut random));
                }
            }
            values
        })
    }

    /// The destination's memory after the product by plain loops, with its gaps as they were.
    pub fn expected(&self, mode: Mode, [a, b, c]: &[Vec<Complex64>; 3]) -> Vec<Complex64> {
        let read = |storage, value: Complex64| match storage {
            Storage::Real => value.re.into(),
            Storage::Complex => value,
            Storage::Conjugate => value.conj(),
        };
        let (a, b) = (
            a.iter().map(|&x| read(mode.a, x)).collect::<Vec<_>>(),
            b.iter().map(|&x| read(mode.b, x)).collect::<Vec<_>>(),
        );
        let (mut c, steps, [a0, b0, c0]) = (c.clone(), offsets(&self.groups[3]), self.memory.map(|memory| memory.0));
        for at in offsets(&self.groups[..3].concat()) {
            let (mut re, mut im) = (0.0, 0.0);
            for step in &steps {
                let (x, y) = (a[(a0 + at[0] + step[0]) as usize], b[(b0 + at[1] + step[1]) as usize]);
                (re, im) = (re + x.re * y.re - x.im * y.im, im + x.re * y.im + x.im * y.re);
            }
            let (c, sum) = (&mut c[(c0 + at[2]) as usize], Complex64::new(re, im) * read(mode.c, self.scale));
            *c = if self.accumulate { *c + sum } else { sum };
        }
        c
    }

    /// The destination's memory after the product by the kernels, with guard pages beside each array.
    pub fn run<R: TestLane>(&self, context: &Context<'_>, typed: &Typed<R>, values: &[Vec<Complex64>; 3]) -> Vec<f64> {
        let widths = [typed.mode.a, typed.mode.b, typed.mode.c].map(Storage::width);
        let arrays: [_; 3] = core::array::from_fn(|array| {
            let mut lanes = Vec::new();
            values[array].iter().for_each(|x| lanes.extend_from_slice(&[R::of(x.re), R::of(x.im)][..widths[array]]));
            Guarded::new(&lanes, self.seed >> (2 * array) & 3 != 0)
        });
        let pointers = core::array::from_fn(|i| arrays[i].start().wrapping_add(self.memory[i].0 as usize * widths[i]));
        let scale = [R::of(self.scale.re), R::of(self.scale.im)];
        // SAFETY: each array's memory holds all of its offsets, and the destination's are distinct.
        unsafe { (typed.call)(context, &mut self.groups.clone(), self.accumulate, scale, pointers) };
        arrays[2].lanes().iter().map(|lane| lane.as_()).collect()
    }

    /// Asserts that `actual` is exactly `expected`, and is NaN exactly where that is.
    #[track_caller]
    pub fn assert_equal(&self, mode: Mode, actual: &[f64], expected: &[Complex64], note: impl core::fmt::Debug) {
        for (index, (actual, expected)) in actual.chunks(mode.c.width()).zip(expected).enumerate() {
            let equal = if expected.re.is_nan() {
                actual[0].is_nan()
            } else {
                actual == &[expected.re, expected.im][..actual.len()]
            };
            assert!(equal, "{note:?}: {actual:?} at {index}, not {expected}, in {mode:?} {self:?}");
        }
    }

    /// Fills the gaps of the destination with a number, since NaN would hide a stray write of NaN.
    pub fn mark_gaps(&self, values: &mut [Vec<Complex64>; 3]) {
        let mut marked = std::vec![Complex64::new(777.0, -777.0); values[2].len()];
        self.elements(2).into_iter().for_each(|offset| marked[offset] = values[2][offset]);
        values[2] = marked;
    }
}
