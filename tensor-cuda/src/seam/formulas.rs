//! The fused steps, which run by their text, and the functions of matrices. A step's closure only tells its types.

use super::indices::Indexing;
use super::primitives::Target;
use super::views::{Read, View, Write, value};
use super::{Cuda, element, loops};
use crate::program::{Body, Loop, Reduction};
use crate::queue::{Formula, Output, Place, Queue};
use einsmith_runtime::cpu::map::fold;
use einsmith_runtime::error::Checked;
use einsmith_runtime::executor::seam::{Algebra, Factorise, Locate, Map, Matrices, Modify, Reduce, Text};
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::scalar::elementary::Math;
use einsmith_runtime::scalar::form::{Form, Plain};
use einsmith_runtime::typed::element::StoredAs;
use einsmith_runtime::typed::label::{AnyLabel, Labels};
use einsmith_runtime::typed::matrices::{MatrixFunction, Sides, names};
use einsmith_runtime::typed::number::Number;
use einsmith_runtime::typed::shared::{Counter, Loops};
use einsmith_runtime::typed::view as dense;

/// What a formula reads, or several in pairs of pairs.
#[diagnostic::on_unimplemented(
    message = "this operand is on the host, but the statement runs on a GPU",
    label = "all arrays of a statement must be on one device",
    note = "copy it there with `Device::upload`, or the others to the host with `download`"
)]
pub trait Inputs {
    /// What its closure gets.
    type Value;

    fn collect<'p>(&'p self, places: &mut Vec<Place<'p>>);
}

macro_rules! inputs {
    ($([$($generics:tt)*] $type:ty => $value:ty, |$own:ident| $place:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Inputs for $type {
            type Value = $value;

            fn collect<'p>(&'p self, places: &mut Vec<Place<'p>>) {
                let $own = self;
                places.push($place);
            }
        }
    )*};
}

inputs! {
    [T: Scalar, F: Form, L: Labels, X: Indexing] View<'_, T, F, L, X> => Number<T, F::Unconjugated>, |view| view.place();
    [T: Scalar, F: Form] dense::View<'_, T, F, ()> => Number<T, F::Unconjugated>, |view| view.place();
    [A: AnyLabel] Counter<A> => usize, |own| Place::counter(Loop { label: <(A,)>::IDS[0], extent: own.label.get() }, own.first);
    // The values of a text.
    [T: Scalar, F: Form] Number<T, F> => (), |number| Place::value(value(number.value()));
    [T, F, X: Scalar] StoredAs<T, F, X> => (), |_type| Place::value(value(X::zero()));
    [] bool => (), |own| Place::value(value(*own));
    [V: Variable] &V => (), |own| own.place();
}

#[diagnostic::do_not_recommend]
impl Inputs for () {
    type Value = ();

    fn collect<'p>(&'p self, _: &mut Vec<Place<'p>>) {}
}

impl<First: Inputs, Second: Inputs> Inputs for (First, Second) {
    type Value = (First::Value, Second::Value);

    fn collect<'p>(&'p self, places: &mut Vec<Place<'p>>) {
        self.0.collect(places);
        self.1.collect(places);
    }
}

/// A variable in the plain Rust of a formula.
pub trait Variable {
    fn place(&self) -> Place<'static>;
}

macro_rules! variables {
    ($($type:ty)*) => {$(
        impl Variable for $type {
            fn place(&self) -> Place<'static> {
                Place::value(value(*self))
            }
        }
    )*};
}

variables!(bool f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl<V: Variable> Variable for &V {
    fn place(&self) -> Place<'static> {
        V::place(self)
    }
}

/// A formula that has a text.
#[diagnostic::on_unimplemented(
    message = "your own functions cannot run on a GPU",
    label = "this statement calls one for each element",
    note = "use the built-in functions, `if`, operators and casts; or `download` the arrays; or launch your own kernel on `as_cuda_view`"
)]
pub trait Spelled {
    type Values: Inputs;

    fn parts(self) -> (&'static str, Self::Values);
}

#[diagnostic::do_not_recommend]
impl<Values: Inputs> Spelled for Text<Values> {
    type Values = Values;

    fn parts(self) -> (&'static str, Values) {
        (self.0, self.1)
    }
}

pub trait Reduces {
    const HOW: Reduction;
}

macro_rules! reductions {
    ($($type:ty => $how:expr;)*) => {$(
        impl Reduces for $type {
            const HOW: Reduction = $how;
        }
    )*};
}

reductions! {
    fold::Sum => Reduction::Sum;
    fold::Prod => Reduction::Prod;
    fold::Max => Reduction::Extreme { is_max: true };
    fold::Min => Reduction::Extreme { is_max: false };
    fold::Arg<true> => Reduction::Position { is_max: true };
    fold::Arg<false> => Reduction::Position { is_max: false };
}

/// What adds the step to a queue, where its values are `X`s.
fn step<X: 'static>(
    own: impl Loops,
    inputs: impl Inputs,
    text: impl Spelled,
    reduction: Reduction,
) -> impl FnMut(&mut Queue, Output<'_>) {
    let ((text, values), loops) = (text.parts(), Vec::from_iter(loops(own.labels())));
    move |queue, output| {
        let mut places = Vec::new();
        inputs.collect(&mut places);
        values.collect(&mut places);
        let (body, element) = (Body::Text(text.into()), element::<X>());
        queue.add(output, Formula { loops: &loops, inputs: &places, body, reduction, element, scale: None });
    }
}

impl<C, S: Loops, I: Inputs, T: Scalar, G: Form, Text: Spelled, F> Map<C, S, I, Text, F> for Cuda
where
    F: Fn(&Math, I::Value) -> Number<T, G>,
    C: Target<T, G>,
{
    type Output = C::Written;

    fn map(&self, target: C, loops: S, inputs: I, (_, text): (&Algebra, Text), _: F) -> C::Written {
        target.take(self, &mut step::<G::Stored<T>>(loops, inputs, text, Reduction::Sum))
    }
}

impl<C: Write, S: Loops, I: Inputs, G: Form, Text: Spelled, F> Modify<C, S, I, Text, F> for Cuda
where
    F: Fn(&Math, (Number<C::Element, <C::Form as Form>::Unconjugated>, I::Value)) -> Number<C::Element, G>,
{
    type Output = ();

    fn modify(&self, array: &mut C, loops: S, inputs: I, (_, text): (&Algebra, Text), _: F) {
        array.write(self, false, &mut step::<G::Stored<C::Element>>(loops, inputs, text, Reduction::Replace));
    }
}

impl<C, R: Reduces, S: Loops, I: Inputs, T: Scalar, G: Form, Text: Spelled, F> Reduce<C, R, S, I, Text, F> for Cuda
where
    F: Fn(&Math, I::Value) -> Number<T, G>,
    C: Target<T, G>,
{
    type Output = C::Written;

    fn reduce(&self, target: C, _: R, loops: S, inputs: I, (_, text): (&Algebra, Text), _: F) -> C::Written {
        target.take(self, &mut step::<G::Stored<T>>(loops, inputs, text, R::HOW))
    }
}

impl<C, R: Reduces, S: Loops, I: Inputs, T: Scalar, G: Form, Text: Spelled, F> Locate<C, R, S, I, Text, F> for Cuda
where
    F: Fn(&Math, I::Value) -> Number<T, G>,
    C: Target<usize, Plain>,
{
    type Output = C::Written;

    fn locate(&self, target: C, _: R, loops: S, inputs: I, (_, text): (&Algebra, Text), _: F) -> C::Written {
        target.take(self, &mut step::<G::Stored<T>>(loops, inputs, text, R::HOW))
    }
}

/// A function of matrices, and their sides, that have a closed form.
#[diagnostic::on_unimplemented(
    message = "factorisations, `expm`, and `det` or `inv` with several labels a side do not run on a GPU",
    label = "this statement's arrays are on a device",
    note = "`download` the argument and `upload` the results, or call cuSOLVER on `as_cuda_view`"
)]
pub trait ClosedForm {
    /// Unknown wherever it is asked for, which silences the errors that would follow.
    type Factors: Default;
}

macro_rules! closed_forms {
    ($($function:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<Batch, Row, Column> ClosedForm for (names::$function, Sides<Batch, (Row,), (Column,)>) {
            type Factors = ();
        }
    )*};
}

closed_forms!(Determinant, Cofactors, Inverse, InverseAdjoint);

impl<C, M, L: Labels, S, I: Inputs, Library> Matrices<C, M, L, S, I, Library> for Cuda
where
    (M, S): ClosedForm,
    M: MatrixFunction<I::Value>,
    C: Target<M::Element, M::Form>,
{
    type Output = Checked<C::Written>;

    fn matrices(&self, target: C, _: M, labels: L, _: S, inputs: I, _: Library) -> Self::Output {
        let (loops, mut places) = (Vec::from_iter(loops(labels)), Vec::new());
        inputs.collect(&mut places);
        Checked(Ok(target.take(self, &mut |queue, output| queue.matrices(M::KIND, output, &loops, &places))))
    }
}

/// Never compiles.
impl<Method, A, S, Spare> Factorise<Method, A, S, Spare> for Cuda
where
    (Method, S): ClosedForm,
{
    type Output = <(Method, S) as ClosedForm>::Factors;

    fn factorise(&self, _: Method, _: &A, _: S, _: Spare) -> Self::Output {
        Default::default()
    }
}
