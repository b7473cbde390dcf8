//! Short lists of offsets, in memory that the caller provides.

use crate::kernel::axis::{Axis, Offsets, Walk, volume};
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut, Range};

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

    /// Replaces the contents with `values`.
    #[inline(always)]
    pub fn fill(&mut self, values: impl Iterator<Item = T>) {
        // A local copy keeps the length in a register.
        let mut table = Self { length: 0, ..*self };
        for value in values {
            table.push(value);
        }
        self.length = table.length;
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

    /// [`Table::list`] for every position.
    #[inline(always)]
    pub fn list_all(&mut self, axes: &[Axis], linear: impl Fn(Offsets) -> Offsets, entry: impl Fn(Offsets) -> T) {
        self.list(axes, 0..volume(axes), linear, entry);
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
