//! Charges of any type, and arithmetic on them.

use super::{Arrow, Result, Simple, hash_of};
use crate::charge::Charge;
use einsmith_runtime::error::worded;
use rustc_hash::FxHashMap;
use std::any::Any;
use std::fmt;
use std::sync::Arc;

/// A list of charges.
pub(crate) trait Charges: Any + Send + Sync {
    fn equals(&self, other: &dyn Charges) -> bool;
    fn has_same(&self, other: &dyn Charges, place: usize) -> bool;
    fn digest(&self) -> u64;
    fn is_odd(&self, place: usize) -> bool;
    fn text(&self, place: usize) -> String;
    fn calculator(&self) -> Box<dyn Calculator>;
}

impl dyn Charges {
    pub fn typed<Q: Charge>(&self) -> &[Q] {
        (self as &dyn Any).downcast_ref::<Vec<Q>>().expect("a statement has one type of charge")
    }
}

impl<Q: Charge> Charges for Vec<Q> {
    fn equals(&self, other: &dyn Charges) -> bool {
        self == other.typed::<Q>()
    }

    fn has_same(&self, other: &dyn Charges, place: usize) -> bool {
        self[place] == other.typed::<Q>()[place]
    }

    fn digest(&self) -> u64 {
        hash_of(self)
    }

    fn is_odd(&self, place: usize) -> bool {
        self[place].is_odd()
    }

    fn text(&self, place: usize) -> String {
        format!("{:?}", self[place])
    }

    fn calculator(&self) -> Box<dyn Calculator> {
        let mut known = Known { charges: Vec::new(), ids: FxHashMap::default() };
        known.id(Q::ZERO);
        Box::new(known)
    }
}

/// A charge, as one calculator knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Id(pub u32);

impl Id {
    pub const ZERO: Self = Self(0);
}

/// Numbers the charges that it meets, in turn.
pub(crate) trait Calculator {
    fn ids(&mut self, charges: &dyn Charges) -> Vec<Id>;
    fn add(&mut self, first: Id, second: Id) -> Result<Id>;
    fn negate(&mut self, charge: Id) -> Result<Id>;
    /// The one of `seconds` that adds up to `sum` with `first`.
    fn completion(&self, first: Id, seconds: &[Id], sum: Id) -> Result<Option<Id>>;
    fn list(&self, ids: &[Id]) -> Arc<dyn Charges>;
}

impl dyn Calculator {
    /// What each sector of `leg` adds to a total.
    pub fn flows(&mut self, leg: &Simple) -> Result<Vec<Id>> {
        let ids = self.ids(&*leg.sectors.charges);
        let flow = |id| match leg.arrow {
            Arrow::Ket => Ok(id),
            Arrow::Bra => self.negate(id),
            Arrow::Neither => Ok(Id::ZERO),
        };
        ids.into_iter().map(flow).collect()
    }

    pub fn total(&mut self, total: &Total) -> Id {
        self.ids(&*total.0)[0]
    }

    pub fn to_total(&self, id: Id) -> Total {
        Total(self.list(&[id]))
    }
}

struct Known<Q> {
    charges: Vec<Q>,
    ids: FxHashMap<Q, Id>,
}

impl<Q: Charge> Known<Q> {
    fn sum(&self, first: Id, second: Id) -> Result<Q> {
        let [first, second] = [first, second].map(|id| &self.charges[id.0 as usize]);
        let overflow = || worded(format_args!("the sum of the charges {first:?} and {second:?} overflows"));
        first.checked_add(second).ok_or_else(overflow)
    }

    fn id(&mut self, charge: Q) -> Id {
        *self.ids.entry(charge).or_insert_with_key(|charge| {
            self.charges.push(charge.clone());
            Id(self.charges.len() as u32 - 1)
        })
    }
}

impl<Q: Charge> Calculator for Known<Q> {
    fn ids(&mut self, charges: &dyn Charges) -> Vec<Id> {
        charges.typed::<Q>().iter().map(|charge| self.id(charge.clone())).collect()
    }

    fn add(&mut self, first: Id, second: Id) -> Result<Id> {
        Ok(self.id(self.sum(first, second)?))
    }

    fn completion(&self, first: Id, seconds: &[Id], sum: Id) -> Result<Option<Id>> {
        let is_wanted = |own: Q| own == self.charges[sum.0 as usize];
        seconds.iter().try_fold(None, |found, &own| Ok(found.or(is_wanted(self.sum(first, own)?).then_some(own))))
    }

    fn negate(&mut self, charge: Id) -> Result<Id> {
        let charge = &self.charges[charge.0 as usize];
        let negative = charge.checked_neg();
        let negative =
            negative.ok_or_else(|| worded(format_args!("the negative of the charge {charge:?} overflows")))?;
        Ok(self.id(negative))
    }

    fn list(&self, ids: &[Id]) -> Arc<dyn Charges> {
        Arc::new(Vec::from_iter(ids.iter().map(|id| self.charges[id.0 as usize].clone())))
    }
}

/// The total charge of a tensor: a list of one.
#[derive(Clone)]
pub(crate) struct Total(pub Arc<dyn Charges>);

impl Total {
    pub fn new(charge: impl Charge) -> Self {
        Self(Arc::new(vec![charge]))
    }

    /// That of a product, from each factor's and whether it is conjugated. There is one at least.
    pub fn of_product<'t>(factors: impl Iterator<Item = (&'t Self, bool)>) -> Result<Self> {
        let mut factors = factors.peekable();
        let (mut calculator, mut sum) = (factors.peek().expect("a product has a factor").0.0.calculator(), Id::ZERO);
        for (total, is_conjugated) in factors {
            let own = calculator.total(total);
            let own = if is_conjugated { calculator.negate(own)? } else { own };
            sum = calculator.add(sum, own)?;
        }
        Ok(calculator.to_total(sum))
    }

    pub fn is_odd(&self) -> bool {
        self.0.is_odd(0)
    }

    /// The zero of its type.
    pub fn zero(&self) -> Self {
        self.0.calculator().to_total(Id::ZERO)
    }
}

impl PartialEq for Total {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}

impl fmt::Display for Total {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.text(0))
    }
}

/// The charges at these places.
pub(crate) fn select(charges: &dyn Charges, places: &[usize]) -> Arc<dyn Charges> {
    let mut calculator = charges.calculator();
    let ids = calculator.ids(charges);
    calculator.list(&Vec::from_iter(places.iter().map(|&place| ids[place])))
}
