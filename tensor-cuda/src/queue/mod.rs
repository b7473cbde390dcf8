//! Gathers a statement's steps, and runs them together.
//!
//! So a mistake in any step is found before one runs, and the plan can choose layouts and fuse steps.

mod gathers;
mod matrices;
mod place;

pub(crate) use gathers::check_positions;
pub use place::Storage;
pub(crate) use place::{Memory, Place, loops_of, row_major};

use crate::Result;
use crate::driver::{Binding, Bindings, Card};
use crate::program::{Access, Body, Home, Loop, Loops, Program, Reduction, Step, Type, Value, points};
use einsmith_runtime::array::shape::Dim;
use einsmith_runtime::error::{Error, worded};
use einsmith_runtime::executor::seam::Pair;
use einsmith_runtime::typed::view::unchecked_labels;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub(crate) struct Queue {
    /// That of the first array. A queue without one only describes its steps.
    card: Option<Arc<Card>>,
    pub program: Program,
    bindings: Bindings,
    /// Tells this program's temporaries from those of others.
    number: u64,
    /// The first, after which no step is added.
    mistake: Option<Error>,
}

/// Where a step writes.
#[derive(Clone, Copy)]
pub(crate) struct Output<'o> {
    pub place: &'o Place<'o>,
    pub accumulates: bool,
}

/// What a step computes.
pub(crate) struct Formula<'f> {
    pub loops: &'f [Loop],
    pub inputs: &'f [Place<'f>],
    pub body: Body,
    pub reduction: Reduction,
    pub element: Type,
    pub scale: Option<Value>,
}

impl<'o> Output<'o> {
    pub fn over(place: &'o Place<'o>) -> Self {
        Self { place, accumulates: false }
    }
}

impl Queue {
    pub fn new(card: Option<Arc<Card>>) -> Self {
        static PROGRAMS: AtomicU64 = AtomicU64::new(0);
        let number = PROGRAMS.fetch_add(1, Ordering::Relaxed);
        Self { card, program: Program::default(), bindings: Bindings::default(), number, mistake: None }
    }

    /// The value, or else `None`, and then the mistake is kept for the commit.
    pub fn noting<V>(&mut self, result: Result<V>) -> Option<V> {
        result.map_err(|mistake| _ = self.mistake.get_or_insert(mistake)).ok()
    }

    /// Queues the steps on the card, unless one had a mistake, and starts afresh.
    pub fn commit(&mut self) -> Result<()> {
        let Self { card, program, bindings, mistake, .. } = std::mem::replace(self, Self::new(self.card.clone()));
        match (mistake, card) {
            (Some(mistake), _) => Err(mistake),
            (_, Some(card)) if !program.steps.is_empty() => card.run(&program, &bindings),
            _ => Ok(()),
        }
    }

    /// The program, for one that is not to run.
    pub fn described(self) -> Result<Program> {
        self.mistake.map_or(Ok(self.program), Err)
    }

    pub fn card(&self) -> Result<&Arc<Card>> {
        self.card.as_ref().ok_or_else(|| worded("an earlier step has left this statement without a GPU"))
    }

    /// Zeros that outlast the commit. `dims` get their strides.
    pub fn zeros(&self, dims: &mut [Dim], element: Type) -> Result<Storage> {
        let card = self.card()?;
        Ok(Storage::new(card, card.pool.zeros(row_major(dims.iter_mut(), element)?)?))
    }

    /// A temporary along `loops`, which the next step is to fill. The plan may give it another layout.
    pub fn temporary(&mut self, loops: impl IntoIterator<Item = Loop>, element: Type) -> Place<'static> {
        let mut place = Place::new(
            Memory::Absent,
            element,
            0,
            loops.into_iter().map(|own| (own.label, Dim { extent: own.extent, stride: 0 })),
        );
        let bytes = row_major(place.axes.iter_mut().map(|axis| &mut axis.1), element);
        if let Some(bytes) = self.noting(bytes) {
            place.memory = Memory::Temporary { program: self.number, number: self.program.temporaries.len() };
            self.program.temporaries.push(bytes);
        }
        place
    }

    /// Where the next step will be.
    pub fn mark(&self) -> (u64, usize) {
        (self.number, self.program.steps.len())
    }

    /// Notes that the steps since a mark are those on a batch along `label`.
    pub fn end_batch(&mut self, (number, first): (u64, usize), label: usize) {
        if self.number == number && first < self.program.steps.len() {
            self.program.batches.push((first..self.program.steps.len(), label));
        }
    }

    /// Adds the product of one or two `inputs`, summed over the labels that `output` lacks.
    pub fn product(&mut self, output: Output<'_>, inputs: &[Place<'_>], scale: Option<Value>) {
        let (loops, element) = (loops_of([output.place].into_iter().chain(inputs)), common_type(inputs));
        if scale.is_some() && !element.is_float() {
            self.noting::<()>(Err(worded("a GPU scales only floats: cast the integers with `as`")));
        }
        // With a zero scale cuBLAS reads no operand, and so would lose a NaN.
        if inputs.len() == 2 && scale.is_some_and(|scale| scale.1.map(f64::from_bits) == [0.0; 2]) {
            let unscaled = self.temporary(loops.iter().copied().filter(|own| output.place.has(own.label)), element);
            self.product(Output::over(&unscaled), inputs, None);
            return self.product(output, &[unscaled], scale);
        }
        let body = if inputs.len() == 2 { Body::Product } else { Body::Copy };
        self.add(output, Formula { loops: &loops, inputs, body, reduction: Reduction::Sum, element, scale });
    }

    /// The same for any number, in the order of a table's rows.
    pub fn pairs(&mut self, output: Output<'_>, mut tensors: Vec<Place<'_>>, pairs: &[Pair], scale: Option<Value>) {
        for (row, &(a, b, _, labels)) in pairs.iter().enumerate() {
            let inputs = [tensors[a].clone(), tensors[b].clone()];
            if row + 1 == pairs.len() {
                return self.product(output, &inputs, scale);
            }
            let loops = loops_of(&inputs);
            let kept = labels.iter().filter_map(|&label| loops.iter().copied().find(|own| own.label == label));
            let made = self.temporary(kept, common_type(&inputs));
            self.product(Output::over(&made), &inputs, None);
            tensors.push(made);
        }
    }

    /// Adds any step. Panics unless its loops give each label of its arrays its extent.
    pub fn add(&mut self, output: Output<'_>, formula: Formula<'_>) {
        if self.mistake.is_none() {
            let step = self.step(output, formula);
            let step = self.noting(step);
            self.program.steps.extend(step);
        }
    }

    fn step(&mut self, Output { place, mut accumulates }: Output<'_>, formula: Formula<'_>) -> Result<Step> {
        let Formula { loops, inputs, body, reduction, element, scale } = formula;
        let [mut kept, mut scattered, mut reduced] = [const { Loops::new_const() }; 3];
        for (number, &own) in loops.iter().enumerate().filter(|own| own.1.extent != 1) {
            if own.extent > isize::MAX as usize || loops[..number].iter().any(|earlier| earlier.label == own.label) {
                unchecked_labels();
            }
            match (place.scattered.contains(&own.label), place.has(own.label)) {
                (true, _) => scattered.push(own),
                (_, true) => kept.push(own),
                _ => reduced.push(own),
            }
        }
        let inputs = inputs.iter().map(|input| self.bind(input, loops, false)).collect::<Result<_>>()?;
        let scale = scale.map(|scale| self.bind(&Place::value(scale), loops, false)).transpose()?;
        let (bound, output) = (self.bindings.arrays.len(), self.bind(place, loops, !scattered.is_empty())?);
        if let Memory::Stored(Storage { buffer, .. }) = place.memory {
            let is_first = self.bindings.arrays[..bound].iter().all(|earlier| !Arc::ptr_eq(&earlier.buffer, buffer));
            let is_whole = output.is_view()
                && scattered.is_empty()
                && points(&kept).saturating_mul(place.element.size()) == buffer.bytes();
            let replaces =
                is_first && is_whole && reduction != Reduction::Replace && (!accumulates || buffer.is_blank());
            let binding = &mut self.bindings.arrays[bound];
            (binding.is_written, binding.is_replaced, accumulates) =
                (true, binding.is_replaced || replaces, accumulates && !replaces);
        }
        Ok(Step { kept, scattered, reduced, output, inputs, body, reduction, element, scale, accumulates })
    }

    /// `place` as `loops` walk it. Its positions come to the host if they must be `known`.
    fn bind(&mut self, place: &Place<'_>, loops: &[Loop], known: bool) -> Result<Access> {
        let moving = place.axes.iter().filter(|axis| axis.1.extent != 1);
        if !moving.clone().all(|&(label, Dim { extent, .. })| loops.contains(&Loop { label, extent })) {
            unchecked_labels();
        }
        let home = self.home(place)?;
        let mut access = Access::new(home, place.element, moving.map(|(label, dim)| (*label, dim.stride)).collect());
        access.shift = if let Home::Bound(_) = home { 0 } else { place.offset };
        (access.is_conjugated, access.edges) = (place.is_conjugated, place.edges.clone());
        for (positions, axis) in &place.gathers {
            access.gathers.push(self.gather(positions, *axis, loops, known)?);
        }
        Ok(access)
    }

    fn home(&mut self, place: &Place<'_>) -> Result<Home> {
        let Bindings { arrays, values } = &mut self.bindings;
        Ok(match place.memory {
            Memory::Stored(Storage { card, buffer }) => {
                let streams = [&self.card.get_or_insert_with(|| card.clone()).pool.stream, &card.pool.stream];
                if streams[0] != streams[1] {
                    let [first, second] = streams.map(|stream| stream.context().ordinal());
                    let places = if first == second {
                        format!("two streams of GPU {first}")
                    } else {
                        format!("the GPUs {first} and {second}")
                    };
                    return Err(worded(format_args!(
                        "the arrays of a statement must be on one device, but they are on {places}"
                    )));
                }
                let is_replaced =
                    arrays.iter().any(|earlier| earlier.is_replaced && Arc::ptr_eq(&earlier.buffer, buffer));
                arrays.push(Binding {
                    address: buffer.address(place.offset, place.element),
                    buffer: buffer.clone(),
                    is_written: false,
                    is_replaced,
                });
                Home::Bound(arrays.len() - 1)
            }
            Memory::Temporary { program, number } if program == self.number => Home::Temporary(number),
            Memory::Value(value) => {
                values.push(value);
                Home::Value(values.len() - 1)
            }
            Memory::Counter => Home::Counter,
            Memory::Absent if self.card.is_none() => Home::Bound(usize::MAX),
            Memory::Absent | Memory::Temporary { .. } => {
                return Err(worded("a step uses a temporary that no longer exists"));
            }
        })
    }
}

/// The type of a product of `inputs`.
pub(crate) fn common_type(inputs: &[Place<'_>]) -> Type {
    inputs.iter().map(|input| input.element).find(|element| element.is_complex()).unwrap_or(inputs[0].element)
}
