//! Compares with what the same statement gives on dense arrays.

use einsmith::symmetry::{BlockTensor, Charge, LegVector};
use ndarray::{Array, ArrayD, Dimension};
use num_complex::Complex64;

pub trait Dense {
    fn dense(&self) -> ArrayD<Complex64>;
}

impl<T: einsmith::Float + Into<Complex64>, Q: Charge, const R: usize> Dense for BlockTensor<T, Q, R> {
    fn dense(&self) -> ArrayD<Complex64> {
        self.to_dense().dense()
    }
}

impl<T: einsmith::Float + Into<Complex64>, Q: Charge> Dense for LegVector<T, Q> {
    fn dense(&self) -> ArrayD<Complex64> {
        self.to_dense().dense()
    }
}

impl<T: Copy + Into<Complex64>, D: Dimension> Dense for Array<T, D> {
    fn dense(&self) -> ArrayD<Complex64> {
        self.mapv(Into::into).into_dyn()
    }
}

macro_rules! numbers {
    ($($type:ty: $widen:expr),*) => {$(
        impl Dense for $type {
            fn dense(&self) -> ArrayD<Complex64> {
                ndarray::arr0($widen(*self)).into_dyn()
            }
        }
    )*};
}

numbers!(f64: Complex64::from, Complex64: Complex64::from, usize: |at| Complex64::from(at as f64));

#[track_caller]
pub fn assert_close(got: &impl Dense, expected: &impl Dense) {
    let (got, expected) = (got.dense(), expected.dense());
    assert_eq!(got.shape(), expected.shape());
    let largest = expected.iter().map(|z| z.norm()).fold(1.0, f64::max);
    assert!(got.iter().zip(&expected).all(|(x, y)| (x - y).norm() <= 1e-10 * largest), "{got}\nis not\n{expected}");
}

/// Checks the value of some statements on bosons against that of the same on dense arrays. They may follow a
/// list of the draws' widths.
macro_rules! check_as_dense {
    ($([$($width:literal),*])? $($name:ident: $kind:ident $legs:tt),* => $($statements:tt)*) => {
        // No draw is hollow, since dense reductions refuse an empty label.
        for mut draw in $crate::draw::bosons(7) {
            $(draw.widths = &[$($width),*];)?
            $crate::draw::operands!(draw; $($name: $kind $legs),*);
            let got = $crate::dense::Dense::dense(&einsmith::tensor! { $($statements)* });
            $(let $name = $name.to_dense();)*
            $crate::dense::assert_close(&got, &$crate::dense::Dense::dense(&einsmith::tensor! { $($statements)* }));
        }
    };
}
pub(crate) use check_as_dense;
