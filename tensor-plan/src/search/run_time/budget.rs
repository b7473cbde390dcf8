//! How long to search: for a fraction of the time of the contraction itself.

/// The shortest search that is worth starting, the shortest for an order that is reused, and the longest.
const LEAST_WORK: u64 = 1 << 18;
const LEAST_REUSED_WORK: u64 = 1 << 24;
pub(super) const MOST_WORK: u64 = 1 << 30;

/// How often an order will be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reuse {
    /// A search must pay for itself in one run.
    Once,
    /// Even a cheap contraction is worth some milliseconds of search.
    Often,
}

impl Reuse {
    /// A unit of work takes as long as about five multiplications, so a search adds a sixth to a single run, and at
    /// most about one run to many.
    pub(super) fn work_worth(self, multiplications: f64) -> u64 {
        match self {
            Self::Once => (multiplications / 32.0) as u64,
            Self::Often => ((multiplications / 8.0) as u64).max(LEAST_REUSED_WORK),
        }
    }
}

/// Ever longer searches. The first cost may be far too high, so each must be justified by the best cost so far.
pub(super) struct Budget {
    reuse: Reuse,
    /// The work of the next search.
    pub next: u64,
    most: u64,
}

impl Budget {
    pub fn new(reuse: Reuse, most: u64) -> Self {
        let next = reuse.work_worth(0.0).max(LEAST_WORK);
        Self { reuse, next, most: most.max(next) }
    }

    /// The work of one more search, if a contraction of so many `multiplications` repays it.
    pub fn next_for(&mut self, multiplications: f64) -> Option<u64> {
        let work = self.next;
        (work <= self.reuse.work_worth(multiplications).min(self.most)).then(|| {
            self.next *= 4;
            work
        })
    }
}
