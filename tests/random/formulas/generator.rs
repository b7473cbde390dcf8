//! Draws a valid formula from a seed.

use super::tree::{Assignment, Formula, Function, Index, Node, Reduction};
use crate::generator::SplitMix;
use num_complex::Complex64;

fn real(value: f64) -> Complex64 {
    value.into()
}

/// Each keeps its values moderate. The last two are the user's own, which `grad!` refuses.
const UNARY: [Function; 14] = [
    Function("exp(@ / 16)", |x| (x[0] / 16.0).exp()),
    Function("ln(2 + norm_sqr(@))", |x| real((2.0 + x[0].norm_sqr()).ln())),
    Function("(1 + abs(@)).sqrt()", |x| real((1.0 + x[0].norm()).sqrt())),
    Function("sin(im(@) + 1)", |x| real((x[0].im + 1.0).sin())),
    Function("cos(@ / 8)", |x| (x[0] / 8.0).cos()),
    Function("tanh((@).re)", |x| real(x[0].re.tanh())),
    Function("(@ / 2).powi(2)", |x| x[0] * x[0] / 4.0),
    Function("recip(1 + norm_sqr(@)).powf(0.7)", |x| real((1.0 + x[0].norm_sqr()).powf(-0.7))),
    Function("conj(@)", |x| x[0].conj()),
    Function("(-@)", |x| -x[0]),
    Function("(3 * @)", |x| 3.0 * x[0]),
    Function("(1 - @)", |x| 1.0 - x[0]),
    Function("own(@, 0.5)", |x| x[0] + 0.5),
    Function("re(@).atan()", |x| real(x[0].re.atan())),
];

const TIMES: Function = Function("@ * @", |x| x[0] * x[1]);

const BINARY: [Function; 9] = [
    Function("(@ + @)", |x| x[0] + x[1]),
    Function("(@ - @)", |x| x[0] - x[1]),
    TIMES,
    TIMES,
    Function("(@ * @)", |x| x[0] * x[1]),
    Function("(@ / (2 + norm_sqr(@)))", |x| x[0] / (2.0 + x[1].norm_sqr())),
    Function("max(re(@), re(@) + 0.013)", |x| real(x[0].re.max(x[1].re + 0.013))),
    Function("re(@).min(0.017 + re(@))", |x| real(x[0].re.min(x[1].re + 0.017))),
    Function("(if re(@) > 0.11 { @ } else { 0.5 })", |x| if x[0].re > 0.11 { x[1] } else { real(0.5) }),
];

struct Generator {
    random: SplitMix,
    formula: Formula,
    left: Vec<usize>,
}

pub fn formula(seed: u64) -> Formula {
    use Assignment::{Add, Interior, Multiply, New, Overwrite};
    let assignment = [New, Add, New, Overwrite, New, Multiply, New, Add, New, Interior][seed as usize % 10];
    let formula = Formula { assignment, right: Node::Operand(0), arrays: Vec::new(), labels: Vec::new() };
    let mut generator = Generator { random: SplitMix(seed), formula, left: Vec::new() };
    generator.left = (0..generator.random.pick(&[1, 2, 2, 3])).map(|_| generator.label(None)).collect();
    let left = generator.left.clone();
    let indices =
        if assignment == Add { generator.indices(&left) } else { left.iter().copied().map(Index::Label).collect() };
    generator.formula.arrays.push((true, indices));
    generator.formula.right = generator.node(&left, &left, 0);
    generator.formula
}

impl Generator {
    fn label(&mut self, extent: Option<usize>) -> usize {
        self.formula.labels.push(extent);
        self.formula.labels.len() - 1
    }

    fn some_of(&mut self, labels: &[usize]) -> Vec<usize> {
        labels.iter().copied().filter(|_| self.random.one_in(2)).collect()
    }

    /// Each of `labels` once, in some order.
    fn indices(&mut self, labels: &[usize]) -> Vec<Index> {
        let (mut waiting, mut indices) = (Vec::new(), Vec::new());
        labels.iter().for_each(|&label| self.random.insert(&mut waiting, label));
        while let Some(label) = waiting.pop() {
            let shift = self.random.pick(&[-2, -1, 1]);
            indices.push(match self.random.below(18) {
                ..6 if self.formula.assignment == Assignment::Interior && self.left.contains(&label) => {
                    Index::Shifted(label, shift)
                }
                _ if self.formula.assignment == Assignment::Interior => Index::Label(label),
                0 => Index::Affine(label, waiting.pop()),
                1 => Index::Reversed(label),
                2 => Index::Wrap(label, shift),
                3 => Index::Pad(label, shift),
                4 => Index::Range(label),
                5 => Index::Gather(label),
                6 => waiting.pop().map_or(Index::Label(label), |other| Index::Group(label, other)),
                _ => Index::Label(label),
            });
        }
        indices
    }

    fn operand(&mut self, scope: &[usize], needed: &[usize]) -> Node {
        let is_left = needed.iter().all(|label| self.left.contains(label));
        if is_left && self.formula.assignment != Assignment::New && self.random.one_in(5) {
            return Node::Operand(0);
        }
        let others: Vec<_> = self.some_of(scope).into_iter().filter(|label| !needed.contains(label)).take(1).collect();
        let array = (self.random.one_in(3), self.indices(&[needed, &others].concat()));
        self.formula.arrays.push(array);
        Node::Operand(self.formula.arrays.len() - 1)
    }

    /// Two operands, or functions of them, that hold `own` once each.
    fn pair(&mut self, scope: &[usize], needed: &[usize], own: [&[usize]; 2]) -> Node {
        let first = self.some_of(needed);
        let second: Vec<_> = needed.iter().copied().filter(|label| !first.contains(label)).collect();
        let sides = [[&first, own[0]].concat(), [&second, own[1]].concat()].map(|needed| {
            let operand = self.operand(scope, &needed);
            if self.random.one_in(3) { Node::Apply(self.random.pick(&UNARY[..12]), vec![operand]) } else { operand }
        });
        Node::Apply(TIMES, sides.into())
    }

    /// A node that holds all of `needed`, and may hold any of `scope`.
    fn node(&mut self, scope: &[usize], needed: &[usize], depth: usize) -> Node {
        let reduce = |reduction, label, inner| Node::Reduce(reduction, label, Box::new(inner));
        let times = |first, second| Node::Apply(TIMES, vec![first, second]);
        let choices = if scope.len() > 3 { 9 } else { 18 };
        match self.random.below(choices) {
            _ if depth > 3 || depth > 1 && self.random.one_in(2) => self.operand(scope, needed),
            0..3 => Node::Apply(self.random.pick(&UNARY), vec![self.node(scope, needed, depth + 1)]),
            3..8 => {
                let others = self.some_of(scope);
                Node::Apply(
                    self.random.pick(&BINARY),
                    vec![self.node(scope, needed, depth + 1), self.node(scope, &others, depth + 1)],
                )
            }
            8 => times(Node::Counter(self.random.pick(scope)), self.node(scope, needed, depth + 1)),
            9..12 => {
                use Reduction::{ArgMax, ArgMin, Max, Min, Prod, Sum};
                let (reduction, label) =
                    (self.random.pick(&[Sum, Sum, Sum, Prod, Max, Min, ArgMax, ArgMin]), self.label(None));
                let (scope, needed) = ([scope, &[label]].concat(), [needed, &[label]].concat());
                // A ramp, so that no two positions tie.
                let ramp = Function("(@ + @ / 1021)", |x| x[0] + x[1] / 1021.0);
                let inner = self.node(&scope, &needed, depth + 1);
                reduce(
                    reduction,
                    label,
                    if reduction == Sum { inner } else { Node::Apply(ramp, vec![inner, Node::Counter(label)]) },
                )
            }
            12 | 13 => {
                let label = self.label(None);
                reduce(Reduction::Paired, label, self.pair(scope, needed, [&[label], &[label]]))
            }
            14 => {
                let [i, j] = [(); 2].map(|()| self.label(Some(4)));
                let pair = self.pair(scope, needed, [&[i], &[j]]);
                reduce(Reduction::Paired, i, reduce(Reduction::Paired, j, times(Node::Delta(i, j), pair)))
            }
            15 => {
                let [i, j, k] = [(); 3].map(|()| self.label(Some(3)));
                let product = times(Node::Epsilon([i, j, k]), self.pair(scope, needed, [&[i, j], &[k]]));
                [i, j, k].into_iter().fold(product, |inner, label| reduce(Reduction::Paired, label, inner))
            }
            choice => {
                let side = self.random.pick(&[2, 3]);
                let sides = [(); 2].map(|()| self.label(Some(side)));
                let matrix = Box::new(self.operand(scope, &[needed, &sides].concat()));
                if choice == 16 {
                    return Node::Det(sides, matrix);
                }
                let product = times(Node::Inv(sides, matrix), self.operand(scope, &sides));
                sides.into_iter().fold(product, |inner, label| reduce(Reduction::Paired, label, inner))
            }
        }
    }
}
