//! Visits a job's tiles.
//!
//! # Safety of every function here
//! The contract of a job, and a buffer of the size that the tiling asks for, which no other thread uses.

use super::fold::{Across, Fold};
use super::kernel::Piece;
use super::tiling::{Digit, Loop, MAX_LOOPS, Tiling};
use super::{Cursor, Ending, Job, LANES, MAX_STREAMS, Origin, Sides, Stream, feed};
use crate::cpu::context::Context;
use crate::cpu::scratch::{ALIGNMENT, with_stack_buffer};
use crate::cpu::table::uninit;
use crate::cpu::threads::{Needs, Team};
use crate::cpu::tuning::TUNING;
use core::ops::Range;

/// A place in each of the tiling's loops.
type Point = [usize; MAX_LOOPS];

impl Job<'_> {
    /// Does nothing and returns `false` if the loops are so short that tiles would be mostly overhead.
    ///
    /// # Safety
    /// The contract of a job, and no loop is empty.
    pub unsafe fn run(&self, context: &Context<'_>) -> bool {
        let mut tiling = Tiling::NONE;
        tiling.cut(self);
        let tiling = &tiling;
        if tiling.loops()[tiling.row].extent.saturating_mul(tiling.loops()[tiling.column].extent)
            < TUNING.fused_least_tile
        {
            return false;
        }
        let (reduced, kept) = tiling.digits();
        let points = tiling.points();
        let weight = self.inputs.streams.len() + if self.is_costly { TUNING.costly_inputs } else { 1 };
        let needs = Needs { cycles: points.saturating_mul(weight) / 2, buffer_bytes: TUNING.stack_buffer_bytes };
        let team = Team::gather(context, needs).expect("the buffer is on the stack");
        let worker = |buffer| Worker::new(self, tiling, buffer);
        // SAFETY: the caller's contract, and tasks share no element of the output and no state.
        unsafe {
            match self.ending {
                Ending::Fold(fold) if kept.is_empty() && Self::splits(tiling, fold, points) => {
                    self.split(team, tiling, fold)
                }
                Ending::Fold(fold) => team.for_ranges(tiles(kept), &|buffer, range| {
                    let worker = &mut worker(buffer);
                    let (states, all) = (worker.take_states(fold), 0..tiles(reduced));
                    visit(tiling, kept, [0; MAX_LOOPS], range, &mut |point| {
                        worker.fold(fold, states, point, all.clone());
                        worker.finish(fold, states, point);
                    });
                }),
                _ => team.for_ranges(tiles(kept), &|buffer, range| {
                    let worker = &mut worker(buffer);
                    visit(tiling, kept, [0; MAX_LOOPS], range, &mut |point| worker.store(point));
                }),
            }
        }
        true
    }

    /// Whether a reduction to one tile of results is cut into pieces for threads. The extents alone decide.
    fn splits(tiling: &Tiling, fold: &Fold, points: usize) -> bool {
        points >= TUNING.split_work && tiling.results(tiling.sides).area() * fold.state_bytes <= PIECE_BYTES
    }

    #[inline(never)]
    unsafe fn split(&self, team: Team<'_>, tiling: &Tiling, fold: &Fold) {
        let mut memory = uninit::<u128, { TUNING.split_pieces * PIECE_BYTES / 16 }>();
        let (states, origin) = (memory.as_mut_ptr().cast::<u8>(), &[0; MAX_LOOPS]);
        let (all, results) = (tiles(tiling.digits().0), tiling.results(tiling.sides).area());
        let length = all.div_ceil(TUNING.split_pieces);
        // SAFETY: the contract of this module, and each piece has states of its own.
        unsafe {
            team.for_each(all.div_ceil(length), &|buffer, piece| {
                let (worker, range) =
                    (&mut Worker::new(self, tiling, buffer), piece * length..all.min((piece + 1) * length));
                let own = worker.take_states(fold);
                worker.fold(fold, own, origin, range);
                own.copy_to_nonoverlapping(states.add(piece * PIECE_BYTES), results * fold.state_bytes);
            });
            (1..all.div_ceil(length)).for_each(|piece| (fold.merge)(states, states.add(piece * PIECE_BYTES), results));
            with_stack_buffer(&|buffer| Worker::new(self, tiling, buffer).finish(fold, states, origin));
        }
    }
}

/// The most bytes in the states of one piece of a split reduction.
const PIECE_BYTES: usize = 256;

fn tiles(digits: &[Digit]) -> usize {
    digits.iter().fold(1, |count, digit| count.saturating_mul(digit.count))
}

/// Calls `action` with the first point of each tile whose number is in `range`, counting from `point`.
fn visit(tiling: &Tiling, digits: &[Digit], mut point: Point, range: Range<usize>, action: &mut dyn FnMut(&Point)) {
    let (mut values, mut number) = ([0; 2 * MAX_LOOPS], range.start);
    for (digit, value) in digits.iter().zip(&mut values) {
        (*value, number) = (number % digit.count, number / digit.count);
        point[digit.along] += *value * digit.step;
    }
    for _ in range {
        // The last block of a loop may be short.
        if tiling.loops().iter().zip(&point).all(|(along, &place)| place < along.extent) {
            action(&point);
        }
        for (digit, value) in digits.iter().zip(&mut values) {
            (*value, point[digit.along]) = (*value + 1, point[digit.along] + digit.step);
            if *value < digit.count {
                break;
            }
            (*value, point[digit.along]) = (0, point[digit.along] - digit.count * digit.step);
        }
    }
}

/// One thread's part in a job.
struct Worker<'a> {
    job: &'a Job<'a>,
    tiling: &'a Tiling,
    row: Loop,
    column: Loop,
    piece: Piece,
    /// The bytes from one row to the next in each input, and from one column to the next.
    steps: [[isize; 2]; MAX_STREAMS],
    output_steps: [isize; 2],
    /// What is left of the buffer.
    free: Range<*mut u8>,
}

impl<'a> Worker<'a> {
    #[inline(always)]
    fn new(job: &'a Job<'a>, tiling: &'a Tiling, buffer: *mut u8) -> Self {
        let unset = Cursor::dense(core::ptr::null_mut(), 0, 0);
        let piece = Piece {
            body: job.kernels.body,
            output: unset,
            may_overlap: !matches!(job.ending, Ending::Replace),
            inputs: [unset; MAX_STREAMS],
        };
        let (row, column) = (tiling.loops()[tiling.row], tiling.loops()[tiling.column]);
        let of = |stream: &Stream<'_>| {
            [row, column].map(|along| job.stride(stream, along).wrapping_mul(stream.size as isize))
        };
        let (steps, output_steps) =
            (core::array::from_fn(|place| job.inputs.streams.get(place).map_or([0; 2], of)), of(&job.output));
        Self {
            job,
            tiling,
            row,
            column,
            piece,
            steps,
            output_steps,
            free: buffer..buffer.wrapping_add(TUNING.stack_buffer_bytes),
        }
    }

    fn take(&mut self, bytes: usize) -> *mut u8 {
        let start = self.free.start;
        self.free.start = start.wrapping_add(bytes.next_multiple_of(ALIGNMENT));
        assert!(self.free.start <= self.free.end, "a tile outgrows its buffer");
        start
    }

    fn take_states(&mut self, fold: &Fold) -> *mut u8 {
        self.take(self.tiling.results(self.tiling.sides).area() * fold.state_bytes)
    }

    fn sides(&self, point: &Point) -> Sides {
        let Tiling { row, column, sides, .. } = *self.tiling;
        Sides {
            rows: sides.rows.min(self.row.extent - point[row]),
            columns: sides.columns.min(self.column.extent - point[column]),
        }
    }

    fn offset(&self, steps: &[isize], point: &Point) -> isize {
        let terms =
            self.tiling.loops().iter().zip(point).map(|(along, &place)| along.of(steps).wrapping_mul(place as isize));
        terms.fold(0, isize::wrapping_add)
    }

    /// Where an array in memory is, for as long as no edge is crossed. `steps` are its own.
    fn cursor(&self, stream: &Stream<'_>, [row, column]: [isize; 2], point: &Point) -> Cursor {
        let Origin::Memory(start) = stream.origin else { unreachable!("a counter is nowhere") };
        let mut offset = self.offset(stream.strides, point);
        for edge in self.job.inputs.edges_of(stream) {
            match edge.place(edge.first.wrapping_add(self.offset(edge.steps, point))) {
                Some(place) => offset = offset.wrapping_add(place.wrapping_mul(edge.stride)),
                None => return Cursor::dense(stream.outside.cast_mut(), 0, 0),
            }
        }
        Cursor { start: start.wrapping_offset(offset.wrapping_mul(stream.size as isize)), row, column }
    }

    fn output(&self, point: &Point) -> Cursor {
        self.cursor(&self.job.output, self.output_steps, point)
    }

    unsafe fn store(&mut self, point: &Point) {
        let (output, sides) = (self.output(point), self.sides(point));
        // SAFETY: the contract of this module.
        unsafe {
            if self.tiling.stores_in_place(self.job) {
                return self.evaluate(point, sides, output);
            }
            self.buffered(point, sides, |job, values| feed::copy(&job.output, values, output, sides));
        }
    }

    /// Starts `states` afresh, and takes in the reduced loops' tiles in `range`.
    unsafe fn fold(&mut self, fold: &Fold, states: *mut u8, point: &Point, range: Range<usize>) {
        let (tiling, rows, columns) = (self.tiling, self.row.is_reduced, self.column.is_reduced);
        // Only reductions over one loop ask for positions.
        let reduced = tiling.loops().iter().position(|along| along.is_reduced);
        // SAFETY: the contract of this module, and all these tiles have the same results.
        unsafe {
            (fold.start)(states, tiling.results(self.sides(point)).area());
            visit(tiling, tiling.digits().0, *point, range, &mut |point| {
                let (sides, across) =
                    (self.sides(point), Across { rows, columns, first: reduced.map_or(0, |along| point[along]) });
                self.buffered(point, sides, |_, values| (fold.add)(states, values.start, sides, across));
            });
        }
    }

    unsafe fn finish(&self, fold: &Fold, states: *const u8, point: &Point) {
        // SAFETY: the contract of this module.
        unsafe { (fold.finish)(states, self.output(point), self.tiling.results(self.sides(point))) }
    }

    /// Lets `action` see a tile's values in the buffer.
    unsafe fn buffered(&mut self, point: &Point, sides: Sides, action: impl FnOnce(&Job<'_>, Cursor)) {
        let size = self.job.kernels.value_bytes;
        let values = Cursor::dense(self.take(sides.area() * size), sides.columns, size);
        // SAFETY: the contract of this module.
        unsafe { self.evaluate(point, sides, values) };
        action(self.job, values);
        self.free.start = values.start;
    }

    /// Cuts a tile into pieces that cross no edge, and stores the formula's values in each.
    unsafe fn evaluate(&mut self, origin: &Point, sides: Sides, output: Cursor) {
        let edges = self.job.inputs.edges;
        if edges.is_empty() {
            // SAFETY: the contract of this module.
            return unsafe { self.evaluate_piece(origin, sides, output) };
        }
        let (Tiling { row, column, .. }, mut point) = (self.tiling, *origin);
        let run = |worker: &Self, point: &Point, along: Loop, most: usize| {
            let moving = edges.iter().filter(|edge| along.of(edge.steps) != 0);
            moving.fold(most, |most, edge| {
                most.min(edge.run(edge.first.wrapping_add(worker.offset(edge.steps, point)), along.of(edge.steps)))
            })
        };
        let is_slanted = edges.iter().any(|edge| self.row.of(edge.steps) != 0 && self.column.of(edge.steps) != 0);
        let mut done_rows = 0;
        while done_rows < sides.rows {
            (point[*row], point[*column]) = (origin[*row] + done_rows, origin[*column]);
            let rows = if is_slanted { 1 } else { run(self, &point, self.row, sides.rows - done_rows) };
            let mut done_columns = 0;
            while done_columns < sides.columns {
                point[*column] = origin[*column] + done_columns;
                let columns = run(self, &point, self.column, sides.columns - done_columns);
                let output = Cursor { start: output.at(done_rows, done_columns), ..output };
                // SAFETY: the contract of this module.
                unsafe { self.evaluate_piece(&point, Sides { rows, columns }, output) };
                done_columns += columns;
            }
            done_rows += rows;
        }
    }

    unsafe fn evaluate_piece(&mut self, point: &Point, sides: Sides, output: Cursor) {
        let (job, mark, Sides { rows, columns }) = (self.job, self.free.start, sides);
        let vector = job.kernels.vector.filter(|_| self.tiling.uses_vectors && columns >= LANES);
        // SAFETY: the contract of this module, and each cursor is what its kernel takes.
        unsafe {
            for (place, stream) in job.inputs.streams.iter().enumerate() {
                self.piece.inputs[place] = self.feed(stream, self.steps[place], point, sides, vector.is_some());
            }
            self.piece.output = output;
            if columns == 1 {
                // The kernel's inner loop should be the long one.
                let cursors = self.piece.inputs[..job.inputs.streams.len()].iter_mut().chain([&mut self.piece.output]);
                cursors.for_each(|cursor| cursor.column = cursor.row);
                self.free.start = mark;
                return (job.kernels.scalar)(&self.piece, 0..1, 0..rows);
            }
            let rest = if self.piece.may_overlap { 0 } else { columns % LANES };
            let done = vector.map_or(0, |_| columns - rest);
            vector.inspect(|kernel| kernel(&self.piece, 0..rows, 0..done));
            if done < columns {
                (job.kernels.scalar)(&self.piece, 0..rows, done..columns);
            }
        }
        self.free.start = mark;
    }

    /// An input's part of a piece: where it is if the kernel can take it so, and otherwise in the buffer.
    #[inline(always)]
    unsafe fn feed(
        &mut self,
        stream: &Stream<'_>,
        steps: [isize; 2],
        point: &Point,
        sides: Sides,
        is_vector: bool,
    ) -> Cursor {
        let from = match stream.origin {
            Origin::Memory(_) => self.cursor(stream, steps, point),
            Origin::Counter(_) => Cursor {
                start: self.free.start,
                row: self.row.of(stream.strides),
                column: self.column.of(stream.strides),
            },
        };
        if matches!(stream.origin, Origin::Memory(_)) && (!is_vector || from.column == stream.size as isize) {
            return from;
        }
        let sides = Sides {
            rows: if from.row == 0 { 1 } else { sides.rows },
            columns: if from.column == 0 { LANES } else { sides.columns },
        };
        let to = Cursor::dense(self.take(sides.area() * stream.size), sides.columns, stream.size);
        // SAFETY: the contract of this module.
        unsafe {
            match stream.origin {
                Origin::Counter(first) => {
                    feed::count(first + self.offset(stream.strides, point), [from.row, from.column], to.start, sides)
                }
                _ if from.column == 0 => feed::repeat(stream, from, to.start, sides.rows),
                _ => feed::copy(stream, from, to, sides),
            }
        }
        Cursor {
            row: if from.row == 0 { 0 } else { to.row },
            column: if from.column == 0 { 0 } else { to.column },
            ..to
        }
    }
}
