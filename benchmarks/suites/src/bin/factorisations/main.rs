//! Full factorisations against LAPACK, and truncated ones against our full one.

use anyhow::Result;
use einsmith::{Float, Truncation, tensor};
use harness::data::{Data, Element};
use harness::python::{Job, LAPACK};
use harness::{Bench, Cores, Race, Row, Table, Unit};
use ndarray::{Array1, Array3, Array4};
use num_complex::Complex64;
use std::hint::black_box;

const FULL: &str = "full";

/// The values of a spectrum, or the diagonal of `r`.
type Values = Vec<f64>;

/// A name, the share that is kept as its reciprocal, and each value from its place and the rank.
type Spectrum = (&'static str, usize, fn(f64, f64) -> f64);

const SPECTRA: [Spectrum; 3] = [
    ("1/n", 8, |place, _| 1.0 / (1.0 + place)),
    ("geometric to 1e-3", 8, |place, rank| 1e-3f64.powf(place / rank)),
    ("geometric to 1e-8", 16, |place, rank| 1e-8f64.powf(place / rank)),
];

trait Number: Element + Float<Part = f64> {}
impl Number for f64 {}
impl Number for Complex64 {}

fn random<T: Number>(data: &mut Data, side: usize) -> Array4<T> {
    data.random([side / 4, 4, side / 4, 4])
}

fn svd<T: Number>(t: &Array4<T>, keep: Truncation) -> Values {
    tensor! { let (u[a,s,k], values[k], v[k,b,p]) = svd(t[a,s,b,p], keep); }
    black_box((u, v));
    values.to_vec()
}

fn qr<T: Number>(t: &Array4<T>) -> Values {
    tensor! { let (q[a,s,k], r[k,b,p]) = qr(t[a,s,b,p]); }
    black_box(q);
    (0..r.dim().0).map(|k| r[[k, k / 4, k % 4]].re()).collect()
}

fn eigh<T: Number>(t: &Array4<T>) -> Values {
    tensor! { let (values[k], x[a,s,k]) = eigh[a,s; b,p](t[a,s,b,p]); }
    black_box(x);
    values.to_vec()
}

fn full<T: Number>(bench: &Bench, table: &mut Table, side: usize) -> Result<()> {
    let t = random::<T>(&mut Data::unaligned(), side);
    let hermitian = tensor!([a,s,b,p]: Array4<_> = t[a,s,b,p] + conj(t[b,p,a,s]));
    let whole_svd: fn(&Array4<T>) -> Values = |t| svd(t, Truncation::ALL);
    for (name, operand, factorise) in [("svd", &t, whole_svd), ("qr", &t, qr), ("eigh", &hermitian, eigh)] {
        let case = format!("{name}, {}, side {side}", T::NAME);
        if bench.wants(&case) {
            let job = Job::new(bench, name, std::slice::from_ref(operand)).defined_in(include_str!("lapack.py"));
            let times = Race::new(bench, &case)
                .ours(|values| *values = factorise(operand))
                .python(&job, &[LAPACK])?
                .run(&mut Values::new(), 0.2)?;
            table.push(Row::timed(&times, times.speed_over(&[LAPACK])));
        }
    }
    Ok(())
}

fn truncated<T: Number>(bench: &Bench, table: &mut Table, side: usize) -> Result<()> {
    let mut data = Data::unaligned();
    let [u, v]: [Array3<T>; 2] =
        [(); 2].map(|()| random::<T>(&mut data, side)).map(|t| tensor!(([a,s,k], [k,b,p]) = qr(t[a,s,b,p])).0);
    for (name, share, value) in SPECTRA {
        let rank = side / share;
        let case = format!("{}, {rank} of {side}, {name}", T::NAME);
        if bench.wants(&case) {
            let values = Array1::from_shape_fn(side, |place| value(place as f64, rank as f64));
            let values = values.mapv(T::from_real);
            let t = tensor!([a,s,b,p]: Array4<_> = sum[k](u[a,s,k] * values[k] * v[b,p,k]));
            let times = Race::new(bench, &case)
                .ours(|values| *values = svd(&t, Truncation::rank(rank)))
                .peer(FULL, |values| *values = svd(&t, Truncation::ALL)[..rank].to_vec())
                .run(&mut Values::new(), 0.2)?;
            table.push(Row::timed(&times, times.speed_over(&[FULL])));
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let bench = Bench::start("factorisations", Cores::One)?;
    let mut tables = [
        Table::new("Full `svd`, `qr` and `eigh`", "Speed over LAPACK", Unit::Ratio),
        Table::new("Truncated `svd`", "Speed over the full one", Unit::Ratio),
    ];
    let largest = bench.scale(1024, 256);
    for side in [16, 32, 64, 128, 256, 512, 1024].into_iter().filter(|&side| side <= largest) {
        full::<f64>(&bench, &mut tables[0], side)?;
        full::<Complex64>(&bench, &mut tables[0], side)?;
        if side >= 256 {
            truncated::<f64>(&bench, &mut tables[1], side)?;
            truncated::<Complex64>(&bench, &mut tables[1], side)?;
        }
    }
    tables.iter_mut().for_each(Table::push_mean_of_rows);
    bench.finish(&tables)
}
