//! The four rules for fermions, on single elements. Without odd positions they are a plain contraction.

use super::model::{Axis, Model};
use num_complex::Complex64;
use std::collections::BTreeMap;

/// A model with a label on each axis.
#[derive(Clone)]
pub struct Factor {
    pub labels: Vec<String>,
    pub model: Model,
}

impl Factor {
    /// Rule 3: the adjoint has the legs in reverse.
    pub fn conj(&self) -> Self {
        let flipped = |axis: &Axis| {
            let mut axis = axis.clone();
            axis.is_ket = axis.is_ket.map(|is_ket| !is_ket);
            axis
        };
        let elements = self.model.elements.iter().map(|(index, z)| (index.iter().rev().copied().collect(), z.conj()));
        let axes = self.model.axes.iter().rev().map(flipped).collect();
        let model = Model { axes, elements: elements.collect(), ..self.model.clone() };
        Self { labels: self.labels.iter().rev().cloned().collect(), model }
    }

    fn places(&self, label: &str) -> Vec<usize> {
        (0..self.labels.len()).filter(|&place| self.labels[place] == label).collect()
    }

    /// Those that have an arrow.
    fn legs(&self, label: &str) -> Vec<usize> {
        self.places(label).into_iter().filter(|&place| self.model.axes[place].is_ket.is_some()).collect()
    }

    /// Rule 4: the legs of `later` follow its own.
    fn times(mut self, later: &Self) -> Self {
        let shared = |(place, label): (usize, &String)| Some((*self.places(label).first()?, place));
        let shared = Vec::from_iter(later.labels.iter().enumerate().filter_map(shared));
        let mut partners = BTreeMap::<Vec<usize>, Vec<_>>::new();
        for entry in &later.model.elements {
            partners.entry(shared.iter().map(|pair| entry.0[pair.1]).collect()).or_default().push(entry);
        }
        for (index, first) in std::mem::take(&mut self.model.elements) {
            let key = Vec::from_iter(shared.iter().map(|pair| index[pair.0]));
            for (more, second) in partners.get(&key).into_iter().flatten() {
                self.model.elements.insert([&index[..], more].concat(), first * *second);
            }
        }
        self.labels.extend(later.labels.iter().cloned());
        self.model.axes.extend(later.model.axes.iter().cloned());
        self
    }

    /// Keeps the axes at `kept`, in that order, and sums the labels that none of those has.
    fn rearranged(self, kept: &[usize]) -> Self {
        let Self { labels, model: Model { axes, elements, precision, .. } } = &self;
        // Rule 2: each summed pair goes to the end, as a bra and then a ket.
        let mut order = kept.to_vec();
        for place in (0..labels.len()).filter(|place| !kept.contains(place) && axes[*place].is_ket == Some(false)) {
            let ket = self.legs(&labels[place]).into_iter().find(|&other| axes[other].is_ket == Some(true));
            order.extend([place, ket.expect("a summed bra meets a ket")]);
        }
        order.retain(|&place| axes[place].is_ket.is_some());
        let firsts = Vec::from_iter(labels.iter().map(|label| self.places(label)[0]));
        let mut sums = BTreeMap::<_, Complex64>::new();
        for (index, element) in elements {
            if (0..index.len()).all(|place| index[place] == index[firsts[place]]) {
                // Rule 1.
                let odd = Vec::from_iter(order.iter().filter(|&&place| axes[place].are_odd[index[place]]));
                let passed = |later: usize| odd[..later].iter().filter(|&&earlier| earlier > odd[later]).count();
                let sign = if (0..odd.len()).map(passed).sum::<usize>() % 2 == 0 { 1.0 } else { -1.0 };
                *sums.entry(Vec::from_iter(kept.iter().map(|&place| index[place]))).or_default() += element * sign;
            }
        }
        let axes = kept.iter().map(|&place| axes[place].clone()).collect();
        let model = Model { axes, widths: vec![1; kept.len()], elements: sums, precision: *precision };
        Self { labels: kept.iter().map(|&place| labels[place].clone()).collect(), model }
    }
}

/// The product of `factors` from left to right, with the labels of `output` that they have.
pub fn contract(factors: &[Factor], output: &[String]) -> Factor {
    let mut product = Factor { labels: Vec::new(), model: Model::number(Complex64::ONE) };
    for (place, factor) in factors.iter().enumerate() {
        product = product.times(factor);
        let is_needed =
            |label| output.contains(label) || factors[place + 1..].iter().any(|own| own.labels.contains(label));
        let kept = Vec::from_iter((0..product.labels.len()).filter(|&place| is_needed(&product.labels[place])));
        product = product.rearranged(&kept);
    }
    let axis = |label: &String| match product.legs(label)[..] {
        [only] => Some(only),
        [] => product.places(label).first().copied(),
        _ => panic!("`{label}` is a batch label"),
    };
    let kept = Vec::from_iter(output.iter().filter_map(axis));
    product.rearranged(&kept)
}
