//! The choices that an expansion leaves to run time, or to the types.

use super::prologue::Prologue;
use super::steps::Steps;
use super::tuple;
use crate::checked::{Region, distinct};
use crate::limits::MAX_RANK;
use crate::program::{ExtentTest, Input, Step, TensorId};
use einsmith_plan::{Label, Network, Order};
use proc_macro2::{Literal, TokenStream};

/// The labels that one number of the runtime's `OrderTable` covers.
const GROUP: usize = 4;

impl Prologue<'_> {
    pub(crate) fn if_extents(
        &self,
        test: ExtentTest,
        labels: &[Label],
        then: TokenStream,
        otherwise: TokenStream,
    ) -> TokenStream {
        let labels = labels.iter().map(|label| &self.names.labels[label.0]);
        let condition = match test {
            ExtentTest::AnyEmpty => code!(#(#labels.is_empty())||*),
            ExtentTest::AllShort => code!(#(#labels.is_short())&&*),
        };
        code!(if #condition { #then } else { #otherwise })
    }

    pub(crate) fn if_float(&self, region: Region, float: TokenStream, otherwise: TokenStream) -> TokenStream {
        let element = &self.names.elements[region.0];
        code!(if #element.is_float() { #float } else { #otherwise })
    }
}

/// The orders of a product that are rows of a table, for the one call that runs any of them.
pub(crate) struct Table<'a> {
    pub inputs: &'a [Input],
    /// The slots that the rows number from zero.
    pub slots: Vec<u16>,
    /// The step that writes the product, whose inputs differ among the orders.
    pub last: &'a Step,
    /// A number above that of every tensor, from which the rows' temporaries may count.
    pub spare: TensorId,
}

impl Steps<'_> {
    /// Picks among the orders of `step` by the labels in each of their steps. The code for a typed order is `typed`.
    /// That for the others is `tabled`, in which `pairs` are the chosen order's rows.
    pub(crate) fn orders(
        &self,
        step: &Step,
        typed: impl Fn(&Order, &[Step]) -> TokenStream,
        tabled: impl Fn(&Table<'_>) -> TokenStream,
    ) -> TokenStream {
        let Step::Orders { network, inputs, orders, typed: count, .. } = step else { unreachable!("no orders") };
        if let [(order, steps)] = &orders[..] {
            return typed(order, steps);
        }
        let (written, rows) = orders.split_at(*count);
        let mut slots = std::collections::BTreeSet::new();
        rows.iter().for_each(|(_, steps)| slots.extend(self.slots.used_by(steps)));
        let slots = Vec::from_iter(slots);
        let pairs: Vec<_> = rows.iter().map(|(order, steps)| self.pairs(order, steps, &slots)).collect();
        let rest = rows.first().and_then(|(_, steps)| steps.last()).map(|last| {
            let body = tabled(&Table { inputs, slots, last, spare: TensorId(self.tensors.0.len()) });
            code!(order.run_tabled(|pairs| { #body });)
        });
        let (costs, choice) = self.choice(network, orders);
        let indices = (0..*count).map(Literal::usize_unsuffixed);
        let bodies = written.iter().map(|(order, steps)| typed(order, steps));
        code! {{
            struct Candidates;
            impl Orders for Candidates {
                const STEPS: OrderTable = &[#costs];
                const TABLED: &'static [&'static [Pair]] = &[#(#pairs),*];
            }
            let order = #choice;
            #(order.run::<#indices>(|| { #bodies });)*
            #rest
        }}
    }

    /// One order as a `&[Pair]`.
    fn pairs(&self, order: &Order, steps: &[Step], slots: &[u16]) -> TokenStream {
        let pairs = order.pairs.iter().zip(steps).enumerate().map(|(place, (&(a, b), step))| {
            let (slot, labels) = match step.creates().filter(|_| place + 1 < steps.len()) {
                Some(tensor) => {
                    (slots.partition_point(|&slot| slot < self.slots.of(tensor)), &self.tensors[tensor].labels[..])
                }
                None => (0, &[][..]),
            };
            let [a, b, slot] = [a, b, slot].map(Literal::usize_unsuffixed);
            let labels = labels.iter().map(|label| Literal::usize_unsuffixed(label.0));
            code!((#a, #b, #slot, &[#(#labels),*]))
        });
        code!(&[#(#pairs),*])
    }

    /// The rows of an `OrderTable`, and the call that reads it. A label that is cut into blocks counts with its whole
    /// extent, so that every block takes the same order.
    fn choice(&self, network: &Network, orders: &[(Order, Vec<Step>)]) -> (TokenStream, TokenStream) {
        let (names, blocked) = (&self.prologue.names, self.blocked.get());
        let executor = &names.executor;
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
            let name = &names.labels[label.0];
            if Some(label) == blocked { code!(block.whole) } else { code!(#name) }
        });
        let choice = if labels.len() <= MAX_RANK {
            let values = tuple(values);
            let summed = labels.iter().rfold(0, |bits, label| 2 * bits + u32::from(!network.output.contains(label)));
            let summed = Literal::u32_unsuffixed(summed);
            code!(Choose::cheapest(&#executor, Candidates, #values, Summed::<#summed>))
        } else {
            let mut extents: Vec<_> = values.map(|value| code!(#value.extent())).collect();
            extents.resize(labels.len().next_multiple_of(GROUP), code!(1));
            let groups = extents.chunks(GROUP).map(|group| code!([#(#group),*]));
            code!(cheapest_of_many(Candidates, [#(#groups),*]))
        };
        (code!(#(#table),*), choice)
    }
}
