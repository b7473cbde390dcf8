//! From vectors in work matrices to the rows of `Factors`.

use crate::element::{Element, Real};
use crate::factors::Factors;
use crate::input::Unit;
use crate::product::copy;
use crate::vector::rotate;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::{MatMut, MatRef};

/// Appends `matrix`, row by row, and gives the copy.
pub(crate) fn append<'o, T: Element>(
    cx: &Context<'_>,
    out: &'o mut Vec<T>,
    matrix: MatRef<'_, T>,
) -> Result<MatMut<'o, T>, Fault> {
    let (start, length) = (out.len(), matrix.nrows() * matrix.ncols());
    out.try_reserve(length).map_err(|_| Fault::NoResult(length.saturating_mul(size_of::<T>())))?;
    out.resize(start + length, T::default());
    let mut appended = MatMut::from_row_major_slice_mut(&mut out[start..], matrix.nrows(), matrix.ncols());
    copy(cx, appended.as_mut(), matrix);
    Ok(appended)
}

/// Appends values of a scaled matrix, as those of the original.
pub(crate) fn append_values<T: Element>(out: &mut Factors<T>, values: &[f64], unit: Unit) -> Result<(), Fault> {
    out.values.try_reserve(values.len()).map_err(|_| Fault::NoResult(values.len() * size_of::<Real<T>>()))?;
    out.values.extend(values.iter().map(|&value| unit.restore::<T>(value)));
    Ok(())
}

/// Elements whose squares are this near the largest count as equal to it, so that rounding does not break the ties
/// that a symmetry makes.
const TIE: f64 = 1e-3;

/// The place of the first of the largest elements of a unit vector.
pub(crate) fn pivot<T: Element>(vector: &[T]) -> usize {
    let larger = |first: Real<T>, second: Real<T>| if second > first { second } else { first };
    let (chunks, rest) = vector.as_chunks::<8>();
    let mut largest = [Real::<T>::default(); 8];
    chunks.iter().for_each(|chunk| largest = std::array::from_fn(|lane| larger(largest[lane], chunk[lane].norm_sqr())));
    let largest = rest.iter().map(|element| element.norm_sqr()).chain(largest).fold(Real::<T>::default(), larger);
    let least = largest * T::Lane::from_f64(1.0 - TIE);
    vector.iter().position(|element| element.norm_sqr() >= least).unwrap_or_default()
}

/// Makes the pivot of a unit vector real and positive, and gives the factor that does so.
pub(crate) fn fix_phase<T: Element>(vector: &mut [T]) -> T {
    let pivot = pivot(vector);
    let factor = vector[pivot].phase().conj();
    rotate(vector, factor);
    vector[pivot] = T::from_real(vector[pivot].re());
    factor
}
