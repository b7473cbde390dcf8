//! One statement of each kind.

use einsmith::{tensor, try_tensor};
use ndarray::*;
use num_complex::Complex64 as C;

fn generic<T: einsmith::Field>(a: &Array2<T>, r: &Array2<T::Real>, x: T::Real) -> Array2<T> {
    tensor!([i,j] = -(1/2) * x * r[i,k] * conj(a[k,j]) / 3 + a[i,k] / x * r[k,j] - 0.5 * r[i,j])
}

#[test]
fn smoke() {
    let mut psi = Array3::<C>::ones((8, 4, 8));
    let (l, r, o) = (Array3::<C>::ones((8, 8, 7)), Array3::<C>::ones((8, 8, 7)), Array4::<f64>::ones((4, 4, 7, 7)));
    tensor! { psi[-1,-2,-3] = psi[1,3,5] * l[-1,1,2] * o[-2,3,2,4] * r[-3,5,4]; }
    assert_eq!(psi[[0, 0, 0]].re, 8.0 * 8.0 * 4.0 * 49.0);
    tensor! { psi[a,s,b] = psi[c,t,d] * l[a,c,w] * o[s,t,w,v] * r[b,d,v]; }
    let m = [[1.0, 2.0], [3.0, 4.0]];
    let n = [[0.0, 1.0], [1.0, 0.0]];
    let v = [1.0, 2.0];
    assert_eq!(tensor!([i] = -(m[i,j]*v[j] + n[i,j]*v[j])), [-7.0, -12.0]);
    tensor! { let mut c[i,j] = m[i,k]*n[k,l]*m[l,j]; c[i,j] = c[j,i]; c[i,i] += 1; c[i,j] = 2*c[i,j] + m[i,j]; let s = c[i,i]; c[i,{0}] = c[i,{1}]*s; }
    println!("{c:?}");
    let mut env = vec![Array2::<f64>::eye(2); 3];
    let k = 1;
    tensor! { env[k + 1][a,b] = env[k][c,d] * m[a,c] * m[b,d]; }
    assert_eq!(env[2], array![[5.0, 11.0], [11.0, 25.0]]);
    let x = vec![[[1.0f64; 3]; 3]; 1000];
    let y = tensor!([n,i,j]: Vec<[[_;3];3]> = x[n,i,k]*x[n,k,l]*x[n,l,j]);
    assert_eq!(y[999][2][2], 9.0);
    let z = tensor!([n,i,j] = x[n,i,k]*y[n,k,l]*x[n,l,j]);
    let z2 = tensor!([n,i,j] = z[n,i,k]*z[n,k,l]*(z[n,l,j] + z[n,j,l]));
    assert_eq!(z2[[999, 1, 1]], 81.0f64.powi(3) * 18.0);
    assert!(try_tensor!(v[i] * vec![1.0][i]).is_err());
    let g = generic(&Array2::<C>::eye(2), &Array2::eye(2), 2.0);
    println!("{g}");
    let iv = [3, 5];
    assert_eq!(tensor!(iv[i] / 2 * iv[i]), 13);
    assert_eq!(tensor!(sum[i](iv[i]) / 3), 2);
    let mut ws = einsmith::Workspace::new();
    tensor! { #![workspace(&mut ws)] #[serial] #[backend(einsmith::backend::Loops)] let e = sum[i,j](env[0][i,j]); }
    assert_eq!(e, 2.0);
}
