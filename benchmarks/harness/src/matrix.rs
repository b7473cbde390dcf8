//! Matrix products against the matrix libraries.

use crate::data::{self, Data, Element};
use crate::{Bench, Race, Times, stream_times};
use anyhow::Result;
use ndarray::Array2;
use peers::gemm::{Gemm, Product};
use peers::libxsmm::{self, Libxsmm};
use peers::openblas::Blas;

/// An element type that all the matrix libraries know.
pub trait Entry: Element + Gemm + Blas + Libxsmm {}

impl<T: Element + Gemm + Blas + Libxsmm> Entry for T {}

pub const FAER: &str = "faer";
pub const NANO_GEMM: &str = "nano-gemm";
pub const LIBXSMM: &str = "LIBXSMM";
pub const OPENBLAS: &str = "OpenBLAS";
pub const MATRIXMULTIPLY: &str = "matrixmultiply";
pub const NDARRAY: &str = "ndarray";

/// The operands of `c[i,j] = a[i,k] * b[k,j]`, row-major and aligned.
pub struct Matrices<T> {
    pub a: Array2<T>,
    pub b: Array2<T>,
}

impl<T: Entry> Matrices<T> {
    /// The name of the case with these extents of `i`, `j` and `k`.
    pub fn name([m, n, k]: [usize; 3]) -> String {
        format!("{} {m}x{n}x{k}", T::NAME)
    }

    pub fn random([m, n, k]: [usize; 3]) -> Self {
        let mut data = Data::aligned();
        Self { a: data.random((m, k)), b: data.random((k, n)) }
    }

    /// Adds those of `peers` that are installed and runs the race. Also gives the share of the limit reached.
    pub fn race<'a>(
        &'a self,
        bench: &'a Bench,
        race: &mut Race<'a, Array2<T>>,
        peers: &[&str],
        seconds: f64,
    ) -> Result<(Times, f64)> {
        let Self { a, b } = self;
        let product = Product::new(a, b);
        let wanted = |name| peers.contains(&name);
        if wanted(NANO_GEMM) {
            race.peer(NANO_GEMM, T::nano_gemm(product));
        }
        if wanted(FAER) {
            race.peer(FAER, move |c| T::faer(&product, c));
        }
        if wanted(MATRIXMULTIPLY) {
            race.peer(MATRIXMULTIPLY, move |c| T::matrixmultiply(&product, c));
        }
        if wanted(NDARRAY) {
            race.peer(NDARRAY, move |c| T::ndarray(a, b, c));
        }
        if wanted(OPENBLAS)
            && race.needs_peers()
            && let Some(library) = bench.openblas()
        {
            race.peer(OPENBLAS, library.prepare(product)?);
        }
        if wanted(LIBXSMM)
            && bench.admit(LIBXSMM, libxsmm::version())
            && let Some(kernel) = libxsmm::prepare(product)
        {
            race.peer(LIBXSMM, kernel);
        }

        let mut c = Data::aligned().zeros((a.nrows(), b.ncols()));
        let times = race.run(&mut c, seconds)?;
        let [read, fill] = stream_times(&[data::bytes(a), data::bytes(b)], data::bytes_mut(&mut c));
        let limit = bench.fma_limit(T::FLOPS * (c.len() * a.ncols()) as f64).max(read).max(fill);
        let share = times.share_of_limit(limit);
        Ok((times, share))
    }
}
