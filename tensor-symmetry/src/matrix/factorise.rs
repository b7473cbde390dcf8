//! `svd`, `qr` and `eigh`, and their adjoints.

use super::{Convention, Matrix, Split};
use crate::blocks::{AnyLeg, Arrow, Elements, Result, Sectors, Stored, Structure, each_float, select};
use crate::term::{Term, Wanted, Work};
use einsmith_linalg::blocks::{self, BlockFactors, Kept};
use einsmith_linalg::{Factorisation, Method};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::scalar::float::Float;
use std::any::Any;

/// The factors, or their adjoints. `None` is one that a factorisation lacks, or an adjoint of zero.
#[derive(Default)]
pub(crate) struct Adjoints {
    pub left: Option<Stored>,
    pub values: Option<Stored>,
    pub right: Option<Stored>,
    pub discarded: f64,
}

pub(crate) struct Factorised {
    pub results: Adjoints,
    argument: Matrix,
    left: Matrix,
    right: Option<Matrix>,
    values: std::sync::Arc<Structure>,
    /// A `Kept` of the type of `empty`.
    kept: Box<dyn Any>,
    empty: Elements,
}

impl Work<'_> {
    pub(crate) fn factorise(
        &self,
        method: Method,
        term: Term,
        split: Split<'_>,
        is_complex: bool,
    ) -> Result<Factorised> {
        let name = method.kind.name();
        let argument = self.argument(name, term, split, Wanted { is_complex, ..Wanted::of(&[]) })?;
        let matrix = match method.kind {
            Factorisation::Eigh => self.square(name, &argument, split, Convention::Hermitian)?,
            _ => Matrix::new(argument.stored.structure.clone(), split.0.len(), Convention::Cut)?,
        };
        each_float!(&*argument.stored.elements, own => factorise(&self.context, method, (matrix, split.0.len()), &argument.stored, own))
    }
}

fn factorise<T: Float>(
    context: &Context<'_>,
    method: Method,
    (argument, rows): (Matrix, usize),
    stored: &Stored,
    _: &[T],
) -> Result<Factorised> {
    let (factors, kept) = blocks::factorise::<T>(context, method, argument.gather(stored)?)?;
    let places = Vec::from_iter((0..kept.ranks.len()).filter(|&place| kept.ranks[place] > 0));
    let sectors =
        Sectors::new(select(&*argument.charges, &places), places.iter().map(|&place| kept.ranks[place]).collect())?;
    let (legs, zero, new) =
        (&stored.structure.legs, stored.structure.total.zero(), |arrow| [AnyLeg::new(sectors.clone(), arrow)]);
    let side = |side: usize, legs: Vec<AnyLeg>, total, rows| {
        let each = (0..).zip(&places).flat_map(|(sector, &place)| {
            let joined = move |own: &Vec<u32>| {
                if side == 0 { [own, &[sector][..]].concat() } else { [&[sector][..], own].concat() }
            };
            argument.diagonals[place].sides[side].starts.keys().map(joined)
        });
        Matrix::new(
            Structure::of_blocks(legs, total, Vec::from_iter(each).iter().map(Vec::as_slice))?,
            rows,
            Convention::Cut,
        )
    };
    let left = side(0, [&legs[..rows], &new(Arrow::Bra)].concat(), zero.clone(), rows)?;
    let right = (method.kind != Factorisation::Eigh)
        .then(|| side(1, [&new(Arrow::Ket), &legs[rows..]].concat(), stored.structure.total.clone(), 1));
    let (right, values) = (right.transpose()?, Structure::full(new(Arrow::Neither).into(), zero)?);
    let parts = |part: fn(&BlockFactors<T>) -> &[T]| Vec::from_iter(places.iter().map(|&place| part(&factors[place])));
    let all_values = || Elements::of(factors.iter().flat_map(|own| &own.values).copied().collect());
    let results = Adjoints {
        left: Some(left.scatter(&parts(|own| &own.left))?),
        values: (method.kind != Factorisation::Qr).then(|| Stored::new(values.clone(), all_values())),
        right: right.as_ref().map(|right| right.scatter(&parts(|own| &own.right))).transpose()?,
        discarded: kept.discarded(),
    };
    Ok(Factorised {
        results,
        argument,
        left,
        right,
        values,
        kept: Box::new(kept),
        empty: Elements::empty(stored.float()),
    })
}

impl Factorised {
    /// The adjoint of the argument, with its rows and then its columns.
    pub fn adjoint(&self, context: &Context<'_>, adjoints: &Adjoints) -> Result<Stored> {
        each_float!(&self.empty, own => self.typed_adjoint(context, adjoints, own))
    }

    fn typed_adjoint<T: Float>(&self, context: &Context<'_>, adjoints: &Adjoints, _: &[T]) -> Result<Stored> {
        let kept = self.kept.downcast_ref::<Kept<T>>().expect("it has the argument's type");
        let gather = |matrix: Option<&Matrix>, adjoint: &Option<Stored>| {
            let blocks =
                matrix.zip(adjoint.as_ref()).map(|(matrix, adjoint)| matrix.gather::<T>(adjoint)).transpose()?;
            Result::Ok(blocks.unwrap_or_default().into_iter().map(|block| block.elements))
        };
        let (mut left, mut right) =
            (gather(Some(&self.left), &adjoints.left)?, gather(self.right.as_ref(), &adjoints.right)?);
        let values = adjoints.values.as_ref().map(|own| own.within(&self.values)).transpose()?;
        let (mut values, mut gradients) =
            (values.iter().flat_map(|own| own.elements.typed()).copied(), self.argument.zeros::<T>()?);
        for (block, (gradient, &rank)) in gradients.iter_mut().zip(&kept.ranks).enumerate() {
            let mut own = BlockFactors::default();
            if rank > 0 {
                let values = values.by_ref().take(rank).collect();
                own = BlockFactors {
                    left: left.next().unwrap_or_default(),
                    values,
                    right: right.next().unwrap_or_default(),
                };
            }
            kept.add_adjoint(context, block, &own, adjoints.discarded, &mut gradient.elements)?;
        }
        self.argument.scatter(&Vec::from_iter(gradients.iter().map(|block| &*block.elements)))
    }
}
