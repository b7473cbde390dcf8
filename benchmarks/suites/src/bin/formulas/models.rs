//! Formulas of machine learning and quantum chemistry. Every entrant allocates its results, as in Python.

use anyhow::Result;
use einsmith::tensor;
use harness::data::{Data, Element, view};
use harness::python::{JAX, Job, NUMPY};
use harness::{Bench, Race, Row, Table, Unit};
use ndarray::{Array3, Array4, ArrayD, Ix1, Ix2, Ix3, arr0};

struct Models<'a> {
    bench: &'a Bench,
    numpy: Table,
    jax: Table,
}

impl Models<'_> {
    /// `task` is the name that the Python worker knows the formula by.
    fn race<T: Element>(
        &mut self,
        case: &str,
        task: &str,
        shapes: &[&[usize]],
        formula: impl Fn(&[ArrayD<T>]) -> ArrayD<T>,
    ) -> Result<()> {
        if self.bench.wants(case) {
            let mut data = Data::unaligned();
            let operands: Vec<ArrayD<T>> = shapes.iter().map(|&shape| data.random(shape)).collect();
            let (job, mut outcome) = (Job::new(self.bench, task, &operands), formula(&operands));
            let times = Race::new(self.bench, case)
                .ours(|out| *out = formula(&operands))
                .python(&job, &[NUMPY, JAX])?
                .run(&mut outcome, 1.5)?;
            self.numpy.push(Row::timed(&times, times.speed_over(&[NUMPY])));
            self.jax.push(Row::new(case, times.speed_over(&[JAX])));
        }
        Ok(())
    }
}

pub fn against_python(bench: &Bench) -> Result<[Table; 2]> {
    let numpy = Table::new("Formulas against NumPy", "Speed over NumPy", Unit::Ratio);
    let mut models = Models { bench, numpy, jax: Table::new("The same against JAX", "Speed over JAX", Unit::Ratio) };
    models.race::<f32>("softmax, f32, 2048x1024", "softmax", &[&[2048, 1024]], |operands| {
        let s = view::<_, Ix2>(&operands[0]);
        tensor! {
            let top[n] = max[j](s[n,j]);
            let mut p[n,j] = exp(s[n,j] - top[n]);
            let total[n] = sum[j](p[n,j]);
            p[n,j] /= total[n];
        }
        p.into_dyn()
    })?;
    models.race::<f32>("layer norm, f32, 4096x768", "layer_norm", &[&[4096, 768], &[768], &[768]], |operands| {
        let (x, gain, bias) =
            (view::<_, Ix2>(&operands[0]), view::<_, Ix1>(&operands[1]), view::<_, Ix1>(&operands[2]));
        let width = x.ncols() as f32;
        tensor! {
            let y[n,d] = (x[n,d] - sum[k](x[n,k]) / width) * gain[d]
                * recip(sqrt(sum[k]((x[n,k] - sum[l](x[n,l]) / width).powi(2)) / width + 1e-5)) + bias[d];
        }
        y.into_dyn()
    })?;
    models.race::<f64>(
        "Gaussian kernel matrix, 2000x1500 points of 16",
        "gaussian",
        &[&[2000, 16], &[1500, 16]],
        |operands| {
            let (x, y) = (view::<_, Ix2>(&operands[0]), view::<_, Ix2>(&operands[1]));
            tensor!([n,m] = exp(x[n,d] * y[m,d] - x[n,d] * x[n,d] / 2 - y[m,d] * y[m,d] / 2)).into_dyn()
        },
    )?;
    models.race::<f64>(
        "DF-MP2 energy, 20 x 120 orbitals, 300 functions",
        "mp2",
        &[&[20, 120, 300], &[20], &[120]],
        |operands| {
            let (b, eo, ev) =
                (view::<_, Ix3>(&operands[0]), view::<_, Ix1>(&operands[1]), view::<_, Ix1>(&operands[2]));
            let energy = tensor! {
                let g[i,j,a,c] = b[i,a,q] * b[j,c,q];
                sum[i,j,a,c](g[i,j,a,c] * (2 * g[i,j,a,c] - g[i,j,c,a]) / (eo[i] + eo[j] - ev[a] - ev[c] - 8))
            };
            arr0(energy).into_dyn()
        },
    )?;
    models.race::<f32>(
        "causal attention, f32, 8 heads of 512x64",
        "attention",
        &[&[8, 512, 64][..]; 3],
        |operands| {
            let [q, k, v] = [0, 1, 2].map(|place| view::<_, Ix3>(&operands[place]));
            tensor! {
                let mut s[h,i,j] = if #j <= #i { q[h,i,d] * k[h,j,d] / 8 } else { f32::NEG_INFINITY };
                let top[h,i] = max[j](s[h,i,j]);
                s[h,i,j] = exp(s[h,i,j] - top[h,i]);
                let out[h,i,d] = s[h,i,j] * v[h,j,d] / sum[j](s[h,i,j]);
            }
            out.into_dyn()
        },
    )?;
    models.numpy.push_mean_of_rows();
    models.jax.push_mean_of_rows();
    Ok([models.numpy, models.jax])
}

fn convolve<T: Element + einsmith::Field>(bench: &Bench, table: &mut Table, side: usize) -> Result<()> {
    let case = format!("3x3 convolution, {}, 64 channels of {side}x{side}", T::DTYPE);
    if bench.wants(&case) {
        let mut data = Data::unaligned();
        let (w, x): (Array4<T>, Array3<T>) = (data.random((64, 64, 3, 3)), data.random((64, side + 2, side + 2)));
        let times = Race::new(bench, &case)
            .ours(|y: &mut Array3<T>| {
                tensor! { y[o,i,j] = w[o,c,p,q] * x[c, i+p, j+q]; }
            })
            .run(&mut data.zeros((64, side, side)), 0.7)?;
        let flops = (2 * w.len() * side * side * size_of::<T>() / size_of::<f64>()) as f64;
        table.push(Row::timed(&times, times.share_of_limit(bench.fma_limit(flops))));
    }
    Ok(())
}

pub fn convolution(bench: &Bench) -> Result<Table> {
    let mut table = Table::new("Convolutions", "Share of the FMA peak", Unit::Share);
    for side in [56, 128] {
        convolve::<f32>(bench, &mut table, side)?;
        convolve::<f64>(bench, &mut table, side)?;
    }
    Ok(table)
}
