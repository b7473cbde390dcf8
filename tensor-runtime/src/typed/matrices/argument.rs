//! The argument of a factorisation as one slice, which is a copy only where the strides need one.

use super::Sides;
use crate::cpu::backend::Backend;
use crate::cpu::context::Context;
use crate::error::Fault;
use crate::executor::seam::Permute;
use crate::scalar::Scalar;
use crate::scalar::form::Form;
use crate::scalar::scale::One;
use crate::typed::Dense;
use crate::typed::formula::walk::spread;
use crate::typed::label::Labels;
use crate::typed::view::{Temporary, View};
use core::alloc::Layout;

/// Which of a matrix's two sides is the slower in memory.
#[derive(Clone, Copy, PartialEq)]
#[expect(missing_docs, reason = "the type's text covers them")]
pub enum Major {
    Rows,
    Columns,
}

/// Whether these extents and strides, from the slowest to the fastest, leave no gap.
fn is_dense(axes: impl DoubleEndedIterator<Item = (isize, isize)>) -> bool {
    let next = |span: isize, (extent, stride)| (extent == 1 || stride == span).then(|| span.checked_mul(extent))?;
    axes.rev().try_fold(1, next).is_some()
}

impl<'a, E: Backend> Dense<'a, E> {
    /// Calls `action` with the matrices of `view`, one after the other. `spare` has the labels of `sides`, in order.
    #[inline]
    pub fn with_matrices<T: Scalar, F: Form, L: Labels, B: Labels, R: Labels, C, Order: Labels, Out>(
        &self,
        view: &View<'_, T, F, L>,
        _: Sides<B, R, C>,
        mut spare: Temporary<'_, '_, Order>,
        action: impl FnOnce(&Context<'a>, &[F::Stored<T>], Major) -> Result<Out, Fault>,
    ) -> Result<Out, Fault> {
        let (order, dims) = (spare.labels, view.array.dims.as_ref());
        let (extents, len) = (order.extents(), super::count(order));
        let strides = spread::<L, Order>(&extents, |axis| (dims[axis].extent, dims[axis].stride));
        if len == 0 {
            return action(&self.context, &[], Major::Rows);
        }
        let axis = |place: usize| (extents.as_ref()[place], strides.as_ref()[place]);
        let (rows, columns) =
            (B::TAGS.len()..B::TAGS.len() + R::TAGS.len(), B::TAGS.len() + R::TAGS.len()..Order::TAGS.len());
        let (start, major) = if !F::IS_CONJ && is_dense((0..columns.end).map(axis)) {
            (view.array.start, Major::Rows)
        } else if !F::IS_CONJ && is_dense((0..rows.start).chain(columns).chain(rows).map(axis)) {
            (view.array.start, Major::Columns)
        } else {
            spare.slot().reserve(Layout::new::<F::Stored<T>>(), len)?;
            (self.permute(spare, One, view, order).array.start.cast(), Major::Rows)
        };
        // SAFETY: the view or its copy has `len` elements with no gap between them, and stays borrowed. A form stores the
        // same type as its unconjugated one.
        action(&self.context, unsafe { core::slice::from_raw_parts(start, len) }, major)
    }
}
