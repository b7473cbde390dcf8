use einsmith::grad;

fn main() {
    let (v, w) = ([1.0; 2], [[1.0; 2]; 3]);
    grad!(for q in 0..3 { v[i] * w[{q},i] }; v);
}
