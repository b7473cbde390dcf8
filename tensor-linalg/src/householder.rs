//! Products of Householder reflections, applied in blocks by our own products, and the QR factorisation by them.
//!
//! `faer`'s QR takes a remainder below `16 * rows` roundings of its column for zero, which is more than we may lose.

use crate::element::Element;
use crate::input::weight;
use crate::product::{add_product, product, scaled_product};
use crate::scratch::Work;
use crate::triangular::invert_upper;
use crate::tuning::{ELEMENTWISE_SIDE, reflection_block};
use crate::vector::add_multiple;
use crate::wide::rounding;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::linalg::householder::make_householder_in_place;
use faer::linalg::matmul::dot::inner_prod;
use faer::{Accum, ColMut, ColRef, Conj, MatMut, MatRef};
use std::ops::Range;

/// A sum of `n` equal terms can be wrong by `n / 4` roundings, so long ones are made in pieces.
const PRODUCT_PIECE: usize = 64;

/// The same for a dot product, which has 16 or more sums side by side.
const DOT_PIECE: usize = 16 * PRODUCT_PIECE;

/// A unitary matrix `Q`: the product of the reflections along some vectors. A zero vector stands for none.
pub(crate) struct Reflections<'a, T> {
    /// Vector `j` is zero above row `j + offset`.
    vectors: Work<'a, T>,
    offset: usize,
    /// Side by side, the upper triangle `F` with which each block of vectors `V` gives `1 - V F V†`.
    factors: Work<'a, T>,
    block: usize,
}

/// Whether `Q` is applied, or its adjoint.
#[derive(Clone, Copy)]
enum Direction {
    Forward,
    Adjoint,
}

impl<'a, T: Element> Reflections<'a, T> {
    /// Along these vectors, of which number `j` is zero above row `j + offset`.
    pub fn new(cx: &Context<'a>, vectors: Work<'a, T>, offset: usize) -> Result<Self, Fault> {
        let mut this = Self::without_factors(cx, vectors, offset)?;
        this.blocks().try_for_each(|block| this.find_factor(cx, block))?;
        Ok(this)
    }

    /// Factorises `a` as `Q R`, and leaves `R` in its place.
    pub fn factorise(cx: &Context<'a>, a: &mut Work<'_, T>) -> Result<Self, Fault> {
        let (rows, columns) = a.as_ref().shape();
        let mut this = Self::without_factors(cx, Work::zeros(cx, rows, rows.min(columns))?, 0)?;
        let mut room = this.room(cx, columns)?;
        for block in this.blocks() {
            this.reduce(cx, a, block.clone(), &mut room)?;
            this.reflect(cx, block.clone(), Direction::Adjoint, a.as_mut().get_mut(.., block.end..), &mut room);
        }
        Ok(this)
    }

    /// Sets `x` to `Q x`.
    pub fn apply(&self, cx: &Context<'_>, mut x: MatMut<'_, T>) -> Result<(), Fault> {
        let mut room = self.room(cx, x.ncols())?;
        self.blocks().rev().for_each(|block| self.reflect(cx, block, Direction::Forward, x.as_mut(), &mut room));
        Ok(())
    }

    /// Sets `x` to `Q† x`.
    pub fn undo(&self, cx: &Context<'_>, mut x: MatMut<'_, T>) -> Result<(), Fault> {
        let mut room = self.room(cx, x.ncols())?;
        self.blocks().for_each(|block| self.reflect(cx, block, Direction::Adjoint, x.as_mut(), &mut room));
        Ok(())
    }

    pub fn vector(&self, index: usize) -> &[T] {
        self.vectors.column(index)
    }

    /// As many columns of `Q` as there are vectors.
    pub fn isometry(&self, cx: &Context<'a>) -> Result<Work<'a, T>, Fault> {
        let (rows, count) = self.vectors.as_ref().shape();
        let (mut q, mut room) = (Work::zeros(cx, rows, count)?, self.room(cx, count)?);
        q.as_mut().diagonal_mut().fill(T::from_f64(1.0));
        for block in self.blocks().rev() {
            self.reflect(cx, block.clone(), Direction::Forward, q.as_mut().get_mut(.., block.start..), &mut room);
        }
        Ok(q)
    }

    fn without_factors(cx: &Context<'a>, vectors: Work<'a, T>, offset: usize) -> Result<Self, Fault> {
        let count = vectors.as_ref().ncols();
        let block = reflection_block(count);
        Ok(Self { vectors, offset, factors: Work::zeros(cx, block, count)?, block })
    }

    /// The scratch with which to reflect so many columns.
    fn room<'c>(&self, cx: &Context<'c>, columns: usize) -> Result<Work<'c, T>, Fault> {
        Work::zeros(cx, self.block, 2 * columns)
    }

    fn blocks(&self) -> impl DoubleEndedIterator<Item = Range<usize>> + use<T> {
        let (count, block) = (self.vectors.as_ref().ncols(), self.block);
        (0..count).step_by(block).map(move |start| start..count.min(start + block))
    }

    /// `F` for some vectors of one block. Its inverse is the upper triangle of `V† V`, with the diagonal halved.
    fn find_factor(&mut self, cx: &Context<'_>, range: Range<usize>) -> Result<(), Fault> {
        let (start, count) = (range.start, range.len());
        let vectors = self.vectors.as_ref().get(start + self.offset.., range);
        let mut factor = self.factors.as_mut().submatrix_mut(start % self.block, start, count, count);
        find_overlaps(cx, factor.as_mut(), vectors, vectors, start < self.block);
        for index in 0..count {
            let square: f64 = factor[(index, index)].re().into();
            factor[(index, index)] = T::from_f64(if square > 0.0 { square / 2.0 } else { 1.0 });
        }
        invert_upper(cx, factor)
    }

    /// Finds the vectors for these columns of `a`, which lie in one block, and applies them there.
    fn reduce(
        &mut self,
        cx: &Context<'_>,
        a: &mut Work<'_, T>,
        range: Range<usize>,
        room: &mut Work<'_, T>,
    ) -> Result<(), Fault> {
        if range.len() <= ELEMENTWISE_SIDE {
            range.clone().for_each(|index| self.reduce_column(a, index, range.end));
        } else {
            let middle = range.start + range.len().next_power_of_two() / 2;
            self.reduce(cx, a, range.start..middle, room)?;
            self.reflect(cx, range.start..middle, Direction::Adjoint, a.as_mut().get_mut(.., middle..range.end), room);
            self.reduce(cx, a, middle..range.end, room)?;
        }
        self.find_factor(cx, range)
    }

    fn reduce_column(&mut self, a: &mut Work<'_, T>, index: usize, end: usize) {
        let (above, rest) = a.column_mut(index).split_at_mut(index);
        // What is left of a matrix of low rank would sink to subnormal numbers, adding rounding to `Q` all the way.
        let [above, remainder] = [above, &mut *rest].map(|part| weight(ColRef::from_slice(part).as_mat()));
        if remainder < rounding::<T>().powi(4) * above {
            return rest[1..].fill(T::default());
        }
        let (head, tail) = rest.split_first_mut().expect("a row for each vector");
        let tau: f64 = make_householder_in_place(head, ColMut::from_slice_mut(tail)).tau.into();
        self.vectors.column_mut(index)[index + 1..].copy_from_slice(tail);
        tail.fill(T::default());
        complete(self.vectors.column_mut(index), index, tau);
        let (vector, factor) = (&self.vectors.column(index)[index..], T::Lane::from_f64(-tau.recip()));
        for column in index + 1..end {
            let column = &mut a.column_mut(column)[index..];
            let pieces = vector.chunks(DOT_PIECE).zip(column.chunks(DOT_PIECE));
            let dot =
                |(a, b)| inner_prod(ColRef::from_slice(a).transpose(), Conj::Yes, ColRef::from_slice(b), Conj::No);
            let overlap = pieces.map(dot).sum::<T>().mul_real(factor);
            add_multiple(column, overlap, vector);
        }
    }

    fn reflect(
        &self,
        cx: &Context<'_>,
        range: Range<usize>,
        direction: Direction,
        x: MatMut<'_, T>,
        room: &mut Work<'_, T>,
    ) {
        let (top, count, columns) = (range.start + self.offset, range.len(), x.ncols());
        if columns == 0 {
            return;
        }
        let factor = self.factors.as_ref().submatrix(range.start % self.block, range.start, count, count);
        let (vectors, x) = (self.vectors.as_ref().get(top.., range), x.get_mut(top.., ..));
        let (mut overlaps, mut amounts) = room.as_mut().get_mut(..count, ..2 * columns).split_at_col_mut(columns);
        find_overlaps(cx, overlaps.as_mut(), vectors, x.as_ref(), top < self.block);
        match direction {
            Direction::Forward => product(cx, amounts.as_mut(), factor, overlaps.as_ref()),
            Direction::Adjoint => product(cx, amounts.as_mut(), factor.adjoint(), overlaps.as_ref()),
        }
        add_product(cx, x, -1.0, vectors, amounts.as_ref());
    }
}

/// Sets `overlaps` to `vectors† x`. The first block meets all of a matrix of low rank, so it sums in pieces.
fn find_overlaps<T: Element>(
    cx: &Context<'_>,
    mut overlaps: MatMut<'_, T>,
    vectors: MatRef<'_, T>,
    x: MatRef<'_, T>,
    is_first_block: bool,
) {
    let rows = x.nrows();
    let piece = if is_first_block { PRODUCT_PIECE.max(rows.isqrt()) } else { rows };
    for start in (0..rows).step_by(piece) {
        let (rows, accum) = (start..rows.min(start + piece), if start == 0 { Accum::Replace } else { Accum::Add });
        let (vectors, x) = (vectors.get(rows.clone(), ..), x.get(rows, ..));
        scaled_product(cx, overlaps.as_mut(), accum, T::from_f64(1.0), vectors.adjoint(), x);
    }
}

/// Writes the 1 at the head of one of `faer`'s vectors. It marks the lack of a reflection by an infinite `tau`.
fn complete<T: Element>(vector: &mut [T], head: usize, tau: f64) {
    if tau == f64::INFINITY {
        vector.fill(T::default());
    } else {
        vector[..head].fill(T::default());
        vector[head] = T::from_f64(1.0);
    }
}
