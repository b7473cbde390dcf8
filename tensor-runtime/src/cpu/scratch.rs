//! Heap memory for temporaries and packed panels, kept between calls.
//!
//! A pool has one shelf for each use. A lease takes the shelf's buffer away until it is dropped,
//! so a statement that starts inside another (from a user's `Scalar`) finds
//! the shelf empty and never shares memory.

use super::tuning::TUNING;
use core::cell::RefCell;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

/// The most bytes that one thread keeps between statements.
pub const RETAINED_BYTES: usize = 128 << 20;

/// The alignment of every buffer: a cache line, and the widest vector.
pub(crate) const ALIGNMENT: usize = 64;

/// Which of a pool's buffers to take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shelf(usize);

impl Shelf {
    /// The buffer of a kernel.
    const KERNEL: Self = Self(0);

    /// The buffer of a statement's temporaries in slot `index`.
    #[inline]
    pub(crate) const fn temporary(index: u16) -> Self {
        Self(1 + 2 * index as usize)
    }

    /// The buffer of a factorisation's work array. These alternate with the temporaries', as neither has a fixed count.
    #[cfg(feature = "faer-0_24")]
    const fn work(index: u32) -> Self {
        Self(2 + 2 * index as usize)
    }

    /// The bit that marks this shelf in [`Pool::busy`], if it has one.
    #[cfg(feature = "faer-0_24")]
    fn bit(self) -> u64 {
        if self.0 > 0 && self.0.is_multiple_of(2) { 1u64.unbounded_shl((self.0 / 2 - 1) as u32) } else { 0 }
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Line(MaybeUninit<[u8; ALIGNMENT]>);

/// Calls `action` with the start of the stack's buffer, in a frame that steps without one never pay for.
#[inline(never)]
pub(super) fn with_stack_buffer(action: &dyn Fn(*mut u8)) {
    action(MaybeUninit::<[Line; TUNING.stack_buffer_bytes / ALIGNMENT]>::uninit().as_mut_ptr().cast());
}

#[cfg(feature = "alloc")]
type Buffer = alloc::vec::Vec<Line>;

#[derive(Default)]
struct Pool {
    #[cfg(feature = "alloc")]
    shelves: alloc::vec::Vec<Buffer>,
    bytes: usize,
    /// One bit for each shelf of work arrays that is lent.
    #[cfg_attr(not(feature = "faer-0_24"), allow(dead_code, reason = "only factorisations have work arrays"))]
    busy: u64,
}

#[cfg(feature = "alloc")]
impl Pool {
    fn take(&mut self, shelf: Shelf) -> Buffer {
        let buffer = self.shelves.get_mut(shelf.0).map(core::mem::take).unwrap_or_default();
        self.bytes -= buffer.capacity() * ALIGNMENT;
        buffer
    }

    fn put(&mut self, shelf: Shelf, buffer: Buffer, limit: usize) {
        let bytes = buffer.capacity() * ALIGNMENT;
        if bytes > limit {
            return;
        }
        drop(self.take(shelf));
        if bytes > limit - self.bytes {
            // What earlier statements left must not keep the current one allocating for ever.
            self.shelves.fill_with(Buffer::new);
            self.bytes = 0;
        }
        if self.shelves.len() <= shelf.0 {
            if self.shelves.try_reserve(shelf.0 + 1 - self.shelves.len()).is_err() {
                return;
            }
            self.shelves.resize_with(shelf.0 + 1, Buffer::new);
        }
        self.shelves[shelf.0] = buffer;
        self.bytes += bytes;
    }
}

#[cfg(feature = "std")]
std::thread_local! {
    static THREAD_POOL: RefCell<Pool> =
        const { RefCell::new(Pool { shelves: alloc::vec::Vec::new(), bytes: 0, busy: 0 }) };
}

/// Memory for the temporaries of statements marked `#[workspace(&mut ws)]`.
///
/// It grows to what those statements need, with no cap, and is freed when dropped. A statement
/// that has run once on a workspace allocates nothing when it runs on it again.
#[derive(Default)]
pub struct Workspace {
    pool: RefCell<Pool>,
    /// The most that a kernel may lease for each thread, for the current user.
    kernel_limit: Option<usize>,
}

impl Workspace {
    /// An empty workspace. Allocates nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The bytes of scratch that it holds.
    pub fn bytes(&self) -> usize {
        self.pool.borrow().bytes
    }
}

impl core::fmt::Debug for Workspace {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.debug_struct("Workspace").field("bytes", &self.bytes()).finish()
    }
}

/// A pool to lease from: a workspace's, or the current thread's.
#[derive(Clone, Copy)]
pub(crate) struct Scratch<'a>(Option<&'a Workspace>);

impl<'a> Scratch<'a> {
    pub(crate) const THREAD: Self = Self(None);

    pub(crate) fn of(workspace: &'a mut Workspace) -> Self {
        Self::limited(workspace, None)
    }

    pub(crate) fn limited(workspace: &'a mut Workspace, kernel_limit: Option<usize>) -> Self {
        workspace.kernel_limit = kernel_limit;
        Self(Some(workspace))
    }

    pub(crate) fn kernel_limit(self) -> Option<usize> {
        self.0?.kernel_limit
    }

    pub(super) fn lease_for_kernel(self, bytes: usize) -> Option<Lease<'a>> {
        self.lease(Shelf::KERNEL, bytes)
    }

    /// At least `bytes` uninitialised bytes, or `None` if the allocator refuses or there is none.
    #[cfg(feature = "alloc")]
    pub(crate) fn lease(self, shelf: Shelf, bytes: usize) -> Option<Lease<'a>> {
        let mut buffer = self.with_pool(|pool, _| pool.take(shelf)).unwrap_or_default();
        let lines = bytes.div_ceil(ALIGNMENT);
        if buffer.capacity() < lines {
            buffer = Buffer::new();
            buffer.try_reserve_exact(lines).ok()?;
        }
        Some(Lease { buffer, shelf, scratch: self })
    }

    /// The same from the first shelf of work arrays that is not lent, so that a repeated call finds each buffer again.
    #[cfg(feature = "faer-0_24")]
    pub(crate) fn lease_for_work(self, bytes: usize) -> Option<WorkLease<'a>> {
        let shelf = Shelf::work(self.with_pool(|pool, _| pool.busy.trailing_ones()).unwrap_or_default());
        let lease = self.lease(shelf, bytes)?;
        self.with_pool(|pool, _| pool.busy |= shelf.bit());
        Some(WorkLease(lease))
    }

    #[cfg(not(feature = "alloc"))]
    pub(crate) fn lease(self, _: Shelf, _: usize) -> Option<Lease<'a>> {
        None
    }

    /// Calls `action` with the pool and its limit, unless the thread has no pool or is exiting.
    #[cfg(feature = "alloc")]
    fn with_pool<R>(self, action: impl FnOnce(&mut Pool, usize) -> R) -> Option<R> {
        match self.0 {
            Some(workspace) => Some(action(&mut workspace.pool.borrow_mut(), usize::MAX)),
            #[cfg(feature = "std")]
            None => THREAD_POOL.try_with(|pool| action(&mut pool.borrow_mut(), RETAINED_BYTES)).ok(),
            #[cfg(not(feature = "std"))]
            None => None,
        }
    }
}

/// A buffer that goes back to its pool when dropped.
pub(crate) struct Lease<'a> {
    #[cfg(feature = "alloc")]
    buffer: Buffer,
    #[cfg(not(feature = "alloc"))]
    buffer: [Line; 0],
    shelf: Shelf,
    scratch: Scratch<'a>,
}

impl Lease<'_> {
    /// The first byte, aligned to [`ALIGNMENT`].
    pub(crate) fn start(&mut self) -> NonNull<u8> {
        NonNull::new(self.buffer.as_mut_ptr().cast()).expect("a buffer's address is never null")
    }
}

#[cfg(feature = "alloc")]
impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let buffer = core::mem::take(&mut self.buffer);
        self.scratch.with_pool(|pool, limit| pool.put(self.shelf, buffer, limit));
    }
}

/// A lease that keeps other work arrays off its shelf.
#[cfg(feature = "faer-0_24")]
pub(crate) struct WorkLease<'a>(pub Lease<'a>);

#[cfg(feature = "faer-0_24")]
impl Drop for WorkLease<'_> {
    fn drop(&mut self) {
        self.0.scratch.with_pool(|pool, _| pool.busy &= !self.0.shelf.bit());
    }
}
