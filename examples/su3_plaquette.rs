//! The mean plaquette of an SU(3) gauge field, which no gauge transformation may change.
//!
//!     cargo run --release --example su3_plaquette

use einsmith::ndarray::Array4;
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
        let mut sites = 0..;
        let site = Array4::from_shape_simple_fn([side; 4], || sites.next().unwrap());
        let mut next = vec![[0; 4]; site.len()];
        tensor! {
            next[(x,y,z,t), {0}] = site[wrap(x+1), y, z, t];
            next[(x,y,z,t), {1}] = site[x, wrap(y+1), z, t];
            next[(x,y,z,t), {2}] = site[x, y, wrap(z+1), t];
            next[(x,y,z,t), {3}] = site[x, y, z, wrap(t+1)];
        }
        Self { next, links: site.indexed_iter().map(|(at, _)| from_fn(|mu| link(at.into(), mu))).collect() }
    }

    /// The mean of `Re tr(U) / 3` over the products `U` around every unit square.
    fn plaquette(&self) -> f64 {
        let (Self { next, links: u }, mut total) = (self, 0.0);
        for (mu, nu) in (0..4).flat_map(|mu| (0..mu).map(move |nu| (mu, nu))) {
            tensor! {
                let upper[n,a,c]: Vec<Su3> = u[n,{mu},a,b] * u[next[n,{mu}],{nu},b,c];
                let lower[n,a,c]: Vec<Su3> = u[n,{nu},a,b] * u[next[n,{nu}],{mu},b,c];
                total += re(upper[n,a,c] * conj(lower[n,a,c]));
            }
        }
        total / (3 * 6 * u.len()) as f64
    }

    fn gauge_transform(&mut self, g: &[Su3]) {
        let Self { next, links: u } = self;
        tensor! { u[n,mu,a,d] = g[n,a,b] * u[n,mu,b,c] * conj(g[next[n,mu], d,c]); }
    }
}

/// Two random orthonormal rows, and the third that makes the determinant one.
fn random_su3(rng: &mut Rng) -> Su3 {
    let unit = |v: [Complex64; 3]| tensor!([a] = v[a] / sum[b](norm_sqr(v[b])).sqrt());
    let [u, v] = from_fn(|_| unit(from_fn(|_| Complex64::new(rng.f64() - 0.5, rng.f64() - 0.5))));
    let v = unit(tensor!([a] = v[a] - u[a] * conj(u[b]) * v[b]));
    let matrix = [u, v, tensor!([a] = conj(#epsilon[a,b,c] * u[b] * v[c]))];
    assert!(tensor!(abs(det[a; b](matrix[a,b]) - 1)) < 1e-9, "the matrix is not special");
    matrix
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
        let angles = [angle, -angle, 0.0];
        tensor! { let link[a,b] = #delta[a,b] * exp(Complex64::I * angles[a]); }
        link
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
