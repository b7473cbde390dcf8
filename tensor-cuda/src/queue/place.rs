//! Arrays under their labels, without their types.

use crate::Result;
use crate::driver::{Buffer, Card};
use crate::program::{Loop, Loops, Strides, Type, Value};
use einsmith_runtime::array::shape::Dim;
use einsmith_runtime::cpu::map::edge::Edge;
use einsmith_runtime::error::Fault;
use smallvec::SmallVec;
use std::sync::Arc;

/// A buffer, and the card that runs statements on it.
#[derive(Clone)]
pub struct Storage {
    pub(crate) card: Arc<Card>,
    pub(crate) buffer: Arc<Buffer>,
}

#[derive(Clone, Copy)]
pub(crate) enum Memory<'a> {
    Stored(&'a Storage),
    /// One that lives while this number of a program runs.
    Temporary {
        program: u64,
        number: usize,
    },
    Value(Value),
    Counter,
    /// An array of a statement that will not run.
    Absent,
}

#[derive(Clone)]
pub(crate) struct Place<'a> {
    pub memory: Memory<'a>,
    pub element: Type,
    pub is_conjugated: bool,
    pub offset: isize,
    /// Each with its label, which may repeat.
    pub axes: SmallVec<[(usize, Dim); 6]>,
    pub edges: Vec<Edge<Strides>>,
    /// Each array of positions, and the axis that they lie on.
    pub gathers: Vec<(Place<'a>, Dim)>,
    /// The labels along which it may come back to an element.
    pub scattered: Vec<usize>,
}

/// Gives `dims` the strides of a row-major array, and returns its bytes.
pub(crate) fn row_major<'d>(dims: impl DoubleEndedIterator<Item = &'d mut Dim>, element: Type) -> Result<usize> {
    let (mut span, mut is_empty) = (1usize, false);
    for dim in dims.rev() {
        (dim.stride, span) = (span as isize, span.saturating_mul(dim.extent.max(1)));
        is_empty |= dim.extent == 0;
    }
    let bytes =
        span.checked_mul(element.size()).filter(|&bytes| bytes <= isize::MAX as usize).ok_or(Fault::TooLarge)?;
    Ok(if is_empty { 0 } else { bytes })
}

impl Storage {
    pub(crate) fn new(card: &Arc<Card>, buffer: Buffer) -> Self {
        Self { card: card.clone(), buffer: Arc::new(buffer) }
    }
}

impl<'a> Place<'a> {
    pub fn new(memory: Memory<'a>, element: Type, offset: isize, axes: impl IntoIterator<Item = (usize, Dim)>) -> Self {
        let (axes, edges, gathers, scattered) = (axes.into_iter().collect(), Vec::new(), Vec::new(), Vec::new());
        Self { memory, element, is_conjugated: false, offset, axes, edges, gathers, scattered }
    }

    pub fn value(value: Value) -> Self {
        Self::new(Memory::Value(value), value.0, 0, [])
    }

    /// The values of a label, from `first` on.
    pub fn counter(Loop { label, extent }: Loop, first: usize) -> Self {
        Self::new(Memory::Counter, Type::U64, first as isize, [(label, Dim { extent, stride: 1 })])
    }

    #[must_use]
    pub fn conjugated(self, is_conjugated: bool) -> Self {
        Self { is_conjugated: (self.is_conjugated ^ is_conjugated) && self.element.is_complex(), ..self }
    }

    /// The same layout with no memory.
    pub fn absent(self) -> Place<'static> {
        let gathers = self.gathers.into_iter().map(|(positions, axis)| (positions.absent(), axis)).collect();
        let Self { element, is_conjugated, offset, axes, edges, scattered, .. } = self;
        Place { memory: Memory::Absent, element, is_conjugated, offset, axes, edges, gathers, scattered }
    }

    pub fn has(&self, label: usize) -> bool {
        self.axes.iter().any(|axis| axis.0 == label)
    }
}

/// One for each label of `places`, in the order in which they come.
pub(crate) fn loops_of<'p>(places: impl IntoIterator<Item = &'p Place<'p>>) -> Loops {
    let mut loops = Loops::new();
    for &(label, Dim { extent, .. }) in places.into_iter().flat_map(|place| &place.axes) {
        if extent != 1 && loops.iter().all(|own| own.label != label) {
            loops.push(Loop { label, extent });
        }
    }
    loops
}
