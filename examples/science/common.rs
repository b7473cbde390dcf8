//! A stopwatch.

use std::time::{Duration, Instant};

/// Measures what share of its life is spent inside [`Stopwatch::time`].
pub struct Stopwatch {
    start: Instant,
    inside: Duration,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { start: Instant::now(), inside: Duration::ZERO }
    }

    pub fn time<T>(&mut self, contractions: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = contractions();
        self.inside += start.elapsed();
        result
    }

    pub fn report(&self) -> String {
        let total = self.start.elapsed();
        format!("{total:.2?}, {:.0}% of it in contractions", 100.0 * self.inside.div_duration_f64(total))
    }
}
