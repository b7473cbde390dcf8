//! What `explain!` calls in place of the primitives: it notes each step, and runs none.

use super::blocks::Footprint;
use super::groups::SUMMED;
use super::{Like, Resources, inline};
use crate::array::shape::Dim;
use crate::cpu;
use crate::cpu::backend::Backend;
use crate::executor::binding::Loops;
use crate::executor::signature::Tag;
use crate::scalar::Scalar;
use crate::scalar::form::{Form, Plain, Real};
use crate::typed::element::Element;
use crate::typed::label::{AnyLabel, Labels};
use crate::typed::view::{Layout, View};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::marker::PhantomData;
use einsmith_plan::description::{Call, Description, NamedLabel, NamedTensor, Obstacle, Product};
use einsmith_plan::{Explanation, Label, Network, Order};

/// The steps so far of a statement of type `T` on the back end `E`.
///
/// Labels are noted in the order of their numbers, and tensors go by the expansion's numbers.
pub struct Recorder<T, E> {
    plan: Description,
    tags: Vec<Tag>,
    tensors: BTreeMap<usize, Noted>,
    /// The size of the largest temporary in each slot.
    slots: BTreeMap<u16, usize>,
    temporaries: usize,
    kernel_bytes: usize,
    /// The label that steps see a block of, and that block's extent.
    block: Option<(usize, usize)>,
    types: PhantomData<(T, E)>,
}

struct Noted {
    /// Its place in the description.
    place: usize,
    tags: Vec<Tag>,
    dims: Vec<Dim>,
    is_real: bool,
    /// The scratch that it takes, until a step accounts for it.
    new_bytes: usize,
}

impl Noted {
    fn layout(&self) -> Layout<'_> {
        Layout { tags: &self.tags, dims: &self.dims }
    }
}

/// A recorder with no step yet.
pub fn recorder<T: Scalar, E: Backend>(_: Element<T>, _: &Resources<'_, E>) -> Recorder<T, E> {
    Recorder {
        plan: Description::default(),
        tags: Vec::new(),
        tensors: BTreeMap::new(),
        slots: BTreeMap::new(),
        temporaries: 0,
        kernel_bytes: 0,
        block: None,
        types: PhantomData,
    }
}

impl<T: Scalar, E: Backend> Recorder<T, E> {
    /// Notes the next label.
    pub fn label<L: AnyLabel>(&mut self, name: &str, label: L) {
        self.plan.labels.push(NamedLabel { name: name.into(), extent: label.get() });
        self.tags.push(L::TAG);
    }

    /// Notes an array that exists.
    pub fn view<F: Form, L: Labels>(&mut self, tensor: usize, name: &str, view: &View<'_, T, F, L>) {
        self.note(tensor, name, L::TAGS.to_vec(), view.layout().dims.to_vec(), F::IS_REAL);
    }

    /// Notes a row-major array that the statement would make, and returns its size.
    pub fn new_array(&mut self, tensor: usize, name: &str, labels: &[usize], is_real: bool) -> usize {
        let mut len = 1usize;
        let mut dims = alloc::vec![Dim { extent: 0, stride: 0 }; labels.len()];
        for (dim, &label) in dims.iter_mut().zip(labels).rev() {
            *dim = Dim { extent: self.extent(label), stride: len as isize };
            len = len.saturating_mul(dim.extent);
        }
        self.note(tensor, name, labels.iter().map(|&label| self.tags[label]).collect(), dims, is_real);
        len.saturating_mul(if is_real { size_of::<T::Real>() } else { size_of::<T>() })
    }

    /// Notes a temporary that holds the product of `inputs`.
    pub fn temporary(&mut self, tensor: usize, labels: &[usize], slot: u16, inputs: &[usize]) {
        let is_real = inputs.iter().all(|input| self.tensors[input].is_real);
        self.place(tensor, labels, slot, is_real);
    }

    /// Notes a temporary of zeros in the form `F`.
    pub fn zeros<F: Form>(&mut self, tensor: usize, labels: &[usize], slot: u16, _: Like<T, F>) {
        self.place(tensor, labels, slot, F::IS_REAL);
        self.step("zeros", tensor, &[], [&[], labels, &[], &[]]);
    }

    fn place(&mut self, tensor: usize, labels: &[usize], slot: u16, is_real: bool) {
        self.temporaries += 1;
        let bytes = self.new_array(tensor, &alloc::format!("t{}", self.temporaries), labels, is_real);
        self.tensors.entry(tensor).and_modify(|noted| noted.new_bytes = bytes);
        let held = self.slots.entry(slot).or_default();
        *held = bytes.max(*held);
    }

    fn note(&mut self, tensor: usize, name: &str, tags: Vec<Tag>, dims: Vec<Dim>, is_real: bool) {
        let labels = tags.iter().filter(|tag| !tag.is_position()).map(|tag| Label(tag.id)).collect();
        self.tensors.insert(tensor, Noted { place: self.plan.tensors.len(), tags, dims, is_real, new_bytes: 0 });
        self.plan.tensors.push(NamedTensor { name: name.into(), labels });
    }

    fn extent(&self, label: usize) -> usize {
        self.block.filter(|block| block.0 == label).map_or(self.plan.labels[label].extent, |block| block.1)
    }

    /// Notes a step, with its batch, M, N and K labels.
    pub fn step(&mut self, primitive: &'static str, result: usize, inputs: &[usize], groups: [&[usize]; 4]) {
        let tags = groups.map(|labels| labels.iter().map(|&label| self.tags[label]).collect::<Vec<_>>());
        let groups = tags.each_ref().map(Vec::as_slice);
        let (route, kernel_bytes) = match *inputs {
            [a, b] if self.suits_vectors(&groups, [a, b, result]) => ("inlined, or tiny products in a row if many", 0),
            _ if inline::takes(&groups) => ("inlined", 0),
            [a, b] => self.route(&groups, [a, b, result]),
            _ if T::NATIVE.float().is_none() || E::KIND == crate::cpu::backend::Kind::Loops => ("loops", 0),
            [a] if a != result && groups[SUMMED].is_empty() => {
                let bytes = |bytes: usize, label: &Tag| bytes.saturating_mul(self.extent(label.id));
                ("streaming", cpu::permutation_scratch_bytes(groups[1].iter().fold(size_of::<T>(), bytes)))
            }
            _ => ("streaming", 0),
        };
        self.kernel_bytes = self.kernel_bytes.max(kernel_bytes);
        let inputs = inputs.iter().map(|input| self.tensors[input].place).collect();
        let result = self.tensors.get_mut(&result).expect("a tensor is noted before its steps");
        let scratch_bytes = core::mem::take(&mut result.new_bytes).saturating_add(kernel_bytes);
        self.plan.steps.push(Call { primitive, inputs, result: result.place, route, scratch_bytes });
    }

    fn suits_vectors(&self, groups: &[&[Tag]; 4], tensors: [usize; 3]) -> bool {
        match tensors.map(|tensor| self.tensors[&tensor].is_real) {
            [true, true, true] => inline::suits_vectors::<T::Real, Plain, Plain, Plain, E>(groups),
            [false, false, false] => inline::suits_vectors::<T, Plain, Plain, Plain, E>(groups),
            _ => inline::suits_vectors::<T, Real, Plain, Plain, E>(groups),
        }
    }

    fn route(&self, groups: &[&[Tag]; 4], tensors: [usize; 3]) -> (&'static str, usize) {
        let noted = tensors.map(|tensor| &self.tensors[&tensor]);
        let dims = noted.map(|noted| {
            let in_block = |(tag, &dim): (&Tag, &Dim)| {
                if tag.is_position() { dim } else { Dim { extent: self.extent(tag.id), ..dim } }
            };
            noted.tags.iter().zip(&noted.dims).map(in_block).collect::<Vec<_>>()
        });
        let len = |dims: &Vec<Dim>| dims.iter().fold(size_of::<T>(), |len, dim| len.saturating_mul(dim.extent.max(1)));
        if dims.iter().any(|dims| len(dims) > isize::MAX as usize) {
            return ("too large to run", 0);
        }
        let mut loops = Loops::UNINIT;
        let loops =
            loops.gather_from(groups, &[0, 1, 2].map(|array| Layout { tags: &noted[array].tags, dims: &dims[array] }));
        let (route, bytes) = match noted.map(|noted| noted.is_real) {
            [_, _, true] => cpu::route::<T::Real, Plain, Plain, E>(loops),
            [true, true, _] => cpu::route::<T, Real, Real, E>(loops),
            [true, false, _] => cpu::route::<T, Real, Plain, E>(loops),
            [false, true, _] => cpu::route::<T, Plain, Real, E>(loops),
            [false, false, _] => cpu::route::<T, Plain, Plain, E>(loops),
        };
        (route.name(), bytes)
    }

    /// Notes the steps that run on blocks of `label` in the arrays `tensors`, the result first.
    pub fn blocks(&mut self, label: usize, tensors: &[usize], steps: impl FnOnce(&mut Self)) {
        let mut footprint = Footprint::default();
        for tensor in tensors {
            footprint.add(label, self.tensors[tensor].layout());
        }
        let mut tags = tensors[1..].iter().flat_map(|tensor| &self.tensors[tensor].tags);
        let len = footprint.block_len(size_of::<T>(), tags.any(|tag| tag.fixed.is_some_and(|extent| extent > 1)));
        self.block = self.tags[label].fixed.is_none().then(|| (label, len.min(self.extent(label))));
        steps(self);
        self.block = None;
    }

    /// Notes the order of a product, so that the plan can tell of a cheaper one.
    pub fn product(&mut self, inputs: &[&[usize]], output: &[usize], pairs: &[(usize, usize)], obstacles: &[Obstacle]) {
        let labels = |numbers: &[usize]| numbers.iter().copied().map(Label).collect();
        let network = Network { inputs: inputs.iter().map(|input| labels(input)).collect(), output: labels(output) };
        self.plan.products.push(Product {
            network,
            order: Order { pairs: pairs.to_vec() },
            obstacles: obstacles.to_vec(),
        });
    }

    /// The plan.
    pub fn finish(mut self) -> Explanation {
        self.plan.scratch_bytes = self.slots.into_values().fold(self.kernel_bytes, usize::saturating_add);
        self.plan.explain()
    }
}
