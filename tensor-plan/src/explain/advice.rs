//! Looks for a cheaper order, and says how to ask for it.

use super::description::{Obstacle, Product};
use super::{Count, Explanation};
use crate::Size;
use crate::sort::sort_by_key;
use alloc::collections::BTreeMap;
use alloc::{format, vec::Vec};
use core::fmt;

impl Explanation {
    pub(super) fn write_advice(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { plan, extents } = self;
        let mut improvable: Vec<(f64, &Product)> =
            plan.products.iter().map(|product| (self.saving(product, extents), product)).collect();
        improvable.retain(|&(saving, _)| saving > 1e-9 * self.multiplications());
        sort_by_key(&mut improvable, |(saving, _)| saving.to_bits());

        // An attribute has one size for each spelling. Where terms disagree, the one with most to gain decides.
        let mut hints = BTreeMap::new();
        let decisive = improvable.iter().flat_map(|(_, product)| product.network.inputs.iter().flatten());
        for label in plan.labels.iter().chain(decisive.map(|label| &plan.labels[label.0])) {
            hints.insert(&*label.name, label.extent);
        }
        let hinted: Vec<usize> = plan.labels.iter().map(|label| hints[&*label.name]).collect();
        let saving: f64 = plan.products.iter().map(|product| self.saving(product, &hinted)).sum();
        if improvable.is_empty() || saving <= 0.0 {
            return Ok(());
        }

        write!(out, "\nA cheaper order takes {} multiplications. To get it, ", Count(self.multiplications() - saving))?;
        let blocked_by = |obstacle| improvable.iter().any(|(_, product)| product.obstacles.contains(&obstacle));
        if blocked_by(Obstacle::Path) {
            return write!(out, "give no path.");
        }
        if blocked_by(Obstacle::Parentheses) {
            write!(out, "remove the parentheses that group factors and ")?;
        }
        if blocked_by(Obstacle::OrderAttribute) {
            write!(out, "remove the `order` attribute and ")?;
        }
        let hint = |label: &super::description::NamedLabel| {
            hints.remove(&*label.name).map(|extent| format!("{} = {extent}", label.name))
        };
        write!(out, "write:\n#[sizes({})]", plan.labels.iter().filter_map(hint).collect::<Vec<_>>().join(", "))
    }

    /// The multiplications that `product` would save, on its real extents, if it were planned for `hints`.
    fn saving(&self, Product { network, order, .. }: &Product, hints: &[usize]) -> f64 {
        let sizes: Vec<Size> = hints.iter().map(|&extent| Size::number(extent)).collect();
        let cost = |order| network.multiplications(order, &self.extents);
        cost(order) - cost(&network.cheapest_order(&sizes))
    }
}
