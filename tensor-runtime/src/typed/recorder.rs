//! What `explain!` calls in place of the primitives: it notes each step, and runs none.

use super::blocks::{BlockSizer, Census, Chain};
use super::formula::indexed::Indexed;
use super::formula::lookup::Gathers;
use super::formula::route::{Weight, may_tile, most_plain_points};
use super::formula::walk::{Input as FormulaInput, Walk, fits_tiles};
use super::rows::{Input, Row, rows};
use super::{Dense, Like, inline};
use crate::array::shape::Dim;
use crate::cpu::backend::{Backend, Kind, Native};
use crate::cpu::map::MAX_STREAMS;
use crate::cpu::tuning::TUNING;
use crate::cpu::{Axis, Loops, Mode, Primitive};
use crate::executor::binding::{Layout, gather};
use crate::executor::calls;
use crate::executor::seam::{Algebra, Explain, Pair};
use crate::scalar::form::{Form, FormKind, Plain, Real};
use crate::scalar::write::Finishing;
use crate::scalar::{FloatKind, Scalar};
use crate::typed::element::Element;
use crate::typed::label::{AnyLabel, Labels, Tag};
use crate::typed::view::View;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;
use einsmith_plan::description::{Call, Description, NamedLabel, NamedTensor, Obstacle, Product};
use einsmith_plan::{Explanation, Label};

/// The steps so far of a statement on the back end `E`.
///
/// Labels are noted in the order of their numbers, and tensors go by the expansion's numbers.
pub struct Recorder<E> {
    plan: Description,
    tags: Vec<Tag>,
    tensors: BTreeMap<usize, Noted>,
    /// The size of the largest temporary in each slot.
    slots: BTreeMap<u16, usize>,
    temporaries: usize,
    kernel_bytes: usize,
    /// The label that steps see a block of, and that block's extent.
    block: Option<(usize, usize)>,
    element: ElementType,
    backend: PhantomData<E>,
}

type GroupTest = fn(&[&[Tag]; 4]) -> bool;

/// What routes and sizes depend on in an element type.
struct ElementType {
    bytes: usize,
    real_bytes: usize,
    float: Option<FloatKind>,
    copied_as: Option<FloatKind>,
    tiles: bool,
    /// [`inline::suits_vectors`] for three real arrays, for none, and for a mixture.
    suits_vectors: [GroupTest; 3],
}

impl ElementType {
    fn of<T: Scalar>() -> Self {
        Self {
            bytes: size_of::<T>(),
            real_bytes: size_of::<T::Real>(),
            float: T::NATIVE.float(),
            copied_as: T::NATIVE.copied_as(),
            tiles: fits_tiles::<T>(),
            suits_vectors: [
                inline::suits_vectors::<T, Real, Real, Real, Native>,
                inline::suits_vectors::<T, Plain, Plain, Plain, Native>,
                inline::suits_vectors::<T, Real, Plain, Plain, Native>,
            ],
        }
    }
}

struct Noted {
    /// Its place in the description.
    place: usize,
    labels: Vec<usize>,
    dims: Vec<Dim>,
    is_real: bool,
    /// Whether a fused step on it may run as tiles.
    tiles: bool,
    /// The scratch that it takes, until a step accounts for it.
    new_bytes: usize,
}

impl Noted {
    fn layout(&self) -> Layout<'_> {
        Layout { labels: &self.labels, dims: &self.dims }
    }
}

impl<T: Scalar, E> Explain<Element<T>> for Dense<'_, E> {
    type Output = Recorder<E>;

    fn recorder(&self, _: Element<T>) -> Recorder<E> {
        Recorder {
            plan: Description::default(),
            tags: Vec::new(),
            tensors: BTreeMap::new(),
            slots: BTreeMap::new(),
            temporaries: 0,
            kernel_bytes: 0,
            block: None,
            element: ElementType::of::<T>(),
            backend: PhantomData,
        }
    }
}

impl<E: Backend> Recorder<E> {
    /// Notes the next label.
    pub fn label<L: AnyLabel>(&mut self, name: &str, label: L) {
        self.plan.labels.push(NamedLabel { name: name.into(), extent: label.get() });
        self.tags.push(L::TAG);
    }

    /// Notes an array that exists.
    pub fn view<X: Scalar, F: Form, L: Labels>(&mut self, tensor: usize, name: &str, view: &View<'_, X, F, L>) {
        self.note(tensor, name, L::IDS.to_vec(), view.layout().dims.to_vec(), F::IS_REAL);
        self.note_input(tensor, view);
    }

    /// The same under indices that no view stands for.
    pub fn indexed<X: Scalar, F: Form, L: Labels, G: Gathers, const EDGES: usize>(
        &mut self,
        tensor: usize,
        name: &str,
        array: &Indexed<'_, X, F, L, G, EDGES>,
    ) {
        self.note(tensor, name, L::IDS.to_vec(), array.layout().dims.to_vec(), F::IS_REAL);
        self.note_input(tensor, array);
    }

    fn note_input<I: FormulaInput>(&mut self, tensor: usize, _: &I) {
        self.tensors.entry(tensor).and_modify(|noted| noted.tiles = <I::Walk<()> as Walk<()>>::TILES);
    }

    /// Makes the steps that follow those of a part of the statement with this element type.
    pub fn enter<X: Scalar>(&mut self, _: Element<X>) {
        self.element = ElementType::of::<X>();
    }

    fn tags_of(&self, labels: &[usize]) -> Vec<Tag> {
        labels.iter().filter_map(|&label| self.tags.get(label).copied()).collect()
    }

    /// Notes a fused step over `loops`, which reads `inputs` and so many labels' values, and takes so many products.
    pub fn formula(
        &mut self,
        primitive: &'static str,
        result: usize,
        inputs: &[usize],
        [counters, products]: [usize; 2],
        loops: &[usize],
        (weight, _): (Weight, &Algebra),
    ) {
        let points = loops.iter().fold(1usize, |points, &label| points.saturating_mul(self.extent(label)));
        let tiles = inputs.iter().chain([&result]).all(|tensor| self.tensors[tensor].tiles)
            && inputs.len() + counters <= MAX_STREAMS
            && may_tile(&self.tags_of(loops), weight)
            && points > most_plain_points(weight);
        let is_short = |&label: &usize| self.extent(label).saturating_pow(2) < TUNING.fused_least_tile;
        let route = match (tiles, loops.iter().any(is_short)) {
            (false, _) => "inlined",
            (true, false) => "fused tiles",
            (true, true) => "fused tiles, or inlined where those are tiny",
        };
        let inputs: Vec<_> = inputs.iter().map(|&input| (input, false)).collect();
        self.push(primitive, result, &inputs, (route.into(), 0));
        self.plan.steps.last_mut().expect("it has just been added").fused_products = Some(products);
    }

    /// Notes that the last step goes to the feature `linalg`, whose methods depend on the elements.
    pub fn by_library(&mut self) {
        let step = self.plan.steps.last_mut().expect("a step has been noted");
        step.route = "linalg, whose work and scratch are not counted".into();
    }

    /// Notes that steps add to `tensor` through indices that may name an element twice.
    pub fn scattered(&mut self, tensor: usize) {
        self.tensors.entry(tensor).and_modify(|noted| noted.tiles = false);
    }

    /// Notes a row-major array that the statement would make, and returns its size.
    pub fn new_array(&mut self, tensor: usize, name: &str, labels: &[usize], is_real: bool) -> usize {
        let mut len = 1usize;
        let mut dims = alloc::vec![Dim { extent: 0, stride: 0 }; labels.len()];
        for (dim, &label) in dims.iter_mut().zip(labels).rev() {
            *dim = Dim { extent: self.extent(label), stride: len as isize };
            len = len.saturating_mul(dim.extent);
        }
        self.note(tensor, name, labels.to_vec(), dims, is_real);
        len.saturating_mul(if is_real { self.element.real_bytes } else { self.element.bytes })
    }

    /// Notes a temporary that holds the product of `inputs`.
    pub fn temporary(&mut self, tensor: usize, labels: &[usize], slot: u16, inputs: &[usize]) {
        let is_real = inputs.iter().all(|input| self.tensors[input].is_real);
        self.place(tensor, labels, slot, is_real);
    }

    /// Notes a temporary of zeros in the form `F`.
    pub fn zeros<T, F: Form>(&mut self, tensor: usize, labels: &[usize], slot: u16, _: Like<T, F>) {
        self.place(tensor, labels, slot, F::IS_REAL);
        self.step("zeros", tensor, Finishing::default(), &[], [&[], labels, &[], &[]]);
    }

    /// Notes a temporary in the form `F`, which the next step fills.
    pub fn temporary_like<T: Scalar, F: Form>(&mut self, tensor: usize, labels: &[usize], slot: u16, _: Like<T, F>) {
        let outer = core::mem::replace(&mut self.element, ElementType::of::<T>());
        self.place(tensor, labels, slot, F::IS_REAL);
        self.element = outer;
    }

    fn place(&mut self, tensor: usize, labels: &[usize], slot: u16, is_real: bool) {
        self.temporaries += 1;
        let bytes = self.new_array(tensor, &alloc::format!("t{}", self.temporaries), labels, is_real);
        self.tensors.entry(tensor).and_modify(|noted| noted.new_bytes = bytes);
        let held = self.slots.entry(slot).or_default();
        *held = bytes.max(*held);
    }

    fn note(&mut self, tensor: usize, name: &str, labels: Vec<usize>, dims: Vec<Dim>, is_real: bool) {
        let named = labels.iter().copied().filter(|&label| label < self.tags.len()).map(Label).collect();
        self.tensors.insert(
            tensor,
            Noted { place: self.plan.tensors.len(), labels, dims, is_real, tiles: self.element.tiles, new_bytes: 0 },
        );
        self.plan.tensors.push(NamedTensor { name: name.into(), labels: named });
    }

    fn extent(&self, label: usize) -> usize {
        self.block.filter(|block| block.0 == label).map_or(self.plan.labels[label].extent, |block| block.1)
    }

    /// Notes a typed call, with its batch, M, N and K labels.
    pub fn step(
        &mut self,
        primitive: &'static str,
        result: usize,
        finishing: Finishing,
        inputs: &[Input],
        groups: [&[usize]; 4],
    ) {
        let tags = groups.map(|labels| labels.iter().map(|&label| self.tags[label]).collect::<Vec<_>>());
        let groups = tags.each_ref().map(Vec::as_slice);
        let route = match inline::takes(&groups) {
            true if self.leaves_inlined_loops(&groups, result, inputs) => {
                let (name, bytes) = self.route(result, finishing, inputs);
                (name + ", or inlined where few are left", bytes)
            }
            true => ("inlined".into(), 0),
            false => self.route(result, finishing, inputs),
        };
        self.push(primitive, result, inputs, route);
    }

    /// Notes the rows of a table, with the slots that they number. Their temporaries count from `spare`.
    pub fn pairs(
        &mut self,
        result: usize,
        finishing: Finishing,
        inputs: &[Input],
        pairs: &[Pair],
        slots: &[u16],
        spare: usize,
    ) {
        for Row { inputs, result, temporary, finishing } in rows(result, finishing, inputs, pairs, spare) {
            if let Some((slot, labels)) = temporary {
                self.temporary(result, labels, slots[slot], &inputs.map(|input| input.0));
            }
            self.push("gemm", result, &inputs, self.route(result, finishing, &inputs));
        }
    }

    fn push(
        &mut self,
        primitive: &'static str,
        result: usize,
        inputs: &[Input],
        (route, kernel_bytes): (String, usize),
    ) {
        self.kernel_bytes = self.kernel_bytes.max(kernel_bytes);
        let inputs = inputs.iter().map(|input| self.tensors[&input.0].place).collect();
        let result = self.tensors.get_mut(&result).expect("a tensor is noted before its steps");
        let scratch_bytes = core::mem::take(&mut result.new_bytes).saturating_add(kernel_bytes);
        self.plan.steps.push(Call {
            primitive,
            inputs,
            result: result.place,
            fused_products: None,
            multiplications: None,
            route,
            scratch_bytes,
        });
    }

    /// Whether a step that could be inlined is a batch so long that it calls the kernels.
    fn leaves_inlined_loops(&self, groups: &[&[Tag]; 4], result: usize, inputs: &[Input]) -> bool {
        let &[(a, _), (b, _)] = inputs else { return false };
        let suits = self.element.suits_vectors[match [a, b, result].map(|tensor| self.tensors[&tensor].is_real) {
            [true, true, true] => 0,
            [false, false, false] => 1,
            _ => 2,
        }];
        let suits = E::KIND == Kind::Native && suits(groups);
        let pays = |arrays: &[Layout<'_>; 3]| {
            let axes =
                gather(arrays, &mut Loops::new()).each().map(|group| group.first().copied().unwrap_or(Axis::UNIT));
            inline::pays_for_call(axes, self.element.bytes)
        };
        suits && self.with_layouts(result, inputs, pays) == Some(true)
    }

    /// The name of the route that the library takes, and its scratch bytes.
    fn route(&self, result: usize, finishing: Finishing, inputs: &[Input]) -> (String, usize) {
        let form = |input: Option<&Input>| match input
            .map(|&(tensor, conjugated)| (self.tensors[&tensor].is_real, conjugated))
        {
            Some((true, _)) => FormKind::Real,
            Some((false, true)) => FormKind::Conj,
            _ => FormKind::Plain,
        };
        let forms = [inputs.first(), inputs.get(1), Some(&(result, false))].map(form);
        let primitive = [Primitive::Zero, Primitive::Sum, Primitive::Product][inputs.len()];
        // Zeros are the same on every back end.
        let backend = if inputs.is_empty() { Kind::Native } else { E::KIND };
        let mode = Mode::new(self.element.float, backend, primitive, forms, finishing);
        let copied_as = self.element.copied_as.filter(|_| primitive == Primitive::Sum);
        self.with_layouts(result, inputs, |arrays| {
            let mode = mode.or_else(|| calls::copy_mode(copied_as, backend, finishing, arrays));
            (calls::route_name(mode, arrays), calls::scratch_bytes(mode, arrays))
        })
        .unwrap_or(("too large to run".into(), 0))
    }

    /// Lets `read` see a step's arrays, cut to the current block, unless one could not be addressed.
    fn with_layouts<V>(&self, result: usize, inputs: &[Input], read: impl FnOnce(&[Layout<'_>; 3]) -> V) -> Option<V> {
        let arrays = [inputs.first(), inputs.get(1), Some(&(result, false))].map(|input| {
            let Layout { labels, dims } = input.map_or(Layout::NONE, |input| self.tensors[&input.0].layout());
            let cut = |(&label, &dim): (&usize, &Dim)| match self.block {
                Some((blocked, extent)) if blocked == label => Dim { extent, ..dim },
                _ => dim,
            };
            (labels, labels.iter().zip(dims).map(cut).collect::<Vec<_>>())
        });
        let bytes =
            |dims: &[Dim]| dims.iter().fold(self.element.bytes, |len, dim| len.saturating_mul(dim.extent.max(1)));
        let is_addressable = arrays.iter().all(|(_, dims)| bytes(dims) <= isize::MAX as usize);
        is_addressable.then(|| read(&arrays.each_ref().map(|(labels, dims)| Layout { labels, dims })))
    }

    /// Notes the steps that run on blocks of `label` in the arrays `tensors`, the result first.
    /// Each block makes temporaries with the labels `planned`.
    pub fn blocks(
        &mut self,
        label: usize,
        chain: Chain,
        tensors: &[usize],
        planned: &[&[usize]],
        steps: impl FnOnce(&mut Self),
    ) {
        let mut sizer = BlockSizer::default();
        for tensor in tensors {
            sizer.add(label, self.tensors[tensor].layout());
        }
        for &labels in planned {
            let dims: Vec<_> = labels.iter().map(|&label| Dim { extent: self.extent(label), stride: 0 }).collect();
            sizer.add(label, Layout { labels, dims: &dims });
        }
        let arrays = tensors[1..].iter().map(|tensor| &self.tensors[tensor].labels[..]).chain(planned.iter().copied());
        let census = arrays.fold(Census::NONE, |census, labels| census.and(Census::of(&self.tags_of(labels), label)));
        let len = sizer.block_len(self.element.bytes, &census.within(chain));
        self.block = self.tags[label].fixed.is_none().then(|| (label, len.min(self.extent(label))));
        steps(self);
        self.block = None;
    }

    /// Notes the order of a product, so that the plan can tell of a cheaper one.
    pub fn product(
        &mut self,
        inputs: &[&[usize]],
        output: &[usize],
        pairs: impl IntoIterator<Item = (usize, usize)>,
        obstacles: &[Obstacle],
    ) {
        self.plan.products.push(Product::numbered(inputs, output, pairs.into_iter().collect(), obstacles));
    }

    /// The plan.
    pub fn finish(mut self) -> Explanation {
        self.plan.scratch_bytes = self.slots.into_values().fold(self.kernel_bytes, usize::saturating_add);
        self.plan.explain()
    }
}
