//! Inviting threads of `rayon`'s current pool to join work that the caller has begun.
//!
//! The caller never waits for a helper to arrive, and runs no other job of the pool while it waits for one to leave.
//! So it may hold a lock or a `RefCell`, and it finishes alone if the workers are busy or were lost in a `fork`.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::any::Any;
use core::cell::Cell;
use core::panic::AssertUnwindSafe;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicPtr, AtomicUsize};
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};

/// The bit of [`Board::state`] that lets helpers in. The higher bits count those who are in.
const OPEN: usize = 1;
const HELPER: usize = 2;

/// How often the caller yields before it sleeps. Helpers mostly leave sooner than a sleeper wakes.
const YIELDS: usize = 200;

/// Where one thread posts its jobs. An invitation that is taken up late serves whichever job is there by then.
#[derive(Default)]
struct Board {
    state: AtomicUsize,
    job: AtomicPtr<()>,
    /// Invitations that are still in the pool's queues.
    invitations: AtomicUsize,
    sleeper: Mutex<()>,
    left: Condvar,
}

struct Job<'a> {
    work: &'a (dyn Fn(usize) + Sync),
    helpers: usize,
    arrivals: AtomicUsize,
    panic: OnceLock<Mutex<Box<dyn Any + Send>>>,
}

std::thread_local!(static BOARD: Cell<Option<Arc<Board>>> = const { Cell::new(None) });

/// Calls `own` here, and `theirs` on each of up to `helpers` threads that come before `own` returns.
///
/// Each helper gets a number of its own below `helpers`. A panic in one is resumed here.
pub(crate) fn with_helpers(helpers: usize, own: &mut dyn FnMut(), theirs: &(dyn Fn(usize) + Sync)) {
    // Taken away while in use, for `own` may post a job too.
    let board = BOARD.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let job = Job { work: theirs, helpers, arrivals: AtomicUsize::new(0), panic: OnceLock::new() };
    board.job.store((&raw const job).cast_mut().cast(), Relaxed);
    board.state.store(OPEN, Release);
    let posting = Posting(&board);
    for _ in board.invitations.fetch_max(helpers, AcqRel)..helpers {
        let board = Arc::clone(&board);
        rayon::spawn(move || board.help());
    }
    own();
    drop(posting);
    let _exiting = BOARD.try_with(|kept| kept.set(Some(board)));
    if let Some(panic) = job.panic.into_inner() {
        std::panic::resume_unwind(panic.into_inner().unwrap_or_else(PoisonError::into_inner));
    }
}

impl Board {
    fn help(&self) {
        self.invitations.fetch_sub(1, AcqRel);
        if self.state.fetch_update(Acquire, Relaxed, |state| (state & OPEN != 0).then_some(state + HELPER)).is_err() {
            return;
        }
        // SAFETY: the job was posted before the board opened, and its `Posting` waits until this helper has left.
        let job = unsafe { &*self.job.load(Relaxed).cast::<Job<'_>>() };
        let number = job.arrivals.fetch_add(1, Relaxed);
        if number < job.helpers
            && let Err(panic) = std::panic::catch_unwind(AssertUnwindSafe(|| (job.work)(number)))
            && let Err(later) = job.panic.set(Mutex::new(panic))
        {
            // Its destructor might panic too, and leave the caller waiting.
            core::mem::forget(later);
        }
        if self.state.fetch_sub(HELPER, Release) == HELPER {
            drop(self.sleeper.lock());
            self.left.notify_one();
        }
    }
}

/// Closes the board and waits for the helpers who are in, even if the caller panics.
struct Posting<'a>(&'a Board);

impl Drop for Posting<'_> {
    fn drop(&mut self) {
        let Board { state, sleeper, left, .. } = self.0;
        state.fetch_and(!OPEN, Relaxed);
        let is_busy = || state.load(Acquire) != 0;
        (0..YIELDS).take_while(|_| is_busy()).for_each(|_| std::thread::yield_now());
        if is_busy() {
            drop(left.wait_while(sleeper.lock().unwrap_or_else(PoisonError::into_inner), |()| is_busy()));
        }
    }
}
