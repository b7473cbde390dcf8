//! A new array that is not zeroed, because its first step most likely overwrites it.
//!
//! Expansions are safe code, so nothing here trusts that it does. A flag records whether every element is written, and
//! whatever else would see them writes zeros first.

use super::operand::unchecked_labels;
use super::slot::is_distinct;
use super::{Strided, ViewMut};
use crate::array::extent::Extent;
use crate::array::room::Room;
use crate::array::shape::{AnyRank, Dim, HasRank};
use crate::array::{Array, span};
use crate::cpu::backend::Backend;
use crate::error::Checked;
use crate::executor::seam::{Algebra, Blocks, Clear, Modify, Open, OpenMut, Update};
use crate::scalar::Scalar;
use crate::scalar::elementary::Math;
use crate::scalar::form::Form;
use crate::scalar::write::Write;
use crate::typed::Dense;
use crate::typed::blocks::{Block, HasAxes, Views, blocks};
use crate::typed::element::{HasElement, StoredAs};
use crate::typed::formula::route::Loops;
use crate::typed::formula::walk::Input;
use crate::typed::label::{Label, Labels, axes_with};
use crate::typed::number::Number;
use crate::typed::primitives::write_zeros;
use crate::typed::target::{Existing, Opened, Target};
use core::marker::PhantomData;
use core::mem::MaybeUninit;

/// A result while its statement runs, which sees `R` axes of the shape `S`.
pub struct Blank<A, S, const R: usize> {
    room: A,
    /// Their product is the number of elements in `room`.
    extents: Extents<R>,
    is_written: bool,
    shape: PhantomData<S>,
}

impl<A: Room, S, const R: usize> Blank<A, S, R> {
    /// `None` unless `extents` span the room exactly, which they do if they can be addressed.
    #[inline(always)]
    pub(crate) fn new(mut room: A, extents: [usize; R]) -> Option<Self> {
        let span = span(extents)?;
        let fits = room.elements().len() == if extents.contains(&0) { 0 } else { span };
        fits.then_some(Self { room, extents: Extents(extents), is_written: false, shape: PhantomData })
    }

    /// Itself, to be opened.
    #[inline(always)]
    pub fn as_einsmith_destination(&mut self) -> &mut Self {
        self
    }

    /// The array, with zeros if no step wrote it.
    #[inline(always)]
    pub fn into_einsmith_result(mut self) -> A::Filled {
        if !self.is_written {
            self.room.elements().fill(MaybeUninit::new(A::Element::zero()));
        }
        // SAFETY: every element is written.
        unsafe { self.room.assume_init() }
    }
}

/// Extents whose product fits `isize`, as an array from which a shape can read them.
struct Extents<const R: usize>([usize; R]);

// SAFETY: every index gives one constant.
unsafe impl<const R: usize> Array for Extents<R> {
    type Element = u8;
    type Shape = AnyRank;

    #[inline(always)]
    fn rank(&self) -> usize {
        R
    }
    #[inline(always)]
    fn extent(&self, axis: usize) -> usize {
        self.0[axis]
    }
    #[inline(always)]
    fn stride(&self, _: usize) -> isize {
        0
    }
    #[inline(always)]
    fn as_ptr(&self) -> *const u8 {
        &0
    }
}

impl<A: Room, S, const RANK: usize> Open for Blank<A, S, RANK> {
    type Shape = S;
    type Operand<'a, const R: usize>
        = ()
    where
        Self: 'a,
        S: HasRank<R>;

    fn operand<const R: usize>(&self, _: &'static str, _: usize) -> Checked<()> {
        Checked(Ok(()))
    }
}

impl<A: Room, S, const RANK: usize> OpenMut for Blank<A, S, RANK> {
    type Destination<'a, const R: usize>
        = BlankDestination<'a, A::Element, <S as HasRank<R>>::Extents, RANK>
    where
        Self: 'a,
        S: HasRank<R>;

    #[inline(always)]
    fn destination<'a, const R: usize>(&'a mut self, _: &'static str, _: usize) -> Checked<Self::Destination<'a, R>>
    where
        S: HasRank<R>,
    {
        let Self { room, extents, is_written, .. } = self;
        let (elements, lengths) = (room.elements(), extents.0);
        Checked(Ok(BlankDestination { extents: S::read(extents).0, elements, lengths, is_written }))
    }
}

/// A borrow of a [`Blank`], whose axes have no labels yet.
pub struct BlankDestination<'a, X, Extents, const R: usize> {
    /// The extents with their types, for the statement to compare.
    pub extents: Extents,
    elements: &'a mut [MaybeUninit<X>],
    lengths: [usize; R],
    is_written: &'a mut bool,
}

impl<X, Extents, const R: usize> HasElement for BlankDestination<'_, X, Extents, R> {
    type Element = X;
}

impl<'a, X: Scalar, Extents, const R: usize> BlankDestination<'a, X, Extents, R> {
    /// Gives the axes their labels, whose extents the statement has already compared.
    #[inline(always)]
    pub fn labelled<T: Scalar, F: Form, L>(self, _: StoredAs<T, F, X>, labels: L) -> BlankView<'a, T, F, L>
    where
        L: Labels<Dims = [Dim; R]>,
    {
        const { assert!(is_distinct(L::IDS), "a step would write only the diagonal") };
        let (mut dims, mut axis, mut stride) = (labels.dims(), R, 1);
        while axis > 0 {
            axis -= 1;
            if dims[axis].extent != self.lengths[axis] {
                unchecked_labels();
            }
            (dims[axis].stride, stride) = (stride as isize, stride * dims[axis].extent.max(1));
        }
        BlankView { array: Strided { start: self.elements.as_mut_ptr().cast(), dims }, is_written: self.is_written }
    }
}

/// A [`ViewMut`] with distinct labels, whose elements are initialised only if `is_written`.
pub struct BlankView<'a, T: Scalar, F: Form, L: Labels> {
    array: Strided<F::Stored<T>, L::Dims>,
    is_written: &'a mut bool,
}

impl<T: Scalar, F: Form, L: Labels> BlankView<'_, T, F, L> {
    /// The elements, for a step that reads them.
    #[inline(always)]
    fn written(&mut self) -> ViewMut<'_, T, F, L> {
        // SAFETY: the elements are borrowed exclusively, and distinct labels reach them all.
        unsafe {
            if !*self.is_written {
                write_zeros::<T, F, L, L>(&self.array);
                *self.is_written = true;
            }
            ViewMut::new(self.array)
        }
    }
}

impl<T: Scalar, F: Form, L: Labels> HasAxes for BlankView<'_, T, F, L> {
    type Scalar = T;
    type Labels = L;

    #[inline(always)]
    fn dims(&self) -> L::Dims {
        self.array.dims
    }
}

impl<T: Scalar, Natural: Form, F: Form, L: Labels, W: Write> Target<T, Natural>
    for Existing<'_, BlankView<'_, T, F, L>, W>
{
    type Form = F;
    type Labels = L;
    type Write = W;
    type Written = ();

    #[inline(always)]
    fn open(&mut self) -> Opened<T, F, L> {
        if const { W::ACCUMULATES } { self.0.written().array } else { self.0.array }
    }

    #[inline(always)]
    unsafe fn close(self, _: Opened<T, F, L>) {
        *self.0.is_written = true;
    }
}

impl<T: Scalar, E, F: Form, L: Labels, Kept> Clear<BlankView<'_, T, F, L>, Kept> for Dense<'_, E> {
    type Output = ();

    #[inline(always)]
    fn clear(&self, array: &mut BlankView<'_, T, F, L>, _: Kept) {
        // SAFETY: as in `written`.
        unsafe { write_zeros::<T, F, L, L>(&array.array) };
        *array.is_written = true;
    }
}

impl<T: Scalar, E, F: Form, L: Labels, W, S, A, Kept> Update<W, BlankView<'_, T, F, L>, S, A, Kept> for Dense<'_, E>
where
    Self: for<'v> Update<W, ViewMut<'v, T, F, L>, S, A, Kept>,
{
    type Output = ();

    #[inline(always)]
    fn update(&self, write: W, array: &mut BlankView<'_, T, F, L>, scale: S, form: A, kept: Kept) {
        self.update(write, &mut array.written(), scale, form, kept);
    }
}

impl<T, E, F, L, S, I, G, Text, Formula> Modify<BlankView<'_, T, F, L>, S, I, Text, Formula> for Dense<'_, E>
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
    fn modify(
        &self,
        array: &mut BlankView<'_, T, F, L>,
        loops: S,
        inputs: I,
        outline: (&'static Algebra, Text),
        formula: Formula,
    ) {
        self.modify(&mut array.written(), loops, inputs, outline, formula);
    }
}

impl<T, E, F, L, V, X, Steps, const ID: usize> Blocks<BlankView<'_, T, F, L>, Label<ID, X>, V, Steps> for Dense<'_, E>
where
    T: Scalar,
    E: Backend,
    F: Form,
    L: Labels,
    V: Views<ID>,
    X: Extent,
    Steps: Fn(Dense<'_, E>, Block<ID, X>, BlankView<'_, T, F, L>) + Sync,
{
    type Output = ();

    #[inline(always)]
    fn blocks(&self, result: &mut BlankView<'_, T, F, L>, batch: Label<ID, X>, operands: V, steps: Steps) {
        let (array, was_written) = (result.array, *result.is_written);
        if array.dims.as_ref()[const { axes_with(L::TAGS, ID).trailing_zeros() as usize }].extent != batch.extent() {
            unchecked_labels();
        }
        // SAFETY: `result` is borrowed exclusively. Each block is written by its steps or else here, and they cover it.
        unsafe {
            blocks::<T, F, L, _, _, _, _, _>(
                self,
                array,
                batch,
                operands,
                #[inline(always)]
                |executor, block, array| {
                    let is_written = &mut { was_written };
                    steps(executor, block, BlankView { array, is_written });
                    BlankView::<T, F, L> { array, is_written }.written();
                },
            );
        }
        *result.is_written = true;
    }
}
