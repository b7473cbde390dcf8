//! Any product in one pass over its largest array, a block at a time.
//!
//! A block has [`LANES`], [`ROWS`], [`COLUMNS`] and [`DEPTH`]. An array in which the lanes are dense
//! is used where it is. Another has its part of the block rearranged in a buffer on the stack.

use super::ahead::{self, Footprint};
use super::array::{Array, BUFFER_BYTES, Buffer, product_of, size};
use super::copy::{self, DENSE, Side};
use super::far::{Distance, LINE_BYTES};
use super::finish::Finish;
use super::lanes::{self, BUFFERED_LANES, Layout, Outside, order, stride};
use super::list::List;
use super::nest::{Axes, Cursor, Nest, share};
use super::permute::zero;
use super::product::{Product, sizes};
use super::tile::{Block, Kernel, LINE, Tile};
use crate::cpu::axis::{Axis, volume};
use crate::cpu::context::Context;
use crate::cpu::scratch::Shelf;
use crate::cpu::simd::{Isa, with_vector};
use crate::cpu::threads::{self, Shared};
use core::ops::Range;

/// The span along which vectors lie.
const LANES: usize = 0;
/// The span of kept axes that move `a`.
const ROWS: usize = 1;
/// The span of kept axes that move `b` and not `a`.
const COLUMNS: usize = 2;
/// The span of summed axes.
const DEPTH: usize = 3;

/// The most positions in a span other than the lanes.
const SIDE: usize = if cfg!(feature = "std") { 256 } else { 64 };

/// The bytes of a block that may be used more than once without being in the buffer.
const CACHED_BYTES: usize = 32 << 10;

/// The bytes of the buffer that large products lease, which is half of a common second-level cache.
const LEASED_BYTES: usize = 512 << 10;

/// The scratch that a product of `work` multiplications may lease on each thread.
pub(super) fn scratch_bytes(work: usize) -> usize {
    let least = if cfg!(test) { 1 << 12 } else { 1 << 19 };
    if cfg!(feature = "alloc") && work >= least { LEASED_BYTES } else { 0 }
}

type Table = List<isize, SIDE>;

/// How a product is cut up.
struct Plan {
    tile: Tile,
    /// Whether each of `a`, `b` and `c` goes through the buffer.
    buffered: [bool; 3],
    /// The bytes in the buffer.
    room: usize,
    /// The elements in each of them.
    sizes: [usize; 3],
    /// Which of them is the largest.
    largest: usize,
    nest: Nest,
}

/// Runs `product` over `axes`, none of which has extent 0 or 1.
///
/// # Safety
/// The contract in [`crate::cpu`], and the CPU has `isa`.
#[inline(never)]
pub(super) unsafe fn run(context: &Context<'_>, isa: Isa, mut product: Product, axes: &mut [Axis]) {
    let largest = largest(axes);
    for axis in axes.iter_mut().filter(|axis| stride(axis, largest) < 0) {
        product = product.along(*axis, axis.extent - 1);
        *axis = Axis { extent: axis.extent, a: -axis.a, b: -axis.b, c: -axis.c };
    }
    let element = size(product_of(product.a.float, product.b.float));
    let width = with_vector!(isa, f32, V => size_of::<V>()) >> element.trailing_zeros();
    let chosen = lanes::choose(axes, width);
    let [mut a, mut b, c] = chosen.layouts;
    let outside = Outside::of(&axes[chosen.count..]);
    if if c == Layout::Still { outside.columns > outside.rows } else { a == Layout::Still } {
        product.swap(axes);
        (a, b) = (b, a);
    }
    let tile = match (b, c) {
        (_, Layout::Still) => {
            let (rows, lanes) = (outside.rows.max(outside.columns), volume(&axes[..chosen.count]));
            let batch_follows =
                axes[chosen.count..].iter().any(|axis| axis.a == lanes as isize && axis.b != 0 && axis.c != 0);
            if b == Layout::Dense
                && batch_follows
                && outside.columns == 1
                && volume(axes).saturating_mul(element) >= ahead::LEAST_BYTES
            {
                // Reading `a` in order is worth more than sharing `b`.
                Tile::for_dots(1, rows * outside.batch)
            } else {
                // A buffered `b` keeps batch axes out of the rows.
                Tile::for_dots(rows, if b != Layout::Dense && rows > 1 { rows } else { rows * outside.batch })
            }
        }
        (Layout::Still, Layout::Dense) if a == Layout::Dense => {
            Tile::for_multiples(volume(&axes[..chosen.count]) * element, outside.depth)
        }
        (Layout::Still, _) => Tile::ScaledLine,
        _ if outside.rows.min(outside.columns).min(outside.depth) > 2 => Tile::Square,
        _ => Tile::Line,
    };
    let widens = size(product.c.float) > element;
    let (work, shelf) = (volume(axes), Shelf::kernel(0));
    // Lines that are used again and again must not lie a large power of two apart.
    let packs = tile == Tile::Square && scratch_bytes(work) > 0 && outside.rows.min(outside.columns) >= 12;
    let buffered = [
        a != Layout::Dense || packs,
        b != Layout::Dense && !tile.splats() || packs,
        c == Layout::Scattered || c == Layout::Dense && widens,
    ];
    let sums_lanes = buffered[2] && axes[..chosen.count].iter().any(|axis| axis.c == 0);
    if sums_lanes && !product.finish.accumulates {
        // Several lanes add to each element of the destination, and none is the first.
        let mut kept = Axes::new();
        axes.iter().filter(|axis| axis.c != 0).for_each(|&axis| kept.push(axis));
        // SAFETY: the caller's contract.
        unsafe { zero(context, &mut kept, product.c) };
        product.finish = product.finish.adding();
    }

    let leases =
        buffered != [false; 3] && scratch_bytes(work) > 0 && context.scratch.lease(shelf, LEASED_BYTES).is_some();
    let room = if leases { LEASED_BYTES } else { BUFFER_BYTES };
    let mut plan = Plan { tile, buffered, room, sizes: sizes(axes), largest: self::largest(axes), nest: Nest::new() };
    plan.cut(axes, chosen.count, element, width);
    let visits: usize = plan.sizes.iter().sum();
    let threads = threads::count(context, (visits / 8 + work / 32).saturating_mul(element));
    if threads > 1 {
        // The length of the lanes decides how a buffered destination is finished, and so its rounding.
        plan.nest.divide(if buffered[2] { &[ROWS, COLUMNS] } else { &[ROWS, COLUMNS, LANES] }, 2 * threads);
    }
    let kernel = tile.kernel(isa, product.a.float, product.b.float);
    // SAFETY: the caller's contract, and blocks along kept axes share no element of the destination.
    unsafe {
        let job = Shared::new(Job { isa, kernel, plan: &plan, product });
        share(context, threads, plan.nest.counts()[0], &|context, blocks| {
            if buffered == [false; 3] {
                job.get().blocks(blocks, core::ptr::null_mut());
            } else if leases {
                let mut lease =
                    context.scratch.lease(shelf, LEASED_BYTES).expect("out of memory for a thread's scratch");
                job.get().blocks(blocks, lease.start().as_ptr());
            } else {
                Buffer::with(&mut |buffer| job.get().blocks(blocks.clone(), buffer));
            }
        });
    }
}

#[inline]
fn largest(axes: &[Axis]) -> usize {
    let [a, b, c] = sizes(axes);
    if c > a.max(b) { 2 } else { usize::from(b > a) }
}

/// The bytes from one line of `lanes` elements to the next in the buffer.
#[inline(always)]
fn pitch(lanes: usize, element: usize) -> usize {
    (lanes * element).next_multiple_of(64)
}

impl Plan {
    /// Shares `axes`, of which the first `count` are the lanes, among the spans.
    fn cut(&mut self, axes: &mut [Axis], count: usize, element: usize, width: usize) {
        let (lanes, rest) = axes.split_at_mut(count);
        let (outside, [a, b, c]) = (Outside::of(rest), sizes(rest));
        // Batch axes count as rows, unless that would stop rows from sharing `b`.
        let shares_b = matches!(self.tile, Tile::Square | Tile::SharedDots)
            || self.buffered[1] && outside.rows * outside.columns > 1;
        let mut spans = [&mut Axes::new(), &mut Axes::new(), &mut Axes::new()];
        for &axis in rest.iter() {
            match axis {
                Axis { c: 0, .. } => spans[DEPTH - 1].push(axis),
                Axis { b: 0, .. } => spans[ROWS - 1].push(axis),
                Axis { a: 0, .. } => spans[COLUMNS - 1].push(axis),
                _ if shares_b => self.nest.outside(axis),
                _ => spans[ROWS - 1].push(axis),
            }
        }
        // Each span follows the array that most needs its cache lines used in full.
        let [a, b, c] = [(a, 0), (b, 1), (c, 2)].map(|(size, array)| {
            let moves = lanes.iter().filter(|axis| stride(axis, array) != 0).map(|axis| axis.extent).product::<usize>();
            (size.saturating_mul(moves).saturating_mul(if self.buffered[array] { 4 } else { 1 }), array)
        });
        for (span, array) in spans.iter_mut().zip([a.max(c), b.max(c), a.max(b)]) {
            order(span, array.1);
        }
        let extents = [volume(lanes), volume(spans[0]), volume(spans[1]), volume(spans[2])];
        let limits = self.limits(extents, !shares_b, element, width);
        self.nest.fill(LANES, lanes, limits[LANES], LINE * width);
        for (span, axes) in (ROWS..=DEPTH).zip(spans) {
            self.nest.fill(span, axes, limits[span], 4);
        }
    }

    /// The length of each span in a block: doubled in turn for as long as the block fits.
    fn limits(&self, extents: [usize; 4], rows_may_move_b: bool, element: usize, width: usize) -> [usize; 4] {
        let any_buffered = self.buffered != [false; 3];
        let most_lanes = match self.tile {
            // The lines that one tile reads stay in the first-level cache.
            Tile::Square if self.buffered[0] => {
                ((4096 / extents[DEPTH].next_power_of_two()).max(LINE_BYTES) / element).min(BUFFERED_LANES)
            }
            _ if any_buffered => BUFFERED_LANES,
            Tile::Dot if extents[ROWS] * extents[COLUMNS] == 1 => usize::MAX >> 8,
            _ if self.tile.sums_lanes() => (64 << 10) >> element.trailing_zeros(),
            _ if extents[ROWS].min(extents[COLUMNS]) > 1 => 2048 >> element.trailing_zeros(),
            Tile::Sweep => (32 << 10) >> element.trailing_zeros(),
            _ => (16 << 10) >> element.trailing_zeros(),
        };
        // A line reads a little from each step of the depth in turn, and a CPU follows only so many streams.
        let streams = matches!(self.tile, Tile::Line | Tile::ScaledLine) && extents[LANES] * element >= 512;
        // Where nothing is used twice, a longer side only saves calls.
        let side =
            if !any_buffered && extents[ROWS..].iter().filter(|&&extent| extent > 1).count() == 1 { SIDE } else { 64 };
        let most_depth = match self.sizes[self.largest] * element {
            _ if !streams || extents[DEPTH] <= 12 => side,
            bytes if Distance::of(bytes) == Distance::Far => 8,
            _ => 32,
        };
        let most = [most_lanes, side, side, most_depth];
        let most = [0, 1, 2, 3].map(|span| most[span].min(extents[span]));

        let fits = |[lanes, rows, columns, depth]: [usize; 4]| {
            let line = pitch(lanes, element);
            let b_lines = if rows_may_move_b && extents[COLUMNS] == 1 { rows } else { columns } * depth;
            let bytes = [rows * depth * line, b_lines * line, rows * columns * line];
            let reused = [
                self.tile == Tile::Square,
                !self.tile.splats() && rows > 1 && columns > 1,
                depth < extents[DEPTH] && !self.tile.sums_lanes(),
            ];
            let gaps = if self.tile == Tile::Square { 3 * rows.max(columns) * LINE_BYTES } else { 0 };
            let total =
                |counts: [bool; 3]| (0..3).map(|array| if counts[array] { bytes[array] } else { 0 }).sum::<usize>();
            total(self.buffered) + gaps <= self.room
                && total([0, 1, 2].map(|array| reused[array] && !self.buffered[array])) <= CACHED_BYTES
        };
        if fits(most) && (self.tile != Tile::Square || !self.buffered[0]) {
            return most;
        }
        let first_lanes = match self.tile {
            Tile::Square => 128 >> element.trailing_zeros(),
            _ if any_buffered && !self.buffered[self.largest] && self.room > BUFFER_BYTES => most_lanes,
            _ if any_buffered => LINE * width,
            _ => most_lanes,
        };
        let mut limits = [first_lanes.min(most[LANES]), 1, 1, 1];
        for round in 0..BUFFERED_LANES.ilog2() + 3 {
            for span in [DEPTH, ROWS, COLUMNS, LANES] {
                let mut larger = limits;
                larger[span] = most[span].min(2 * limits[span]);
                if (span != LANES || round >= if self.tile == Tile::Square { 6 } else { 3 })
                    && larger != limits
                    && fits(larger)
                {
                    limits = larger;
                }
            }
        }
        limits
    }
}

#[derive(Clone, Copy)]
struct Job<'a> {
    isa: Isa,
    kernel: Kernel,
    plan: &'a Plan,
    product: Product,
}

/// One array's part of a block: the lanes and two more spans.
struct Part {
    spans: [usize; 2],
    offsets: [Table; 2],
    buffer: Option<Array>,
    /// If there is a buffer, the lanes' offsets in the array, and the spans' offsets in the buffer.
    lanes: List<isize, BUFFERED_LANES>,
    buffered: [Table; 2],
    /// The origin and lengths of what the buffer holds.
    held: Option<(isize, [usize; 3])>,
    /// Whether the array moves along each span. If not, the buffer holds one position of it.
    moves: [bool; 2],
}

impl Part {
    #[inline(always)]
    fn new(spans: [usize; 2]) -> Self {
        let (offsets, buffered) = ([Table::new(), Table::new()], [Table::new(), Table::new()]);
        Self { spans, offsets, buffer: None, lanes: List::new(), buffered, held: None, moves: [true; 2] }
    }

    /// Fills the tables. Takes room from `free` if the array is buffered, as elements like those of `like`.
    fn prepare(&mut self, plan: &Plan, array: usize, like: Array, free: &mut *mut u8) {
        let (nest, stride) = (&plan.nest, |axis: &Axis| stride(axis, array));
        for (table, span) in self.offsets.iter_mut().zip(self.spans) {
            nest.table(span, stride, table);
        }
        if plan.buffered[array] {
            nest.table(LANES, stride, &mut self.lanes);
            let mut bytes = pitch(nest.lengths[LANES], like.size());
            for side in 0..2 {
                let length = nest.lengths[self.spans[side]];
                self.moves[side] = nest.moves(self.spans[side], stride);
                self.buffered[side].ramp(length, if self.moves[side] { (bytes / like.size()) as isize } else { 0 });
                bytes *= if self.moves[side] { length } else { 1 };
                if side == 0 && plan.tile == Tile::Square {
                    // The rows of a tile must not all compete for the same sets of the cache.
                    bytes += LINE_BYTES;
                }
            }
            self.buffer = Some(Array { start: *free, ..like });
            *free = free.wrapping_add(bytes);
        }
    }

    /// The offsets that a tile uses along each span.
    #[inline(always)]
    fn tables(&self, lengths: &[usize; 4]) -> [&[isize]; 2] {
        let tables = if self.buffer.is_some() { &self.buffered } else { &self.offsets };
        [&tables[0][..lengths[self.spans[0]]], &tables[1][..lengths[self.spans[1]]]]
    }

    /// The way from the array to the buffer.
    fn sides(&self, lengths: &[usize; 4]) -> [Side<'_>; 3] {
        let side = |side: usize| {
            let length = if self.moves[side] { lengths[self.spans[side]] } else { 1 };
            Side { from: &self.offsets[side][..length], to: &self.buffered[side][..length] }
        };
        [Side { from: &self.lanes[..lengths[LANES]], to: &DENSE[..lengths[LANES]] }, side(0), side(1)]
    }

    /// Where a tile finds the part of an operand that starts at `origin`.
    ///
    /// # Safety
    /// That of [`run`], and the part is a block of `operand`.
    #[inline(always)]
    unsafe fn fetch(&mut self, isa: Isa, operand: Array, origin: isize, lengths: &[usize; 4]) -> Array {
        let Some(buffer) = self.buffer else { return operand.at(origin) };
        let wanted = Some((origin, [lengths[LANES], lengths[self.spans[0]], lengths[self.spans[1]]]));
        if self.held != wanted {
            self.held = wanted;
            // SAFETY: the caller's contract, and the plan's limits fit the buffer.
            unsafe { copy::block(isa, operand.at(origin), buffer, self.sides(lengths), &Finish::COPY) };
        }
        buffer
    }
}

impl Job<'_> {
    /// Runs the whole sum of each of `blocks`.
    ///
    /// # Safety
    /// That of [`run`], and `buffer` is a [`Buffer`] if the plan needs one.
    #[inline(never)]
    unsafe fn blocks(&self, blocks: Range<usize>, mut buffer: *mut u8) {
        let (Self { isa, plan, product, .. }, nest) = (*self, &self.plan.nest);
        // A buffered `b` moves along the rows or the columns, never both.
        let rows_move_b = plan.buffered[1] && nest.moves(ROWS, |axis| axis.b);
        let b_span = if rows_move_b { ROWS } else { COLUMNS };
        let [a, b, c] =
            [&mut Part::new([DEPTH, ROWS]), &mut Part::new([DEPTH, b_span]), &mut Part::new([COLUMNS, ROWS])];
        a.prepare(plan, 0, product.a, &mut buffer);
        b.prepare(plan, 1, product.b, &mut buffer);
        c.prepare(plan, 2, Array { float: product_of(product.a.float, product.b.float), ..product.c }, &mut buffer);
        let mut other_b = Table::new();
        nest.table(ROWS + COLUMNS - b_span, |axis| axis.b, &mut other_b);

        let arrays = [product.a, product.b, product.c];
        let mut footprints = [Footprint::none(), Footprint::none(), Footprint::none()];
        let bytes = [0, 1, 2].map(|array| plan.sizes[array].saturating_mul(arrays[array].size()));
        let total = bytes.into_iter().fold(0, usize::saturating_add);
        for (array, footprint) in footprints.iter_mut().enumerate() {
            if plan.tile != Tile::Sweep && total >= ahead::LEAST_BYTES && bytes[array] >= ahead::LEAST_BYTES / 4 {
                footprint.measure(nest, array, arrays[array].size());
            }
        }
        let far = Distance::of(bytes[0]) == Distance::Far && !plan.buffered[0] && footprints[0].pieces == 0;
        let fetches = footprints.iter().any(|footprint| footprint.pieces > 0);

        let (mut cursor, parts) = (Cursor::new(nest), nest.counts()[1]);
        cursor.start(nest, |step| stride(step, plan.largest).unsigned_abs(), blocks.start * parts);
        for _ in blocks {
            let (target, first) = (product.c.at(cursor.origin.c), cursor.lengths);
            let mut finish = if c.buffer.is_some() { Finish::COPY } else { product.finish };
            // SAFETY: the caller's contract. The tables name this block's elements, or those of the buffer.
            unsafe {
                for _ in 0..parts {
                    let (origin, lengths) = (cursor.origin, &{ cursor.lengths });
                    cursor.advance();
                    let left = a.fetch(isa, product.a, origin.a, lengths);
                    let right = b.fetch(isa, product.b, origin.b, lengths);
                    let ([depth_a, rows_a], [depth_b, own_b]) = (a.tables(lengths), b.tables(lengths));
                    let [columns_c, rows_c] = c.tables(lengths);
                    let other_b = &other_b[..lengths[ROWS + COLUMNS - b_span]];
                    let (rows_b, columns_b) = if rows_move_b { (own_b, other_b) } else { (other_b, own_b) };
                    // A few rows at a time, so that the requests for the next block are spread over this one.
                    let height = if fetches { 4 } else { lengths[ROWS] };
                    for top in (0..lengths[ROWS]).step_by(height) {
                        let end = lengths[ROWS].min(top + height);
                        if fetches {
                            let (now, next) =
                                ([origin.a, origin.b, origin.c], [cursor.origin.a, cursor.origin.b, cursor.origin.c]);
                            for (array, footprint) in
                                footprints.iter().enumerate().filter(|&(array, _)| now[array] != next[array])
                            {
                                let [first, last] = [top, end].map(|row| footprint.pieces * row / lengths[ROWS]);
                                footprint.fetch(arrays[array].at(next[array]), first..last);
                            }
                        }
                        self.kernel.run(&Block {
                            a: left,
                            b: right,
                            c: c.buffer.unwrap_or(target),
                            lanes: lengths[LANES],
                            rows: [&rows_a[top..end], &rows_b[top..end], &rows_c[top..end]],
                            columns: [columns_b, columns_c],
                            depth: [depth_a, depth_b],
                            far,
                            conjugates_a: product.conjugates_a,
                            finish,
                        });
                    }
                    finish = finish.adding();
                }
                if let Some(buffer) = c.buffer {
                    copy::block(isa, buffer, target, c.sides(&first).map(Side::reversed), &product.finish);
                }
            }
        }
    }
}
