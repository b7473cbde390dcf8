//! Adds a term to a gradient.

use super::{Factor, Term, Work, Written};
use crate::blocks::{AnyLeg, Arrow, Result, Stored, Structure, Total, each_float, from_complex};
use einsmith_runtime::scalar::FloatKind;

impl Work<'_> {
    /// Adds `term` to the gradient of the operand at `place`.
    pub(crate) fn add_gradient(&self, mut term: Term, mut to: Written<'_>, place: usize) -> Result<()> {
        let total = Total::of_product(term.factors.iter().map(|own| (&own.stored.structure.total, own.is_conjugated)))?;
        // It comes from a closed network whose total is not zero, which is zero everywhere.
        if to.stored.as_ref().is_some_and(|own| own.structure.total != total) {
            return Ok(());
        }
        if total.is_odd() && term.sorted().0.negates_gradient(place) {
            term.scale = -term.scale;
        }
        let labels = to.labelling.labels.clone();
        let traces = (0..labels.len())
            .filter_map(|later| Some([labels[..later].iter().position(|&own| own == labels[later])?, later]));
        for [earlier, later] in traces {
            let legs = to.by_labels()?.expect("a traced operand's gradient has legs");
            to.labelling.labels[later] = usize::MAX - later;
            let ends = [earlier, later].map(|place| (legs.legs[place].clone(), to.labelling.labels[place]));
            term.multiply(identity(ends, &legs, to.float)?.into());
        }
        self.write_twisted(&[term], to, true, true)
    }
}

/// The unit of contraction between two dual legs, with their labels: the adjoint of their trace.
fn identity(ends: [(AnyLeg, usize); 2], like: &Structure, float: FloatKind) -> Result<Factor> {
    let (leg, width) = (&ends[0].0, ends[0].0.width());
    let along = Structure::full(vec![leg.with_arrows(&mut |_| Arrow::Neither)], like.total.zero())?;
    let blocks = Vec::from_iter(along.table.blocks().map(|sectors| sectors.repeat(2)));
    let structure = Structure::of_blocks(
        ends.iter().map(|end| end.0.clone()).collect(),
        like.total.zero(),
        blocks.iter().map(Vec::as_slice),
    )?;
    let mut unit = Stored::zeros(structure.clone(), float.with_parts(false))?;
    for (block, sectors) in along.table.blocks().enumerate() {
        // Each ket must come just before its bra.
        let odd = || {
            structure.simples[..width]
                .iter()
                .zip(sectors)
                .filter(|(leg, sector)| leg.sectors.are_odd[**sector as usize])
        };
        let exchanges = odd().count() * odd().count().saturating_sub(1) / 2
            + odd().filter(|(leg, _)| leg.arrow == Arrow::Bra).count();
        let (one, side) = (if exchanges % 2 == 0 { 1.0 } else { -1.0 }, along.table.range(block).len());
        let diagonal = structure.table.range(block).step_by(side + 1);
        each_float!(unit.elements_mut(), own => diagonal.for_each(|place| own[place] = from_complex(one.into())));
    }
    Ok(Factor::new(unit, &ends.map(|end| end.1), "a trace"))
}
