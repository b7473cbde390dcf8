//! Past the limits of 32-bit offsets, of a grid and of a kernel's parameters.

use crate::support::{as_on_host, assert_same, gpu, real, single, upload};
use einsmith::tensor;
use ndarray::s;

/// One array of 9 GiB, of which only a few pages are used.
#[test]
fn offsets_past_two_to_the_31() {
    let (a, b, mut huge) = (single((70, 65)), single((65, 20)), gpu().zeros::<f32, _>((70, 1 << 25)).unwrap());
    let (on_a, on_b) = (upload(&a), upload(&b));
    tensor! { huge[i, j in 100..165] = on_a[i,j]; }
    let part = huge.slice(s![.., 100..165]);
    assert_same(&*part, &a);
    assert_same(&tensor!([j,i] = part[i,j]), &a.t().to_owned());
    assert_same(&tensor!([i,k] = part[i,j] * on_b[j,k]), &a.dot(&b));
    assert_same(&tensor!([j] = sum[i](exp(part[i,j]))), &tensor!([j] = sum[i](exp(a[i,j]))));
    assert_same(&*huge.slice(s![69, 100..165]), &a.row(69).to_owned());
    assert_eq!(tensor!(huge[{69},{99}]), 0.0);
}

#[test]
fn more_than_two_to_the_31_terms() {
    let (rows, columns) = (46_349, 46_351);
    let (u, v) =
        (ndarray::Array::from_iter((0..rows).map(f64::from)), ndarray::Array::from_iter((0..columns).map(f64::from)));
    let (u, v) = (upload(&u), upload(&v));
    // Row `i` has `i` columns before it and the others from it on.
    let triangle = |side: i32| f64::from(side) * f64::from(side + 1) / 2.0;
    let expected: f64 = (0..rows).map(|i| triangle(i) + triangle(columns - 1 - i)).sum();
    assert_eq!(tensor!(sum[i,j](abs(u[i] - v[j]))), expected);
}

/// A grid has at most 65,535 blocks along its second and third axes.
#[test]
fn more_items_than_a_grid_has_rows() {
    let (a, b) = (real((70_001, 2, 3)), real((70_001, 3)));
    as_on_host!(a, b => tensor!([i,n] = a[n,i,j] * b[n,j]));
    as_on_host!(a => tensor!([j,i,n] = a[n,i,j]));
}

#[test]
fn more_strides_than_a_kernel_has_parameters() {
    let t = real(vec![2; 12]);
    macro_rules! sines {
        ($($labels:tt)*) => {
            as_on_host!(t => tensor!([a,b,c,d,e,f,g,h,i,j,k,l] = $(sin(t $labels) +)* 1))
        };
    }
    sines! {
        [h,l,a,i,f,g,d,k,e,b,j,c] [i,l,e,b,c,d,f,k,j,g,a,h] [e,h,c,g,b,l,d,i,j,k,a,f]
        [g,a,e,l,f,b,c,k,j,h,d,i] [j,l,h,d,k,f,a,e,c,b,i,g] [f,i,c,b,d,a,k,g,h,j,l,e]
        [j,b,h,l,e,d,a,i,f,c,k,g] [b,i,g,d,e,l,c,j,k,a,h,f] [k,f,l,h,b,g,e,j,a,d,i,c]
        [g,l,c,b,i,k,d,a,e,h,f,j] [k,l,b,c,i,j,e,d,f,h,a,g] [d,j,c,g,b,l,e,h,f,k,i,a]
        [c,j,h,f,d,g,k,l,a,e,i,b] [g,h,d,l,k,a,i,f,c,j,b,e] [i,c,b,j,a,g,d,f,h,l,e,k]
        [a,j,k,h,i,l,c,b,e,d,g,f] [i,e,h,k,b,f,j,c,g,l,d,a] [g,b,c,j,a,f,e,k,h,l,d,i]
        [f,d,h,c,i,j,b,e,a,g,l,k] [i,d,j,f,h,a,b,k,g,c,l,e] [e,f,g,k,l,b,d,a,i,c,h,j]
        [f,l,i,a,k,e,c,g,b,h,d,j] [i,k,h,j,b,l,g,f,d,c,a,e] [j,a,c,d,l,h,i,f,g,b,k,e]
        [k,d,f,h,g,e,j,i,c,l,a,b] [j,a,c,g,d,h,i,e,b,k,l,f] [d,e,k,c,l,i,h,j,b,g,a,f]
        [k,e,h,a,f,g,c,l,d,i,j,b] [l,c,f,j,g,d,h,i,k,e,a,b] [d,a,l,e,k,f,i,h,b,c,g,j]
        [h,b,k,a,c,d,f,j,e,i,l,g] [b,i,j,h,c,g,d,f,e,k,l,a] [a,g,c,d,l,k,i,e,b,h,j,f]
        [h,j,f,a,k,g,b,l,d,i,c,e] [g,k,e,i,a,c,l,d,f,j,b,h] [h,c,l,a,i,g,k,b,f,d,e,j]
        [i,k,c,j,f,l,h,e,b,g,d,a] [b,d,k,g,i,l,a,c,j,h,f,e] [b,d,g,j,h,i,a,e,f,k,l,c]
        [e,k,j,g,h,l,b,d,f,a,i,c] [c,k,a,f,i,d,j,l,g,h,b,e] [k,b,j,i,d,l,g,a,h,e,c,f]
    }
}
