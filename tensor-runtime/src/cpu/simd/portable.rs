//! Vectors as plain arrays of 16 bytes.
//!
//! Every lane is written out. Loops or `array::from_fn` give the same code, but take far longer to compile.

use super::{Isa, MAX_LANES, Vector, Words, entries, intrinsics};

macro_rules! vector {
    ($vector:ident, $lane:ty, $($i:literal)*) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $vector([$lane; Self::LANES]);

        impl $vector {
            /// Lane `index` of `self` followed by `other`.
            #[inline(always)]
            fn lane(self, other: Self, index: usize) -> $lane {
                (if index < Self::LANES { self } else { other }).0[index % Self::LANES]
            }
        }

        impl Vector for $vector {
            type Lane = $lane;
            type Mask = usize;

            const ISA: Isa = Isa::Portable;
            const LANES: usize = [$($i),*].len();
            const REGISTERS: usize = 16;

            entries!();

            intrinsics! {
                unsafe:
                fn splat(value: $lane) -> Self {
                    Self([value; Self::LANES])
                }
                fn splat_pair(even: $lane, odd: $lane) -> Self {
                    Self([$(if $i % 2 == 0 { even } else { odd }),*])
                }
                fn load(from: *const $lane) -> Self {
                    Self(*from.cast())
                }
                fn store(self, to: *mut $lane) {
                    *to.cast() = self.0
                }
                fn first(count: usize) -> usize {
                    count
                }
                fn load_masked(from: *const $lane, count: usize) -> Self {
                    Self([$(if $i < count { *from.add($i) } else { 0.0 }),*])
                }
                fn store_masked(self, to: *mut $lane, count: usize) {
                    $(if $i < count { *to.add($i) = self.0[$i] })*
                }
            }

            intrinsics! {
                fn add(self, other: Self) -> Self {
                    Self([$(self.0[$i] + other.0[$i]),*])
                }
                fn mul(self, other: Self) -> Self {
                    Self([$(self.0[$i] * other.0[$i]),*])
                }
                fn mul_add(self, factor: Self, addend: Self) -> Self {
                    Self([$(self.0[$i] * factor.0[$i] + addend.0[$i]),*])
                }
                fn flip_signs(self, signs: Self) -> Self {
                    Self([$(<$lane>::from_bits(self.0[$i].to_bits() ^ signs.0[$i].to_bits())),*])
                }
                fn swap_pairs(self) -> Self {
                    Self([$(self.0[$i ^ 1]),*])
                }
                fn zip(self, other: Self) -> [Self; 2] {
                    let half = |start: usize| Self([$([self, other][$i % 2].0[start + $i / 2]),*]);
                    [half(0), half(Self::LANES / 2)]
                }
                fn exchange<const BLOCK: usize>(self, other: Self) -> [Self; 2] {
                    let index = |lane| if lane & BLOCK == 0 { lane } else { Self::LANES + lane - BLOCK };
                    let half = |start| Self([$(self.lane(other, start + index($i))),*]);
                    [half(0), half(BLOCK)]
                }
            }
        }
    };
}

vector!(F32, f32, 0 1 2 3);
vector!(F64, f64, 0 1);

impl Words for F32 {
    intrinsics! {
        fn reorder(self, order: &[u32; MAX_LANES]) -> Self {
            Self([0, 1, 2, 3].map(|lane| self.0[order[lane] as usize % 4]))
        }
    }
}
