//! Statements that only a run can refuse.

use einsmith::symmetry::{BlockTensor, Leg, LegVector, U1};
use einsmith::{Error, tensor, try_tensor};
use expect_test::{Expect, expect};

type Matrix = BlockTensor<f64, U1, 2>;

fn leg(sectors: &[(i32, usize)]) -> Leg<U1> {
    Leg::new(sectors.iter().map(|&(charge, extent)| (U1(charge), extent)))
}

fn ket() -> Leg<U1> {
    leg(&[(0, 2), (1, 3)])
}

fn matrix(rows: Leg<U1>, columns: Leg<U1>, total: i32) -> Matrix {
    BlockTensor::from_fn([rows, columns], U1(total), |[i, j]| (i + 2 * j + 1) as f64)
}

fn square(total: i32) -> Matrix {
    matrix(ket(), ket().dual(), total)
}

fn refusal<V>(result: Result<V, Error>) -> String {
    result.err().expect("it is refused").to_string()
}

#[track_caller]
fn assert_refusals(refusals: impl IntoIterator<Item = String>, expected: Expect) {
    expected.assert_eq(&String::from_iter(refusals.into_iter().map(|refusal| refusal + "\n")));
}

#[test]
fn summed_legs_need_equal_sectors_and_opposite_arrows() {
    let a = square(0);
    let rows = [
        leg(&[(0, 2), (2, 3)]),
        leg(&[(0, 3), (1, 2)]),
        leg(&[(0, 2), (1, 4)]),
        leg(&[(1, 3), (0, 2)]),
        leg(&[(0, 2)]),
        leg(&[(0, 2), (1, 3), (2, 0)]),
        ket().dual(),
    ];
    let product = |b: Matrix| refusal(try_tensor!([i,j] = a[i,k] * b[k,j]));
    assert_refusals(
        rows.map(|rows| product(matrix(rows, ket().dual(), 0))),
        expect![[r#"
        label `k` has sector 1 of charge U1(1) and extent 3 in `a` (axis 1), but has sector 1 of charge U1(2) and extent 3 in `b` (axis 0)
        label `k` has sector 0 of charge U1(0) and extent 2 in `a` (axis 1), but has sector 0 of charge U1(0) and extent 3 in `b` (axis 0)
        label `k` has sector 1 of charge U1(1) and extent 3 in `a` (axis 1), but has sector 1 of charge U1(1) and extent 4 in `b` (axis 0)
        label `k` has sector 0 of charge U1(0) and extent 2 in `a` (axis 1), but has sector 0 of charge U1(1) and extent 3 in `b` (axis 0)
        label `k` has sector 1 of charge U1(1) and extent 3 in `a` (axis 1), but has no sector 1 in `b` (axis 0)
        label `k` has no sector 2 in `a` (axis 1), but has sector 2 of charge U1(2) and extent 0 in `b` (axis 0)
        label `k` is a bra in both `a` (axis 1) and `b` (axis 0), but summed legs need opposite arrows
    "#]],
    );

    let (kets, v) = (matrix(ket(), ket(), 1), LegVector::from_fn(&leg(&[(0, 5)]), |_| 1.0));
    let refusals = [
        refusal(try_tensor!([i,j] = a[i,k] * conj(a[k,j]))),
        refusal(try_tensor!(kets[i,i])),
        refusal(try_tensor!([i,l] = a[i,j] * a[j,k] * kets[l,m] * kets[k,m])),
        refusal(try_tensor!(a[..] * a[..])),
        refusal(try_tensor!([i,j] = v[i] * a[i,j])),
        refusal(try_tensor!([i,j] = a[i,j] / v[j].sqrt())),
    ];
    assert_refusals(
        refusals,
        expect![[r#"
        label `k` is a bra in both `a` (axis 1) and `conj(a)` (axis 0), but summed legs need opposite arrows
        label `i` is a ket in both `kets` (axis 0) and `kets` (axis 1), but summed legs need opposite arrows
        label `m` is a ket in both `kets` (axis 1) and `kets` (axis 1), but summed legs need opposite arrows
        label `..` is a ket in both `a` and `a`, but summed legs need opposite arrows
        label `i` has sector 0 of charge U1(0) and extent 5 in `v` (axis 0), but has sector 0 of charge U1(0) and extent 2 in `a` (axis 0)
        label `j` has sector 0 of charge U1(0) and extent 5 in `v` (axis 0), but has sector 0 of charge U1(0) and extent 2 in `a` (axis 1)
    "#]],
    );
}

#[test]
fn terms_need_equal_legs_and_totals() {
    let (a, raising, other) = (square(0), square(1), matrix(ket(), leg(&[(0, 2), (2, 3)]).dual(), 0));
    let v = LegVector::from_fn(&ket(), |_| 1.0);
    let refusals = [
        refusal(try_tensor!([i,j] = a[i,j] + other[i,j])),
        refusal(try_tensor!([i,j] = a[i,j] + a[j,i])),
        refusal(try_tensor!([i,j] = a[i,j] - conj(a[i,j]))),
        refusal(try_tensor!([i,j] = a[i,j] + raising[i,j])),
        refusal(try_tensor!([i,j] = raising[i,j] + conj(raising[j,i]))),
        refusal(try_tensor!([i,j] = a[i,k] * raising[k,j] + a[i,j])),
        refusal(try_tensor!([i,j] = a[i,k] * (a[k,j] + other[k,j]))),
        refusal(try_tensor!([i,j] = v[i] * a[i,j] + raising[i,j])),
        refusal(try_tensor!([..] = a[..] + other[..])),
        refusal(try_tensor!([..] = a[..] + raising[..])),
    ];
    assert_refusals(
        refusals,
        expect![[r#"
            label `j` has sector 1 of charge U1(1) and extent 3 in `a` (axis 1), but has sector 1 of charge U1(2) and extent 3 in `other` (axis 1)
            label `i` is a ket in `a` (axis 0), but is a bra in `a` (axis 1)
            label `i` is a ket in `a` (axis 0), but is a bra in `conj(a)` (axis 0)
            the total charge is U1(0) in `a`, but U1(1) in `raising`
            the total charge is U1(1) in `raising`, but U1(-1) in `conj(raising)`
            the total charge is U1(1) in `a * raising`, but U1(0) in `a`
            label `j` has sector 1 of charge U1(1) and extent 3 in `a` (axis 1), but has sector 1 of charge U1(2) and extent 3 in `other` (axis 1)
            the total charge is U1(0) in `a`, but U1(1) in `raising`
            label `..` has sector 1 of charge U1(1) and extent 3 at part 1 in `a`, but has sector 1 of charge U1(2) and extent 3 at part 1 in `other`
            the total charge is U1(0) in `a`, but U1(1) in `raising`
        "#]],
    );
}

#[test]
fn a_refused_statement_leaves_its_destination_alone() {
    let (a, raising, other) = (square(0), square(1), matrix(ket(), leg(&[(0, 2), (2, 3)]).dual(), 0));
    let (v, mut number) = (LegVector::from_fn(&leg(&[(0, 5)]), |_| 2.0), 7.0);
    let mut c = Matrix::zeros([ket(), ket().dual()], U1(0));
    c.block_mut([1, 1]).unwrap().fill(3.0);
    let before = format!("{c:?}");
    let refusals = [
        refusal(try_tensor!(c[i,j] = other[i,j])),
        refusal(try_tensor!(c[i,j] = a[j,i])),
        refusal(try_tensor!(c[i,j] = raising[i,j])),
        refusal(try_tensor!(c[i,j] += a[i,k] * raising[k,j])),
        refusal(try_tensor!(c[i,j] = a[i,k] * a[k,j] + a[i,k] * a[j,k])),
        refusal(try_tensor!(c[i,j] = 2 * c[i,j] + a[i,k] * other[k,j])),
        refusal(try_tensor!(c[i,j] = c[i,k] * raising[k,j])),
        refusal(try_tensor!(c[i,j] = 2 * c[i,j] + raising[i,j])),
        refusal(try_tensor!(c[..] -= raising[..])),
        refusal(try_tensor!(c[i,j] /= v[j])),
        refusal(try_tensor!(number = a[i,i] + a[i,j] * a[i,j])),
    ];
    assert_refusals(
        refusals,
        expect![[r#"
            label `j` has sector 1 of charge U1(1) and extent 3 in `c`, but has sector 1 of charge U1(2) and extent 3 in `other` (axis 1)
            label `i` is a ket in `c`, but is a bra in `a` (axis 1)
            the total charge is U1(0) in `c`, but U1(1) in `raising`
            the total charge is U1(0) in `c`, but U1(1) in `a * raising`
            label `k` is a bra in both `a` (axis 1) and `a` (axis 1), but summed legs need opposite arrows
            label `j` has sector 1 of charge U1(1) and extent 3 in `c`, but has sector 1 of charge U1(2) and extent 3 in `other` (axis 1)
            the total charge is U1(0) in `c`, but U1(1) in `c * raising`
            the total charge is U1(0) in `c`, but U1(1) in `raising`
            the total charge is U1(0) in `c`, but U1(1) in `raising`
            label `j` has sector 0 of charge U1(0) and extent 5 in `v` (axis 0), but has sector 0 of charge U1(0) and extent 2 in `c` (axis 1)
            label `i` is a ket in both `a` (axis 0) and `a` (axis 0), but summed legs need opposite arrows
        "#]],
    );
    assert_eq!((format!("{c:?}"), number), (before, 7.0));
}

#[test]
fn what_would_break_the_symmetry() {
    let (a, mut c, mut v) = (square(0), square(0), LegVector::from_fn(&ket(), |_| 1.0));
    let x = BlockTensor::<f64, _, 1>::from_fn([ket()], U1(1), |_| 1.0);
    let refusals = [
        refusal(try_tensor!([i] = sum[j](a[i,j]))),
        refusal(try_tensor!(sum[i,j](a[i,j]))),
        refusal(try_tensor!([i] = a[i,j] * v[j])),
        refusal(try_tensor!(sum[k](conj(x[k]) * x[k] * x[k]))),
        refusal(try_tensor!([i,j] = a[i,j] + 1)),
        refusal(try_tensor!([i,j] = a[i,j] + x[i])),
        refusal(try_tensor!([i,j] = a[i,j] + v[i])),
        refusal(try_tensor!([i,j] = a[i,j] * v[i] + v[j].sqrt())),
        refusal(try_tensor!([i, j] = x[i] * v[j])),
        refusal(try_tensor!([i,j] = a[i,j] * (#i as f64))),
        refusal(try_tensor!([i,j] = a[i,j] - #delta[i,j])),
        refusal(try_tensor!(c[i,j] = #delta[i,j])),
        refusal(try_tensor!(c[i,j] = 1)),
        refusal(try_tensor!(c[i,j] += v[i])),
        refusal(try_tensor!(c[i,i] += 1)),
        refusal(try_tensor!(v[i] = x[i])),
        refusal(try_tensor!([i,s,j] = a[(i,s),j])),
    ];
    assert_refusals(
        refusals,
        expect![[r#"
            label `j` is summed over the one leg of `a` (axis 1), which breaks the symmetry
            label `i` is summed over the one leg of `a` (axis 0), which breaks the symmetry
            label `j` is summed over the one leg of `a` (axis 1), which breaks the symmetry
            label `k` joins `conj(x)` (axis 0), `x` (axis 0) and `x` (axis 0), which breaks the symmetry: a label joins two legs
            a term lacks the label `i`, and a broadcast breaks the symmetry
            the term of `x` lacks the label `j`, and a broadcast breaks the symmetry
            a term lacks the label `j`, and a broadcast breaks the symmetry
            label `i` stands on a leg of `a` (axis 0), but on none elsewhere, which breaks the symmetry
            label `j` of the result breaks the symmetry: it must stand on exactly one leg, besides vectors
            a `#` name on label `i` breaks the symmetry, unless its formula has a vector along that label
            label `i` stands on a leg of `a` (axis 0), but on none elsewhere, which breaks the symmetry
            a `#` name on label `i` breaks the symmetry, unless its formula has a vector along that label
            a term lacks the label `i`, and a broadcast breaks the symmetry
            the term of `v` lacks the label `j`, and a broadcast breaks the symmetry
            label `i` stands twice on `c`, but a symmetric tensor is written whole
            label `i` stands on a leg of `x` (axis 0), but on none elsewhere, which breaks the symmetry
            `a` (axis 0) cannot be split, for it was not made as a group
        "#]],
    );
    assert_eq!((c.to_dense(), &*v), (a.to_dense(), &[1.0; 5][..]));
}

#[test]
fn matrix_functions_need_a_map_from_a_space_to_itself() {
    let (raising, kets, other) = (square(1), matrix(ket(), ket(), 0), matrix(ket(), leg(&[(0, 2), (2, 3)]).dual(), 0));
    let refusals = [
        refusal(try_tensor!([i,j] = expm[i; j](raising[i,j]))),
        refusal(try_tensor!([i,j] = inv[i; j](kets[i,j]))),
        refusal(try_tensor!(det[i; j](other[i,j]))),
        refusal(try_tensor!(([k], [i,k]) = eigh[i; j](other[i,j]))),
    ];
    assert_refusals(
        refusals,
        expect![[r#"
        `expm` needs a total charge of zero, but that of `raising` is U1(1)
        `inv` needs dual rows and columns, but in `kets` label `i` is a ket, and label `j` is a ket
        `det` needs dual rows and columns, but in `other` label `i` has sector 1 of charge U1(1) and extent 3, and label `j` has sector 1 of charge U1(2) and extent 3
        `eigh` needs dual rows and columns, but in `other` label `i` has sector 1 of charge U1(1) and extent 3, and label `j` has sector 1 of charge U1(2) and extent 3
    "#]],
    );
}

#[test]
#[should_panic = "label `k` is a bra in both `a` (axis 1) and `a` (axis 1)"]
fn tensor_panics_with_the_same_message() {
    let a = square(0);
    tensor! { let _c[i,j] = a[i,k] * a[j,k]; }
}
