//! The closed forms of `det` and `inv`, and of their adjoints, as formulas.

use super::{Formula, Output, Place, Queue, common_type};
use crate::program::{Body, Loop, Reduction, Strides};
use einsmith_runtime::array::shape::Dim;
use einsmith_runtime::cpu::map::edge::{Beyond, Edge};
use einsmith_runtime::error::worded;
use einsmith_runtime::typed::matrices::{FunctionKind, MOST_ROWS};

/// Two labels that no statement has.
const SPARE: [usize; 2] = [usize::MAX - 2, usize::MAX - 3];

/// The determinant of the inputs at these `columns` of the last rows of a matrix with this `side`. `one` is that of none.
fn determinant(side: usize, columns: &[usize], one: &str) -> String {
    let term = |(place, column): (usize, &usize)| {
        let (element, others) = (
            format!("x{}", (side - columns.len()) * side + column),
            [&columns[..place], &columns[place + 1..]].concat(),
        );
        (
            place,
            if others.is_empty() { element } else { format!("times({element}, {})", determinant(side, &others, one)) },
        )
    };
    let sum = |(_, sum), (place, term)| (place, format!("{}({sum}, {term})", ["plus", "minus"][place % 2]));
    columns.iter().enumerate().map(term).reduce(sum).map_or(one.to_owned(), |sum| sum.1)
}

/// `matrix` without its last two axes, and with `axes` and `offset` in their place.
fn viewed(matrix: &Place<'static>, offset: usize, axes: impl IntoIterator<Item = (usize, Dim)>) -> Place<'static> {
    Place::new(
        matrix.memory,
        matrix.element,
        offset as isize,
        matrix.axes[..matrix.axes.len() - 2].iter().copied().chain(axes),
    )
}

impl Queue {
    /// Adds `kind` of the matrices in `inputs`. The last two of `loops` are their rows and their columns.
    pub fn matrices(&mut self, kind: FunctionKind, output: Output<'_>, loops: &[Loop], inputs: &[Place<'_>]) {
        let (batch, &[row, column]) = loops.split_last_chunk().expect("a matrix has two labels");
        if row.extent > MOST_ROWS || row.extent != column.extent {
            let (name, rows) = (kind.name(), row.extent);
            self.noting::<()>(Err(worded(format_args!(
                "`{name}` on a GPU takes up to {MOST_ROWS} rows, not {rows}: download the matrices"
            ))));
            return;
        }
        let copy = |input| {
            let copy = self.temporary(loops.iter().copied(), common_type(inputs));
            self.product(Output::over(&copy), std::slice::from_ref(input), None);
            copy
        };
        let (matrices, side) = (Vec::from_iter(inputs.iter().map(copy)), row.extent);
        match kind {
            FunctionKind::Determinant => self.determinant(output, batch, &matrices[0], side),
            FunctionKind::Cofactors => self.cofactors(output, loops, &matrices[0], [row, column], None),
            FunctionKind::Inverse => {
                let divisor = self.temporary(batch.iter().copied(), matrices[0].element);
                self.determinant(Output::over(&divisor), batch, &matrices[0], side);
                self.cofactors(output, loops, &matrices[0], [column, row], Some(divisor));
            }
            FunctionKind::InverseAdjoint => {
                let [first, second] = SPARE.map(|label| Loop { label, extent: side });
                let dims = [side as isize, 1].map(|stride| Dim { extent: side, stride });
                let under = |matrix: usize, sides: [Loop; 2]| {
                    viewed(&matrices[matrix], 0, sides.map(|own| own.label).into_iter().zip(dims))
                };
                let inputs = [under(0, [first, row]), under(1, [first, second]), under(0, [column, second])];
                self.text(
                    output,
                    &[loops, &[first, second]].concat(),
                    &inputs,
                    "negated(times(times(conj(x0), x1), conj(x2)))".to_owned(),
                );
            }
            FunctionKind::Exponential | FunctionKind::ExponentialAdjoint => {
                self.noting::<()>(Err(worded("`expm` does not run on a GPU: download the matrices")));
            }
        }
    }

    fn text(&mut self, output: Output<'_>, loops: &[Loop], inputs: &[Place<'_>], text: String) {
        let element = inputs.first().map_or(output.place.element, |first| first.element);
        self.add(
            output,
            Formula { loops, inputs, body: Body::Text(text.into()), reduction: Reduction::Sum, element, scale: None },
        );
    }

    fn determinant(&mut self, output: Output<'_>, batch: &[Loop], matrix: &Place<'static>, side: usize) {
        let inputs = Vec::from_iter((0..side * side).map(|offset| viewed(matrix, offset, [])));
        self.text(output, batch, &inputs, determinant(side, &Vec::from_iter(0..side), "1LL"));
    }

    /// The cofactor of each element at `at`, over the `divisor`. Counting on cyclically keeps the sign for an odd side.
    fn cofactors(
        &mut self,
        output: Output<'_>,
        loops: &[Loop],
        matrix: &Place<'static>,
        at: [Loop; 2],
        divisor: Option<Place<'_>>,
    ) {
        let side = at[0].extent;
        let Some(minor) = side.checked_sub(1) else { return };
        let element = |place: usize| {
            let (mut element, moves) = (
                viewed(matrix, 0, at.map(|own| (own.label, Dim { extent: side, stride: 0 }))),
                [place / minor, place % minor],
            );
            element.edges.extend((0..2).map(|axis| Edge {
                beyond: Beyond::Wrap,
                first: moves[axis] as isize + 1,
                steps: Strides::from_iter([(at[axis].label, 1)]),
                extent: side as isize,
                stride: [side as isize, 1][axis],
            }));
            element
        };
        let mut inputs: Vec<Place<'_>> = (0..minor * minor).map(element).collect();
        let (last, is_divided) = (inputs.len(), divisor.is_some());
        inputs.push(divisor.unwrap_or_else(|| viewed(matrix, 0, [])));
        let mut text = determinant(minor, &Vec::from_iter(0..minor), &format!("like(x{last}, 1LL)"));
        if side.is_multiple_of(2) {
            inputs.extend(at.map(|own| Place::counter(own, 0)));
            text = format!("select(eq(rem(plus(x{}, x{}), 2LL), 0LL), {text}, negated({text}))", last + 1, last + 2);
        }
        self.text(output, loops, &inputs, if is_divided { format!("over({text}, x{last})") } else { text });
    }
}
