//! The loops of a step, found at run time so that the caller's crate compiles none of this.
//!
//! Expansions are safe code, so nothing here trusts that the groups match the arrays.

use super::signature::{Layout, SUMMED, Signature, Tag, may_carry, mismatch};
use crate::array::shape::Dim;
use crate::array::tuples::MAX_RANK;
use crate::cpu::{self, Axis};
use core::mem::MaybeUninit;

/// Room for the loops of one step: those of the result, and the summed ones of the first operand.
pub(crate) struct Loops([MaybeUninit<Axis>; 2 * MAX_RANK]);

impl Loops {
    pub(crate) const UNINIT: Self = Self([MaybeUninit::uninit(); 2 * MAX_RANK]);

    #[inline(never)]
    pub(crate) fn gather(&mut self, signature: &Signature, dims: [&[Dim]; 3]) -> cpu::Groups<'_> {
        let layout = |array: usize| Layout { tags: signature.arrays[array], dims: dims[array] };
        match self.gather_plain(&signature.groups, layout) {
            // SAFETY: that many loops are written.
            Some(len) => grouped(unsafe { self.first(len) }, &signature.groups),
            None => self.gather_from(&signature.groups, &[0, 1, 2].map(layout)),
        }
    }

    /// The quick way for the common step, which has low label numbers and no diagonal, position or
    /// broadcast. Returns how many loops it wrote.
    #[inline(always)]
    fn gather_plain<'a>(&mut self, groups: &[&[Tag]; 4], layout: impl Fn(usize) -> Layout<'a>) -> Option<usize> {
        let mut room = [[MaybeUninit::uninit(); Unwalked::LABELS]; 3];
        let [a, b, c] = &mut room;
        let (mut a, mut b, mut c) =
            (Unwalked::new(layout(0), a)?, Unwalked::new(layout(1), b)?, Unwalked::new(layout(2), c)?);
        let mut len = 0;
        macro_rules! walk {
            ($group:expr, $first:ident $($other:ident)*) => {
                for label in groups[$group] {
                    let Dim { extent, stride } = $first.take(label.id)?;
                    let mut axis = Axis { extent, $first: stride, ..Axis::UNIT };
                    $(axis.$other = $other.take(label.id).filter(|dim| dim.extent == extent)?.stride;)*
                    // The stride of an axis that takes no step is arbitrary.
                    self.0[len % self.0.len()].write(if extent > 1 { axis } else { return None });
                    len += 1;
                }
            };
        }
        walk!(0, a b c);
        walk!(1, a c);
        walk!(2, b c);
        walk!(SUMMED, a b);
        (a.labels | b.labels | c.labels == 0).then_some(len)
    }

    /// # Safety
    /// The first `len` loops are written.
    #[inline(always)]
    unsafe fn first(&mut self, len: usize) -> &mut [Axis] {
        // SAFETY: the caller's contract.
        unsafe { core::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), len) }
    }

    /// Panics unless the groups walk every axis once.
    #[inline(never)]
    pub(crate) fn gather_from(&mut self, groups: &[&[Tag]; 4], arrays: &[Layout<'_>; 3]) -> cpu::Groups<'_> {
        let mut len = 0;
        let mut ids = [MaybeUninit::uninit(); 2 * MAX_RANK];
        // Where a label is, unless a later one has the same remainder.
        let mut hints = [0u8; 32];
        for labels in groups {
            for label in *labels {
                ids[len].write(label.id);
                self.0[len].write(Axis::UNIT);
                hints[label.id % hints.len()] = len as u8;
                len += 1;
            }
        }
        // SAFETY: the first `len` of each were just written.
        let (ids, axes) = unsafe { (core::slice::from_raw_parts(ids.as_ptr().cast::<usize>(), len), self.first(len)) };
        // One bit for each array that carries the label. A label listed twice gets none in one of its places.
        let mut carriers = [0u8; 2 * MAX_RANK];
        macro_rules! walk {
            ($($array:literal $stride:ident),*) => {$(
                for (tag, dim) in arrays[$array].tags.iter().zip(arrays[$array].dims) {
                    let hint = usize::from(hints[tag.id % hints.len()]);
                    match if ids.get(hint) == Some(&tag.id) { Some(hint) } else { find(ids, tag.id) } {
                        Some(index) if carriers[index] == 0 || axes[index].extent == dim.extent => {
                            let axis = &mut axes[index];
                            (axis.extent, carriers[index]) = (dim.extent, carriers[index] | 1 << $array);
                            // The stride of an axis that takes no step is arbitrary.
                            axis.$stride = axis.$stride.wrapping_add(if dim.extent > 1 { dim.stride } else { 0 });
                        }
                        None if tag.is_position() => {}
                        _ => mismatch(),
                    }
                }
            )*};
        }
        walk!(0 a, 1 b, 2 c);
        let mut carriers = carriers.iter();
        for (group, labels) in groups.iter().enumerate() {
            if !carriers.by_ref().take(labels.len()).all(|&bits| may_carry(group, bits)) {
                mismatch();
            }
        }
        grouped(axes, groups)
    }
}

#[cold]
fn find(ids: &[usize], id: usize) -> Option<usize> {
    ids.iter().position(|&own| own == id)
}

#[inline(always)]
fn grouped<'a>(axes: &'a mut [Axis], groups: &[&[Tag]; 4]) -> cpu::Groups<'a> {
    let (batch, axes) = axes.split_at_mut(groups[0].len());
    let (m, axes) = axes.split_at_mut(groups[1].len());
    let (n, k) = axes.split_at_mut(groups[2].len());
    cpu::Groups { batch, m, n, k }
}

/// The axes of an array that no loop walks yet, by label number.
struct Unwalked<'a> {
    /// One bit for each of `dims` that is written and not yet taken.
    labels: u64,
    dims: &'a mut [MaybeUninit<Dim>; Unwalked::LABELS],
}

impl<'a> Unwalked<'a> {
    /// Each label is taken from two arrays at least, so there are no more loops than [`Loops`] holds.
    const LABELS: usize = MAX_RANK;

    #[inline(always)]
    fn new(array: Layout<'_>, dims: &'a mut [MaybeUninit<Dim>; Unwalked::LABELS]) -> Option<Self> {
        let mut labels = 0u64;
        for (tag, &dim) in array.tags.iter().zip(array.dims) {
            dims.get_mut(tag.id)?.write(dim);
            labels = Some(labels ^ 1 << tag.id).filter(|&more| more > labels)?;
        }
        Some(Self { labels, dims })
    }

    #[inline(always)]
    fn take(&mut self, id: usize) -> Option<Dim> {
        let dim = self.dims.get(id)?;
        self.labels = Some(self.labels ^ 1 << id).filter(|&fewer| fewer < self.labels)?;
        // SAFETY: its bit was set.
        Some(unsafe { dim.assume_init() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::vec::Vec;

    /// Steps that are right, then changed at random. A mismatch that the quick way let through would panic here.
    #[test]
    fn the_quick_way_accepts_only_what_the_general_one_does_and_agrees_with_it() {
        let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), [0; 2]);
        for _ in 0..3000 {
            let tag = |id| Tag { id, fixed: None };
            let mut lists: [Vec<Tag>; 7] = Default::default();
            for id in (0..random.usize(0..7)).map(|label| 5 * label + 1) {
                let places = [&[0, 4, 5, 6][..], &[1, 4, 6], &[2, 5, 6], &[3, 4, 5]][random.usize(..4)];
                places.iter().for_each(|&list| lists[list].push(tag(id)));
            }
            for list in &mut lists {
                random.shuffle(list);
                match random.u8(..24) {
                    0 => list.push(tag([1, 6, 33, 65][random.usize(..4)])),
                    1 => list.truncate(list.len().saturating_sub(1)),
                    _ => {}
                }
            }
            let mut dim =
                |tag: &Tag| Dim { extent: tag.id + 1 + usize::from(random.u8(..40) == 0), stride: random.isize(-9..9) };
            let dims = [4, 5, 6].map(|list| lists[list].iter().map(&mut dim).collect::<Vec<_>>());
            let groups = [0, 1, 2, 3].map(|group| &lists[group][..]);
            let layout = |array: usize| Layout { tags: &lists[4 + array], dims: &dims[array] };

            let (mut quick, mut general) = (Loops::UNINIT, Loops::UNINIT);
            let len = quick.gather_plain(&groups, layout);
            accepted[usize::from(len.is_some())] += 1;
            if let Some(len) = len {
                let cpu::Groups { batch, m, n, k } = general.gather_from(&groups, &[0, 1, 2].map(layout));
                // SAFETY: that many loops are written.
                assert_eq!(unsafe { quick.first(len) }, [&*batch, m, n, k].concat());
            }
        }
        assert!(accepted.iter().all(|&count| count > 1000), "{accepted:?}");
    }
}
