//! A product of floats as the streaming kernels see it, and the steps that come before blocking.

use super::array::{Array, BUFFER_BYTES, Buffer, is_complex, product_of};
use super::dot::{self, Sum};
use super::finish::Finish;
use super::nest::Axes;
use super::permute::{permute, zero};
use super::route::{StreamRoute, tiny_shape};
use super::tiny;
use super::{blocked, direct};
use crate::cpu::axis::{Axis, Groups, Walk, drop_units, fuse, sort, volume};
use crate::cpu::context::Context;
use crate::cpu::simd::Isa;
use crate::cpu::threads::{self, Shared};

/// The least multiplications in one part of a sum that is split for threads.
const PART: usize = 1 << 17;

/// The least multiplications in a sum that is split.
pub(super) const LEAST_SPLIT: usize = 4 * PART;

/// `c = finish(sum of a * b)`, over axes that are kept apart from it. Those that stand still in
/// `c` are summed.
#[derive(Clone, Copy)]
pub(super) struct Product {
    pub a: Array,
    pub b: Array,
    pub c: Array,
    /// Whether `a` is conjugated. Only set if both operands are complex: the finish does the rest.
    pub conjugates_a: bool,
    pub finish: Finish,
}

impl Product {
    /// Exchanges the operands, in `axes` too.
    #[inline]
    pub fn swap(&mut self, axes: &mut [Axis]) {
        (self.a, self.b) = (self.b, self.a);
        self.finish.conjugates ^= self.conjugates_a;
        axes.iter_mut().for_each(|axis| *axis = axis.swapped());
    }

    /// The same product, counted from position `index` of `axis`.
    #[inline]
    pub fn along(&self, axis: Axis, index: usize) -> Self {
        let at = axis.at(index);
        Self { a: self.a.at(at.a), b: self.b.at(at.b), c: self.c.at(at.c), ..*self }
    }

    /// Runs the product over normalised `groups`, by `route`.
    ///
    /// # Safety
    /// The contract in [`crate::cpu`].
    #[inline(never)]
    pub unsafe fn follow(mut self, context: &Context<'_>, route: StreamRoute, groups: Groups<'_>) {
        if route == StreamRoute::Tiny
            && let Some((shape, swaps)) = tiny_shape(&groups)
        {
            let outer = groups.batch.split_last_mut().map_or(&mut [][..], |(_, outer)| outer);
            if swaps {
                self.swap(outer);
            }
            // SAFETY: the caller's contract.
            let ran = unsafe { tiny::run(context, &self, outer, &shape) };
            return assert!(ran, "this route is chosen only where it has kernels");
        }
        let mut axes = Axes::new();
        for group in [groups.batch, groups.m, groups.n, groups.k] {
            group.iter().for_each(|&axis| axes.push(axis));
        }
        // SAFETY: the caller's contract.
        unsafe { self.run(context, Isa::current(), &mut axes) }
    }

    /// Runs the product over `axes`, none of which has extent 0 or 1.
    ///
    /// # Safety
    /// The contract in [`crate::cpu`], and the CPU has `isa`.
    #[inline(never)]
    pub unsafe fn run(mut self, context: &Context<'_>, isa: Isa, axes: &mut [Axis]) {
        let work = volume(axes);
        // SAFETY: the caller's contract.
        if work.saturating_mul(self.c.size()) <= direct::MOST_BYTES && unsafe { direct::product(isa, &mut self, axes) }
        {
            return;
        }
        let [a, b, c] = sizes(axes);
        if b > a {
            self.swap(axes);
        }
        // SAFETY: the caller's contract.
        unsafe {
            if a.min(b) == 1 && c == work {
                self.scale(context, axes);
            } else if work.saturating_add(c.saturating_mul(24)) <= 256 {
                self.by_element(axes);
            } else if cfg!(feature = "rayon") && work >= LEAST_SPLIT && c * self.c.size() <= BUFFER_BYTES / 32 {
                self.in_parts(context, isa, axes);
            } else {
                blocked::run(context, isa, self, axes);
            }
        }
    }

    /// A product with no sum whose second operand is one number.
    unsafe fn scale(&self, context: &Context<'_>, axes: &mut [Axis]) {
        let width = 1 + usize::from(is_complex(self.b.float));
        // SAFETY: the contract of `run`.
        unsafe {
            let [x, y] = self.b.read();
            let ([re, im], y) = (self.finish.scale, if self.finish.conjugates { -y } else { y });
            let scale = match (width, im == 0.0) {
                (1, true) => [re * x, 0.0],
                (1, false) => [re * x, im * x],
                (_, true) => [re * x, re * y],
                (_, false) => [re * x - im * y, re * y + im * x],
            };
            let conjugates = is_complex(self.a.float) && self.finish.conjugates != self.conjugates_a;
            permute(context, axes, self.a, self.c, &Finish { scale, conjugates, ..self.finish });
        }
    }

    /// A product too small to repay any planning.
    unsafe fn by_element(&self, axes: &mut [Axis]) {
        sort(axes, |axis| if axis.c == 0 { usize::MAX - 1 - axis.extent } else { usize::MAX });
        let (kept, summed) = axes.split_at(axes.partition_point(|axis| axis.c != 0));
        let (inner, outer) = summed.split_last().unwrap_or((&Axis::UNIT, &[]));
        for start in Walk::all(kept) {
            let mut sum = [-0.0; 2];
            // SAFETY: the offsets are those of elements, by the contract of `run`.
            unsafe {
                for at in Walk::all(outer).map(|at| start + at) {
                    let Sum(re, im) = dot::strided(self.conjugates_a, inner, self.a.at(at.a), self.b.at(at.b));
                    sum = [sum[0] + re, sum[1] + im];
                }
                self.finish.put(product_of(self.a.float, self.b.float), sum, self.c.at(start.c));
            }
        }
    }

    /// A long sum into a destination too small to share among threads. It is split at places that
    /// its shape alone decides, however many threads there are.
    unsafe fn in_parts(&self, context: &Context<'_>, isa: Isa, axes: &mut [Axis]) {
        sort(axes, |axis| {
            if axis.c == 0 { axis.a.unsigned_abs().min(usize::MAX / 2) } else { usize::MAX / 2 + axis.c.unsigned_abs() }
        });
        let (kept, work) = (axes.partition_point(|axis| axis.c != 0), volume(axes));
        // The slowest summed axis that divides evenly enough, or failing that, the slowest.
        let split = (kept..axes.len()).find(|&index| axes[index].extent >= 8).unwrap_or(kept);
        let whole = axes[split];
        let length = whole.extent.div_ceil((work / PART).min(32));
        let count = whole.extent.div_ceil(length);

        let (mut inner, mut outer, mut outputs) = (Axes::new(), Axes::new(), 1);
        for &axis in axes[..kept].iter().rev() {
            outer.push(Axis { a: outputs, b: 0, ..axis });
            inner.push(Axis { c: outputs, ..axis });
            outputs *= axis.extent as isize;
        }
        (kept..axes.len()).filter(|&index| index != split).for_each(|index| inner.push(axes[index]));
        outer.push(Axis { extent: count, a: outputs, b: 0, c: 0 });

        // SAFETY: the contract of `run`. Each part writes its own share of the buffer, which holds 32.
        Buffer::with(&mut |start| unsafe {
            let partial = Array { start, float: product_of(self.a.float, self.b.float) };
            let shared = Shared::new(Self { c: partial, finish: Finish::COPY, ..*self });
            threads::for_each(context, threads::count(context, work / 8 * self.a.size()), count, &|context, part| {
                let mut axes = Axes::new();
                inner.iter().for_each(|&axis| axes.push(axis));
                let extent = length.min(whole.extent - part * length);
                if extent > 1 {
                    axes.push(Axis { extent, ..whole });
                }
                let mut product = shared.get().along(whole, part * length);
                product.c = shared.get().c.at(part as isize * outputs);
                blocked::run(context, isa, product, &mut axes);
            });
            let total = Self { a: partial, b: Array::one(partial.float), conjugates_a: false, ..*self };
            total.run(&Context::SERIAL, isa, &mut outer);
        });
    }
}

/// Finishes the sums of `a` over `summed` into `c`, as products with 1.
///
/// # Safety
/// The contract in [`crate::cpu`].
#[inline(never)]
pub(super) unsafe fn trace(
    context: &Context<'_>,
    kept: &mut [Axis],
    summed: &mut [Axis],
    a: Array,
    c: Array,
    finish: &Finish,
) {
    if volume(kept) == 0 || volume(summed) == 0 {
        if !finish.accumulates {
            // SAFETY: the caller's contract.
            unsafe { zero(context, kept, c) };
        }
        return;
    }
    summed.iter_mut().for_each(|axis| axis.c = 0);
    let mut axes = Axes::new();
    for group in [kept, summed] {
        let group = drop_units(group);
        group.iter_mut().for_each(|axis| axis.b = 0);
        sort(group, |axis| axis.a.unsigned_abs());
        fuse(group).iter().for_each(|&axis| axes.push(axis));
    }
    let product = Product { a, b: Array::one(a.float), c, conjugates_a: false, finish: *finish };
    // SAFETY: the caller's contract.
    unsafe { product.run(context, Isa::current(), &mut axes) }
}

/// How many elements of `a`, `b` and `c` the axes visit.
#[inline]
pub(super) fn sizes(axes: &[Axis]) -> [usize; 3] {
    let mut sizes = [1usize; 3];
    for axis in axes {
        for (size, stride) in sizes.iter_mut().zip([axis.a, axis.b, axis.c]) {
            *size = if stride == 0 { *size } else { size.saturating_mul(axis.extent) };
        }
    }
    sizes
}
