//! The matrix exponential: halve the argument until a Taylor polynomial is exact, then square the result as often.

use super::dual::{Dual, scale};
use super::{check_finite, is_finite, write_with};
use crate::element::Element;
use crate::scratch::lease_zeros;
use crate::wide::{least_normal, narrow, rounding, shift, widen};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;

/// The polynomial is one in this power, whose coefficients are sums of the lower powers (Paterson and Stockmeyer).
const POWERS: usize = 4;

/// Below this degree, [`growth`] does not bound the terms that are left out.
const LEAST_DEGREE: usize = 8;

/// If the result overflows, it is all infinities and NaN.
pub(crate) fn exponential<T: Element>(cx: &Context<'_>, side: usize, a: &[T], out: &mut [T]) -> Result<(), Fault> {
    check_finite("expm", a)?;
    let mut value = lease_zeros(cx, a.len())?;
    value.copy_from_slice(a);
    out.copy_from_slice(&exponentiate(cx, Dual { side, value, slope: None })?.value);
    Ok(())
}

/// The adjoint of `a`: the derivative of the exponential at the conjugate transpose of `a`, along `adjoint`.
pub(crate) fn exponential_adjoint<T: Element>(
    cx: &Context<'_>,
    side: usize,
    a: &[T],
    adjoint: &[T],
    out: &mut [T],
) -> Result<(), Fault> {
    if !is_finite(a) || !is_finite(adjoint) {
        out.fill(T::nan_impl());
        return Ok(());
    }
    let (mut value, mut slope) = (lease_zeros(cx, a.len())?, lease_zeros(cx, a.len())?);
    write_with(side, &mut value, |row, column| a[column * side + row].conj());
    slope.copy_from_slice(adjoint);
    let result = exponentiate(cx, Dual { side, value, slope: Some(slope) })?;
    out.copy_from_slice(result.slope.as_ref().expect("the argument has a slope"));
    Ok(())
}

/// The argument's slope is not halved with its value, lest it underflow. Each squaring halves the result's instead.
fn exponentiate<'a, T: Element>(cx: &Context<'a>, a: Dual<'a, T>) -> Result<Dual<'a, T>, Fault> {
    let zeros = || Dual::zeros_like(cx, &a);
    let (second, third, fourth, mut sum, mut spare) = (zeros()?, zeros()?, zeros()?, zeros()?, zeros()?);
    let mut powers = [a, second, third, fourth];
    let early_halvings = raise(cx, &mut powers);
    let growth = growth(&powers);
    let halvings = growth.log2().ceil().max(0.0) as i64;
    if halvings > 0 {
        for (power, degree) in powers.iter_mut().zip(1..) {
            halve(&mut power.value, halvings * degree);
            power.slope.iter_mut().for_each(|slope| halve(slope, halvings * (degree - 1)));
        }
    }

    let degree = degree::<T>(growth * 0.5f64.powi(halvings as i32));
    sum.add(1.0 / factorial(degree), &powers[POWERS - 1]);
    for lowest in (0..degree).step_by(POWERS).rev() {
        for (offset, power) in powers[..POWERS - 1].iter().enumerate().rev() {
            sum.add(1.0 / factorial(lowest + offset + 1), power);
        }
        if lowest > 0 {
            sum.diagonal_mut().for_each(|element| *element += T::from_f64(1.0 / factorial(lowest)));
            spare.set_product(cx, &sum, &powers[POWERS - 1]);
            std::mem::swap(&mut sum, &mut spare);
        }
    }
    Ok(square_repeatedly(cx, sum, spare, early_halvings + halvings))
}

/// Fills in the powers of the first matrix. Gives how often that had to be halved, for them not to overflow.
fn raise<T: Element>(cx: &Context<'_>, powers: &mut [Dual<'_, T>; POWERS]) -> i64 {
    // A sixteenth of the exponents' range: a larger step could make the powers of small elements vanish.
    let step = (-least_normal::<T>().log2() / 8.0) as i64;
    let mut halvings = 0;
    loop {
        let [first, second, third, fourth] = powers;
        second.set_product(cx, first, first);
        third.set_product(cx, second, first);
        fourth.set_product(cx, second, second);
        if powers.iter().all(|power| norm(power).is_finite()) {
            return halvings;
        }
        halve(&mut powers[0].value, step);
        halvings += step;
    }
}

fn halve<T: Element>(elements: &mut [T], times: i64) {
    elements.iter_mut().for_each(|element| *element = narrow(shift(widen(*element), -times)));
}

/// A bound on the largest sum of magnitudes along a row. It is NaN if an element is.
fn norm<T: Element>(matrix: &Dual<'_, T>) -> f64 {
    let rows = matrix.value.chunks_exact(matrix.side.max(1));
    let sums = rows.map(|row| row.iter().map(|&element| widen(element).l1_norm()).sum::<f64>().abs());
    sums.max_by(f64::total_cmp).unwrap_or(0.0)
}

/// A bound on the `n`th root of the norm of the `n`th power, from `n = 6` up (Al-Mohy and Higham, 2009). For a
/// matrix far from normal it is much less than the norm, and every needless squaring costs accuracy.
fn growth<T: Element>([_, _, third, fourth]: &[Dual<'_, T>; POWERS]) -> f64 {
    norm(third).cbrt().max(norm(fourth).sqrt().sqrt())
}

/// The least degree whose remainder, and that of the derivative, is below a rounding. `growth` is one at most.
fn degree<T: Element>(growth: f64) -> usize {
    let is_enough = |&degree: &usize| growth.powi(degree as i32) <= factorial(degree) * rounding::<T>() / 4.0;
    (LEAST_DEGREE..).step_by(POWERS).find(is_enough).expect("the factorial outgrows any bound")
}

fn factorial(n: usize) -> f64 {
    (1..=n).map(|factor| factor as f64).product()
}

/// Squares the identity plus `rest`.
///
/// Each one of the identity is held apart until its element has moved far from it. Added at once, it would round
/// away the slow parts of a matrix that also has fast ones; never added, it would cancel the parts that decay.
fn square_repeatedly<'a, T: Element>(
    cx: &Context<'_>,
    mut rest: Dual<'a, T>,
    mut spare: Dual<'a, T>,
    times: i64,
) -> Dual<'a, T> {
    let (side, one) = (rest.side, T::from_f64(1.0));
    let mut apart = vec![T::Lane::from_f64(1.0); side];
    for _ in 0..times {
        if !is_finite(&rest.value) {
            let finite = rest.parts_mut().flatten().filter(|element| T::is_finite_impl(element));
            finite.for_each(|element| *element = T::nan_impl());
            break;
        }
        for (element, apart) in rest.diagonal_mut().zip(&mut apart) {
            if widen(*element).l1_norm() > 0.5 {
                *element += one.mul_real(std::mem::take(apart));
            }
        }
        spare.set_product(cx, &rest, &rest);
        for (squares, elements) in spare.parts_mut().zip(rest.parts()) {
            for ((squares, elements), &row) in squares.chunks_mut(side).zip(elements.chunks(side)).zip(&apart) {
                for ((square, element), &column) in squares.iter_mut().zip(elements).zip(&apart) {
                    *square += element.mul_real(row + column);
                }
            }
        }
        spare.slope.iter_mut().for_each(|slope| scale(slope, 0.5));
        std::mem::swap(&mut rest, &mut spare);
        if rest.parts().eq(spare.parts()) {
            break;
        }
    }
    rest.diagonal_mut().zip(apart).for_each(|(element, apart)| *element += one.mul_real(apart));
    rest
}
