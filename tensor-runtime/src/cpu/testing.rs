//! What the kernels' tests share: random layouts, fenced arrays, and a plain loop nest to agree with.

use super::{Axis, Groups};
use crate::scalar::form::Form;
use crate::scalar::{Float, Scalar};
use fastrand::Rng;
use num_complex::{Complex32, Complex64};
use std::vec::Vec;

const NAN: Complex64 = Complex64::new(f64::NAN, f64::NAN);

/// The loops of a step, and the memory that each of its arrays spans.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// Batch, M, N and K.
    pub groups: [Vec<Axis>; 4],
    /// For `a`, `b` and `c`: the elements spanned, and the one from which offsets count.
    spans: [(usize, usize); 3],
}

/// How far a [`Layout`] strays from dense arrays with their axes in the order given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Disorder {
    /// Batch, M, K and N, slowest first.
    None,
    /// The same with the batch fastest.
    BatchFastest,
    /// The axes of each array in an order of its own.
    Shuffled,
    /// Gaps, reversed axes and broadcast operands too.
    Strided,
}

impl Disorder {
    pub fn random(random: &mut Rng) -> Self {
        [Self::None, Self::BatchFastest, Self::Shuffled, Self::Shuffled, Self::Strided][random.usize(..5)]
    }
}

impl Layout {
    /// Arrays with these extents in the batch, M, N and K groups.
    pub fn new(random: &mut Rng, extents: [&[usize]; 4], disorder: Disorder) -> Self {
        let mut groups =
            extents.map(|group| group.iter().map(|&extent| Axis { extent, ..Axis::UNIT }).collect::<Vec<_>>());
        let spans = [(0, [0, 1, 3]), (1, [0, 3, 2]), (2, [0, 1, 2])].map(|(array, mut members)| {
            if disorder == Disorder::BatchFastest {
                members.rotate_left(1);
            }
            let mut axes: Vec<_> =
                members.iter().flat_map(|&group| (0..extents[group].len()).map(move |axis| (group, axis))).collect();
            if disorder >= Disorder::Shuffled {
                random.shuffle(&mut axes);
            }
            let (mut span, mut origin) = (1, 0);
            for &(group, axis) in axes.iter().rev() {
                let axis = &mut groups[group][axis];
                let stride = match if disorder == Disorder::Strided { random.u8(..8) } else { u8::MAX } {
                    0 if array < 2 => 0,
                    1 => -(span as isize),
                    2 => span as isize + 1,
                    _ => span as isize,
                };
                let reach = stride.unsigned_abs() * axis.extent.saturating_sub(1);
                (span, origin) = (span + reach, origin + if stride < 0 { reach } else { 0 });
                *[&mut axis.a, &mut axis.b, &mut axis.c][array] = stride;
            }
            (span, origin)
        });
        Self { groups, spans }
    }

    pub fn groups(&mut self) -> Groups<'_> {
        let [batch, m, n, k] = &mut self.groups;
        Groups { batch, m, n, k }
    }

    /// Calls `visit` with the index in each array of every position of the groups named.
    fn visit(&self, groups: &[usize], visit: &mut dyn FnMut([usize; 3])) {
        fn nest(axes: &[Axis], [a, b, c]: [isize; 3], visit: &mut dyn FnMut([usize; 3])) {
            let Some((axis, rest)) = axes.split_first() else { return visit([a as usize, b as usize, c as usize]) };
            for index in 0..axis.extent as isize {
                nest(rest, [a + index * axis.a, b + index * axis.b, c + index * axis.c], visit);
            }
        }
        let axes: Vec<Axis> = groups.iter().flat_map(|&group| self.groups[group].clone()).collect();
        nest(&axes, self.spans.map(|(_, origin)| origin as isize), visit);
    }
}

/// An array of floats that touches an unreadable page at one end.
pub(crate) struct Fenced {
    mapping: (*mut u8, usize),
    first: *mut u8,
    length: usize,
    float: Float,
}

impl Fenced {
    /// An array of NaNs.
    fn new(random: &mut Rng, float: Float, length: usize) -> Self {
        /// A multiple of every page size in use.
        const PAGE: usize = 64 << 10;
        let bytes = length * [4, 8, 8, 16][float as usize];
        let inside = bytes.next_multiple_of(PAGE);
        // SAFETY: the pages opened lie within the new mapping, and the array within them.
        let (start, first) = unsafe {
            let start = Self::map(inside + 2 * PAGE, PAGE..PAGE + inside);
            (start, start.add(PAGE + if random.bool() { 0 } else { inside - bytes }))
        };
        let mut array = Self { mapping: (start, inside + 2 * PAGE), first, length, float };
        (0..length).for_each(|index| array.set(index, NAN));
        array
    }

    #[cfg(all(unix, not(miri)))]
    unsafe fn map(bytes: usize, open: core::ops::Range<usize>) -> *mut u8 {
        // SAFETY: the mapping is new, and `open` lies within it.
        unsafe {
            let start =
                libc::mmap(core::ptr::null_mut(), bytes, libc::PROT_NONE, libc::MAP_PRIVATE | libc::MAP_ANON, -1, 0);
            assert_ne!(start, libc::MAP_FAILED);
            assert_eq!(libc::mprotect(start.add(open.start), open.len(), libc::PROT_READ | libc::PROT_WRITE), 0);
            start.cast()
        }
    }

    #[cfg(not(all(unix, not(miri))))]
    unsafe fn map(bytes: usize, _: core::ops::Range<usize>) -> *mut u8 {
        // SAFETY: the size is not zero.
        unsafe { std::alloc::alloc(std::alloc::Layout::from_size_align(bytes, 64).unwrap()) }
    }

    fn get(&self, index: usize) -> Complex64 {
        assert!(index < self.length);
        // SAFETY: the element is within the array, which has this type.
        unsafe {
            match self.float {
                Float::F32 => f64::from(*self.first.cast::<f32>().add(index)).into(),
                Float::F64 => (*self.first.cast::<f64>().add(index)).into(),
                Float::C32 => {
                    let value = *self.first.cast::<Complex32>().add(index);
                    Complex64::new(value.re.into(), value.im.into())
                }
                Float::C64 => *self.first.cast::<Complex64>().add(index),
            }
        }
    }

    fn set(&mut self, index: usize, value: Complex64) {
        assert!(index < self.length);
        // SAFETY: the element is within the array, which has this type.
        unsafe {
            match self.float {
                Float::F32 => *self.first.cast::<f32>().add(index) = value.re as f32,
                Float::F64 => *self.first.cast::<f64>().add(index) = value.re,
                Float::C32 => {
                    *self.first.cast::<Complex32>().add(index) = Complex32::new(value.re as f32, value.im as f32)
                }
                Float::C64 => *self.first.cast::<Complex64>().add(index) = value,
            }
        }
    }

    fn values(&self) -> Vec<Complex64> {
        (0..self.length).map(|index| self.get(index)).collect()
    }
}

impl Drop for Fenced {
    fn drop(&mut self) {
        let (start, bytes) = self.mapping;
        // SAFETY: `map` made this mapping, and nothing else holds it.
        unsafe {
            #[cfg(all(unix, not(miri)))]
            libc::munmap(start.cast(), bytes);
            #[cfg(not(all(unix, not(miri))))]
            std::alloc::dealloc(start, std::alloc::Layout::from_size_align(bytes, 64).unwrap());
        }
    }
}

/// The types of a step, as values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Types {
    /// Of `a`, `b` and `c`.
    pub floats: [Float; 3],
    pub conjugated: [bool; 2],
}

impl Types {
    pub fn of<T: Scalar, A: Form, B: Form>() -> Self {
        let floats = [A::Stored::<T>::NATIVE.float(), B::Stored::<T>::NATIVE.float(), T::NATIVE.float()];
        Self { floats: floats.map(Option::unwrap), conjugated: [A::IS_CONJ, B::IS_CONJ] }
    }
}

/// What a step's arrays hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Values {
    /// Small whole numbers, whose sums are exact in any order.
    Whole,
    /// The same, and a NaN in the first operand.
    WithNan,
    /// Fractions, whose sums show their order in their last bits.
    Fractions,
}

/// One step with its arrays. Gaps in the operands hold NaN, as does a destination to be overwritten.
pub(crate) struct Case {
    pub layout: Layout,
    pub accumulates: bool,
    types: Types,
    scale: Fenced,
    arrays: [Fenced; 3],
    before: Vec<Complex64>,
}

impl Case {
    /// A step with a random scale, which overwrites or accumulates at random.
    pub fn new(random: &mut Rng, layout: Layout, types: Types, values: Values) -> Self {
        let mut arrays = [0, 1, 2].map(|array| Fenced::new(random, types.floats[array], layout.spans[array].0));
        let mut scale = Fenced::new(random, types.floats[2], 1);
        scale.set(
            0,
            [(1.0, 0.0), (1.0, 0.0), (-2.0, 0.0), (0.5, 3.0)].map(|(re, im)| Complex64::new(re, im))[random.usize(..4)],
        );
        let accumulates = random.bool();
        let mut number = || if values == Values::Fractions { random.f64() - 0.5 } else { random.i8(-7..8).into() };
        let mut value = || Complex64::new(number(), number());
        let [a, b, c] = &mut arrays;
        (0..c.length).for_each(|index| c.set(index, value()));
        let mut used = Vec::new();
        layout.visit(&[0, 1, 3], &mut |[index, _, _]| {
            a.set(index, value());
            used.push(index);
        });
        layout.visit(&[0, 2, 3], &mut |[_, index, _]| b.set(index, value()));
        if !accumulates {
            layout.visit(&[0, 1, 2], &mut |[_, _, index]| c.set(index, NAN));
        }
        if let (Values::WithNan, Some(index)) = (values, random.choice(used)) {
            a.set(index, NAN);
        }
        Self { before: c.values(), layout, accumulates, types, scale, arrays }
    }

    /// Where offsets count from in `a`, `b` or `c`, whose elements must be `T`s.
    pub fn start<T: Scalar>(&self, array: usize) -> *mut T {
        assert_eq!(T::NATIVE.float(), Some(self.types.floats[array]));
        self.arrays[array].first.cast::<T>().wrapping_add(self.layout.spans[array].1)
    }

    /// The scale, which must be a `T`.
    pub fn scale<T: Scalar>(&self) -> T {
        assert_eq!(T::NATIVE.float(), Some(self.scale.float));
        // SAFETY: the array has one element of this type.
        unsafe { *self.scale.first.cast() }
    }

    /// Puts the destination back as it was, and returns the bits that it held.
    pub fn take_bits(&mut self) -> Vec<[u64; 2]> {
        let bits = self.arrays[2].values().iter().map(|value| [value.re.to_bits(), value.im.to_bits()]).collect();
        self.before.iter().enumerate().for_each(|(index, &value)| self.arrays[2].set(index, value));
        bits
    }

    /// Asserts that the destination holds the scaled sums of products, and its gaps what they held.
    #[track_caller]
    pub fn assert_product(&self) {
        self.assert_sums(self.scale.get(0), |a, b, _| a * b);
    }

    /// The same for sums of `term`, which takes values of `a`, `b` and the old `c`.
    #[track_caller]
    pub fn assert_sums(&self, scale: Complex64, term: fn(Complex64, Complex64, Complex64) -> Complex64) {
        let [a, b] = [0, 1].map(|array| {
            let values = self.arrays[array].values();
            if self.types.conjugated[array] { values.iter().map(Complex64::conj).collect() } else { values }
        });
        let mut expected = self.before.clone();
        if !self.accumulates {
            self.layout.visit(&[0, 1, 2], &mut |[_, _, k]| expected[k] = 0.0.into());
        }
        self.layout.visit(&[0, 1, 2, 3], &mut |[i, j, k]| expected[k] += scale * term(a[i], b[j], self.before[k]));
        for (index, (found, expected)) in self.arrays[2].values().into_iter().zip(expected).enumerate() {
            assert!(
                found == expected || found.is_nan() && expected.is_nan(),
                "element {index} is {found}, not {expected}: {:?}, {:?}, scale {scale}, accumulates: {}, {:?}",
                super::simd::Isa::current(),
                self.types,
                self.accumulates,
                self.layout,
            );
        }
    }

    /// The scale, for [`Case::assert_sums`].
    pub fn factor(&self) -> Complex64 {
        self.scale.get(0)
    }
}
