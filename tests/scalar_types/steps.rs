//! Single steps of random shapes and strides, large enough for tiles and blocks, against a loop nest.

use einsmith::ndarray::{ArrayD, Axis, Slice};
use einsmith::{Scalar, einsum, tensor};
use fastrand::Rng;
use std::fmt::Debug;

/// Extents on both sides of the sizes of tiles, windows and blocks.
const EXTENTS: [usize; 16] = [1, 2, 3, 4, 5, 7, 8, 13, 16, 17, 31, 33, 64, 67, 131, 530];
const MOST_TERMS: usize = 40_000;

/// The labels of each operand and of the result, as indices into `extents`.
struct Step {
    extents: Vec<usize>,
    operands: Vec<Vec<usize>>,
    result: Vec<usize>,
}

impl Step {
    /// Each label has another extent, and one of the `roles`: the operands that have it, and whether the result does.
    fn random<const N: usize>(rng: &mut Rng, roles: &[([bool; N], bool)]) -> Self {
        let mut step = Self { extents: Vec::new(), operands: vec![Vec::new(); N], result: Vec::new() };
        let mut extents = EXTENTS;
        rng.shuffle(&mut extents);
        for extent in extents.into_iter().take(rng.usize(3..12)) {
            if step.extents.iter().product::<usize>() * extent <= MOST_TERMS {
                let label = step.extents.len();
                let (holders, is_kept) = roles.get(label).unwrap_or(&roles[rng.usize(..roles.len())]);
                step.operands.iter_mut().zip(holders).for_each(|(labels, has)| labels.extend(has.then_some(label)));
                step.result.extend(is_kept.then_some(label));
                step.extents.push(extent);
            }
        }
        step.operands.iter_mut().chain([&mut step.result]).for_each(|labels| rng.shuffle(labels));
        step
    }

    fn shape(&self, labels: &[usize]) -> Vec<usize> {
        labels.iter().map(|&label| self.extents[label]).collect()
    }

    fn by_loops<T: Scalar>(&self, operands: &[ArrayD<T>]) -> ArrayD<T> {
        let operands: Vec<Vec<T>> = operands.iter().map(|operand| operand.iter().copied().collect()).collect();
        let mut sums = vec![T::zero(); self.shape(&self.result).iter().product()];
        let mut index = vec![0; self.extents.len()];
        loop {
            let at = |labels: &[usize]| labels.iter().fold(0, |at, &label| at * self.extents[label] + index[label]);
            let mut product = operands[0][at(&self.operands[0])];
            if let Some(labels) = self.operands.get(1) {
                product = product * operands[1][at(labels)];
            }
            let sum = &mut sums[at(&self.result)];
            *sum = *sum + product;
            let Some(next) = (0..index.len()).find(|&label| index[label] + 1 < self.extents[label]) else {
                return ArrayD::from_shape_vec(self.shape(&self.result), sums).unwrap();
            };
            index[..next].fill(0);
            index[next] += 1;
        }
    }

    fn check<T: Scalar + PartialEq + Debug>(&self, rng: &mut Rng, draw: &dyn Fn(&mut Rng) -> T) {
        let operands: Vec<_> = self.operands.iter().map(|labels| array(rng, &self.shape(labels), draw)).collect();
        let letters = |labels: &Vec<usize>| labels.iter().map(|&label| char::from(b'a' + label as u8)).collect();
        let inputs: Vec<String> = self.operands.iter().map(letters).collect();
        let subscripts = format!("{}->{}", inputs.join(","), letters(&self.result));
        let result = einsum(&subscripts, &operands.iter().map(|operand| operand.view()).collect::<Vec<_>>()).unwrap();
        assert!(result == self.by_loops(&operands), "{subscripts} with the extents {:?}", self.extents);
    }
}

/// Random elements, with some axes reversed or with gaps.
fn array<T>(rng: &mut Rng, shape: &[usize], draw: &dyn Fn(&mut Rng) -> T) -> ArrayD<T> {
    let mut step = || [-1isize, 2].get(rng.usize(..6 * shape.len())).copied().unwrap_or(1);
    let steps: Vec<_> = shape.iter().map(|_| step()).collect();
    let padded: Vec<_> = shape.iter().zip(&steps).map(|(extent, step)| extent * step.unsigned_abs()).collect();
    let mut array = ArrayD::from_shape_simple_fn(padded, || draw(rng));
    (0..).zip(steps).for_each(|(axis, step)| array.slice_axis_inplace(Axis(axis), Slice::new(0, None, step)));
    array
}

/// The arithmetic on what `draw` gives must be exact.
pub fn check_sums<T: Scalar + PartialEq + Debug>(draw: impl Fn(&mut Rng) -> T) {
    let rng = &mut Rng::with_seed(size_of::<T>() as u64);
    let (m, n, k, batch) = (([true, false], true), ([false, true], true), ([true; 2], false), ([true; 2], true));
    for _ in 0..12 {
        Step::random(rng, &[m, n, k]).check(rng, &draw);
        Step::random(rng, &[batch, k, m, n]).check(rng, &draw);
        Step::random(rng, &[k, m]).check(rng, &draw);
        Step::random(rng, &[([true], false), ([true], true)]).check(rng, &draw);
    }

    // Several windows of rows, columns and terms, each with a ragged end.
    let step = Step { extents: vec![70, 67, 83], operands: vec![vec![0, 1], vec![1, 2]], result: vec![2, 0] };
    let [a, b, mut c] = [[70, 67], [67, 83], [83, 70]].map(|shape| array(rng, &shape, &draw));
    let scale = draw(rng);
    let expected = step.by_loops(&[a.mapv(T::conj), b.clone()]).mapv(|sum| scale * sum) + &c;
    tensor! { c[k,i] += scale * conj(a[i,j]) * b[j,k]; }
    assert!(c == expected);
}

pub fn check_permutations<T: Scalar + PartialEq + Debug>(draw: impl Fn(&mut Rng) -> T) {
    let rng = &mut Rng::with_seed(size_of::<T>() as u64);
    for _ in 0..20 {
        Step::random(rng, &[([true], true)]).check(rng, &draw);
    }
    Step { extents: vec![2; 13], operands: vec![(0..13).collect()], result: (0..13).rev().collect() }.check(rng, &draw);

    let (a, mut c) = (array(rng, &[37, 5, 70], &draw), array(rng, &[70, 5, 37], &draw));
    tensor! { c[k,j,i] = a[i,j,k]; }
    assert!(c == a.t());
}
