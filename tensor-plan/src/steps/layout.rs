//! Chooses the axis order of each temporary.
//!
//! A product runs in place when its result's fastest label is also the fastest of an operand, which
//! then fills the vector registers. Otherwise that operand is first copied. The other operand may
//! lie any way. So the fastest labels are chosen first, over the whole tree, to copy the least;
//! the remaining axes are then ordered so that the groups of the neighbouring steps fuse.
//!
//! No extents are known, so all labels count as equally long.

use crate::sort::sort_by_key;
use crate::{Label, Network, Order};
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

/// The labels of each pair's result, slowest first, for row-major inputs and output.
///
/// A label that only one input carries and the output lacks is in no result.
pub(super) fn results(network: &Network, order: &Order) -> Vec<Vec<Label>> {
    let mut tree = Tree::new(network, order);
    let inputs = network.inputs.len();
    for (index, &(left, right)) in order.pairs.iter().enumerate().rev() {
        tree.lay_out(left, right, inputs + index);
        tree.lay_out(right, left, inputs + index);
    }
    tree.tensors.drain(inputs..).map(|tensor| tensor.layout).collect()
}

/// One label of a tensor.
#[derive(Clone, Copy)]
struct Leg {
    label: Label,
    /// How many of the inputs under this tensor carry the label.
    inputs: usize,
    /// The least that is copied in making the tensor with this label fastest.
    cost: u64,
}

/// The cost of a layout that cannot be had: an input's is given.
const FIXED: u64 = u64::MAX;

struct Tensor {
    /// Sorted by label.
    legs: Vec<Leg>,
    /// The least cost of any leg.
    least: u64,
    operands: Option<(usize, usize)>,
    /// Empty for a temporary until it is laid out.
    layout: Vec<Label>,
    /// Each label's place in `layout`, in the order of `legs`.
    places: Vec<usize>,
}

impl Tensor {
    fn new(legs: Vec<Leg>, operands: Option<(usize, usize)>) -> Self {
        let least = legs.iter().map(|leg| leg.cost).min().unwrap_or(0);
        Self { legs, least, operands, layout: Vec::new(), places: Vec::new() }
    }

    fn index(&self, label: Label) -> Option<usize> {
        self.legs.binary_search_by(|leg| leg.label.0.cmp(&label.0)).ok()
    }

    fn has(&self, label: Label) -> bool {
        self.index(label).is_some()
    }

    /// Where the label is in the layout, if the tensor has both.
    fn place(&self, label: Label) -> Option<usize> {
        self.places.get(self.index(label)?).copied()
    }

    fn set_layout(&mut self, layout: Vec<Label>) {
        self.places = vec![0; self.legs.len()];
        for (place, &label) in layout.iter().enumerate() {
            if let Some(index) = self.index(label) {
                self.places[index] = place;
            }
        }
        self.layout = layout;
    }

    /// The number of elements, if each label had extent 4.
    fn size(&self) -> u64 {
        1 << (2 * self.legs.len()).min(48)
    }

    /// The cost of the tensor as it is cheapest to make, and of a copy.
    fn copied(&self) -> u64 {
        self.least.saturating_add(self.size())
    }
}

/// A key that sorts the fastest label last, and the others by group, then by place.
fn rank(is_fastest: bool, group: u8, place: Option<usize>) -> u64 {
    u64::from(is_fastest) << 63 | u64::from(group) << 60 | place.map_or(0, |place| place as u64 + 1)
}

struct Tree {
    tensors: Vec<Tensor>,
}

impl Tree {
    fn new(network: &Network, order: &Order) -> Self {
        let mut users = vec![0; network.label_count()];
        network.output.iter().for_each(|label| users[label.0] += 1);
        let mut tensors = Vec::with_capacity(network.inputs.len() + order.pairs.len());
        for input in &network.inputs {
            let mut labels = input.clone();
            sort_by_key(&mut labels, |label| label.0 as u64);
            labels.dedup();
            labels.iter().for_each(|label| users[label.0] += 1);
            let leg = |label| Leg { label, inputs: 1, cost: if input.last() == Some(&label) { 0 } else { FIXED } };
            let mut tensor = Tensor::new(labels.into_iter().map(leg).collect(), None);
            tensor.set_layout(input.clone());
            tensors.push(tensor);
        }
        for &(left, right) in &order.pairs {
            let legs = merge(&tensors[left], &tensors[right], &users);
            tensors.push(Tensor::new(legs, Some((left, right))));
        }
        if let Some(root) = tensors[network.inputs.len()..].last_mut() {
            root.set_layout(network.output.clone());
        }
        Self { tensors }
    }

    /// Lays out tensor `own`, unless it is an input, given the result of its product with `other`.
    fn lay_out(&mut self, own: usize, other: usize, result: usize) {
        let (tensor, other, result) = (&self.tensors[own], &self.tensors[other], &self.tensors[result]);
        let Some((left, right)) = tensor.operands else { return };
        let (left, right) = (&self.tensors[left], &self.tensors[right]);

        let wanted = result.layout.last().filter(|&&label| !other.has(label)).and_then(|&label| tensor.index(label));
        // A product with a vector streams the tensor however it lies, so that is worth no copy.
        let by_vector = other.legs.iter().all(|leg| tensor.has(leg.label));
        let most = if by_vector { tensor.least } else { tensor.copied() };
        let wanted = wanted.map(|index| &tensor.legs[index]).filter(|leg| leg.cost <= most);
        // Among equals, the label with the most axes beside it in its operand, for long rows fill
        // vectors best. Then a summed label: tiles read that way in place, and pack it fastest.
        let run = |operand: &Tensor| match operand.operands {
            None => operand.layout.iter().rev().take_while(|&&label| tensor.has(label)).count(),
            Some(_) => operand.legs.iter().filter(|leg| tensor.has(leg.label)).count(),
        };
        let runs = [run(left), run(right)];
        let cheapest = || {
            tensor.legs.iter().min_by_key(|leg| {
                let in_right = right.has(leg.label);
                (leg.cost, Reverse(runs[usize::from(in_right)]), result.has(leg.label), !in_right)
            })
        };
        let Some(fastest) = wanted.or_else(cheapest).map(|leg| leg.label) else { return };

        // For the consumer: batch labels, then its other two groups, the fastest label's last.
        let mut layout: Vec<Label> = tensor.legs.iter().map(|leg| leg.label).collect();
        sort_by_key(&mut layout, |label| {
            let batch = result.has(label) && other.has(label);
            let place = result.place(label).or_else(|| other.place(label));
            rank(
                label == fastest,
                if batch { 0 } else { 2 } + u8::from(result.has(label) == result.has(fastest)),
                place,
            )
        });
        // The same for the producer, unless the consumer needs the order more.
        let labels = |first: &Tensor, second: &Tensor, product: &Tensor| {
            first.legs.len() + second.legs.len() + product.legs.len()
        };
        if wanted.is_none() || labels(left, right, tensor) > labels(tensor, other, result) {
            let (vector, broadcast) = if right.has(fastest) { (right, left) } else { (left, right) };
            sort_by_key(&mut layout, |label| match (vector.has(label), broadcast.has(label)) {
                (true, true) => rank(label == fastest, 0, vector.place(label)),
                (false, _) => rank(false, 1, broadcast.place(label)),
                (true, false) => rank(label == fastest, 2, vector.place(label)),
            });
        }
        self.tensors[own].set_layout(layout);
    }
}

/// The legs of the product of two tensors. `users` counts each label's inputs, and the output.
fn merge(left: &Tensor, right: &Tensor, users: &[usize]) -> Vec<Leg> {
    let free = |leg: &Leg, own: &Tensor, other: &Tensor| Leg {
        cost: leg.cost.min(own.copied()).saturating_add(other.least),
        ..*leg
    };
    let mut legs = Vec::with_capacity(left.legs.len() + right.legs.len());
    for leg in &left.legs {
        legs.push(match right.index(leg.label).map(|index| &right.legs[index]) {
            None => free(leg, left, right),
            // Vectors across a batch need all three arrays contiguous, and reuse less than a tile.
            Some(twin) => {
                let both = leg.cost.min(left.copied()).saturating_add(twin.cost.min(right.copied()));
                Leg { label: leg.label, inputs: leg.inputs + twin.inputs, cost: both.saturating_add(1) }
            }
        });
    }
    legs.extend(right.legs.iter().filter(|leg| !left.has(leg.label)).map(|leg| free(leg, right, left)));
    legs.retain(|leg| leg.inputs < users[leg.label.0]);
    sort_by_key(&mut legs, |leg| leg.label.0 as u64);
    legs
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::string::String;

    /// The results of the steps, with letters for labels.
    fn results(inputs: &[&str], output: &str, pairs: &[(usize, usize)]) -> Vec<String> {
        let labels = |letters: &str| letters.bytes().map(|letter| Label(letter.into())).collect();
        let network = Network { inputs: inputs.iter().map(|input| labels(input)).collect(), output: labels(output) };
        let results = super::results(&network, &Order { pairs: pairs.to_vec() });
        results.iter().map(|result| result.iter().map(|label| char::from(label.0 as u8)).collect()).collect()
    }

    #[test]
    fn a_matrix_chain_copies_nothing() {
        assert_eq!(results(&["zy", "yx", "xw", "wv"], "zv", &[(0, 1), (2, 3), (4, 5)]), ["zx", "xv", "zv"]);
        assert_eq!(results(&["yz", "yx", "xw"], "wz", &[(0, 1), (3, 2)]), ["xz", "wz"]);
        assert_eq!(results(&["zy", "yx", "x"], "z", &[(0, 1), (3, 2)]), ["zx", "z"]);
    }

    #[test]
    fn the_dmrg_update_keeps_a_bond_fastest_and_fuses_its_largest_step() {
        let results = results(&["xsy", "axw", "bswv", "cyv"], "abc", &[(0, 1), (4, 2), (5, 3)]);
        assert_eq!(results, ["sway", "bvay", "abc"]);
    }

    #[test]
    fn batch_labels_go_first() {
        assert_eq!(results(&["zqd", "zkd", "zkv"], "zqv", &[(0, 1), (3, 2)]), ["zqk", "zqv"]);
    }

    #[test]
    fn a_label_stays_until_its_last_user_and_a_lone_one_goes_at_once() {
        let mut results = results(&["ikk", "jkl", "k", "j"], "i", &[(0, 1), (4, 2), (5, 3)]).into_iter();
        let mut sorted = || {
            let mut letters = results.next().unwrap().into_bytes();
            letters.sort_unstable();
            letters
        };
        assert_eq!([sorted(), sorted(), sorted()], [&b"ijk"[..], b"ij", b"i"]);
    }
}
