//! Checks that the legs of a product fit, and numbers its wires: the simple legs of its labels.

use super::Request;
use crate::blocks::{AnyLeg, Arrow, Result, Sectors, Total};
use einsmith_runtime::error::{Error, worded};
use rustc_hash::FxHashMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// How labels are spelled.
#[derive(Clone, Copy)]
pub(crate) enum Names {
    Listed(&'static [&'static str]),
    /// Each is the bits of an `i32`.
    Numbered,
}

impl Names {
    pub fn of(self, label: usize) -> Option<String> {
        match self {
            Self::Listed(names) => names.get(label).map(|&name| name.to_owned()),
            Self::Numbered => Some((label as u32 as i32).to_string()),
        }
    }
}

/// One end of a wire.
pub(super) type End = (usize, Arrow);

pub(super) struct Wiring {
    /// The sectors and the label of each wire.
    pub wires: Vec<(Arc<Sectors>, usize)>,
    /// For each input, an end for each simple leg, as `conj` leaves it.
    pub inputs: Vec<Vec<End>>,
    pub output: Vec<End>,
    pub legs: Vec<AnyLeg>,
    pub total: Total,
}

/// An operand, and its axis unless all are meant.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a>(pub &'a str, pub Option<usize>, pub bool);

impl fmt::Display for Site<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(name, axis, is_conjugated) = *self;
        if is_conjugated { write!(formatter, "`conj({name})`") } else { write!(formatter, "`{name}`") }?;
        axis.map_or(Ok(()), |axis| write!(formatter, " (axis {axis})"))
    }
}

fn subject(label: Option<String>) -> String {
    label.map_or("a leg".to_owned(), |label| format!("label `{label}`"))
}

/// Two legs of `label` differ, as `texts` say.
pub(crate) fn mismatch(label: Option<String>, texts: [String; 2], sites: [impl fmt::Display; 2]) -> Error {
    worded(format_args!("{} {} in {}, but {} in {}", subject(label), texts[0], sites[0], texts[1], sites[1]))
}

struct Seen<'a> {
    leg: AnyLeg,
    site: Site<'a>,
    wires: Range<usize>,
}

impl Wiring {
    pub fn new(request: &Request<'_>, names: Names) -> Result<Self> {
        let unnamed = request.inputs.iter().enumerate().take_while(|(_, input)| input.name.is_empty());
        let unnamed = Vec::from_iter(unnamed.map(|(place, _)| format!("operands[{place}]")));
        let (mut seen, mut wires, mut inputs) = (FxHashMap::<usize, Seen<'_>>::default(), Vec::new(), Vec::new());
        // For each wire, its ends that have an arrow.
        let mut graded = Vec::<Vec<(Arrow, Site<'_>)>>::new();
        for input in request.inputs {
            let (legs, mut ends) = (input.labelling.split(&input.structure.legs, input.name)?, Vec::new());
            for (place, (leg, &label)) in legs.iter().zip(&input.labelling.labels).enumerate() {
                let name = if input.name.is_empty() { &unnamed[inputs.len()] } else { input.name };
                let site = Site(name, input.labelling.axis(place), input.is_conjugated);
                let first = seen.entry(label).or_insert_with(|| {
                    let start = wires.len();
                    leg.each_simple(&mut |simple| wires.push((simple.sectors.clone(), label)));
                    Seen { leg: leg.clone(), site, wires: start..wires.len() }
                });
                if let Some(texts) = first.leg.difference(leg) {
                    return Err(mismatch(names.of(label), texts, [first.site, site]));
                }
                graded.resize(wires.len(), Vec::new());
                for (wire, simple) in first.wires.clone().zip(leg.simples()) {
                    let arrow = if input.is_conjugated { simple.arrow.flipped() } else { simple.arrow };
                    ends.push((wire, arrow));
                    graded[wire].extend((arrow != Arrow::Neither).then_some((arrow, site)));
                }
            }
            inputs.push(ends);
        }
        for (ends, (_, label)) in graded.iter().zip(&wires) {
            check_ends(ends, request.output.contains(label), || subject(names.of(*label)))?;
        }
        let (mut output, mut legs) = (Vec::new(), Vec::new());
        for Seen { leg, wires, .. } in request.output.iter().map(|label| &seen[label]) {
            let mut ends =
                wires.clone().map(|wire| (wire, if let [only] = graded[wire][..] { only.0 } else { Arrow::Neither }));
            output.extend(ends.clone());
            legs.push(leg.with_arrows(&mut |_| ends.next().expect("one for each simple leg").1));
        }
        let total =
            Total::of_product(request.inputs.iter().map(|input| (&input.structure.total, input.is_conjugated)))?;
        Ok(Self { wires, inputs, output, legs, total })
    }

    pub fn sectors(&self, wire: usize) -> &Sectors {
        &self.wires[wire].0
    }
}

fn check_ends(ends: &[(Arrow, Site<'_>)], is_kept: bool, subject: impl Fn() -> String) -> Result<()> {
    let fault = match *ends {
        [(_, site)] if !is_kept => format!("is summed over the one leg of {site}, which breaks the symmetry"),
        [(arrow, first), (other, second)] if arrow == other => {
            format!("is {arrow} in both {first} and {second}, but summed legs need opposite arrows")
        }
        [(_, first), (_, second), (_, third), ..] => {
            format!("joins {first}, {second} and {third}, which breaks the symmetry: a label joins two legs")
        }
        _ => return Ok(()),
    };
    Err(worded(format_args!("{} {fault}", subject())))
}
