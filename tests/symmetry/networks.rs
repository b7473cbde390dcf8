//! Random networks at run time, each in many orders of contraction.

use crate::draw::{Complex, Draw, Mixed, Real, draws, operands};
use crate::reference::{Factor, Model, ToModel, contract};
use einsmith::symmetry::{AnyTensor, ncon};
use num_complex::Complex64;

trait Node: AnyTensor<Complex64, Mixed> + ToModel {}

impl<N: AnyTensor<Complex64, Mixed> + ToModel> Node for N {}

/// A tensor, and a letter for each leg.
type Lettered = (Box<dyn Node>, Vec<char>);

const MOST_LEGS: usize = 6;

/// Evaluates `$tensor` with the constant `$rank` as `$count`.
macro_rules! by_rank {
    ($count:expr, $rank:ident => $tensor:expr) => {
        by_rank!($count, $rank => $tensor, 0 1 2 3 4 5 6)
    };
    ($count:expr, $rank:ident => $tensor:expr, $($each:literal)*) => {
        match $count {
            $($each => {
                const $rank: usize = $each;
                Box::new($tensor) as Box<dyn Node>
            })*
            _ => unreachable!(),
        }
    };
}

/// Up to five tensors and some vectors, with traces and with parts that are not connected, and the open letters.
fn network(draw: &mut Draw) -> (Vec<Lettered>, Vec<char>) {
    let (count, mut open) = (draw.rng.usize(1..=5), Vec::new());
    let (mut legs, mut vectors) = (vec![Vec::new(); count], Vec::new());
    for letter in ('a'..).take(draw.rng.usize(count..=count + 3)) {
        let mut ends = [letter, letter.to_ascii_uppercase()].map(|end| (end, draw.rng.usize(..count)));
        draw.rng.shuffle(&mut ends);
        let is_open = open.len() < 4 && draw.rng.u8(..3) == 0;
        if ends.iter().all(|end| legs[end.1].len() < 4) {
            ends[usize::from(is_open)..].iter().for_each(|end| legs[end.1].push(end.0));
            open.extend(is_open.then_some(letter));
            vectors.extend((is_open && draw.rng.u8(..4) == 0).then_some(letter));
        }
    }
    let mut nodes = Vec::new();
    for mut legs in legs {
        draw.rng.shuffle(&mut legs);
        let node = by_rank!(legs.len(), R => draw.complex::<R>(&String::from_iter(&legs)));
        nodes.push((node, legs.iter().map(char::to_ascii_lowercase).collect()));
    }
    for letter in vectors {
        let vector: Box<dyn Node> = Box::new(draw.complex_vector::<1>(&letter.to_string()));
        nodes.insert(draw.rng.usize(..=nodes.len()), (vector, vec![letter]));
    }
    draw.rng.shuffle(&mut open);
    (nodes, open)
}

fn joined(nodes: &[&Lettered], open: &[char]) -> Box<dyn Node> {
    let number = |letter: &char| open.iter().position(|own| own == letter).map_or(*letter as i32, |at| -1 - at as i32);
    let labels = Vec::from_iter(nodes.iter().map(|node| Vec::from_iter(node.1.iter().map(number))));
    let operands = Vec::from_iter(nodes.iter().map(|node| &*node.0 as &dyn AnyTensor<_, _>));
    by_rank!(open.len(), R => ncon::<_, _, R>(&operands, &labels).unwrap())
}

fn expected(nodes: &[Lettered], open: &[char]) -> Model {
    let labels = |letters: &[char]| Vec::from_iter(letters.iter().map(char::to_string));
    let factors = Vec::from_iter(nodes.iter().map(|node| Factor { labels: labels(&node.1), model: node.0.model() }));
    contract(&factors, &labels(open)).model
}

#[test]
fn random_networks_follow_the_rules() {
    let mut filled = 0;
    for mut draw in draws(600) {
        let (nodes, open) = network(&mut draw);
        let got = joined(&Vec::from_iter(&nodes), &open).model();
        filled += usize::from(got.assert_is(&expected(&nodes, &open), &format!("draw {}", draw.seed)));
    }
    assert!(filled > 450, "{filled}");
}

/// Whether the block of its witnesses is odd, and so all its blocks.
fn is_odd(model: &Model) -> bool {
    let odd = |index: &Vec<usize>| model.axes.iter().zip(index).filter(|(axis, at)| axis.are_odd[**at]).count();
    model.elements.keys().next().is_some_and(|index| odd(index) % 2 == 1)
}

/// Checks each way to join `nodes` pair by pair, and counts them. The later of a pair moves next to the earlier.
fn each_order(nodes: &[&Lettered], open: &[char], sign: f64, expected: &Model) -> usize {
    if let [only] = nodes {
        let mut got = joined(&[only], open).model();
        got.elements.values_mut().for_each(|element| *element *= sign);
        return usize::from(got.assert_is(expected, "pair by pair"));
    }
    let (are_odd, mut orders) = (Vec::from_iter(nodes.iter().map(|node| is_odd(&node.0.model()))), 0);
    for (first, second) in (0..nodes.len()).flat_map(|second| (0..second).map(move |first| (first, second))) {
        let all = [&nodes[first].1[..], &nodes[second].1].concat();
        let kept =
            Vec::from_iter(all.iter().copied().filter(|own| all.iter().filter(|other| *other == own).count() == 1));
        if kept.len() <= MOST_LEGS {
            let passed = are_odd[first + 1..second].iter().filter(|&&own| own && are_odd[second]).count();
            let (pair, mut rest) = ((joined(&[nodes[first], nodes[second]], &kept), kept), nodes.to_vec());
            rest[first] = &pair;
            rest.remove(second);
            orders += each_order(&rest, open, if passed % 2 == 0 { sign } else { -sign }, expected);
        }
    }
    orders
}

#[test]
fn the_value_does_not_depend_on_the_order_of_contraction() {
    let mut orders = 0;
    for mut draw in crate::draw::fermions(90) {
        let (mut nodes, open) = network(&mut draw);
        nodes.retain(|node| node.0.model().axes.iter().all(|axis| axis.is_ket.is_some()));
        if nodes.len() <= 4 {
            orders += each_order(&Vec::from_iter(&nodes), &open, 1.0, &expected(&nodes, &open));
        }
    }
    assert!(orders > 200, "{orders}");
}

#[test]
fn a_long_ring() {
    for mut draw in draws(6) {
        let letters = Vec::from_iter(('a'..).take(14));
        let link = |place: usize| {
            let (own, next) = (letters[place], letters[(place + 1) % letters.len()]);
            let node: Complex<2> = draw.tensor(&format!("{own}{}", next.to_ascii_uppercase()));
            (Box::new(node) as Box<dyn Node>, vec![own, next])
        };
        let nodes = Vec::from_iter((0..letters.len()).map(link));
        joined(&Vec::from_iter(&nodes), &[]).model().assert_is(&expected(&nodes, &[]), "a ring");
    }
}

#[test]
fn mistakes_are_errors() {
    let mut draw = draws(3).next().unwrap();
    operands!(draw; a: real(iK), b: real(kJ));
    let refusal = |operands: &[&dyn AnyTensor<f64, Mixed>], labels: &[&[i32]]| {
        ncon(operands, labels).map(|_: Real<2>| ()).unwrap_err().to_string()
    };
    let refusals = [
        refusal(&[&a, &a], &[&[-1, 1], &[-2, 1]]),
        refusal(&[&a, &b], &[&[-1, -2], &[-3, -4]]),
        refusal(&[&a, &b], &[&[-1, 1], &[2, -2]]),
        refusal(&[&a, &b], &[&[-1, 1], &[1, -2, -3]]),
        refusal(&[&a, &b], &[&[-1, -2]]),
        refusal(&[&a, &a], &[&[-1, -2], &[-1, -2]]),
        refusal(&[&a, &b], &[&[-1, -2], &[-2, 0]]),
        refusal(&[], &[]),
    ];
    expect_test::expect![[r#"
        label `1` is a bra in both `operands[0]` (axis 1) and `operands[1]` (axis 1), but summed legs need opposite arrows
        the network has 4 open labels, but the result's type has 2 legs
        label `2` occurs 1 time, but a summed label must occur twice
        operand 1 has rank 2 but is given 3 labels
        there are labels for 1 operand, but 2 given
        label `-1` is a ket in both `operands[0]` (axis 0) and `operands[1]` (axis 0), but summed legs need opposite arrows
        operand 1 has the label `0`; summed labels count from 1, and open ones from -1
        a network needs at least one operand"#]].assert_eq(&refusals.join("\n"));
}
