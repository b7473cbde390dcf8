//! Seeded legs and tensors.
//!
//! A leg is spelled by a letter, which is small for a ket and a capital for its dual. One sector of each leg is its
//! witness, and a tensor's total is that of its witnesses' block. So terms with equal legs have equal totals, and few
//! products vanish.

use einsmith::Float;
use einsmith::symmetry::{BlockTensor, Charge, Leg, LegVector, Parity, U1, Zn};
use fastrand::Rng;
use num_complex::{Complex32, Complex64};
use std::collections::BTreeMap;

/// One type for all kinds of draw, so that each statement is built once. A draw leaves some parts zero.
pub type Mixed = (U1, Zn<3>, Parity);

pub type Real<const R: usize> = BlockTensor<f64, Mixed, R>;
pub type Complex<const R: usize> = BlockTensor<Complex64, Mixed, R>;

pub fn u1(rng: &mut Rng) -> U1 {
    U1(rng.i32(-1..=1))
}

pub fn z3(rng: &mut Rng) -> Zn<3> {
    Zn::new(rng.u8(..3))
}

pub fn parity(rng: &mut Rng) -> Parity {
    if rng.bool() { Parity::Odd } else { Parity::Even }
}

const BOSONS: [fn(&mut Rng) -> Mixed; 3] = [
    |rng| (u1(rng), Zn::ZERO, Parity::Even),
    |rng| (U1(0), z3(rng), Parity::Even),
    |rng| (U1(rng.i32(0..=1)), Zn::new(rng.u8(..2)), Parity::Even),
];

const FERMIONS: [fn(&mut Rng) -> Mixed; 3] = [
    |rng| (U1(0), Zn::ZERO, parity(rng)),
    |rng| (U1(rng.i32(0..=1)), Zn::ZERO, parity(rng)),
    |rng| (U1(0), Zn::ZERO, parity(rng)),
];

pub trait Element: Float {
    fn draw(rng: &mut Rng) -> Self;
}

macro_rules! elements {
    ($($real:ident $complex:ident),*) => {$(
        impl Element for $real {
            fn draw(rng: &mut Rng) -> Self {
                rng.$real() * 2.0 - 1.0
            }
        }

        impl Element for $complex {
            fn draw(rng: &mut Rng) -> Self {
                Self::new(<$real>::draw(rng), <$real>::draw(rng))
            }
        }
    )*};
}

elements!(f32 Complex32, f64 Complex64);

#[derive(Clone)]
pub struct Draw<Q = Mixed> {
    pub seed: u64,
    pub rng: Rng,
    /// The largest extent of a sector on each leg in turn. The last is for all later ones.
    pub widths: &'static [usize],
    charge: fn(&mut Rng) -> Q,
    /// Each ket, and its witness.
    legs: BTreeMap<char, (Leg<Q>, usize)>,
}

pub fn bosons(count: u64) -> impl Iterator<Item = Draw> {
    (0..count).map(|seed| Draw::new(seed, BOSONS[seed as usize % 3]))
}

pub fn fermions(count: u64) -> impl Iterator<Item = Draw> {
    (0..count).map(|seed| Draw::new(1000 + seed, FERMIONS[seed as usize % 3]))
}

/// Two thirds are of fermions, whose signs depend on the totals that are drawn.
pub fn draws(count: u64) -> impl Iterator<Item = Draw> {
    bosons(count / 3).chain(fermions(count - count / 3))
}

impl<Q: Charge> Draw<Q> {
    pub fn new(seed: u64, charge: fn(&mut Rng) -> Q) -> Self {
        let widths = [&[1][..], &[2], &[3, 3, 3, 3, 2], &[2]][seed as usize % 4];
        Self { seed, rng: Rng::with_seed(seed), widths, charge, legs: BTreeMap::new() }
    }

    /// Whether some legs are empty, and some tensors have no block.
    fn is_hollow(&self) -> bool {
        self.seed % 8 == 7
    }

    /// Charges repeat and are not sorted, and some sectors are empty.
    fn new_leg(&mut self) -> (Leg<Q>, usize) {
        if self.is_hollow() && self.rng.u8(..4) == 0 {
            return (Leg::new(vec![(Q::ZERO, 0); self.rng.usize(..2)]), 0);
        }
        let most = self.widths[self.legs.len().min(self.widths.len() - 1)];
        let (rng, charge) = (&mut self.rng, self.charge);
        let count = [1, 2, 2, 2, 3, 3][rng.usize(..6)];
        let mut sectors = Vec::from_iter((0..count).map(|_| (charge(rng), rng.usize(1..=most))));
        let witness = rng.usize(..count);
        if rng.u8(..4) == 0 {
            let place = rng.usize(..=count);
            sectors.insert(place, (charge(rng), 0));
            return (Leg::new(sectors), witness + usize::from(place <= witness));
        }
        (Leg::new(sectors), witness)
    }

    fn witnessed(&mut self, letter: char) -> (Leg<Q>, usize) {
        let small = letter.to_ascii_lowercase();
        if !self.legs.contains_key(&small) {
            let new = self.new_leg();
            self.legs.insert(small, new);
        }
        let (ket, witness) = self.legs[&small].clone();
        (if letter == small { ket } else { ket.dual() }, witness)
    }

    fn legs<const R: usize>(&mut self, letters: &str) -> ([Leg<Q>; R], [usize; R]) {
        let (legs, witnesses): (Vec<_>, Vec<_>) = letters.chars().map(|letter| self.witnessed(letter)).unzip();
        (legs.try_into().unwrap(), witnesses.try_into().unwrap())
    }

    fn total(legs: &[Leg<Q>], block: &[usize]) -> Q {
        let flow = |(leg, &sector): (&Leg<Q>, &usize)| {
            let charge = leg.sectors().get(sector).map_or(Q::ZERO, |own| own.0.clone());
            if leg.is_ket() { charge } else { charge.checked_neg().unwrap() }
        };
        legs.iter().zip(block).map(flow).fold(Q::ZERO, |sum, flow| sum.checked_add(&flow).unwrap())
    }

    /// With every allowed block.
    pub fn full<T: Element, const R: usize>(&mut self, letters: &str) -> BlockTensor<T, Q, R> {
        let (legs, witnesses) = self.legs(letters);
        let total = Self::total(&legs, &witnesses);
        BlockTensor::from_fn(legs, total, |_| T::draw(&mut self.rng))
    }

    fn around<T: Element, const R: usize>(&mut self, legs: [Leg<Q>; R], kept: [usize; R]) -> BlockTensor<T, Q, R> {
        let total = Self::total(&legs, &kept);
        if self.is_hollow() && self.rng.u8(..3) == 0 {
            return BlockTensor::zeros(legs, total);
        }
        let mut tensor = BlockTensor::from_fn(legs.clone(), total.clone(), |_| T::draw(&mut self.rng));
        let blocks = Vec::from_iter(tensor.blocks().map(|(sectors, _)| sectors));
        for sectors in blocks.into_iter().filter(|&own| own != kept && self.rng.u8(..4) == 0) {
            tensor.block_mut(sectors).unwrap().fill(T::default());
        }
        BlockTensor::from_dense(legs, total, &tensor.to_dense()).unwrap()
    }

    /// Some allowed blocks are missing.
    pub fn tensor<T: Element, const R: usize>(&mut self, letters: &str) -> BlockTensor<T, Q, R> {
        let (legs, witnesses) = self.legs(letters);
        self.around(legs, witnesses)
    }

    pub fn real<const R: usize>(&mut self, letters: &str) -> BlockTensor<f64, Q, R> {
        self.tensor(letters)
    }

    pub fn complex<const R: usize>(&mut self, letters: &str) -> BlockTensor<Complex64, Q, R> {
        self.tensor(letters)
    }

    pub fn single<const R: usize>(&mut self, letters: &str) -> BlockTensor<f32, Q, R> {
        self.tensor(letters)
    }

    pub fn single_complex<const R: usize>(&mut self, letters: &str) -> BlockTensor<Complex32, Q, R> {
        self.tensor(letters)
    }

    /// A factorisation has no gradient by the rows and the columns that it leaves out.
    pub fn filled<const R: usize>(&mut self, letters: &str) -> BlockTensor<Complex64, Q, R> {
        self.full(letters)
    }

    /// Its total is that of any block, as a creation operator's is.
    pub fn charged<const R: usize>(&mut self, letters: &str) -> BlockTensor<Complex64, Q, R> {
        let legs = self.legs(letters).0;
        let block = legs.each_ref().map(|leg| self.rng.usize(..leg.sectors().len().max(1)));
        self.around(legs, block)
    }

    /// Its elements are far enough above zero for roots and divisors.
    pub fn vector<const R: usize>(&mut self, letter: &str) -> LegVector<f64, Q> {
        LegVector::from_fn(&self.legs::<R>(letter).0[0], |_| 0.5 + self.rng.f64())
    }

    pub fn complex_vector<const R: usize>(&mut self, letter: &str) -> LegVector<Complex64, Q> {
        LegVector::from_fn(&self.legs::<R>(letter).0[0], |_| Complex64::draw(&mut self.rng) + 2.0)
    }

    pub fn number<const R: usize>(&mut self, _: &str) -> f64 {
        0.5 + self.rng.f64()
    }

    pub fn complex_number<const R: usize>(&mut self, _: &str) -> Complex64 {
        Complex64::draw(&mut self.rng) + 2.0
    }
}

/// Binds operands that are written as `a: real(iK)`, where `real` is a method of the draw.
macro_rules! operands {
    ($draw:ident; $($name:ident: $kind:ident($($legs:ident)?)),*) => {$(
        #[allow(unused_mut)]
        let mut $name = $draw.$kind::<{ stringify!($($legs)?).len() }>(stringify!($($legs)?));
    )*};
}
pub(crate) use operands;
