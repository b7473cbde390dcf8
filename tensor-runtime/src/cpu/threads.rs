//! Sharing work among the threads of `rayon`'s current pool.
//!
//! Results must not depend on the number of threads, so tasks may split a destination in any way,
//! but a sum only at places that its extents alone decide.

use crate::cpu::context::Context;

/// The least work, in cycles of one core, that pays for waking a thread.
#[cfg(feature = "rayon")]
const CYCLES_PER_THREAD: usize = 200_000;

/// How many threads to use for work that takes one core about `cycles`. Small work never touches `rayon`.
#[inline]
pub(crate) fn count(context: &Context<'_>, cycles: usize) -> usize {
    #[cfg(feature = "rayon")]
    if cycles >= 2 * CYCLES_PER_THREAD && context.threads == crate::cpu::context::Threads::Pool {
        return rayon::current_num_threads().min(cycles / CYCLES_PER_THREAD);
    }
    let _ = (context, cycles);
    1
}

/// Calls `task` once with each index below `tasks`, on at most `threads` threads, this one included.
///
/// Each call gets a serial context with scratch for the thread that it runs on. Indices are handed
/// out in rising order as threads fall idle.
pub(crate) fn for_each(
    context: &Context<'_>,
    threads: usize,
    tasks: usize,
    task: &(dyn Fn(&Context<'_>, usize) + Sync),
) {
    let here = Context { scratch: context.scratch, ..Context::SERIAL };
    #[cfg(feature = "rayon")]
    if threads.min(tasks) > 1 {
        use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
        let next = AtomicUsize::new(0);
        let work = |context: &Context<'_>| {
            let indices = core::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            indices.take_while(|&index| index < tasks).for_each(|index| task(context, index));
        };
        return rayon::in_place_scope(|scope| {
            for _ in 1..threads.min(tasks) {
                scope.spawn(|_| work(&Context::SERIAL));
            }
            work(&here);
        });
    }
    let _ = threads;
    (0..tasks).for_each(|index| task(&here, index));
}

/// Pointers, or a value that holds some, for tasks to share.
#[derive(Clone, Copy)]
pub(crate) struct Shared<T>(T);

// SAFETY: whoever calls `Shared::new` vouches for it.
unsafe impl<T> Sync for Shared<T> {}

impl<T> Shared<T> {
    /// # Safety
    /// Tasks must be able to use `value` at once: none writes what another reads or writes.
    pub(crate) unsafe fn new(value: T) -> Self {
        Self(value)
    }

    pub(crate) fn get(&self) -> &T {
        &self.0
    }
}
