//! The searches against brute force, and on degenerate networks.

use einsmith_plan::{Label, MOST_ORDERS, Network, Order, Size};
use std::collections::BTreeSet;

fn network(spec: &str) -> Network {
    let labels = |term: &str| term.bytes().map(|letter| Label(letter.into())).collect();
    let (inputs, output) = spec.split_once("->").unwrap();
    Network { inputs: inputs.split(',').map(labels).collect(), output: labels(output) }
}

/// Has diagonals, traces, scalars, labels on many tensors, separate parts and gaps in its label numbers.
fn random_network(tensors: usize, random: &mut fastrand::Rng) -> Network {
    let mut tensor = || (0..random.usize(0..5)).map(|_| Label(2 * random.usize(0..tensors + 3))).collect::<Vec<_>>();
    let inputs: Vec<_> = (0..tensors).map(|_| tensor()).collect();
    let labels: BTreeSet<Label> = inputs.iter().flatten().copied().collect();
    Network { inputs, output: labels.into_iter().filter(|_| random.u8(0..4) == 0).collect() }
}

fn numbers(extents: &[usize]) -> Vec<Size> {
    extents.iter().map(|&extent| Size::number(extent)).collect()
}

fn assert_valid(network: &Network, order: &Order) {
    let inputs = network.inputs.len();
    assert_eq!(order.pairs.len(), inputs.saturating_sub(1));
    let mut live: BTreeSet<usize> = (0..inputs).collect();
    for (step, (left, right)) in order.pairs.iter().enumerate() {
        assert!(live.remove(left) && live.remove(right), "{order:?}");
        live.insert(inputs + step);
    }
}

fn brute_force(tensors: &[Vec<Label>], output: &[Label], extents: &[usize]) -> f64 {
    let needed = |at: usize, label: &Label| {
        output.contains(label)
            || tensors.iter().enumerate().any(|(other, labels)| other != at && labels.contains(label))
    };
    let kept = |at: usize| tensors[at].iter().copied().filter(move |label| needed(at, label));
    let pairs = (0..tensors.len()).flat_map(|right| (0..right).map(move |left| (left, right)));
    let costs = pairs.map(|(left, right)| {
        let joined: BTreeSet<Label> = kept(left).chain(kept(right)).collect();
        let mut rest = tensors.to_vec();
        rest.remove(right);
        rest[left] = joined.iter().copied().collect();
        joined.iter().map(|label| extents[label.0] as f64).product::<f64>() + brute_force(&rest, output, extents)
    });
    costs.reduce(f64::min).unwrap_or(0.0)
}

#[test]
fn small_networks_get_the_optimum() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..300 {
        let network = random_network(case % 6, &mut random);
        let extents: Vec<usize> = (0..20).map(|_| random.usize(1..12)).collect();
        let order = network.cheapest_order(&numbers(&extents));
        assert_valid(&network, &order);
        let optimum = brute_force(&network.inputs, &network.output, &extents);
        assert_eq!(network.multiplications(&order, &extents), optimum, "{network:?} {extents:?}");
    }
}

#[test]
fn every_search_gives_a_valid_order_for_any_sizes() {
    let mut random = fastrand::Rng::with_seed(2);
    let coefficients = [0.0, 1.0, 2.0, 1e19, 1e300, f64::INFINITY];
    for tensors in [0, 1, 2, 3, 7, 13] {
        let network = random_network(tensors, &mut random);
        let mut size = || Size { coefficient: coefficients[random.usize(0..6)], power: [0, 1, !0][random.usize(0..3)] };
        assert_valid(&network, &network.cheapest_order(&(0..40).map(|_| size()).collect::<Vec<_>>()));
        assert_valid(&network, &network.order_by_labels(&[4, 1, 99, 0, 4, 8].map(Label)));
        network.portfolio(MOST_ORDERS).iter().for_each(|order| assert_valid(&network, order));
    }
    let scalars = Network { inputs: vec![vec![]; 14], output: vec![] };
    assert_valid(&scalars, &scalars.cheapest_order(&[]));
}

#[test]
fn a_symbol_outweighs_numbers() {
    let chain = network("ab,bc,cd->ad");
    let mut sizes = vec![Size::number(5000); 128];
    sizes[usize::from(b'a')] = Size { coefficient: 1.0, power: 1 };
    assert_eq!(chain.cheapest_order(&sizes).pairs, [(1, 2), (0, 3)]);
    sizes[usize::from(b'd')] = Size { coefficient: 1.0, power: 2 };
    assert_eq!(chain.cheapest_order(&sizes).pairs, [(0, 1), (3, 2)]);
}

#[test]
fn listed_labels_go_first_and_outer_products_last() {
    let by = |spec, list: &str| {
        network(spec).order_by_labels(&list.bytes().map(|letter| Label(letter.into())).collect::<Vec<_>>()).pairs
    };
    assert_eq!(by("ab,bc,cd->ad", "cb"), [(1, 2), (0, 3)]);
    assert_eq!(by("ab,bc,cd->ad", "zab"), [(0, 1), (2, 3)]);
    assert_eq!(by("ak,x,bk,ck->abcx", "k"), [(0, 2), (4, 3), (1, 5)]);
    assert_eq!(by("a,x,ab->bx", ""), [(0, 2), (1, 3)]);
}

#[test]
fn traces_cost_nothing_and_an_empty_extent_makes_a_step_free() {
    let (network, order) = (network("aabz,bcc->c"), Order { pairs: vec![(0, 1)] });
    let mut extents = vec![7; 128];
    assert_eq!(network.multiplications(&order, &extents), 49.0);
    extents[usize::from(b'b')] = 0;
    assert_eq!(network.multiplications(&order, &extents), 0.0);
}

#[test]
#[cfg(feature = "run-time")]
fn run_time_orders_and_slices_are_valid_for_any_extents() {
    use einsmith_plan::{Rearrange, Reuse, Sliced};
    let mut random = fastrand::Rng::with_seed(3);
    for tensors in [1, 2, 3, 9, 13, 14, 20, 30] {
        let network = random_network(tensors, &mut random);
        let extents: Vec<usize> = (0..70).map(|_| [0, 1, 2, 2, 3, 7][random.usize(0..6)]).collect();
        assert_valid(&network, &network.order_for(&extents, Reuse::Once));
        let order = network.order_for(&extents, Reuse::Often);
        assert_valid(&network, &order);

        // Any two labels make it fit.
        let peak = |sliced: &Sliced| 1000.0 / (1 << sliced.labels.len().min(2)) as f64;
        match network.slice(&extents, &order, Rearrange::Freely, 250.0, &peak) {
            Ok(sliced) => assert_valid(&network, &sliced.order),
            Err(lowest) => assert!(tensors < 9 && lowest > 250.0),
        }
    }
}
