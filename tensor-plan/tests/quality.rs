//! How close the inexact searches come to the optimum.

mod common;

use common::{REAL, random_cubic};
use einsmith_plan::{Label, MOST_ORDERS, Network, Order, Size};

#[test]
fn portfolios_serve_real_networks() {
    for real in REAL {
        let orders = real.network().portfolio(MOST_ORDERS);
        let (users, draws) = (real.worst_for_users(&orders), real.ratios_on_draws(&orders, 600));
        assert!(users <= 1.25, "{}: {users}", real.name);
        assert!(draws[300] <= 1.05 && draws[570] <= 2.0, "{}: {} and {}", real.name, draws[300], draws[570]);
    }
}

#[test]
fn a_long_matrix_chain_is_no_dearer_than_its_best_bracketing() {
    const LENGTH: usize = 30;
    let mut random = fastrand::Rng::with_seed(4);
    let extents: Vec<usize> = (0..=LENGTH).map(|_| random.usize(5..200)).collect();
    let mut best = [[0; LENGTH + 1]; LENGTH + 1];
    for (start, end) in (2..=LENGTH).flat_map(|span| (span..=LENGTH).map(move |end| (end - span, end))) {
        let cost = |cut: usize| best[start][cut] + best[cut][end] + extents[start] * extents[cut] * extents[end];
        best[start][end] = (start + 1..end).map(cost).min().unwrap();
    }
    let inputs = (0..LENGTH).map(|matrix| vec![Label(matrix), Label(matrix + 1)]).collect();
    let chain = Network { inputs, output: vec![Label(0), Label(LENGTH)] };
    let order = chain.cheapest_order(&extents.iter().map(|&extent| Size::number(extent)).collect::<Vec<_>>());
    assert!(chain.multiplications(&order, &extents) <= best[0][LENGTH] as f64);
}

#[test]
fn sixty_tensors_get_a_good_order_whatever_their_labels_are_called() {
    let network = random_cubic(60, 5);
    let order = network.cheapest_order(&[Size::number(2); 90]);
    let greedy = network.multiplications(&network.order_by_labels(&[]), &[2; 90]);
    assert!(network.multiplications(&order, &[2; 90]) < greedy / 2.0);

    let mut renamed = network.clone();
    renamed.inputs.iter_mut().flatten().for_each(|label| label.0 = 89 - label.0);
    assert_eq!(renamed.cheapest_order(&[Size::number(2); 90]), order);
}

#[test]
fn larger_networks_get_fewer_orders() {
    for tensors in [20, 60, 256] {
        let orders = random_cubic(tensors, 6).portfolio(MOST_ORDERS).len();
        assert!(orders >= 1 && orders * (tensors - 1) <= 16 * MOST_ORDERS, "{orders} orders for {tensors} tensors");
    }
}

#[test]
fn a_shuffled_lattice_costs_about_as_much_as_going_row_by_row() {
    const SIDE: usize = 14;
    let site = |site: usize| {
        let (row, column) = (site / SIDE, site % SIDE);
        let bonds = [
            (column > 0, 2 * site),
            (column + 1 < SIDE, 2 * site + 2),
            (row > 0, 2 * site + 1),
            (row + 1 < SIDE, 2 * (site + SIDE) + 1),
        ];
        bonds.into_iter().filter(|bond| bond.0).map(|bond| Label(bond.1)).collect()
    };
    let mut lattice = Network { inputs: (0..SIDE * SIDE).map(site).collect(), output: Vec::new() };
    let products = [0].into_iter().chain(SIDE * SIDE..);
    let extents = [4; 2 * SIDE * SIDE];
    let row_by_row = lattice.multiplications(&Order { pairs: products.zip(1..SIDE * SIDE).collect() }, &extents);
    fastrand::Rng::with_seed(7).shuffle(&mut lattice.inputs);
    let found = lattice.multiplications(&lattice.cheapest_order(&extents.map(Size::number)), &extents);
    assert!(found <= 2.0 * row_by_row, "{found} against {row_by_row}");
}
