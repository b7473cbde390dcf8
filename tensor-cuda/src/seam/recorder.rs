//! What `explain!` calls in place of the primitives: it gathers the same steps, and plans them without running them.

use super::views::Read;
use super::{Cuda, element};
use crate::plan::Schedule;
use crate::program::{Body, Loop, Reduction, Type, Value};
use crate::queue::{Formula, Output, Place, Queue, common_type};
use einsmith_plan::description::{Call, Description, NamedLabel, NamedTensor, Obstacle, Product};
use einsmith_plan::{Explanation, Label};
use einsmith_runtime::error::Checked;
use einsmith_runtime::executor::seam::{Explain, Pair};
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::scalar::form::Form;
use einsmith_runtime::scalar::write::Finishing;
use einsmith_runtime::typed::element::Element;
use einsmith_runtime::typed::label::AnyLabel;
use einsmith_runtime::typed::matrices::FunctionKind;
use einsmith_runtime::typed::shared::{Input, Like, Row, rows};
use std::collections::BTreeMap;
use std::ops::Range;

/// Tensors go by the expansion's numbers.
pub struct Recorder {
    plan: Description,
    queue: Queue,
    /// Each with its place in the description.
    tensors: BTreeMap<usize, (Place<'static>, usize)>,
    /// For each call of the description, its steps in the queue.
    steps: Vec<Range<usize>>,
    element: Type,
}

impl<T: Scalar> Explain<Element<T>> for Cuda {
    type Output = Recorder;

    fn recorder(&self, _: Element<T>) -> Recorder {
        Recorder {
            plan: Description::default(),
            queue: Queue::new(None),
            tensors: BTreeMap::new(),
            steps: Vec::new(),
            element: element::<T>(),
        }
    }
}

impl Recorder {
    fn loops(&self, labels: &[usize]) -> Vec<Loop> {
        labels.iter().map(|&label| Loop { label, extent: self.plan.labels[label].extent }).collect()
    }

    fn note(&mut self, tensor: usize, name: &str, place: Place<'static>) {
        let labels =
            place.axes.iter().filter(|axis| axis.0 < self.plan.labels.len()).map(|axis| Label(axis.0)).collect();
        self.tensors.insert(tensor, (place, self.plan.tensors.len()));
        self.plan.tensors.push(NamedTensor { name: name.into(), labels });
    }

    fn note_temporary(&mut self, tensor: usize, labels: &[usize], element: Type) {
        let place = self.queue.temporary(self.loops(labels), element);
        self.note(tensor, &format!("t{}", self.queue.program.temporaries.len()), place);
    }

    fn places(&self, inputs: &[Input]) -> Vec<Place<'static>> {
        inputs.iter().map(|input| self.tensors[&input.0].0.clone().conjugated(input.1)).collect()
    }

    /// Notes a call, whose steps `add` puts in the queue.
    fn call(
        &mut self,
        primitive: &'static str,
        result: usize,
        inputs: &[Input],
        add: impl FnOnce(&mut Queue, &Place<'_>, &[Place<'_>]),
    ) {
        let (first, places, (output, result)) =
            (self.queue.program.steps.len(), self.places(inputs), &self.tensors[&result]);
        add(&mut self.queue, output, &places);
        self.steps.push(first..self.queue.program.steps.len());
        let (inputs, route) = (inputs.iter().map(|input| self.tensors[&input.0].1).collect(), String::new());
        self.plan.steps.push(Call {
            primitive,
            inputs,
            result: *result,
            fused_products: None,
            multiplications: None,
            route,
            scratch_bytes: 0,
        });
    }

    pub fn label<L: AnyLabel>(&mut self, name: &str, label: L) {
        self.plan.labels.push(NamedLabel { name: name.into(), extent: label.get() });
    }

    pub fn view(&mut self, tensor: usize, name: &str, view: &impl Read) {
        self.note(tensor, name, view.place().absent());
    }

    pub fn indexed(&mut self, tensor: usize, name: &str, view: &impl Read) {
        self.view(tensor, name, view);
    }

    pub fn scattered(&mut self, _: usize) {}

    pub fn enter<X: Scalar>(&mut self, _: Element<X>) {
        self.element = element::<X>();
    }

    pub fn new_array(&mut self, tensor: usize, name: &str, labels: &[usize], _: bool) {
        self.note(tensor, name, Queue::new(None).temporary(self.loops(labels), self.element).absent());
    }

    pub fn temporary(&mut self, tensor: usize, labels: &[usize], _: u16, inputs: &[usize]) {
        let inputs = Vec::from_iter(inputs.iter().map(|&input| (input, false)));
        self.note_temporary(tensor, labels, common_type(&self.places(&inputs)));
    }

    pub fn temporary_like<T: Scalar, F: Form>(&mut self, tensor: usize, labels: &[usize], _: u16, _: Like<T, F>) {
        self.note_temporary(tensor, labels, element::<F::Stored<T>>());
    }

    pub fn zeros<T: Scalar, F: Form>(&mut self, tensor: usize, labels: &[usize], slot: u16, like: Like<T, F>) {
        self.temporary_like(tensor, labels, slot, like);
        self.step("zeros", tensor, Finishing::default(), &[], [&[]; 4]);
    }

    pub fn step(
        &mut self,
        primitive: &'static str,
        result: usize,
        Finishing { accumulates, .. }: Finishing,
        inputs: &[Input],
        _: [&[usize]; 4],
    ) {
        self.call(primitive, result, inputs, |queue, place, inputs| {
            let zero = [Place::value(Value(place.element, [0; 2]))];
            queue.product(Output { place, accumulates }, if inputs.is_empty() { &zero } else { inputs }, None);
        });
    }

    pub fn pairs(
        &mut self,
        result: usize,
        finishing: Finishing,
        inputs: &[Input],
        pairs: &[Pair],
        _: &[u16],
        spare: usize,
    ) {
        for Row { inputs, result, temporary, finishing } in rows(result, finishing, inputs, pairs, spare) {
            if let Some((_, labels)) = temporary {
                self.temporary(result, labels, 0, &inputs.map(|input| input.0));
            }
            self.step("gemm", result, finishing, &inputs, [&[]; 4]);
        }
    }

    pub fn formula<Outline>(
        &mut self,
        primitive: &'static str,
        result: usize,
        inputs: &[usize],
        [_, products]: [usize; 2],
        loops: &[usize],
        _: Outline,
    ) {
        let (loops, inputs, element) =
            (self.loops(loops), Vec::from_iter(inputs.iter().map(|&input| (input, false))), self.element);
        let kind = [FunctionKind::Determinant, FunctionKind::Inverse, FunctionKind::Exponential]
            .into_iter()
            .find(|kind| kind.name() == primitive);
        let reduction = match primitive {
            "map" => Reduction::Replace,
            "argmax" | "argmin" => Reduction::Position { is_max: true },
            _ => Reduction::Sum,
        };
        self.call(primitive, result, &inputs, |queue, place, inputs| match kind {
            Some(kind) => queue.matrices(kind, Output::over(place), &loops, inputs),
            None => queue.add(
                Output::over(place),
                Formula { loops: &loops, inputs, body: Body::Text("".into()), reduction, element, scale: None },
            ),
        });
        self.plan.steps.last_mut().expect("it has just been added").fused_products = Some(products);
    }

    pub fn by_library(&mut self) {
        self.queue.noting::<()>(Err(einsmith_runtime::error::worded(
            "factorisations and large matrix functions do not run on a GPU",
        )));
    }

    pub fn blocks<Chain>(
        &mut self,
        label: usize,
        _: Chain,
        _: &[usize],
        _: &[&[usize]],
        steps: impl FnOnce(&mut Self),
    ) {
        let start = self.queue.mark();
        steps(self);
        self.queue.end_batch(start, label);
    }

    pub fn product(
        &mut self,
        inputs: &[&[usize]],
        output: &[usize],
        pairs: impl IntoIterator<Item = (usize, usize)>,
        obstacles: &[Obstacle],
    ) {
        self.plan.products.push(Product::numbered(inputs, output, pairs.into_iter().collect(), obstacles));
    }

    #[track_caller]
    pub fn finish(mut self) -> Explanation {
        let schedule = Checked(self.queue.described().and_then(|program| Schedule::new(&program))).or_panic();
        for (call, steps) in self.plan.steps.iter_mut().zip(self.steps) {
            let routes = &schedule.routes[steps];
            call.route = routes.last().map_or("nothing", |route| route.0).into();
            call.scratch_bytes = routes.iter().map(|route| route.1).fold(0, usize::saturating_add);
        }
        self.plan.scratch_bytes = schedule.bytes;
        self.plan.explain()
    }
}
