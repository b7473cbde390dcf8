//! What the core and its memory can do at best.

use crate::Isa;
use std::hint::black_box;
use std::time::{Duration, Instant};

const STEPS: u32 = 100_000;

/// Runs `STEPS` rounds of independent multiply-add chains, and gives the flops done.
macro_rules! chains {
    ($count:literal, $splat:expr, $fma:expr) => {{
        let (half, one) = (black_box($splat(0.5)), black_box($splat(1.0)));
        let mut chains = black_box([one; $count]);
        for _ in 0..STEPS {
            for chain in &mut chains {
                *chain = $fma(*chain, half, one);
            }
        }
        2.0 * f64::from(STEPS) * (size_of_val(&black_box(chains)) / size_of::<f64>()) as f64
    }};
}

fn fma_burst(isa: Isa) -> f64 {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_mm256_fmadd_pd, _mm256_set1_pd, _mm512_fmadd_pd, _mm512_set1_pd};

        #[target_feature(enable = "avx512f")]
        fn avx512() -> f64 {
            chains!(12, _mm512_set1_pd, _mm512_fmadd_pd)
        }

        #[target_feature(enable = "avx2,fma")]
        fn avx2() -> f64 {
            chains!(12, _mm256_set1_pd, _mm256_fmadd_pd)
        }

        match isa {
            // SAFETY: the CPU has the instruction set.
            Isa::Avx512 if isa.is_available() => return unsafe { avx512() },
            // SAFETY: the CPU has the instruction set.
            Isa::Avx2 if isa.is_available() => return unsafe { avx2() },
            _ => {}
        }
    }
    #[cfg(target_arch = "aarch64")]
    if isa == Isa::Neon {
        use std::arch::aarch64::{vdupq_n_f64, vfmaq_f64};
        // SAFETY: every AArch64 CPU has NEON.
        return unsafe { chains!(24, vdupq_n_f64, vfmaq_f64) };
    }
    chains!(24, f64::from, |chain, factor, term| chain * factor + term)
}

/// The best rate of `f64` flops, per second, that one core reaches within `duration`.
pub(crate) fn fma_peak(isa: Isa, duration: Duration) -> f64 {
    let (start, mut peak) = (Instant::now(), 0.0_f64);
    while start.elapsed() < duration {
        let burst = Instant::now();
        peak = peak.max(fma_burst(isa) / burst.elapsed().as_secs_f64());
    }
    peak
}

/// How many times the work of one FMA loop two of them get done, each on its own thread.
pub fn fma_gain_on_two_threads(isa: Isa) -> f64 {
    let time = |threads| {
        let start = Instant::now();
        std::thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(|| (0..100).map(|_| fma_burst(isa)).sum::<f64>());
            }
        });
        start.elapsed().as_secs_f64()
    };
    let (one, two) = (0..8).fold((f64::MAX, f64::MAX), |(one, two), _| (one.min(time(1)), two.min(time(2))));
    2.0 * one / two
}

/// The seconds that it takes only to read `inputs`, and only to fill `output`.
pub fn stream_times(inputs: &[&[u8]], output: &mut [u8]) -> [f64; 2] {
    let bytes = inputs.iter().map(|input| input.len()).sum::<usize>().max(output.len());
    let calls = ((1 << 22) / bytes).max(1) as u32;
    let best = |pass: &mut dyn FnMut()| {
        let sample = |_| {
            let start = Instant::now();
            (0..calls).for_each(|_| pass());
            start.elapsed().as_secs_f64() / f64::from(calls)
        };
        (0..if bytes < 1 << 25 { 12 } else { 3 }).map(sample).fold(f64::MAX, f64::min)
    };
    [
        best(&mut || inputs.iter().for_each(|input| touch_every_line(input))),
        best(&mut || black_box(&mut *output).fill(0)),
    ]
}

/// One load per cache line, which no kernel that reads the data can undercut. Four streams keep more
/// misses in flight than one.
fn touch_every_line(bytes: &[u8]) {
    let (lines, _) = black_box(bytes).as_chunks::<64>();
    let quarter = lines.len() / 4;
    let [a, b, c, d] = [0, 1, 2, 3].map(|part| &lines[part * quarter..][..quarter]);
    black_box((0..quarter).fold(0, |sum, n| sum ^ (a[n][0] ^ b[n][0]) ^ (c[n][0] ^ d[n][0])));
}
