//! Plain loops over all elements of an array of any rank.

use super::shape::Dim;
use super::{Array, ArrayMut};
use alloc::vec::Vec;

pub(super) fn dims<A: Array + ?Sized>(array: &A) -> Vec<Dim> {
    (0..array.rank()).map(|axis| Dim::of(array, axis)).collect()
}

/// Visits the offsets of each element in two arrays with equal extents, in row-major order.
pub(super) fn visit_offsets(dims: [&[Dim]; 2], starts: [isize; 2], visit: &mut impl FnMut([isize; 2])) {
    let ([first, first_rest @ ..], [second, second_rest @ ..]) = (dims[0], dims[1]) else { return visit(starts) };
    if first_rest.iter().any(|dim| dim.extent == 0) {
        return;
    }
    let offsets =
        (0..first.extent as isize).map(|index| [starts[0] + index * first.stride, starts[1] + index * second.stride]);
    if first_rest.is_empty() {
        offsets.for_each(visit);
    } else {
        offsets.for_each(|starts| visit_offsets([first_rest, second_rest], starts, visit));
    }
}

/// Replaces each element of `target` by `combine` of it and that of `source`, unless their extents differ.
#[must_use]
pub(crate) fn combine<A: ArrayMut + ?Sized>(
    target: &mut A,
    source: &A,
    combine: impl Fn(A::Element, A::Element) -> A::Element,
) -> bool {
    let (to, from) = (dims(target), dims(source));
    let is_alike = to.iter().map(|dim| dim.extent).eq(from.iter().map(|dim| dim.extent));
    if is_alike {
        let (target, source) = (target.as_mut_ptr(), source.as_ptr());
        // SAFETY: each offset is that of an element, and the borrows keep the arrays apart.
        visit_offsets([&to, &from], [0; 2], &mut |[to, from]| unsafe {
            *target.offset(to) = combine(*target.offset(to), *source.offset(from));
        });
    }
    is_alike
}
