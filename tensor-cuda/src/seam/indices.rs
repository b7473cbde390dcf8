//! Indices that are more than a label. Their checks are those of dense arrays.

use super::arrays::{Destination, Opened, Operand};
use super::views::{Read, View, ViewMut};
use crate::Result;
use crate::program::Strides;
use crate::queue::{Place, check_positions};
use einsmith_runtime::array::shape::Dim;
use einsmith_runtime::cpu::map::edge::Edge;
use einsmith_runtime::error::{Checked, Error};
use einsmith_runtime::typed::element::StoredAs;
use einsmith_runtime::typed::formula::indexed::{Edges, edges};
use einsmith_runtime::typed::formula::lookup::{Integer, Lookup};
use einsmith_runtime::typed::formula::window::{Index, Indices, check_once, separates, under_labels};
use einsmith_runtime::typed::label::Labels;
use einsmith_runtime::typed::view::unchecked_labels;

/// The indices of a view that its strides cannot stand for.
pub trait Indexing: Copy {
    fn add_to<'p>(&'p self, place: &mut Place<'p>);
}

impl Indexing for () {
    fn add_to<'p>(&'p self, _: &mut Place<'p>) {}
}

impl<First: Indexing, Second: Indexing> Indexing for (First, Second) {
    fn add_to<'p>(&'p self, place: &mut Place<'p>) {
        self.0.add_to(place);
        self.1.add_to(place);
    }
}

/// Positions that lie on this axis.
#[derive(Clone, Copy)]
pub struct Gathered<P>(P, Dim);

impl<P: Read + Copy> Indexing for Gathered<P> {
    fn add_to<'p>(&'p self, place: &mut Place<'p>) {
        place.gathers.push((self.0.place(), self.1));
    }
}

/// The axes that wrap or are padded, and a bit for each label along which the array may come back to an element.
#[derive(Clone, Copy)]
pub struct Edged<Steps, const E: usize>([Edge<Steps>; E], u64);

impl<Steps: AsRef<[isize]> + Copy, const E: usize> Indexing for Edged<Steps, E> {
    fn add_to<'p>(&'p self, place: &mut Place<'p>) {
        let moving =
            || place.axes.iter().enumerate().filter(|(_, axis)| axis.1.extent != 1).map(|(at, axis)| (at, axis.0));
        let steps =
            |edge: &Edge<Steps>| Strides::from_iter(moving().map(|(at, label)| (label, edge.steps.as_ref()[at])));
        place.edges = self.0.iter().map(|edge| edge.with_steps(steps(edge))).collect();
        place.scattered = moving().filter(|(at, _)| self.1 >> at & 1 == 1).map(|axis| axis.1).collect();
    }
}

/// Lookups in pairs of pairs.
pub trait Lookups {
    type Checked: Indexing;

    /// Checks every position against its axis, and takes that axis, which must be gathered, out of `indices`.
    fn check<S>(self, spelling: &'static str, axes: &[Dim], indices: &mut [Option<Index<S>>]) -> Result<Self::Checked>;
}

impl Lookups for () {
    type Checked = ();

    fn check<S>(self, _: &'static str, _: &[Dim], _: &mut [Option<Index<S>>]) -> Result<()> {
        Ok(())
    }
}

impl<First: Lookups, Second: Lookups> Lookups for (First, Second) {
    type Checked = (First::Checked, Second::Checked);

    fn check<S>(self, spelling: &'static str, axes: &[Dim], indices: &mut [Option<Index<S>>]) -> Result<Self::Checked> {
        Ok((self.0.check(spelling, axes, indices)?, self.1.check(spelling, axes, indices)?))
    }
}

impl<P: Read<Element: Integer> + Copy> Lookups for Lookup<P> {
    type Checked = Gathered<P>;

    fn check<S>(self, spelling: &'static str, axes: &[Dim], indices: &mut [Option<Index<S>>]) -> Result<Gathered<P>> {
        let Self(axis, positions) = self;
        assert!(matches!(indices[axis].take(), Some(Index::Gathered)), "a lookup is for a gathered axis");
        check_positions(&positions.place(), axes[axis], (spelling, axis)).map(|()| Gathered(positions, axes[axis]))
    }
}

/// A bit for each of the labels, which have these `dims`, that an element does not tell.
fn scattered<S: AsRef<[isize]>>(
    axes: &[Dim],
    indices: &[Index<S>],
    dims: &[Dim],
    is_gathered: &dyn Fn(usize) -> bool,
) -> u64 {
    let bits = |is_set: &dyn Fn(usize) -> bool| {
        (0..dims.len()).fold(0u64, |bits, label| bits | u64::from(is_set(label)) << label)
    };
    let (mut told, mut untold, mut edges) = (0, bits(is_gathered), Vec::new());
    for (axis, index) in axes.iter().zip(indices) {
        let (Index::Affine(_, steps) | Index::Wrap(_, steps) | Index::WrapOnce(_, steps) | Index::Pad(_, steps)) =
            index
        else {
            continue;
        };
        let (steps, moving) = (steps.as_ref(), bits(&|label| steps.as_ref()[label] != 0 && dims[label].extent > 1));
        let spans =
            steps.iter().zip(dims).map(|(step, dim)| step.unsigned_abs().saturating_mul(dim.extent.saturating_sub(1)));
        let comes_round = matches!(index, Index::Wrap(..)) && spans.fold(0, usize::saturating_add) >= axis.extent;
        *(if separates(steps, dims) && !comes_round { &mut told } else { &mut untold }) |= moving;
        edges.extend((!matches!(index, Index::Affine(..))).then_some(moving));
    }
    untold |= bits(&|_| true) & !told;
    // Where an edge leads depends on all its labels together.
    while let Some(edge) = edges.iter().find(|&&edge| edge & untold != 0 && edge & !untold != 0) {
        untold |= edge;
    }
    untold
}

type Indexed<'a, T, F, L, G, const E: usize> =
    View<'a, T, F, L, (Edged<<L as Labels>::Numbers, E>, <G as Lookups>::Checked)>;

impl<'a, X, Extents, const R: usize, const IS_WRITTEN: bool> Opened<'a, X, Extents, R, IS_WRITTEN> {
    fn affine<T, F, L: Labels>(&self, labels: L, indices: &Indices<L, R>) -> Checked<View<'a, T, F, L>> {
        assert!(indices.1.iter().all(|index| matches!(index, Index::Affine(..))), "a view has affine indices");
        Checked(
            under_labels(&self.dims, labels, indices)
                .map(|(offset, dims)| View::new(self.memory, self.offset.wrapping_add(offset), dims, ())),
        )
    }

    fn any<T, F, L: Labels, G: Lookups, const E: usize>(
        &self,
        labels: L,
        indices: Indices<L, R>,
        lookups: G,
    ) -> Result<Indexed<'a, T, F, L, G, E>> {
        let ((offset, dims), mut left) = (under_labels(&self.dims, labels, &indices)?, indices.1.map(Some));
        let gathers = lookups.check(indices.0, &self.dims, &mut left)?;
        let edges = edges::<L, R, E>(&self.dims, dims.as_ref(), indices.0, left)?;
        let mut positions = Place::value(super::views::value(0u8));
        gathers.add_to(&mut positions);
        let own = |&(label, dim): &(usize, Dim)| {
            dim.extent == 1 || L::IDS.iter().zip(dims.as_ref()).any(|own| (*own.0, own.1.extent) == (label, dim.extent))
        };
        if !positions.gathers.iter().all(|gather| gather.0.axes.iter().all(own)) {
            unchecked_labels();
        }
        let is_gathered = |label: usize| positions.gathers.iter().any(|gather| gather.0.has(L::IDS[label]));
        let scattered = scattered(&self.dims, &indices.1, dims.as_ref(), &is_gathered);
        Ok(View::new(self.memory, self.offset.wrapping_add(offset), dims, (Edged(edges, scattered), gathers)))
    }
}

impl<'a, X, Extents, const R: usize> Operand<'a, X, Extents, R> {
    pub fn window<T, F, L: Labels>(
        &self,
        _: StoredAs<T, F, X>,
        labels: L,
        indices: Indices<L, R>,
    ) -> Checked<View<'a, T, F, L>> {
        self.affine(labels, &indices)
    }

    pub fn grouped<T, F, L: Labels>(
        &self,
        form: StoredAs<T, F, X>,
        labels: L,
        indices: Indices<L, R>,
        _: &[&[usize]],
    ) -> Checked<View<'a, T, F, L>> {
        self.window(form, labels, indices)
    }

    pub fn indexed<T, F, L: Labels, G: Lookups, const E: usize>(
        &self,
        _: StoredAs<T, F, X>,
        labels: L,
        indices: Indices<L, R>,
        _: Edges<E>,
        lookups: G,
    ) -> Checked<Indexed<'a, T, F, L, G, E>, Error> {
        Checked(self.any(labels, indices, lookups))
    }
}

impl<'a, X, Extents, const R: usize> Destination<'a, X, Extents, R> {
    pub fn window<T, F, L: Labels>(
        self,
        _: StoredAs<T, F, X>,
        labels: L,
        indices: Indices<L, R>,
    ) -> Checked<ViewMut<'a, T, F, L>> {
        Checked(
            self.affine(labels, &indices)
                .0
                .and_then(|view| check_once(&self.dims, labels, &indices).map(|()| ViewMut(view))),
        )
    }

    pub fn grouped<T, F, L: Labels>(
        self,
        form: StoredAs<T, F, X>,
        labels: L,
        indices: Indices<L, R>,
        _: &[&[usize]],
    ) -> Checked<ViewMut<'a, T, F, L>> {
        self.window(form, labels, indices)
    }

    #[expect(clippy::type_complexity, reason = "it is that of an operand, to write")]
    pub fn indexed<T, F, L: Labels, G: Lookups, const E: usize>(
        self,
        _: StoredAs<T, F, X>,
        labels: L,
        indices: Indices<L, R>,
        _: Edges<E>,
        lookups: G,
    ) -> Checked<ViewMut<'a, T, F, L, (Edged<L::Numbers, E>, G::Checked)>, Error> {
        Checked(self.any(labels, indices, lookups).map(ViewMut))
    }
}
