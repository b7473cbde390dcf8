//! Short lists on the stack.

use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

/// At most `N` items. Making one costs nothing, however large `N` is.
pub(super) struct List<T, const N: usize> {
    len: usize,
    items: [MaybeUninit<T>; N],
}

impl<T: Copy, const N: usize> List<T, N> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { len: 0, items: [const { MaybeUninit::uninit() }; N] }
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.items[self.len].write(item);
        self.len += 1;
    }

    /// Removes an item, keeping the others in order.
    #[inline]
    pub fn remove(&mut self, index: usize) -> T {
        let item = self[index];
        for next in index + 1..self.len {
            self[next - 1] = self[next];
        }
        self.len -= 1;
        item
    }
}

impl<const N: usize> List<isize, N> {
    /// Becomes the first `count` multiples of `stride`.
    #[inline]
    pub fn ramp(&mut self, count: usize, stride: isize) -> &[isize] {
        let mut offset = 0isize;
        for item in &mut self.items[..count] {
            item.write(offset);
            offset = offset.wrapping_add(stride);
        }
        self.len = count;
        self
    }

    /// Becomes `count` copies of itself, each `stride` further than the last.
    #[inline]
    pub fn repeat(&mut self, count: usize, stride: isize) {
        if self.len == 1 {
            self.ramp(count, stride);
            return;
        }
        let (first, rest) = self.items[..self.len * count].split_at_mut(self.len);
        for copy in 1..count {
            for (item, offset) in rest[(copy - 1) * self.len..].iter_mut().zip(&*first) {
                // SAFETY: the items below the length have values.
                item.write(unsafe { offset.assume_init() } + copy as isize * stride);
            }
        }
        self.len *= count;
    }
}

impl<T, const N: usize> Deref for List<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the items below the length have values.
        unsafe { core::slice::from_raw_parts(self.items.as_ptr().cast(), self.len) }
    }
}

impl<T, const N: usize> DerefMut for List<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the items below the length have values.
        unsafe { core::slice::from_raw_parts_mut(self.items.as_mut_ptr().cast(), self.len) }
    }
}
