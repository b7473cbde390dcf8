use einsmith::tensor;

fn main() {
    let a = [[1i32; 3]; 3];
    tensor! { let (_q[i,k], _r[k,j]) = qr(a[i,j]); }
}
