use einsmith::tensor;

fn main() {
    let a = [[1.0; 3]; 3];
    tensor! { let (_u[i,k], _s[k], _v[k,j]) = svd(a[i,j], 2); }
}
