//! Arrays in a GPU's memory, and views of them.

use crate::driver::Card;
use crate::program::Type;
use crate::queue::{Memory, Output, Place, Queue, Storage, row_major};
use crate::{Device, Result};
use einsmith_runtime::array::shape::Dim;
use einsmith_runtime::error::worded;
use einsmith_runtime::ndarray::{Array, Dimension, IntoDimension, IxDyn, SliceArg, SliceInfoElem};
use einsmith_runtime::scalar::Scalar;
use smallvec::SmallVec;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// An array of `T`s on a [`Device`], with the rank of `ndarray`'s dimension type `D`.
///
/// Views dereference to it, so a function that takes a `&DeviceArray` takes them too.
pub struct DeviceArray<T, D> {
    pub(crate) storage: Storage,
    pub(crate) offset: isize,
    pub(crate) dims: SmallVec<[Dim; 4]>,
    shape: D,
    element: PhantomData<fn() -> T>,
}

/// A part of a [`DeviceArray`], or its axes in another order, to read.
pub struct DeviceView<'a, T, D>(DeviceArray<T, D>, PhantomData<&'a ()>);

/// The same, to write.
pub struct DeviceViewMut<'a, T, D>(DeviceArray<T, D>, PhantomData<&'a mut ()>);

pub(crate) fn type_of<T: Scalar>() -> Result<Type> {
    let name = std::any::type_name::<T>();
    Type::of::<T>().ok_or_else(|| {
        worded(format_args!(
            "a GPU holds `f32`, `f64`, their complex numbers and integers of up to 64 bits, not `{name}`"
        ))
    })
}

/// The dimension with these extents, of which it takes as many.
pub(crate) fn dimension<D: Dimension>(extents: impl ExactSizeIterator<Item = usize>) -> D {
    let mut shape = D::zeros(extents.len());
    shape.slice_mut().iter_mut().zip(extents).for_each(|(own, extent)| *own = extent);
    shape
}

/// The place that a signed `index` stands for, which may be the axis's end.
#[track_caller]
fn position(index: isize, extent: usize) -> usize {
    let position = if index < 0 { extent.checked_add_signed(index) } else { Some(index as usize) };
    position
        .filter(|&position| position <= extent)
        .unwrap_or_else(|| panic!("{index} is outside an axis of extent {extent}"))
}

impl<T: Scalar, D: Dimension> DeviceArray<T, D> {
    /// A row-major array in the storage that `store` gives for so many bytes.
    pub(crate) fn new(shape: D, store: impl FnOnce(usize) -> Result<Storage>) -> Result<Self> {
        let mut dims = SmallVec::from_iter(shape.slice().iter().map(|&extent| Dim { extent, stride: 0 }));
        let storage = store(row_major(dims.iter_mut(), type_of::<T>()?)?)?;
        Ok(Self { storage, offset: 0, dims, shape, element: PhantomData })
    }

    pub(crate) fn zeros(card: &Arc<Card>, shape: D) -> Result<Self> {
        Self::new(shape, |bytes| Ok(Storage::new(card, card.pool.zeros(bytes)?)))
    }

    fn with<E: Dimension>(&self, offset: isize, dims: SmallVec<[Dim; 4]>) -> DeviceArray<T, E> {
        let shape = dimension(dims.iter().map(|dim| dim.extent));
        DeviceArray { storage: self.storage.clone(), offset, dims, shape, element: PhantomData }
    }

    /// With the number of each axis as its label.
    pub(crate) fn place(&self) -> Place<'_> {
        let element = Type::of::<T>().expect("it was checked when the array was made");
        Place::new(Memory::Stored(&self.storage), element, self.offset, self.dims.iter().copied().enumerate())
    }

    /// Whether it is row-major, with no gap.
    pub(crate) fn is_standard(&self) -> bool {
        let inner = |len: usize, dim: &Dim| (dim.extent == 1 || dim.stride as usize == len).then(|| len * dim.extent);
        self.is_empty() || self.dims.iter().rev().try_fold(1, inner).is_some()
    }

    /// The extent of each axis.
    pub fn shape(&self) -> &[usize] {
        self.shape.slice()
    }

    /// The same, as a tuple if the rank is fixed.
    pub fn dim(&self) -> D::Pattern {
        self.shape.clone().into_pattern()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.shape.size()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The device that it is on.
    pub fn device(&self) -> Device {
        Device { card: self.storage.card.clone() }
    }

    /// Waits for the stream, and copies it to the host.
    ///
    /// # Errors
    /// Too little memory, or a failure of the card.
    pub fn download(&self) -> Result<Array<T, D>> {
        if !self.is_standard() {
            return self.to_owned()?.download();
        }
        let elements = self.storage.buffer.download(self.offset as usize, self.len())?;
        Ok(Array::from_shape_vec(self.shape.clone(), elements).expect("it has so many elements"))
    }

    /// A row-major copy on the same device.
    ///
    /// # Errors
    /// Likewise.
    pub fn to_owned(&self) -> Result<Self> {
        let (copy, mut queue) = (Self::zeros(&self.storage.card, self.shape.clone())?, Queue::new(None));
        queue.product(Output::over(&copy.place()), &[self.place()], None);
        queue.commit().map(|()| copy)
    }

    /// All of it.
    pub fn view(&self) -> DeviceView<'_, T, D> {
        DeviceView(self.with(self.offset, self.dims.clone()), PhantomData)
    }

    /// Likewise.
    pub fn view_mut(&mut self) -> DeviceViewMut<'_, T, D> {
        DeviceViewMut(self.view().0, PhantomData)
    }

    /// The part that `ndarray`'s `s![…]` names, with no copy.
    ///
    /// # Panics
    /// Where `ndarray` would.
    #[track_caller]
    pub fn slice<I: SliceArg<D>>(&self, part: I) -> DeviceView<'_, T, I::OutDim> {
        assert_eq!(part.in_ndim(), self.dims.len(), "a slice must name each axis");
        let (mut offset, mut axes, mut dims) = (self.offset, self.dims.iter().copied(), SmallVec::new());
        for &index in part.as_ref() {
            let Dim { extent, stride } =
                if index.is_new_axis() { Dim { extent: 1, stride: 0 } } else { axes.next().expect("they are counted") };
            let first = match index {
                SliceInfoElem::Index(index) => {
                    assert!(position(index, extent) < extent, "{index} is outside an axis of extent {extent}");
                    position(index, extent)
                }
                SliceInfoElem::Slice { start, end, step } => {
                    assert!(step != 0, "a slice cannot have the step 0");
                    let range = position(start, extent)..position(end.unwrap_or(extent as isize), extent);
                    let extent = range.len().div_ceil(step.unsigned_abs());
                    dims.push(Dim { extent, stride: if extent > 1 { stride.wrapping_mul(step) } else { stride } });
                    if step < 0 && extent > 0 { range.end - 1 } else { range.start }
                }
                SliceInfoElem::NewAxis => {
                    dims.push(Dim { extent, stride });
                    0
                }
            };
            offset = offset.wrapping_add(stride.wrapping_mul(first as isize));
        }
        DeviceView(self.with(offset, dims), PhantomData)
    }

    /// Likewise.
    #[track_caller]
    pub fn slice_mut<I: SliceArg<D>>(&mut self, part: I) -> DeviceViewMut<'_, T, I::OutDim> {
        DeviceViewMut(self.slice(part).0, PhantomData)
    }

    /// Its axes in reverse.
    pub fn t(&self) -> DeviceView<'_, T, D> {
        DeviceView(self.with(self.offset, self.dims.iter().rev().copied().collect()), PhantomData)
    }

    /// The same array, with a rank that only the run knows.
    pub fn into_dyn(self) -> DeviceArray<T, IxDyn> {
        self.with(self.offset, self.dims.clone())
    }
}

macro_rules! views {
    ($($view:ident),*) => {$(
        impl<'a, T: Scalar, D: Dimension> $view<'a, T, D> {
            /// The same view, with a rank that only the run knows.
            pub fn into_dyn(self) -> $view<'a, T, IxDyn> {
                $view(self.0.into_dyn(), PhantomData)
            }

            /// The view whose axis `i` is axis `axes[i]` of this one.
            ///
            /// # Panics
            /// Unless `axes` name each axis once.
            #[track_caller]
            pub fn permuted_axes(self, axes: impl IntoDimension<Dim = D>) -> Self {
                let (axes, dims) = (axes.into_dimension(), &self.0.dims);
                assert!(axes.ndim() == dims.len() && (0..dims.len()).all(|axis| axes.slice().contains(&axis)), "each axis must be named once");
                Self(self.0.with(self.0.offset, axes.slice().iter().map(|&axis| dims[axis]).collect()), PhantomData)
            }
        }

        impl<T, D> Deref for $view<'_, T, D> {
            type Target = DeviceArray<T, D>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        impl<T: Scalar, D: Dimension> fmt::Debug for $view<'_, T, D> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    )*};
}

views!(DeviceView, DeviceViewMut);

impl<T, D> DerefMut for DeviceViewMut<'_, T, D> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<T: Scalar, D: Dimension> Clone for DeviceView<'_, T, D> {
    fn clone(&self) -> Self {
        Self(self.0.view().0, PhantomData)
    }
}

impl<T: Scalar, D: Dimension> fmt::Debug for DeviceArray<T, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("DeviceArray")
            .field("shape", &self.shape())
            .field("device", &self.device())
            .finish_non_exhaustive()
    }
}
