//! The kernels of each instruction set and precision, as constants.

use super::dense::DenseTiles;
use super::indexed::Indexed;
use super::pack::{self, Panel};
use super::shapes::{Tile, Tiles};
use super::strided::Strided;
use super::tile;
use crate::cpu::simd::{Isa, Vector, with_vector};
use crate::cpu::step::Precision;
use crate::cpu::tuning::TUNING;

/// All that the code around the tiles knows of an instruction set.
pub(super) struct Machine {
    /// The lanes in a vector.
    pub lanes: usize,
    lanes_log2: u32,
    /// The most vectors in a tile.
    pub mr: usize,
    /// The bytes of a block that is to stay in the second-level cache of any CPU with this set.
    pub block_bytes: usize,
    pub indexed: Tiles<Indexed>,
    /// Each for real elements, then complex ones.
    pub dense: [Tile<Indexed>; 2],
    pub pack: [unsafe fn(&Panel<'_>); 2],
}

impl Machine {
    #[inline(always)]
    pub fn of(isa: Isa, precision: Precision) -> &'static Self {
        match precision {
            Precision::Single => with_vector!(isa, f32, V => &const { Self::new::<V>() }),
            Precision::Double => with_vector!(isa, f64, V => &const { Self::new::<V>() }),
        }
    }

    const fn new<V: Vector>() -> Self {
        Self {
            lanes: V::LANES,
            lanes_log2: V::LANES.ilog2(),
            mr: tile::mr::<V>(),
            block_bytes: TUNING.row_block_bytes * if size_of::<V>() == 64 { 2 } else { 1 },
            indexed: Tiles::new::<V>(),
            dense: match tile::mr::<V>() {
                2 => [V::call::<DenseTiles<2, 1>>, V::call::<DenseTiles<2, 2>>],
                _ => [V::call::<DenseTiles<4, 1>>, V::call::<DenseTiles<4, 2>>],
            },
            pack: [pack::pack::<V, 1>, pack::pack::<V, 2>],
        }
    }

    /// The vectors that hold `lanes` lanes.
    #[inline(always)]
    pub fn vectors(&self, lanes: usize) -> usize {
        (lanes + self.lanes - 1) >> self.lanes_log2
    }
}

/// The tiles for matrices with plain strides. The portable set has none, which shortens every build.
#[inline(always)]
pub(super) fn strided_tiles(isa: Isa, precision: Precision) -> Option<&'static Tiles<Strided>> {
    const fn tiles<V: Vector>() -> Option<&'static Tiles<Strided>> {
        if matches!(V::ISA, Isa::Portable) { None } else { Some(&const { Tiles::new::<V>() }) }
    }
    match precision {
        Precision::Single => with_vector!(isa, f32, V => const { tiles::<V>() }),
        Precision::Double => with_vector!(isa, f64, V => const { tiles::<V>() }),
    }
}

/// The set for rows of only so many `bytes`: half a 512-bit vector is faster as 256 bits.
#[inline(always)]
pub(super) fn for_rows(isa: Isa, bytes: usize) -> Isa {
    if bytes <= 32 { isa.narrowed(32) } else { isa }
}
