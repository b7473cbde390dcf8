//! Short lists of offsets, in memory that the caller provides.

use crate::cpu::axis::{Axis, Offsets, Walk, volume};
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::{Add, Deref, DerefMut, Range};

/// Room for values, filled from the front. Panics if overfilled.
pub(super) struct Table<'a, T> {
    start: *mut T,
    length: usize,
    capacity: usize,
    room: PhantomData<&'a mut [MaybeUninit<T>]>,
}

impl<'a, T> Table<'a, T> {
    #[inline(always)]
    pub fn over(room: &'a mut [MaybeUninit<T>]) -> Self {
        // SAFETY: the room stays borrowed.
        unsafe { Self::at(room.as_mut_ptr().cast(), room.len()) }
    }

    /// # Safety
    /// If the table is used at all, `start` is aligned and has room for `capacity` values during `'a`.
    #[inline(always)]
    pub unsafe fn at(start: *mut T, capacity: usize) -> Self {
        Self { start, length: 0, capacity, room: PhantomData }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.length = 0;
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
    pub fn list(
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
                (period..length).for_each(|index| self.start.add(index).write(*self.start.add(index - period) + step));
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
        // SAFETY: that many values are initialised, and the room is this table's alone.
        unsafe { core::slice::from_raw_parts_mut(self.start, self.length) }
    }
}
