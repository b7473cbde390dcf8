//! Short lists, of offsets above all, and the memory that they are carved from.

use super::axis::{Axis, Offsets, Walk, volume};
use super::scratch::ALIGNMENT;
use super::tuning::TUNING;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::{Add, Deref, DerefMut, Range};

/// The offsets of neighbouring elements.
pub(super) static DENSE: [isize; TUNING.buffered_lanes] = {
    let mut offsets = [0; TUNING.buffered_lanes];
    let mut index = 0;
    while index < offsets.len() {
        offsets[index] = index as isize;
        index += 1;
    }
    offsets
};

/// Memory that is handed out from the front. Once it runs out, tables hold nothing, but their bytes are still counted.
pub(crate) struct Room<'a> {
    start: *mut u8,
    capacity: usize,
    used: usize,
    memory: PhantomData<&'a mut [MaybeUninit<u8>]>,
}

impl<'a> Room<'a> {
    #[inline(always)]
    pub fn over(memory: &'a mut [MaybeUninit<u64>]) -> Self {
        // SAFETY: the memory stays borrowed.
        unsafe { Self::at(memory.as_mut_ptr().cast(), size_of_val(memory)) }
    }

    /// A room that only counts.
    #[inline(always)]
    pub fn empty() -> Self {
        Self::over(&mut [])
    }

    /// # Safety
    /// `start` is aligned for `u64`, and the caller's own for `capacity` bytes during `'a`.
    #[inline(always)]
    pub unsafe fn at(start: *mut u8, capacity: usize) -> Self {
        Self { start, capacity, used: 0, memory: PhantomData }
    }

    /// The bytes that were asked for so far.
    #[inline(always)]
    pub fn used(&self) -> usize {
        self.used
    }

    /// An empty table for `capacity` values.
    #[inline(always)]
    pub fn table<T: Copy>(&mut self, capacity: usize) -> Table<'a, T> {
        const { assert!(align_of::<T>() <= align_of::<u64>()) };
        let start = self.start.wrapping_add(self.used).cast();
        // Counts come from the sizes of blocks, so these bytes are far from overflow.
        self.used += (capacity as u32 as usize * size_of::<T>()).next_multiple_of(align_of::<u64>());
        let capacity = if self.used <= self.capacity { capacity as u32 as usize } else { 0 };
        Table { start, length: 0, capacity, memory: PhantomData }
    }

    #[inline(always)]
    pub fn copy<T: Copy>(&mut self, values: &[T]) -> &'a mut [T] {
        let mut table = self.table(values.len());
        table.extend(values.iter().copied());
        table.into_slice()
    }

    #[inline(always)]
    pub fn keep<T: Copy>(&mut self, value: T) -> &'a T {
        let mut table = self.table(1);
        table.push(value);
        &table.into_slice()[0]
    }

    /// The first `count` multiples of `stride`.
    #[inline]
    pub fn multiples(&mut self, count: usize, stride: isize) -> &'a [isize] {
        static ZEROS: [isize; TUNING.buffered_lanes] = [0; TUNING.buffered_lanes];
        match stride {
            0 if count <= ZEROS.len() => &ZEROS[..count],
            1 if count <= DENSE.len() => &DENSE[..count],
            _ => {
                let mut table = self.table(count);
                table.extend((0..count).map(|index| stride.wrapping_mul(index as isize)));
                table.into_slice()
            }
        }
    }

    /// The start of `bytes` bytes, on a cache line if the room starts on one.
    #[inline(always)]
    pub fn panel(&mut self, bytes: usize) -> *mut u8 {
        let start = self.used.next_multiple_of(ALIGNMENT);
        self.used = start + bytes.next_multiple_of(align_of::<u64>());
        self.start.wrapping_add(start)
    }
}

/// Memory for a [`Table`] on the stack.
#[inline(always)]
pub(crate) const fn uninit<T, const N: usize>() -> [MaybeUninit<T>; N] {
    [const { MaybeUninit::uninit() }; N]
}

/// Values, filled from the front. Panics if overfilled.
pub(crate) struct Table<'a, T> {
    start: *mut T,
    length: usize,
    capacity: usize,
    memory: PhantomData<&'a mut [MaybeUninit<T>]>,
}

impl<'a, T: Copy> Table<'a, T> {
    #[inline(always)]
    pub fn over(memory: &'a mut [MaybeUninit<T>]) -> Self {
        Self { start: memory.as_mut_ptr().cast(), length: 0, capacity: memory.len(), memory: PhantomData }
    }

    #[inline(always)]
    pub fn into_slice(self) -> &'a mut [T] {
        // SAFETY: that many values are initialised, and the memory was this table's alone.
        unsafe { core::slice::from_raw_parts_mut(self.start, self.length) }
    }

    /// Removes a value, keeping the others in order.
    #[inline]
    pub fn remove(&mut self, index: usize) -> T {
        let value = self[index];
        (index + 1..self.length).for_each(|next| self[next - 1] = self[next]);
        self.length -= 1;
        value
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.length = 0;
    }

    #[inline(always)]
    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    #[inline(always)]
    pub fn push(&mut self, value: T) {
        assert!(self.length < self.capacity);
        // SAFETY: there is room for `capacity` values.
        unsafe { self.start.add(self.length).write(value) };
        self.length += 1;
    }

    #[inline(always)]
    pub fn extend(&mut self, values: impl ExactSizeIterator<Item = T>) {
        let end = self.length + values.len();
        assert!(end <= self.capacity);
        let mut length = self.length;
        for (index, value) in (length..end).zip(values) {
            // SAFETY: there is room for `end` values.
            unsafe { self.start.add(index).write(value) };
            length = index + 1;
        }
        self.length = length;
    }

    /// Replaces the contents with `values`.
    #[inline(always)]
    pub fn fill(&mut self, values: impl ExactSizeIterator<Item = T>) {
        self.clear();
        self.extend(values);
    }

    /// Replaces the contents with an entry for each of the `positions` of a group, which it has.
    /// `linear` turns offsets into those that `entry` takes, and must respect sums.
    #[inline(always)]
    pub(super) fn list(
        &mut self,
        axes: &[Axis],
        positions: Range<usize>,
        linear: impl Fn(Offsets) -> Offsets,
        entry: impl Fn(Offsets) -> T,
    ) {
        let (fastest, outer) = axes.split_last().unwrap_or((&Axis::UNIT, &[]));
        let (length, step) = (positions.len(), linear(fastest.at(1)));
        assert!(length <= self.capacity);
        let (first, mut skipped) = match positions.start {
            0 => (0, 0),
            start => (start / fastest.extent, start % fastest.extent),
        };
        let mut done = 0;
        for start in Walk::new(outer, first..volume(outer)) {
            let (mut at, end) = (linear(start + fastest.at(skipped)), length.min(done + fastest.extent - skipped));
            while done < end {
                // SAFETY: `done` is below `length`, for which there is room.
                unsafe { self.start.add(done).write(entry(at)) };
                (at, done) = (at + step, done + 1);
            }
            if done == length {
                break;
            }
            skipped = 0;
        }
        self.length = done;
    }
}

impl<T: Copy + Add<Output = T>> Table<'_, T> {
    /// Makes the contents `count` times as long, with `step` added to each copy once more.
    #[inline(always)]
    pub fn repeat(&mut self, count: usize, step: T) {
        let (period, length) = (self.length, self.length.saturating_mul(count));
        assert!(length <= self.capacity);
        // SAFETY: there is room for `length` values, and each is written before it is read.
        unsafe {
            if period == 1 {
                // The value stays in a register, and no step waits for a store.
                let mut value = *self.start;
                for index in 1..length {
                    value = value + step;
                    self.start.add(index).write(value);
                }
            } else {
                for index in period..length {
                    self.start.add(index).write(*self.start.add(index - period) + step);
                }
            }
        }
        self.length = length;
    }
}

impl<T> Deref for Table<'_, T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: that many values are initialised.
        unsafe { core::slice::from_raw_parts(self.start, self.length) }
    }
}

impl<T> DerefMut for Table<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: that many values are initialised, and the memory is this table's alone.
        unsafe { core::slice::from_raw_parts_mut(self.start, self.length) }
    }
}
