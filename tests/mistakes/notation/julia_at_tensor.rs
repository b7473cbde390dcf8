use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    tensor! { @tensor c[i,j] := a[j,i]; }
    println!("{c:?}");
}
