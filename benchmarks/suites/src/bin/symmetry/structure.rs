//! The legs and blocks of one effective Hamiltonian, without elements. The types spell out a case's JSON file.

use crate::cases::Model;
use crate::model::Electrons;
use crate::operator::Operator;
use crate::sweep::{Environment, Pair};
use anyhow::{Context, Result, ensure};
use einsmith::symmetry::{BlockTensor, Leg, Parity, U1};
use harness::data::Data;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Clone, Deserialize, Serialize)]
pub struct Structure {
    /// One or two whole numbers that are conserved. One that is called `N` counts fermions.
    charge_names: Vec<String>,
    spaces: BTreeMap<String, Space>,
    /// `L[a,x,c]`, `theta[c,p,q,d]`, `W1[x,y,s,p]`, `W2[y,z,t,q]` and `R[b,z,d]`
    tensors: BTreeMap<String, Outline>,
}

/// The charges and the extent of each sector.
#[derive(Clone, Deserialize, Serialize)]
struct Space {
    charges: Vec<Vec<i32>>,
    dims: Vec<usize>,
}

#[derive(Clone, Deserialize, Serialize)]
struct Outline {
    spaces: Vec<String>,
    /// 1 for a ket, and -1 for a bra.
    arrows: Vec<i32>,
    total: Vec<i32>,
    /// The sector on each leg, for each block that is stored.
    blocks: Vec<Vec<usize>>,
}

pub struct Operands {
    pub l: Environment<Electrons>,
    pub psi: Pair<Electrons>,
    pub w1: Operator<Electrons>,
    pub w2: Operator<Electrons>,
    pub r: Environment<Electrons>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Statistics {
    Bosons,
    Fermions,
}

impl Structure {
    /// `None` if the folder has no such case.
    pub fn read(folder: &Path, case: &str) -> Result<Option<Self>> {
        ensure!(folder.is_dir(), "{} is not a folder", folder.display());
        let mut files =
            [folder.to_owned(), folder.join("blocks")].map(|own| own.join(format!("{case}.json"))).into_iter();
        let Some(file) = files.find(|file| file.exists()) else { return Ok(None) };
        let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(&file)?)?);
        read().map(Some).with_context(|| format!("cannot read {}", file.display()))
    }

    pub fn of<M: Model>(
        l: &Environment<M::Charge>,
        w: &Operator<M::Charge>,
        r: &Environment<M::Charge>,
        psi: &Pair<M::Charge>,
    ) -> Self {
        let space = |leg: &Leg<M::Charge>| {
            let (charges, dims) = leg.sectors().iter().map(|(charge, extent)| (M::numbers(charge), *extent)).unzip();
            Space { charges, dims }
        };
        let [left, site, _, right] = psi.legs();
        let spaces = [("left", left), ("site", site), ("right", right), ("operator", &w.legs()[0])];
        macro_rules! outline {
            ($tensor:expr, $spaces:expr) => {
                Outline {
                    spaces: $spaces.map(String::from).into(),
                    arrows: $tensor.legs().iter().map(|leg| if leg.is_ket() { 1 } else { -1 }).collect(),
                    total: M::numbers(&$tensor.total()),
                    blocks: $tensor.blocks().map(|(sectors, _)| sectors.into()).collect(),
                }
            };
        }
        let w = outline!(w, ["operator", "operator", "site", "site"]);
        let tensors = [
            ("L", outline!(l, ["left", "operator", "left"])),
            ("theta", outline!(psi, ["left", "site", "site", "right"])),
            ("W1", w.clone()),
            ("W2", w),
            ("R", outline!(r, ["right", "operator", "right"])),
        ];
        Self {
            charge_names: M::CHARGE_NAMES.iter().map(|&name| name.into()).collect(),
            spaces: spaces.map(|(name, leg)| (name.into(), space(leg))).into(),
            tensors: tensors.map(|(name, outline)| (name.into(), outline)).into(),
        }
    }

    /// Which of the charges counts fermions, if any.
    pub fn fermion_number(&self) -> Option<usize> {
        self.charge_names.iter().position(|name| name == "N")
    }

    /// The same with one more state in each sector of the state's two bonds.
    pub fn widened(&self) -> Self {
        let mut wider = self.clone();
        let bonds = self
            .tensors
            .get("theta")
            .into_iter()
            .flat_map(|psi| psi.spaces.first().into_iter().chain(psi.spaces.last()));
        for bond in bonds {
            wider.spaces.get_mut(bond).into_iter().flat_map(|space| &mut space.dims).for_each(|extent| *extent += 1);
        }
        wider
    }

    fn charge(&self, numbers: &[i32], statistics: Statistics) -> Electrons {
        let number = |place: usize| numbers.get(place).copied().unwrap_or(0);
        let is_odd =
            statistics == Statistics::Fermions && self.fermion_number().is_some_and(|place| number(place) % 2 != 0);
        (U1(number(0)), U1(number(1)), if is_odd { Parity::Odd } else { Parity::Even })
    }

    /// The tensors, with the same random elements on every call.
    pub fn random(&self, statistics: Statistics) -> Result<Operands> {
        ensure!(self.charge_names.len() <= 2, "there are more than two charges");
        let mut data = Data::unaligned();
        macro_rules! random {
            ($name:literal, $rank:literal) => {{
                let outline = self.tensors.get($name).context(concat!("`", $name, "` is missing"))?;
                let mut tensor: BlockTensor<_, _, $rank> =
                    self.zeros(outline, statistics).context(concat!("`", $name, "` has wrong legs"))?;
                for sectors in &outline.blocks {
                    let block = sectors[..].try_into().ok().and_then(|sectors| tensor.block_mut(sectors));
                    let mut block = block.with_context(|| format!("`{}` cannot have the block {sectors:?}", $name))?;
                    block.map_inplace(|element| *element = data.value());
                }
                tensor
            }};
        }
        Ok(Operands {
            l: random!("L", 3),
            psi: random!("theta", 4),
            w1: random!("W1", 4),
            w2: random!("W2", 4),
            r: random!("R", 3),
        })
    }

    fn zeros<const R: usize>(
        &self,
        outline: &Outline,
        statistics: Statistics,
    ) -> Option<BlockTensor<f64, Electrons, R>> {
        let leg = |(space, &arrow): (&String, &i32)| {
            let Space { charges, dims } = self.spaces.get(space)?;
            let ket =
                Leg::new(charges.iter().map(|numbers| self.charge(numbers, statistics)).zip(dims.iter().copied()));
            Some(if arrow > 0 { ket } else { ket.dual() })
        };
        let legs: Vec<_> = outline.spaces.iter().zip(&outline.arrows).map(leg).collect::<Option<_>>()?;
        Some(BlockTensor::zeros(legs.try_into().ok()?, self.charge(&outline.total, statistics)))
    }
}
