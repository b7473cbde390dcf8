//! Which products stream, and which are left to the register tile.

use super::array::size;
use super::blocked;
use super::tiny::{self, MOST, Shape};
use crate::cpu::axis::{Axis, Groups, volume};
use crate::cpu::simd::Isa;
use crate::scalar::Float;

/// The streaming kernel that a product goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StreamRoute {
    /// Each element of one operand is used once.
    MatrixVector,
    /// Nothing is summed.
    Outer,
    /// One of M, N and K is so small that memory sets the pace.
    Thin,
    /// Neighbours in memory belong to different problems of the batch.
    AcrossBatch,
    /// Many tiny problems, or many rows of one.
    Tiny,
}

impl StreamRoute {
    /// The most scratch bytes that it leases on each thread.
    pub(crate) fn scratch_bytes(self, groups: &Groups<'_>) -> usize {
        let work = [&groups.batch, &groups.m, &groups.n, &groups.k].iter().map(|group| volume(group)).product();
        if self == Self::Tiny { 0 } else { blocked::scratch_bytes(work) }
    }

    /// The name that `explain!` shows.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::MatrixVector => "streamed matrix-vector",
            Self::Outer => "streamed outer product",
            Self::Thin => "streamed thin product",
            Self::AcrossBatch => "vectors across the batch",
            Self::Tiny => "tiny products in a row",
        }
    }
}

/// The streaming route of a product of floats, if that beats a register tile.
///
/// The groups are normalised: no axis has extent 0 or 1, and axes that can be fused are. `volumes`
/// are theirs, and `floats` are the types of the two operands and the destination.
#[inline(always)]
pub(crate) fn takes(groups: &Groups<'_>, volumes: [usize; 4], floats: [Float; 3]) -> Option<StreamRoute> {
    let [batch, m, n, k] = volumes;
    if batch == 1 && m.min(n).min(k) > MOST && m.saturating_mul(n) > 32 {
        return None;
    }
    if batch == 1 && m.min(n) == 1 && k > MOST {
        return Some(StreamRoute::MatrixVector);
    }
    by_strides(groups, volumes, floats)
}

fn by_strides(groups: &Groups<'_>, [batch, m, n, k]: [usize; 4], [a, b, float]: [Float; 3]) -> Option<StreamRoute> {
    let work = batch.checked_mul(m)?.checked_mul(n)?.checked_mul(k)?;
    let across = |stride: fn(&Axis) -> isize| groups.batch.iter().any(|axis| stride(axis) == 1 && axis.extent >= 4);
    let dense_batches = [across(|axis| axis.a), across(|axis| axis.b), across(|axis| axis.c)];
    let dense_batches = dense_batches.iter().filter(|&&dense| dense).count();
    if dense_batches < 2
        && [a, b] == [float; 2]
        && tiny_shape(groups).is_some()
        && tiny::kernels(Isa::current(), float).is_some()
    {
        Some(StreamRoute::Tiny)
    } else if k == 1 {
        Some(StreamRoute::Outer)
    } else if m.min(n) == 1 {
        Some(StreamRoute::MatrixVector)
    } else if dense_batches >= 2 && m.min(n) <= 96 {
        Some(StreamRoute::AcrossBatch)
    } else {
        // A register tile needs several rows and columns, in few enough axes to be stored as vectors.
        let thin = m.min(n) == 2 && k > 2 || m * n <= 32 && k >= 64 || k == 2 && groups.m.len() + groups.n.len() > 2;
        (thin && work >= (1 << 19) / size(float)).then_some(StreamRoute::Thin)
    }
}

/// The loops of the [`tiny`] kernel, if it suits, and whether they are for exchanged operands.
/// The last batch axis is the kernel's own.
pub(super) fn tiny_shape(groups: &Groups<'_>) -> Option<(Shape, bool)> {
    let only = |group: &[Axis]| (group.len() < 2).then(|| group.first().copied().unwrap_or(Axis::UNIT));
    let (m, n, depth) = (only(groups.m)?, only(groups.n)?, only(groups.k)?);
    let batch = groups.batch.last().copied().unwrap_or(Axis::UNIT);
    let fits = |columns: Axis| columns.c == 1 && columns.extent <= MOST;
    let swaps = !fits(n) && (fits(m) || n.extent > 1 && m.extent == 1);
    let shape = Shape { batch, rows: m, columns: n, depth };
    let shape = if swaps {
        Shape { batch: batch.swapped(), rows: n.swapped(), columns: m.swapped(), depth: depth.swapped() }
    } else {
        shape
    };
    let Shape { rows, columns, .. } = shape;
    // Long rows that are neighbours in the first operand make better lanes than the columns do.
    let better_lanes = rows.a == 1 && rows.extent > 2 * MOST && columns.extent == 1;
    // With nothing summed and no columns, there is nothing for this kernel to hold.
    let holds = depth.extent * columns.extent > 1;
    (depth.extent <= MOST && (fits(columns) || columns.extent == 1) && holds && !better_lanes).then_some((shape, swaps))
}
