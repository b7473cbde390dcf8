//! What would break the symmetry, where the types show it.

use super::Symmetric;
use super::arrays::Opened;
use super::holders::{OnLeg, OnVector};
use einsmith_runtime::array::extent::Fixed;
use einsmith_runtime::executor::seam::{Batched, Beside, Elementwise, Restrict};
use einsmith_runtime::typed::view as dense;

/// The class of an operand whose elements stand alone.
#[diagnostic::on_unimplemented(
    message = "a function of a block tensor's elements breaks the symmetry",
    label = "this is under a function, a divisor or a reduction, or its diagonal is taken",
    note = "functions apply to numbers and to vectors along a leg; for the squared norm, use `norm` or `inner`"
)]
pub trait HasElements {}

#[diagnostic::do_not_recommend]
impl HasElements for OnVector {}

/// The extent of the first label of a new tensor with `RANK` labels.
#[diagnostic::on_unimplemented(
    message = "a label of the result that only vectors have breaks the symmetry",
    label = "this has {RANK} labels, and the first stands on no leg",
    note = "a vector along a leg has one label, and each label of a block tensor stands on a leg"
)]
pub trait Leads<const RANK: usize> {}

macro_rules! leads {
    ($([$($generics:tt)*] $extent:ty: $rank:tt;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Leads<$rank> for $extent {}
    )*};
}

leads! {
    [] OnVector: 1;
    [const RANK: usize] OnLeg: RANK;
    [const RANK: usize] usize: RANK;
    [const N: usize, const RANK: usize] Fixed<N>: RANK;
}

/// The classes of two factors that share a label of the result.
#[diagnostic::on_unimplemented(
    message = "a batch label between two block tensors breaks the symmetry",
    label = "two factors have a label of the result",
    note = "sum the label, or leave it on one tensor; a vector along a leg may share it"
)]
pub trait Shares<Other> {
    type Both;
}

macro_rules! shares {
    ($($first:ty, $second:ty => $both:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Shares<$second> for $first {
            type Both = $both;
        }
    )*};
}

shares! {
    OnVector, OnVector => OnVector;
    OnVector, OnLeg => OnLeg;
    OnLeg, OnVector => OnLeg;
}

/// Opened operands, in pairs of pairs.
pub trait Carriers {
    type Class;
}

impl<S, X, Q, C, Extents> Carriers for &Opened<S, X, Q, C, Extents> {
    type Class = C;
}

/// The steps refuse it, with a better message.
impl<X, Extents, const R: usize> Carriers for &dense::Operand<'_, X, Extents, R> {
    type Class = OnVector;
}

impl<First: Carriers<Class: Shares<Second::Class>>, Second: Carriers> Carriers for (First, Second) {
    type Class = <First::Class as Shares<Second::Class>>::Both;
}

pub trait Allowed {}

impl<A> Allowed for Beside<A> {}
impl<A: Carriers<Class: HasElements>> Allowed for Elementwise<A> {}
impl<List: Carriers> Allowed for Batched<List> {}
impl<First: Allowed, Second: Allowed> Allowed for (First, Second) {}

impl<Q, Uses: Allowed> Restrict<Uses> for Symmetric<'_, Q> {}

/// The batch labels of a factorisation or of a matrix function.
#[diagnostic::on_unimplemented(
    message = "a batch label on a factorisation or a matrix function breaks the symmetry",
    label = "a label of the argument is neither a row nor a column",
    note = "put each label of a block tensor on one side"
)]
pub trait IsNone {}

#[diagnostic::do_not_recommend]
impl IsNone for () {}

/// Implemented for nothing: it carries a message.
#[diagnostic::on_unimplemented(
    message = "a position, a range, a shift or a gather breaks the symmetry",
    label = "a symmetric tensor takes only labels and groups of them",
    note = "read and write single elements through `block`, `block_mut` or `to_dense`"
)]
pub trait HasPositions {
    fn anything<Any>() -> Any;
}

/// None compiles. Their types stay unknown, which silences the errors that would follow.
impl<S, X, Q, C, Extents> Opened<S, X, Q, C, Extents> {
    pub fn at<Site, Any>(&self, _: usize, _: Site) -> Any
    where
        C: HasPositions,
    {
        C::anything()
    }

    pub fn window<F, L, I, Any>(&self, _: F, _: L, _: I) -> Any
    where
        C: HasPositions,
    {
        C::anything()
    }

    pub fn indexed<F, L, I, E, G, Any>(&self, _: F, _: L, _: I, _: E, _: G) -> Any
    where
        C: HasPositions,
    {
        C::anything()
    }
}
