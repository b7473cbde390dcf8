//! `det` and `inv` of tiny matrices, in closed form.

use super::nest::{self, Batch};
use super::route::points;
use super::walk::{ArrayWalk, Input, Walk};
use crate::executor::binding::mismatch;
use crate::executor::seam::Matrices;
use crate::scalar::form::Form;
use crate::scalar::write::Write;
use crate::scalar::{Field, Scalar};
use crate::sealed::Sealed;
use crate::typed::Dense;
use crate::typed::label::{Labels, axes_with};
use crate::typed::number::{Negates, Number};
use crate::typed::target::Target;

type Matrix<T, const N: usize> = [[T; N]; N];

/// A function of the matrices whose elements are `V`s.
pub trait MatrixFunction<V>: Sealed {
    /// The element type.
    type Element: Scalar;
    /// The form of the result.
    type Form: Form;
    /// Whether the result is one number, which stands in the first place.
    const IS_NUMBER: bool = false;

    /// The result.
    fn apply<const N: usize>(element: impl Fn(usize, usize) -> V) -> Matrix<Self::Element, N>;
}

/// `det`
pub struct Determinant;
/// The derivative of `det` by each element.
pub struct Cofactors;
/// `inv`
pub struct Inverse;
/// The adjoint of a matrix, from its inverse and the adjoint of that.
pub struct InverseAdjoint;

/// Unrolled in the source: the optimiser leaves loops with so large a body alone.
#[inline(always)]
fn for_each<const N: usize>(mut visit: impl FnMut(usize, usize)) {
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
    ($($name:ident<$bound:path $(, $more:path)?>, $is_number:literal, |$a:ident| $result:expr;)*) => {$(
        impl Sealed for $name {}

        impl<T: $bound $(+ $more)?, F: Form> MatrixFunction<Number<T, F>> for $name {
            type Element = T;
            type Form = F;
            const IS_NUMBER: bool = $is_number;

            #[inline(always)]
            fn apply<const N: usize>(element: impl Fn(usize, usize) -> Number<T, F>) -> Matrix<T, N> {
                let $a = &matrix::<T, N>(#[inline(always)] |row, column| element(row, column).get());
                $result
            }
        }
    )*};
}

functions! {
    Determinant<Scalar, Negates>, true, |a| [[determinant(a); N]; N];
    Cofactors<Scalar, Negates>, false, |a| matrix(#[inline(always)] |row, column| cofactor(a, row, column));
    Inverse<Field>, false, |a| {
        let scale = Number::<T, F>::of(determinant(a)).recip();
        matrix(#[inline(always)] |row, column| F::times(cofactor(a, column, row), scale.0))
    };
}

impl Sealed for InverseAdjoint {}

impl<T: Scalar + Negates, F: Form, G: Form> MatrixFunction<(Number<T, F>, Number<T, G>)> for InverseAdjoint {
    type Element = T;
    type Form = F::With<G>;

    #[inline(always)]
    fn apply<const N: usize>(element: impl Fn(usize, usize) -> (Number<T, F>, Number<T, G>)) -> Matrix<T, N> {
        let product = |a: &Matrix<T, N>, b: &Matrix<T, N>| {
            matrix::<T, N>(|row, column| (0..N).fold(T::sum_start(), |sum, k| sum + a[row][k] * b[k][column]))
        };
        let dagger = matrix(|row, column| element(column, row).0.get().conj());
        product(&product(&dagger, &matrix(|row, column| -element(row, column).1.get())), &dagger)
    }
}

impl<E, C, M, L, I> Matrices<C, M, L, I> for Dense<'_, E>
where
    L: Labels,
    I: Input,
    M: MatrixFunction<I::Value>,
    C: Target<M::Element, M::Form>,
{
    type Output = C::Written;

    #[inline(always)]
    fn matrices(&self, mut target: C, _: M, labels: L, inputs: I) -> C::Written {
        let row = const {
            let batch = L::TAGS.len() - 2;
            assert!(nest::kept(L::TAGS, <C::Labels>::TAGS) == if M::IS_NUMBER { batch } else { batch + 2 });
            assert!(axes_with(L::TAGS, L::IDS[batch]).is_power_of_two());
            batch
        };
        let (extents, opened) = (labels.extents(), target.open());
        let output = ArrayWalk::<M::Element, C::Form, L, (), 0>::new::<C::Labels>(&extents, opened, [], ());
        let (inputs, side) = (inputs.bind::<L>(&extents), extents.as_ref()[row]);
        if side != extents.as_ref()[row + 1] || !(0..=4).contains(&side) {
            mismatch();
        }
        // SAFETY: every point lies in the loops that both are bound to, borrows keep them apart, and the points of the
        // target's labels are each written once.
        unsafe {
            nest::shared::<L, Batch>(
                &self.context,
                labels,
                points(extents.as_ref()),
                #[inline(always)]
                move |batch| {
                    let at = |down: usize, right: usize| {
                        let mut at = *batch;
                        (at.as_mut()[row], at.as_mut()[row + 1]) = (down as isize, right as isize);
                        at
                    };
                    let put = |down, right, value: M::Element| {
                        let place = output.find(&at(down, right)).unwrap_unchecked();
                        place.write(<C::Form>::store(if <C::Write>::ACCUMULATES {
                            <C::Form>::load::<M::Element>(*place) + value
                        } else {
                            value
                        }));
                    };
                    macro_rules! sides {
                    ($($side:literal)*) => {$(
                        if const { !matches!(L::TAGS[L::TAGS.len() - 1].fixed, Some(fixed) if fixed != $side) } && side == $side {
                            let result = M::apply::<$side>(#[inline(always)] |down, right| inputs.get(&at(down, right)));
                            if M::IS_NUMBER {
                                return put(0, 0, result[0][0]);
                            }
                            return for_each::<$side>(#[inline(always)] |down, right| put(down, right, result[down][right]));
                        }
                    )*};
                }
                    sides!(1 2 3 4);
                    if M::IS_NUMBER {
                        put(0, 0, Scalar::one());
                    }
                },
            );
            target.close(opened)
        }
    }
}
