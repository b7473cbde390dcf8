//! Real times complex, and `conj`, against the plain complex product that gives the same result.

use anyhow::Result;
use einsmith::tensor;
use harness::data::{Data, Element};
use harness::matrix::{Entry, FAER, Matrices};
use harness::{Bench, Cores, Race, Role, Row, Table, Unit};
use ndarray::Array2;

const COMPLEX: &str = "einsmith, all complex";

#[derive(Clone, Copy)]
enum Kind {
    RealLeft,
    RealRight,
    Conjugate,
}

fn measure<T>(bench: &Bench, table: &mut Table) -> Result<()>
where
    T: Entry + einsmith::Field<Real: Element>,
{
    let kinds = [(Kind::RealLeft, "real·complex"), (Kind::RealRight, "complex·real"), (Kind::Conjugate, "conj(a)·b")];
    for (kind, label) in kinds {
        for extent in [48, 100, 256, bench.scale(1024, 512)] {
            let name = format!("{} {label} {extent}", T::NAME);
            if !bench.wants(&name) {
                continue;
            }
            let mut data = Data::aligned();
            let real: Array2<<T as einsmith::Scalar>::Real> = data.random((extent, extent));
            let (z, w): (Array2<T>, Array2<T>) = (data.random(real.dim()), data.random(real.dim()));
            let mut plain = Matrices { a: data.zeros(real.dim()), b: data.zeros(real.dim()) };
            let (a, b) = match kind {
                Kind::RealLeft => (real.mapv(T::from_real), w.clone()),
                Kind::RealRight => (z.clone(), real.mapv(T::from_real)),
                Kind::Conjugate => (z.mapv(T::conj), w.clone()),
            };
            plain.a.assign(&a);
            plain.b.assign(&b);

            let mut race = Race::new(bench, &name);
            race.ours(|c: &mut Array2<T>| match kind {
                Kind::RealLeft => {
                    tensor! { c[i,j] = real[i,k] * w[k,j]; }
                }
                Kind::RealRight => {
                    tensor! { c[i,j] = z[i,k] * real[k,j]; }
                }
                Kind::Conjugate => {
                    tensor! { c[i,j] = conj(z[i,k]) * w[k,j]; }
                }
            });
            race.enter(COMPLEX, Role::Ours, |c| {
                tensor! { c[i,j] = plain.a[i,k] * plain.b[k,j]; }
            });
            let (times, _) = plain.race(bench, &mut race, &[FAER], 0.25)?;
            table.push(Row::timed(&times, times.ours() / times.of(COMPLEX)));
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let bench = Bench::start("mixed", Cores::One)?;
    let mut table =
        Table::new("Square products with a real or conjugated operand", "Time over all complex", Unit::Ratio);
    measure::<num_complex::Complex64>(&bench, &mut table)?;
    measure::<num_complex::Complex32>(&bench, &mut table)?;
    bench.finish(&[table])
}
