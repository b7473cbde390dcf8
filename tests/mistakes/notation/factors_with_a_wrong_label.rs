use einsmith::tensor;

fn main() {
    let a = [[1.0; 3]; 3];
    tensor! { let (q[i,k], r[k,jj]) = qr(a[i,j]); }
    tensor! { let (u[i,k], s[k], v[k,i,j]) = svd(a[i,j]); }
    tensor! { let (u[i,k], s[k,j], v[k,j]) = svd(a[i,j]); }
    tensor! { let (w[k], x[j,k]) = eigh[i; j](a[i,j]); }
    tensor! { let (q[i,k], r[k]) = qr(a[i,j]); }
}
