use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let b = [[2.0; 2]; 2];
    tensor! { let c[left,right] = a[left,k] * b[k,rihgt]; }
    println!("{c:?}");
}
