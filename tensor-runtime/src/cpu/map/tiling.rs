//! Orders a job's loops and cuts them into tiles. It reads no array, and does not know the number of threads.

use super::{Ending, Job, LANES, Origin, Sides, Stream};
use crate::array::tuples::MAX_RANK;
use crate::cpu::scratch::ALIGNMENT;
use crate::cpu::tuning::TUNING;

/// A tile has two loops even if the job has none.
pub(super) const MAX_LOOPS: usize = MAX_RANK + 2;

/// One of the job's loops, or several that every array walks as one.
#[derive(Clone, Copy)]
pub(super) struct Loop {
    /// The place of the fastest among the job's.
    pub place: usize,
    pub extent: usize,
    pub is_reduced: bool,
}

impl Loop {
    const UNIT: Self = Self { place: usize::MAX, extent: 1, is_reduced: false };

    /// Its entry in a list with one for each of the job's loops.
    #[inline]
    pub fn of(self, steps: &[isize]) -> isize {
        steps.get(self.place).copied().unwrap_or(0)
    }
}

/// One digit of the counter that visits the tiles: it moves `count` times along a loop, by `step`.
#[derive(Clone, Copy)]
pub(super) struct Digit {
    pub along: usize,
    pub step: usize,
    pub count: usize,
}

pub(super) struct Tiling {
    loops: [Loop; MAX_LOOPS],
    loop_count: usize,
    /// The places among the loops of a tile's two.
    pub column: usize,
    pub row: usize,
    pub sides: Sides,
    pub uses_vectors: bool,
    /// Fastest first, and the reduced loops' before the others.
    digits: [Digit; 2 * MAX_LOOPS],
    reduced_digits: usize,
    digit_count: usize,
}

impl Job<'_> {
    /// How far an array moves along a loop, away from its edges.
    #[inline]
    pub(super) fn stride(&self, stream: &Stream<'_>, along: Loop) -> isize {
        let edges = self.inputs.edges_of(stream).iter().map(|edge| along.of(edge.steps).wrapping_mul(edge.stride));
        edges.fold(along.of(stream.strides), isize::wrapping_add)
    }

    fn arrays(&self) -> impl Iterator<Item = &Stream<'_>> {
        self.inputs.streams.iter().chain([&self.output]).filter(|stream| matches!(stream.origin, Origin::Memory(_)))
    }

    /// Whether `outer` goes on where `inner` ends.
    fn continues(&self, inner: Loop, outer: Loop) -> bool {
        let goes_on = |steps: &[isize]| inner.of(steps).checked_mul(inner.extent as isize) == Some(outer.of(steps));
        inner.is_reduced == outer.is_reduced
            && inner.extent.checked_mul(outer.extent).is_some_and(|extent| extent <= isize::MAX as usize)
            && self.inputs.streams.iter().chain([&self.output]).all(|stream| goes_on(stream.strides))
            && self.inputs.edges.iter().all(|edge| goes_on(edge.steps))
    }
}

impl Tiling {
    /// Not yet cut. It is filled in where it lies, since it is too large to move.
    pub const NONE: Self = Self {
        loops: [Loop::UNIT; MAX_LOOPS],
        loop_count: 0,
        column: 0,
        row: 1,
        sides: Sides { rows: 1, columns: 1 },
        uses_vectors: false,
        digits: [Digit { along: 0, step: 0, count: 0 }; 2 * MAX_LOOPS],
        reduced_digits: 0,
        digit_count: 0,
    };

    /// No loop is empty.
    pub fn cut(&mut self, job: &Job<'_>) {
        self.order_loops(job);
        let near = self.choose_tile_loops(job);
        self.size_tile(job, near);
        self.add_digits(near);
    }

    pub fn loops(&self) -> &[Loop] {
        &self.loops[..self.loop_count]
    }

    pub fn points(&self) -> usize {
        self.loops().iter().fold(1, |points, along| points.saturating_mul(along.extent))
    }

    /// The digits of the reduced loops, and those of the kept ones.
    pub fn digits(&self) -> (&[Digit], &[Digit]) {
        self.digits[..self.digit_count].split_at(self.reduced_digits)
    }

    /// Fastest first, in the output or else in the largest input.
    fn order_loops(&mut self, job: &Job<'_>) {
        let mut count = 0;
        for (place, &extent) in job.extents.iter().enumerate().rev().filter(|&(_, &extent)| extent > 1) {
            self.loops[count] = Loop { place, extent: extent as usize, is_reduced: place >= job.kept };
            count += 1;
        }
        let loops = &mut self.loops[..count];
        let size = |stream: &&Stream<'_>| {
            let walked = loops.iter().filter(|&&along| job.stride(stream, along) != 0);
            walked.fold(1usize, |size, along| size.saturating_mul(along.extent))
        };
        let leader = job.arrays().max_by_key(size).filter(|_| matches!(job.ending, Ending::Fold(_)));
        let distance = |stream, along| job.stride(stream, along).unsigned_abs().wrapping_sub(1);
        let key = |along| (distance(leader.unwrap_or(&job.output), along), distance(&job.output, along));
        for sorted in 1..count {
            let place = loops[..sorted].partition_point(|&along| key(along) <= key(loops[sorted]));
            loops[place..=sorted].rotate_right(1);
        }
        for place in 0..count {
            let outer = core::mem::replace(&mut self.loops[place], Loop::UNIT);
            match self.loops[..self.loop_count].last_mut() {
                Some(inner) if job.continues(*inner, outer) => inner.extent *= outer.extent,
                _ => (self.loops[self.loop_count], self.loop_count) = (outer, self.loop_count + 1),
            }
        }
        self.loop_count = self.loop_count.max(2);
    }

    /// Returns one bit for each loop but the columns that successive tiles should move along first.
    fn choose_tile_loops(&mut self, job: &Job<'_>) -> u64 {
        let loops = &self.loops[..self.loop_count];
        let least = if job.is_costly { LANES } else { TUNING.short_loop };
        let longest = (0..loops.len()).rev().max_by_key(|&place| loops[place].extent).unwrap_or(0);
        self.column = loops.iter().position(|along| along.extent >= least).unwrap_or(longest);
        let mut votes = [0; MAX_LOOPS];
        for stream in job.arrays() {
            let distance = |&place: &usize| job.stride(stream, loops[place]).unsigned_abs().wrapping_sub(1);
            let fastest = (0..loops.len()).min_by_key(distance).unwrap_or(0);
            votes[fastest] += usize::from(job.stride(stream, loops[self.column]).unsigned_abs() > 1);
        }
        votes[..self.column].iter_mut().for_each(|count| *count += 1);
        let others = || (0..loops.len()).filter(|&place| place != self.column);
        self.row = others().rev().max_by_key(|&place| votes[place]).unwrap_or(1);
        let near = others().filter(|&place| votes[place] > 0).fold(0, |near, place| near | 1 << place);
        if near == 0 {
            0
        } else {
            job.arrays().fold(near, |near, stream| near | self.first_run(job, stream)) & !(1 << self.column)
        }
    }

    /// One bit for each loop in the shortest run of an array that memory delivers at full speed.
    fn first_run(&self, job: &Job<'_>, stream: &Stream<'_>) -> u64 {
        let (mut loops, mut length) = (0, 1);
        while length < TUNING.fused_run_bytes / stream.size
            && let Some(place) = self
                .loops()
                .iter()
                .position(|&along| along.extent > 1 && job.stride(stream, along).unsigned_abs() == length)
        {
            (loops, length) = (loops | 1 << place, length.saturating_mul(self.loops[place].extent));
        }
        loops
    }

    fn size_tile(&mut self, job: &Job<'_>, near: u64) {
        let (column, row) = (self.loops[self.column], self.loops[self.row]);
        let is_gathered = |stream: &&Stream<'_>| {
            let across = job.stride(stream, row);
            let transposes = across == 1 && stream.float.is_some() && row.extent >= TUNING.short_loop;
            !matches!(job.stride(stream, column), 0 | 1) && across != 0 && !transposes
        };
        let copies_little = 3 * job.arrays().filter(is_gathered).count() <= job.arrays().count();
        self.uses_vectors = job.kernels.vector.is_some() && column.extent >= LANES && (job.is_costly || copies_little);

        let (most, mut least_rows) = match near {
            0 => (TUNING.fused_tile, 1),
            _ => (TUNING.fused_crossed_side, row.extent.min(TUNING.short_loop)),
        };
        let mut columns = column.extent.min(most);
        let fits = |rows, columns| self.buffer_bytes(job, Sides { rows, columns }) <= TUNING.stack_buffer_bytes;
        while !fits(least_rows, columns) {
            if columns > LANES {
                columns = columns.div_ceil(2).next_multiple_of(LANES);
            } else {
                assert!(least_rows > 1, "the buffer holds a vector of every input");
                least_rows /= 2;
            }
        }
        let mut rows = row.extent.min(if near == 0 { most / columns } else { most });
        while !fits(rows, columns) {
            rows = (rows.next_power_of_two() / 2).max(least_rows);
        }
        self.sides = Sides { rows, columns };
    }

    /// What `feed.rs` and `run.rs` take of the buffer for a tile.
    fn buffer_bytes(&self, job: &Job<'_>, Sides { rows, columns }: Sides) -> usize {
        let (column, row) = (self.loops[self.column], self.loops[self.row]);
        let bytes = |elements: usize, size: usize| (elements * size).next_multiple_of(ALIGNMENT);
        let input = |stream: &Stream<'_>| {
            let is_counter = matches!(stream.origin, Origin::Counter(_));
            let height = if job.stride(stream, row) == 0 { 1 } else { rows };
            let elements = match job.stride(stream, column) {
                _ if !self.uses_vectors && !is_counter => 0,
                0 => LANES * height,
                1 if !is_counter => LANES * usize::from(!job.inputs.edges_of(stream).is_empty()),
                _ => (columns * height).max(LANES),
            };
            bytes(elements, stream.size)
        };
        let values = bytes(rows * columns, job.kernels.value_bytes);
        let output = match job.ending {
            Ending::Fold(fold) => values + bytes(self.results(Sides { rows, columns }).area(), fold.state_bytes),
            _ if self.stores_in_place(job) => 0,
            _ => values,
        };
        job.inputs.streams.iter().map(input).sum::<usize>() + output
    }

    /// Whether the kernel can store straight to the output.
    pub fn stores_in_place(&self, job: &Job<'_>) -> bool {
        !self.uses_vectors || self.loops[self.column].of(job.output.strides) == 1
    }

    /// What a reduction leaves of a tile.
    pub fn results(&self, sides: Sides) -> Sides {
        let side = |place: usize, side| if self.loops[place].is_reduced { 1 } else { side };
        Sides { rows: side(self.row, sides.rows), columns: side(self.column, sides.columns) }
    }

    /// Successive tiles first move a little along the `near` loops, while the lines that they share are in the cache.
    fn add_digits(&mut self, near: u64) {
        for is_reduced in [true, false] {
            self.reduced_digits = self.digit_count;
            for is_within_block in [true, false] {
                for along in (0..self.loop_count).filter(|&along| self.loops[along].is_reduced == is_reduced) {
                    let extent = self.loops[along].extent;
                    let (tile, block) = match along {
                        _ if along == self.column => (self.sides.columns, self.sides.columns),
                        _ if along == self.row => (self.sides.rows, self.sides.rows),
                        _ if near >> along & 1 == 0 => (1, 1),
                        _ => (1, if extent < 2 * TUNING.short_loop { extent } else { TUNING.short_loop }),
                    };
                    let (step, count) =
                        if is_within_block { (tile, block / tile) } else { (block, extent.div_ceil(block)) };
                    if count > 1 {
                        self.digits[self.digit_count] = Digit { along, step, count };
                        self.digit_count += 1;
                    }
                }
            }
        }
    }
}

impl Sides {
    pub(super) fn area(self) -> usize {
        self.rows * self.columns
    }
}
