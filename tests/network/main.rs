//! Run-time networks against one plain loop nest.
#![cfg(feature = "ndarray-0_17")]

mod gradients;

use core::ops::ControlFlow;
use einsmith::network::{Network, Plan, Progress};
use einsmith::{einsum, ncon};
use fastrand::Rng;
use ndarray::{ArrayD, ArrayViewD, Dimension, IxDyn, Slice, array, indices};
use num_complex::Complex64;

type Array = ArrayD<Complex64>;

/// Small whole numbers, so that every order gives exactly the same result, in axes permuted, reversed and spaced.
fn scrambled(shape: &[usize], random: &mut Rng) -> Array {
    let mut axes: Vec<usize> = (0..shape.len()).collect();
    random.shuffle(&mut axes);
    let steps: Vec<isize> = axes.iter().map(|_| [1, 1, -1, 2][random.usize(0..4)]).collect();
    let stored: Vec<usize> = axes.iter().map(|&axis| shape[axis] * steps[axis].unsigned_abs()).collect();
    let mut part = || f64::from(random.i8(-2..=2));
    let array = Array::from_shape_simple_fn(stored, || Complex64::new(part(), part()));
    let mut array = array
        .permuted_axes((0..axes.len()).map(|axis| axes.iter().position(|&a| a == axis).unwrap()).collect::<Vec<_>>());
    array.slice_each_axis_inplace(|axis| Slice::new(0, None, steps[axis.axis.0]));
    array
}

fn views<T>(arrays: &[ArrayD<T>]) -> Vec<ArrayViewD<'_, T>> {
    arrays.iter().map(|array| array.view()).collect()
}

#[derive(Debug)]
struct Case {
    extents: Vec<usize>,
    labels: Vec<Vec<i32>>,
    output: Vec<i32>,
    arrays: Vec<Array>,
}

impl Case {
    fn new(extents: &[usize], labels: Vec<Vec<i32>>, output: Vec<i32>, random: &mut Rng) -> Self {
        let shape = |labels: &Vec<i32>| labels.iter().map(|&label| extents[label as usize]).collect::<Vec<_>>();
        let arrays = labels.iter().map(|labels| scrambled(&shape(labels), random)).collect();
        let extent = |label: usize| if labels.concat().contains(&(label as i32)) { extents[label] } else { 1 };
        Self { extents: (0..extents.len()).map(extent).collect(), labels, output, arrays }
    }

    fn random(extents: &[usize], operands: usize, random: &mut Rng) -> Self {
        let mut operand = || (0..random.usize(0..5)).map(|_| random.i32(0..extents.len() as i32)).collect::<Vec<_>>();
        let labels: Vec<_> = (0..operands).map(|_| operand()).collect();
        let mut output: Vec<i32> =
            (0..9).filter(|label| labels.concat().contains(label) && random.u8(0..3) == 0).collect();
        random.shuffle(&mut output);
        Self::new(extents, labels, output, random)
    }

    fn network(&self) -> Network {
        Network::new(&self.arrays.iter().map(|array| array.shape()).collect::<Vec<_>>(), &self.labels, &self.output)
    }

    fn subscripts(&self) -> String {
        let term = |labels: &Vec<i32>| labels.iter().map(|&l| "aZβ字efghi".chars().nth(l as usize).unwrap()).collect();
        self.labels.iter().map(term).collect::<Vec<String>>().join(" , ") + " ->" + &term(&self.output)
    }

    fn loop_nest(&self, conjugated: &[bool]) -> Array {
        let pick = |labels: &[i32], from: &[usize]| labels.iter().map(|&l| from[l as usize]).collect::<Vec<_>>();
        let mut result = Array::zeros(pick(&self.output, &self.extents));
        for index in indices(&self.extents[..]) {
            let factor = |operand: usize| {
                let value = self.arrays[operand][&pick(&self.labels[operand], index.slice())[..]];
                if conjugated.get(operand) == Some(&true) { value.conj() } else { value }
            };
            result[&pick(&self.output, index.slice())[..]] += (0..self.arrays.len()).map(factor).product::<Complex64>();
        }
        result
    }

    /// Checks each way of running `plan`.
    fn check(&self, plan: &Plan<Complex64>, expected: &Array, random: &mut Rng) {
        let (operands, scale) = (views(&self.arrays), Complex64::new(2.0, -1.0));
        assert_eq!(plan.run(&operands).scale(scale).to_array().unwrap(), expected * scale, "{self:?}");
        let mut destination = scrambled(expected.shape(), random);
        let before = destination.clone();
        plan.run(&operands).scale(scale).serial().accumulate(&mut destination).unwrap();
        plan.run(&operands).accumulate(&mut destination).unwrap();
        assert_eq!(destination, before + expected * (scale + 1.0), "{self:?}");
        destination.fill(f64::NAN.into());
        plan.run(&operands).overwrite(&mut destination).unwrap();
        assert_eq!(destination, expected, "{self:?}");
    }
}

#[test]
fn random_networks_agree_with_a_loop_nest() {
    let random = &mut Rng::with_seed(1);
    for number in 0..400 {
        let extents = [[2, 3, 4, 5, 1], [3, 0, 2, 1, 4], [6, 2, 1, 3, 4]][number % 3];
        let operands = if number % 40 == 39 { 14 } else { random.usize(1..6) };
        let case = Case::random(&extents, operands, random);
        let result = einsum(&case.subscripts(), &views(&case.arrays)).unwrap();
        assert!(result.is_standard_layout());
        assert_eq!(result, case.loop_nest(&[]), "{case:?}");

        let conjugated: Vec<bool> = (0..operands).map(|_| random.bool()).collect();
        let network = (0..operands).filter(|&operand| conjugated[operand]).fold(case.network(), Network::conjugate);
        case.check(&network.plan().unwrap(), &case.loop_nest(&conjugated), random);
    }
}

#[test]
fn sliced_plans_agree_with_a_loop_nest() {
    let random = &mut Rng::with_seed(2);
    let mut sliced = 0;
    for number in 0..120 {
        let case = Case::random(&[2, 3, 4, 5, 6, 1], random.usize(3..8), random);
        // A path from left to right has large temporaries.
        let path: Vec<_> = (1..case.arrays.len()).rev().map(|last| [0, last]).collect();
        let network = if number % 2 == 0 { case.network().path(&path) } else { case.network() };
        let whole = network.plan::<Complex64>().unwrap();
        let limit = whole.peak_bytes() - whole.explain().scratch_bytes() * random.usize(1..4) / 4;
        let Ok(plan) = network.memory_limit(limit).plan() else { continue };
        assert!(plan.peak_bytes() <= limit && plan.slicing_overhead() >= 1.0);
        sliced += usize::from(plan.slices() > 1);
        case.check(&plan, &case.loop_nest(&[]), random);
    }
    assert!(sliced >= 40, "only {sliced} plans were sliced");
}

#[test]
fn ellipses_broadcasts_and_implicit_outputs() {
    let a = array![[1, 2, 3], [4, 5, 6]].into_dyn();
    let (column, row) = (array![[10], [20]].into_dyn(), array![1, 0, 2].into_dyn());
    let run = |subscripts, operands: &[&ArrayD<i64>]| {
        einsum(subscripts, &operands.iter().map(|operand| operand.view()).collect::<Vec<_>>()).unwrap()
    };
    assert_eq!(run("ji", &[&a]), a.t());
    assert_eq!(run("i...", &[&a]), a.t());
    assert_eq!(run("...j,j", &[&a, &row]), array![7, 16].into_dyn());
    assert_eq!(run("...,...", &[&column, &row]), array![[10, 0, 20], [20, 0, 40]].into_dyn());
    assert_eq!(run("ij,ij->i", &[&column, &a]), array![60, 300].into_dyn());
    assert_eq!(run("ij,j->ij", &[&column, &ArrayD::zeros(IxDyn(&[0]))]).shape(), [2, 0]);
    assert_eq!(einsum("ij->j", &[row.broadcast(IxDyn(&[5, 3])).unwrap()]).unwrap(), &row * 5);
}

#[test]
fn ncon_sums_positive_labels_and_sorts_negative_ones() {
    let labels = vec![vec![1, 2], vec![2, 3, 0], vec![3, 4, 4]];
    let case = Case::new(&[2, 3, 4, 5, 6], labels, vec![0, 1], &mut Rng::with_seed(3));
    let labels = [vec![-2, 7], vec![7, 1, -1], vec![1, i32::MAX, i32::MAX]];
    assert_eq!(ncon(&views(&case.arrays), &labels).unwrap(), case.loop_nest(&[]));
}

/// Temporaries of over 16 MiB, so that `einsum` runs in blocks. A plan does not.
#[test]
fn blocks_of_an_output_label_agree_with_whole_arrays() {
    let random = &mut Rng::with_seed(6);
    for (subscripts, shapes) in [
        // Blocks of one position, and a broadcast axis.
        ("bij,bij,bij->b", [&[131, 90, 91][..], &[1, 90, 91], &[131, 90, 91]]),
        // A shorter last block, of the result's fastest axis.
        ("ibj,bji,bij->ib", [&[16, 4201, 16], &[4201, 16, 16], &[4201, 16, 16]]),
        // Too few blocks for threads, along a diagonal.
        ("bbij,bij,bij->b", [&[5, 5, 460, 461], &[5, 460, 461], &[5, 460, 461]]),
    ] {
        // The last axis is broadcast, which keeps the arrays small.
        let arrays = shapes.map(|shape| scrambled(&[&shape[..shape.len() - 1], &[1]].concat(), random));
        let operands: Vec<_> =
            arrays.iter().zip(shapes).map(|(array, shape)| array.broadcast(shape).unwrap()).collect();
        let plan = Network::from_subscripts(subscripts, &shapes).plan::<Complex64>().unwrap();
        assert!(plan.peak_bytes() > 16 << 20, "{subscripts}");
        assert_eq!(einsum(subscripts, &operands).unwrap(), plan.run(&operands).to_array().unwrap(), "{subscripts}");
    }
}

#[test]
fn a_ring_of_thousands_of_tensors() {
    let shear = array![[1, 1], [0, 1]].into_dyn();
    let mut labels: Vec<[i32; 2]> = (0..3000).map(|link| [link, link + 1]).collect();
    (labels[0][0], labels[2999][1]) = (-1, -2);
    assert_eq!(ncon(&vec![shear.view(); 3000], &labels).unwrap(), array![[1, 3000], [0, 1]].into_dyn());
    let signs = array![1, -1, 1].into_dyn();
    assert_eq!(einsum(&(vec!["i"; 3001].join(",") + "->i"), &vec![signs.view(); 3001]).unwrap(), signs);
}

#[test]
fn mistakes_are_errors_that_name_the_cause() {
    let arrays = [ArrayD::<f64>::zeros(IxDyn(&[2, 3])), ArrayD::zeros(IxDyn(&[4, 1]))];
    let operands = views(&arrays);
    let chain = || Network::from_subscripts("ij,jk,kl", &[[2, 3], [3, 4], [4, 5]]);
    let plan = |network: Network| network.plan::<f64>().unwrap_err();
    let copy = Network::from_subscripts("ij", &[[2, 3]]).plan::<f64>().unwrap();
    for (error, expected) in [
        (
            einsum("ij,jk", &operands).unwrap_err(),
            "label `j` has extent 3 in operand 0 (axis 1) but 4 in operand 1 (axis 0)",
        ),
        (
            einsum("ij,kk", &operands).unwrap_err(),
            "label `k` has extent 4 in operand 1 (axis 0) but 1 in operand 1 (axis 1)",
        ),
        (einsum("...,...", &operands).unwrap_err(), "has extent 2 in operand 0 (axis 0) but 4"),
        (einsum("ij", &operands).unwrap_err(), "labels for 1 operand, but 2 given"),
        (einsum::<f64>("", &[]).unwrap_err(), "labels for 1 operand, but 0 given"),
        (einsum("ij,k", &operands).unwrap_err(), "operand 1 has rank 2 but is given 1 label"),
        (einsum("ij,k?", &operands).unwrap_err(), "at position 4 of the subscripts"),
        (einsum("i...,kl->ik", &operands).unwrap_err(), "needs a `...`"),
        (ncon(&operands, &[[-1, 1], [-2, 1]]).unwrap_err(), "label `1` has extent 3 in operand 0 (axis 1) but 1"),
        (ncon(&operands, &[[-1, 1], [-2, -3]]).unwrap_err(), "label `1` occurs 1 time"),
        (ncon(&operands, &[[-1, -2], [-3, i32::MIN]]).unwrap_err(), "label `-4` is missing"),
        (ncon(&operands, &[[-1, -2], [-3, 0]]).unwrap_err(), "operand 1 has the label `0`"),
        (ncon::<f64>(&[], &[[0; 0]; 0]).unwrap_err(), "at least one operand"),
        (plan(Network::new(&[[2]], &[[5]], &[5, 5])), "output label `5` is repeated"),
        (plan(Network::new(&[[2]], &[[5]], &[6])), "output label `6` is on no operand"),
        (plan(chain().conjugate(3)), "operand 3 cannot be conjugated"),
        (plan(chain().path(&[[0, 1], [0, 2]])), "entry 1 of the path is [0, 2]"),
        (plan(chain().path(&[[1, 1]])), "entry 0 of the path is [1, 1]"),
        (plan(chain().path(&[[0, 1]])), "leaves 2 tensors"),
        (copy.run(&operands).to_array().unwrap_err(), "labels for 1 operand, but 2 given"),
        (copy.run(&operands[1..]).to_array().unwrap_err(), "operand 0 has shape [4, 1], but the plan is for [2, 3]"),
        (copy.run(&operands[..1]).overwrite(&mut arrays[1].clone()).unwrap_err(), "the destination has shape [4, 1]"),
    ] {
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
#[cfg(target_pointer_width = "64")]
fn what_cannot_fit_names_its_bytes() {
    let one = array![1.0];
    let long = one.broadcast(IxDyn(&[1 << 28])).unwrap();
    let plan = |network: Network| network.plan::<f64>().unwrap_err();
    let outer_first = Network::from_subscripts("a,b,a,b->", &[[1 << 40]; 4]).path(&[[0, 1], [0, 2], [0, 1]]);
    for (error, expected) in [
        (einsum("i,j,k", &vec![long.clone(); 3]).unwrap_err(), format!("needs {} bytes", 1u128 << 87)),
        (einsum("i,j", &vec![long; 2]).unwrap_err(), format!("needs {} bytes", 1u64 << 59)),
        (plan(Network::from_subscripts("ij->", &[[1 << 40; 2]])), format!("would take {} bytes", 1u128 << 83)),
        (plan(Network::from_subscripts("i,j", &[[1000]; 2]).memory_limit(1 << 20)), "needs 8001".into()),
        (plan(outer_first.clone()), "needs 96714065569".into()),
        (plan(outer_first.memory_limit(1 << 20)), "even when sliced".into()),
    ] {
        assert!(error.to_string().contains(&expected), "{error}");
    }
}

#[test]
fn paths_are_followed_and_read_back() {
    let chain = Network::from_subscripts("ij,jk,kl,l", &[&[2, 3][..], &[3, 4], &[4, 5], &[5]]);
    let cost = |network: &Network| network.plan::<f32>().unwrap().explain().multiplications();
    assert_eq!(cost(&chain), 38.0);
    assert_eq!(cost(&chain.clone().path(&chain.plan::<f32>().unwrap().path())), 38.0);
    assert_eq!(cost(&chain.clone().path(&[vec![3], vec![0, 1, 2], vec![0, 1]])), 74.0);

    let plan = chain.path(&[[2, 1], [0, 2], [0, 1]]).plan::<f32>().unwrap();
    assert_eq!(plan.path(), [[2, 1], [0, 2], [0, 1]]);
    let text = plan.explain().to_string();
    assert!(text.contains("100 multiplications") && text.contains("A cheaper order takes 38"), "{text}");
}

/// Four tensors that all meet each other, so that every order has a large temporary.
fn tetrahedron() -> (Plan<f64>, Vec<ArrayD<f64>>) {
    let mut random = Rng::with_seed(4);
    let shapes = [[9, 10, 11], [9, 12, 13], [10, 12, 14], [11, 13, 14]];
    let arrays = shapes.map(|shape| ArrayD::from_shape_simple_fn(&shape[..], || random.f64() - 0.5));
    let network = Network::from_subscripts("abc,ade,bdf,cef", &shapes);
    (network.memory_limit(60_000).plan().unwrap(), arrays.into())
}

#[test]
fn progress_rises_to_the_total_and_can_cancel() {
    let (plan, arrays) = tetrahedron();
    let (operands, mut seen) = (views(&arrays), Vec::new());
    let mut record = |progress: Progress| {
        seen.push((progress.done, progress.total));
        ControlFlow::Continue(())
    };
    plan.run(&operands).serial().progress(&mut record).to_array().unwrap();
    assert!(seen.len() > 2 && seen.is_sorted_by(|a, b| a < b), "{seen:?}");
    assert_eq!((seen[0], seen[seen.len() - 1]), ((0, plan.slices()), (plan.slices(), plan.slices())));

    let mut destination = ndarray::arr0(7.0);
    let mut stop =
        |progress: Progress| if progress.done > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    assert!(plan.run(&operands).serial().progress(&mut stop).overwrite(&mut destination).unwrap_err().is_cancelled());
    assert_eq!(destination[()], 7.0);
}

#[test]
fn one_plan_runs_on_many_threads_at_once() {
    let (plan, arrays) = tetrahedron();
    let expected = einsum("abc,ade,bdf,cef", &views(&arrays)).unwrap()[[]];
    std::thread::scope(|scope| {
        for scale in [1.0, 2.0, 3.0] {
            let (plan, operands) = (&plan, views(&arrays));
            scope.spawn(move || {
                let result = plan.run(&operands).scale(scale).to_array().unwrap();
                assert!((result[[]] - scale * expected).abs() < 1e-9);
            });
        }
    });
}

#[test]
#[cfg(feature = "omeco-0_2")]
fn the_deep_search_repeats_and_is_no_dearer() {
    let random = &mut Rng::with_seed(5);
    let case = Case::random(&[2, 3, 2, 3, 2, 1, 2, 3, 2], 16, random);
    let [deep, again] = [(); 2].map(|()| case.network().deep_search(2).plan().unwrap());
    assert_eq!(deep.path(), again.path());
    assert!(deep.explain().multiplications() <= case.network().plan::<f64>().unwrap().explain().multiplications());
    case.check(&deep, &case.loop_nest(&[]), random);
}

#[test]
fn the_cost_of_a_lattice_rises_gently_as_the_limit_falls() {
    let side = 16;
    let bonds = |site: i32| {
        let (row, column) = (site / side, site % side);
        let across = [(column > 0, 2 * site - 2), (column + 1 < side, 2 * site)];
        let down = [(row > 0, 2 * (site - side) + 1), (row + 1 < side, 2 * site + 1)];
        across.into_iter().chain(down).filter_map(|(inside, bond)| inside.then_some(bond)).collect::<Vec<_>>()
    };
    let labels: Vec<_> = (0..side * side).map(bonds).collect();
    let network = Network::new(&labels.iter().map(|bonds| vec![2; bonds.len()]).collect::<Vec<_>>(), &labels, &[]);
    // Integers, for their kernels take the same scratch on every CPU.
    let whole = network.plan::<i64>().unwrap().peak_bytes();
    for divisor in [4, 64] {
        let overhead = network.clone().memory_limit(whole / divisor).plan::<i64>().unwrap().slicing_overhead();
        assert!(overhead < 1.5 * divisor as f64, "{overhead} times the cost in 1/{divisor} of the memory");
    }
}

#[test]
#[cfg(feature = "omeco-0_2")]
fn the_deep_search_refuses_a_hopeless_network_as_the_default_one_does() {
    // So well connected that every order cuts over a thousand bonds.
    let partners =
        |site: i32| (1..=15).flat_map(move |step| [15 * site + step, 15 * (site - step * step).rem_euclid(500) + step]);
    let labels: Vec<Vec<i32>> = (0..500).map(|site| partners(site).collect()).collect();
    let network = Network::new(&vec![[2; 30]; 500], &labels, &[]);
    assert_eq!(network.clone().deep_search(2).plan::<f64>().unwrap_err(), network.plan::<f64>().unwrap_err());
}

#[test]
fn digits_and_every_symbol_of_opt_einsum_are_labels() {
    let (m, v) = (array![[1.0, 2.0], [3.0, 4.0]].into_dyn(), array![1.0, 10.0].into_dyn());
    let symbols = [52, 5620, 8052, 8053, 8090, 8454].map(|number| char::from_u32(number + 140).unwrap());
    for label in symbols.into_iter().chain(['0', '7', '，']) {
        assert_eq!(
            einsum(&format!("i{label},{label}->i"), &[m.view(), v.view()]).unwrap(),
            array![21.0, 43.0].into_dyn()
        );
    }
    let error = einsum("ij→j", &[m.view()]).unwrap_err().to_string();
    assert!(error.contains("'→' counts as a label"), "{error}");
}

#[test]
fn a_repeated_negative_label_in_ncon_is_one_axis() {
    let m = array![[1.0, 2.0], [3.0, 4.0]].into_dyn();
    assert_eq!(ncon(&[m.view(), m.view()], &[[-1, 1], [1, -1]]).unwrap(), array![7.0, 22.0].into_dyn());
}
