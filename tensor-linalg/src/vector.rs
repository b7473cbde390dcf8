//! Loops over one column.

use crate::element::Element;
use faer::traits::pulp::Arch;

/// Runs `action` compiled for the CPU's vectors, so far as it is inlined. Its arithmetic stays as written.
#[inline(always)]
pub(crate) fn vectorised<R>(action: impl FnOnce() -> R) -> R {
    Arch::new().dispatch(action)
}

/// The square of the magnitude, which `f32` itself might not hold.
#[inline(always)]
pub(crate) fn square<T: Element>(element: T) -> f64 {
    let [re, im]: [f64; 2] = [element.re().into(), element.im().into()];
    if T::IS_REAL { re * re } else { re * re + im * im }
}

/// `vector += factor * other`
pub(crate) fn add_multiple<T: Element>(vector: &mut [T], factor: T, other: &[T]) {
    vectorised(
        #[inline(always)]
        || {
            for (element, &other) in vector.iter_mut().zip(other) {
                *element += other * factor;
            }
        },
    );
}

/// Multiplies a vector by a phase.
pub(crate) fn rotate<T: Element>(vector: &mut [T], phase: T) {
    vectorised(
        #[inline(always)]
        || {
            for element in vector {
                *element *= phase;
            }
        },
    );
}

pub(crate) fn conjugate<T: Element>(vector: &mut [T]) {
    vector.iter_mut().for_each(|element| *element = element.conj());
}
