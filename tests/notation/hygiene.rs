//! Expansions live in users' macros, beside users' names, and under users' lints.
#![forbid(unsafe_code)]

use einsmith::tensor;

#[test]
fn a_macro_may_pass_operands_labels_scalars_and_types() {
    macro_rules! apply {
        ($name:ident: $type:ty = $matrix:expr, $vector:expr, $scale:expr, $literal:literal, $open:tt, $summed:ident) => {
            tensor! { let $name[$open]: $type = $scale * $matrix[$open,$summed] * $vector[$summed] / $literal; }
        };
    }
    let (a, list, x) = (ndarray::array![[1.0, 2.0], [3.0, 4.0]], [[0.0; 2], [1.0, 10.0]], 1.0);
    apply!(c: Vec<f64> = &a + &a, list[1], x + 1.0, -4, 7, k);
    assert_eq!(c, [-21.0, -43.0]);
}

#[test]
fn a_macro_may_pass_attributes_and_repeat_factors() {
    macro_rules! chain {
        (#[$attribute:meta] $first:literal $($matrix:ident[$from:literal $to:literal])* $last:literal) => {
            tensor!(#[$attribute] [1, 0][$first] $(* $matrix[$from,$to])* * [0, 1][$last])
        };
    }
    let shear = [[1, 1], [0, 1]];
    assert_eq!(chain!(#[serial] 1 shear[1 2] shear[2 3] shear[3 4] 4), 3);
}

#[test]
fn a_macro_may_pass_the_destination_to_both_sides() {
    macro_rules! transpose {
        ($matrix:expr) => {
            tensor! { $matrix[i,j] = $matrix[j,i]; }
        };
    }
    let mut pair = ([[1, 2], [3, 4]], [[[5, 6], [7, 8]]]);
    transpose!(pair.0);
    transpose!(pair.1[0]);
    assert_eq!(pair, ([[1, 3], [2, 4]], [[[5, 7], [6, 8]]]));
}

#[test]
fn variables_of_one_spelling_from_a_macro_and_its_caller_stay_apart() {
    macro_rules! add_to_own {
        ($other:ident, $place:ident) => {{
            let (mut c, n) = ([[1, 2], [3, 4]], 0);
            tensor! {
                c[i,j] = c[i,j] + $other[i,j];
                c[n][j] += c[$place][j];
                c[{n},j] += c[{$place},j];
            }
            c
        }};
    }
    let (c, n) = ([[10, 20], [30, 40]], 1);
    assert_eq!(add_to_own!(c, n), [[77, 110], [33, 44]]);
}

#[test]
fn labels_of_one_spelling_from_a_macro_and_its_caller_are_one() {
    macro_rules! dot {
        ($v:ident, $label:ident) => {
            tensor!($v[i] * $v[$label])
        };
    }
    let v = [1, 2];
    assert_eq!(dot!(v, i), 5);
}

/// Every statement shape that expands differently.
macro_rules! every_shape {
    () => {{
        let (m, mut c, x) = ([[1, 2], [3, 4]], [[[0; 2]; 2]; 2], 2);
        let n = 0;
        ::einsmith::tensor! {
            #![workspace(&mut ::einsmith::Workspace::new())]
            let mut d[i,l] = x * m[i,j] * m[j,k] * m[k,l] / 2;
            d[i,j] = d[j,i] - (m[i,k] + conj(m[k,i])) / x * m[k,j];
            d[i,j] = 2 * d[i,j];
            c[n + 1][i,j] = c[n][j,i] + d[i,j] + 1;
            let e[b,i]: [[_; 2]; 2] = c[b,i,j] * c[b,j,k] * m[k,{n}];
        }
        ::einsmith::try_tensor!(sum[b,i](e[b,i])).unwrap()
    }};
}

#[no_implicit_prelude]
mod without_the_prelude {
    pub fn run() -> i32 {
        every_shape!()
    }
}

#[allow(dead_code, non_camel_case_types)]
mod among_names_like_ours {
    macro_rules! names {
        ($($function:ident)*; $($type:ident)*; $($constant:ident)*) => {
            $(fn $function() {})*
            $(struct $type;)*
            $(const $constant: () = ();)*
        };
    }

    names! {
        gemm permute trace update operand destination label overwrite accumulate zeros blocks integer over value result;
        One Plain Conj Groups Rank Orders Candidates Error Result Ok Err Option Some usize;
        POSITION LITERALS STEPS
    }

    mod core {}
    mod einsmith {}

    pub fn run() -> i32 {
        every_shape!()
    }
}

#[test]
fn expansions_need_no_prelude_and_see_past_names_like_their_own() {
    let expected = every_shape!();
    assert_ne!(expected, 0);
    assert_eq!([without_the_prelude::run(), among_names_like_ours::run()], [expected; 2]);
}

#[test]
fn variables_and_functions_named_like_an_expansions_own_are_the_users() {
    fn gemm() -> [i32; 2] {
        [1, 2]
    }
    let (op_out, result, element, cx, ix_i, label, one) = ([3, 4], [5, 6], 2, 1, [7, 8], [1, 1], 3);
    let mut out = [0; 2];
    tensor! {
        let value[i] = gemm()[i] * label[i] + element * op_out[i] + result[{cx}] + ix_i[i] * one;
        out[i] = value[i];
    }
    assert_eq!(out, [34, 40]);
}

/// Lints look only at tokens that the user wrote, so these statements stand outside any macro.
#[deny(
    warnings,
    unused,
    unused_qualifications,
    unused_results,
    let_underscore_drop,
    trivial_casts,
    trivial_numeric_casts,
    clippy::all,
    clippy::pedantic,
    clippy::nursery,
    clippy::arithmetic_side_effects,
    clippy::indexing_slicing,
    clippy::shadow_unrelated,
    clippy::shadow_reuse,
    clippy::shadow_same,
    clippy::unwrap_used
)]
mod under_strict_lints {
    use einsmith::{Error, Workspace, explain, tensor, try_tensor};

    #[expect(clippy::trivially_copy_pass_by_ref, reason = "a scalar may be a reference")]
    fn run(mat: &[[i32; 2]; 2], list: &mut [[[i32; 2]; 2]], scale: &i32, space: &mut Workspace) -> Result<i32, Error> {
        let (first, second) = (&mut [[0; 2]; 2], 1);
        tensor! {
            #![workspace(space)]
            let mut own[Left,l] = scale * mat[Left,j] * mat[j,k] * (mat)[k,l] / {2};
            own[i,j] = own[j,i] - (mat[i,k] + conj(mat[k,i])) / *scale * {mat}[k,j];
            own[i,j] = own[i,j];
            #[serial]
            first[i,{second}] -= 1 * own[i,i] + 0;
            list[b,i,l] += list[..][b,i,j] * first[j,k] * mat[k,l];
            let unread[b]: Vec<_> = list[b,i,j] * list[b,j,k] * mat[k,i];
        }
        try_tensor!(first[i,j] = mat[j,i])?;
        assert!(explain!([i,j] = first[i,k] * mat[k,j]).multiplications() > 0.0);
        try_tensor!(sum[b](unread[b]) * tensor!(mat[i,i]))
    }

    #[test]
    fn expansions_raise_none() {
        assert_eq!(run(&[[1, 0], [0, 1]], &mut [[[1, 0], [0, 1]]], &2, &mut Workspace::new()), Ok(4));
    }
}
