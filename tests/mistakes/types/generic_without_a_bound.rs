use einsmith::tensor;
use ndarray::Array2;

fn square<T: Copy>(a: &Array2<T>) -> Array2<T> {
    tensor!([i,j] = a[i,k] * a[k,j])
}

fn main() {
    square(&Array2::<f64>::eye(2));
}
