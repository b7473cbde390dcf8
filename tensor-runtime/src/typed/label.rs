//! Labels as types: a number that tells them apart, and an extent.

use crate::array::extent::{Agree, Extent, Fixed, Measure};
use crate::array::shape::{Dim, Shape};
use crate::array::tuples::for_each_rank;
use crate::error::{Checked, Sites};
use crate::sealed::Sealed;

/// The label numbered `ID` in its statement.
#[derive(Clone, Copy, Debug)]
pub struct Label<const ID: usize, E>(pub E);

/// What a label's type says.
#[derive(Clone, Copy, Debug)]
pub struct Tag {
    pub(super) id: usize,
    pub(super) fixed: Option<usize>,
}

impl Tag {
    pub(super) const fn is_position(self) -> bool {
        self.id == usize::MAX && matches!(self.fixed, Some(1))
    }
}

/// One bit for each axis that has the label `id`.
#[inline]
pub(super) const fn axes_with(tags: &[Tag], id: usize) -> u64 {
    let (mut axis, mut axes) = (0, 0);
    while axis < tags.len() {
        axes |= ((tags[axis].id == id) as u64) << axis;
        axis += 1;
    }
    axes
}

/// Stands in the place of a position: an axis cut down to one element, which no loop walks.
pub const POSITION: Label<{ usize::MAX }, Fixed<1>> = Label(Fixed);

/// A label with the extent of its first axis.
#[inline(always)]
pub fn label<const ID: usize, E>(extent: E) -> Label<ID, E> {
    Label(extent)
}

impl<const ID: usize, E: Measure> Label<ID, E> {
    /// Checks the extent of another axis with this label.
    #[inline(always)]
    pub fn agree<Other>(self, other: Other, sites: &'static Sites) -> Checked<Label<ID, E::Both>>
    where
        E: Agree<Other>,
    {
        Checked(match self.0.agree(other, sites).0 {
            Ok(both) => Ok(Label(both)),
            Err(fault) => Err(fault),
        })
    }

    /// Whether the extent is zero, so that the steps which sum over it are skipped.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        E::MAY_SKIP && self.0.measure() == 0
    }

    /// Another label with this extent.
    #[inline(always)]
    pub fn numbered<const OTHER: usize>(self) -> Label<OTHER, E> {
        Label(self.0)
    }

    /// The extent.
    #[inline(always)]
    pub fn extent(self) -> usize {
        self.0.measure()
    }

    /// The number and the extent.
    #[inline(always)]
    pub fn entry(self) -> (usize, usize) {
        (ID, self.0.measure())
    }
}

/// Any [`Label`].
pub trait AnyLabel: Sealed + Copy + Send + Sync + 'static {
    /// The type of its extent.
    type Extent: Extent;
    /// Its number and fixed extent.
    const TAG: Tag;

    /// The extent.
    fn get(self) -> usize;
}

impl<const ID: usize, E> Sealed for Label<ID, E> {}

impl<const ID: usize, E: Extent> AnyLabel for Label<ID, E> {
    type Extent = E;
    const TAG: Tag = Tag { id: ID, fixed: E::FIXED };

    #[inline(always)]
    fn get(self) -> usize {
        self.0.get()
    }
}

/// A tuple of labels.
pub trait Labels: Sealed + Copy + Send + Sync + 'static {
    /// One [`Dim`] for each label.
    type Dims: Copy + Send + Sync + AsRef<[Dim]> + AsMut<[Dim]>;
    /// One number for each label: a point of their loops, or a step along each.
    type Numbers: Copy + Send + Sync + AsRef<[isize]> + AsMut<[isize]>;
    /// The tuple of their extents' types.
    type Shape: Shape;
    /// The first label, or [`POSITION`]'s type if there is none.
    type Head: AnyLabel;
    /// The other labels.
    type Tail: Labels;

    /// What each label's type says.
    const TAGS: &'static [Tag];
    /// Each label's number.
    const IDS: &'static [usize];
    /// Zero for each label.
    const ZEROS: Self::Numbers;
    /// The number of run-time extents.
    const RUN_TIME: usize = summary(Self::TAGS).0;
    /// The product of the fixed extents, saturated.
    const FIXED_WORK: usize = summary(Self::TAGS).1;

    /// The extents, with zero strides.
    fn dims(self) -> Self::Dims;

    /// The extents. One beyond `isize` turns negative.
    fn extents(self) -> Self::Numbers;

    /// Whether `dims` has these extents.
    fn fit(self, dims: &Self::Dims) -> bool;
}

/// The number of run-time extents, and the product of the fixed ones.
pub(super) const fn summary(mut tags: &[Tag]) -> (usize, usize) {
    let (mut run_time, mut work) = (0, 1usize);
    while let [tag, rest @ ..] = tags {
        match tag.fixed {
            Some(extent) => work = work.saturating_mul(extent),
            None => run_time += 1,
        }
        tags = rest;
    }
    (run_time, work)
}

impl Labels for () {
    type Dims = [Dim; 0];
    type Numbers = [isize; 0];
    type Shape = ();
    type Head = Label<{ usize::MAX }, Fixed<1>>;
    type Tail = ();
    const TAGS: &'static [Tag] = &[];
    const IDS: &'static [usize] = &[];
    const ZEROS: [isize; 0] = [];

    #[inline(always)]
    fn extents(self) -> [isize; 0] {
        []
    }
    #[inline(always)]
    fn dims(self) -> [Dim; 0] {
        []
    }
    #[inline(always)]
    fn fit(self, _: &[Dim; 0]) -> bool {
        true
    }
}

macro_rules! tuple_labels {
    ($rank:tt; 0 $head:ident, $($index:tt $name:ident,)*) => {
        impl<$head: AnyLabel, $($name: AnyLabel),*> Labels for ($head, $($name,)*) {
            type Dims = [Dim; $rank];
            type Numbers = [isize; $rank];
            type Shape = ($head::Extent, $($name::Extent,)*);
            type Head = $head;
            type Tail = ($($name,)*);
            const TAGS: &'static [Tag] = &[$head::TAG, $($name::TAG),*];
            const IDS: &'static [usize] = &[$head::TAG.id, $($name::TAG.id),*];
            const ZEROS: [isize; $rank] = [0; $rank];

            #[inline(always)]
            fn extents(self) -> [isize; $rank] {
                [self.0.get() as isize, $(self.$index.get() as isize),*]
            }
            #[inline(always)]
            fn dims(self) -> [Dim; $rank] {
                [Dim { extent: self.0.get(), stride: 0 }, $(Dim { extent: self.$index.get(), stride: 0 }),*]
            }
            #[inline(always)]
            fn fit(self, dims: &[Dim; $rank]) -> bool {
                (self.0.get() == dims[0].extent) $(& (self.$index.get() == dims[$index].extent))*
            }
        }
    };
}

for_each_rank!(tuple_labels);
