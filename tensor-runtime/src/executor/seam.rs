//! What an expansion asks of the type that runs its steps.
//!
//! The first operand [picks](Pick) an executor. From there on the expansion names no type of array: views,
//! temporaries, extents and results are the executor's own, and reach these traits as free parameters. An executor
//! implements the traits for the statements that it supports, and any other statement is a compile error.
//!
//! An expansion also calls some methods by name. `typed/` has them for dense arrays:
//!
//! | On | It uses |
//! |---|---|
//! | An opened array | `extents`, `at`, `labelled`, `grouped`, `window`, `indexed`, `read`, `write`, and `HasElement` |
//! | A view | `conj`, `view`, `finish`, `widen`, and `HasForm` |
//! | An extent | `Agree` and `Measure` |
//! | A slot | `temporary`; if it is kept, `zeros`, `recall` and `save` too |
//! | Factors | `left`, `values`, `right`, `discarded`, `each_discarded`, `adjoints`, `drop_results` |
//! | A reservation | `add`, `add_pairs`, `first_block`, `finish` |

use super::resources::Resources;
use crate::array::shape::HasRank;
use crate::cpu::backend::Backend;
use crate::error::Checked;
use crate::scalar::Scalar;

/// The place of the destination, and of its adjoint.
pub const RESULT: usize = usize::MAX;

/// An array that statements read.
pub trait Open {
    /// What its type says about its axes.
    type Shape;
    /// A shared borrow, whose axes have no labels yet.
    type Operand<'a, const R: usize>
    where
        Self: 'a,
        Self::Shape: HasRank<R>;

    /// Borrows it for `R` labels. `spelling` is for the message, and `place` counts the factors before it.
    fn operand<'a, const R: usize>(&'a self, spelling: &'static str, place: usize) -> Checked<Self::Operand<'a, R>>
    where
        Self::Shape: HasRank<R>;
}

/// An array that statements write.
pub trait OpenMut: Open {
    /// An exclusive borrow, whose axes have no labels yet.
    type Destination<'a, const R: usize>
    where
        Self: 'a,
        Self::Shape: HasRank<R>;

    /// Borrows it for `R` labels. `spelling` is for the message, and a gradient has the `place` of its variable.
    fn destination<'a, const R: usize>(
        &'a mut self,
        spelling: &'static str,
        place: usize,
    ) -> Checked<Self::Destination<'a, R>>
    where
        Self::Shape: HasRank<R>;
}

/// An opened array, which knows who runs statements on it.
pub trait Pick {
    /// It may outlive the borrow of the array.
    type Executor<'a, E: Backend>: Executor;

    /// The executor for one statement.
    fn executor<'a, E: Backend>(&self, resources: Resources<'a, E>, outline: &'static Outline)
    -> Self::Executor<'a, E>;
}

/// What steps do not tell of a statement.
pub struct Outline {
    /// The spelling of each label.
    pub labels: &'static [&'static str],
    /// Whether the user has asked for an order, by parentheses or by `#[order]`.
    pub is_ordered: bool,
}

/// How a formula adds and multiplies its inputs. Factors that are [`Self::Other`] are left out.
pub enum Algebra {
    /// The input at this place.
    Read(usize),
    /// The element that the step replaces.
    Old,
    /// Anything that is linear in no input.
    Other,
    /// A conjugate.
    Conj(&'static Self),
    /// A sum, or the branches of a condition.
    Sum(&'static [Self]),
    /// A product.
    Product(&'static [Self]),
    /// At the top: what is added to the element that the step replaces.
    Added(&'static Self),
}

impl Algebra {
    /// Whether it is linear in the element that the step replaces.
    pub fn reads_old(&self) -> bool {
        match self {
            Self::Conj(inner) | Self::Added(inner) => inner.reads_old(),
            Self::Sum(parts) | Self::Product(parts) => parts.iter().any(Self::reads_old),
            other => matches!(other, Self::Old),
        }
    }
}

/// An executor that can treat its operands so: [`Beside`], or [`Elementwise`] and [`Batched`] in pairs of pairs.
pub trait Restrict<Uses> {
    /// Does nothing, once it compiles.
    #[inline(always)]
    fn restrict(&self, _: Uses) {}
}

/// An executor for a `let` inside `grad!`.
pub trait Mirror<Adjoint, Value> {
    /// Gives the adjoint, which is zero, what only the written value can tell of its shape.
    #[inline(always)]
    fn mirror(&self, _: &mut Adjoint, _: &Value) {}
}

/// A formula for an executor that cannot call its closure: nested calls of the methods of numbers, such as `plus(x0, exp(x1))`.
///
/// `x0` and so on are the step's inputs, and then these values, in pairs of pairs. `old` is the element that it replaces.
pub struct Text<Values>(pub &'static str, pub Values);

/// Stands for the text of a formula that holds the user's own functions.
pub struct OwnRust;

/// An opened operand after the first. Only builds with several executors ask, for the sake of the message.
pub struct Beside<A>(pub A);

/// An opened operand that a function is applied to, or whose diagonal is taken.
pub struct Elementwise<A>(pub A);

/// Opened operands, in pairs of pairs, that are multiplied along a label of the result.
pub struct Batched<List>(pub List);

/// The type of a gradient, and its opened variable.
pub struct ShapedAs<Type, Variable>(pub Type, pub Variable);

/// An array under `[..]`.
pub trait Merge {
    /// It has the methods `and` and `merged`.
    type Axes;

    /// Its axes, to compare with the others'.
    fn all_axes(&self) -> Checked<Self::Axes>;
}

/// The owner of a statement's temporaries.
pub trait Executor {
    /// Room for one temporary at a time.
    type Slot;
    /// The same, for a temporary that a backward pass reads.
    type KeptSlot;
    /// Fills slots with memory before any step runs, and remembers a refusal.
    type Reservation;
    /// Picks an executor of this kind, for a tape's backward steps.
    type Picker: Pick + Copy + Default + 'static;

    /// Its picker.
    #[inline(always)]
    fn picker(&self) -> Self::Picker {
        Self::Picker::default()
    }

    /// The statement's slot number `index`. It holds nothing until it is used.
    fn slot(&self, index: u16) -> Self::Slot;

    /// The same, to be kept.
    fn kept_slot(&self, index: u16) -> Self::KeptSlot;

    /// One with no request yet.
    fn reservation(&self) -> Self::Reservation;
}

/// The type of a result that names none, when not every operand is a nested array.
#[diagnostic::on_unimplemented(
    message = "this result must name its type, because `einsmith` is built without `ndarray`",
    label = "add a type, as in `let c[i]: Vec<_> = ...`",
    note = "or enable the feature `ndarray-0_17`"
)]
pub trait DefaultArray<Labels, const RANK: usize> {
    /// The array of `T`s with these labels.
    type Of<T: Scalar>;
}

macro_rules! primitives {
    ($($(#[$doc:meta])* $name:ident<$($parameter:ident),*>::$method:ident($($argument:ident: $type:ty),*);)*) => {$(
        $(#[$doc])*
        #[diagnostic::on_unimplemented(
            message = "`{Self}` cannot run this statement",
            note = "the first operand decides who runs a statement, and the other arrays must be of its kind"
        )]
        pub trait $name<$($parameter),*> {
            /// What the expansion gets back.
            type Output;

            $(#[$doc])*
            fn $method(&self, $($argument: $type),*) -> Self::Output;
        }
    )*};
}

primitives! {
    /// Writes `scale(sum over k of a * b)` to `target`, and returns it if it is a temporary.
    Gemm<C, S, A, B, Groups>::gemm(target: C, scale: S, a: &A, b: &B, groups: Groups);

    /// Likewise `scale(sum of a over summed)`, with the labels `kept`.
    Trace<C, S, A, Kept, Summed>::trace(target: C, scale: S, a: &A, kept: Kept, summed: Summed);

    /// Likewise `scale(a)`. Labels in `kept` that `a` lacks broadcast.
    Permute<C, S, A, Kept>::permute(target: C, scale: S, a: &A, kept: Kept);

    /// Writes `scale(array)`, read in the given form, back to `array`.
    Update<W, C, S, Form, Kept>::update(write: W, array: &mut C, scale: S, form: Form, kept: Kept);

    /// Writes zeros over `array`.
    Clear<C, Kept>::clear(array: &mut C, kept: Kept);

    /// Writes `formula` of the elements of `inputs` at each point of `loops` to `target`, and returns it if it is a temporary.
    Map<C, Loops, Inputs, Text, Formula>::map(target: C, loops: Loops, inputs: Inputs, outline: (&'static Algebra, Text), formula: Formula);

    /// Likewise, but `formula` also gets the element of `array` that it replaces.
    Modify<C, Loops, Inputs, Text, Formula>::modify(array: &mut C, loops: Loops, inputs: Inputs, outline: (&'static Algebra, Text), formula: Formula);

    /// Likewise, but reduces over the last loops, which `target` lacks.
    Reduce<C, How, Loops, Inputs, Text, Formula>::reduce(target: C, how: How, loops: Loops, inputs: Inputs, outline: (&'static Algebra, Text), formula: Formula);

    /// Likewise, but writes the position along the last loop at which `formula` is best.
    Locate<C, How, Loops, Inputs, Text, Formula>::locate(target: C, how: How, loops: Loops, inputs: Inputs, outline: (&'static Algebra, Text), formula: Formula);

    /// Writes a function of each matrix of `inputs` to `target`, as a `Checked`. `labels` are those of `sides`, in order.
    Matrices<C, Function, Labels, Sides, Inputs, Library>::matrices(
        target: C, function: Function, labels: Labels, sides: Sides, inputs: Inputs, library: Library
    );

    /// The factors of each matrix of `a`, as a `Checked`. `spare` has the labels of `sides`, in order.
    Factorise<Method, A, Sides, Spare>::factorise(method: Method, a: &A, sides: Sides, spare: Spare);

    /// Ends the writes to `destination`, as a `Checked`. An executor may have put them off until now.
    Commit<C>::commit(destination: &mut C);

    /// Starts the backward steps, and gives the view by which they read `adjoint`.
    Reverse<A>::reverse(adjoint: A);

    /// A temporary of zeros, for steps to write to.
    Zeros<Temporary, Like>::zeros(temporary: Temporary, like: Like);

    /// A new array of zeros, with one of `labels` for each axis, as a `Checked`.
    Allocate<Type, Labels>::new_array(result_type: Type, labels: Labels);

    /// The cheapest of `orders` for these labels.
    Choose<Orders, Labels, Summed>::cheapest(orders: Orders, labels: Labels, summed: Summed);

    /// Writes the scaled product of `inputs` to `target`, in the order of a table's rows.
    ContractPairs<C, S, Inputs, Slots>::contract_pairs(target: C, scale: S, inputs: Inputs, pairs: &'static [Pair], slots: Slots);

    /// Calls `steps` with an executor, a block of `batch`, and that block of `result`, until all of it is covered.
    Blocks<C, Batch, Operands, Steps>::blocks(result: &mut C, batch: Batch, operands: Operands, steps: Steps);

    /// What `explain!` notes the steps in.
    Explain<Element>::recorder(element: Element);
}

/// One step of an order: two tensors, then the slot and the labels of their product, unless it is the last.
///
/// Tensors are numbered from zero: the inputs, then each step's product.
pub type Pair = (usize, usize, usize, &'static [usize]);
