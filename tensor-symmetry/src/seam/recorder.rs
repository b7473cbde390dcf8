//! What `explain!` calls in place of the primitives: it joins the same terms, and plans them without running them.

use super::Symmetric;
use super::views::{Read, zero};
use crate::blocks::{Elements, Result, Total, float_of};
use crate::charge::Charge;
use crate::matrix::Split;
use crate::term::{Factor, Formula, FormulaInput, FormulaInputs, Notes, Sum, Term, Work};
use einsmith_plan::Explanation;
use einsmith_plan::description::{NamedLabel, Obstacle};
use einsmith_runtime::error::Checked;
use einsmith_runtime::executor::seam::{Algebra, Explain, Pair};
use einsmith_runtime::scalar::write::Finishing;
use einsmith_runtime::scalar::{FloatKind, Scalar};
use einsmith_runtime::typed::element::Element;
use einsmith_runtime::typed::label::AnyLabel;
use einsmith_runtime::typed::matrices::FunctionKind;
use einsmith_runtime::typed::shared::Input;
use einsmith_runtime::typed::steps::Weight;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::marker::PhantomData;

struct Noted {
    sum: RefCell<Sum>,
    labels: Vec<usize>,
}

/// Tensors go by the expansion's numbers.
pub struct Recorder<'a, Q> {
    work: Work<'a>,
    notes: RefCell<Notes>,
    tensors: BTreeMap<usize, Noted>,
    /// The number, the name and the value before of the destination, which is noted first.
    destination: Option<(usize, String, Option<Term>)>,
    float: FloatKind,
    zero: fn() -> Total,
    charge: PhantomData<Q>,
}

impl<'a, T: Scalar, Q: Charge> Explain<Element<T>> for Symmetric<'a, Q> {
    type Output = Recorder<'a, Q>;

    fn recorder(&self, _: Element<T>) -> Recorder<'a, Q> {
        let (work, notes, tensors) = (self.work(), RefCell::default(), BTreeMap::new());
        Recorder {
            work,
            notes,
            tensors,
            destination: None,
            float: float_of::<T>(),
            zero: zero::<Q>,
            charge: PhantomData,
        }
    }
}

impl<Q: Charge> Recorder<'_, Q> {
    fn work(&self) -> Work<'_> {
        Work { notes: Some(&self.notes), ..self.work }
    }

    fn add(&mut self, tensor: usize, labels: &[usize]) {
        self.tensors.insert(tensor, Noted { sum: RefCell::default(), labels: labels.to_vec() });
    }

    fn put(&mut self, tensor: usize, term: Result<Option<Term>>, accumulates: bool) {
        self.tensors[&tensor].sum.borrow_mut().put(term, accumulates);
    }

    fn term(&self, (tensor, is_conjugated): Input, is_computed: bool) -> Result<Option<Term>> {
        let mut term = self.work().single(&self.tensors[&tensor].sum, &self.tensors[&tensor].labels, is_computed)?;
        term.iter_mut().filter(|_| is_conjugated).for_each(Term::conjugate);
        Ok(term)
    }

    pub fn label<L: AnyLabel>(&mut self, name: &str, label: L) {
        self.notes.get_mut().description.labels.push(NamedLabel { name: name.into(), extent: label.get() });
    }

    pub fn view(&mut self, tensor: usize, name: &str, view: &impl Read<Q>) {
        let mut term = view.term(&self.work, true);
        let labels = Vec::from_iter(term.iter().flatten().flat_map(|term| term.factors[0].labels()).copied());
        self.add(tensor, &labels);
        if self.destination.is_some() {
            return self.put(tensor, term, false);
        }
        term.iter_mut().flatten().for_each(|term| term.factors[0].is_twisted = false);
        self.destination = Some((tensor, name.to_owned(), term.unwrap_or_default()));
    }

    pub fn new_array(&mut self, tensor: usize, name: &str, labels: &[usize], _: bool) {
        self.add(tensor, labels);
        if self.destination.is_some() {
            return self.put(
                tensor,
                Factor::number((self.zero)(), self.float.with_parts(false), 1.0.into()).map(|one| Some(one.into())),
                false,
            );
        }
        self.destination = Some((tensor, name.to_owned(), None));
    }

    pub fn temporary(&mut self, tensor: usize, labels: &[usize], _: u16, _: &[usize]) {
        self.add(tensor, labels);
    }

    pub fn zeros<Like>(&mut self, tensor: usize, labels: &[usize], _: u16, _: Like) {
        self.add(tensor, labels);
    }

    pub fn temporary_like<Like>(&mut self, tensor: usize, labels: &[usize], _: u16, _: Like) {
        self.add(tensor, labels);
    }

    /// What a step that replaces `tensor` would read of it.
    fn old(&self, tensor: usize) -> Result<Option<Term>> {
        let before = self.destination.as_ref().filter(|own| own.0 == tensor).and_then(|own| own.2.clone());
        Ok(self.term((tensor, false), true)?.or(before))
    }

    pub fn step(&mut self, primitive: &str, result: usize, finishing: Finishing, inputs: &[Input], _: [&[usize]; 4]) {
        let terms =
            inputs.iter().map(|&input| if primitive == "update" { self.old(result) } else { self.term(input, false) });
        let term = terms.reduce(Term::product).unwrap_or(Ok(None));
        self.put(result, term, finishing.accumulates);
    }

    pub fn pairs(
        &mut self,
        result: usize,
        finishing: Finishing,
        inputs: &[Input],
        pairs: &[Pair],
        _: &[u16],
        _: usize,
    ) {
        let product = Term::of_pairs(&|place| self.term(inputs[place], false), inputs.len(), pairs);
        self.put(result, product, finishing.accumulates);
    }

    pub fn formula(
        &mut self,
        primitive: &'static str,
        result: usize,
        inputs: &[usize],
        _: [usize; 2],
        loops: &[usize],
        (_, algebra): (Weight, &'static Algebra),
    ) {
        let terms = self.fused(primitive, result, inputs, loops, algebra).unwrap_or_else(|error| vec![Err(error)]);
        for (place, term) in terms.into_iter().enumerate() {
            self.put(result, term, place > 0 || matches!(algebra, Algebra::Added(_)));
        }
    }

    fn fused(
        &self,
        primitive: &'static str,
        result: usize,
        inputs: &[usize],
        loops: &[usize],
        algebra: &'static Algebra,
    ) -> Result<Vec<Result<Option<Term>>>> {
        let terms = inputs.iter().map(|&input| self.term((input, false), true).map(FormulaInput::from));
        let (work, kept) = (self.work(), &self.tensors[&result].labels);
        let mut inputs = terms.collect::<Result<FormulaInputs>>()?;
        let kinds = [FunctionKind::Determinant, FunctionKind::Inverse, FunctionKind::Exponential];
        if let Some(kind) = kinds.into_iter().find(|kind| kind.name() == primitive) {
            let (rows, columns) = loops.split_at(loops.len() / 2);
            return Ok(vec![work.function(kind, inputs, Split(rows, columns), self.float.is_complex())]);
        }
        if let ("svd" | "qr" | "eigh", [FormulaInput::Tensor(Some(argument))]) = (primitive, &inputs[..]) {
            let argument = work.temporary(&[argument.clone().into()], loops)?;
            self.notes.borrow_mut().pass(primitive, [&argument].into_iter(), &argument);
            return Ok(vec![Ok(None)]);
        }
        inputs.push(if algebra.reads_old() { self.old(result)? } else { None }.into());
        let (kernel, mut terms) = (&|_: &[&Elements], _| Ok(Elements::empty(self.float)), Vec::new());
        let formula = Formula { algebra, inputs, kept, float: self.float, zero: self.zero, kernel, probe: None };
        if loops.len() > kept.len() {
            return Ok(vec![work.formula(&formula)]);
        }
        work.map(&formula, &mut |term, _| terms.push(term));
        Ok(terms)
    }

    pub fn blocks<Chain>(&mut self, _: usize, _: Chain, _: &[usize], _: &[&[usize]], steps: impl FnOnce(&mut Self)) {
        steps(self);
    }

    /// A plan needs no advice on its order.
    pub fn product(
        &mut self,
        _: &[&[usize]],
        _: &[usize],
        _: impl IntoIterator<Item = (usize, usize)>,
        _: &[Obstacle],
    ) {
    }

    pub fn enter<X>(&mut self, _: X) {}

    pub fn by_library(&mut self) {}

    #[track_caller]
    pub fn finish(self) -> Explanation {
        let (tensor, name, before) = self.destination.as_ref().expect("it is noted first");
        let Noted { sum, labels } = &self.tensors[tensor];
        let terms = sum.borrow().0.clone();
        Checked(
            terms.and_then(|terms| self.work().rehearse(&terms, labels, before.as_ref().map(|own| &own.factors[0]))),
        )
        .or_panic();
        self.notes.borrow_mut().name_result(name);
        self.notes.take().description.explain()
    }
}
