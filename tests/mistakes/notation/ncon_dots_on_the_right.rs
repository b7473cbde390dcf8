use einsmith::tensor;

fn main() {
    let t = [[[1.0; 2]; 2]; 2];
    tensor! { let c[i] = t[i,..]; }
    println!("{c:?}");
}
