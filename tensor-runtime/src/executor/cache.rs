//! The steps that a thread has prepared lately, in bounded memory.
//!
//! A step is found by its mode, labels, extents and strides. So a call site keeps as many shapes as there is room
//! for, sites with the same step share it, and so do networks. When the room is full, everything is forgotten.
//!
//! The memory is static. From the heap, small steps would allocate; in thread-local storage, every thread of the
//! program would pay for it from its stack. A thread that finds all arenas taken prepares each step afresh.

use super::binding::{Layout, gather};
use crate::cpu::context::{Context, Host};
use crate::cpu::table::Room;
use crate::cpu::tuning::TUNING;
use crate::cpu::{Loops, Mode, Prepared, ROOM_BYTES, Step, prepare};
use core::cell::{RefCell, UnsafeCell};
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicBool, Ordering};

const ARENAS: usize = 128;
const BUCKETS: usize = 128;

/// The most that an entry takes: the step, and three arrays of the greatest rank.
const ENTRY_BYTES: usize = ROOM_BYTES + size_of::<Entry>() + 3 * crate::cpu::MAX_AXES * 3 * size_of::<usize>();

struct Arena(UnsafeCell<MaybeUninit<[u64; TUNING.cache_bytes / size_of::<u64>()]>>);

// SAFETY: only the thread that has set an arena's flag in `TAKEN` uses it.
unsafe impl Sync for Arena {}

static MEMORY: [Arena; ARENAS] = [const { Arena(UnsafeCell::new(MaybeUninit::uninit())) }; ARENAS];
static TAKEN: [AtomicBool; ARENAS] = [const { AtomicBool::new(false) }; ARENAS];

/// It lies in an arena, with all that it refers to, and lasts until that is cleared.
#[derive(Clone, Copy)]
struct Entry {
    next: Option<&'static Entry>,
    hash: u64,
    mode: Mode,
    arrays: [Layout<'static>; 3],
    prepared: &'static Prepared<'static>,
}

struct Cache {
    arena: Option<usize>,
    used: usize,
    /// Since the last hit.
    misses: usize,
    buckets: [Option<&'static Entry>; BUCKETS],
}

/// Frees the thread's arena as it ends. If the cache itself had a destructor, every step would check on that.
struct Tenancy;

std::thread_local! {
    static CACHE: RefCell<Cache> = const { RefCell::new(Cache::EMPTY) };
    static TENANCY: Tenancy = const { Tenancy };
}

/// Runs the step as the thread has prepared it, and tells whether it did.
///
/// # Safety
/// The contract in [`crate::cpu`], for the loops that walk `arrays`.
#[inline(always)]
pub(super) unsafe fn run(context: &Context<'_>, arrays: &[Layout<'_>; 3], step: &Step) -> bool {
    let run = |cache: &RefCell<Cache>| {
        let mut cache = cache.try_borrow_mut().ok()?;
        // SAFETY: the caller's contract, and the step was prepared for this CPU, mode and loops.
        unsafe { cache.prepared(step.mode, arrays)?.run(context, step).ok() }
    };
    CACHE.with(run).is_some()
}

impl Cache {
    const EMPTY: Self = Self { arena: None, used: 0, misses: 0, buckets: [None; BUCKETS] };

    #[inline(always)]
    fn prepared(&mut self, mode: Mode, arrays: &[Layout<'_>; 3]) -> Option<&Prepared<'_>> {
        if self.misses > TUNING.cache_patience && !self.misses.is_multiple_of(TUNING.cache_patience) {
            return self.add(None, mode, arrays);
        }
        let hash = hash(arrays);
        let mut entries = core::iter::successors(self.buckets[bucket(hash)], |entry| entry.next);
        match entries.find(|entry| entry.hash == hash && entry.mode == mode && are_equal(&entry.arrays, arrays)) {
            Some(entry) => {
                self.misses = 0;
                Some(entry.prepared)
            }
            None => self.add(Some(hash), mode, arrays),
        }
    }

    /// Prepares the step. With no `hash`, the next one takes its place.
    #[inline(never)]
    fn add(&mut self, hash: Option<u64>, mode: Mode, arrays: &[Layout<'_>; 3]) -> Option<&Prepared<'_>> {
        self.misses = self.misses.wrapping_add(1);
        if self.arena.is_none() && self.misses.is_multiple_of(TUNING.cache_warm_up) {
            TENANCY.try_with(|_| ()).ok()?;
            self.arena = TAKEN.iter().position(|taken| !taken.swap(true, Ordering::Acquire));
            self.misses = 0;
        }
        let start = MEMORY[self.arena?].0.get().cast::<u8>();
        if TUNING.cache_bytes - self.used < ENTRY_BYTES {
            (self.used, self.buckets) = (0, [None; BUCKETS]);
        }
        // SAFETY: the arena is this thread's. No entry that can be reached lies past `used`, and what is returned
        // borrows `self`, so it is gone before the next call.
        let room = &mut unsafe { Room::at(start.add(self.used), ENTRY_BYTES) };
        let prepared = prepare(Host::current(), mode, gather(arrays, &mut Loops::new()), room);
        let Some(hash) = hash else { return Some(prepared) };
        let arrays = arrays.map(|array| Layout { labels: room.copy(array.labels), dims: room.copy(array.dims) });
        let entry = room.keep(Entry { next: self.buckets[bucket(hash)], hash, mode, arrays, prepared });
        (self.buckets[bucket(hash)], self.used) = (Some(entry), self.used + room.used());
        Some(entry.prepared)
    }
}

impl Drop for Tenancy {
    fn drop(&mut self) {
        if let Some(arena) = CACHE.replace(Cache::EMPTY).arena {
            TAKEN[arena].store(false, Ordering::Release);
        }
    }
}

/// Labels and modes are left out: few steps differ in nothing else.
#[inline(always)]
fn hash(arrays: &[Layout<'_>; 3]) -> u64 {
    let mut hash = 0u64;
    for dim in arrays.iter().flat_map(|array| array.dims) {
        hash = hash.rotate_left(5).wrapping_add((dim.extent as u64).wrapping_add((dim.stride as u64) << 3));
    }
    hash.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline(always)]
fn bucket(hash: u64) -> usize {
    (hash >> (u64::BITS - BUCKETS.ilog2())) as usize
}

/// For lists this short, a call to `memcmp` would take longer.
#[inline(always)]
fn are_equal(kept: &[Layout<'_>; 3], given: &[Layout<'_>; 3]) -> bool {
    kept.iter().zip(given).all(|(kept, given)| {
        let [kept_axes, given_axes] = [kept, given].map(|array| array.labels.iter().zip(array.dims));
        kept.dims.len() == given.dims.len() && kept_axes.zip(given_axes).all(|(kept, given)| kept == given)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::array::shape::Dim;
    use crate::cpu::Primitive;
    use crate::cpu::backend::Native;
    use crate::scalar::{form::Plain, scale::One, write::Overwrite};

    /// Whether the copy of a vector of this extent was there already.
    fn hits(cache: &mut Cache, extent: usize, label: usize) -> bool {
        let mode = Mode::of::<f64, Plain, Plain, Overwrite, One, Native>(Primitive::Sum).unwrap();
        let vector = Layout { labels: &[label], dims: &[Dim { extent, stride: 1 }] };
        let had_arena = cache.arena.is_some();
        cache.prepared(mode, &[vector, Layout::NONE, vector]);
        had_arena && cache.misses == 0
    }

    #[test]
    fn a_repeated_step_is_kept_and_a_stream_of_new_ones_stays_in_bounds() {
        let cache = &mut { Cache::EMPTY };
        assert!((0..TUNING.cache_warm_up).all(|_| !hits(cache, 5, 0)));
        assert!(hits(cache, 5, 0) && !hits(cache, 5, 1) && !hits(cache, 6, 0) && hits(cache, 5, 1));
        for extent in 7..20_000 {
            assert!(!hits(cache, extent, 0) && cache.used <= TUNING.cache_bytes);
        }
        assert!(!hits(cache, 5, 0) && (0..=2 * TUNING.cache_patience).any(|_| hits(cache, 5, 0)));
    }

    #[test]
    fn threads_that_end_give_their_arenas_back() {
        let comes_to_hit = || CACHE.with_borrow_mut(|cache| (0..=TUNING.cache_warm_up).any(|_| hits(cache, 5, 0)));
        assert!((0..2 * ARENAS).all(|_| std::thread::spawn(comes_to_hit).join().unwrap()));
    }
}
