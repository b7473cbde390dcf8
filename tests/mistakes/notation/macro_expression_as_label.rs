use einsmith::tensor;

fn main() {
    let a = [[1.0; 2]; 2];
    macro_rules! row {
        ($matrix:expr, $row:expr) => {
            tensor!([j] = $matrix[$row, j])
        };
    }
    let n = 1;
    let _: [f64; 2] = row!(a, n);
}
