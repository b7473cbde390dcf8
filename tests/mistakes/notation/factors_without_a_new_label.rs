use einsmith::tensor;

fn main() {
    let a = [[1.0; 3]; 3];
    tensor! { let (u[i,k], s[k], v[k,j]) = svd(a[i,k] * a[k,j]); }
    println!("{u} {s} {v}");
}
