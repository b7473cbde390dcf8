//! What an entrant computes, reduced to numbers that can be compared.

use crate::data::{Plain, Real};
use ndarray::{Array, Dimension};

/// The most numbers of one result that are compared.
pub(crate) const SAMPLE_SIZE: usize = 4096;

/// A prime above any result's length, so that its multiples visit scattered places without repeating.
pub(crate) const SAMPLE_STEP: u64 = 2_654_435_761;

/// The destination of a race.
pub trait Outcome {
    type Real: Real;

    /// The real and imaginary parts of each array in it, in row-major order.
    fn parts(&mut self) -> Vec<&mut [Self::Real]>;
}

impl<X: Plain> Outcome for X {
    type Real = X::Real;

    fn parts(&mut self) -> Vec<&mut [X::Real]> {
        vec![bytemuck::cast_slice_mut(std::slice::from_mut(self))]
    }
}

impl<X: Plain> Outcome for Vec<X> {
    type Real = X::Real;

    fn parts(&mut self) -> Vec<&mut [X::Real]> {
        vec![bytemuck::cast_slice_mut(self)]
    }
}

impl<X: Plain, D: Dimension> Outcome for Array<X, D> {
    type Real = X::Real;

    fn parts(&mut self) -> Vec<&mut [X::Real]> {
        vec![bytemuck::cast_slice_mut(self.as_slice_mut().expect("results are row-major"))]
    }
}

/// Makes sure that an entrant cannot pass on the result that another left behind.
pub(crate) fn poison<O: Outcome>(outcome: &mut O) {
    outcome.parts().into_iter().for_each(|part| part.fill(O::Real::NAN));
}

pub(crate) fn sample<O: Outcome>(outcome: &mut O) -> Vec<f64> {
    let mut sample = Vec::new();
    for part in outcome.parts() {
        let place = |n| (n as u64 * SAMPLE_STEP % part.len() as u64) as usize;
        sample.extend((0..part.len().min(SAMPLE_SIZE)).map(|n| part[place(n)].into()));
    }
    sample
}

pub(crate) fn agree(ours: &[f64], theirs: &[f64], tolerance: f64) -> bool {
    let allowed = tolerance * ours.iter().fold(0.0, |largest, number| number.abs().max(largest));
    ours.len() == theirs.len()
        && allowed.is_finite()
        && ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() <= allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_result_is_sampled_whole() {
        let mut numbers: Vec<f64> = (0..1000).map(f64::from).collect();
        let mut sampled = sample(&mut numbers);
        sampled.sort_by(f64::total_cmp);
        assert_eq!(sampled, numbers);
    }

    #[test]
    fn only_rounding_may_differ() {
        assert!(agree(&[100.0, 0.0], &[100.0, 1e-9], 1e-10));
        for wrong in [&[100.0, 1e-7][..], &[100.0, f64::NAN], &[f64::INFINITY, 0.0], &[100.0]] {
            assert!(!agree(&[100.0, 0.0], wrong, 1e-10));
            assert!(!agree(wrong, &[100.0, 0.0], 1e-10));
        }
    }
}
