//! Which operands a tensor is made of, for the sign of exchanging odd factors.
//!
//! Steps multiply factors in any order. A product always stands for the one in which they are sorted by their places.
//! A backward step multiplies an adjoint `g` by conjugates, as `conj(x_n) ... conj(x_1) g`, so there the places fall.
//! That is the gradient under `conj(g) * y`, which differs from the plain one by a twist of the bras.

use einsmith_runtime::executor::seam::RESULT;

/// One bit for each place among a statement's operands.
#[derive(Clone, Copy, PartialEq)]
struct Places([u128; 2]);

impl Places {
    const NONE: Self = Self([0; 2]);

    fn only(place: usize) -> Self {
        Self([0, 1].map(|word| u128::from(place / 128 == word) << (place % 128)))
    }

    fn with(self, other: Self) -> Self {
        Self([0, 1].map(|word| self.0[word] | other.0[word]))
    }

    fn count(self) -> u32 {
        self.0[0].count_ones() + self.0[1].count_ones()
    }

    fn each(self) -> impl Iterator<Item = usize> + Clone {
        (0..if self == Self::NONE { 0 } else { 256 }).filter(move |place| self.0[place / 128] >> (place % 128) & 1 == 1)
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Adjoint {
    is_odd: bool,
    is_conjugated: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Lineage {
    all: Places,
    odd: Places,
    /// The adjoint of the statement's result, which has the place before all.
    adjoint: Option<Adjoint>,
}

impl Lineage {
    pub const NONE: Self = Self { all: Places::NONE, odd: Places::NONE, adjoint: None };

    pub fn of(place: usize, is_odd: bool) -> Self {
        match (place, is_odd) {
            (RESULT, _) => Self { adjoint: Some(Adjoint { is_odd, is_conjugated: false }), ..Self::NONE },
            (_, true) => Self { all: Places::only(place), odd: Places::only(place), adjoint: None },
            _ => Self { all: Places::only(place), ..Self::NONE },
        }
    }

    pub fn conjugate(&mut self) {
        self.adjoint.iter_mut().for_each(|adjoint| adjoint.is_conjugated ^= true);
    }

    /// Whether the places fall in a product that has it.
    pub fn is_falling(&self) -> bool {
        self.adjoint.is_some_and(|adjoint| !adjoint.is_conjugated)
    }

    pub fn has_odd(&self) -> bool {
        self.odd != Places::NONE || self.adjoint.is_some_and(|adjoint| adjoint.is_odd)
    }

    /// The odd ones, from 1 up, and 0 for the adjoint.
    fn ranks(&self) -> impl Iterator<Item = usize> + Clone {
        self.adjoint
            .filter(|adjoint| adjoint.is_odd)
            .map(|_| 0)
            .into_iter()
            .chain(self.odd.each().map(|place| place + 1))
    }

    /// Multiplies it by `later` on the right, and says whether sorting the two changes the sign.
    pub fn multiply(&mut self, later: &Self, is_falling: bool) -> bool {
        let exchanged = |own| later.ranks().filter(|&other| if is_falling { own < other } else { own > other }).count();
        let is_negated = self.has_odd() && later.has_odd() && self.ranks().map(exchanged).sum::<usize>() % 2 == 1;
        *self = Self {
            all: self.all.with(later.all),
            odd: self.odd.with(later.odd),
            adjoint: self.adjoint.or(later.adjoint),
        };
        is_negated
    }

    /// Adds a term, which passes any other factor with the same sign.
    pub fn add(&mut self, other: &Self) {
        if self.odd == Places::NONE || other.odd == Places::NONE {
            self.odd = Places::NONE;
        }
        (self.all, self.adjoint) = (self.all.with(other.all), self.adjoint.or(other.adjoint));
    }

    /// Notes a factor that a function has taken the sign of.
    pub fn include(&mut self, other: &Self) {
        self.all = self.all.with(other.all);
    }

    /// That of a temporary. Even neighbours pass anything freely, so they may be forgotten, as under a function they must.
    pub fn settled(mut self) -> Self {
        let span = || self.all.each().last().zip(self.all.each().next()).map_or(0, |(last, first)| last + 1 - first);
        if self.odd != Places::NONE
            && self.adjoint.is_none()
            && self.odd.count().is_multiple_of(2)
            && span() == self.all.count() as usize
        {
            self.odd = Places::NONE;
        }
        self.adjoint.iter_mut().for_each(|adjoint| adjoint.is_conjugated = false);
        self
    }

    /// Whether, as the gradient of an odd operand at `place`, it changes sign. That operand has passed the later ones.
    pub fn negates_gradient(&self, place: usize) -> bool {
        (self.odd.each().filter(|&own| own > place).count() % 2 == 1)
            != self.adjoint.is_some_and(|adjoint| adjoint.is_conjugated)
    }
}
