//! The inputs of a formula, bound to its loops.
//!
//! Expansions are safe code, so binding checks that the loops give every label of an input its extent.

use crate::array::tuples::MAX_RANK;
use crate::cpu::map::edge::Edge;
use crate::cpu::map::{MAX_ELEMENT_BYTES, Stream, Streams};
use crate::executor::binding::mismatch;
use crate::scalar::Scalar;
use crate::scalar::form::Form;
use crate::sealed::Sealed;
use crate::typed::label::{AnyLabel, Labels, Tag, axes_with};
use crate::typed::number::Number;
use crate::typed::view::{Strided, View};
use core::marker::PhantomData;

/// Something that a formula reads at each point, or several in pairs of pairs.
#[diagnostic::on_unimplemented(
    message = "this operand cannot share a statement with dense arrays on the host",
    note = "the first operand decides who runs a statement, and the other arrays must be of its kind"
)]
pub trait Input: Sealed + Copy {
    /// What the formula gets.
    type Value;
    /// It, bound to the loops `L`.
    type Walk<L: Labels>: Walk<L, Value = Self::Value>;

    /// Panics unless loops with these extents stay inside it.
    fn bind<L: Labels>(self, extents: &L::Numbers) -> Self::Walk<L>;
}

/// An [`Input`], bound to the loops `L`.
pub trait Walk<L: Labels>: Copy {
    /// What the formula gets.
    type Value;
    /// The number of its streams.
    const STREAMS: usize;
    /// The number of their edges.
    const EDGES: usize;
    /// Whether tiles can take it: it gathers nothing, and its elements are small.
    const TILES: bool;

    /// # Safety
    /// The point lies inside the loops that it was bound to, and what it borrows is alive.
    unsafe fn get(&self, at: &L::Numbers) -> Self::Value;

    /// Adds its streams.
    fn describe<'a>(&'a self, streams: &mut Streams<'_, 'a>);

    /// Its value, if its streams count from `first`.
    ///
    /// # Safety
    /// `find` gives the address of an element, from a stream's number and size.
    unsafe fn load(first: usize, find: impl Fn(usize, usize) -> *const u8 + Copy) -> Self::Value;
}

pub(crate) const fn fits_tiles<X>() -> bool {
    size_of::<X>().is_power_of_two() && size_of::<X>() <= MAX_ELEMENT_BYTES
}

/// The place among `loops` of each label, or `None` for a position or a label that they lack.
const fn places(labels: &[Tag], loops: &[Tag]) -> [Option<u8>; MAX_RANK] {
    let (mut places, mut axis) = ([None; MAX_RANK], 0);
    while axis < labels.len() {
        let found = axes_with(loops, labels[axis].id);
        if found != 0 && !labels[axis].is_position() {
            places[axis] = Some(found.trailing_zeros() as u8);
        }
        axis += 1;
    }
    places
}

/// The step along each of the loops `L`, from the extent and the step of each label of `A`.
#[inline(always)]
pub(crate) fn spread<A: Labels, L: Labels>(extents: &L::Numbers, own: impl Fn(usize) -> (usize, isize)) -> L::Numbers {
    let (places, mut steps, mut axis) = (const { &places(A::TAGS, L::TAGS) }, L::ZEROS, 0);
    while axis < const { A::TAGS.len() } {
        let (extent, step) = own(axis);
        match places[axis] {
            Some(place) if extents.as_ref()[place as usize] as usize == extent => {
                let total = &mut steps.as_mut()[place as usize];
                *total = total.wrapping_add(step);
            }
            None if extent == 1 => {}
            _ => mismatch(),
        }
        axis += 1;
    }
    steps
}

#[inline(always)]
pub(super) fn dot<L: Labels>(steps: &L::Numbers, at: &L::Numbers) -> isize {
    let (mut sum, mut place) = (0isize, 0);
    while place < const { L::TAGS.len() } {
        sum = sum.wrapping_add(steps.as_ref()[place].wrapping_mul(at.as_ref()[place]));
        place += 1;
    }
    sum
}

/// What the gathered axes of an array add to its offset.
pub trait Offsets<L: Labels>: Copy {
    /// Whether there is no such axis.
    const NONE: bool = false;

    /// # Safety
    /// That of [`Walk::get`].
    unsafe fn offset(&self, at: &L::Numbers) -> isize;
}

impl<L: Labels> Offsets<L> for () {
    const NONE: bool = true;

    #[inline(always)]
    unsafe fn offset(&self, _: &L::Numbers) -> isize {
        0
    }
}

/// An array, with `E` edges and the gathered axes `G`.
#[derive(Clone, Copy)]
pub struct ArrayWalk<T: Scalar, F: Form, L: Labels, G, const E: usize> {
    start: *mut F::Stored<T>,
    strides: L::Numbers,
    edges: [Edge<L::Numbers>; E],
    gathered: G,
    outside: [F::Stored<T>; E],
}

impl<T: Scalar, F: Form, L: Labels, G: Offsets<L>, const E: usize> ArrayWalk<T, F, L, G, E> {
    #[inline(always)]
    pub(crate) fn new<A: Labels>(
        extents: &L::Numbers,
        array: Strided<F::Stored<T>, A::Dims>,
        edges: [Edge<L::Numbers>; E],
        gathered: G,
    ) -> Self {
        let dims = array.dims.as_ref();
        let strides = spread::<A, L>(
            extents,
            #[inline(always)]
            |axis| (dims[axis].extent, dims[axis].stride),
        );

        Self { start: array.start, strides, edges, gathered, outside: [Scalar::zero(); E] }
    }

    /// The element at a point, unless that is beyond a padded edge.
    ///
    /// # Safety
    /// That of [`Walk::get`].
    #[inline(always)]
    pub(crate) unsafe fn find(&self, at: &L::Numbers) -> Option<*mut F::Stored<T>> {
        // SAFETY: the caller's contract, and every index was checked.
        unsafe {
            let (mut offset, mut place) = (dot::<L>(&self.strides, at).wrapping_add(self.gathered.offset(at)), 0);
            while place < E {
                let edge = &self.edges[place];
                let index = edge.place(edge.first.wrapping_add(dot::<L>(&edge.steps, at)))?;
                (offset, place) = (offset.wrapping_add(index.wrapping_mul(edge.stride)), place + 1);
            }
            Some(self.start.offset(offset))
        }
    }

    #[inline(always)]
    pub(super) fn stream(&self) -> Stream<'_> {
        Stream::memory(self.start, self.strides.as_ref())
    }

    #[inline(always)]
    fn number(stored: F::Stored<T>) -> Number<T, F::Unconjugated> {
        Number::of(F::load(stored))
    }
}

impl<T: Scalar, F: Form, L: Labels, G: Offsets<L>, const E: usize> Walk<L> for ArrayWalk<T, F, L, G, E> {
    type Value = Number<T, F::Unconjugated>;
    const STREAMS: usize = 1;
    const EDGES: usize = E;
    const TILES: bool = G::NONE && fits_tiles::<F::Stored<T>>();

    #[inline(always)]
    unsafe fn get(&self, at: &L::Numbers) -> Self::Value {
        // SAFETY: the caller's contract.
        Self::number(match unsafe { self.find(at) } {
            // SAFETY: it is an element.
            Some(element) => unsafe { *element },
            None => Scalar::zero(),
        })
    }

    #[inline(always)]
    fn describe<'a>(&'a self, streams: &mut Streams<'_, 'a>) {
        streams.push(self.stream());
        if const { E > 0 } {
            for edge in &self.edges {
                streams.push_edge(edge.with_steps(edge.steps.as_ref()), self.outside.as_ptr().cast());
            }
        }
    }

    #[inline(always)]
    unsafe fn load(first: usize, find: impl Fn(usize, usize) -> *const u8 + Copy) -> Self::Value {
        // SAFETY: the caller's contract.
        Self::number(unsafe { *find(first, size_of::<F::Stored<T>>()).cast() })
    }
}

impl<T: Scalar, F: Form, A: Labels> Sealed for View<'_, T, F, A> {}

impl<T: Scalar, F: Form, A: Labels> Input for View<'_, T, F, A> {
    type Value = Number<T, F::Unconjugated>;
    type Walk<L: Labels> = ArrayWalk<T, F, L, (), 0>;

    #[inline(always)]
    fn bind<L: Labels>(self, extents: &L::Numbers) -> Self::Walk<L> {
        ArrayWalk::new::<A>(extents, self.array, [], ())
    }
}

/// The value of the label `A`.
#[derive(Clone, Copy)]
pub struct Counter<A> {
    /// The label.
    pub label: A,
    /// Its value where its loop starts.
    pub first: usize,
}

/// The value of a label whose loop starts at `first`.
#[inline(always)]
pub fn counter<A: AnyLabel>(label: A, first: usize) -> Counter<A> {
    Counter { label, first }
}

/// A [`Counter`], bound to loops.
#[derive(Clone, Copy)]
pub struct CounterWalk<L: Labels>(isize, L::Numbers, PhantomData<L>);

impl<A> Sealed for Counter<A> {}

impl<A: AnyLabel> Input for Counter<A> {
    type Value = usize;
    type Walk<L: Labels> = CounterWalk<L>;

    #[inline(always)]
    fn bind<L: Labels>(self, extents: &L::Numbers) -> CounterWalk<L> {
        CounterWalk(self.first as isize, spread::<(A,), L>(extents, |_| (self.label.get(), 1)), PhantomData)
    }
}

impl<L: Labels> Walk<L> for CounterWalk<L> {
    type Value = usize;
    const STREAMS: usize = 1;
    const EDGES: usize = 0;
    const TILES: bool = true;

    #[inline(always)]
    unsafe fn get(&self, at: &L::Numbers) -> usize {
        self.0.wrapping_add(dot::<L>(&self.1, at)) as usize
    }

    #[inline(always)]
    fn describe<'a>(&'a self, streams: &mut Streams<'_, 'a>) {
        streams.push(Stream::counter(self.0, self.1.as_ref()));
    }

    #[inline(always)]
    unsafe fn load(first: usize, find: impl Fn(usize, usize) -> *const u8 + Copy) -> usize {
        // SAFETY: the caller's contract.
        unsafe { *find(first, size_of::<usize>()).cast() }
    }
}

impl Input for () {
    type Value = ();
    type Walk<L: Labels> = ();

    #[inline(always)]
    fn bind<L: Labels>(self, _: &L::Numbers) {}
}

impl<L: Labels> Walk<L> for () {
    type Value = ();
    const STREAMS: usize = 0;
    const EDGES: usize = 0;
    const TILES: bool = true;

    #[inline(always)]
    unsafe fn get(&self, _: &L::Numbers) {}
    #[inline(always)]
    fn describe<'a>(&'a self, _: &mut Streams<'_, 'a>) {}
    #[inline(always)]
    unsafe fn load(_: usize, _: impl Fn(usize, usize) -> *const u8 + Copy) {}
}

impl<A: Input, B: Input> Input for (A, B) {
    type Value = (A::Value, B::Value);
    type Walk<L: Labels> = (A::Walk<L>, B::Walk<L>);

    #[inline(always)]
    fn bind<L: Labels>(self, extents: &L::Numbers) -> Self::Walk<L> {
        (self.0.bind::<L>(extents), self.1.bind::<L>(extents))
    }
}

impl<L: Labels, A: Walk<L>, B: Walk<L>> Walk<L> for (A, B) {
    type Value = (A::Value, B::Value);
    const STREAMS: usize = A::STREAMS + B::STREAMS;
    const EDGES: usize = A::EDGES + B::EDGES;
    const TILES: bool = A::TILES && B::TILES;

    #[inline(always)]
    unsafe fn get(&self, at: &L::Numbers) -> Self::Value {
        // SAFETY: the caller's contract.
        unsafe { (self.0.get(at), self.1.get(at)) }
    }

    #[inline(always)]
    fn describe<'a>(&'a self, streams: &mut Streams<'_, 'a>) {
        self.0.describe(streams);
        self.1.describe(streams);
    }

    #[inline(always)]
    unsafe fn load(first: usize, find: impl Fn(usize, usize) -> *const u8 + Copy) -> Self::Value {
        // SAFETY: the caller's contract.
        unsafe { (A::load(first, find), B::load(first + A::STREAMS, find)) }
    }
}
