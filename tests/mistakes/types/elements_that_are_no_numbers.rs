use einsmith::tensor;
use ndarray::Array2;

#[derive(Clone, Copy)]
struct Half(u16);

fn main() {
    let (a, mut c) = (Array2::from_elem((2, 2), Half(0)), Array2::from_elem((2, 2), Half(0)));
    tensor! { c[i,j] = a[j,i]; }
    let v = vec![Half(0); 2];
    tensor!(sum[i](v[i]));
}
