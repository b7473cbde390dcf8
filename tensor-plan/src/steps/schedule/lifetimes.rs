//! Places temporaries that outlive their first reader, so that the two stacks of `arena.rs` cannot hold them.

use super::Contraction;
use crate::steps::{Source, TensorId, Tensors};
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// The offset of each temporary that `steps` write, and the elements that they take between them.
///
/// Each takes the first gap that holds it, and leaves it after its last reader.
pub(super) fn offsets(
    tensors: &Tensors<()>,
    steps: &[Contraction],
    elements: &dyn Fn(&Tensors<()>, TensorId) -> f64,
    most: f64,
) -> Result<(Vec<Option<usize>>, usize), f64> {
    let mut readers = vec![0usize; tensors.0.len()];
    steps.iter().flat_map(Contraction::reads).for_each(|tensor| readers[tensor.0] += 1);
    let (mut gaps, mut offsets, mut len) = (Gaps::default(), vec![None; tensors.0.len()], 0);
    for step in steps {
        if matches!(tensors[step.output].source, Source::Temporary) {
            let size = elements(tensors, step.output);
            // Below this, every count is exact.
            if gaps.top as f64 + size >= most.min((1u64 << 53) as f64) {
                return Err(gaps.top as f64 + size);
            }
            offsets[step.output.0] = Some(gaps.take(size as usize));
            len = len.max(gaps.top);
        }
        for tensor in step.reads() {
            readers[tensor.0] -= 1;
            if let (Some(offset), 0) = (offsets[tensor.0], readers[tensor.0]) {
                gaps.give_back(offset..offset + elements(tensors, tensor) as usize);
            }
        }
    }
    Ok((offsets, len))
}

/// The free parts of an arena.
#[derive(Default)]
struct Gaps {
    /// Ascending. None touches another, or `top`.
    inner: Vec<Range<usize>>,
    /// All from here on is free.
    top: usize,
}

impl Gaps {
    fn take(&mut self, size: usize) -> usize {
        let Some(place) = self.inner.iter().position(|gap| gap.len() >= size) else {
            self.top += size;
            return self.top - size;
        };
        let start = self.inner[place].start;
        self.inner[place].start += size;
        if self.inner[place].is_empty() {
            self.inner.remove(place);
        }
        start
    }

    fn give_back(&mut self, mut gap: Range<usize>) {
        let mut place = self.inner.partition_point(|other| other.start < gap.start);
        if self.inner.get(place).is_some_and(|next| next.start == gap.end) {
            gap.end = self.inner.remove(place).end;
        }
        if place > 0 && self.inner[place - 1].end == gap.start {
            place -= 1;
            gap.start = self.inner.remove(place).start;
        }
        if gap.end == self.top {
            self.top = gap.start;
        } else {
            self.inner.insert(place, gap);
        }
    }
}
