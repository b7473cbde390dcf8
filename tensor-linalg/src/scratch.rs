//! Work matrices and `faer`'s stack, from the statement's scratch.

use crate::element::Element;
use crate::product::copy;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use einsmith_runtime::executor::matrix::lease_bytes;
use faer::dyn_stack::{MemStack, StackReq};
use faer::{MatMut, MatRef};

pub(crate) use einsmith_runtime::executor::matrix::{Leased, lease_zeros};

const LINE_BYTES: usize = 64;

/// Columns that lie a multiple of this apart compete for a few sets of the cache.
const ALIASING_BYTES: usize = 512;

/// A column-major matrix in scratch.
pub(crate) struct Work<'a, T> {
    elements: Leased<'a, T>,
    rows: usize,
    columns: usize,
    stride: usize,
}

impl<'a, T: Element> Work<'a, T> {
    pub fn zeros(cx: &Context<'a>, rows: usize, columns: usize) -> Result<Self, Fault> {
        let line = LINE_BYTES / size_of::<T>();
        let mut stride = if rows < line { rows } else { rows.next_multiple_of(line) };
        if stride.is_multiple_of(ALIASING_BYTES / size_of::<T>()) && rows > 0 {
            stride += line;
        }
        Ok(Self { elements: lease_zeros(cx, stride.saturating_mul(columns))?, rows, columns, stride })
    }

    pub fn copy_of(cx: &Context<'a>, matrix: MatRef<'_, T>) -> Result<Self, Fault> {
        let mut work = Self::zeros(cx, matrix.nrows(), matrix.ncols())?;
        copy(cx, work.as_mut(), matrix);
        Ok(work)
    }

    pub fn column(&self, index: usize) -> &[T] {
        &self.elements[index * self.stride..][..self.rows]
    }

    pub fn column_mut(&mut self, index: usize) -> &mut [T] {
        &mut self.elements[index * self.stride..][..self.rows]
    }

    /// Forgets all columns but the first `count`.
    pub fn keep_columns(&mut self, count: usize) {
        self.columns = self.columns.min(count);
    }

    pub fn as_ref(&self) -> MatRef<'_, T> {
        MatRef::from_column_major_slice_with_stride(&self.elements, self.rows, self.columns, self.stride)
    }

    pub fn as_mut(&mut self) -> MatMut<'_, T> {
        MatMut::from_column_major_slice_with_stride_mut(&mut self.elements, self.rows, self.columns, self.stride)
    }
}

/// Calls `action` with a stack that meets `need`.
pub(crate) fn with_stack<R>(
    cx: &Context<'_>,
    need: StackReq,
    action: impl FnOnce(&mut MemStack) -> R,
) -> Result<R, Fault> {
    let bytes = need.layout().map_or(usize::MAX, |layout| layout.size().saturating_add(layout.align()));
    Ok(action(MemStack::new(&mut lease_bytes(cx, bytes)?)))
}
