//! The CPU, and the process's place on it.

use anyhow::{Result, bail};
use std::fmt;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// The environment variable that forces einsmith's instruction set.
pub const ISA_VARIABLE: &str = "EINSMITH_ISA";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isa {
    Avx512,
    Avx2,
    Neon,
    Portable,
}

impl Isa {
    const WIDEST_FIRST: [Self; 4] = [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    /// The instruction set that einsmith picks unless another is forced.
    pub fn widest() -> Self {
        Self::WIDEST_FIRST.into_iter().find(|isa| isa.is_available()).unwrap_or(Self::Portable)
    }

    pub fn in_use() -> Result<Self> {
        let Some(forced) = std::env::var_os(ISA_VARIABLE) else { return Ok(Self::widest()) };
        match Self::WIDEST_FIRST.into_iter().find(|isa| forced == isa.key() && isa.is_available()) {
            Some(isa) => Ok(isa),
            None => bail!("{ISA_VARIABLE}={} names no instruction set of this CPU", forced.display()),
        }
    }

    /// The value of [`ISA_VARIABLE`] that forces it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }

    pub(crate) fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => is_x86_feature_detected!("avx512f"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
            Self::Neon => cfg!(target_arch = "aarch64"),
            other => other == Self::Portable,
        }
    }
}

impl fmt::Display for Isa {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Avx512 => "AVX-512",
            Self::Avx2 => "AVX2",
            Self::Neon => "NEON",
            Self::Portable => "portable code",
        })
    }
}

pub fn cpu_name() -> String {
    let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    system.cpus().first().map_or("An unknown CPU", |cpu| cpu.brand().trim()).to_owned()
}

/// Keeps this thread, and the threads and processes that it starts, on the core it is on. Linux only.
pub(crate) fn pin_to_one_core() -> Result<()> {
    #[cfg(target_os = "linux")]
    {
        let mut core = rustix::thread::CpuSet::new();
        // Always the same one, for two revisions that take turns.
        let allowed = rustix::thread::sched_getaffinity(None)?;
        core.set((0..rustix::thread::CpuSet::MAX_CPU).rfind(|&core| allowed.is_set(core)).unwrap_or(0));
        rustix::thread::sched_setaffinity(None, &core)?;
    }
    Ok(())
}
