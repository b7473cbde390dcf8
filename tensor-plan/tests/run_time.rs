//! The quality of the searches that know the extents.
#![cfg(feature = "run-time")]

use einsmith_plan::{Label, Network, Order, Reuse};
use fastrand::Rng;

/// With every extent 2.
fn cost(network: &Network, order: &Order) -> f64 {
    network.multiplications(order, &extents(network))
}

fn extents(network: &Network) -> Vec<usize> {
    vec![2; network.inputs.iter().map(Vec::len).sum()]
}

fn found(network: &Network, reuse: Reuse) -> f64 {
    cost(network, &network.order_for(&extents(network), reuse))
}

fn as_given(network: &Network) -> f64 {
    let tensors = network.inputs.len();
    cost(network, &Order { pairs: [0].into_iter().chain(tensors..).zip(1..tensors).collect() })
}

/// The state after two-qubit gates on random pairs, each followed by `singles` one-qubit gates.
fn circuit(qubits: usize, gates: usize, singles: usize) -> Network {
    let (mut random, mut fresh) = (Rng::with_seed(1), (qubits..).map(Label));
    let mut wires: Vec<Label> = (0..qubits).map(Label).collect();
    let mut inputs: Vec<Vec<Label>> = wires.iter().map(|&wire| vec![wire]).collect();
    let mut gate = |qubits: &[usize]| {
        let before: Vec<Label> = qubits.iter().map(|&qubit| wires[qubit]).collect();
        qubits.iter().zip(&mut fresh).for_each(|(&qubit, label)| wires[qubit] = label);
        inputs.push(before.into_iter().chain(qubits.iter().map(|&qubit| wires[qubit])).collect());
    };
    for _ in 0..gates {
        let first = random.usize(0..qubits);
        let pair = [first, (first + random.usize(1..qubits)) % qubits];
        gate(&pair);
        (0..singles).for_each(|single| gate(&[pair[single % 2]]));
    }
    Network { inputs, output: wires }
}

#[test]
fn no_order_is_dearer_than_the_one_given() {
    // The last is too large to anneal.
    for (qubits, gates) in [(4, 6), (8, 300), (8, 12_000)] {
        let circuit = circuit(qubits, gates, 0);
        for reuse in [Reuse::Once, Reuse::Often] {
            assert!(found(&circuit, reuse) <= as_given(&circuit), "{gates} gates, {reuse:?}");
        }
    }
}

#[test]
fn one_qubit_gates_do_not_distract_the_search() {
    let amplitude = |singles| {
        let mut network = circuit(30, 130, singles);
        network.inputs.extend(network.output.drain(..).map(|wire| vec![wire]));
        Rng::with_seed(2).shuffle(&mut network.inputs);
        found(&network, Reuse::Often)
    };
    let (bare, dressed) = (amplitude(0), amplitude(8));
    assert!(dressed <= 2.0 * bare, "{dressed} against {bare}");
}

#[test]
fn labels_on_many_tensors_are_summed_one_by_one() {
    // A Boltzmann machine: a weight between each visible and each hidden unit.
    const UNITS: usize = 18;
    let weight = |pair: usize| vec![Label(pair / UNITS), Label(UNITS + pair % UNITS)];
    let mut machine = Network { inputs: (0..UNITS * UNITS).map(weight).collect(), output: Vec::new() };
    let by_unit = cost(&machine, &machine.order_by_labels(&(0..UNITS).map(Label).collect::<Vec<_>>()));
    Rng::with_seed(3).shuffle(&mut machine.inputs);
    let found = found(&machine, Reuse::Often);
    assert!(found <= by_unit / 2.0, "{found} against {by_unit}");
}

#[test]
fn a_few_more_multiplications_spare_a_large_temporary() {
    let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(Label);
    let network = Network { inputs: vec![vec![b, c, a], vec![a, d, e], vec![a, d, b]], output: vec![e, d, c] };
    let first_pair = |a| network.order_for(&[a, 2, 31, 3, 4], Reuse::Once).pairs[0];
    // For each position of `a`: 558 multiplications and a temporary of 93 elements, or 768 and 24.
    assert_eq!(first_pair(40), (0, 2));
    assert_eq!(first_pair(4000), (1, 2));
}

#[test]
fn the_same_network_gets_the_same_order() {
    let circuit = circuit(12, 60, 1);
    let [first, second] = [(); 2].map(|()| circuit.order_for(&extents(&circuit), Reuse::Often));
    assert_eq!(first, second);
}
