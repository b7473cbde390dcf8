use einsmith::tensor;

fn main() {
    let v = [1.0; 2];
    tensor! { let c[i] = 2im * v[i]; }
    println!("{c:?}");
}
