//! A step's labels, grouped by the arrays that carry them, and the loops that they stand for.
//!
//! Expansions are safe code, so nothing here trusts that the groups match the arrays.

use super::signature::{Signature, StepLabels, Untyped};
use crate::array::shape::Dim;
use crate::cpu::Axis;
use crate::executor::binding::mismatch;
use crate::typed::label::{AnyLabel, Labels, Tag, axes_with};

/// The place of the summed group among the four.
pub(super) const SUMMED: usize = 3;

/// The labels of a product, as four tuples.
#[derive(Clone, Copy)]
pub struct Groups<Batch, M, N, K> {
    /// On both operands and the result.
    pub batch: Batch,
    /// On the first operand and the result.
    pub m: M,
    /// On the second operand and the result.
    pub n: N,
    /// On both operands only: summed.
    pub k: K,
}

/// Whether a label of this group may be on these arrays, given as one bit each for `a`, `b` and `c`. A label that is not
/// summed may be missing from the operands, which broadcasts.
const fn may_carry(group: usize, carriers: u8) -> bool {
    let [a, b, c] = [1, 2, 4];
    let (needed, barred) = [(c, 0), (c, b), (c, a), (a, c)][group];
    carriers & (needed | barred) == needed
}

/// Whether every axis but the positions is in exactly one loop, of its own fixed extent if any.
const fn is_partition(&Signature { groups, arrays }: &Signature) -> bool {
    let mut seen = [0u64; 3];
    let mut group = 0;
    while group < groups.len() {
        let mut labels = groups[group];
        while let [label, rest @ ..] = labels {
            let mut carriers = 0;
            let mut array = 0;
            while array < arrays.len() {
                let mut axes = axes_with(arrays[array], label.id);
                if seen[array] & axes != 0 {
                    return false;
                }
                (seen[array], carriers) = (seen[array] | axes, carriers | ((axes != 0) as u8) << array);
                while axes != 0 {
                    match (arrays[array][axes.trailing_zeros() as usize].fixed, label.fixed) {
                        (Some(own), Some(walked)) if own == walked => {}
                        (_, None) => {}
                        _ => return false,
                    }
                    axes &= axes - 1;
                }
                array += 1;
            }
            if !may_carry(group, carriers) {
                return false;
            }
            labels = rest;
        }
        group += 1;
    }
    covers(seen[0], arrays[0]) && covers(seen[1], arrays[1]) && covers(seen[2], arrays[2])
}

#[inline]
const fn covers(seen: u64, tags: &[Tag]) -> bool {
    let mut missed = !seen & ((1 << tags.len()) - 1);
    while missed != 0 {
        if !tags[missed.trailing_zeros() as usize].is_position() {
            return false;
        }
        missed &= missed - 1;
    }
    true
}

/// The dims of a step's three arrays, whose loops are found at compile time.
pub(super) struct TypedLoops<L: StepLabels>(<L::A as Labels>::Dims, <L::B as Labels>::Dims, <L::C as Labels>::Dims);

impl<L: StepLabels> TypedLoops<L> {
    /// Panics unless the groups walk every axis once.
    ///
    /// # Safety
    /// The arrays must have the step's labels.
    #[inline(always)]
    pub(super) unsafe fn new(a: Untyped, b: Untyped, c: Untyped) -> Self {
        if const { !is_partition(L::SIGNATURE) } {
            mismatch();
        }
        // SAFETY: the caller's contract.
        unsafe { Self(a.dims::<L::A>(), b.dims::<L::B>(), c.dims::<L::C>()) }
    }

    /// The loops of a step that has at most one label in each group.
    #[inline(always)]
    pub(super) fn first_of_each_group(&self) -> [Axis; 4] {
        [
            self.axis::<<L::Batch as Labels>::Head>(),
            self.axis::<<L::M as Labels>::Head>(),
            self.axis::<<L::N as Labels>::Head>(),
            self.axis::<<L::K as Labels>::Head>(),
        ]
    }

    /// The loop over a label of one of the groups.
    #[inline(always)]
    pub(super) fn axis<G: AnyLabel>(&self) -> Axis {
        let extent = match const { (G::TAG.fixed, first_axis(<L::C>::TAGS, G::TAG.id), first_axis(<L::A>::TAGS, G::TAG.id)) }
        {
            (Some(extent), ..) => extent,
            (None, Some(axis), _) => self.2.as_ref()[axis].extent,
            (None, None, Some(axis)) => self.0.as_ref()[axis].extent,
            (None, None, None) => mismatch(),
        };
        Axis {
            extent,
            a: stride::<G, L::A>(extent, &self.0),
            b: stride::<G, L::B>(extent, &self.1),
            c: stride::<G, L::C>(extent, &self.2),
        }
    }
}

const fn first_axis(tags: &[Tag], id: usize) -> Option<usize> {
    match axes_with(tags, id) {
        0 => None,
        axes => Some(axes.trailing_zeros() as usize),
    }
}

/// A label on several axes walks their diagonal: its stride is the sum of theirs.
#[inline(always)]
fn stride<G: AnyLabel, L: Labels>(extent: usize, dims: &L::Dims) -> isize {
    // Constant conditions keep the other cases out of the caller's build.
    if const { G::TAG.is_position() || axes_with(L::TAGS, G::TAG.id) == 0 } {
        0
    } else if const { axes_with(L::TAGS, G::TAG.id).is_power_of_two() } {
        on_axis(dims.as_ref()[const { axes_with(L::TAGS, G::TAG.id).trailing_zeros() as usize }], extent)
    } else {
        let (mut axes, mut stride) = (const { axes_with(L::TAGS, G::TAG.id) }, 0isize);
        while axes != 0 {
            stride = stride.wrapping_add(on_axis(dims.as_ref()[axes.trailing_zeros() as usize], extent));
            axes &= axes - 1;
        }
        stride
    }
}

#[inline(always)]
fn on_axis(dim: Dim, extent: usize) -> isize {
    if dim.extent != extent {
        mismatch();
    }
    dim.stride
}
