//! `explain!` and `try_tensor!` on every form, and formulas on fixed extents.

use crate::support::{assert_near, real};
use einsmith::{Workspace, explain, tensor, try_tensor};
use ndarray::Array2;

/// Runs a statement through `try_tensor!`, and gives the first word of each of its steps.
macro_rules! steps {
    ($($statement:tt)*) => {{
        let plan = explain!($($statement)*).to_string();
        assert!(try_tensor!($($statement)*).is_ok());
        let rows = plan.lines().skip(1).take_while(|row| row.contains("<-"));
        rows.map(|row| row.split(' ').next().unwrap()).collect::<Vec<_>>().join(" ")
    }};
}

#[test]
fn each_form_has_its_steps() {
    let (a, v, f, at, mut c) = (real((40, 40)), real(40), real((40, 3, 3)), [3u8; 40], real((40, 40)));
    assert_eq!(steps!([i,j] = exp(a[i,j]) + a[j,i] - v[j]), "map");
    assert_eq!(steps!([i,j] = exp(v[i]) * a[i,j]), "map map");
    assert_eq!(steps!([i,j] = f64::floor(a[i,k] * a[k,j]) as i32), "gemm map");
    assert_eq!(steps!([i,j] = exp(v[i]) * a[i,k] * a[k,j]), "gemm map map");
    assert_eq!(steps!([i] = argmax[j](a[i,j] * v[j])), "argmax map");
    assert_eq!(steps!([n,i,j] = inv[i; j](f[n,i,j])), "inv");
    assert_eq!(steps!([n] = det[i; j](2 * f[n,i,j])), "map det");
    assert_eq!(steps!([i,j] = a[at[i], k] * a[k,j]), "map gemm");
    assert_eq!(steps!(c[at[i], j] += a[i,j]), "map");
    assert_eq!(steps!(#[interior] c[i,j] = a[i-1,j] + a[i+1,wrap(j+1)]), "map");
    assert_eq!(steps!(c[..] *= c[..] + a[..]), "map");
    assert_eq!(steps!(c[i,j] /= 2 + c.t()[i,j]), "zeros map map");
    assert_eq!(steps!([(i,j)] = a[i in 1.., j]), "permute");
    assert_eq!(
        steps!(
            #[workspace(&mut Workspace::new())]
            sum[..](abs(a[..]))
        ),
        "sum"
    );
}

#[test]
fn the_route_is_the_one_that_runs() {
    let (small, large, at) = (real(5), real(5000), vec![0u8; 5000]);
    assert!(explain!([i] = small[i] + small[i]).to_string().contains("inlined"));
    assert!(explain!([i] = large[i] + large[i]).to_string().contains("fused tiles"));
    assert!(explain!([i] = large[i] + large[at[i]]).to_string().contains("inlined"));
}

#[test]
fn a_batch_of_fixed_items_runs_item_by_item() {
    let values = real((700, 3, 3));
    let (strain, mut stress) = (tensor!([n,i,j]: Vec<[[f64; 3]; 3]> = values[n,i,j]), vec![[[0.0; 3]; 3]; 700]);
    tensor! { stress[n,i,j] = 2 * #delta[i,j] * strain[n,k,k] + strain[n,i,k] * strain[n,k,j] / det[k; l](strain[n,k,l] + 3 * #delta[k,l]) + #n as f64; }
    for (n, (stress, matrix)) in stress.iter().zip(values.outer_iter()).enumerate() {
        let shifted = &matrix + Array2::<f64>::eye(3) * 3.0;
        let volume = tensor!(#epsilon[i,j,k] * shifted[{0},i] * shifted[{1},j] * shifted[{2},k]);
        let expected = Array2::<f64>::eye(3) * 2.0 * matrix.diag().sum() + matrix.dot(&matrix) / volume + n as f64;
        stress.as_flattened().iter().zip(&expected).for_each(|(&got, &expected)| assert_near(got, expected));
    }
}
