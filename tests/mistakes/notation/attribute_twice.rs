use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    let v = [1.0; 2];
    tensor! { #[order(j)] #[order(i)] let c[i] = a[i,j] * v[j]; }
    println!("{c:?}");
}
