//! Arrays under indices that no view can stand for: wrapped, padded, gathered, or naming an element twice.

use super::lookup::{Gathers, Integer, Lookups, Positions};
use super::walk::{ArrayWalk, Input, spread};
use super::window::{Index, Indices, is_empty, out_of_bounds, place, reach, separates};
use crate::array::extent::Extent;
use crate::array::shape::Dim;
use crate::cpu::map::edge::{Beyond, Edge};
use crate::error::{Checked, Fault, IndexFault};
use crate::executor::binding::Layout;
use crate::scalar::Scalar;
use crate::scalar::form::{Form, Plain};
use crate::sealed::Sealed;
use crate::typed::blocks::{Block, Cut};
use crate::typed::element::{HasElement, StoredAs};
use crate::typed::label::Labels;
use crate::typed::like::HasForm;
use crate::typed::number::Number;
use crate::typed::view::{Destination, Operand, Strided, View};
use core::marker::PhantomData;

/// The number of an array's axes that wrap or are padded.
pub struct Edges<const E: usize>;

/// A shared borrow of an array with the labels `L`, `E` edges, and the gathered axes `G`.
///
/// Invariant: at each point of the labels, either some padded index is off its axis, or the strides, the edges and the
/// gathered axes together give the offset of an element.
#[derive(Clone, Copy)]
pub struct Indexed<'a, T: Scalar, F: Form, L: Labels, G, const E: usize> {
    array: Strided<F::Stored<T>, L::Dims>,
    edges: [Edge<L::Numbers>; E],
    gathers: G,
    borrow: PhantomData<&'a T>,
}

// SAFETY: it is a shared borrow of elements that are `Sync`.
unsafe impl<T: Scalar, F: Form, L: Labels, G: Sync, const E: usize> Sync for Indexed<'_, T, F, L, G, E> {}

/// The same, as an exclusive borrow. Two points may name one element.
pub struct IndexedMut<'a, T: Scalar, F: Form, L: Labels, G, const E: usize>(pub(super) Indexed<'a, T, F, L, G, E>);

/// The axes that wrap or are padded, under labels with these `dims`. The index of a gathered axis has been taken out.
#[inline(always)]
pub fn edges<L: Labels, const R: usize, const E: usize>(
    axes: &[Dim; R],
    dims: &[Dim],
    spelling: &'static str,
    indices: [Option<Index<L::Numbers>>; R],
) -> Result<[Edge<L::Numbers>; E], Fault> {
    let unset = Edge { beyond: Beyond::Pad, first: 0, steps: L::ZEROS, extent: 0, stride: 0 };
    let (mut edges, mut count) = ([unset; E], 0);
    for (axis, index) in indices.into_iter().enumerate() {
        let (Dim { extent, stride }, site) = (axes[axis], (spelling, axis));
        let (beyond, first, steps) = match index {
            Some(Index::Wrap(first, steps) | Index::WrapOnce(first, steps)) => (Beyond::Wrap, first, steps),
            Some(Index::Pad(first, steps)) => (Beyond::Pad, first, steps),
            Some(Index::Gathered) => panic!("a gathered axis has no lookup"),
            Some(Index::Affine(..)) | None => continue,
        };
        if !is_empty(dims) {
            let [least, most] = reach(first, steps.as_ref(), dims, site)?;
            if beyond == Beyond::Wrap && extent == 0 {
                return Err(out_of_bounds(site, first as i128, extent));
            }
            if matches!(index, Some(Index::WrapOnce(..)))
                && (most.abs_diff(least) >= extent || !separates(steps.as_ref(), dims))
            {
                return Err(Fault::Index(IndexFault::Repeats(site)));
            }
        }
        (edges[count], count) = (Edge { beyond, first, steps, extent: extent as isize, stride }, count + 1);
    }
    Ok(edges)
}

impl<'a, T: Scalar, F: Form, L: Labels, G: Gathers, const E: usize> Indexed<'a, T, F, L, G, E> {
    /// # Safety
    /// `array` must meet the contract of [`Array`](crate::array::Array) for `'a`.
    #[inline(always)]
    unsafe fn new<const R: usize>(
        array: Strided<F::Stored<T>, [Dim; R]>,
        labels: L,
        indices: Indices<L, R>,
        lookups: impl Lookups<Checked = G>,
    ) -> Result<Self, Fault> {
        let (placed, mut left) = (place(array, labels, &indices)?, indices.1.map(Some));
        let gathers = lookups.check(indices.0, &array.dims, &mut left)?;
        let edges = edges::<L, R, E>(&array.dims, placed.dims.as_ref(), indices.0, left)?;
        Ok(Self { array: placed, edges, gathers, borrow: PhantomData })
    }

    /// The same elements, conjugated as they are read.
    #[inline(always)]
    pub fn conj(&self) -> Indexed<'a, T, F::Conjugate, L, G, E> {
        Indexed { array: self.array.cast(), edges: self.edges, gathers: self.gathers, borrow: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn layout(&self) -> Layout<'_> {
        Layout { labels: L::IDS, dims: self.array.dims.as_ref() }
    }
}

impl<'a, X: Scalar, Extents: Copy, const R: usize> Operand<'a, X, Extents, R> {
    /// The elements that any indices name.
    #[inline(always)]
    pub fn indexed<T: Scalar, F: Form, L: Labels, G: Lookups, const E: usize>(
        &self,
        _: StoredAs<T, F, X>,
        labels: L,
        indices: Indices<L, R>,
        _: Edges<E>,
        lookups: G,
    ) -> Checked<Indexed<'a, T, F, L, G::Checked, E>> {
        let array = Strided { start: self.start.cast_mut(), dims: self.dims }.cast();
        // SAFETY: `Array` vouches for the elements, and `StoredAs` for their type.
        Checked(unsafe { Indexed::new(array, labels, indices, lookups) })
    }
}

impl<'a, X: Scalar, Extents: Copy, const R: usize> Destination<'a, X, Extents, R> {
    /// The elements that any indices name.
    #[inline(always)]
    pub fn indexed<T: Scalar, F: Form, L: Labels, G: Lookups, const E: usize>(
        self,
        _: StoredAs<T, F, X>,
        labels: L,
        indices: Indices<L, R>,
        _: Edges<E>,
        lookups: G,
    ) -> Checked<IndexedMut<'a, T, F, L, G::Checked, E>> {
        let array = Strided { start: self.start, dims: self.dims }.cast();
        // SAFETY: `ArrayMut` vouches for the elements, and `StoredAs` for their type.
        Checked(unsafe { Indexed::new(array, labels, indices, lookups) }.map(IndexedMut))
    }
}

impl<T: Scalar, F: Form, L: Labels, G, const E: usize> Sealed for Indexed<'_, T, F, L, G, E> {}

impl<T: Scalar, F: Form, L: Labels, G, const E: usize> HasElement for Indexed<'_, T, F, L, G, E> {
    type Element = F::Stored<T>;
}

impl<T: Scalar, F: Form, L: Labels, G, const E: usize> HasForm for Indexed<'_, T, F, L, G, E> {
    type Form = F;
}

impl<T: Scalar, F: Form, A: Labels, G: Gathers, const E: usize> Input for Indexed<'_, T, F, A, G, E> {
    type Value = Number<T, F::Unconjugated>;
    type Walk<L: Labels> = ArrayWalk<T, F, L, G::Offsets<L>, E>;

    #[inline(always)]
    fn bind<L: Labels>(self, extents: &L::Numbers) -> Self::Walk<L> {
        let dims = self.array.dims.as_ref();
        let edges = self.edges.map(
            #[inline(always)]
            |edge| {
                edge.with_steps(spread::<A, L>(
                    extents,
                    #[inline(always)]
                    |axis| (dims[axis].extent, edge.steps.as_ref()[axis]),
                ))
            },
        );
        ArrayWalk::new::<A>(extents, self.array, edges, self.gathers.bind::<L>(extents))
    }
}

impl<T: Scalar, F: Form, L: Labels, G: Gathers, const E: usize> Cut for Indexed<'_, T, F, L, G, E> {
    #[inline(always)]
    fn cut<const ID: usize, X: Extent>(mut self, block: Block<ID, X>) -> Self {
        self.array.start = self.array.start.wrapping_offset(block.cut::<L>(&mut self.array.dims));
        for edge in &mut self.edges {
            let steps = edge.steps.as_ref().iter().zip(L::IDS).filter(|&(_, &id)| id == ID);
            edge.first = steps
                .fold(edge.first, |first, (step, _)| first.wrapping_add(step.wrapping_mul(block.first() as isize)));
        }
        Self { gathers: self.gathers.cut(block), ..self }
    }
}

impl<I: Integer, L: Labels, G: Gathers, const E: usize> Positions for Indexed<'_, I, Plain, L, G, E> {
    type Integer = I;
    type Labels = L;

    #[inline(always)]
    fn dims(&self) -> L::Dims {
        self.array.dims
    }
}

impl<I: Integer, L: Labels> Positions for View<'_, I, Plain, L> {
    type Integer = I;
    type Labels = L;

    #[inline(always)]
    fn dims(&self) -> L::Dims {
        self.array.dims
    }

    #[inline(always)]
    fn as_slice(&self) -> Option<&[I]> {
        let inner = |len: usize, dim: &Dim| (dim.extent == 1 || dim.stride as usize == len).then(|| len * dim.extent);
        let len = self.array.dims.as_ref().iter().rev().try_fold(1, inner).filter(|&len| len > 0)?;
        // SAFETY: with these strides, the view's elements are exactly those of the slice.
        Some(unsafe { core::slice::from_raw_parts(self.array.start, len) })
    }
}
