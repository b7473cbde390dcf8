//! Seeded random operands, placed in memory the same way on every run.

use bytemuck::Pod;
use ndarray::{Array, Array1, ArrayD, ArrayView, Dimension, IntoDimension, s};
use num_complex::Complex;

/// `f32`, `f64` or `i32`.
pub trait Real: Plain<Real = Self> + Into<f64> {
    /// A value that no result holds.
    const NAN: Self;
    /// How far two results may differ, as a share of their largest element.
    const TOLERANCE: f64;

    fn draw(generator: &mut fastrand::Rng) -> Self;
}

impl Real for f32 {
    const NAN: Self = Self::NAN;
    const TOLERANCE: f64 = 1e-4;

    fn draw(generator: &mut fastrand::Rng) -> Self {
        2.0 * generator.f32() - 1.0
    }
}

impl Real for f64 {
    const NAN: Self = Self::NAN;
    const TOLERANCE: f64 = 1e-10;

    fn draw(generator: &mut fastrand::Rng) -> Self {
        2.0 * generator.f64() - 1.0
    }
}

impl Real for i32 {
    const NAN: Self = Self::MIN;
    const TOLERANCE: f64 = 0.0;

    fn draw(generator: &mut fastrand::Rng) -> Self {
        generator.i32(-999..=999)
    }
}

/// A value that is nothing but real numbers: a number, or a nested array of numbers.
pub trait Plain: Pod + Send + Sync {
    type Real: Real;
}

impl<X: Plain, const N: usize> Plain for [X; N]
where
    Self: Pod,
{
    type Real = X::Real;
}

/// The element type of a case.
pub trait Element: Plain {
    /// The name in tables.
    const NAME: &str;
    /// The name in NumPy.
    const DTYPE: &str;
    /// The cost of a multiplication and an addition, in `f64` flops at the same vector width.
    const FLOPS: f64;
}

macro_rules! element {
    ($type:ty, $real:ty, $name:literal, $dtype:literal, $flops:literal) => {
        impl Plain for $type {
            type Real = $real;
        }

        impl Element for $type {
            const NAME: &str = $name;
            const DTYPE: &str = $dtype;
            const FLOPS: f64 = $flops;
        }
    };
}

element!(f32, f32, "f32", "float32", 1.0);
element!(f64, f64, "f64", "float64", 2.0);
element!(Complex<f32>, f32, "c32", "complex64", 4.0);
element!(Complex<f64>, f64, "c64", "complex128", 8.0);
element!(i32, i32, "i32", "int32", 1.0);
// It is drawn and compared as two halves, which `f64` holds exactly. Its products wrap, in NumPy as in a release build.
element!(i64, i32, "i64", "int64", 2.0);

const CACHE_LINE: usize = 64;

/// The source of one case's arrays. Every new one draws the same numbers.
pub struct Data {
    generator: fastrand::Rng,
    past_cache_line: usize,
}

impl Data {
    /// Arrays that start 16 bytes past a cache line, as those of `ndarray` and NumPy commonly do.
    pub fn unaligned() -> Self {
        Self { generator: fastrand::Rng::with_seed(1), past_cache_line: 16 }
    }

    /// Arrays that start on a cache line, as matrix libraries prefer.
    pub fn aligned() -> Self {
        Self { past_cache_line: 0, ..Self::unaligned() }
    }

    /// A value whose numbers lie between -1 and 1.
    pub fn value<X: Plain>(&mut self) -> X {
        let mut value = [X::zeroed()];
        self.fill(&mut value);
        value[0]
    }

    /// A row-major array whose floats lie between -1 and 1.
    pub fn random<T: Element, D: Dimension>(&mut self, shape: impl IntoDimension<Dim = D>) -> Array<T, D> {
        let mut array = self.zeros(shape);
        self.fill(array.as_slice_mut().expect("a new array is row-major"));
        array
    }

    /// A row-major array of zeros.
    pub fn zeros<T: Element, D: Dimension>(&self, shape: impl IntoDimension<Dim = D>) -> Array<T, D> {
        let shape = shape.into_dimension();
        let padded = shape.size() + CACHE_LINE / size_of::<T>();
        let mut elements = Vec::<T>::with_capacity(padded);
        #[cfg(target_os = "linux")]
        ask_for_huge_pages(elements.spare_capacity_mut());
        elements.resize(padded, T::zeroed());
        let start = self.past_cache_line.wrapping_sub(elements.as_ptr().addr()) % CACHE_LINE / size_of::<T>();
        let array = Array1::from_vec(elements).slice_move(s![start..start + shape.size()]);
        array.into_shape_with_order(shape).expect("the slice has the shape's size")
    }

    fn fill<X: Plain>(&mut self, values: &mut [X]) {
        bytemuck::cast_slice_mut(values).fill_with(|| X::Real::draw(&mut self.generator));
    }
}

/// The memory of a row-major array.
pub fn bytes<T: Element, D: Dimension>(array: &Array<T, D>) -> &[u8] {
    bytemuck::cast_slice(array.as_slice().expect("the array is row-major"))
}

/// The memory of a row-major array.
pub fn bytes_mut<T: Element, D: Dimension>(array: &mut Array<T, D>) -> &mut [u8] {
    bytemuck::cast_slice_mut(array.as_slice_mut().expect("the array is row-major"))
}

/// An array under the dimension type of its rank.
pub fn view<T, D: Dimension>(array: &ArrayD<T>) -> ArrayView<'_, T, D> {
    array.view().into_dimensionality().expect("the operand has this rank")
}

/// NumPy does this for its arrays of 4 MiB and more, so without it the two would run on unlike memory.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    if size_of_val(memory) >= 2 * HUGE_PAGE {
        let start = memory.as_mut_ptr().cast::<u8>();
        let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
        let (start, length) = (start.wrapping_add(skipped).cast(), size_of_val(memory) - skipped);
        // SAFETY: the range lies in `memory`, and this advice changes no contents. A kernel without huge
        // pages refuses it to NumPy too.
        let _ = unsafe { rustix::mm::madvise(start, length, rustix::mm::Advice::LinuxHugepage) };
    }
}
