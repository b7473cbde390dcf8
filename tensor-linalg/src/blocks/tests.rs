use super::*;
use crate::element::Element;
use crate::method::SVD;
use crate::plain::{Plain, for_types};
use crate::specimens::*;
use crate::tuning::GRAM_SIDE;
use einsmith_runtime::num_complex::Complex64;
use fastrand::Rng;

for_types! {
    one_cut_over_all_blocks_is_the_best: [f32], [Complex64];
}

/// Its rough values are far below its own, so that beside another spectrum it is first given too few.
const PLATEAU: Spectrum = |place| if place < 20 { 0.3 } else { 0.29 };

fn one_cut_over_all_blocks_is_the_best<T: Element>() {
    let (mut rng, side) = (Rng::with_seed(3), GRAM_SIDE);
    let shapes = [(side, side + 5), (side + 9, side + 2), (7, side + 1)];
    let gentle: Spectrum = |place| 0.9 * 0.93f64.powi(place as i32);
    let mixes = [[SLOW, gentle, STEEP], [PLATEAU, gentle, SLOW], [TRIPLETS, RANK_TWO, |_| 0.0], [|_| 0.0, STEEP, FLAT]];
    let cuts = [Truncation::rank(1), Truncation::rank(30), Truncation::rank(80), Truncation::ALL.cutoff(1e-2)];
    for spectra in mixes {
        let specimens = [0, 1, 2].map(|at| with_spectrum::<T>(&mut rng, shapes[at].0, shapes[at].1, spectra[at]));
        let mut all = Vec::from_iter(specimens.iter().flat_map(|own| own.1.clone()));
        all.sort_by(|first, second| second.total_cmp(first));
        for keep in cuts {
            let block = |(a, _): &(Plain, _)| Block { elements: a.to_vec::<T>(), rows: a.rows, columns: a.columns };
            let (factors, kept) = factorise(CX, SVD.truncated(keep), specimens.iter().map(block).collect()).unwrap();
            let error = |((own, &rank), (a, _)): ((&BlockFactors<T>, _), &(Plain, _))| {
                let (u, v) = (Plain::of(a.rows, rank, &own.left), Plain::of(rank, a.columns, &own.right));
                assert_isometry::<T>(&u);
                assert_isometry::<T>(&v.adjoint());
                let weighted = Plain::from_fn(a.rows, rank, |i, k| u.at(i, k) * Into::<f64>::into(own.values[k]));
                let error = weighted.times(&v).plus(-1.0, a);
                error.dot(&error)
            };
            let error = factors.iter().zip(&kept.ranks).zip(&specimens).map(error).sum::<f64>().sqrt();
            let (rank, slack) = (keep.cut(&all).rank, specimens.iter().map(|own| slack::<T>(&own.0)).sum::<f64>());
            let best = norm(&all[rank..]);
            assert_eq!(kept.ranks.iter().sum::<usize>(), rank);
            assert!(error <= 1.0001 * best + slack, "{error:e} is above {best:e}");
            assert!((kept.discarded().sqrt() * norm(&all) - best).abs() <= 1e-4 * best + slack);
        }
    }
}
