//! Legs without the type of their charges.

use super::{Charges, Id, Result, hash_of, too_many_blocks};
use crate::limits::MOST_BLOCKS;
use einsmith_runtime::error::worded;
use rustc_hash::FxHashSet;
use std::fmt;
use std::sync::Arc;

/// The sectors of a leg.
pub(crate) struct Sectors {
    pub charges: Arc<dyn Charges>,
    pub extents: Vec<usize>,
    /// The dense index at which each starts, and then the extent of all.
    pub starts: Vec<usize>,
    pub are_odd: Vec<bool>,
    /// Whether no sector has more than one element, so that blocks need no loop along it.
    pub is_unit: bool,
    digest: u64,
}

impl Sectors {
    pub fn new(charges: Arc<dyn Charges>, extents: Vec<usize>) -> Result<Arc<Self>> {
        let mut starts = vec![0usize];
        for extent in &extents {
            let end = starts[starts.len() - 1].checked_add(*extent).filter(|&end| end <= isize::MAX as usize);
            starts
                .push(end.ok_or_else(|| worded("the extents of a leg's sectors must add up to at most `isize::MAX`"))?);
        }
        let are_odd = (0..extents.len()).map(|sector| charges.is_odd(sector)).collect();
        let (is_unit, digest) = (extents.iter().all(|&extent| extent <= 1), hash_of((charges.digest(), &extents)));
        Ok(Arc::new(Self { charges, extents, starts, are_odd, is_unit, digest }))
    }

    pub fn count(&self) -> usize {
        self.extents.len()
    }

    pub fn extent(&self) -> usize {
        self.starts[self.count()]
    }

    /// How it differs from `other`, as what each has.
    fn difference(&self, other: &Self) -> [String; 2] {
        let differs =
            |&at: &usize| self.extents[at] != other.extents[at] || !self.charges.has_same(&*other.charges, at);
        let shared = self.count().min(other.count());
        let sector = (0..shared).find(differs).unwrap_or(shared);
        [self, other].map(|own| match own.extents.get(sector) {
            Some(extent) => format!("has sector {sector} of charge {} and extent {extent}", own.charges.text(sector)),
            None => format!("has no sector {sector}"),
        })
    }
}

impl PartialEq for Sectors {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || self.digest == other.digest && self.extents == other.extents && self.charges.equals(&*other.charges)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Arrow {
    Ket,
    Bra,
    /// That of a vector along a leg, which carries no charge.
    Neither,
}

impl Arrow {
    pub fn flipped(self) -> Self {
        match self {
            Self::Ket => Self::Bra,
            Self::Bra => Self::Ket,
            Self::Neither => self,
        }
    }
}

impl fmt::Display for Arrow {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(["a ket", "a bra", "a vector's axis"][*self as usize])
    }
}

/// A leg that is no group.
#[derive(Clone, PartialEq)]
pub(crate) struct Simple {
    pub sectors: Arc<Sectors>,
    pub arrow: Arrow,
}

/// Blocks lie along the simple legs, so a group moves no element and changes no sign.
#[derive(Clone, PartialEq)]
pub(crate) enum AnyLeg {
    Simple(Simple),
    Group(Arc<[AnyLeg]>),
}

impl AnyLeg {
    pub fn new(sectors: Arc<Sectors>, arrow: Arrow) -> Self {
        Self::Simple(Simple { sectors, arrow })
    }

    pub fn each_simple<'l>(&'l self, visit: &mut impl FnMut(&'l Simple)) {
        match self {
            Self::Simple(simple) => visit(simple),
            Self::Group(parts) => parts.iter().for_each(|part| part.each_simple(visit)),
        }
    }

    pub fn simples(&self) -> Vec<&Simple> {
        let mut simples = Vec::new();
        self.each_simple(&mut |simple| simples.push(simple));
        simples
    }

    /// Whether it is more than a vector's axis.
    pub fn has_arrows(&self) -> bool {
        self.simples().iter().any(|simple| simple.arrow != Arrow::Neither)
    }

    /// The number of its simple legs.
    pub fn width(&self) -> usize {
        let mut width = 0;
        self.each_simple(&mut |_| width += 1);
        width
    }

    /// The dense extent, saturated.
    pub fn extent(&self) -> usize {
        let mut extent = 1usize;
        self.each_simple(&mut |simple| extent = extent.saturating_mul(simple.sectors.extent()));
        extent
    }

    /// With a new arrow for each simple leg in turn.
    pub fn with_arrows(&self, arrow: &mut impl FnMut(Arrow) -> Arrow) -> Self {
        match self {
            Self::Simple(simple) => Self::new(simple.sectors.clone(), arrow(simple.arrow)),
            Self::Group(parts) => Self::Group(parts.iter().map(|part| part.with_arrows(arrow)).collect()),
        }
    }

    pub fn dual(&self) -> Self {
        self.with_arrows(&mut Arrow::flipped)
    }

    pub fn digest(&self) -> u64 {
        match self {
            Self::Simple(simple) => hash_of((simple.sectors.digest, simple.arrow)),
            Self::Group(parts) => parts.iter().fold(1, |digest, part| hash_of((digest, part.digest()))),
        }
    }

    /// How its sectors or its parts differ from those of `other`, as what each has.
    pub fn difference(&self, other: &Self) -> Option<[String; 2]> {
        match (self, other) {
            (Self::Simple(own), Self::Simple(other)) => {
                (own.sectors != other.sectors).then(|| own.sectors.difference(&other.sectors))
            }
            (Self::Group(own), Self::Group(other)) if own.len() == other.len() => {
                let (part, texts) = own
                    .iter()
                    .zip(&**other)
                    .enumerate()
                    .find_map(|(part, legs)| Some((part, legs.0.difference(legs.1)?)))?;
                Some(texts.map(|text| format!("{text} at part {part}")))
            }
            _ => Some([self, other].map(|leg| match leg {
                Self::Simple(_) => "is no group".to_owned(),
                Self::Group(parts) => format!("is a group of {}", parts.len()),
            })),
        }
    }

    /// The same, or else how its arrows differ.
    pub fn difference_with_arrows(&self, other: &Self) -> Option<[String; 2]> {
        self.difference(other).or_else(|| {
            let (own, other) =
                self.simples().into_iter().zip(other.simples()).find(|pair| pair.0.arrow != pair.1.arrow)?;
            Some([own, other].map(|leg| format!("is {}", leg.arrow)))
        })
    }

    /// Refuses a group whose charges overflow.
    pub fn check_charges(&self, like: &dyn Charges) -> Result<()> {
        let (mut calculator, mut sums) = (like.calculator(), vec![Id::ZERO]);
        for simple in self.relative_simples() {
            let flows = calculator.flows(&simple)?;
            let pairs = sums.iter().flat_map(|&sum| flows.iter().map(move |&flow| (sum, flow)));
            sums = pairs
                .map(|(sum, flow)| calculator.add(sum, flow))
                .collect::<Result<FxHashSet<_>>>()?
                .into_iter()
                .collect();
            if sums.len() > MOST_BLOCKS {
                return Err(too_many_blocks());
            }
        }
        Ok(())
    }

    /// Its simple legs, as they are if the first is a ket.
    fn relative_simples(&self) -> Vec<Simple> {
        let simples = self.simples();
        let arrow = |own: &Simple| if own.arrow == simples[0].arrow { Arrow::Ket } else { Arrow::Bra };
        simples.iter().map(|own| Simple { sectors: own.sectors.clone(), arrow: arrow(own) }).collect()
    }

    /// The charge and the extent of each sector, in row-major order of its parts' sectors. It has its first part's arrow.
    pub fn combined(&self, like: &dyn Charges) -> Result<(Arc<dyn Charges>, Vec<usize>)> {
        let (mut calculator, mut sectors) = (like.calculator(), vec![(Id::ZERO, 1usize)]);
        for simple in self.relative_simples() {
            let flows = calculator.flows(&simple)?;
            if sectors.len().saturating_mul(flows.len()) > MOST_BLOCKS.max(flows.len()) {
                return Err(too_many_blocks());
            }
            let pairs = sectors
                .iter()
                .flat_map(|&known| flows.iter().zip(&simple.sectors.extents).map(move |own| (known, own)));
            sectors = pairs
                .map(|((charge, extent), (&flow, &own))| {
                    Ok((calculator.add(charge, flow)?, extent.saturating_mul(own)))
                })
                .collect::<Result<_>>()?;
        }
        let (ids, extents): (Vec<_>, _) = sectors.into_iter().unzip();
        Ok((calculator.list(&ids), extents))
    }
}
