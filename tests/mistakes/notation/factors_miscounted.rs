use einsmith::tensor;

fn main() {
    let a = [[1.0; 3]; 3];
    tensor! { let (u[i,k], v[k,j]) = svd(a[i,j]); }
    tensor! { let (q[i,k], r[k,j]) = qr(a[i,j], 2); }
    tensor! { let (q, r) = qr(a[i,j]); }
}
