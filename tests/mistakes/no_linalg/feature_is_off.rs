use einsmith::tensor;

fn main() {
    let a = [[1.0; 3]; 3];
    tensor! { let (q[i,k], r[k,j]) = qr(a[i,j]); }
    println!("{q} {r} {}", tensor!(expm[i; j](a[i,j]) * a[i,j]));
}
