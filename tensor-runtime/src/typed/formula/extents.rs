//! Extents that follow from ranges, groups and bounds.

use crate::array::deferred::Deferred;
use crate::array::extent::{Extent, Fixed, Measure};
use crate::cpu::tuning::TUNING;
use crate::error::{Checked, Fault, GroupFault, IndexFault, Site};
use crate::typed::label::Label;
use core::ops::{Bound, RangeBounds};

fn fault<V>(fault: IndexFault) -> Checked<V> {
    Checked(Err(Fault::Index(fault)))
}

/// An extent that a literal gives.
#[inline(always)]
pub fn fixed<const N: usize>() -> Fixed<N> {
    Fixed
}

/// The start and the length of a range of the axis at `site`.
#[inline(always)]
pub fn range_of(range: &impl RangeBounds<usize>, axis: impl Measure, site: &'static Site) -> Checked<(isize, usize)> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(before) => before.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(last) => last.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => axis.measure(),
    };
    if start > end || end > axis.measure() {
        return fault(IndexFault::Range(site, start, end, axis.measure()));
    }
    Checked(Ok((start as isize, end - start)))
}

/// The extent of the axis that a group of labels stands for, saturated.
#[inline(always)]
pub fn merged_extent(extents: &[usize]) -> usize {
    extents.iter().fold(1, |product, &extent| product.saturating_mul(extent))
}

/// The extent of the one label that a group has besides those `known`, if `has_unknown`. Otherwise it only checks.
#[inline(always)]
pub fn group_extent<E: Extent>(axis: E, known: &[usize], has_unknown: bool, site: &'static Site) -> Checked<E::Part> {
    let (extent, product) = (axis.measure(), merged_extent(known));
    match (has_unknown, extent.checked_div(product).unwrap_or(0)) {
        (_, quotient) if E::IS_DEFERRED => Checked(Ok(Extent::new(quotient))),
        (true, quotient) if quotient * product == extent => Checked(Ok(Extent::new(quotient))),
        (true, _) => fault(IndexFault::Group(site, extent, product, GroupFault::Remainder)),
        (false, _) if product == extent => Checked(Ok(Extent::new(1))),
        (false, _) => fault(IndexFault::Group(site, extent, product, GroupFault::Unequal)),
    }
}

/// The extent of an axis that knows how it splits.
#[diagnostic::on_unimplemented(
    message = "nothing gives this label its extent",
    label = "more than one label of this group has none",
    note = "let it stand alone on some axis, or write `#[extent(label = ...)]`"
)]
pub trait HasParts: Extent {}

#[diagnostic::do_not_recommend]
impl<const IS_MARKED: bool> HasParts for Deferred<IS_MARKED> where Self: Extent {}

/// Stands for the extent of a label in a group on this axis, which only the executor knows.
#[inline(always)]
pub fn part_of<E: HasParts>(_: E) -> E {
    E::new(1)
}

/// The values of one label at which some indices stay on their axes.
#[derive(Clone, Copy)]
pub struct Bounds {
    start: i128,
    end: i128,
}

impl Bounds {
    /// All values.
    pub const NONE: Self = Self { start: 0, end: i128::MAX };

    /// Only those for which `first + step * label` stays on `axis`, plus any value of the `others`: steps and extents.
    #[inline(always)]
    pub fn within(self, axis: impl Measure, first: isize, step: isize, others: &[(isize, usize)]) -> Self {
        let (mut least, mut most) = (first as i128, first as i128);
        for &(step, extent) in others {
            let end = if step < 0 { &mut least } else { &mut most };
            *end = end.saturating_add(step as i128 * extent.saturating_sub(1) as i128);
        }
        // How far the label may move the index down, and up.
        let (down, up) = (least, (axis.measure() as i128 - 1).saturating_sub(most));
        let (ahead, behind, size) = if step < 0 { (down, up, -(step as i128)) } else { (up, down, step as i128) };
        match size {
            0 => self,
            _ => Self {
                start: self.start.max(behind.div_euclid(size).saturating_neg()),
                end: self.end.min(ahead.div_euclid(size).saturating_add(1)),
            },
        }
    }

    /// The extent that a named type fixes, or else the largest that the bounds allow. A label counts from 0, so an index
    /// that starts off its axis is reported later.
    #[inline(always)]
    pub fn extent(self, named: Option<usize>, label: &'static str) -> Checked<usize> {
        match (named, usize::try_from(self.end.max(0))) {
            (Some(extent), _) | (_, Ok(extent)) => Checked(Ok(extent)),
            _ => fault(IndexFault::Unbounded(label)),
        }
    }
}

/// The first value of `label` within `bounds`, and a label for those from there on.
#[inline(always)]
pub fn interior<const ID: usize, E: Measure>(label: Label<ID, E>, bounds: Bounds) -> (usize, Label<ID, usize>) {
    let end = bounds.end.clamp(0, label.extent() as i128);
    let start = bounds.start.min(end);
    (start as usize, Label((end - start) as usize))
}

impl<const ID: usize, E: Extent> Label<ID, E> {
    /// A label for the axis of a group that starts with this one, and has these extents.
    #[inline(always)]
    pub fn of_group<const GROUP: usize>(self, extents: &[usize]) -> Label<GROUP, E::Part> {
        Label(Extent::new(merged_extent(extents)))
    }

    /// The same label, once it has stood in a group on this axis.
    #[inline(always)]
    pub fn in_group<Axis: Extent>(self, _: Axis) -> Label<ID, Axis::KnownPart<E>> {
        Label(Extent::new(self.extent()))
    }

    /// Whether its extent is known only at run time, and is too short for the side of a tile, or has no tiles.
    #[inline(always)]
    pub fn is_short(self) -> bool {
        E::IS_DEFERRED || E::FIXED.is_none() && self.extent() < 2 * TUNING.short_loop
    }
}

impl<const ID: usize, E: Measure> Label<ID, E> {
    /// Refuses to be empty under a reduction that has no identity. `names` are the reduction's and its own.
    #[inline(always)]
    pub fn check_filled(self, names: &'static (&'static str, &'static str)) -> Checked<()> {
        if self.extent() == 0 { fault(IndexFault::Empty(names)) } else { Checked(Ok(())) }
    }

    /// Refuses an extent that no loop can count to.
    #[inline(always)]
    pub fn check_countable(self) -> Checked<Self> {
        Checked(if self.extent() > isize::MAX as usize { Err(Fault::ShapeTooLarge) } else { Ok(self) })
    }

    /// The extent with its type, to compare with another label's.
    #[inline(always)]
    pub fn typed_extent(self) -> E {
        self.0
    }
}
