//! The extents of a block: doubled one at a time, each time where that saves most, for as long as the buffers fit.

use crate::cpu::axis::{Axis, MAX_AXES};
use crate::cpu::step::Mode;
use crate::cpu::stream;
use crate::cpu::traffic::Distance;
use crate::cpu::tuning::TUNING;

/// The cycles to move a byte between an array and a buffer.
pub(super) const BYTE_CYCLES: f32 = 0.1;

/// The cycles that each run of neighbouring elements costs besides, in the second-level cache and beyond it.
const RUN_CYCLES: [f32; 2] = [6.0, 40.0];

/// The cycles to find a block and to call its kernels.
const BLOCK_CYCLES: f32 = 400.0;

/// The share of the cost that a larger block must save, since a smaller one stays nearer the core.
const LEAST_GAIN: f32 = 0.015;

/// Which arrays an axis moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Batch,
    Row,
    Column,
    Summed,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Batch, Self::Row, Self::Column, Self::Summed];

    pub fn of(axis: &Axis) -> Self {
        match axis {
            Axis { c: 0, .. } => Self::Summed,
            Axis { b: 0, .. } => Self::Row,
            Axis { a: 0, .. } => Self::Column,
            _ => Self::Batch,
        }
    }
}

/// What a step's blocks are measured by.
#[derive(Clone, Copy)]
pub(super) struct Model {
    /// The bytes in an element of `a`, `b` and `c`.
    pub sizes: [usize; 3],
    /// The bytes in each whole array.
    pub bytes: [usize; 3],
    pub vector_bytes: usize,
    /// Whether there is any arithmetic, and so a kernel.
    pub multiplies: bool,
    /// Whether a block is rearranged straight into the destination, which is then near and is only overwritten.
    pub writes_directly: bool,
}

/// The extent of each axis in a block.
pub(super) type Extents = [u32; MAX_AXES];

impl Model {
    pub fn new(mode: Mode, axes: &[Axis], vector_bytes: usize) -> Self {
        let (counts, sizes) = (stream::sizes(axes), [mode.a, mode.b, mode.c].map(|array| mode.float(array).size()));
        let multiplies = axes.iter().any(|axis| Role::of(axis) != Role::Row);
        let bytes = [0, 1, 2].map(|array| counts[array].saturating_mul(sizes[array]));
        let is_finished = if multiplies { !mode.accumulates } else { mode.is_plain() };
        let writes_directly = is_finished && Distance::of(bytes[2]) == Distance::Near;
        Self { sizes, bytes, vector_bytes, multiplies, writes_directly }
    }

    /// The cycles of the kernel on a block with these `volumes` of each role, if `lanes` of this `role` lie side by side.
    pub fn kernel_cycles(&self, volumes: [f32; 4], role: Role, lanes: usize) -> f32 {
        let ([batch, rows, columns, depth], [a, b, c]) = (volumes, self.sizes);
        let (element, other) = match role {
            Role::Row => (a, columns),
            Role::Column => (b, rows),
            Role::Batch | Role::Summed => (c, rows.min(columns)),
        };
        let vectors = (lanes * element).div_ceil(self.vector_bytes) as f32;
        // A complex product takes two multiply-adds of vectors.
        let (runs, parts) = (batch * rows * columns / lanes as f32, (a.min(b) * 2 / element.max(8)).clamp(1, 2) as f32);
        // Where nothing is used twice, each multiply-add waits for its loads.
        let term = parts + if matches!(role, Role::Row | Role::Column) { 1.0 } else { 2.0 } / other.min(4.0);
        match role {
            Role::Row | Role::Column => {
                let starts = if other > 1.0 { 40.0 * batch } else { 12.0 * runs };
                let stalls = (2.0 / (volumes[role as usize] / lanes as f32 * vectors)).max(1.0);
                // Part of a vector is stored in pieces.
                let store = if lanes * element < self.vector_bytes { 7.0 } else { 3.0 };
                runs * vectors * (depth * term * stalls + store) + starts
            }
            Role::Batch => {
                runs * (vectors * (depth * term + 3.0) + if vectors < 4.0 { 2.0 * depth + 8.0 } else { 8.0 })
            }
            Role::Summed if batch == 1.0 => runs * depth * (vectors * term + 10.0),
            Role::Summed => runs * (depth * (vectors * term + 2.0) + 8.0 * lanes as f32),
        }
    }

    /// The bytes of each array in a block.
    pub fn parts(&self, axes: &[Axis], extents: &Extents) -> [usize; 3] {
        let mut parts = self.sizes;
        for (axis, &extent) in axes.iter().zip(extents) {
            (0..3).filter(|&array| axis.stride(array) != 0).for_each(|array| parts[array] *= extent as usize);
        }
        parts
    }

    /// The bytes in each run of neighbouring elements of `array` in a block.
    pub fn run_bytes(&self, axes: &[Axis], extents: &Extents, array: usize) -> usize {
        let mut length = 1;
        while let Some(index) = (0..axes.len()).find(|&index| axes[index].stride(array) == length as isize) {
            length *= extents[index] as usize;
            if (extents[index] as usize) < axes[index].extent {
                break;
            }
        }
        length * self.sizes[array]
    }

    /// How many blocks there are, and how often each array's part is moved. Summed axes turn fastest, and then those
    /// that leave the larger operand where it is.
    pub fn moves(&self, axes: &[Axis], extents: &Extents) -> (f32, [f32; 3]) {
        let (mut blocks, mut own) = (1.0, [1.0; 3]);
        for (axis, &extent) in axes.iter().zip(extents) {
            let count = axis.extent as f32 / extent as f32;
            blocks *= count;
            (0..3).filter(|&array| axis.stride(array) != 0).for_each(|array| own[array] *= count);
        }
        let stays = |array: usize| own[array] == 1.0 || array == self.larger_operand() && blocks == own[2];
        (blocks, [0, 1, 2].map(|array| if array == 2 || stays(array) { own[array] } else { blocks }))
    }

    pub fn larger_operand(&self) -> usize {
        usize::from(self.bytes[1] > self.bytes[0])
    }

    pub fn volumes(axes: &[Axis], extents: &Extents) -> [f32; 4] {
        let mut volumes = [1.0; 4];
        axes.iter().zip(extents).for_each(|(axis, &extent)| volumes[Role::of(axis) as usize] *= extent as f32);
        volumes
    }

    /// The cycles of the whole step, and the bytes of its buffers.
    fn measure(&self, axes: &[Axis], extents: &Extents) -> (f32, usize) {
        let (parts, (blocks, moves)) = (self.parts(axes, extents), self.moves(axes, extents));
        let mut cycles = blocks * BLOCK_CYCLES;
        for array in 0..3 {
            let run_cycles = RUN_CYCLES[usize::from(self.bytes[array] > TUNING.second_level_bytes / 2)];
            cycles += moves[array]
                * parts[array] as f32
                * (BYTE_CYCLES + run_cycles / self.run_bytes(axes, extents, array) as f32);
        }
        if self.multiplies {
            let volumes = Self::volumes(axes, extents);
            let kernels = Role::ALL.map(|role| self.kernel_cycles(volumes, role, volumes[role as usize] as usize));
            cycles += blocks * kernels.into_iter().fold(f32::INFINITY, f32::min);
        }
        (
            cycles,
            if self.multiplies {
                parts[0] + parts[1] + parts[2] * if self.writes_directly { 1 } else { 2 }
            } else {
                parts[2]
            },
        )
    }

    /// The extents of a block whose buffers have at most `capacity` bytes.
    pub fn block(&self, axes: &[Axis], capacity: usize) -> Extents {
        let mut extents = [1; MAX_AXES];
        let (mut cycles, mut bytes) = self.measure(axes, &extents);
        loop {
            let mut best: Option<(f32, usize, u32, (f32, usize))> = None;
            for (index, axis) in axes.iter().enumerate() {
                let now = extents[index];
                // Of the axes of one role, only the fastest in each array is worth trying.
                let is_ahead = |array: usize| {
                    let is_open = |&(other, &extent): &(&Axis, &u32)| {
                        (extent as usize) < other.extent && Role::of(other) == Role::of(axis)
                    };
                    let mut rivals = axes.iter().zip(&extents).filter(is_open);
                    axis.stride(array) != 0
                        && rivals
                            .all(|(other, _)| other.stride(array).unsigned_abs() >= axis.stride(array).unsigned_abs())
                };
                if now as usize == axis.extent || !(0..3).any(is_ahead) {
                    continue;
                }
                let larger = if axis.extent <= 3 * now as usize { axis.extent as u32 } else { 2 * now };
                extents[index] = larger;
                let measure @ (new_cycles, new_bytes) = self.measure(axes, &extents);
                extents[index] = now;
                let (gain, growth) = (1.0 - new_cycles / cycles, new_bytes as f32 / bytes as f32 - 0.8);
                let worth = gain / growth;
                if new_bytes <= capacity && worth > best.map_or(LEAST_GAIN, |(most, ..)| most) {
                    best = Some((worth, index, larger, measure));
                }
            }
            let Some((_, index, larger, measure)) = best else { break };
            (extents[index], (cycles, bytes)) = (larger, measure);
        }
        for (axis, extent) in axes.iter().zip(&mut extents) {
            let (most, multiple) = (*extent as usize, (*extent as usize / 2).clamp(1, 16).next_power_of_two());
            *extent = axis.extent.div_ceil(axis.extent.div_ceil(most)).next_multiple_of(multiple).min(most) as u32;
        }
        extents
    }
}
