//! `det`, `inv` and `expm`, where the runtime has no closed form.

use crate::kernels;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::{Fault, MatrixFault};
use einsmith_runtime::num_complex::{Complex32, Complex64};
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::typed::matrices::{Batch, Library};
use std::any::Any;

/// The library that this crate is.
#[derive(Clone, Copy)]
pub struct Linalg;

/// Its one value.
pub const LIBRARY: Linalg = Linalg;

/// A product of four numbers within this factor of 1 is far from the ends of `f64`'s range, and of `f32`'s.
const TAME: [f64; 2] = [1e60, 1e7];

/// The size of a float's parts together, and how far from 1 that may be.
#[inline(always)]
fn size(element: &dyn Any) -> Option<(f64, f64)> {
    let double = element.downcast_ref::<Complex64>().copied().or(element.downcast_ref::<f64>().map(Complex64::from));
    let single = element.downcast_ref::<Complex32>().copied().or(element.downcast_ref::<f32>().map(Complex32::from));
    double.map(|z| (z.l1_norm(), TAME[0])).or(single.map(|z| (z.l1_norm().into(), TAME[1])))
}

impl Library for Linalg {
    #[inline]
    fn suits_closed_form<X: Scalar>(elements: &[X]) -> bool {
        let is_tame = |(size, most): (f64, f64)| size == 0.0 || (1.0 / most..=most).contains(&size);
        elements.iter().all(|element| size(element).is_none_or(is_tame))
    }

    #[inline]
    fn apply<X: Scalar>(context: &Context<'_>, batch: Batch<'_, X>) -> Result<(), Fault> {
        kernels::of::<X>().ok_or(Fault::Matrix(MatrixFault::NoFloats(batch.kind.name())))?.apply(context, batch)
    }
}
