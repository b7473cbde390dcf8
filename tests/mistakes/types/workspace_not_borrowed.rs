use einsmith::tensor;

fn main() {
    let v = [1.0; 2];
    let mut ws = einsmith::Workspace::new();
    tensor! { #[workspace(ws)] let c[i] = v[i]; }
    println!("{c:?}");
}
