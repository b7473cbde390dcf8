//! The gradients of plans.

use crate::{Array, Case, scrambled, tetrahedron, views};
use core::cell::Cell;
use core::ops::{Add, ControlFlow, Mul};
use einsmith::Scalar;
use einsmith::network::{Network, Plan, Progress};
use fastrand::Rng;
use ndarray::{ArrayD, Dimension, IxDyn, arr0, array, indices};
use num_complex::Complex64;

impl Case {
    /// The loss is linear in each element, so its derivatives are the terms of a step by 1 and of one by i.
    fn gradients_by_loops(&self, conjugated: &[bool], seed: &Array) -> Vec<Array> {
        let pick = |labels: &[i32], from: &[usize]| labels.iter().map(|&l| from[l as usize]).collect::<Vec<_>>();
        let read = |operand: usize, value: Complex64| if conjugated[operand] { value.conj() } else { value };
        let mut gradients: Vec<Array> = self.arrays.iter().map(|array| Array::zeros(array.shape())).collect();
        for index in indices(&self.extents[..]) {
            let places: Vec<_> = self.labels.iter().map(|labels| pick(labels, index.slice())).collect();
            let factors: Vec<_> = (0..places.len()).map(|n| read(n, self.arrays[n][&places[n][..]])).collect();
            let weight = seed[&pick(&self.output, index.slice())[..]].conj();
            for (operand, gradient) in gradients.iter_mut().enumerate() {
                let others: Complex64 = factors[..operand].iter().chain(&factors[operand + 1..]).product();
                let change = |step| (weight * others * read(operand, step)).re;
                gradient[&places[operand][..]] += Complex64::new(change(Complex64::ONE), change(Complex64::I));
            }
        }
        gradients
    }

    /// Checks the gradients with random conjugates and constants, unless `plan` finds no plan. Returns their slices.
    fn check_gradients(&self, random: &mut Rng, plan: impl Fn(Network) -> Option<Plan<Complex64>>) -> u64 {
        let operands = 0..self.arrays.len();
        let conjugated: Vec<bool> = operands.clone().map(|_| random.bool()).collect();
        let constants: Vec<usize> = operands.clone().filter(|_| random.u8(0..5) == 0).collect();
        let network = operands.filter(|&operand| conjugated[operand]).fold(self.network(), Network::conjugate);
        let Some(plan) = plan(constants.iter().copied().fold(network, Network::constant)) else { return 0 };

        let (seed, scale) = (scrambled(&plan.output_shape(), random), Complex64::new(2.0, -1.0));
        let mut expected = self.gradients_by_loops(&conjugated, &(&seed * scale.conj()));
        constants.iter().for_each(|&operand| expected[operand] = Array::zeros(IxDyn(&[0])));
        let mut slices = 0;
        let mut count = |progress: Progress| {
            slices = progress.total;
            ControlFlow::Continue(())
        };
        let gradients = plan.run(&views(&self.arrays)).scale(scale).progress(&mut count).gradients_from(&seed).unwrap();
        assert_eq!(gradients, expected, "{self:?}, {conjugated:?}");
        assert!(gradients.iter().all(|gradient| gradient.is_standard_layout()));
        slices
    }
}

#[test]
fn random_networks_agree_with_a_loop_nest() {
    let random = &mut Rng::with_seed(11);
    for number in 0..300 {
        let extents = [[2, 3, 4, 5, 1], [3, 0, 2, 1, 4], [6, 2, 1, 3, 4]][number % 3];
        let operands = if number % 40 == 39 { 14 } else { random.usize(1..6) };
        Case::random(&extents, operands, random).check_gradients(random, |network| network.plan().ok());
    }
}

#[test]
fn sliced_plans_agree_with_a_loop_nest() {
    let random = &mut Rng::with_seed(12);
    let mut sliced = 0;
    for number in 0..80 {
        let case = Case::random(&[2, 3, 4, 3, 5, 1], random.usize(2..11), random);
        // A path from left to right has large temporaries.
        let path: Vec<_> = (1..case.arrays.len()).rev().map(|last| [0, last]).collect();
        let tenths = random.usize(6..10);
        let slices = case.check_gradients(random, |network| {
            let network = if number % 3 > 0 { network.path(&path) } else { network };
            let limit = network.plan::<Complex64>().unwrap().gradient_peak_bytes().unwrap() * tenths / 10;
            let plan = network.memory_limit(limit).plan().ok()?;
            assert!(plan.gradient_peak_bytes().ok()? <= limit);
            Some(plan)
        });
        sliced += usize::from(slices > 1);
    }
    assert!(sliced >= 20, "only {sliced} plans were sliced");
}

#[test]
fn a_broadcast_axis_sums_its_gradient() {
    let (a, column) = (array![[1, 2, 3], [4, 5, 6]].into_dyn(), array![[10], [20]].into_dyn());
    let plan = Network::from_subscripts("...,...", &[a.shape(), column.shape()]).plan::<i64>().unwrap();
    let gradients = plan.run(&[a.view(), column.view()]).gradients_from(&array![[1, 0, 2], [0, -1, 0]]).unwrap();
    assert_eq!(gradients, [array![[10, 0, 20], [0, -20, 0]].into_dyn(), array![[7], [-5]].into_dyn()]);
}

#[test]
fn a_ring_of_thousands_of_tensors() {
    let shear = array![[1, 1], [0, 1]].into_dyn();
    let labels: Vec<[i32; 2]> = (0..3000).map(|link| [link, (link + 1) % 3000]).collect();
    let path: Vec<_> = (1..3000).rev().map(|last| [0, last]).collect();
    let plan = Network::new(&[[2, 2]; 3000], &labels, &[]).path(&path).plan::<i64>().unwrap();
    let gradients = plan.run(&vec![shear.view(); 3000]).gradients_from(&arr0(1)).unwrap();
    assert_eq!(gradients, vec![array![[1, 0], [2999, 1]].into_dyn(); 3000]);
}

thread_local!(static MULTIPLICATIONS: Cell<usize> = const { Cell::new(0) });

/// A whole number that counts its multiplications.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Counted(u64);

impl Add for Counted {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Mul for Counted {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        MULTIPLICATIONS.set(MULTIPLICATIONS.get().wrapping_add(1));
        Self(self.0.wrapping_mul(other.0))
    }
}

impl Scalar for Counted {
    type Real = Self;

    fn zero() -> Self {
        Self(0)
    }
    fn one() -> Self {
        Self(1)
    }
    fn conj(self) -> Self {
        self
    }
    fn from_real(real: Self) -> Self {
        real
    }
    fn real(self) -> Self {
        self
    }
}

/// A state of eight bits goes through a hundred gates, so every temporary is as large as the largest.
#[test]
fn gradients_cost_three_runs_or_four_in_far_less_memory() {
    let (mut random, mut wires) = (Rng::with_seed(13), (0..8).collect::<Vec<i32>>());
    let mut labels = vec![wires.clone()];
    for gate in 0..100 {
        let (first, second, new) = (gate % 8, (gate + 3) % 8, 8 + 2 * gate as i32);
        labels.push(vec![wires[first], wires[second], new, new + 1]);
        (wires[first], wires[second]) = (new, new + 1);
    }
    let shapes: Vec<_> = labels.iter().map(|labels| vec![2; labels.len()]).collect();
    let mut draw = |shape: &Vec<usize>| ArrayD::from_shape_simple_fn(&shape[..], || Counted(random.u64(..)));
    let (arrays, seed) = (shapes.iter().map(&mut draw).collect::<Vec<_>>(), draw(&shapes[0]));
    let path: Vec<_> = (1..=100).rev().map(|last| if last == 100 { [0, 1] } else { [last, 0] }).collect();
    let network = Network::new(&shapes, &labels, &wires).path(&path);

    let (whole, operands) = (network.plan::<Counted>().unwrap(), views(&arrays));
    whole.run(&operands).serial().to_array().unwrap();
    let one_run = MULTIPLICATIONS.take();
    let expected = whole.run(&operands).serial().gradients_from(&seed).unwrap();
    assert!((2 * one_run..=3 * one_run).contains(&MULTIPLICATIONS.take()));

    let limited = network.clone().memory_limit(whole.gradient_peak_bytes().unwrap() * 2 / 5).plan().unwrap();
    assert_eq!(limited.run(&operands).serial().gradients_from(&seed).unwrap(), expected);
    assert!((3 * one_run..=4 * one_run).contains(&MULTIPLICATIONS.take()));

    let only_the_state = (1..=100).fold(network, Network::constant).plan().unwrap();
    assert_eq!(only_the_state.run(&operands).serial().gradients_from(&seed).unwrap()[0], expected[0]);
    assert!(MULTIPLICATIONS.take() <= one_run);
}

#[test]
fn mistakes_are_refused_before_any_work() {
    let (plan, arrays) = tetrahedron();
    let (operands, mut unreached) = (views(&arrays), |_| panic!("the run has started"));
    let error = plan.run(&operands).progress(&mut unreached).gradients_from(&array![1.0]).unwrap_err();
    assert_eq!(error.to_string(), "the seed has shape [1], but the result has []");
    let error = plan.run(&operands[1..]).progress(&mut unreached).gradients_from(&arr0(1.0)).unwrap_err();
    assert!(error.to_string().contains("but 3 given"), "{error}");

    let network = Network::new(&[[300, 300], [300, 1]], &[[0, 1], [1, 2]], &[0]).memory_limit(100_000);
    let error = network.clone().constant(2).plan::<f64>().unwrap_err();
    assert!(error.to_string().contains("operand 2 cannot be a constant"), "{error}");
    let arrays = [ArrayD::ones(IxDyn(&[300, 300])), ArrayD::ones(IxDyn(&[300, 1]))];
    let (operands, seed) = (views(&arrays), ArrayD::ones(IxDyn(&[300])));
    let plan = network.plan::<f64>().unwrap();
    let error = plan.run(&operands).progress(&mut unreached).gradients_from(&seed).unwrap_err();
    assert!(error.to_string().starts_with("the gradients need 72"), "{error}");
    assert_eq!(plan.gradient_peak_bytes(), Err(error));
    let gradients = network.constant(0).plan().unwrap().run(&operands).gradients_from(&seed).unwrap();
    assert_eq!(gradients[1], &arrays[1] * 300.0);
}

#[test]
fn a_run_can_be_cancelled_between_slices() {
    let (plan, arrays) = tetrahedron();
    let mut stop =
        |progress: Progress| if progress.done > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    assert!(plan.run(&views(&arrays)).progress(&mut stop).gradients_from(&arr0(1.0)).unwrap_err().is_cancelled());
}
