//! How a step reaches the elements of one array.

use super::{Positions, Type};
use einsmith_runtime::cpu::map::edge::Edge;
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Home {
    /// The address at this place among those that a run is given.
    Bound(usize),
    Temporary(usize),
    /// The scalar at this place among those that a run is given.
    Value(usize),
    /// Each element is its own offset.
    Counter,
}

/// How far an offset or an index moves with each label. None of them is zero.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Strides(SmallVec<[(usize, isize); 4]>);

impl Strides {
    /// Those of an array whose axes have these labels and extents, slowest first. Its size fits `isize`.
    pub fn row_major(axes: impl DoubleEndedIterator<Item = (usize, usize)>) -> Self {
        let mut span = 1isize;
        let mut stride = |extent: usize| {
            let stride = span;
            span = span.wrapping_mul(extent as isize);
            stride
        };
        axes.rev().filter(|axis| axis.1 != 1).map(|(label, extent)| (label, stride(extent))).collect()
    }

    pub fn of(&self, label: usize) -> isize {
        self.0.iter().find(|own| own.0 == label).map_or(0, |own| own.1)
    }

    pub fn remove(&mut self, label: usize) {
        self.0.retain(|own| own.0 != label);
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, isize)> {
        self.0.iter().copied()
    }

    /// The offset where each label has the value that `at` gives.
    pub fn offset(&self, at: &dyn Fn(usize) -> usize) -> isize {
        self.iter().fold(0, |sum, (label, stride)| sum.wrapping_add(stride.wrapping_mul(at(label) as isize)))
    }
}

/// A label that repeats walks a diagonal.
impl FromIterator<(usize, isize)> for Strides {
    fn from_iter<I: IntoIterator<Item = (usize, isize)>>(strides: I) -> Self {
        let mut own = Self::default();
        for (label, stride) in strides {
            match own.0.iter_mut().find(|known| known.0 == label) {
                Some(known) => known.1 = known.1.wrapping_add(stride),
                None => own.0.push((label, stride)),
            }
        }
        own.0.retain(|own| own.1 != 0);
        own
    }
}

/// An axis whose positions come from an array.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Gather {
    pub positions: Access,
    /// Only a scatter needs them on the host, and with the offset at which `positions` starts.
    pub known: Option<(Positions, isize)>,
    pub extent: usize,
    pub stride: isize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    pub home: Home,
    pub element: Type,
    pub is_conjugated: bool,
    /// The offset where all labels are zero.
    pub shift: isize,
    pub strides: Strides,
    pub edges: Vec<Edge<Strides>>,
    pub gathers: Vec<Gather>,
}

impl Access {
    pub fn new(home: Home, element: Type, strides: Strides) -> Self {
        Self { home, element, is_conjugated: false, shift: 0, strides, edges: Vec::new(), gathers: Vec::new() }
    }

    pub fn is_array(&self) -> bool {
        matches!(self.home, Home::Bound(_) | Home::Temporary(_))
    }

    /// Whether it is an array that its strides say all about.
    pub fn is_view(&self) -> bool {
        self.is_array() && self.edges.is_empty() && self.gathers.is_empty()
    }

    pub fn moves_with(&self, label: usize) -> bool {
        self.strides.of(label) != 0
            || self.edges.iter().any(|edge| edge.steps.of(label) != 0)
            || self.gathers.iter().any(|gather| gather.positions.moves_with(label))
    }

    /// About how many elements apart its neighbours along `label` lie.
    pub fn distance(&self, label: usize) -> usize {
        let edges = self.edges.iter().map(|edge| edge.steps.of(label).saturating_mul(edge.stride));
        let gathers =
            self.gathers.iter().filter(|gather| gather.positions.moves_with(label)).map(|gather| gather.stride);
        edges.chain(gathers).chain([self.strides.of(label)]).map(isize::unsigned_abs).fold(0, usize::saturating_add)
    }

    pub fn each<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        self.gathers.iter().for_each(|gather| gather.positions.each(visit));
    }

    pub fn each_mut(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        visit(self);
        self.gathers.iter_mut().for_each(|gather| gather.positions.each_mut(visit));
    }

    /// Its offset at a point, unless that is beyond a padded edge. The positions of its gathers are known.
    pub fn offset(&self, at: &dyn Fn(usize) -> usize) -> Option<isize> {
        let mut offset = self.shift.wrapping_add(self.strides.offset(at));
        for edge in &self.edges {
            offset = offset
                .wrapping_add(edge.place(edge.first.wrapping_add(edge.steps.offset(at)))?.wrapping_mul(edge.stride));
        }
        let gathered = |gather: &Gather| (gather.position(at) as isize).wrapping_mul(gather.stride);
        Some(self.gathers.iter().map(gathered).fold(offset, isize::wrapping_add))
    }
}

impl Gather {
    /// The position at a point. Beyond a padded edge of its own array it is zero.
    pub fn position(&self, at: &dyn Fn(usize) -> usize) -> i128 {
        let (known, start) = self.known.as_ref().expect("its positions are on the host");
        self.positions.offset(at).map_or(0, |offset| known.get((start + offset) as usize))
    }
}
