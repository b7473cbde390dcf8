use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let b = [[2.0; 2]; 2];
    tensor! { let c[i,j] = a(i,k) * b(k,j); }
    println!("{c:?}");
}
