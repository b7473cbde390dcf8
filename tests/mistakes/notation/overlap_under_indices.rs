use einsmith::tensor;

fn main() {
    let mut c = [[0.0; 2]; 2];
    tensor! { c[i+1,j] = c.map(|row| row)[i,j]; }
}
