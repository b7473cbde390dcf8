//! Products of Householder reflections, applied in blocks by our own products, and the QR factorisation by them.
//!
//! `faer`'s QR takes a remainder below `16 * rows` roundings of its column for zero, which is more than we may lose.

use crate::element::{Element, vectorised};
use crate::product::{add_product, product};
use crate::scratch::Work;
use crate::tuning::{COLUMNWISE_WIDTH, reflection_block};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::linalg::householder::make_householder_in_place;
use faer::linalg::matmul::dot::inner_prod;
use faer::linalg::triangular_solve::{solve_lower_triangular_in_place, solve_upper_triangular_in_place};
use faer::{ColMut, ColRef, Conj, MatMut, MatRef, Par};
use std::ops::Range;

/// A unitary matrix `Q`: the product of `1 - v v† / tau` over its vectors `v`.
pub(crate) struct Reflections<'a, T> {
    /// Vector `j` is zero above row `j + offset`.
    vectors: Work<'a, T>,
    offset: usize,
    /// Side by side, the upper triangle `F` with which each block is `1 - V F⁻¹ V†`. Their diagonals are the `tau`.
    factors: Work<'a, T>,
    block: usize,
}

impl<'a, T: Element> Reflections<'a, T> {
    /// From `faer`'s form: a row of `taus`, and each vector without its leading 1, which is at row `j + offset`.
    pub fn unpack(cx: &Context<'a>, vectors: Work<'a, T>, offset: usize, taus: MatRef<'_, T>) -> Result<Self, Fault> {
        let block = reflection_block(taus.ncols());
        let mut this = Self { vectors, offset, factors: Work::zeros(cx, block, taus.ncols())?, block };
        (0..taus.ncols()).for_each(|index| this.complete(index, taus[(0, index)]));
        this.blocks().for_each(|block| this.join(cx, block));
        Ok(this)
    }

    /// Factorises `a` as `Q R`, and leaves `R` in its place.
    pub fn factorise(cx: &Context<'a>, a: &mut Work<'_, T>) -> Result<Self, Fault> {
        let (rows, columns) = a.as_ref().shape();
        let (count, block) = (rows.min(columns), reflection_block(rows.min(columns)));
        let (vectors, factors) = (Work::zeros(cx, rows, count)?, Work::zeros(cx, block, count)?);
        let mut this = Self { vectors, offset: 0, factors, block };
        let mut overlaps = Work::zeros(cx, block, columns)?;
        for block in this.blocks() {
            this.reduce(cx, a, block.clone(), &mut overlaps);
            this.apply_adjoint(cx, block.clone(), a.as_mut().get_mut(.., block.end..), &mut overlaps);
        }
        Ok(this)
    }

    /// Sets `x` to `Q x`.
    pub fn apply(&self, cx: &Context<'_>, mut x: MatMut<'_, T>) -> Result<(), Fault> {
        let mut overlaps = Work::zeros(cx, self.block, x.ncols())?;
        self.blocks().rev().for_each(|block| self.apply_block(cx, block, x.as_mut(), &mut overlaps));
        Ok(())
    }

    /// As many columns of `Q` as there are vectors.
    pub fn isometry(&self, cx: &Context<'a>) -> Result<Work<'a, T>, Fault> {
        let (rows, count) = (self.vectors.as_ref().nrows(), self.factors.as_ref().ncols());
        let (mut q, mut overlaps) = (Work::zeros(cx, rows, count)?, Work::zeros(cx, self.block, count)?);
        q.as_mut().diagonal_mut().fill(T::from_f64(1.0));
        for block in self.blocks().rev() {
            self.apply_block(cx, block.clone(), q.as_mut().get_mut(.., block.start..), &mut overlaps);
        }
        Ok(q)
    }

    fn blocks(&self) -> impl DoubleEndedIterator<Item = Range<usize>> + use<T> {
        let (count, block) = (self.factors.as_ref().ncols(), self.block);
        (0..count).step_by(block).map(move |start| start..count.min(start + block))
    }

    /// Writes the head of a vector. An infinite `tau` stands for no reflection, and so does a zero vector.
    fn complete(&mut self, index: usize, tau: T) {
        let (vector, head) = (self.vectors.column_mut(index), index + self.offset);
        if tau.re().into() == f64::INFINITY {
            vector.fill(T::default());
        } else {
            vector[..head].fill(T::default());
            vector[head] = T::from_f64(1.0);
        }
    }

    /// Finds the factor of some vectors of one block.
    fn join(&mut self, cx: &Context<'_>, range: Range<usize>) {
        let vectors = self.vectors.as_ref().get(range.start + self.offset.., range.clone());
        let mut factor =
            self.factors.as_mut().submatrix_mut(range.start % self.block, range.start, range.len(), range.len());
        product(cx, factor.as_mut(), vectors.adjoint(), vectors);
        for index in 0..range.len() {
            let length: f64 = factor[(index, index)].re().into();
            factor[(index, index)] = T::from_f64(if length > 0.0 { length / 2.0 } else { 1.0 });
        }
    }

    /// Finds the vectors for these columns of `a`, which lie in one block, and applies them there.
    fn reduce(&mut self, cx: &Context<'_>, a: &mut Work<'_, T>, range: Range<usize>, overlaps: &mut Work<'_, T>) {
        if range.len() <= COLUMNWISE_WIDTH {
            range.clone().for_each(|index| self.reduce_column(a, index, range.end));
        } else {
            let middle = range.start + range.len().next_power_of_two() / 2;
            self.reduce(cx, a, range.start..middle, overlaps);
            self.apply_adjoint(cx, range.start..middle, a.as_mut().get_mut(.., middle..range.end), overlaps);
            self.reduce(cx, a, middle..range.end, overlaps);
        }
        self.join(cx, range);
    }

    fn reduce_column(&mut self, a: &mut Work<'_, T>, index: usize, end: usize) {
        let (head, tail) = a.column_mut(index)[index..].split_first_mut().expect("a row for each vector");
        let tau = make_householder_in_place(head, ColMut::from_slice_mut(tail)).tau;
        self.vectors.column_mut(index)[index + 1..].copy_from_slice(tail);
        tail.fill(T::default());
        self.complete(index, T::from_real(tau));
        let (vector, factor) = (&self.vectors.column(index)[index..], T::Lane::from_f64(-tau.into().recip()));
        for column in index + 1..end {
            let column = &mut a.column_mut(column)[index..];
            let row = ColRef::from_slice(vector).transpose();
            let overlap = inner_prod(row, Conj::Yes, ColRef::from_slice(column), Conj::No).mul_real(factor);
            vectorised(
                #[inline(always)]
                || column.iter_mut().zip(vector).for_each(|(element, &along)| *element += along * overlap),
            );
        }
    }

    fn apply_block(&self, cx: &Context<'_>, range: Range<usize>, x: MatMut<'_, T>, overlaps: &mut Work<'_, T>) {
        self.reflect(cx, range, x, overlaps, |factor, overlaps| {
            solve_upper_triangular_in_place(factor, overlaps, Par::Seq)
        });
    }

    fn apply_adjoint(&self, cx: &Context<'_>, range: Range<usize>, x: MatMut<'_, T>, overlaps: &mut Work<'_, T>) {
        self.reflect(cx, range, x, overlaps, |factor, overlaps| {
            solve_lower_triangular_in_place(factor.adjoint(), overlaps, Par::Seq);
        });
    }

    fn reflect(
        &self,
        cx: &Context<'_>,
        range: Range<usize>,
        x: MatMut<'_, T>,
        overlaps: &mut Work<'_, T>,
        solve: fn(MatRef<'_, T>, MatMut<'_, T>),
    ) {
        if x.ncols() == 0 {
            return;
        }
        let (top, count) = (range.start + self.offset, range.len());
        let factor = self.factors.as_ref().submatrix(range.start % self.block, range.start, count, count);
        let (vectors, x) = (self.vectors.as_ref().get(top.., range), x.get_mut(top.., ..));
        let mut overlaps = overlaps.as_mut().submatrix_mut(0, 0, count, x.ncols());
        product(cx, overlaps.as_mut(), vectors.adjoint(), x.as_ref());
        solve(factor, overlaps.as_mut());
        add_product(cx, x, -1.0, vectors, overlaps.as_ref());
    }
}
