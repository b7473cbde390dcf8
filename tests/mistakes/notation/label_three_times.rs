use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let v = [1.0; 2];
    let t = [[[1.0; 2]; 2]; 2];
    tensor! { let c[i] = a[i,x] * t[x,j,x] * v[j]; }
    println!("{c:?}");
}
