//! The block-sparse tensor that users hold.

use crate::arrays::outline;
use crate::blocks::{AnyLeg, BlockWalk, Elements, Stored, Structure, Total, each_float, each_index, float_of};
use crate::charge::Charge;
use crate::leg::Leg;
use crate::plan::{Site, mismatch};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::{Checked, Error, worded};
use einsmith_runtime::executor::listed::inner_product;
use einsmith_runtime::ndarray::{ArrayRef, Dimension};
use einsmith_runtime::scalar::float::Float;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

/// A tensor of `T`s with `R` legs, which conserves the charge `Q`.
///
/// A block is allowed if the charges of its kets, less those of its bras, add up to the total. The tensor stores some of
/// the allowed blocks, and the others are zero. A clone shares the elements until one of the two is written.
#[derive(Clone)]
pub struct BlockTensor<T, Q, const R: usize>(Contents<T, Q, R>);

/// Has the methods that give `ndarray` arrays once more, for code that is generic over the rank.
#[derive(Clone)]
pub struct Contents<T, Q, const R: usize> {
    /// Only a statement's new result is without, until it is written.
    pub(crate) stored: Option<Stored>,
    legs: OnceLock<[Leg<Q>; R]>,
    element: PhantomData<fn() -> T>,
}

impl<T, Q, const R: usize> BlockTensor<T, Q, R> {
    pub(crate) fn of(stored: Option<Stored>) -> Self {
        Self(Contents { stored, legs: OnceLock::new(), element: PhantomData })
    }
}

#[doc(hidden)]
impl<T, Q, const R: usize> Deref for BlockTensor<T, Q, R> {
    type Target = Contents<T, Q, R>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

#[doc(hidden)]
impl<T, Q, const R: usize> DerefMut for BlockTensor<T, Q, R> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<T, Q, const R: usize> Contents<T, Q, R> {
    pub(crate) fn stored(&self) -> &Stored {
        self.stored.as_ref().expect("a statement writes its result")
    }

    pub(crate) fn stored_mut(&mut self) -> &mut Stored {
        self.stored.as_mut().expect("a statement writes its result")
    }
}

impl<T: Float, Q: Charge, const R: usize> BlockTensor<T, Q, R> {
    fn untyped(legs: [Leg<Q>; R]) -> Vec<AnyLeg> {
        legs.into_iter().map(|leg| leg.untyped).collect()
    }

    /// A tensor that stores no block.
    ///
    /// # Panics
    ///
    /// If the legs pass the limits on their number or on their sectors.
    #[track_caller]
    pub fn zeros(legs: [Leg<Q>; R], total: Q) -> Self {
        let structure = Structure::of_blocks(Self::untyped(legs), Total::new(total), []);
        Self::of(Some(Stored::new(Checked(structure).or_panic(), Elements::empty(float_of::<T>()))))
    }

    /// A tensor that stores every allowed block. `element` is called with the dense index of each element in those.
    ///
    /// # Panics
    ///
    /// Where [`Self::try_from_fn`] returns an error.
    #[track_caller]
    pub fn from_fn(legs: [Leg<Q>; R], total: Q, element: impl FnMut([usize; R]) -> T) -> Self {
        Checked(Self::try_from_fn(legs, total, element)).or_panic()
    }

    /// As [`Self::from_fn`].
    ///
    /// # Errors
    ///
    /// Charges that overflow, more blocks than the limit, or too little memory.
    pub fn try_from_fn(legs: [Leg<Q>; R], total: Q, mut element: impl FnMut([usize; R]) -> T) -> Result<Self, Error> {
        let structure = Structure::full(Self::untyped(legs), Total::new(total))?;
        let mut elements = Elements::zeros(float_of::<T>(), structure.table.size())?;
        let mut places = elements.typed_mut().iter_mut();
        each_index(&structure, &mut |index| {
            *places.next().expect("each element has a place") = element(index.try_into().expect("one for each leg"));
        });
        Ok(Self::of(Some(Stored::new(structure, elements))))
    }

    /// A tensor that stores the blocks of `array` which are not zero.
    ///
    /// # Errors
    ///
    /// An element that the symmetry forbids and that is not exactly zero, a shape other than that of the legs, or those
    /// of [`Self::try_from_fn`].
    pub fn from_dense<D: Dimension>(legs: [Leg<Q>; R], total: Q, array: &ArrayRef<T, D>) -> Result<Self, Error> {
        let extents = legs.each_ref().map(Leg::extent);
        if array.shape() != extents {
            return Err(worded(format_args!("the array has the shape {:?}, but the legs {extents:?}", array.shape())));
        }
        let dense = Elements::of(array.iter().copied().collect());
        Ok(Self::of(Some(from_dense(Self::untyped(legs), Total::new(total), dense)?)))
    }

    /// The legs.
    pub fn legs(&self) -> &[Leg<Q>; R] {
        self.legs.get_or_init(|| std::array::from_fn(|axis| Leg::of(self.stored().structure.legs[axis].clone())))
    }

    /// The total charge.
    pub fn total(&self) -> Q {
        self.stored().structure.total.0.typed::<Q>()[0].clone()
    }

    /// The root of the sum of the squared magnitudes of the elements.
    pub fn norm(&self) -> T::Real {
        self.stored().elements.norm(self.inner(self).re())
    }

    /// The sum of `conj(self) * other` over the dense elements, with no fermionic sign.
    ///
    /// # Panics
    ///
    /// If the legs differ.
    #[track_caller]
    pub fn inner(&self, other: &Self) -> T {
        let (own, other) = (self.stored(), other.stored());
        let legs = own.structure.legs.iter().zip(&other.structure.legs).enumerate();
        let mut differing = legs.filter(|(_, legs)| legs.0 != legs.1);
        if let Some((axis, texts)) =
            differing.find_map(|(axis, legs)| Some((axis, legs.0.difference_with_arrows(legs.1)?)))
        {
            panic!("{}", mismatch(None, texts, ["self", "other"].map(|name| Site(name, Some(axis), false))));
        }
        let [first, second] = [own, other].map(|stored| stored.elements.typed::<T>());
        if own.structure.table == other.structure.table {
            return inner_product(&Context::POOL, first, second);
        }
        let shared = own.structure.table.shared(&other.structure.table);
        shared.map(|[own, other]| inner_product(&Context::POOL, &first[own], &second[other])).fold(T::default(), T::add)
    }

    /// Negates, in place, the blocks that are odd on one leg. On a group, that is on an odd number of its parts.
    ///
    /// # Panics
    ///
    /// If `axis` is not below `R`.
    #[track_caller]
    pub fn twist(&mut self, axis: usize) -> &mut Self {
        assert!(axis < R, "a tensor with {R} legs has no axis {axis}");
        let legs = &self.stored().structure.legs;
        let first: usize = legs[..axis].iter().map(AnyLeg::width).sum();
        let end = first + legs[axis].width();
        self.stored_mut().twist(first..end);
        self
    }
}

impl<T: Float, Q: Charge, const R: usize> fmt::Debug for BlockTensor<T, Q, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Stored { structure, elements } = self.stored();
        let block =
            |(block, simple)| (outline::<R>(structure, simple).0, &elements.typed::<T>()[structure.table.range(block)]);
        let blocks = Vec::from_iter(structure.table.blocks().enumerate().map(block));
        let mut fields = formatter.debug_struct("BlockTensor");
        fields.field("legs", self.legs()).field("total", &self.total()).field("blocks", &blocks).finish()
    }
}

fn from_dense(legs: Vec<AnyLeg>, total: Total, dense: Elements) -> Result<Stored, Error> {
    let all = Stored::from_dense(Structure::full(legs, total)?, &dense)?;
    let (structure, mut is_allowed) = (&all.structure, vec![false; dense.size()]);
    BlockWalk::new(structure).each(|_, place| is_allowed[place] = true);
    let is_zero = |elements: &Elements, place| elements.get(place) == 0.0.into();
    if let Some(place) = (0..dense.size()).find(|&place| !is_allowed[place] && !is_zero(&dense, place)) {
        let (mut index, mut rest) = (vec![0; structure.legs.len()], place);
        for (index, leg) in index.iter_mut().zip(&structure.legs).rev() {
            (*index, rest) = (rest % leg.extent(), rest / leg.extent());
        }
        let (value, total) = (each_float!(&dense, own => own[place].to_string()), &structure.total);
        return Err(worded(format_args!("element {index:?} is {value}, but the total charge {total} forbids it")));
    }
    let is_filled = |&block: &usize| !structure.table.range(block).all(|place| is_zero(&all.elements, place));
    let filled = (0..structure.table.count()).filter(is_filled).map(|block| structure.table.block(block));
    Stored::from_dense(structure.with_blocks(filled)?, &dense)
}
