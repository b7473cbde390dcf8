//! The steps of a network, with each array's place, labels and extents worked out.

mod gradients;

use super::labelling::{Labelling, Leg};
use crate::array::shape::Dim;
use crate::cpu::backend::Kind;
use crate::cpu::scratch::ALIGNMENT;
use crate::cpu::{Mode, Primitive};
use crate::error::network::NetworkFault as Fault;
use crate::executor::binding::Layout;
use crate::executor::calls;
use crate::scalar::form::FormKind;
use crate::scalar::write::Finishing;
use crate::scalar::{FloatKind, Scalar};
use alloc::{vec, vec::Vec};
use core::ops::Range;
use einsmith_plan::steps::{Arena, Contraction, Input, Output, Place, Source, TensorId, Tensors, Variable, Write};
use einsmith_plan::{Label, Network, Sliced};

/// What planning needs to know of an element type.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kernels {
    /// At least 1, so that counts of elements fit wherever counts of bytes do.
    pub element_bytes: usize,
    float: Option<FloatKind>,
    copied_as: Option<FloatKind>,
}

impl Kernels {
    pub fn of<T: Scalar>() -> Self {
        Self { element_bytes: size_of::<T>().max(1), float: T::NATIVE.float(), copied_as: T::NATIVE.copied_as() }
    }
}

/// Where an array lies.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the numbers are those of operands")]
pub enum Home {
    Operand(usize),
    Arena(Place),
    Result,
    /// The adjoint of the result.
    Seed,
    Gradient(usize),
}

/// An operand, a temporary or the result, without its sliced axes and those of extent 1.
#[derive(Clone, Debug)]
pub(super) struct Tensor {
    pub home: Home,
    /// Its part of the program's lists of axes.
    axes: Range<usize>,
}

/// One kernel call, on places in [`Program::tensors`]. With no `b` it is a trace or a copy.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub a: usize,
    pub b: Option<usize>,
    pub c: usize,
    /// How `a` and `b` are read.
    pub forms: [FormKind; 2],
}

/// A label whose position is a digit of the slice's number.
#[derive(Clone, Copy, Debug)]
pub(super) struct Digit {
    pub extent: usize,
    pub place_value: u64,
}

impl Digit {
    pub fn of(self, slice: u64) -> usize {
        (slice / self.place_value % self.extent as u64) as usize
    }
}

/// The steps of one slice. An empty network has none.
#[derive(Clone, Debug, Default)]
pub(super) struct Program {
    pub steps: Vec<Step>,
    /// The operands, the result, and then the temporaries.
    pub tensors: Vec<Tensor>,
    /// For each axis of each tensor: its label, its dim in standard layout, and its number in the caller's array.
    labels: Vec<usize>,
    dims: Vec<Dim>,
    numbers: Vec<usize>,
    /// In elements, and whole cache lines.
    pub arena: usize,
    /// Indexed by label, or empty if nothing is sliced. Summed labels are the lower digits.
    digits: Vec<Option<Digit>>,
    pub slices: u64,
    /// How many consecutive slices add to the same part of the result.
    pub slices_per_part: u64,
    /// The elements of one slice's part of the result, in whole cache lines. Zero if nothing is sliced.
    pub part: usize,
    /// Of gradients: how many of the first steps may run for several slices side by side.
    pub independent: usize,
}

/// The contractions that give one slice of the result, and a program that has only its slices so far.
struct Draft {
    program: Program,
    tensors: Tensors<()>,
    /// In the order in which they take least memory.
    steps: Vec<Contraction>,
    arena: Arena,
}

impl Draft {
    fn new(labelling: &Labelling, sliced: &Sliced, element_bytes: usize) -> Result<Self, Fault> {
        let mut program = Program::empty();
        let within_slice = (!sliced.labels.is_empty()).then(|| {
            program.number_slices(labelling, &sliced.labels);
            without(&labelling.network, &sliced.labels)
        });
        let network = within_slice.as_ref().unwrap_or(&labelling.network);

        let count = network.inputs.len();
        let (mut tensors, mut steps) = (Tensors::<()>(Vec::with_capacity(2 * count)), Vec::with_capacity(count));
        let operand = |(place, labels): (usize, &Vec<Label>)| Input {
            tensor: tensors.add(Source::Operand(place), labels.clone()),
            conjugated: labelling.operands[place].conjugated,
        };
        let mut inputs: Vec<_> = network.inputs.iter().enumerate().map(operand).collect();
        let output =
            Output { tensor: tensors.add(Source::Destination, network.output.clone()), write: Write::Overwrite };
        let traced = network.traced().filter(|_| count > 1);
        traced.iter().for_each(|traced| tensors.trace(&mut inputs, traced, &mut steps));
        tensors.contract(traced.as_ref().unwrap_or(network), &sliced.order, &inputs, (output, Vec::new()), &mut steps);

        let elements = |tensor: TensorId| elements(labelling, &tensors[tensor].labels, element_bytes);
        let arena = Arena::new(&tensors, &steps, elements, most_elements(element_bytes))
            .map_err(|elements| unaddressable(elements, element_bytes))?;
        let steps = arena.sequence.iter().map(|&number| Contraction::of(&steps[number])).collect();
        Ok(Self { program, tensors, steps, arena })
    }
}

impl Program {
    /// The sliced labels must be distinct, and have at most `MOST_SLICES` positions between them.
    pub fn new(labelling: &Labelling, sliced: &Sliced, element_bytes: usize) -> Result<Self, Fault> {
        if labelling.is_empty() {
            return Ok(Self::empty());
        }
        let Draft { mut program, tensors, steps, arena } = Draft::new(labelling, sliced, element_bytes)?;
        program.arena = arena.len;
        if program.slices > 1 {
            let result = &tensors[TensorId(labelling.operands.len())];
            program.part = elements(labelling, &result.labels, element_bytes) as usize;
        }
        program.add(labelling, &tensors, &steps, &|tensor| arena.place(tensor));
        Ok(program)
    }

    fn empty() -> Self {
        Self { slices: 1, slices_per_part: 1, ..Self::default() }
    }

    fn number_slices(&mut self, labelling: &Labelling, labels: &[Label]) {
        self.digits = vec![None; labelling.extents.len()];
        for open in [false, true] {
            self.slices_per_part = self.slices;
            for label in labels.iter().filter(|label| labelling.network.output.contains(label) == open) {
                let extent = labelling.extents[label.0];
                self.digits[label.0] = Some(Digit { extent, place_value: self.slices });
                self.slices *= extent as u64;
            }
        }
    }

    fn add(
        &mut self,
        labelling: &Labelling,
        tensors: &Tensors<()>,
        steps: &[Contraction],
        place: &dyn Fn(TensorId) -> Option<Place>,
    ) {
        let form = |input: Input| if input.conjugated { FormKind::Conj } else { FormKind::Plain };
        let step = |&Contraction { inputs: (a, b), output }: &Contraction| Step {
            a: a.tensor.0,
            b: b.map(|b| b.tensor.0),
            c: output.0,
            forms: [form(a), b.map_or(FormKind::Plain, form)],
        };
        self.steps = steps.iter().map(step).collect();

        let axes = tensors.0.iter().map(|tensor| tensor.labels.len()).sum();
        (self.labels, self.dims, self.numbers) =
            (Vec::with_capacity(axes), Vec::with_capacity(axes), Vec::with_capacity(axes));
        self.tensors.reserve_exact(tensors.0.len());
        for (id, tensor) in tensors.0.iter().enumerate() {
            let home = match tensor.source {
                Source::Operand(operand) => Home::Operand(operand),
                Source::Gradient(Variable::Operand(operand)) => Home::Gradient(operand),
                Source::Destination => Home::Result,
                Source::Adjoint => Home::Seed,
                // No step uses a temporary that has no place.
                _ => Home::Arena(place(TensorId(id)).unwrap_or(Place::Front(0))),
            };
            let start = self.labels.len();
            match home {
                Home::Operand(operand) | Home::Gradient(operand) => {
                    self.add_axes(labelling.operands[operand].legs.iter().copied(), true);
                }
                Home::Result | Home::Seed => {
                    self.add_axes(labelling.output.iter().copied(), matches!(home, Home::Seed))
                }
                Home::Arena(_) => {
                    let leg = |&label: &Label| Leg { label, extent: labelling.extents[label.0] };
                    self.add_axes(tensor.labels.iter().map(leg), false);
                }
            }
            self.tensors.push(Tensor { home, axes: start..self.labels.len() });
        }
    }

    /// Sliced axes take room only in a `whole` array.
    fn add_axes(&mut self, legs: impl DoubleEndedIterator<Item = Leg> + ExactSizeIterator, whole: bool) {
        let (start, mut stride) = (self.labels.len(), 1isize);
        for (number, Leg { label, extent }) in legs.enumerate().rev().filter(|(_, leg)| leg.extent > 1) {
            let is_sliced = matches!(self.digits.get(label.0), Some(Some(_)));
            if !is_sliced {
                self.labels.push(label.0);
                self.dims.push(Dim { extent, stride });
                self.numbers.push(number);
            }
            stride = stride.wrapping_mul(if whole || !is_sliced { extent as isize } else { 1 });
        }
        self.labels[start..].reverse();
        self.dims[start..].reverse();
        self.numbers[start..].reverse();
    }

    /// A tensor in standard layout.
    #[inline]
    pub fn layout(&self, tensor: usize) -> Layout<'_> {
        let axes = &self.tensors[tensor].axes;
        Layout { labels: &self.labels[axes.clone()], dims: &self.dims[axes.clone()] }
    }

    /// The number of each of those axes in the caller's array.
    #[inline]
    pub fn axis_numbers(&self, tensor: usize) -> &[usize] {
        &self.numbers[self.tensors[tensor].axes.clone()]
    }

    pub fn layouts(&self, step: Step) -> [Layout<'_>; 3] {
        [self.layout(step.a), step.b.map_or(Layout::NONE, |b| self.layout(b)), self.layout(step.c)]
    }

    pub fn mode(&self, step: Step, kernels: Kernels, finishing: Finishing) -> Option<Mode> {
        let forms = [step.forms[0], step.forms[1], FormKind::Plain];
        let primitive = if step.b.is_some() { Primitive::Product } else { Primitive::Sum };
        let copied_as = kernels.copied_as.filter(|_| primitive == Primitive::Sum);
        Mode::new(kernels.float, Kind::Native, primitive, forms, finishing)
            .or_else(|| calls::copy_mode(copied_as, Kind::Native, finishing, &self.layouts(step)))
    }

    /// The sliced axes among `legs`.
    pub fn sliced_axes<'a>(&'a self, legs: &'a [Leg]) -> impl Iterator<Item = (usize, Digit)> + 'a {
        let digit = |leg: &Leg| self.digits.get(leg.label.0).copied().flatten().filter(|_| leg.extent > 1);
        legs.iter().enumerate().filter_map(move |(axis, leg)| Some((axis, digit(leg)?)))
    }

    /// The scratch of the greediest kernel on one thread, for arrays in standard layout and any way to write the result.
    pub fn kernel_bytes(&self, kernels: Kernels) -> usize {
        let others =
            [(true, false), (false, true), (true, true)].map(|(scaled, accumulates)| Finishing { scaled, accumulates });
        let leaves_the_arena = |step: &&Step| !matches!(self.tensors[step.c].home, Home::Arena(_));
        let last =
            self.steps.iter().filter(leaves_the_arena).flat_map(|&step| others.map(|finishing| (step, finishing)));
        let calls = self.steps.iter().map(|&step| (step, Finishing::default())).chain(last);
        let bytes = |(step, finishing)| calls::scratch_bytes(self.mode(step, kernels, finishing), &self.layouts(step));
        calls.map(bytes).max().unwrap_or(0)
    }
}

/// The elements of a temporary, in whole cache lines.
fn elements(labelling: &Labelling, labels: &[Label], element_bytes: usize) -> f64 {
    let extents = labels.iter().map(|label| labelling.extents[label.0]);
    let line = (ALIGNMENT / element_bytes).max(1);
    let exact = extents.clone().try_fold(1, usize::checked_mul).and_then(|all| all.checked_next_multiple_of(line));
    exact.map_or_else(|| extents.map(|extent| extent as f64).product(), |exact| exact as f64)
}

fn most_elements(element_bytes: usize) -> f64 {
    isize::MAX as f64 / element_bytes as f64
}

fn unaddressable(elements: f64, element_bytes: usize) -> Fault {
    Fault::Unaddressable((elements * element_bytes as f64).into())
}

fn without(network: &Network, labels: &[Label]) -> Network {
    let keep = |tensor: &Vec<Label>| tensor.iter().copied().filter(|label| !labels.contains(label)).collect();
    Network { inputs: network.inputs.iter().map(keep).collect(), output: keep(&network.output) }
}
