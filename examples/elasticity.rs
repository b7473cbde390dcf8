//! Rotates the stiffness tensor of a copper crystal, and finds the stress at a million points.
//!
//! Every array is a nested Rust array or a `Vec` of them, so the compiler knows each extent of 3.
//!
//!     cargo run --release --example elasticity

use einsmith::tensor;
use std::array::from_fn;
use std::time::Instant;

type Matrix = [[f64; 3]; 3];
type Stiffness = [[Matrix; 3]; 3];

/// The elastic constants of copper, in GPa.
const C11: f64 = 168.4;
const C12: f64 = 121.4;
const C44: f64 = 75.4;

const DELTA: Matrix = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

fn cubic_stiffness() -> Stiffness {
    tensor! {
        let mut c[i,j,k,l] = C12 * DELTA[i,j] * DELTA[k,l] + C44 * (DELTA[i,k] * DELTA[j,l] + DELTA[i,l] * DELTA[j,k]);
        c[i,i,i,i] = C11;
    }
    c
}

fn rotate(c: &Stiffness, r: &Matrix) -> Stiffness {
    tensor!([i,j,k,l] = r[i,a] * r[j,b] * r[k,c] * r[l,d] * c[a,b,c,d])
}

/// Its rows are the crystal directions that become the axes: the first is the cube's diagonal.
fn rotation() -> Matrix {
    [[1.0, 1.0, 1.0], [1.0, -1.0, 0.0], [1.0, 1.0, -2.0]].map(|row: [f64; 3]| {
        let length = tensor!(row[i] * row[i]).sqrt();
        tensor!([i] = row[i] / length)
    })
}

fn random_strains(points: usize) -> Vec<Matrix> {
    let mut rng = fastrand::Rng::with_seed(1);
    let gradient: Vec<Matrix> = (0..points).map(|_| from_fn(|_| from_fn(|_| 1e-3 * (rng.f64() - 0.5)))).collect();
    tensor!([n,i,j]: Vec<Matrix> = (gradient[n,i,j] + gradient[n,j,i]) / 2)
}

/// The long way round, in plain loops: to the crystal's axes, through Hooke's law there, and back.
fn stress_by_loops(strain: &Matrix, r: &Matrix) -> Matrix {
    let sum = |term: &dyn Fn(usize, usize) -> f64| (0..9).map(|at| term(at / 3, at % 3)).sum::<f64>();
    let e: Matrix = from_fn(|a| from_fn(|b| sum(&|i, j| r[i][a] * r[j][b] * strain[i][j])));
    let dilation = e[0][0] + e[1][1] + e[2][2];
    let hooke = |a: usize, b: usize| if a == b { (C11 - C12) * e[a][a] + C12 * dilation } else { 2.0 * C44 * e[a][b] };
    from_fn(|i| from_fn(|j| sum(&|a, b| r[i][a] * r[j][b] * hooke(a, b))))
}

fn run(points: usize) {
    let launch = Instant::now();
    let (r, strain, mut stress) = (rotation(), random_strains(points), vec![[[f64::NAN; 3]; 3]; points]);

    let start = Instant::now();
    let c = rotate(&cubic_stiffness(), &r);
    tensor! { stress[n,i,j] = c[i,j,k,l] * strain[n,k,l]; }
    let elapsed = start.elapsed();
    let share = 100.0 * elapsed.div_duration_f64(launch.elapsed());

    let along_diagonal = (C11 + 2.0 * C12 + 4.0 * C44) / 3.0;
    println!("stiffness along [111]: {:.6} GPa, in theory {along_diagonal:.6}", c[0][0][0][0]);
    assert!((c[0][0][0][0] - along_diagonal).abs() < 1e-10);
    for (stress, strain) in stress.iter().zip(&strain) {
        let expected = stress_by_loops(strain, &r);
        assert!(stress.as_flattened().iter().zip(expected.as_flattened()).all(|(x, y)| (x - y).abs() < 1e-13));
    }
    println!("stress at {points} points in {elapsed:.1?} ({share:.0}% of the time, with set-up), equal to plain loops");
}

fn main() {
    run(1_000_000);
}

#[test]
fn matches_hookes_law_in_the_crystal_frame() {
    run(1000);
}
