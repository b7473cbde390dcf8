//! Some eigenpairs of a real symmetric tridiagonal matrix, where `faer` can only find them all.
//!
//! Values come from bisection and vectors from inverse iteration, several side by side in the CPU's vectors, and in
//! `f64` for every element type. The vectors are verified, and a caller whom they fail turns to `faer`.

mod planar;
mod reduction;
mod resolvent;
mod sweep;
mod values;
mod vectors;

pub(crate) use reduction::Reduction;
pub(crate) use resolvent::Resolvent;

use crate::input::power_of_two_below;
use crate::scratch::{Leased, lease_zeros};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;

/// What is smaller than this, beside the largest element, is not told from zero. Its fourth power is still normal.
const NEGLIGIBLE: f64 = 1e-30;

/// The matrix, over a power of two that brings its largest element between 1 and 2.
pub(crate) struct Tridiagonal<'a> {
    diagonal: Leased<'a, f64>,
    /// Element `i` joins rows `i - 1` and `i`, and is positive. The first and the last lie outside, and are zero.
    couplings: Leased<'a, f64>,
    unit: f64,
}

impl<'a> Tridiagonal<'a> {
    /// From each row's diagonal element and the magnitude of the one after it. All are finite.
    pub fn new(cx: &Context<'a>, side: usize, row: impl Fn(usize) -> (f64, f64)) -> Result<Self, Fault> {
        let (mut diagonal, mut couplings) = (lease_zeros::<f64>(cx, side)?, lease_zeros(cx, side + 1)?);
        (0..side).for_each(|index| (diagonal[index], couplings[index + 1]) = row(index));
        let largest =
            diagonal.iter().chain(&*couplings).fold(f64::MIN_POSITIVE, |most, element| element.abs().max(most));
        let unit = power_of_two_below(largest);
        diagonal.iter_mut().for_each(|element| *element /= unit);
        couplings[1..side].iter_mut().for_each(|element| *element = (*element / unit).max(NEGLIGIBLE));
        Ok(Self { diagonal, couplings, unit })
    }

    fn side(&self) -> usize {
        self.diagonal.len()
    }

    /// Then the axes are the best basis for equal values, and `faer` keeps them.
    pub fn is_diagonal(&self) -> bool {
        self.couplings.iter().all(|&coupling| coupling <= NEGLIGIBLE)
    }
}
