//! A Hamiltonian as a matrix product operator.

use einsmith::ndarray::{Array2, Array4, s};
use einsmith::symmetry::{BlockTensor, Charge, Leg};
use einsmith::tensor;

/// One site of the Hamiltonian: `[left, right, out, in]`. The first sector of `left` is before a term has begun, and
/// the last after it has ended.
pub type Operator<Q> = BlockTensor<f64, Q, 4>;

/// The product of `first`, which adds `charge` to a site, and `second` on a later site.
pub struct Coupling<Q> {
    pub first: Array2<f64>,
    pub second: Array2<f64>,
    pub charge: Q,
    /// For neighbours, next neighbours, and so on.
    pub strengths: Vec<f64>,
}

/// The sum of `on_site` and the `couplings` over a chain of `site`s.
pub fn operator<Q: Charge>(site: &Leg<Q>, on_site: &Array2<f64>, couplings: &[Coupling<Q>]) -> Operator<Q> {
    let (one, mut charges) = (Array2::eye(site.extent()), vec![Q::ZERO]);
    let end = 1 + couplings.iter().map(|coupling| coupling.strengths.len()).sum::<usize>();
    let mut dense = Array4::zeros((end + 1, site.extent(), site.extent(), end + 1));
    let mut put =
        |left: usize, matrix: &Array2<f64>, right: usize| dense.slice_mut(s![left, .., .., right]).assign(matrix);
    put(0, &one, 0);
    put(0, on_site, end);
    put(end, &one, end);
    for Coupling { first, second, charge, strengths } in couplings {
        for (skipped, &strength) in strengths.iter().enumerate() {
            let channel = charges.len();
            charges.push(charge.clone());
            // A skipped site gets the identity even between two fermions: their odd channel brings the signs.
            if skipped == 0 {
                put(0, first, channel)
            } else {
                put(channel - 1, &one, channel)
            }
            put(channel, &(second * strength), end);
        }
    }
    let channels = Leg::new(charges.into_iter().chain([Q::ZERO]).map(|charge| (charge, 1)));
    // In this order, the elements are those of the operators, as they stand in a product from left to right.
    let legs = [channels.clone(), site.clone(), site.dual(), channels.dual()];
    let in_line = BlockTensor::from_dense(legs, Q::ZERO, &dense).expect("each term conserves the charge");
    tensor!([x,y,s,p] = in_line[x,s,p,y])
}
