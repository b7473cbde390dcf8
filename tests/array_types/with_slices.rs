use crate::{a, ab, b};
use einsmith::{Shaped, ShapedMut, tensor};

#[test]
fn both_orders_mix() {
    let c_buffer: Vec<f64> = (0..6).map(|at| a(at / 3, at % 3)).collect();
    let fortran_buffer: Vec<f64> = (0..12).map(|at| b(at % 3, at / 3)).collect();
    let left = Shaped::row_major(&c_buffer, [2, 3]).unwrap();
    let right = Shaped::column_major(&fortran_buffer, [3, 4]).unwrap();

    let mut buffer = [f64::NAN; 8];
    let mut rows = ShapedMut::row_major(&mut buffer, [2, 4]).unwrap();
    tensor! { rows[i,j] = left[i,k] * right[k,j]; }
    assert_eq!(buffer, std::array::from_fn(|at| ab(at / 4, at % 4, 3)));

    tensor! { ShapedMut::column_major(&mut buffer, [2, 4]).unwrap()[i,j] = left[i,k] * right[k,j]; }
    assert_eq!(buffer, std::array::from_fn(|at| ab(at % 2, at / 2, 3)));
}

#[test]
fn higher_ranks_and_rank_zero() {
    let counting: Vec<i32> = (0..24).collect();
    let fortran = Shaped::column_major(&counting, [2, 3, 4]).unwrap();
    let nested = tensor!([k,j,i]: [[[_; 2]; 3]; 4] = fortran[i,j,k]);
    assert_eq!(nested.as_flattened().as_flattened(), counting);
    let c = Shaped::row_major(&counting, [4, 3, 2]).unwrap();
    assert_eq!(tensor!([i,j,k]: [[[_; 2]; 3]; 4] = c[i,j,k]), nested);
    let number = Shaped::row_major(&[7], []).unwrap();
    assert_eq!(tensor!(number[] * number[]), 49);
}

#[test]
fn an_empty_slice_sums_to_zero() {
    let empty = Shaped::<f64, 2>::row_major(&[], [3, 0]).unwrap();
    assert_eq!(tensor!([i]: Vec<_> = sum[j](empty[i,j])), [0.0; 3]);
}

#[test]
fn a_shape_must_fill_its_slice() {
    let refusal = |length, extents| Shaped::<u8, 3>::row_major(&vec![0; length], extents).unwrap_err().to_string();
    assert_eq!(refusal(23, [2, 3, 4]), "the extents multiply to 24, but the slice has length 23");
    assert_eq!(refusal(25, [2, 3, 4]), "the extents multiply to 24, but the slice has length 25");
    assert_eq!(refusal(1, [2, 0, 4]), "the extents multiply to 0, but the slice has length 1");
    let wraps_to_zero = [1 << (usize::BITS - 1), 2, 1];
    for extents in [wraps_to_zero, [usize::MAX, 0, 1]] {
        assert_eq!(refusal(0, extents), "the product of an array's non-zero extents must fit `isize`");
    }
    assert!(ShapedMut::column_major(&mut [0.0; 5], [2, 3]).is_err());
}
