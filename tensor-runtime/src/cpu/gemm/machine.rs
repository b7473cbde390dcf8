//! The kernels and block sizes of each instruction set, as constants.

use super::cover::{Tile, Tiles};
use super::dense::DenseTiles;
use super::direct::Strided;
use super::pack::{self, Panel};
use super::tabled::Tabled;
use super::tile;
use crate::cpu::simd::{Isa, Lane, Vector, with_vector};

/// All that the code around the tiles knows of an instruction set.
pub(super) struct Machine<R: 'static> {
    pub isa: Isa,
    /// The lanes in a vector.
    pub lanes: usize,
    lanes_log2: u32,
    /// The most vectors in a tile.
    pub mr: usize,
    /// The bytes of a block that is to stay in the second-level cache of any CPU with this set.
    pub block_bytes: usize,
    pub strided: Tiles<Strided<R>>,
    pub tabled: Tiles<Tabled<R>>,
    /// Each for real elements, then complex ones.
    pub dense: [Tile<Tabled<R>>; 2],
    pub pack: [unsafe fn(&Panel<'_, R>); 2],
}

/// A lane type that has its machines.
pub(super) trait Tuned: Lane {
    #[cfg(feature = "alloc")]
    const EXTERNAL: super::external::Gemms<Self>;

    fn machine(isa: Isa) -> &'static Machine<Self>;
}

macro_rules! tuned {
    ($($type:ty: $real:ident $complex:ident),*) => {$(
        impl Tuned for $type {
            #[cfg(feature = "alloc")]
            const EXTERNAL: super::external::Gemms<Self> = (matrixmultiply::$real, matrixmultiply::$complex);

            #[inline(always)]
            fn machine(isa: Isa) -> &'static Machine<Self> {
                with_vector!(isa, $type, V => {
                    static MACHINE: Machine<$type> = Machine::new::<V>();
                    &MACHINE
                })
            }
        }
    )*};
}

tuned!(f32: sgemm cgemm, f64: dgemm zgemm);

impl<R: Tuned> Machine<R> {
    const fn new<V: Vector<Lane = R>>() -> Self {
        Self {
            isa: V::ISA,
            lanes: V::LANES,
            lanes_log2: V::LANES.ilog2(),
            mr: tile::mr::<V>(),
            block_bytes: if size_of::<V>() == 64 { 384 << 10 } else { 192 << 10 },
            strided: Tiles::new::<V>(),
            tabled: Tiles::new::<V>(),
            dense: match tile::mr::<V>() {
                1 => [V::call::<DenseTiles<1, 1>>, V::call::<DenseTiles<1, 2>>],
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

    /// The machine for rows of only `lanes` lanes: half a 512-bit vector is faster as 256 bits.
    #[inline(always)]
    pub fn narrowed_to(&self, lanes: usize) -> &Self {
        #[cfg(target_arch = "x86_64")]
        if self.isa == Isa::Avx512 && lanes * size_of::<R>() <= 32 {
            return R::machine(Isa::Avx2);
        }
        let _ = lanes;
        self
    }
}
