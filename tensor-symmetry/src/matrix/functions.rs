//! `expm`, `inv` and `det`, and their adjoints.

use super::{Convention, Matrix, Split};
use crate::blocks::{Elements, Result, Stored, each_float, to_complex};
use crate::term::{Factor, FormulaInput, FormulaInputs, Lineage, Term, Wanted, Work};
use einsmith_linalg::LIBRARY;
use einsmith_linalg::blocks::Block;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::scalar::float::Float;
use einsmith_runtime::typed::matrices::{Batch, FunctionKind, Library};

impl Work<'_> {
    /// `kind` of the first input, and of an adjoint if it takes one.
    pub(crate) fn function(
        &self,
        kind: FunctionKind,
        inputs: FormulaInputs,
        split: Split<'_>,
        is_complex: bool,
    ) -> Result<Option<Term>> {
        let term = |input| if let FormulaInput::Tensor(factor) = input { factor.map(Term::from) } else { None };
        let mut terms = inputs.into_iter().map(term).collect::<Option<Vec<_>>>().unwrap_or_default().into_iter();
        let (Some(argument), adjoint) = (terms.next(), terms.next()) else { return Ok(None) };
        let (name, wanted) = (kind.name(), Wanted { is_complex, ..Wanted::of(&[]) });
        let argument = self.argument(name, argument, split, wanted)?;
        let adjoint = adjoint
            .map(|adjoint| self.argument(name, adjoint, split, Wanted { is_twisted: true, ..wanted }))
            .transpose()?;
        let (matrix, float) = (self.square(name, &argument, split, Convention::Operator)?, argument.stored.float());
        let stored = match self.notes {
            Some(_) if kind == FunctionKind::Determinant => {
                Factor::number(matrix.structure.total.clone(), float, 0.0.into())?.stored
            }
            Some(_) => Stored::new(matrix.structure.clone(), Elements::empty(float)),
            None => each_float!(&*argument.stored.elements, own => {
                apply(&self.context, kind, &matrix, &argument.stored, adjoint.as_ref().map(|own| &own.stored), own)?
            }),
        };
        let labels = if kind == FunctionKind::Determinant { &[] } else { argument.labels() };
        let made = Factor { lineage: argument.lineage.settled(), ..Factor::new(stored, labels, argument.name) };
        self.notes.inspect(|notes| notes.borrow_mut().pass(name, [&argument].into_iter(), &made));
        let made = match (adjoint, kind) {
            (Some(adjoint), _) => Factor { lineage: adjoint.lineage, is_twisted: true, ..made },
            // The backward steps conjugate them, and need the gradient that twists its bras.
            (_, FunctionKind::Cofactors) => {
                Factor { lineage: Lineage::NONE, is_twisted: true, is_conjugated: true, ..made }
            }
            _ => made,
        };
        Ok(Some(made.into()))
    }
}

fn of_block<T: Float>(
    context: &Context<'_>,
    kind: FunctionKind,
    block: &Block<T>,
    adjoint: Option<&Block<T>>,
) -> Result<Vec<T>> {
    let mut result = Vec::new();
    let fill = &mut |[first, second]: [&mut [T]; 2]| {
        first.copy_from_slice(&block.elements);
        adjoint.inspect(|adjoint| second.copy_from_slice(&adjoint.elements));
    };
    fn apply<L: Library, T: Float>(_: L, context: &Context<'_>, batch: Batch<'_, T>) -> Result<()> {
        Ok(L::apply(context, batch)?)
    }
    apply(LIBRARY, context, Batch { kind, count: 1, side: block.rows, fill, take: &mut |own| result = own.to_vec() })?;
    Ok(result)
}

fn apply<T: Float>(
    context: &Context<'_>,
    kind: FunctionKind,
    matrix: &Matrix,
    argument: &Stored,
    adjoint: Option<&Stored>,
    _: &[T],
) -> Result<Stored> {
    let (blocks, adjoints) =
        (matrix.gather::<T>(argument)?, adjoint.map(|own| matrix.gather(own)).transpose()?.unwrap_or_default());
    let each = |kind| {
        blocks
            .iter()
            .enumerate()
            .map(|(place, block)| of_block(context, kind, block, adjoints.get(place)))
            .collect::<Result<Vec<_>>>()
    };
    let product = |determinants: &[Vec<T>]| determinants.iter().fold(T::one(), |product, own| product * own[0]);
    let mut results = each(kind)?;
    match kind {
        FunctionKind::Determinant => {
            return Ok(Factor::number(
                matrix.structure.total.clone(),
                argument.float(),
                to_complex(product(&results)),
            )?
            .stored);
        }
        FunctionKind::Cofactors => {
            let determinants = each(FunctionKind::Determinant)?;
            for (place, cofactors) in results.iter_mut().enumerate() {
                let others = product(&determinants[..place]) * product(&determinants[place + 1..]);
                cofactors.iter_mut().for_each(|own| *own = (*own * others).conj());
            }
        }
        _ => {}
    }
    matrix.scatter(&Vec::from_iter(results.iter().map(Vec::as_slice)))
}
