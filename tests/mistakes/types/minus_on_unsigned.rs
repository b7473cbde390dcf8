use einsmith::tensor;

fn main() {
    let counts = [1u32; 2];
    tensor! { let c[i] = -counts[i]; }
    println!("{c:?}");
}
