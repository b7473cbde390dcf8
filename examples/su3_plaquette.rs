//! The mean plaquette of an SU(3) gauge field, which no gauge transformation may change.
//!
//!     cargo run --release --example su3_plaquette

use einsmith::num_complex::Complex64;
use einsmith::tensor;
use fastrand::Rng;
use std::array::from_fn;
use std::f64::consts::TAU;
use std::time::Instant;

type Su3 = [[Complex64; 3]; 3];

/// A gauge field on a periodic lattice in four dimensions.
struct Lattice {
    /// The next site in each direction.
    next: Vec<[usize; 4]>,
    /// The link from each site to each of those.
    links: Vec<[Su3; 4]>,
}

impl Lattice {
    /// `link` takes a site's coordinates and a direction.
    fn new(side: usize, mut link: impl FnMut([usize; 4], usize) -> Su3) -> Self {
        let strides = [1, side, side.pow(2), side.pow(3)];
        let sites = (0..side.pow(4)).map(|site| {
            let at = strides.map(|stride| site / stride % side);
            let next = from_fn(|mu| site - at[mu] * strides[mu] + (at[mu] + 1) % side * strides[mu]);
            (next, from_fn(|mu| link(at, mu)))
        });
        let (next, links) = sites.unzip();
        Self { next, links }
    }

    /// The mean of `Re tr(U) / 3` over the products `U` around every unit square.
    fn plaquette(&self) -> f64 {
        let (u, mut sum) = (&self.links, Complex64::ZERO);
        for (x, next) in self.next.iter().enumerate() {
            for mu in 0..4 {
                for nu in 0..mu {
                    tensor! {
                        sum += u[x][mu][a,b] * u[next[mu]][nu][b,c] * conj(u[x][nu][a,d] * u[next[nu]][mu][d,c]);
                    }
                }
            }
        }
        sum.re / (3 * 6 * u.len()) as f64
    }

    fn gauge_transform(&mut self, g: &[Su3]) {
        for (x, (links, next)) in self.links.iter_mut().zip(&self.next).enumerate() {
            for (u, &y) in links.iter_mut().zip(next) {
                tensor! { u[a,d] = g[x][a,b] * u[b,c] * conj(g[y][d,c]); }
            }
        }
    }
}

/// Two random orthonormal rows, and the third that makes the determinant one.
fn random_su3(rng: &mut Rng) -> Su3 {
    let unit = |v: [Complex64; 3]| tensor!([a] = v[a] / { tensor!(conj(v[b]) * v[b]).re.sqrt() });
    let [u, v] = from_fn(|_| unit(from_fn(|_| Complex64::new(rng.f64() - 0.5, rng.f64() - 0.5))));
    let v = unit(tensor!([a] = v[a] - u[a] * conj(u[b]) * v[b]));
    [u, v, from_fn(|a| (u[(a + 1) % 3] * v[(a + 2) % 3] - u[(a + 2) % 3] * v[(a + 1) % 3]).conj())]
}

/// Checks that a random gauge transformation changes the links and not the plaquette, and returns that.
fn invariant_plaquette(name: &str, mut lattice: Lattice, rng: &mut Rng) -> f64 {
    let launch = Instant::now();
    let g: Vec<Su3> = lattice.links.iter().map(|_| random_su3(rng)).collect();
    let old_link = lattice.links[0][0];
    let start = Instant::now();
    let before = lattice.plaquette();
    lattice.gauge_transform(&g);
    let after = lattice.plaquette();
    let (total, share) = (launch.elapsed(), 100.0 * start.elapsed().div_duration_f64(launch.elapsed()));
    println!("{name}: {before:.12} before, {after:.12} after; {total:.1?}, {share:.0}% of it in contractions");
    assert!((lattice.links[0][0][0][0] - old_link[0][0]).norm() > 1e-3, "the links did not change");
    assert!((after - before).abs() < 1e-11, "the plaquette is not gauge invariant");
    after
}

fn run(side: usize) {
    let rng = &mut Rng::with_seed(1);
    invariant_plaquette("random links", Lattice::new(side, |_, _| random_su3(rng)), rng);

    // A uniform flux through one of the six planes has a plaquette in closed form.
    let flux = TAU / side as f64;
    let uniform = Lattice::new(side, |at, mu| {
        let angle = if mu == 1 { flux * at[0] as f64 } else { 0.0 };
        let phases = [angle, -angle, 0.0].map(Complex64::cis);
        tensor!([a, a] = phases[a])
    });
    let exact = (5.0 + (1.0 + 2.0 * flux.cos()) / 3.0) / 6.0;
    assert!((invariant_plaquette("uniform flux", uniform, rng) - exact).abs() < 1e-11);
    println!("       exact: {exact:.12}");
}

fn main() {
    run(12);
}

#[test]
fn is_gauge_invariant() {
    run(4);
}
