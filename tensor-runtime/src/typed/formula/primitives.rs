//! The fused primitives on dense arrays.

use super::indexed::IndexedMut;
use super::lookup::Gathers;
use super::nest::{self, AroundHeld, Held, Kept, Reduced};
use super::route::{Loops, Weight, may_tile, most_plain_points, points};
use super::walk::{ArrayWalk, Input, Walk};
use crate::cpu::context::Context;
use crate::cpu::map::fold::{Fold, Reduction, narrow_parts};
use crate::cpu::map::{Body, Ending, Job, Kernels, MAX_STREAMS, Stream, Streams};
use crate::cpu::table::uninit;
use crate::cpu::tuning::TUNING;
use crate::executor::seam::{Algebra, Locate, Map, Modify, Reduce};
use crate::scalar::Scalar;
use crate::scalar::elementary::Math;
use crate::scalar::form::{Form, Plain};
use crate::scalar::write::Write;
use crate::typed::Dense;
use crate::typed::label::Labels;
use crate::typed::number::Number;
use crate::typed::target::Target;
use crate::typed::view::ViewMut;
use core::marker::PhantomData;

/// A view, bound to the loops `L`.
type Place<T, F, L> = ArrayWalk<T, F, L, (), 0>;

/// A formula over the inputs `W`, whose values are stored in the form `F`.
struct Stored<L, W, F, Formula>(Formula, PhantomData<(L, W, F)>);

impl<L, W, F, Formula: Copy> Clone for Stored<L, W, F, Formula> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<L, W, F, Formula: Copy> Copy for Stored<L, W, F, Formula> {}

impl<T: Scalar, G: Form, L: Labels, W: Walk<L>, F: Form, Formula> Body for Stored<L, W, F, Formula>
where
    Formula: Fn(&Math, W::Value) -> Number<T, G> + Copy,
{
    type Value = F::Stored<T>;

    #[inline(always)]
    unsafe fn value(&self, math: &Math, find: impl Fn(usize, usize) -> *const u8 + Copy) -> F::Stored<T> {
        // SAFETY: the caller's contract.
        F::store((self.0)(math, unsafe { W::load(0, find) }).get())
    }
}

/// One fused step, whose result has the labels `C`.
struct Step<'a, S: Loops, C, W> {
    context: &'a Context<'a>,
    loops: S,
    inputs: W,
    result: PhantomData<C>,
}

impl<'a, S: Loops, C: Labels, W: Walk<S::Labels>> Step<'a, S, C, W> {
    const KEPT: usize = nest::kept(S::Labels::TAGS, C::TAGS);
    const MAY_TILE: bool =
        W::TILES && W::STREAMS <= MAX_STREAMS && W::EDGES <= MAX_STREAMS && may_tile(S::Labels::TAGS, S::WEIGHT);

    #[inline(always)]
    fn new(context: &'a Context<'a>, loops: S, inputs: W) -> Self {
        Self { context, loops, inputs, result: PhantomData }
    }

    /// Whether tiles have done the step.
    ///
    /// # Safety
    /// The contract of a job, whose streams are the inputs.
    #[inline(never)]
    unsafe fn tiles(self, output: Stream<'_>, body: impl Body, ending: Ending<'_>) -> bool {
        let mut memory = (uninit(), uninit());
        let (extents, mut inputs) = (self.loops.labels().extents(), Streams::over(&mut memory));
        self.inputs.describe(&mut inputs);
        let (kernels, is_costly) = (Kernels::of(&body), S::WEIGHT == Weight::Costly);
        let job = Job {
            extents: extents.as_ref(),
            kept: Self::KEPT,
            inputs: inputs.finish(),
            output,
            kernels,
            is_costly,
            ending,
        };
        // SAFETY: the caller's contract.
        unsafe { job.run(self.context) }
    }

    /// # Safety
    /// The inputs and `output` are bound to the loops. `output` is a writable view, which no input overlaps unless it is
    /// that view and `ending` says so.
    #[inline(always)]
    unsafe fn store<T: Scalar, F: Form, G: Form>(
        self,
        output: Place<T, F, S::Labels>,
        ending: Ending<'_>,
        formula: impl Fn(&Math, W::Value) -> Number<T, G> + Copy + Sync,
    ) {
        const { assert!(Self::KEPT == S::Labels::TAGS.len(), "each point has an element of its own") };
        let (context, labels, inputs) = (self.context, self.loops.labels(), self.inputs);
        let points = points(labels.extents().as_ref());
        // SAFETY: the caller's contract.
        unsafe {
            if const { Self::MAY_TILE && Place::<T, F, S::Labels>::TILES }
                && points > most_plain_points(S::WEIGHT)
                && self.tiles({ output }.stream(), Stored::<S::Labels, W, F, _>(formula, PhantomData), ending)
            {
                return;
            }
            // The optimiser cannot tell the arrays apart, and would load each input again after each store.
            nest::shared::<S::Labels, AroundHeld>(
                context,
                labels,
                points,
                #[inline(always)]
                move |at| {
                    let (extents, mut held, mut count) =
                        (labels.extents(), uninit::<F::Stored<T>, { TUNING.inline_held }>(), 0);
                    nest::each::<S::Labels, Held>(
                        &extents,
                        *at,
                        &mut visitor::<S::Labels, _>(
                            #[inline(always)]
                            |at| {
                                held[count].write(F::store(formula(&Math::scalar(), inputs.get(at)).get()));
                                count += 1;
                            },
                        ),
                    );
                    count = 0;
                    nest::each::<S::Labels, Held>(
                        &extents,
                        *at,
                        &mut visitor::<S::Labels, _>(
                            #[inline(always)]
                            |at| {
                                output.find(at).unwrap_unchecked().write(held[count].assume_init());
                                count += 1;
                            },
                        ),
                    );
                },
            );
        }
    }

    /// Reduces the values in the form `F`.
    ///
    /// # Safety
    /// That of [`Self::store`], with no input that overlaps `output`. That is initialised if `M` accumulates, and stores
    /// the reduction's results.
    #[inline(always)]
    unsafe fn fold<T: Scalar, F: Form, G: Form, R: Reduction<F::Stored<T>>, M: Write>(
        self,
        output: Place<R::Result, Plain, S::Labels>,
        formula: impl Fn(&Math, W::Value) -> Number<T, G> + Copy + Sync,
    ) {
        let (context, labels, inputs) = (self.context, self.loops.labels(), self.inputs);
        let extents = labels.extents();
        let (points, is_empty) = (points(extents.as_ref()), points(&extents.as_ref()[Self::KEPT..]) == 0);
        // SAFETY: the caller's contract.
        unsafe {
            if const { Self::MAY_TILE && Place::<T, F, S::Labels>::TILES }
                && points > most_plain_points(S::WEIGHT)
                && self.tiles(
                    { output }.stream(),
                    Stored::<S::Labels, W, F, _>(formula, PhantomData),
                    Ending::Fold(const { &Fold::of::<F::Stored<T>, R, M>() }),
                )
            {
                return;
            }
            nest::shared::<S::Labels, Kept<C>>(
                context,
                labels,
                points,
                #[inline(always)]
                move |at| {
                    let mut state = R::start();
                    nest::each::<S::Labels, Reduced<C>>(
                        &labels.extents(),
                        *at,
                        &mut visitor::<S::Labels, _>(
                            #[inline(always)]
                            |at| {
                                let value = F::store(formula(&Math::scalar(), inputs.get(at)).get());
                                state =
                                    R::merge(state, R::of(value, at.as_ref().last().map_or(0, |&last| last as usize)));
                            },
                        ),
                    );
                    let (result, place) =
                        (if is_empty { R::empty() } else { R::finish(state) }, output.find(at).unwrap_unchecked());
                    place.write(if const { M::ACCUMULATES } { *place + result } else { result });
                },
            );
        }
    }
}

/// A closure takes attributes only as an argument.
#[inline(always)]
fn visitor<L: Labels, V: FnMut(&L::Numbers)>(visit: V) -> V {
    visit
}

/// The parts of an `X` that a sum over the last loops keeps in double precision: none, unless it may be long.
const fn widened<X: Scalar, L: Labels, C: Labels>() -> Option<usize> {
    let (mut place, mut terms) = (nest::kept(L::TAGS, C::TAGS), 1usize);
    while place < L::TAGS.len() {
        terms = terms.saturating_mul(if let Some(extent) = L::TAGS[place].fixed { extent } else { usize::MAX });
        place += 1;
    }
    if terms > TUNING.fused_small { narrow_parts::<X>() } else { None }
}

impl<T, E, C, S, I, G, Text, Formula> Map<C, S, I, Text, Formula> for Dense<'_, E>
where
    T: Scalar,
    G: Form,
    S: Loops,
    I: Input,
    Formula: Fn(&Math, I::Value) -> Number<T, G> + Copy + Sync,
    C: Target<T, G>,
{
    type Output = C::Written;

    #[inline(always)]
    fn map(&self, mut target: C, loops: S, inputs: I, _: (&Algebra, Text), formula: Formula) -> C::Written {
        const { assert!(!C::Write::ACCUMULATES) };
        let (extents, opened) = (loops.labels().extents(), target.open());
        let step = Step::<S, C::Labels, _>::new(&self.context, loops, inputs.bind::<S::Labels>(&extents));
        // SAFETY: borrows keep the target apart from the inputs, and the loops are exactly its labels.
        unsafe {
            step.store::<T, C::Form, G>(Place::new::<C::Labels>(&extents, opened, [], ()), Ending::Store, formula);
            target.close(opened)
        }
    }
}

impl<T, E, F, L, S, I, G, Text, Formula> Modify<ViewMut<'_, T, F, L>, S, I, Text, Formula> for Dense<'_, E>
where
    T: Scalar,
    F: Form,
    L: Labels,
    G: Form,
    S: Loops,
    I: Input,
    Formula: Fn(&Math, (Number<T, F::Unconjugated>, I::Value)) -> Number<T, G> + Copy + Sync,
{
    type Output = ();

    #[inline(always)]
    fn modify(&self, array: &mut ViewMut<'_, T, F, L>, loops: S, inputs: I, _: (&Algebra, Text), formula: Formula) {
        let extents = loops.labels().extents();
        let place = Place::<T, F, S::Labels>::new::<L>(&extents, array.array, [], ());
        let step = Step::<S, L, _>::new(&self.context, loops, (place, inputs.bind::<S::Labels>(&extents)));
        // SAFETY: borrows keep the array apart from the other inputs.
        unsafe { step.store::<T, F, G>(place, Ending::Replace, formula) }
    }
}

/// A scatter runs on one thread, in the order of the loops, so that its bits never vary.
impl<T, E, F, L, A, S, I, G, Text, Formula, const EDGES: usize>
    Modify<IndexedMut<'_, T, F, L, A, EDGES>, S, I, Text, Formula> for Dense<'_, E>
where
    T: Scalar,
    F: Form,
    L: Labels,
    A: Gathers,
    G: Form,
    S: Loops,
    I: Input,
    Formula: Fn(&Math, (Number<T, F::Unconjugated>, I::Value)) -> Number<T, G> + Copy + Sync,
{
    type Output = ();

    #[inline(always)]
    fn modify(
        &self,
        array: &mut IndexedMut<'_, T, F, L, A, EDGES>,
        loops: S,
        inputs: I,
        _: (&Algebra, Text),
        formula: Formula,
    ) {
        let extents = loops.labels().extents();
        let (output, inputs) = (array.0.bind::<S::Labels>(&extents), inputs.bind::<S::Labels>(&extents));
        // SAFETY: both are bound to these loops, and the array is borrowed exclusively.
        nest::all::<S::Labels>(
            &extents,
            #[inline(always)]
            |at| unsafe {
                if let Some(place) = output.find(at) {
                    *place = F::store(formula(&Math::scalar(), (Number::of(F::load(*place)), inputs.get(at))).get());
                }
            },
        );
    }
}

impl<T, E, C, R, S, I, G, Text, Formula> Reduce<C, R, S, I, Text, Formula> for Dense<'_, E>
where
    T: Scalar,
    G: Form,
    S: Loops,
    I: Input,
    Formula: Fn(&Math, I::Value) -> Number<T, G> + Copy + Sync,
    C: Target<T, G>,
    R: Reduction<<C::Form as Form>::Stored<T>, Result = <C::Form as Form>::Stored<T>>,
{
    type Output = C::Written;

    #[inline(always)]
    fn reduce(&self, mut target: C, _: R, loops: S, inputs: I, _: (&Algebra, Text), formula: Formula) -> C::Written {
        let (extents, opened) = (loops.labels().extents(), target.open());
        let step = Step::<S, C::Labels, _>::new(&self.context, loops, inputs.bind::<S::Labels>(&extents));
        let output = Place::new::<C::Labels>(&extents, opened, [], ());
        // SAFETY: as in `map`, with the kept loops.
        unsafe {
            if const { matches!(widened::<<C::Form as Form>::Stored<T>, S::Labels, C::Labels>(), Some(1)) } {
                step.fold::<T, C::Form, G, R::Wide<1>, C::Write>(output, formula);
            } else if const { widened::<<C::Form as Form>::Stored<T>, S::Labels, C::Labels>().is_some() } {
                step.fold::<T, C::Form, G, R::Wide<2>, C::Write>(output, formula);
            } else {
                step.fold::<T, C::Form, G, R, C::Write>(output, formula);
            }
            target.close(opened)
        }
    }
}

impl<T, E, C, R, S, I, G, Text, Formula> Locate<C, R, S, I, Text, Formula> for Dense<'_, E>
where
    T: Scalar,
    G: Form,
    S: Loops,
    I: Input,
    Formula: Fn(&Math, I::Value) -> Number<T, G> + Copy + Sync,
    C: Target<usize, Plain, Form = Plain>,
    R: Reduction<G::Stored<T>, Result = usize>,
{
    type Output = C::Written;

    #[inline(always)]
    fn locate(&self, mut target: C, _: R, loops: S, inputs: I, _: (&Algebra, Text), formula: Formula) -> C::Written {
        let (extents, opened) = (loops.labels().extents(), target.open());
        let step = Step::<S, C::Labels, _>::new(&self.context, loops, inputs.bind::<S::Labels>(&extents));
        // SAFETY: as in `reduce`.
        unsafe {
            step.fold::<T, G, G, R, C::Write>(Place::new::<C::Labels>(&extents, opened, [], ()), formula);
            target.close(opened)
        }
    }
}
