//! The choices that an expansion leaves to run time, or to the types.

use super::prologue::Prologue;
use super::tuple;
use crate::checked::distinct;
use crate::limits::MAX_RANK;
use crate::program::Step;
use einsmith_plan::{Label, Network, Order};
use proc_macro2::{Literal, TokenStream};

/// The labels that one number of the runtime's `OrderTable` covers.
const GROUP: usize = 4;

impl Prologue<'_> {
    pub(crate) fn if_empty(&self, labels: &[Label], empty: TokenStream, otherwise: TokenStream) -> TokenStream {
        let labels = labels.iter().map(|label| &self.names.labels[label.0]);
        code!(if #(#labels.is_empty())||* { #empty } else { #otherwise })
    }

    pub(crate) fn if_float(&self, float: TokenStream, otherwise: TokenStream) -> TokenStream {
        let element = &self.names.element;
        code!(if #element.is_float() { #float } else { #otherwise })
    }

    /// Picks among `orders` by a table of the labels in each step, and runs that one's `body`.
    /// A `blocked` label counts with its whole extent, so that every block takes the same order.
    pub(crate) fn orders(
        &self,
        network: &Network,
        orders: &[(Order, Vec<Step>)],
        blocked: Option<Label>,
        body: impl Fn(&Order, &[Step]) -> TokenStream,
    ) -> TokenStream {
        if let [(order, steps)] = orders {
            return body(order, steps);
        }
        let labels = distinct(network.inputs.iter().flatten().copied());
        let table = orders.iter().map(|(order, _)| {
            let steps = network.step_labels(order);
            let subsets = steps.iter().flat_map(|step| {
                labels.chunks(GROUP).map(|group| {
                    Literal::u8_unsuffixed(
                        group.iter().rfold(0, |bits, label| 2 * bits + u8::from(step.contains(label))),
                    )
                })
            });
            code!(&[#(#subsets),*])
        });
        let values = labels.iter().map(|&label| {
            let name = &self.names.labels[label.0];
            if Some(label) == blocked { code!(block.whole) } else { code!(#name) }
        });
        let choice = if labels.len() <= MAX_RANK {
            let values = tuple(values);
            code!(cheapest(Candidates, #values))
        } else {
            let mut extents: Vec<_> = values.map(|value| code!(#value.extent())).collect();
            extents.resize(labels.len().next_multiple_of(GROUP), code!(1));
            let groups = extents.chunks(GROUP).map(|group| code!([#(#group),*]));
            code!(cheapest_of_many(Candidates, [#(#groups),*]))
        };
        let indices = (0..orders.len()).map(Literal::usize_unsuffixed);
        let bodies = orders.iter().map(|(order, steps)| body(order, steps));
        code! {{
            struct Candidates;
            impl Orders for Candidates {
                const STEPS: OrderTable = &[#(#table),*];
            }
            let order = #choice;
            #(order.run::<#indices>(|| { #bodies });)*
        }}
    }
}
