use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let v = [1.0; 2];
    tensor! { #[order(bnod)] let c[i] = a[i,bond] * v[bond]; }
    println!("{c:?}");
}
