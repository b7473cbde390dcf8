//! A tensor and its blocks as `ndarray` arrays.

use crate::blocks::{Stored, Structure, is_allowed};
use crate::charge::Charge;
use crate::tensor::{BlockTensor, Contents};
use einsmith_runtime::error::Checked;
use einsmith_runtime::ndarray::{self, Array, ArrayView, ArrayViewMut, Dimension, IxDyn};
use einsmith_runtime::scalar::float::Float;

/// A number of legs.
pub struct Rank<const R: usize>;

/// A rank that has a type of `ndarray` dimension: `IxDyn` above 6.
pub trait Dense {
    type Dimension: Dimension;
}

macro_rules! dimensions {
    ($($($rank:literal)* => $dimension:ident;)*) => {$($(
        impl Dense for Rank<$rank> {
            type Dimension = ndarray::$dimension;
        }
    )*)*};
}

dimensions! {
    0 => Ix0; 1 => Ix1; 2 => Ix2; 3 => Ix3; 4 => Ix4; 5 => Ix5; 6 => Ix6;
    7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 => IxDyn;
}

type Axes<const R: usize> = <Rank<R> as Dense>::Dimension;

fn shape<D: Dimension>(extents: &[usize]) -> D {
    let mut shape = D::zeros(extents.len());
    shape.slice_mut().copy_from_slice(extents);
    shape
}

/// A block's sector and extent on each leg.
pub(crate) fn outline<const R: usize>(structure: &Structure, simple: &[u32]) -> ([usize; R], [usize; R]) {
    let (mut sectors, mut extents, mut simple) = ([0; R], [1; R], simple.iter());
    for (axis, leg) in structure.legs.iter().enumerate() {
        leg.each_simple(&mut |leg| {
            let sector = *simple.next().expect("one for each simple leg") as usize;
            sectors[axis] = sectors[axis] * leg.sectors.count() + sector;
            extents[axis] *= leg.sectors.extents[sector];
        });
    }
    (sectors, extents)
}

impl<T: Float, Q, const R: usize> Contents<T, Q, R> {
    /// The sector on each simple leg, from that on each leg.
    #[track_caller]
    fn simple_sectors(&self, sectors: [usize; R]) -> Vec<u32> {
        let mut simple = Vec::new();
        for (axis, leg) in self.stored().structure.legs.iter().enumerate().rev() {
            let (counts, mut rest) =
                (Vec::from_iter(leg.simples().iter().map(|leg| leg.sectors.count())), sectors[axis]);
            assert!(rest < counts.iter().product(), "leg {axis} has no sector {rest}");
            for count in counts.into_iter().rev() {
                simple.push((rest % count) as u32);
                rest /= count;
            }
        }
        simple.reverse();
        simple
    }

    fn view<D: Dimension>(&self, block: usize) -> ([usize; R], ArrayView<'_, T, D>) {
        let Stored { structure, elements } = self.stored();
        let (sectors, extents) = outline(structure, structure.table.block(block));
        let view = ArrayView::from_shape(shape::<D>(&extents), &elements.typed()[structure.table.range(block)]);
        (sectors, view.expect("a block has so many elements"))
    }

    #[track_caller]
    fn view_mut<D: Dimension>(&mut self, sectors: [usize; R]) -> Option<ArrayViewMut<'_, T, D>> {
        let (simple, stored) = (self.simple_sectors(sectors), self.stored_mut());
        let (structure, extents) = (&stored.structure, outline::<R>(&stored.structure, &simple).1);
        if structure.table.find(&simple).is_none() {
            Checked(is_allowed(&structure.simples, &structure.total, &simple)).or_panic().then_some(())?;
            let wider =
                structure.with_blocks(structure.table.blocks().chain((!extents.contains(&0)).then_some(&*simple)));
            *stored = Checked(wider.and_then(|wider| stored.within(&wider))).or_panic();
        }
        let range = stored.structure.table.find(&simple).map_or(0..0, |block| stored.structure.table.range(block));
        let view = ArrayViewMut::from_shape(shape::<D>(&extents), &mut stored.elements_mut().typed_mut()[range]);
        Some(view.expect("a block has so many elements"))
    }
}

macro_rules! methods {
    ($axes:ty) => {
        /// The dense array: an `Array2` for two legs, and so on. It is an `ArrayD` above six legs, and in code that is generic
        /// over `R`. The same holds for the views of blocks.
        ///
        /// # Panics
        ///
        /// If there is no memory for it.
        #[track_caller]
        pub fn to_dense(&self) -> Array<T, $axes> {
            let elements = Checked(self.stored().to_dense()).or_panic().into_typed();
            let extents: [_; R] = std::array::from_fn(|axis| self.stored().structure.legs[axis].extent());
            Array::from_shape_vec(shape::<$axes>(&extents), elements).expect("it has so many elements")
        }

        /// Each stored block, after the number of its sector on each leg, in rising order of those.
        pub fn blocks(&self) -> impl ExactSizeIterator<Item = ([usize; R], ArrayView<'_, T, $axes>)> {
            (0..self.stored().structure.table.count()).map(|block| self.view(block))
        }

        /// The block with these numbers of sectors, if it is stored.
        ///
        /// # Panics
        ///
        /// If a leg has no such sector.
        #[track_caller]
        pub fn block(&self, sectors: [usize; R]) -> Option<ArrayView<'_, T, $axes>> {
            self.stored().structure.table.find(&self.simple_sectors(sectors)).map(|block| self.view(block).1)
        }

        /// The same to write, if it is allowed. One that is not stored is added as zeros, which copies the tensor.
        ///
        /// # Panics
        ///
        /// If a leg has no such sector, or where [`BlockTensor::try_from_fn`] returns an error.
        #[track_caller]
        pub fn block_mut(&mut self, sectors: [usize; R]) -> Option<ArrayViewMut<'_, T, $axes>> {
            self.view_mut(sectors)
        }
    };
}

impl<T: Float, Q: Charge, const R: usize> BlockTensor<T, Q, R>
where
    Rank<R>: Dense,
{
    methods!(Axes<R>);
}

/// Method lookup comes here if it cannot tell the rank.
impl<T: Float, Q: Charge, const R: usize> Contents<T, Q, R> {
    methods!(IxDyn);
}
