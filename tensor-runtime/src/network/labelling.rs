//! Checks shapes against labels, in each of the three notations.

use crate::error::network::{Name, NetworkFault as Fault, Site};
use alloc::{vec, vec::Vec};
use einsmith_plan::{Label, Subscripts, Term};

/// Whether an extent of 1 agrees with any extent on another operand.
#[derive(Clone, Copy, PartialEq)]
enum Broadcast {
    Allowed,
    Refused,
}

/// An axis of an operand or of the result. Its extent is that of its label, or 1.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Leg {
    pub label: Label,
    pub extent: usize,
}

#[derive(Clone, Debug, Hash)]
pub(super) struct Operand {
    pub legs: Vec<Leg>,
    pub conjugated: bool,
    /// Whether it has no gradient.
    pub is_constant: bool,
}

/// A network whose extents agree. It has at least one operand.
#[derive(Clone, Debug)]
pub(super) struct Labelling {
    pub operands: Vec<Operand>,
    pub output: Vec<Leg>,
    /// Indexed by label, and ascending.
    pub names: Vec<Name>,
    /// Indexed by label.
    pub extents: Vec<usize>,
    /// What the planner sees. It has no axis of extent 1, which is all that broadcasting takes, and no repeated label.
    pub network: einsmith_plan::Network,
}

impl Labelling {
    pub fn from_numbers(shapes: &[&[usize]], labels: &[&[i32]], output: &[i32]) -> Result<Self, Fault> {
        check_ranks(shapes.iter().map(|shape| shape.len()), labels)?;
        let axes: Vec<Name> = labels.iter().copied().flatten().copied().map(Name::Number).collect();
        let output: Vec<Name> = output.iter().copied().map(Name::Number).collect();
        Self::new(shapes, &axes, &output, Broadcast::Refused)
    }

    /// Refuses operands that differ from the plan's.
    #[inline]
    pub fn check_shapes<'s>(&self, shapes: impl ExactSizeIterator<Item = &'s [usize]>) -> Result<(), Fault> {
        if shapes.len() != self.operands.len() {
            return Err(Fault::OperandCount { expected: self.operands.len(), given: shapes.len() });
        }
        for (operand, (planned, given)) in self.operands.iter().zip(shapes).enumerate() {
            if !has_shape(&planned.legs, given) {
                return Err(Fault::OperandShape { operand, planned: shape(&planned.legs), given: given.to_vec() });
            }
        }
        Ok(())
    }

    pub fn from_ncon(shapes: &[&[usize]], labels: &[&[i32]]) -> Result<Self, Fault> {
        check_count(labels.len(), shapes.len())?;
        Self::from_numbers(shapes, labels, &open_in_ncon(labels)?)
    }

    pub fn from_subscripts(subscripts: &str, shapes: &[&[usize]]) -> Result<Self, Fault> {
        let Subscripts { inputs, output } = Subscripts::parse_generated(subscripts).map_err(Fault::Subscripts)?;
        let misfit = |fault| Subscripts::lookalike(subscripts).map_or(fault, Fault::Subscripts);
        check_count(inputs.len(), shapes.len()).map_err(misfit)?;
        let (mut axes, mut widest) = (Vec::with_capacity(shapes.iter().map(|shape| shape.len()).sum()), 0);
        for (operand, (term, shape)) in inputs.iter().zip(shapes).enumerate() {
            let (rank, labels) = (shape.len(), term.labels.len());
            if rank < labels || rank > labels && term.ellipsis.is_none() {
                return Err(misfit(Fault::Rank { operand, rank, labels }));
            }
            widest = widest.max(rank - labels);
            axes.extend(spell_out(term, rank - labels));
        }
        if widest > 0 && output.ellipsis.is_none() {
            return Err(Fault::MissingEllipsis);
        }
        Self::new(shapes, &axes, &spell_out(&output, widest).collect::<Vec<_>>(), Broadcast::Allowed)
    }

    /// `axes` names the axes of all `shapes`, one after another.
    fn new(shapes: &[&[usize]], axes: &[Name], output: &[Name], broadcast: Broadcast) -> Result<Self, Fault> {
        /// What is known of a label so far.
        #[derive(Clone, Copy, Default)]
        struct Seen {
            /// The axis that gave it its extent.
            deciding: Option<Site>,
            latest: Option<Site>,
            in_output: bool,
        }
        let mut names = axes.to_vec();
        names.sort_unstable();
        names.dedup();
        let mut seen = vec![Seen::default(); names.len()];
        let (mut operands, mut inputs) = (Vec::with_capacity(shapes.len()), Vec::with_capacity(shapes.len()));
        let mut axes = axes.iter();
        for (operand, shape) in shapes.iter().enumerate() {
            let (mut legs, mut labels) = (Vec::with_capacity(shape.len()), Vec::with_capacity(shape.len()));
            for ((axis, &extent), name) in shape.iter().enumerate().zip(&mut axes) {
                let (label, site) = (names.partition_point(|other| other < name), Site { operand, axis, extent });
                let diagonal = seen[label].latest.replace(site).filter(|latest| latest.operand == operand);
                let deciding = seen[label].deciding.get_or_insert(site);
                let first = diagonal.unwrap_or(*deciding);
                if first.extent != extent {
                    if broadcast == Broadcast::Refused || diagonal.is_some() || extent != 1 && first.extent != 1 {
                        return Err(Fault::Extent { label: *name, first, second: site });
                    } else if first.extent == 1 {
                        *deciding = site;
                    }
                }
                legs.push(Leg { label: Label(label), extent });
                if extent != 1 && diagonal.is_none() {
                    labels.push(Label(label));
                }
            }
            operands.push(Operand { legs, conjugated: false, is_constant: false });
            inputs.push(labels);
        }

        let extents: Vec<usize> = seen.iter().map(|seen| seen.deciding.map_or(1, |site| site.extent)).collect();
        let leg = |name: &Name| {
            let label = names.binary_search(name).map_err(|_| Fault::UnknownOutput(*name))?;
            if core::mem::replace(&mut seen[label].in_output, true) {
                return Err(Fault::RepeatedOutput(*name));
            }
            Ok(Leg { label: Label(label), extent: extents[label] })
        };
        let output: Vec<Leg> = output.iter().map(leg).collect::<Result<_, _>>()?;
        let open = output.iter().filter(|leg| leg.extent != 1).map(|leg| leg.label).collect();
        Ok(Self { operands, output, names, extents, network: einsmith_plan::Network { inputs, output: open } })
    }

    /// The same network on a part of `label`. Axes that are broadcast stay so.
    pub fn with_extent(&self, label: Label, extent: usize) -> Self {
        let mut part = self.clone();
        part.extents[label.0] = extent;
        for leg in part.operands.iter_mut().flat_map(|operand| &mut operand.legs).chain(&mut part.output) {
            if leg.label == label {
                leg.extent = leg.extent.min(extent);
            }
        }
        part
    }

    /// Whether the result is empty or all zeros, with nothing to compute.
    pub fn is_empty(&self) -> bool {
        self.extents.contains(&0)
    }

    pub fn result_bytes(&self, element_bytes: usize) -> Result<usize, Fault> {
        array_bytes(&self.output, element_bytes).map_err(|bytes| Fault::Unaddressable(bytes.into()))
    }

    /// The bytes of the elements of all gradients.
    pub fn gradient_bytes(&self, element_bytes: usize) -> f64 {
        let variables = self.operands.iter().filter(|operand| !operand.is_constant);
        variables
            .map(|operand| array_bytes(&operand.legs, element_bytes).map_or_else(|bytes| bytes, |bytes| bytes as f64))
            .sum()
    }

    /// Refuses shapes that no array has. Broadcast views may have more bytes than memory, but not more elements.
    pub fn check_operands(&self, element_bytes: usize) -> Result<(), Fault> {
        for (operand, Operand { legs, .. }) in self.operands.iter().enumerate() {
            if let Err(elements) = array_bytes(legs, 1) {
                return Err(Fault::OperandTooLarge { operand, needed: (elements * element_bytes as f64).into() });
            }
        }
        Ok(())
    }
}

fn check_count(expected: usize, given: usize) -> Result<(), Fault> {
    match given {
        _ if expected != given => Err(Fault::OperandCount { expected, given }),
        0 => Err(Fault::NoOperands),
        _ => Ok(()),
    }
}

/// The names of a term whose `...` covers `covered` axes.
fn spell_out(term: &Term, covered: usize) -> impl Iterator<Item = Name> {
    let (before, after) = term.labels.split_at(term.ellipsis.unwrap_or(0));
    let letter = |&letter: &char| Name::Letter(letter);
    before.iter().map(letter).chain((0..covered).rev().map(Name::Ellipsis)).chain(after.iter().map(letter))
}

/// Like `ndarray`, this refuses an empty array whose other extents overflow.
fn array_bytes(legs: &[Leg], element_bytes: usize) -> Result<usize, f64> {
    let extents = || legs.iter().map(|leg| leg.extent.max(1));
    match extents().try_fold(element_bytes, usize::checked_mul).filter(|&bytes| isize::try_from(bytes).is_ok()) {
        Some(_) if legs.iter().any(|leg| leg.extent == 0) => Ok(0),
        Some(bytes) => Ok(bytes),
        None => Err(extents().fold(element_bytes as f64, |bytes, extent| bytes * extent as f64)),
    }
}

pub(super) fn has_shape(legs: &[Leg], shape: &[usize]) -> bool {
    legs.len() == shape.len() && legs.iter().zip(shape).all(|(leg, &extent)| leg.extent == extent)
}

pub(super) fn shape(legs: &[Leg]) -> Vec<usize> {
    legs.iter().map(|leg| leg.extent).collect()
}

pub(super) fn check_ranks(ranks: impl ExactSizeIterator<Item = usize>, labels: &[&[i32]]) -> Result<(), Fault> {
    check_count(labels.len(), ranks.len())?;
    let wrong = ranks.zip(labels).enumerate().find(|(_, (rank, labels))| *rank != labels.len());
    wrong.map_or(Ok(()), |(operand, (rank, labels))| Err(Fault::Rank { operand, rank, labels: labels.len() }))
}

/// The labels of the result, if all keep the rules of NCON.
pub(super) fn open_in_ncon(labels: &[&[i32]]) -> Result<Vec<i32>, Fault> {
    if let Some(operand) = labels.iter().position(|labels| labels.contains(&0)) {
        return Err(Fault::NconZero { operand });
    }
    let mut sorted = labels.concat();
    sorted.sort_unstable();
    let mut output = Vec::new();
    for same in sorted.chunk_by(i32::eq).rev() {
        let (label, next_open) = (same[0], output.last().map_or(-1, |&last: &i32| last - 1));
        if label == next_open {
            output.push(label);
        } else if label < 0 {
            return Err(Fault::NconGap { missing: next_open, lowest: sorted[0] });
        } else if same.len() != 2 {
            return Err(Fault::NconCount { label, count: same.len() });
        }
    }
    Ok(output)
}
