//! A step that may write one element from several points, with no atomic sum.
//!
//! The host sorts the points by the element that they write. One thread then takes all those of an element, in order.

use super::Word;
use super::writer::{Writer, counter, emit};
use crate::Result;
use crate::program::{Access, Loop, Step, points};
use einsmith_runtime::error::Fault;

/// Fills `table` with the points of `loops`, sorted, after where those of each element start and where the last end.
fn sort(output: &Access, loops: &[Loop], table: &mut Vec<u64>) -> Result<usize> {
    let mut moving = output.clone();
    moving.edges.retain(|edge| loops.iter().any(|own| edge.steps.of(own.label) != 0));
    let (count, mut sorted) = (points(loops), Vec::new());
    let refused = |_| Fault::NoTemporary(count.saturating_mul(4 * size_of::<u64>()));
    sorted.try_reserve_exact(count).and_then(|()| table.try_reserve_exact(2 * count + 1)).map_err(refused)?;
    let mut at = vec![0; loops.len()];
    for point in 0..count as u64 {
        let value = |label| loops.iter().position(|own| own.label == label).map_or(0, |place| at[place]);
        sorted.extend(moving.offset(&value).map(|offset| (offset, point)));
        Loop::advance(loops, &mut at);
    }
    sorted.sort_unstable();
    let runs = || sorted.chunk_by(|first, second| first.0 == second.0);
    let elements = runs().count();
    table.push(elements as u64 + 1);
    runs().for_each(|run| table.push(table[table.len() - 1] + run.len() as u64));
    table.extend(sorted.iter().map(|own| own.1));
    Ok(elements)
}

impl Writer {
    /// Gives the number of blocks.
    pub(super) fn scatter(&mut self, step: &Step, table: &mut Vec<u64>) -> Result<usize> {
        let elements = sort(&step.output, &step.scattered, table)?;
        let blocks = self.each_point(elements.saturating_mul(points(&step.kept)))?;
        let (element, address) = (self.digits("point", &step.kept, false), self.word(Word::Table));
        emit!(self, "const u64* table = (const u64*){address};");
        emit!(self, "for (u64 entry = table[{element}], end = table[{element} + 1]; entry < end; entry++) {{");
        self.digits(&format!("{}(table[entry])", counter(points(&step.scattered))?), &step.scattered, true);
        self.element(step, false, false)?;
        self.close(2);
        Ok(blocks)
    }
}
