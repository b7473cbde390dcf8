//! The type of a new array, and its allocation.

use super::Dense;
use crate::array::NewArray;
use crate::array::extent::Fixed;
use crate::array::nested::Nested;
use crate::array::room::{HasRoom, Room};
use crate::array::shape::Dim;
use crate::array::tuples::for_each_rank;
use crate::error::{Checked, Fault};
use crate::executor::seam::{Allocate, DefaultArray, ShapedAs};
use crate::scalar::Scalar;
use crate::typed::element::{Element, HasElement};
use crate::typed::label::{Label, Labels};
use crate::typed::view::Blank;
use core::marker::PhantomData;
use core::ops::Deref;

/// The type `A` of a result with `RANK` axes.
pub struct ResultType<A, const RANK: usize>(PhantomData<fn() -> A>);

/// A type that a statement can name for its result: a [`NewArray`], or another executor's own.
pub trait Nameable<const RANK: usize> {
    /// The element type.
    type Element;

    /// The extent that the type gives an axis, if it does.
    #[inline(always)]
    fn fixed_extent(_axis: usize) -> Option<usize> {
        None
    }
}

impl<A: NewArray<RANK>, const RANK: usize> Nameable<RANK> for A {
    type Element = A::Element;

    #[inline(always)]
    fn fixed_extent(axis: usize) -> Option<usize> {
        <A as NewArray<RANK>>::fixed_extent(axis)
    }
}

/// The type that the statement names. If that is not [`Nameable`], method lookup goes on to [`Misnamed`].
pub struct Named<A, const RANK: usize>(Misnamed<A, RANK>);

/// Reports a type that cannot be a result.
pub struct Misnamed<A, const RANK: usize>(PhantomData<fn() -> A>);

/// The type that the statement names.
#[inline(always)]
pub fn named_type<A, const RANK: usize>() -> Named<A, RANK> {
    Named(Misnamed(PhantomData))
}

impl<A, const RANK: usize> Deref for Named<A, RANK> {
    type Target = Misnamed<A, RANK>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<A: Nameable<RANK>, const RANK: usize> Named<A, RANK> {
    /// The type, as that of a result.
    #[inline(always)]
    pub fn checked(&self) -> ResultType<A, RANK> {
        ResultType(PhantomData)
    }
}

/// Implemented for nothing: it carries a message.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot hold a new array of rank {RANK}",
    label = "the type named for the result",
    note = "name an owned array type with one axis for each label, such as `Array2<_>` or `[[f64; 3]; 3]` for two"
)]
pub trait HoldsResult<const RANK: usize> {
    /// Never called.
    fn anything<Any>() -> Any;
}

impl<A, const RANK: usize> Misnamed<A, RANK> {
    /// Never compiles. Its type stays unknown, which silences the errors that would follow.
    pub fn checked<Any>(&self) -> Any
    where
        A: HoldsResult<RANK>,
    {
        A::anything()
    }
}

impl<A: Nameable<RANK>, const RANK: usize> ResultType<A, RANK> {
    /// The extent that the type gives an axis, if it does.
    #[inline(always)]
    pub fn fixed_extent(&self, axis: usize) -> Option<usize> {
        A::fixed_extent(axis)
    }
}

impl<A: Nameable<RANK>, const RANK: usize> HasElement for ResultType<A, RANK> {
    type Element = A::Element;
}

impl<E, A: NewArray<RANK>, L: Labels<Dims = [Dim; RANK]>, const RANK: usize> Allocate<ResultType<A, RANK>, L>
    for Dense<'_, E>
{
    type Output = Checked<A>;

    #[inline(always)]
    fn new_array(&self, _: ResultType<A, RANK>, labels: L) -> Checked<A> {
        allocate::<A::Element, _, RANK>(labels.dims(), A::try_zeros)
    }
}

/// What `make` gives for the extents of `dims`, if that many `T`s can be addressed.
#[inline(always)]
pub(super) fn allocate<T, A, const RANK: usize>(
    dims: [Dim; RANK],
    make: impl FnOnce([usize; RANK]) -> Option<A>,
) -> Checked<A> {
    let (mut extents, mut bytes, mut axis) = ([0; RANK], size_of::<T>().max(1), 0);
    while axis < RANK {
        (extents[axis], bytes) = (dims[axis].extent, bytes.saturating_mul(dims[axis].extent.max(1)));
        axis += 1;
    }
    Checked(if bytes <= isize::MAX as usize {
        make(extents).ok_or(Fault::NoResult(bytes))
    } else {
        Err(Fault::TooLarge)
    })
}

/// The type `A` of a result that starts as a [`Blank`].
pub struct BlankType<A, const RANK: usize>(PhantomData<fn() -> A>);

impl<A: HasRoom, const RANK: usize> ResultType<A, RANK> {
    /// The same, without its zeros. For other types of array, method lookup goes on to [`StartsAsZeros`].
    #[inline(always)]
    pub fn into_einsmith_blank(self) -> BlankType<A, RANK> {
        BlankType(PhantomData)
    }
}

/// What a result does that is never a [`Blank`].
pub trait StartsAsZeros: Sized {
    /// Its type, as it is.
    #[inline(always)]
    fn into_einsmith_blank(self) -> Self {
        self
    }

    /// The array, as it is.
    #[inline(always)]
    fn into_einsmith_result(self) -> Self {
        self
    }
}

impl<Any> StartsAsZeros for Any {}

impl<E, A: NewArray<RANK> + HasRoom, L: Labels<Dims = [Dim; RANK]>, const RANK: usize> Allocate<BlankType<A, RANK>, L>
    for Dense<'_, E>
{
    type Output = Checked<Blank<A::Room, A::Shape, RANK>>;

    #[inline(always)]
    fn new_array(&self, _: BlankType<A, RANK>, labels: L) -> Self::Output {
        allocate::<A::Element, _, RANK>(
            labels.dims(),
            #[inline(always)]
            |asked| {
                let extents =
                    core::array::from_fn(|axis| <A as NewArray<RANK>>::fixed_extent(axis).unwrap_or(asked[axis]));
                Blank::new(Room::new(&extents)?, extents)
            },
        )
    }
}

impl<E, Type, Variable, L> Allocate<ShapedAs<Type, Variable>, L> for Dense<'_, E>
where
    Self: Allocate<Type, L>,
{
    type Output = <Self as Allocate<Type, L>>::Output;

    #[inline(always)]
    fn new_array(&self, shaped: ShapedAs<Type, Variable>, labels: L) -> Self::Output {
        self.new_array(shaped.0, labels)
    }
}

/// A number of axes.
pub struct Rank<const RANK: usize>;

/// Nested arrays, in pairs of pairs.
pub trait AllNested {}

impl AllNested for () {}
impl<X: Nested> AllNested for &X {}
impl<First: AllNested, Second: AllNested> AllNested for (First, Second) {}

/// Labels whose extents are all fixed.
pub trait FixedLabels {
    /// The nested array with these extents.
    type Nest<T>;
}

impl FixedLabels for () {
    type Nest<T> = T;
}

macro_rules! fixed_labels {
    ($rank:tt; 0 $head:ident, $($index:tt $name:ident,)*) => {
        impl<const ID: usize, const N: usize, $($name),*> FixedLabels for (Label<ID, Fixed<N>>, $($name,)*)
        where
            ($($name,)*): FixedLabels,
        {
            type Nest<T> = [<($($name,)*) as FixedLabels>::Nest<T>; N];
        }
    };
}

for_each_rank!(fixed_labels);

/// The types of a statement's operands. Its `result_type` applies if all are nested arrays;
/// otherwise method lookup goes on to [`MixedOperands`].
pub struct OperandTypes<List>(PhantomData<List>);

/// Operands that are not all nested arrays.
pub struct MixedOperands;

/// The types in pairs of pairs of operands.
#[inline(always)]
pub fn operand_types<List>(_: List) -> OperandTypes<List> {
    OperandTypes(PhantomData)
}

impl<List> Deref for OperandTypes<List> {
    type Target = MixedOperands;

    #[inline(always)]
    fn deref(&self) -> &MixedOperands {
        &MixedOperands
    }
}

impl<List: AllNested> OperandTypes<List> {
    /// A nested array.
    #[inline(always)]
    pub fn result_type<X, T: Scalar, L: FixedLabels, const RANK: usize>(
        &self,
        _: &X,
        _: Element<T>,
        _: Rank<RANK>,
        _: L,
    ) -> ResultType<L::Nest<T>, RANK> {
        ResultType(PhantomData)
    }
}

impl MixedOperands {
    /// The executor's own kind of array.
    #[inline(always)]
    pub fn result_type<X: DefaultArray<L, RANK>, T: Scalar, L, const RANK: usize>(
        &self,
        _: &X,
        _: Element<T>,
        _: Rank<RANK>,
        _: L,
    ) -> ResultType<X::Of<T>, RANK> {
        ResultType(PhantomData)
    }
}

#[cfg(feature = "ndarray-0_17")]
macro_rules! default_arrays {
    ($($rank:literal $dimension:ident),*) => {$(
        impl<E, L> DefaultArray<L, $rank> for Dense<'_, E> {
            type Of<T: Scalar> = ndarray::Array<T, ndarray::$dimension>;
        }
    )*};
    ($rank:literal; 0 $a:ident, 1 $b:ident, 2 $c:ident, 3 $d:ident, 4 $e:ident, 5 $f:ident, 6 $($more:tt)*) => {
        default_arrays!($rank IxDyn);
    };
    ($rank:literal; $($six_axes_at_most:tt)*) => {};
}

#[cfg(feature = "ndarray-0_17")]
default_arrays!(0 Ix0, 1 Ix1, 2 Ix2, 3 Ix3, 4 Ix4, 5 Ix5, 6 Ix6);
#[cfg(feature = "ndarray-0_17")]
for_each_rank!(default_arrays);
