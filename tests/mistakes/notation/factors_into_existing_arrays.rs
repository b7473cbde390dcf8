use einsmith::tensor;

fn main() {
    let a = [[1.0; 3]; 3];
    let (mut q, mut r) = (a, a);
    tensor! { (q[i,k], r[k,j]) = qr(a[i,j]); }
}
