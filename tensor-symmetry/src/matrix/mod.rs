//! A tensor as a block-diagonal matrix, with one block for each charge that its rows couple to.

mod factorise;
mod functions;

pub(crate) use factorise::{Adjoints, Factorised};

use crate::blocks::{AnyLeg, Arrow, Elements, Id, Result, Stored, Structure};
use crate::term::{Factor, Term, Wanted, Work};
use einsmith_linalg::blocks::Block;
use einsmith_runtime::error::worded;
use einsmith_runtime::scalar::float::Float;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The labels of the rows, and those of the columns.
#[derive(Clone, Copy)]
pub(crate) struct Split<'s>(pub &'s [usize], pub &'s [usize]);

/// The signs between a tensor's elements and its matrix's.
#[derive(Clone, Copy, PartialEq)]
enum Convention {
    /// None: a new leg goes between the rows and the columns.
    Cut,
    /// The columns' legs count in reverse, as `conj` leaves them.
    Hermitian,
    /// Their kets are twisted too, so that contracting two tensors multiplies their matrices.
    Operator,
}

/// The rows or the columns of one block of the matrix: where each combination of sectors starts.
#[derive(Default)]
struct Side {
    starts: BTreeMap<Vec<u32>, usize>,
    extent: usize,
}

struct Diagonal {
    charge: Id,
    sides: [Side; 2],
}

/// Where one of the tensor's blocks lies in the matrix.
struct Tile {
    diagonal: usize,
    start: usize,
    width: usize,
    is_negated: bool,
}

/// Rows and columns that no stored block has are left out.
struct Matrix {
    structure: Arc<Structure>,
    /// In the order of their first rows.
    diagonals: Vec<Diagonal>,
    /// The charges of those.
    charges: Arc<dyn crate::blocks::Charges>,
    tiles: Vec<Tile>,
}

impl Matrix {
    /// The first `rows` legs are the rows.
    fn new(structure: Arc<Structure>, rows: usize, convention: Convention) -> Result<Self> {
        let (row_legs, table): (usize, _) = (structure.legs[..rows].iter().map(AnyLeg::width).sum(), &structure.table);
        let mut calculator = structure.total.0.calculator();
        let flows =
            structure.simples[..row_legs].iter().map(|leg| calculator.flows(leg)).collect::<Result<Vec<_>>>()?;
        let (mut diagonals, mut places, mut of_blocks) = (Vec::<Diagonal>::new(), FxHashMap::default(), Vec::new());
        for sectors in table.blocks() {
            let charge = flows
                .iter()
                .zip(sectors)
                .try_fold(Id::ZERO, |sum, (flows, &sector)| calculator.add(sum, flows[sector as usize]))?;
            let place = *places.entry(charge).or_insert_with(|| {
                diagonals.push(Diagonal { charge, sides: Default::default() });
                diagonals.len() - 1
            });
            for (side, legs) in diagonals[place].sides.iter_mut().zip([0..row_legs, row_legs..sectors.len()]) {
                if !side.starts.contains_key(&sectors[legs.clone()]) {
                    let extent = structure.extents(sectors).take(legs.end).skip(legs.start).product();
                    side.starts.insert(sectors[legs].to_vec(), extent);
                }
            }
            of_blocks.push(place);
        }
        for side in diagonals.iter_mut().flat_map(|diagonal| &mut diagonal.sides) {
            side.starts.values_mut().for_each(|own| side.extent += std::mem::replace(own, side.extent));
        }
        let tile = |(sectors, diagonal): (&[u32], usize)| {
            let ([rows, columns], (row, column)) = (&diagonals[diagonal].sides, sectors.split_at(row_legs));
            let odd = || {
                structure.simples[row_legs..]
                    .iter()
                    .zip(column)
                    .filter(|(leg, sector)| leg.sectors.are_odd[**sector as usize])
            };
            let exchanges = if convention == Convention::Cut { 0 } else { odd().count() / 2 };
            let twists = odd().filter(|(leg, _)| convention == Convention::Operator && leg.arrow == Arrow::Ket).count();
            let start = rows.starts[row].saturating_mul(columns.extent).saturating_add(columns.starts[column]);
            Tile {
                diagonal,
                start,
                width: structure.extents(sectors).skip(row_legs).product(),
                is_negated: (exchanges + twists) % 2 == 1,
            }
        };
        let tiles = table.blocks().zip(of_blocks).map(tile).collect();
        let charges = calculator.list(&Vec::from_iter(diagonals.iter().map(|diagonal| diagonal.charge)));
        Ok(Self { structure, diagonals, charges, tiles })
    }

    fn zeros<T: Float>(&self) -> Result<Vec<Block<T>>> {
        let zeros = |Diagonal { sides: [rows, columns], .. }: &Diagonal| {
            let elements = Elements::zeros(crate::blocks::float_of::<T>(), rows.extent.saturating_mul(columns.extent))?
                .into_typed();
            Ok(Block { elements, rows: rows.extent, columns: columns.extent })
        };
        self.diagonals.iter().map(zeros).collect()
    }

    /// Visits each row of each tile: its block of the matrix, its place there and in the tensor, its length and its sign.
    fn rows(&self, mut visit: impl FnMut(usize, [usize; 2], usize, bool)) {
        for (block, tile) in self.tiles.iter().enumerate() {
            let stride = self.diagonals[tile.diagonal].sides[1].extent;
            let rows = self.structure.table.range(block).step_by(tile.width).enumerate();
            rows.for_each(|(row, own)| {
                visit(tile.diagonal, [tile.start + row * stride, own], tile.width, tile.is_negated)
            });
        }
    }

    /// The blocks of the matrix of `stored`, which has these legs.
    fn gather<T: Float>(&self, stored: &Stored) -> Result<Vec<Block<T>>> {
        let (mut blocks, stored) = (self.zeros()?, stored.within(&self.structure)?);
        let elements = stored.elements.read::<T>();
        self.rows(|block, [to, from], width, sign| {
            copy(&elements[from..][..width], &mut blocks[block].elements[to..][..width], sign)
        });
        Ok(blocks)
    }

    /// The tensor of the matrix with these blocks.
    fn scatter<T: Float>(&self, blocks: &[&[T]]) -> Result<Stored> {
        let mut stored = Stored::zeros(self.structure.clone(), crate::blocks::float_of::<T>())?;
        let elements = stored.elements_mut().typed_mut();
        self.rows(|block, [from, to], width, sign| {
            copy(&blocks[block][from..][..width], &mut elements[to..][..width], sign)
        });
        Ok(stored)
    }
}

fn copy<T: Float>(from: &[T], to: &mut [T], is_negated: bool) {
    if is_negated { to.iter_mut().zip(from).for_each(|(to, from)| *to = -*from) } else { to.copy_from_slice(from) }
}

impl Work<'_> {
    /// `term` with its rows and then its columns. `wanted` has the rest of its form.
    fn argument(&self, name: &str, term: Term, Split(rows, columns): Split<'_>, wanted: Wanted<'_>) -> Result<Factor> {
        let labels = [rows, columns].concat();
        let argument = self.evaluate(&[term], Wanted { labels: &labels, ..wanted })?;
        let is_plain = |leg: &AnyLeg| leg.simples().iter().any(|leg| leg.arrow == Arrow::Neither);
        match argument.stored.structure.legs.iter().position(is_plain) {
            Some(place) => Err(worded(format_args!(
                "label `{}` of `{name}` is on no leg, which breaks the symmetry",
                self.label(labels[place])
            ))),
            None => Ok(argument),
        }
    }

    /// The matrix of an `argument` that maps a space to itself, with every row and column.
    fn square(
        &self,
        name: &str,
        argument: &Factor,
        Split(rows, columns): Split<'_>,
        convention: Convention,
    ) -> Result<Matrix> {
        let structure = &argument.stored.structure;
        let [first, second] = [&structure.legs[..rows.len()], &structure.legs[rows.len()..]].map(|legs| {
            let labelled = legs
                .iter()
                .enumerate()
                .flat_map(|(place, leg)| leg.simples().into_iter().map(move |leg| (place, leg.clone())));
            Vec::from_iter(labelled.map(|(place, leg)| (place, AnyLeg::Simple(leg))))
        });
        if first.len() != second.len() {
            return Err(worded(format_args!(
                "`{name}` needs as many legs in the columns as in the rows, not {} and {}",
                second.len(),
                first.len()
            )));
        }
        if let Some(((row, own), (column, other))) = first.iter().zip(&second).find(|legs| legs.0.1 != legs.1.1.dual())
        {
            let (row, column, operand) = (self.label(rows[*row]), self.label(columns[*column]), argument.name);
            let arrows = || [own, other].map(|leg| format!("is {}", leg.simples()[0].arrow));
            let [own, other] = own.difference(other).unwrap_or_else(arrows);
            return Err(worded(format_args!(
                "`{name}` needs dual rows and columns, but in `{operand}` label `{row}` {own}, and label `{column}` {other}"
            )));
        }
        if structure.total != structure.total.zero() {
            return Err(worded(format_args!(
                "`{name}` needs a total charge of zero, but that of `{}` is {}",
                argument.name, structure.total
            )));
        }
        Matrix::new(Structure::full(structure.legs.clone(), structure.total.clone())?, rows.len(), convention)
    }
}
