//! A tensor as its dense elements, with the arrow of each axis and the parity of each position.

use einsmith::Float;
use einsmith::symmetry::{BlockTensor, Charge, Leg, LegVector};
use ndarray::ArrayD;
use num_complex::Complex64;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// `None` on a vector.
    pub is_ket: Option<bool>,
    pub are_odd: Vec<bool>,
    sectors: String,
}

impl Axis {
    fn of<Q: Charge>(leg: &Leg<Q>) -> Self {
        let sectors = leg.sectors();
        let are_odd = sectors.iter().flat_map(|(charge, extent)| vec![charge.is_odd(); *extent]).collect();
        Self { is_ket: Some(leg.is_ket()), are_odd, sectors: format!("{sectors:?}") }
    }
}

#[derive(Clone, Debug)]
pub struct Model {
    /// Those of a group count one by one.
    pub axes: Vec<Axis>,
    /// How many of them each leg has.
    pub widths: Vec<usize>,
    /// The others are zero.
    pub elements: BTreeMap<Vec<usize>, Complex64>,
    /// The rounding of the type that it came from.
    pub precision: f64,
}

impl Model {
    fn new<T: Float>(axes: Vec<Axis>, dense: ArrayD<T>) -> Self {
        let (mut index, mut elements) = (vec![0; axes.len()], BTreeMap::new());
        for (mut place, &element) in dense.as_slice().unwrap().iter().enumerate().filter(|own| *own.1 != T::default()) {
            for (at, extent) in index.iter_mut().zip(dense.shape()).rev() {
                (*at, place) = (place % extent, place / extent);
            }
            elements.insert(index.clone(), widened(element));
        }
        let precision = if size_of::<T::Real>() == 4 { 1e-5 } else { 1e-11 };
        Self { widths: vec![1; axes.len()], axes, elements, precision }
    }

    pub fn number(value: Complex64) -> Self {
        Self::new(Vec::new(), ndarray::arr0(value).into_dyn())
    }

    pub fn at(&self, index: &[usize]) -> Complex64 {
        self.elements.get(index).copied().unwrap_or_default()
    }

    pub fn inner(&self, other: &Self) -> Complex64 {
        assert_eq!(self.axes, other.axes);
        self.elements.iter().map(|(index, element)| element.conj() * other.at(index)).sum()
    }

    pub fn norm(&self) -> f64 {
        self.inner(self).re.sqrt()
    }

    /// Its elements by their places in a row-major array, which groups do not change.
    fn by_places(&self) -> BTreeMap<usize, Complex64> {
        let place =
            |index: &[usize]| index.iter().zip(&self.axes).fold(0, |all, (at, axis)| all * axis.are_odd.len() + at);
        self.elements.iter().map(|(index, &element)| (place(index), element)).collect()
    }

    /// Checks legs and elements, and says whether any of those is not zero.
    #[track_caller]
    pub fn assert_is(&self, expected: &Self, context: &str) -> bool {
        assert_eq!(self.widths.len(), expected.widths.len(), "{context}");
        if self.widths == expected.widths {
            assert_eq!(self.axes, expected.axes, "{context}");
        }
        let (got, wanted, norm) = (self.by_places(), expected.by_places(), expected.norm());
        for place in got.keys().chain(wanted.keys()) {
            let [got, wanted] = [&got, &wanted].map(|elements| elements.get(place).copied().unwrap_or_default());
            let is_near = (got - wanted).norm() <= self.precision * (1.0 + norm);
            assert!(is_near, "element {place} is {got}, not {wanted}: {context}");
        }
        norm > 1e-6
    }
}

fn widened<T: Float>(element: T) -> Complex64 {
    let element = &element as &dyn std::any::Any;
    let real = element.downcast_ref::<f64>().copied().or(element.downcast_ref::<f32>().map(|&x| x.into()));
    let single = element.downcast_ref::<num_complex::Complex32>().map(|z| Complex64::new(z.re.into(), z.im.into()));
    real.map(Complex64::from).or(single).or(element.downcast_ref().copied()).unwrap()
}

pub trait ToModel {
    fn model(&self) -> Model;
}

impl<T: Float, Q: Charge, const R: usize> ToModel for BlockTensor<T, Q, R> {
    /// Also checks that the total allows each block.
    fn model(&self) -> Model {
        let (legs, blocks) = (self.legs(), Vec::from_iter(self.blocks().map(|(sectors, _)| sectors.to_vec())));
        assert_allowed(legs, &self.total(), &blocks);
        Model::new(legs.iter().map(Axis::of).collect(), self.to_dense())
    }
}

fn assert_allowed<Q: Charge>(legs: &[Leg<Q>], total: &Q, blocks: &[Vec<usize>]) {
    let sectors = Vec::from_iter(legs.iter().map(Leg::sectors));
    for block in blocks {
        let flow = |axis: usize| {
            let charge = sectors[axis][block[axis]].0.clone();
            if legs[axis].is_ket() { charge } else { charge.checked_neg().unwrap() }
        };
        let sum = (0..legs.len()).fold(Q::ZERO, |sum, axis| sum.checked_add(&flow(axis)).unwrap());
        assert_eq!(sum, *total, "block {block:?} of {legs:?}");
    }
}

impl<T: Float, Q: Charge> ToModel for LegVector<T, Q> {
    fn model(&self) -> Model {
        Model::new(vec![Axis { is_ket: None, ..Axis::of(&self.leg()) }], self.to_dense().into_dyn())
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl ToModel for $type {
            fn model(&self) -> Model {
                Model::new(Vec::new(), ndarray::arr0(*self).into_dyn())
            }
        }
    )*};
}

numbers!(f32, f64, Complex64);
