//! Sharing work among threads, and giving each its buffer.
//!
//! Results must not depend on the number of threads, so tasks may split a destination in any way,
//! but a sum only at places that its extents alone decide.

use super::context::Context;
#[cfg(feature = "rayon")]
pub(crate) use super::crew::with_helpers;
use super::scratch::{ALIGNMENT, Lease, Scratch, with_stack_buffer};
use super::tuning::TUNING;
use core::ops::Range;

/// Without `rayon`, no helper ever comes.
#[cfg(not(feature = "rayon"))]
pub(crate) fn with_helpers(_: usize, own: &mut dyn FnMut(), _: &(dyn Fn(usize) + Sync)) {
    own();
}

/// How many threads to use for work that takes one core about `cycles`. Small work never touches `rayon`.
#[inline]
pub(crate) fn count(context: &Context<'_>, cycles: usize) -> usize {
    match (cycles / TUNING.thread_cycles).min(context.threads.0) {
        #[cfg(feature = "rayon")]
        most @ 2.. => rayon::current_num_threads().min(most),
        _ => 1,
    }
}

/// The numbers of tasks, handed out in rising order as threads fall idle.
struct Tasks {
    #[cfg(feature = "rayon")]
    next: core::sync::atomic::AtomicUsize,
    count: usize,
}

impl Tasks {
    fn new(count: usize) -> Self {
        Self {
            #[cfg(feature = "rayon")]
            next: 0.into(),
            count,
        }
    }

    fn run(&self, task: &dyn Fn(usize)) {
        #[cfg(feature = "rayon")]
        let indices = core::iter::repeat_with(|| self.next.fetch_add(1, core::sync::atomic::Ordering::Relaxed));
        #[cfg(not(feature = "rayon"))]
        let indices = 0..;
        indices.take_while(|&index| index < self.count).for_each(task);
    }
}

/// Calls `task` once with each index below `tasks`, on at most `threads` threads, this one included.
///
/// Each call gets a serial context with scratch for the thread that it runs on.
pub(crate) fn for_each(
    context: &Context<'_>,
    threads: usize,
    tasks: usize,
    task: &(dyn Fn(&Context<'_>, usize) + Sync),
) {
    let (helpers, tasks) = (threads.min(tasks).saturating_sub(1), Tasks::new(tasks));
    let work = |scratch| tasks.run(&|index| task(&Context { scratch, ..Context::SERIAL }, index));
    with_helpers(helpers, &mut || work(context.scratch), &|_| work(Scratch::THREAD));
}

/// The allocator, or a memory limit, has refused a kernel's buffer.
#[derive(Debug)]
pub(crate) struct Refused;

/// What a prepared step asks of each thread that runs it.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    /// The work, in cycles of one core.
    pub cycles: usize,
    pub buffer_bytes: usize,
}

impl Needs {
    /// The part of the buffer that is not on the stack: all or none.
    pub fn heap_bytes(self) -> usize {
        if self.buffer_bytes > TUNING.stack_buffer_bytes { self.buffer_bytes.next_multiple_of(ALIGNMENT) } else { 0 }
    }
}

/// The threads of one kernel. The caller's buffer is in hand, so the work is certain to be done.
pub(super) struct Team<'a> {
    pub threads: usize,
    needs: Needs,
    lease: Option<Lease<'a>>,
    /// Under a memory limit the caller leases for all, since what helpers lease would outlast the run.
    leases_for_all: bool,
}

impl<'a> Team<'a> {
    #[inline]
    pub fn gather(context: &Context<'a>, needs: Needs) -> Result<Self, Refused> {
        let (threads, bytes) = (count(context, needs.cycles), needs.heap_bytes());
        let mut team = Self { threads, needs, lease: None, leases_for_all: false };
        if bytes > 0 {
            let limit = context.scratch.kernel_limit();
            team.leases_for_all = limit.is_some();
            let all = bytes.checked_mul(limit.map_or(1, |_| threads)).filter(|_| bytes <= limit.unwrap_or(bytes));
            team.lease = Some(all.and_then(|all| context.scratch.lease_for_kernel(all)).ok_or(Refused)?);
        }
        Ok(team)
    }

    /// Calls `task` once with each index below `tasks`, and a buffer as the needs describe it.
    ///
    /// # Safety
    /// Tasks may run at once: none writes what another reads or writes.
    #[inline(never)]
    pub unsafe fn for_each(mut self, tasks: usize, task: &dyn Fn(*mut u8, usize)) {
        let (needs, leases_for_all) = (self.needs, self.leases_for_all);
        let start = self.lease.as_mut().map_or(core::ptr::null_mut(), |lease| lease.start().as_ptr());
        let with_buffer = |heap: *mut u8, action: &dyn Fn(*mut u8)| {
            if needs.buffer_bytes > 0 && heap.is_null() { with_stack_buffer(action) } else { action(heap) }
        };
        if self.threads.min(tasks) <= 1 {
            return with_buffer(start, &|buffer| (0..tasks).for_each(|index| task(buffer, index)));
        }
        let (helpers, tasks) = (self.threads.min(tasks) - 1, Tasks::new(tasks));
        let work = |heap| with_buffer(heap, &|buffer| tasks.run(&|index| task(buffer, index)));
        // SAFETY: the caller's contract, and each thread has a buffer of its own.
        let shared = unsafe { Shared::new((&work, start)) };
        with_helpers(helpers, &mut || work(start), &|helper| match (*shared.get(), needs.heap_bytes()) {
            ((work, start), bytes) if bytes == 0 || leases_for_all => work(start.wrapping_add((helper + 1) * bytes)),
            // A helper that gets no memory leaves the work to the others.
            ((work, _), bytes) => {
                Scratch::THREAD.lease_for_kernel(bytes).into_iter().for_each(|mut own| work(own.start().as_ptr()));
            }
        });
    }

    /// The same, with ranges that cover `0..length`.
    ///
    /// # Safety
    /// That of [`Team::for_each`].
    #[inline]
    pub unsafe fn for_ranges(self, length: usize, task: &dyn Fn(*mut u8, Range<usize>)) {
        let (mut size, mut ranges) = (length, 1);
        if self.threads > 1 {
            size = length.div_ceil(TUNING.thread_ranges * self.threads);
            ranges = length.div_ceil(size);
        }
        // SAFETY: the caller's contract.
        unsafe { self.for_each(ranges, &|buffer, index| task(buffer, index * size..length.min((index + 1) * size))) }
    }
}

/// Pointers, or a value that holds some, for tasks to share.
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
