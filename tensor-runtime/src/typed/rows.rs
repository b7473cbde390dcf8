//! The rows of a table of pairs, as the steps that a recorder notes.

use crate::executor::seam::Pair;
use crate::scalar::write::Finishing;

/// A tensor that a step reads, and whether it is conjugated.
pub type Input = (usize, bool);

/// One product of two tensors.
pub struct Row {
    /// What it reads.
    pub inputs: [Input; 2],
    /// The tensor that it writes.
    pub result: usize,
    /// The slot and the labels of that, if it is a temporary.
    pub temporary: Option<(usize, &'static [usize])>,
    /// How it writes.
    pub finishing: Finishing,
}

/// The steps that write the product of `inputs` to `result`. Their temporaries count from `spare`.
pub fn rows<'a>(
    result: usize,
    finishing: Finishing,
    inputs: &'a [Input],
    pairs: &'a [Pair],
    spare: usize,
) -> impl Iterator<Item = Row> + 'a {
    let tensor =
        move |number: usize| inputs.get(number).copied().unwrap_or_else(|| (spare + number - inputs.len(), false));
    pairs.iter().enumerate().map(move |(row, &(a, b, slot, labels))| {
        let inputs = [a, b].map(tensor);
        if row + 1 == pairs.len() {
            Row { inputs, result, temporary: None, finishing }
        } else {
            Row { inputs, result: spare + row, temporary: Some((slot, labels)), finishing: Finishing::default() }
        }
    })
}
