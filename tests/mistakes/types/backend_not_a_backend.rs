use einsmith::tensor;

fn main() {
    let v = [1.0; 2];
    tensor! { #[backend("blas")] let c[i] = v[i]; }
    println!("{c:?}");
}
