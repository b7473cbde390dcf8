//! Counts what one thread takes from the heap.

use einsmith::tensor;
use ndarray::Array2;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};

/// The heap use of one thread. It outlives the thread, so that it sees the thread's end.
#[derive(Default)]
pub struct Account {
    allocations: AtomicUsize,
    /// The bytes of all allocations, freed or not.
    requested: AtomicUsize,
    pub held: AtomicIsize,
}

thread_local!(static ACCOUNT: Cell<Option<&'static Account>> = const { Cell::new(None) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: `System` does the work, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if let Some(account) = ACCOUNT.get() {
            account.allocations.fetch_add(1, Relaxed);
            account.requested.fetch_add(layout.size(), Relaxed);
            account.held.fetch_add(layout.size() as isize, Relaxed);
        }
        // SAFETY: the caller's contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        if let Some(account) = ACCOUNT.get() {
            account.held.fetch_sub(layout.size() as isize, Relaxed);
        }
        // SAFETY: the caller's contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

impl Account {
    pub fn allocations_in(&self, work: impl FnOnce()) -> usize {
        let before = self.allocations.load(Relaxed);
        work();
        self.allocations.load(Relaxed) - before
    }

    pub fn bytes_in(&self, work: impl FnOnce()) -> usize {
        let before = self.requested.load(Relaxed);
        work();
        self.requested.load(Relaxed) - before
    }
}

/// Runs `test` on a thread that has no scratch yet, and returns once that thread is gone.
pub fn on_a_new_thread(test: impl FnOnce(&Account) + Send + 'static) -> &'static Account {
    let account: &Account = Box::leak(Box::default());
    let thread = std::thread::spawn(move || {
        // The first kernel of a process reads `EINSMITH_ISA`, which allocates if that is set.
        let warm = Array2::<f64>::eye(9);
        assert_eq!(tensor!([i,j] = warm[i,k] * warm[k,j]), warm);
        ACCOUNT.set(Some(account));
        test(account);
    });
    thread.join().unwrap();
    account
}
