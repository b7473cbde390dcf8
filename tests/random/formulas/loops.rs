//! What a formula means, as plain loops over every label.

use super::tree::{Assignment, Formula, Index, Node, Reduction};
use ndarray::{ArrayD, Dimension, IxDyn};
use num_complex::Complex64;

/// The extent of an axis that wraps, is padded or is gathered.
const OTHER_EXTENT: usize = 5;

/// One draw of a formula's extents and values.
#[derive(Clone)]
pub struct Inputs<'a> {
    pub formula: &'a Formula,
    pub extents: Vec<usize>,
    /// For each label, a position at each of its values.
    pub tables: Vec<Vec<u16>>,
    pub arrays: Vec<ArrayD<Complex64>>,
}

impl<'a> Inputs<'a> {
    /// The labels in any one scope have different extents, and one label is long enough for vectors.
    pub fn draw(formula: &'a Formula, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (long, first) = (rng.usize(..formula.labels.len().min(4)), rng.usize(..6));
        let extent = |(label, fixed): (usize, &Option<usize>)| {
            fixed.unwrap_or(if label == long { 17 + 12 * first * first } else { 1 + (first + label) % 6 })
        };
        let extents: Vec<_> = formula.labels.iter().enumerate().map(extent).collect();
        let tables =
            extents.iter().map(|&extent| (0..extent).map(|_| rng.u16(..OTHER_EXTENT as u16)).collect()).collect();
        let axis = |index: &Index| match *index {
            Index::Label(i) | Index::Reversed(i) | Index::Shifted(i, _) => extents[i],
            Index::Affine(i, k) => 2 * extents[i] + k.map_or(0, |k| extents[k]),
            Index::Range(i) => extents[i] + 2,
            Index::Group(i, k) => extents[i] * extents[k],
            Index::Wrap(..) | Index::Pad(..) | Index::Gather(_) => OTHER_EXTENT,
        };
        let array = |(is_complex, indices): &(bool, Vec<Index>)| {
            let (mut shape, is_transposed) = (indices.iter().map(axis).collect::<Vec<_>>(), rng.u8(..4) == 0);
            if is_transposed {
                shape.reverse();
            }
            let mut part = || rng.f64() * 2.0 - 1.0;
            let array = ArrayD::from_shape_simple_fn(shape, || Complex64::new(part(), part() * f64::from(*is_complex)));
            if is_transposed { array.reversed_axes() } else { array }
        };
        let arrays = formula.arrays.iter().map(array).collect();
        Self { formula, extents, tables, arrays }
    }

    /// The element that an array's indices name, unless it is off an axis.
    fn place(&self, array: usize, at: &[usize]) -> Option<Vec<usize>> {
        let position = |(index, &extent): (&Index, &usize)| match *index {
            Index::Label(i) => Some(at[i]),
            Index::Affine(i, k) => Some(2 * at[i] + k.map_or(0, |k| at[k]) + 1),
            Index::Reversed(i) => Some(extent - 1 - at[i]),
            Index::Wrap(i, shift) => Some((at[i] as isize + shift).rem_euclid(extent as isize) as usize),
            Index::Pad(i, shift) | Index::Shifted(i, shift) => {
                at[i].checked_add_signed(shift).filter(|&place| place < extent)
            }
            Index::Range(i) => Some(at[i] + 2),
            Index::Group(i, k) => Some(at[i] * self.extents[k] + at[k]),
            Index::Gather(i) => Some(self.tables[i][at[i]].into()),
        };
        self.formula.arrays[array].1.iter().zip(self.arrays[array].shape()).map(position).collect()
    }

    /// The destination after the formula.
    pub fn expected(&self) -> ArrayD<Complex64> {
        let Formula { assignment, right, arrays, .. } = self.formula;
        let count = |index: &Index| if matches!(index, Index::Group(..) | Index::Affine(_, Some(_))) { 2 } else { 1 };
        let left: usize = arrays[0].1.iter().map(count).sum();
        let mut result = self.arrays[0].clone();
        for point in ndarray::indices(IxDyn(&self.extents[..left])) {
            let mut at = [point.slice(), &vec![0; self.extents.len() - left]].concat();
            let is_inside =
                *assignment != Assignment::Interior || (0..arrays.len()).all(|array| self.place(array, &at).is_some());
            let Some(place) = self.place(0, &at).filter(|_| is_inside) else { continue };
            let (value, element) = (self.value(right, &mut at), &mut result[&place[..]]);
            match assignment {
                Assignment::Add => *element += value,
                Assignment::Multiply => *element *= value,
                _ => *element = value,
            }
        }
        result
    }

    fn along(&self, label: usize, node: &Node, at: &mut [usize]) -> Vec<Complex64> {
        let value = |position| {
            at[label] = position;
            self.value(node, at)
        };
        (0..self.extents[label]).map(value).collect()
    }

    fn matrix(&self, [i, j]: [usize; 2], node: &Node, at: &[usize]) -> Vec<Vec<Complex64>> {
        let at = &mut at.to_vec();
        let row = |row| {
            at[i] = row;
            self.along(j, node, at)
                .into_iter()
                .enumerate()
                .map(|(column, value)| value / 8.0 + f64::from(row == column))
                .collect()
        };
        (0..self.extents[i]).map(row).collect()
    }

    fn value(&self, node: &Node, at: &mut [usize]) -> Complex64 {
        match *node {
            Node::Operand(array) => {
                self.place(array, at).map_or(Complex64::ZERO, |place| self.arrays[array][&place[..]])
            }
            Node::Counter(i) => (at[i] as f64).into(),
            Node::Delta(i, j) => f64::from(at[i] == at[j]).into(),
            Node::Epsilon(labels) => {
                let [i, j, k] = labels.map(|label| at[label] as f64);
                ((i - j) * (j - k) * (k - i) / 2.0).into()
            }
            Node::Apply(function, ref arguments) => {
                function.1(&arguments.iter().map(|node| self.value(node, at)).collect::<Vec<_>>())
            }
            Node::Reduce(reduction, label, ref inner) => {
                let values = self.along(label, inner, at);
                let sign = if matches!(reduction, Reduction::Max | Reduction::ArgMax) { -1.0 } else { 1.0 };
                let best =
                    (0..values.len()).min_by(|&a, &b| (sign * values[a].re).total_cmp(&(sign * values[b].re))).unwrap();
                match reduction {
                    Reduction::Paired | Reduction::Sum => values.iter().sum(),
                    Reduction::Prod => values.iter().map(|value| 1.0 + value.re.tanh() / 8.0).product::<f64>().into(),
                    Reduction::Max | Reduction::Min => values[best].re.into(),
                    Reduction::ArgMax | Reduction::ArgMin => (best as f64).into(),
                }
            }
            Node::Det(sides, ref inner) => determinant(&self.matrix(sides, inner, at)),
            Node::Inv(sides, ref inner) => {
                let matrix = self.matrix(sides, inner, at);
                cofactor(&matrix, at[sides[1]], at[sides[0]]) / determinant(&matrix)
            }
        }
    }
}

fn cofactor(matrix: &[Vec<Complex64>], row: usize, column: usize) -> Complex64 {
    let mut minor = matrix.to_vec();
    minor.remove(row);
    minor.iter_mut().for_each(|row| _ = row.remove(column));
    determinant(&minor) * (-1f64).powi((row + column) as i32)
}

fn determinant(matrix: &[Vec<Complex64>]) -> Complex64 {
    matrix.first().map_or(Complex64::ONE, |top| {
        top.iter().enumerate().map(|(column, value)| value * cofactor(matrix, 0, column)).sum()
    })
}
