//! The CCSD equations in canonical spin orbitals, with the intermediates of Stanton, Gauss, Watts and Bartlett.
//!
//! The labels `i j m n` are occupied orbitals, and `a b e f` are virtual ones.

use crate::common::Stopwatch;
use einsmith::ndarray::{Array1, Array2, Array4};
use einsmith::tensor;

/// The share of each new estimate that is taken. Whole steps overshoot when the gap is small.
const MIXING: f64 = 0.5;

/// The correlation energy, from the orbital energies and the integrals `<pq||rs>`.
pub fn correlation_energy(levels: &Array1<f64>, g: &Array4<f64>, electrons: usize, watch: &mut Stopwatch) -> f64 {
    let o = electrons;
    tensor! {
        let gap[i,a] = levels[i in ..o] - levels[a in o..];
        let mut t2[i,j,a,b] = g[i in ..o, j in ..o, a in o.., b in o..] / (gap[i,a] + gap[j,b]);
    }
    let mut t1 = Array2::zeros(gap.dim());
    for _ in 0..1000 {
        let (r1, r2) = watch.time(|| right_sides(g, &t1, &t2));
        tensor! {
            let step1[i,a] = r1[i,a] / gap[i,a] - t1[i,a];
            let step2[i,j,a,b] = r2[i,j,a,b] / (gap[i,a] + gap[j,b]) - t2[i,j,a,b];
            t1[..] += MIXING * step1[..];
            t2[..] += MIXING * step2[..];
        }
        if tensor!(max[i,a](abs(step1[i,a])) + max[..](abs(step2[..]))) < 1e-10 {
            return tensor!(g[i in ..o, j in ..o, a in o.., b in o..] * (t2[i,j,a,b] / 4 + t1[i,a] * t1[j,b] / 2));
        }
    }
    panic!("the amplitudes did not converge");
}

/// What the singles and doubles, times their energy gaps, must equal.
fn right_sides(g: &Array4<f64>, t1: &Array2<f64>, t2: &Array4<f64>) -> (Array2<f64>, Array4<f64>) {
    let (o, v) = (..t1.nrows(), t1.nrows()..);
    let block = |kinds: &str| {
        let is_occupied = |axis: usize| kinds.as_bytes()[axis] == b'o';
        g.slice_each_axis(|each| if is_occupied(each.axis.index()) { o.into() } else { v.clone().into() })
    };
    let [oooo, ooov, oovv, ovvo, ovvv, vvvv] = ["oooo", "ooov", "oovv", "ovvo", "ovvv", "vvvv"].map(block);
    tensor! {
        let singles[i,j,a,b] = t1[i,a] * t1[j,b] - t1[i,b] * t1[j,a];
        let tau[i,j,a,b] = t2[i,j,a,b] + singles[i,j,a,b];
        let tau_[i,j,a,b] = t2[i,j,a,b] + singles[i,j,a,b] / 2;

        let f_vv[a,e] = t1[m,f] * ovvv[m,a,f,e] - tau_[m,n,a,f] * oovv[m,n,e,f] / 2;
        let f_oo[m,i] = t1[n,e] * ooov[m,n,i,e] + tau_[i,n,e,f] * oovv[m,n,e,f] / 2;
        let f_ov[m,e] = t1[n,f] * oovv[m,n,e,f];

        let w_oooo[m,n,i,j] = oooo[m,n,i,j] + t1[j,e] * ooov[m,n,i,e] - t1[i,e] * ooov[m,n,j,e]
            + tau[i,j,e,f] * oovv[m,n,e,f] / 4;
        let w_vvvv[a,b,e,f] = vvvv[a,b,e,f] + t1[m,b] * ovvv[m,a,e,f] - t1[m,a] * ovvv[m,b,e,f]
            + tau[m,n,a,b] * oovv[m,n,e,f] / 4;
        let w_ovvo[m,b,e,j] = ovvo[m,b,e,j] + t1[j,f] * ovvv[m,b,e,f] + t1[n,b] * ooov[m,n,j,e]
            - (t2[j,n,f,b] / 2 + t1[j,f] * t1[n,b]) * oovv[m,n,e,f];

        let r1[i,a] = t1[i,e] * f_vv[a,e] - t1[m,a] * f_oo[m,i] + t2[i,m,a,e] * f_ov[m,e] + t1[n,f] * ovvo[n,a,f,i]
            - t2[i,m,e,f] * ovvv[m,a,e,f] / 2 - t2[m,n,a,e] * ooov[m,n,i,e] / 2;

        // The terms that are antisymmetrised in both pairs of labels.
        let p[i,j,a,b] = t2[i,m,a,e] * w_ovvo[m,b,e,j] - t1[i,e] * t1[m,a] * ovvo[m,b,e,j]
            + t2[i,j,a,e] * (f_vv[b,e] - t1[m,b] * f_ov[m,e] / 2) / 2
            - t2[i,m,a,b] * (f_oo[m,j] + t1[j,e] * f_ov[m,e] / 2) / 2
            - t1[i,e] * ovvv[j,e,a,b] / 2 - t1[m,a] * ooov[i,j,m,b] / 2;
        let r2[i,j,a,b] = oovv[i,j,a,b] + tau[m,n,a,b] * w_oooo[m,n,i,j] / 2 + tau[i,j,e,f] * w_vvvv[a,b,e,f] / 2
            + p[i,j,a,b] - p[j,i,a,b] - p[i,j,b,a] + p[j,i,b,a];
    }
    (r1, r2)
}
