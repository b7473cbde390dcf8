//! Extents that follow from attributes, symbols and indices.

use super::names::at;
use super::prologue::{Prologue, Seen};
use super::tuple;
use crate::ast::Target;
use crate::checked::{Array, Axis, Given, Rule, Site};
use einsmith_plan::Label;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote_spanned;

impl Prologue<'_> {
    /// The extent of an axis, and its site for messages.
    fn axis(&self, (array, place): Site) -> (TokenStream, TokenStream) {
        let ((name, spelling), number) = (self.array(array), Literal::usize_unsuffixed(place));
        let pattern =
            tuple((0..self.statement.axes(array).len()).map(|axis| if axis == place { code!(axis) } else { code!(_) }));
        (code!(match #name.extents { #pattern => axis }), code!((#spelling, #number)))
    }

    /// The extents that attributes and symbols give, before any array's.
    pub(crate) fn given_extents(&self, seen: &mut Seen) -> TokenStream {
        let give = |&(label, given): &(Label, Given)| {
            let (span, name) = (self.statement.labels[label.0].span, &self.names.labels[label.0]);
            match given {
                Given::Literal(extent, source) => {
                    let extent = Literal::usize_unsuffixed(extent);
                    self.give(
                        label,
                        span,
                        &quote_spanned!(at(span)=> fixed::<#extent>()),
                        code!((#source, NO_AXIS)),
                        seen,
                    )
                }
                Given::Constant(constant) => {
                    let (extent, checked) =
                        (&self.names.constants[constant], self.unwrap(code!(#name.check_countable())));
                    let given = self.give(label, span, &code!(#extent), code!(("#[extent]", NO_AXIS)), seen);
                    code!(#given let #name = #checked;)
                }
            }
        };
        self.statement.extents.given.iter().map(give).collect()
    }

    /// The extents that follow from those of the arrays, and the checks on all. `named` stands for a new array's type.
    pub(crate) fn infer_extents(&self, named: Option<&Ident>, seen: &mut Seen) -> TokenStream {
        let (statement, labels) = (self.statement, &self.names.labels);
        let named_extent = |label: Label| {
            let axis = statement.left.iter().position(|axis| matches!(axis, Axis::Label(own, _) if *own == label));
            named.zip(axis).map(|(named, axis)| code!(#named.fixed_extent(#axis)))
        };
        let mut code = TokenStream::new();
        for rule in &statement.extents.rules {
            let (label, extent, site) = match rule {
                Rule::Equal(from, to, source) => {
                    let from = &labels[from.0];
                    (*to, code!(#from.typed_extent()), code!((#source, NO_AXIS)))
                }
                Rule::Quotient(label, site) => {
                    let known = self
                        .extents_of(statement.axes(site.0)[site.1].labels().into_iter().filter(|other| other != label));
                    let (axis, site) = self.axis(*site);
                    (*label, self.unwrap(code!(group_extent(#axis, #known, true, &#site))), site)
                }
                Rule::Part(label, site) => {
                    let (axis, site) = self.axis(*site);
                    let part = Ident::new("axis", at(statement.labels[label.0].span));
                    (*label, quote_spanned!(part.span()=> { let #part = #axis; part_of(#part) }), site)
                }
                Rule::Bounded(label, sites) => {
                    let (bounds, text) = (self.bounds(*label, sites), statement.labels[label.0].text());
                    let named = named_extent(*label).unwrap_or(code!(::core::option::Option::None));
                    (*label, self.unwrap(code!(#bounds.extent(#named, #text))), code!(("its bounds", NO_AXIS)))
                }
                Rule::Whole(label, site) => {
                    let (axis, site) = self.axis(*site);
                    (
                        *label,
                        named_extent(*label)
                            .map_or(axis.clone(), |named| code!(#named.unwrap_or(label::<0, _>(#axis).extent()))),
                        site,
                    )
                }
            };
            code.extend(self.give(label, statement.labels[label.0].span, &extent, site, seen));
        }
        code.extend((0..statement.operands.len()).map(|index| self.mark_parts(Array::Operand(index))));
        let exists = matches!(statement.target, Target::Existing(..)) && !statement.overlaps();
        code.extend(
            (0..statement.operands.len())
                .map(Array::Operand)
                .chain(exists.then_some(Array::Destination))
                .map(|array| self.check_groups(array)),
        );
        for (label, sites) in &statement.extents.interior {
            let (name, first, bounds) = (&labels[label.0], self.interior_start(*label), self.bounds(*label, sites));
            code.extend(code!(let (#first, #name) = interior(#name, #bounds);));
        }
        let filled = statement.extents.filled.iter().map(|(label, reduction)| {
            let (name, reduction, text) = (&labels[label.0], reduction.name(), statement.labels[label.0].text());
            code!(#name.check_filled(&(#reduction, #text)))
        });
        let square = statement.extents.square.iter().map(|(function, sides)| {
            let (name, sides) = (function.name(), self.sides(sides));
            code!(#sides.check_square(#name, LIBRARY))
        });
        let checks = filled.chain(square).map(|check| self.unwrap(check));
        code!(#code #(#checks;)*)
    }

    /// Tells the labels in an operand's groups their axis, if they stand on another one too.
    fn mark_parts(&self, array: Array) -> TokenStream {
        let axes = || self.statement.operands.iter().flat_map(|operand| &operand.axes);
        let is_shared = |label: &Label| axes().filter(|axis| axis.labels().contains(label)).count() > 1;
        let groups = self.statement.axes(array).iter().enumerate().filter(|(_, axis)| matches!(axis, Axis::Group(_)));
        let parts = groups.flat_map(|(place, group)| group.labels().into_iter().map(move |label| (label, place)));
        let mark = |(label, place): (Label, usize)| {
            let (name, axis) = (&self.names.labels[label.0], self.axis((array, place)).0);
            code!(let #name = #name.in_group(#axis);)
        };
        parts.filter(|part| is_shared(&part.0)).map(mark).collect()
    }

    /// Checks that each group of an array covers its axis.
    pub(crate) fn check_groups(&self, array: Array) -> TokenStream {
        let groups = self.statement.axes(array).iter().enumerate().filter(|(_, axis)| matches!(axis, Axis::Group(_)));
        let checks = groups.map(|(place, group)| {
            let ((axis, site), extents) = (self.axis((array, place)), self.extents_of(group.labels()));
            self.unwrap(code!(group_extent(#axis, #extents, false, &#site)))
        });
        code!(#(#checks;)*)
    }

    fn bounds(&self, label: Label, sites: &[Site]) -> TokenStream {
        let within = sites.iter().map(|&site| {
            let axis = &self.statement.axes(site.0)[site.1];
            let Axis::Affine(_, affine) = axis else { unreachable!("only an affine index bounds a label") };
            let others = axis.labels().into_iter().filter(|&other| other != label).map(|other| {
                let (step, name) = (self.coefficient(affine, Some(other)), &self.names.labels[other.0]);
                code!((#step, #name.extent()))
            });
            let (extent, first, step) =
                (self.axis(site).0, self.coefficient(affine, None), self.coefficient(affine, Some(label)));
            code!(.within(#extent, #first, #step, &[#(#others),*]))
        });
        code!(Bounds::NONE #(#within)*)
    }
}
