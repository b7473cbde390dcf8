//! Arrays as a statement borrows them, before they have labels.

use super::Cuda;
use super::views::{View, ViewMut};
use crate::DeviceArray;
use crate::queue::Memory;
use einsmith_runtime::array::shape::{AnyRank, Dim, HasRank};
use einsmith_runtime::array::{AsDestination, AsOperand, Axes};
use einsmith_runtime::cpu::backend::Backend;
use einsmith_runtime::error::{Checked, Fault, Site};
use einsmith_runtime::executor::resources::Resources;
use einsmith_runtime::executor::seam::{Merge, Open, OpenMut, Outline, Pick};
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::scalar::form::Plain;
use einsmith_runtime::typed::element::{HasElement, StoredAs};
use einsmith_runtime::typed::label::Labels;
use einsmith_runtime::typed::shared::{AllAxes, Dims, RUNS};
use einsmith_runtime::typed::view::{cut, unchecked_labels};
use std::marker::PhantomData;

/// Where the elements of an array lie.
#[derive(Clone, Copy)]
pub struct Layout<'a>(Memory<'a>, isize, &'a [Dim]);

impl Dims for Layout<'_> {
    fn count(&self) -> usize {
        self.2.len()
    }

    fn dim(&self, axis: usize) -> Dim {
        self.2[axis]
    }
}

/// Something that holds an array.
#[diagnostic::on_unimplemented(
    message = "this array is on the host, but the statement runs on a GPU",
    note = "copy it there with `Device::upload`, or the others to the host with `download`"
)]
pub trait Holder {
    type Element: Scalar;

    fn layout(&self) -> Layout<'_>;
}

/// One that may be written.
pub trait HolderMut: Holder {}

/// An array, or a reference to one, under `[..]`.
pub struct Merged<H>(H, [Dim; RUNS]);

impl<T: Scalar, D> Holder for DeviceArray<T, D> {
    type Element = T;

    fn layout(&self) -> Layout<'_> {
        Layout(Memory::Stored(&self.storage), self.offset, &self.dims)
    }
}

/// A temporary may stand for a `let` inside `grad!`.
impl<T: Scalar, L: Labels> Holder for ViewMut<'_, T, Plain, L> {
    type Element = T;

    fn layout(&self) -> Layout<'_> {
        Layout(self.0.memory, self.0.offset, self.0.dims.as_ref())
    }
}

impl<H: Holder> Holder for Merged<H> {
    type Element = H::Element;

    fn layout(&self) -> Layout<'_> {
        let Layout(memory, offset, _) = self.0.layout();
        Layout(memory, offset, &self.1)
    }
}

macro_rules! references {
    ($($reference:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<H: Holder> Holder for $reference {
            type Element = H::Element;

            fn layout(&self) -> Layout<'_> {
                H::layout(self)
            }
        }
    )*};
}

references!(&H, &mut H);

impl<T: Scalar, D> HolderMut for DeviceArray<T, D> {}
impl<T: Scalar, L: Labels> HolderMut for ViewMut<'_, T, Plain, L> {}
impl<H: HolderMut> HolderMut for Merged<H> {}
impl<H: HolderMut> HolderMut for &mut H {}

impl<T: Scalar, D> Merged<DeviceArray<T, D>> {
    /// A row-major `array`, as one with the `runs` that its axes have been merged into.
    pub(super) fn of_new(array: DeviceArray<T, D>, runs: &[Dim]) -> Self {
        let (mut dims, mut span) = (<[Dim; RUNS]>::try_from(runs).unwrap_or_else(|_| unchecked_labels()), 1usize);
        for dim in dims.iter_mut().rev() {
            (dim.stride, span) = (span as isize, span.saturating_mul(dim.extent));
        }
        if span != array.dims.iter().map(|dim| dim.extent).product::<usize>() {
            unchecked_labels();
        }
        Self(array, dims)
    }

    pub fn into_einsmith_result(self) -> DeviceArray<T, D> {
        self.0
    }
}

/// What `[..]` stands for.
#[derive(Clone, Copy)]
pub struct Runs(AllAxes);

impl Runs {
    pub fn and<H: Holder>(self, array: &H, spellings: &'static [&'static str; 2]) -> Checked<Self> {
        Checked(self.0.and(&array.layout(), spellings).0.map(Self))
    }

    pub fn merged<H: Holder>(&self, array: H) -> Merged<H> {
        let runs = self.0.runs(&array.layout());
        Merged(array, runs)
    }
}

/// A borrow of `R` axes of `X`s.
#[derive(Clone, Copy)]
pub struct Opened<'a, X, Extents, const R: usize, const IS_WRITTEN: bool> {
    pub extents: Extents,
    pub(super) memory: Memory<'a>,
    pub(super) offset: isize,
    pub(super) dims: [Dim; R],
    element: PhantomData<X>,
}

pub type Operand<'a, X, Extents, const R: usize> = Opened<'a, X, Extents, R, false>;
pub type Destination<'a, X, Extents, const R: usize> = Opened<'a, X, Extents, R, true>;

fn open<'a, X, Shape: HasRank<R>, const R: usize, const IS_WRITTEN: bool>(
    Layout(memory, offset, dims): Layout<'a>,
    operand: &'static str,
) -> Checked<Opened<'a, X, Shape::Extents, R, IS_WRITTEN>> {
    let opened = |dims: [Dim; R]| Opened {
        extents: Shape::extents(dims.map(|dim| dim.extent)),
        memory,
        offset,
        dims,
        element: PhantomData,
    };
    Checked(dims.try_into().map(opened).map_err(|_| Fault::Rank { operand, rank: dims.len(), labels: R }))
}

macro_rules! opens {
    ($([$($generics:tt)*] $type:ty => $shape:ty;)*) => {$(
        impl<$($generics)*> AsOperand for $type {}
        impl<$($generics)*> AsDestination for $type {}

        impl<$($generics)*> Merge for $type {
            type Axes = Runs;

            fn all_axes(&self) -> Checked<Runs> {
                Checked(AllAxes::of(&self.layout()).0.map(Runs))
            }
        }

        impl<$($generics)*> Open for $type {
            type Shape = $shape;
            type Operand<'a, const R: usize>
                = Operand<'a, <Self as Holder>::Element, <$shape as HasRank<R>>::Extents, R>
            where
                Self: 'a,
                $shape: HasRank<R>;

            fn operand<'a, const R: usize>(&'a self, spelling: &'static str, _: usize) -> Checked<Self::Operand<'a, R>>
            where
                $shape: HasRank<R>,
            {
                open::<_, $shape, R, false>(self.layout(), spelling)
            }
        }

        impl<$($generics)*> OpenMut for $type where Self: HolderMut {
            type Destination<'a, const R: usize>
                = Destination<'a, <Self as Holder>::Element, <$shape as HasRank<R>>::Extents, R>
            where
                Self: 'a,
                $shape: HasRank<R>;

            fn destination<'a, const R: usize>(&'a mut self, spelling: &'static str, _: usize) -> Checked<Self::Destination<'a, R>>
            where
                $shape: HasRank<R>,
            {
                open::<_, $shape, R, true>(Self::layout(self), spelling)
            }
        }
    )*};
}

opens! {
    [T: Scalar, D: Axes] DeviceArray<T, D> => D::Shape;
    [T: Scalar, L: Labels] ViewMut<'_, T, Plain, L> => L::Shape;
    [H: Holder] Merged<H> => <AnyRank as HasRank<RUNS>>::Extents;
}

impl<X, Extents, const R: usize, const IS_WRITTEN: bool> HasElement for Opened<'_, X, Extents, R, IS_WRITTEN> {
    type Element = X;
}

impl<X, Extents, const R: usize, const IS_WRITTEN: bool> Pick for Opened<'_, X, Extents, R, IS_WRITTEN> {
    type Executor<'a, E: Backend> = Cuda;

    fn executor<E: Backend>(&self, _: Resources<'_, E>, _: &Outline) -> Cuda {
        Cuda::new(if let Memory::Stored(storage) = self.memory { Some(storage.card.clone()) } else { None })
    }
}

impl<'a, X, Extents: Copy, const R: usize, const IS_WRITTEN: bool> Opened<'a, X, Extents, R, IS_WRITTEN> {
    fn borrowed<const OTHER: bool>(&self) -> Opened<'a, X, Extents, R, OTHER> {
        Opened {
            extents: self.extents,
            memory: self.memory,
            offset: self.offset,
            dims: self.dims,
            element: PhantomData,
        }
    }

    pub fn at(mut self, position: usize, site: &'static Site) -> Checked<Self> {
        Checked(
            cut(&mut self.dims[site.1], position, site)
                .map(|offset| Self { offset: self.offset.wrapping_add(offset), ..self }),
        )
    }

    fn under<T, F, L: Labels<Dims = [Dim; R]>>(&self, _: StoredAs<T, F, X>, labels: L) -> View<'a, T, F, L> {
        if !labels.fit(&self.dims) {
            unchecked_labels();
        }
        View::new(self.memory, self.offset, self.dims, ())
    }

    pub fn read(&self, _place: usize) -> Operand<'a, X, Extents, R> {
        self.borrowed()
    }
}

impl<'a, X, Extents: Copy, const R: usize> Operand<'a, X, Extents, R> {
    pub fn labelled<T, F, L: Labels<Dims = [Dim; R]>>(&self, form: StoredAs<T, F, X>, labels: L) -> View<'a, T, F, L> {
        self.under(form, labels)
    }
}

impl<'a, X, Extents: Copy, const R: usize> Destination<'a, X, Extents, R> {
    pub fn write(&mut self) -> Self {
        self.borrowed()
    }

    pub fn labelled<T, F, L: Labels<Dims = [Dim; R]>>(
        self,
        form: StoredAs<T, F, X>,
        labels: L,
    ) -> ViewMut<'a, T, F, L> {
        ViewMut(self.under(form, labels))
    }
}
