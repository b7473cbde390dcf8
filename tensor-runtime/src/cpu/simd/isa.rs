//! The choice of instruction set.

/// An instruction set that has a [`Vector`](super::Vector).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Isa {
    /// Plain arrays, for whatever the compiler makes of them.
    Portable,
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    Neon,
    /// AVX2 with FMA.
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Avx2,
    /// AVX-512 F, VL and DQ, and all of [`Isa::Avx2`].
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Avx512,
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
macro_rules! cpu_has {
    ($($feature:tt),*) => {{
        #[cfg(any(feature = "std", test))]
        let has = $(std::arch::is_x86_feature_detected!($feature))&&*;
        #[cfg(not(any(feature = "std", test)))]
        let has = cfg!(all($(target_feature = $feature),*));
        has
    }};
}

impl Isa {
    /// Every set of this architecture, in order of discriminant, which is slowest first.
    const ALL: &[Self] = &[
        Self::Portable,
        #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
        Self::Neon,
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        Self::Avx2,
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        Self::Avx512,
    ];

    /// The set that kernels use, which the CPU has.
    ///
    /// With `std` it is the best that the CPU has, or the one that `EINSMITH_ISA` names. Without,
    /// it is the best that the target guarantees.
    #[inline(always)]
    pub(crate) fn current() -> Self {
        #[cfg(feature = "std")]
        return chosen::get();
        #[cfg(not(feature = "std"))]
        Self::best()
    }

    /// The name in `EINSMITH_ISA`.
    #[cfg(any(feature = "std", test))]
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Self::Neon => "neon",
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Self::Avx2 => "avx2",
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Self::Avx512 => "avx512",
        }
    }

    /// The sets that the CPU has.
    #[inline]
    pub(crate) fn supported() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|isa| match isa {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Self::Avx2 => cpu_has!("avx2", "fma"),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Self::Avx512 => cpu_has!("avx2", "fma", "avx512f", "avx512vl", "avx512dq"),
            _ => true,
        })
    }

    #[inline]
    fn best() -> Self {
        Self::supported().last().unwrap_or(Self::Portable)
    }

    /// The bytes in a vector.
    #[inline(always)]
    pub(crate) fn vector_bytes(self) -> usize {
        super::with_vector!(self, f32, V => size_of::<V>())
    }

    /// The widest set up to this one whose vectors have at most `bytes` bytes, which is 16 at least.
    #[inline(always)]
    pub(crate) fn narrowed(self, bytes: usize) -> Self {
        debug_assert!(bytes >= 16);
        match self {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            _ if bytes < 32 => Self::Portable,
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Self::Avx512 if bytes < 64 => Self::Avx2,
            _ => self,
        }
    }
}

#[cfg(feature = "std")]
mod chosen {
    use super::Isa;
    use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

    static CHOSEN: AtomicU8 = AtomicU8::new(u8::MAX);

    #[inline(always)]
    pub(super) fn get() -> Isa {
        let chosen = CHOSEN.load(Relaxed);
        if usize::from(chosen) < Isa::ALL.len() {
            // SAFETY: the discriminants count up from zero.
            unsafe { core::mem::transmute::<u8, Isa>(chosen) }
        } else {
            choose()
        }
    }

    #[cold]
    #[inline(never)]
    fn choose() -> Isa {
        let isa = match std::env::var_os("EINSMITH_ISA") {
            Some(name) if !name.is_empty() => named(&name.to_string_lossy()),
            _ => Isa::best(),
        };
        CHOSEN.store(isa as u8, Relaxed);
        isa
    }

    /// Panics rather than fall back, so that a run meant to test one set cannot pass on another.
    fn named(name: &str) -> Isa {
        Isa::supported().find(|isa| isa.name().eq_ignore_ascii_case(name.trim())).unwrap_or_else(|| {
            let names: alloc::vec::Vec<_> = Isa::supported().map(Isa::name).collect();
            panic!("EINSMITH_ISA is `{name}`, but this CPU runs only: {}", names.join(", "))
        })
    }

    #[test]
    fn names_select_their_sets() {
        Isa::supported().for_each(|isa| assert_eq!(named(isa.name()), isa));
        assert_eq!(named(" Portable "), Isa::Portable);
    }

    #[test]
    #[should_panic(expected = "EINSMITH_ISA is `sse9`, but this CPU runs only: portable")]
    fn an_unknown_name_is_refused() {
        named("sse9");
    }
}
