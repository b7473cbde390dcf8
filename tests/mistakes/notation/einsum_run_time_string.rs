use einsmith::einsum;

fn main() {
    let (a, v) = ([[1.0_f64; 2]; 2], [1.0_f64; 2]);
    let spec = "ij,j";
    let _ = einsum!(spec, a, v);
}
