//! The DMRG update as three `ndarray` matrix products.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array3, Array4};
use num_complex::Complex64;

/// `out[a,t,b] = psi[x,s,y] * l[a,x,w] * o[t,s,w,v] * r[b,y,v]`
#[inline(never)]
pub fn update(
    out: &mut Array3<Complex64>,
    psi: &Array3<Complex64>,
    l: &Array3<Complex64>,
    o: &Array4<Complex64>,
    r: &Array3<Complex64>,
) -> Result<(), ndarray::ShapeError> {
    let (bond, physical, _) = psi.dim();
    let operator = l.dim().2;
    let (local, edge) = (physical * operator, bond * operator);

    let aw_x = l.view().permuted_axes([0, 2, 1]);
    let awsy = aw_x.to_shape((edge, bond))?.dot(&psi.to_shape((bond, physical * bond))?);

    let ay_ws = awsy.into_shape_with_order((bond, local, bond))?.permuted_axes([0, 2, 1]);
    let ws_tv = o.view().permuted_axes([2, 1, 0, 3]);
    let aytv = ay_ws.to_shape((bond * bond, local))?.dot(&ws_tv.to_shape((local, local))?);

    let at_yv = aytv.into_shape_with_order((bond, bond, physical, operator))?.permuted_axes([0, 2, 1, 3]);
    general_mat_mul(
        Complex64::ONE,
        &at_yv.to_shape((bond * physical, edge))?,
        &r.to_shape((bond, edge))?.t(),
        Complex64::ZERO,
        &mut out.view_mut().into_shape_with_order((bond * physical, bond))?,
    );
    Ok(())
}
