//! Affine indices, ranges and groups: all are views, with one axis for each label.

use crate::array::shape::Dim;
use crate::error::{Checked, Fault, IndexFault, Site};
use crate::scalar::Scalar;
use crate::scalar::form::Form;
use crate::typed::element::StoredAs;
use crate::typed::label::Labels;
use crate::typed::view::{Destination, Operand, Strided, View, ViewMut};

/// What stands for one axis: a first position, and a step for each label.
#[derive(Clone, Copy)]
pub enum Index<Steps> {
    /// It must stay on the axis.
    Affine(isize, Steps),
    /// The axis is periodic.
    Wrap(isize, Steps),
    /// The same, and it must not come round to an element twice.
    WrapOnce(isize, Steps),
    /// The axis has zeros on both sides.
    Pad(isize, Steps),
    /// An array of integers gives the position.
    Gathered,
}

/// An array's spelling, and the index of each of its `R` axes in terms of the labels `L`.
pub struct Indices<L: Labels, const R: usize>(pub &'static str, pub [Index<L::Numbers>; R]);

/// The least and the greatest value of an index. No label is empty.
#[inline(always)]
pub(super) fn reach(first: isize, steps: &[isize], labels: &[Dim], site: Site) -> Result<[isize; 2], Fault> {
    let (mut ends, mut place) = ([first; 2], 0);
    while place < steps.len() {
        let end = &mut ends[usize::from(steps[place] > 0)];
        let moved = isize::try_from(labels[place].extent - 1).ok().and_then(|last| last.checked_mul(steps[place]));
        match moved.and_then(|moved| end.checked_add(moved)) {
            Some(moved) => *end = moved,
            None => return Err(Fault::Index(IndexFault::Overflow(site))),
        }
        place += 1;
    }
    Ok(ends)
}

/// The fault of an index that leaves its axis.
#[cold]
pub fn out_of_bounds(site: Site, index: i128, extent: usize) -> Fault {
    Fault::Index(IndexFault::OutOfBounds(site, index.into(), extent))
}

#[inline(always)]
pub(super) fn is_empty(labels: &[Dim]) -> bool {
    labels.iter().any(|label| label.extent == 0)
}

/// The offset and the dims of an array under its labels, with each axis whose index is not affine at position 0.
#[inline(always)]
pub fn under_labels<L: Labels, const R: usize>(
    axes: &[Dim; R],
    labels: L,
    Indices(spelling, indices): &Indices<L, R>,
) -> Result<(isize, L::Dims), Fault> {
    let (mut dims, mut offset, mut axis) = (labels.dims(), 0isize, 0);
    let span = dims.as_ref().iter().try_fold(1usize, |span, dim| span.checked_mul(dim.extent.max(1)));
    if span.is_none_or(|span| span > isize::MAX as usize) {
        return Err(Fault::ShapeTooLarge);
    }
    while axis < R && !is_empty(dims.as_ref()) {
        if let (Index::Affine(first, steps), Dim { extent, stride }) = (&indices[axis], axes[axis]) {
            let [least, most] = reach(*first, steps.as_ref(), dims.as_ref(), (spelling, axis))?;
            if least < 0 || most as usize >= extent {
                return Err(out_of_bounds((spelling, axis), if least < 0 { least } else { most } as i128, extent));
            }
            offset = offset.wrapping_add(first.wrapping_mul(stride));
            for (dim, step) in dims.as_mut().iter_mut().zip(steps.as_ref()).filter(|(dim, _)| dim.extent > 1) {
                dim.stride = dim.stride.wrapping_add(step.wrapping_mul(stride));
            }
        }
        axis += 1;
    }
    Ok((offset, dims))
}

#[inline(always)]
pub(super) fn place<X, L: Labels, const R: usize>(
    array: Strided<X, [Dim; R]>,
    labels: L,
    indices: &Indices<L, R>,
) -> Result<Strided<X, L::Dims>, Fault> {
    let (offset, dims) = under_labels(&array.dims, labels, indices)?;
    Ok(Strided { start: array.start.wrapping_offset(offset), dims })
}

#[inline(always)]
fn place_affine<X, L: Labels, const R: usize>(
    array: Strided<X, [Dim; R]>,
    labels: L,
    indices: &Indices<L, R>,
) -> Result<Strided<X, L::Dims>, Fault> {
    assert!(indices.1.iter().all(|index| matches!(index, Index::Affine(..))), "a view has affine indices");
    place(array, labels, indices)
}

/// Whether an index tells the labels that move it apart, as the digits of a number do.
#[inline(always)]
pub fn separates(steps: &[isize], labels: &[Dim]) -> bool {
    let moving = || steps.iter().zip(labels).enumerate().filter(|(_, (step, dim))| **step != 0 && dim.extent > 1);
    moving().all(|(place, (step, _))| {
        let finer =
            moving().filter(|&(other, (finer, _))| other != place && finer.unsigned_abs() <= step.unsigned_abs());
        let span = finer.map(|(_, (step, dim))| step.unsigned_abs().saturating_mul(dim.extent - 1));
        span.fold(0, usize::saturating_add) < step.unsigned_abs()
    })
}

/// Refuses affine indices that may name an element twice.
#[inline(always)]
pub fn check_once<L: Labels, const R: usize>(axes: &[Dim; R], labels: L, indices: &Indices<L, R>) -> Result<(), Fault> {
    let dims = labels.dims();
    let steps = |axis: usize| if let Index::Affine(_, steps) = &indices.1[axis] { steps.as_ref() } else { &[] };
    let is_told = |label: usize| {
        dims.as_ref()[label].extent == 1
            || (0..R).any(|axis| steps(axis)[label] != 0 && separates(steps(axis), dims.as_ref()))
    };
    if is_empty(dims.as_ref()) || (0..L::TAGS.len()).all(is_told) {
        return Ok(());
    }
    let is_stuck = |&axis: &usize| axes[axis].extent > 1 && steps(axis).iter().all(|&step| step == 0);
    Err(Fault::Index(IndexFault::Repeats((indices.0, (0..R).find(is_stuck).unwrap_or(0)))))
}

impl<'a, X: Scalar, Extents: Copy, const R: usize> Operand<'a, X, Extents, R> {
    /// The elements that affine indices name.
    #[inline(always)]
    pub fn window<T: Scalar, F: Form, L: Labels>(
        &self,
        _: StoredAs<T, F, X>,
        labels: L,
        indices: Indices<L, R>,
    ) -> Checked<View<'a, T, F, L>> {
        let array = Strided { start: self.start.cast_mut(), dims: self.dims }.cast();
        // SAFETY: every index stays on its axis, and `StoredAs` vouches for the type.
        Checked(place_affine(array, labels, &indices).map(|array| unsafe { View::new(array) }))
    }

    /// The same, if the indices are labels and groups. Only other executors need the labels on each axis.
    #[inline(always)]
    pub fn grouped<T: Scalar, F: Form, L: Labels>(
        &self,
        form: StoredAs<T, F, X>,
        labels: L,
        indices: Indices<L, R>,
        _: &[&[usize]],
    ) -> Checked<View<'a, T, F, L>> {
        self.window(form, labels, indices)
    }
}

impl<'a, X: Scalar, Extents: Copy, const R: usize> Destination<'a, X, Extents, R> {
    /// As [`Operand::grouped`].
    #[inline(always)]
    pub fn grouped<T: Scalar, F: Form, L: Labels>(
        self,
        form: StoredAs<T, F, X>,
        labels: L,
        indices: Indices<L, R>,
        _: &[&[usize]],
    ) -> Checked<ViewMut<'a, T, F, L>> {
        self.window(form, labels, indices)
    }

    /// The elements that affine indices name, if they name each once.
    #[inline(always)]
    pub fn window<T: Scalar, F: Form, L: Labels>(
        self,
        _: StoredAs<T, F, X>,
        labels: L,
        indices: Indices<L, R>,
    ) -> Checked<ViewMut<'a, T, F, L>> {
        let array = place_affine(Strided { start: self.start, dims: self.dims }.cast(), labels, &indices);
        // SAFETY: as for an operand, and each label can be told from the position on some axis.
        Checked(
            array.and_then(|array| check_once(&self.dims, labels, &indices).map(|()| unsafe { ViewMut::new(array) })),
        )
    }
}
