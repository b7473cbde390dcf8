use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let b = [[2.0; 2]; 2];
    tensor! { let c[:] = a[-1,1] * b[1,-2]; }
    println!("{c:?}");
}
