//! What users add to a tape themselves: a rule, or a closure to compute again.

use super::gradients::Adjoints;
use super::vars::AnyLink;
use super::{Tape, Value, Var, Vars};
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;

fn links(vars: &impl Vars) -> Vec<Box<dyn AnyLink>> {
    let mut links = Vec::new();
    vars.list_links(&mut links);
    links
}

impl Tape {
    /// Whether any of `vars` depends on a variable. Panics if one is on another tape.
    #[track_caller]
    fn any_varies(&self, vars: &impl Vars) -> bool {
        let (mut varies, mut is_own, unused) = (false, true, Tape::new().place(false));
        vars.moved(&mut |place| {
            (varies, is_own) = (varies || place.varies, is_own && Rc::ptr_eq(&place.tape, &self.identity));
            unused.clone()
        });
        assert!(is_own, "this `Var` belongs to another tape");
        varies
    }

    /// A `value` that you have computed from `inputs`, and the `rule` that differentiates it.
    ///
    /// The rule takes the gradient with respect to `value`, and returns one for each input.
    ///
    /// # Panics
    ///
    /// If an input belongs to another tape. The backward pass panics if a gradient lacks its input's extents.
    #[track_caller]
    pub fn custom<I: Vars, A: Value>(&self, inputs: &I, value: A, rule: impl Fn(&A) -> I::Values + 'static) -> Var<A> {
        let result = self.result(value, self.any_varies(inputs));
        let (link, inputs) = (result.own_link(), links(inputs));
        if link.varies() {
            self.record(move |adjoints| {
                let (Some(adjoint), mut parts) = (adjoints.take(&link), Vec::new()) else { return };
                I::list_values(rule(&adjoint), &mut parts);
                assert!(parts.len() == inputs.len(), "a rule must return one gradient for each input");
                inputs.iter().zip(parts).for_each(|(input, part)| input.add_to_adjoint(adjoints, &*part));
            });
        }
        result
    }

    /// The results of `compute`, of which the tape keeps only the `inputs`. The backward pass computes them again.
    ///
    /// `compute` gets a tape of its own, and the inputs on that. It must give the same results each time.
    ///
    /// # Panics
    ///
    /// If an input belongs to another tape, or `compute` uses or returns a `Var` that is not on the tape it gets.
    #[track_caller]
    pub fn checkpoint<I: Vars, O: Vars>(&self, inputs: &I, compute: impl Fn(&Tape, &I) -> O + 'static) -> O {
        let (varies, inner) = (self.any_varies(inputs), Tape::new());
        let outputs = compute(&inner, &inputs.moved(&mut |_| inner.place(false)));
        inner.any_varies(&outputs);
        let outputs = outputs.moved(&mut |_| self.place(varies));
        if !varies {
            return outputs;
        }
        let (outer_inputs, outer_outputs) = (links(inputs), links(&outputs));
        // A handle to the originals would keep their adjoints.
        let inputs = inputs.moved(&mut |place| inner.place(place.varies));
        self.record(move |adjoints| {
            let seeds: Vec<_> = outer_outputs.iter().map(|output| output.take_adjoint(adjoints)).collect();
            if seeds.iter().all(Option::is_none) {
                return;
            }
            let inner = Tape::new();
            let inputs = inputs.moved(&mut |place| inner.place(place.varies));
            let outputs = compute(&inner, &inputs);
            inner.any_varies(&outputs);
            let (outputs, mut own) = (links(&outputs), Adjoints::new(inner.count.get()));
            assert!(outputs.len() == seeds.len(), "a checkpoint must give the same results each time");
            for (output, seed) in outputs.iter().zip(seeds) {
                seed.into_iter().for_each(|seed| output.add_to_adjoint(&mut own, &*seed));
            }
            inner.run_backward(&mut own);
            for (outer, input) in outer_inputs.iter().zip(links(&inputs)) {
                input.take_adjoint(&mut own).into_iter().for_each(|part| outer.add_to_adjoint(adjoints, &*part));
            }
        });
        outputs
    }
}
