//! The functions of matrices, and their closed forms for tiny ones.

use super::library::FunctionKind;
use crate::scalar::float::Float;
use crate::scalar::form::Form;
use crate::scalar::{Field, Scalar};
use crate::sealed::Sealed;
use crate::typed::number::{Negates, Number};

/// The most rows that a closed form takes.
pub const MOST_ROWS: usize = 4;

type Matrix<T, const N: usize> = [[T; N]; N];

/// A function of the matrices whose elements are `V`s.
pub trait MatrixFunction<V>: Sealed {
    /// The element type.
    type Element: Scalar;
    /// The form of the result.
    type Form: Form;
    /// Which it is.
    const KIND: FunctionKind;

    /// The elements of the first matrix, and of the second if there is one.
    fn elements(value: V) -> [Self::Element; 2];

    /// The result, if the kind has a closed form. A number stands in the first place.
    fn apply<const N: usize>(_element: impl Fn(usize, usize) -> V) -> Matrix<Self::Element, N> {
        unreachable!("it has no closed form")
    }
}

/// `det`
pub struct Determinant;
/// The derivative of `det` by each element.
pub struct Cofactors;
/// `inv`
pub struct Inverse;
/// The adjoint of a matrix, from its inverse and the adjoint of that.
pub struct InverseAdjoint;
/// `expm`
pub struct Exponential;
/// The adjoint of a matrix, from itself and the adjoint of its exponential.
pub struct ExponentialAdjoint;

/// Unrolled in the source: the optimiser leaves loops with so large a body alone.
#[inline(always)]
pub(super) fn for_each<const N: usize>(mut visit: impl FnMut(usize, usize)) {
    macro_rules! places {
        ($($least:literal: $($row:literal $column:literal),*;)*) => {$(
            if const { N >= $least } {
                $(visit($row, $column);)*
            }
        )*};
    }
    places!(1: 0 0; 2: 0 1, 1 0, 1 1; 3: 0 2, 1 2, 2 0, 2 1, 2 2; 4: 0 3, 1 3, 2 3, 3 0, 3 1, 3 2, 3 3;);
}

#[inline(always)]
fn matrix<T: Scalar, const N: usize>(element: impl Fn(usize, usize) -> T) -> Matrix<T, N> {
    let mut matrix = [[T::zero(); N]; N];
    for_each::<N>(
        #[inline(always)]
        |row, column| matrix[row][column] = element(row, column),
    );
    matrix
}

#[inline(always)]
fn cofactor<T: Scalar + Negates, const N: usize>(a: &Matrix<T, N>, row: usize, column: usize) -> T {
    // Counting on cyclically keeps the sign for an odd extent.
    let at = |down: usize, right: usize| a[(row + down) % N][(column + right) % N];
    let cross = |top, left, right| at(top, left) * at(top + 1, right) + -(at(top, right) * at(top + 1, left));
    let minor = match N {
        0 | 1 => T::one(),
        2 => at(1, 1),
        3 => cross(1, 1, 2),
        _ => at(1, 1) * cross(2, 2, 3) + at(1, 2) * cross(2, 3, 1) + at(1, 3) * cross(2, 1, 2),
    };
    if N.is_multiple_of(2) && (row + column) % 2 == 1 { -minor } else { minor }
}

#[inline(always)]
fn determinant<T: Scalar + Negates, const N: usize>(a: &Matrix<T, N>) -> T {
    let mut sum = T::sum_start();
    for_each::<N>(
        #[inline(always)]
        |row, column| {
            if row == 0 {
                sum = sum + a[0][column] * cofactor(a, 0, column);
            }
        },
    );
    sum
}

macro_rules! functions {
    ($($name:ident<$bound:path $(, $more:path)?> $(, |$a:ident| $result:expr)?;)*) => {$(
        impl Sealed for $name {}

        impl<T: $bound $(+ $more)?, F: Form> MatrixFunction<Number<T, F>> for $name {
            type Element = T;
            type Form = F;
            const KIND: FunctionKind = FunctionKind::$name;

            #[inline(always)]
            fn elements(value: Number<T, F>) -> [T; 2] {
                [value.get(); 2]
            }

            $(#[inline(always)]
            fn apply<const N: usize>(element: impl Fn(usize, usize) -> Number<T, F>) -> Matrix<T, N> {
                let $a = &matrix::<T, N>(#[inline(always)] |row, column| element(row, column).get());
                $result
            })?
        }
    )*};
}

functions! {
    Determinant<Scalar, Negates>, |a| [[determinant(a); N]; N];
    Cofactors<Scalar, Negates>, |a| matrix(#[inline(always)] |row, column| cofactor(a, row, column));
    Inverse<Field>, |a| {
        let scale = Number::<T, F>::of(determinant(a)).recip();
        matrix(#[inline(always)] |row, column| F::times(cofactor(a, column, row), scale.0))
    };
    Exponential<Float>;
}

macro_rules! adjoints {
    ($($name:ident $(, |$element:ident| $result:expr)?;)*) => {$(
        impl Sealed for $name {}

        impl<T: Scalar + Negates, F: Form, G: Form> MatrixFunction<(Number<T, F>, Number<T, G>)> for $name {
            type Element = T;
            type Form = F::With<G>;
            const KIND: FunctionKind = FunctionKind::$name;

            #[inline(always)]
            fn elements(value: (Number<T, F>, Number<T, G>)) -> [T; 2] {
                [value.0.get(), value.1.get()]
            }

            $(#[inline(always)]
            fn apply<const N: usize>($element: impl Fn(usize, usize) -> (Number<T, F>, Number<T, G>)) -> Matrix<T, N> {
                $result
            })?
        }
    )*};
}

adjoints! {
    InverseAdjoint, |element| {
        let product = |a: &Matrix<T, N>, b: &Matrix<T, N>| {
            matrix::<T, N>(|row, column| (0..N).fold(T::sum_start(), |sum, k| sum + a[row][k] * b[k][column]))
        };
        let dagger = matrix(|row, column| element(column, row).0.get().conj());
        product(&product(&dagger, &matrix(|row, column| -element(row, column).1.get())), &dagger)
    };
    ExponentialAdjoint;
}
