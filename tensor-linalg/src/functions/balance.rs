//! Scales rows and columns by powers of two, so that elimination neither overflows nor underflows.

use crate::element::Element;
use crate::scratch::Work;
use crate::wide::{exponent, narrow, shift, widen};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::MatRef;

/// The exponents to take out of a square matrix, to leave the largest element of each row and column near one.
pub(super) struct Balance {
    rows: Vec<i64>,
    columns: Vec<i64>,
}

impl Balance {
    pub fn of<T: Element>(a: MatRef<'_, T>) -> Self {
        let rows = largest_exponents(a, &vec![0; a.ncols()]);
        Self { columns: largest_exponents(a.transpose(), &rows), rows }
    }

    /// What is taken out of one element.
    pub fn exponent(&self, row: usize, column: usize) -> i64 {
        self.rows[row] + self.columns[column]
    }

    /// What is taken out of the determinant.
    pub fn total(&self) -> i64 {
        self.rows.iter().chain(&self.columns).sum()
    }

    pub fn apply<'a, T: Element>(&self, cx: &Context<'a>, a: MatRef<'_, T>) -> Result<Work<'a, T>, Fault> {
        let mut balanced = Work::copy_of(cx, a)?;
        for (column, elements) in balanced.as_mut().col_iter_mut().enumerate() {
            for (row, element) in elements.iter_mut().enumerate() {
                *element = narrow(shift(widen(*element), -self.exponent(row, column)));
            }
        }
        Ok(balanced)
    }
}

/// For each row, once `taken` is out of the columns. A row of zeros gets the least of the others: any more would
/// magnify the rounding errors of the cofactors that it makes zero.
fn largest_exponents<T: Element>(a: MatRef<'_, T>, taken: &[i64]) -> Vec<i64> {
    let remaining = |(&element, taken): (&T, &i64)| Some(exponent(widen(element))? - taken);
    let largest: Vec<_> = a.row_iter().map(|row| row.iter().zip(taken).filter_map(remaining).max()).collect();
    let least = largest.iter().flatten().min().copied().unwrap_or(0);
    largest.into_iter().map(|exponent| exponent.unwrap_or(least)).collect()
}
