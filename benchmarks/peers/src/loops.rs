//! The plain loops that a user would write, with every extent a constant.
#![allow(clippy::needless_range_loop, reason = "index loops are what is being measured")]

use num_complex::Complex64;

pub type Matrix<T, const N: usize> = [[T; N]; N];
pub type Cube = [Matrix<f64, 4>; 4];
pub type Stiffness = Matrix<Matrix<f64, 3>, 3>;

#[inline(always)]
fn multiply<T: ndarray::LinalgScalar, const N: usize>(c: &mut Matrix<T, N>, a: &Matrix<T, N>, b: &Matrix<T, N>) {
    for i in 0..N {
        for j in 0..N {
            let mut sum = T::zero();
            for k in 0..N {
                sum = sum + a[i][k] * b[k][j];
            }
            c[i][j] = sum;
        }
    }
}

/// `c[i,j] = a[i,k] * b[k,j]`
#[inline(never)]
pub fn complex_3x3(c: &mut Matrix<Complex64, 3>, a: &Matrix<Complex64, 3>, b: &Matrix<Complex64, 3>) {
    multiply(c, a, b);
}

/// `c[i,j] = a[i,k] * b[k,j]`
#[inline(never)]
pub fn real_4x4(c: &mut Matrix<f64, 4>, a: &Matrix<f64, 4>, b: &Matrix<f64, 4>) {
    multiply(c, a, b);
}

/// `c[i,j,k] = a[j,l] * b[i,l,k]`
#[inline(never)]
pub fn mode_product(c: &mut Cube, a: &Matrix<f64, 4>, b: &Cube) {
    for i in 0..4 {
        multiply(&mut c[i], a, &b[i]);
    }
}

/// `stress[i,j] = stiffness[i,j,k,l] * strain[k,l]`
#[inline(never)]
pub fn elasticity(stress: &mut Matrix<f64, 3>, stiffness: &Stiffness, strain: &Matrix<f64, 3>) {
    for i in 0..3 {
        for j in 0..3 {
            let mut sum = 0.0;
            for k in 0..3 {
                for l in 0..3 {
                    sum += stiffness[i][j][k][l] * strain[k][l];
                }
            }
            stress[i][j] = sum;
        }
    }
}

/// `c[n,i,j] = a[n,i,k] * b[n,k,j]`
#[inline(never)]
pub fn batch_3x3(c: &mut [Matrix<f64, 3>], a: &[Matrix<f64, 3>], b: &[Matrix<f64, 3>]) {
    for ((c, a), b) in c.iter_mut().zip(a).zip(b) {
        multiply(c, a, b);
    }
}

/// `sum[i] = x[i] + 2.0 * y[i]`
#[inline(never)]
pub fn scaled_sum(sum: &mut [f64; 8], x: &[f64; 8], y: &[f64; 8]) {
    for i in 0..8 {
        sum[i] = x[i] + 2.0 * y[i];
    }
}
