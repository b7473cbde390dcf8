use einsmith::tensor;

fn main() {
    let counts = [1i64; 2];
    tensor! { let c[i] = 0.5 * counts[i]; }
    println!("{c:?}");
}
