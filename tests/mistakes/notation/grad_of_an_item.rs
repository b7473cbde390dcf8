use einsmith::grad;

fn main() {
    let m = vec![[1.0; 2]; 3];
    grad!(m[0][i] * m[0][i]; m);
}
