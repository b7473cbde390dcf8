//! Affine indices, edges, ranges, gathers, groups and `[..]`.

use crate::support::{assert_each, assert_near, complex, real, sum};
use einsmith::{explain, tensor, try_tensor};
use ndarray::{Array1, Array2, Array3, IxDyn, array};

#[test]
fn an_affine_index_is_a_view() {
    let (x, w, last, stride) = (real((3, 12, 15)), real((4, 3, 2, 5)), 14, 3usize);
    let y = tensor!([o,i,j] = w[o,c,p,q] * x[c, i+p, 2*j + q]);
    assert_each(&y, &[4, 11, 6], |(o, i, j)| {
        sum(3, |c| sum(2, |p| sum(5, |q| w[[o, c, p, q]] * x[[c, i + p, 2 * j + q]])))
    });
    assert!(
        explain!([o,i,j] = w[o,c,p,q] * x[c, i+p, 2*j + q]).to_string().lines().nth(1).unwrap().starts_with("gemm")
    );
    assert_each(&tensor!([j] = x[{0},{1},{last} - {stride}*j]), &[5], |j| x[[0, 1, 14 - 3 * j]]);
    let (v, mut c) = ([1, 4, 9, 16], [0; 7]);
    assert_eq!(tensor!([i] = v[i + 1] - v[i + 0]), array![3, 5, 7]);
    tensor! { c[2*i] = v[i]; c[i+k] += v[i] * v[k]; }
    assert_eq!(c, [2, 8, 38, 104, 218, 288, 272]);
    assert_eq!(tensor!([i]: [i32; 2] = v[i+1]), [4, 9]);
    assert_eq!(
        tensor!(
            #[extent(k = 2)]
            [i] = sum[k](v[2 * (i + 0) + k])
        ),
        array![5, 25]
    );
}

#[test]
fn an_index_out_of_bounds_is_an_error_before_anything_is_written() {
    let (v, at, mut c, zero) = ([1, 4, 9], [0i8, -1, 2], [7; 3], 0);
    let errors = [
        try_tensor!(c[i] = v[i] + v[i + 1]),
        try_tensor!(c[i] = v[i - 1]),
        try_tensor!(c[i] = v[at[i]]),
        try_tensor!(c[v[i]] += v[i]),
        try_tensor!(c[i] = v[i in 1..4]),
        try_tensor!(c[{ zero } * i] = v[i]),
        try_tensor!(c[i] = v[{ i64::MAX } * i]),
        try_tensor!(
            #[extent(k = 2)]
            c[(i, k)] = 1
        ),
        try_tensor!(
            #[extent(i = 4)]
            c[wrap(i)] = 1
        ),
    ];
    let expected = [
        "index 3 is out of bounds in `v` (axis 0), whose extent is 3",
        "index -1 is out of bounds in `v` (axis 0), whose extent is 3",
        "index -1 is out of bounds in `v` (axis 0), whose extent is 3",
        "index 4 is out of bounds in `c` (axis 0), whose extent is 3",
        "the range 1..4 is out of bounds in `v` (axis 0), whose extent is 3",
        "the left side names one element of `c` twice (axis 0): add to it with `+=`",
        "an index into `v` (axis 0) overflows `isize`",
        "`c` (axis 0) has extent 3, which the other labels of its group, with 2 positions, do not divide",
        "the left side names one element of `c` twice (axis 0): add to it with `+=`",
    ];
    assert_eq!((errors.map(|error| error.unwrap_err().to_string()), c), (expected.map(String::from), [7; 3]));
}

#[test]
fn edges_wrap_or_are_padded() {
    for (p, q, shift) in [(1, 1, 0), (3, 4, -9), (19, 70, 5), (300, 2, -1), (2, 20_000, 17_000)] {
        let u = real((p, q));
        let wrapped = |i: isize, j: isize| u[[i.rem_euclid(p as isize) as usize, j.rem_euclid(q as isize) as usize]];
        let padded = |i: isize, j: isize| u.get((i as usize, j as usize)).copied().unwrap_or(0.0);
        let got = tensor!([i,j] = u[wrap(i-1), j] + u[wrap(i+1), wrap({shift} - 2*j)] - u[pad(i+1), pad(j + {shift})] + u[i, pad(j - i)]);
        assert_each(&got, &[p, q], |(i, j)| {
            let (i, j) = (i as isize, j as isize);
            wrapped(i - 1, j) + wrapped(i + 1, shift - 2 * j) - padded(i + 1, j + shift) + padded(i, j - i)
        });
    }
    let (x, w) = (real((3, 900)), real((40, 3, 5)));
    assert_each(&tensor!([i,o] = w[o,c,k] * x[c, pad(i + k - 2)]), &[900, 40], |(i, o)| {
        sum(3, |c| sum(5, |k| w[[o, c, k]] * x.get((c, (i + k).wrapping_sub(2))).unwrap_or(&0.0)))
    });
    let (v, mut c) = ([1, 2, 3], [0; 3]);
    tensor! { c[wrap(i+1)] = v[i]; c[pad(i-1)] += 10 * v[i]; }
    assert_eq!((c, tensor!([i] = v[wrap(-i)])), ([23, 31, 2], [1, 3, 2]));
}

#[test]
fn the_interior_leaves_the_rest_alone() {
    for (p, q) in [(1, 5), (4, 3), (30, 41)] {
        let (u, mut lap) = (real((p, q)), Array2::from_elem((p, q), 9.0));
        let mut relaxed = u.clone();
        tensor! {
            #![interior]
            lap[x,y] = u[x-1,y] + u[x+1,y] + u[x,y-2] - 4 * u[x,y] + #y as f64;
            relaxed[x,y] = (relaxed[x,y-1] + relaxed[x,y+1]) / 2;
        }
        let inner = |x: usize, y: usize| u[[x - 1, y]] + u[[x + 1, y]] + u[[x, y - 2]] - 4.0 * u[[x, y]] + y as f64;
        assert_each(&lap, &[p, q], |(x, y)| if x > 0 && x + 1 < p && y > 1 { inner(x, y) } else { 9.0 });
        assert_each(&relaxed, &[p, q], |(x, y)| {
            if y > 0 && y + 1 < q { (u[[x, y - 1]] + u[[x, y + 1]]) / 2.0 } else { u[[x, y]] }
        });
    }
}

#[test]
fn ranges_and_groups() {
    let (g, o, mut f) = (real((7, 7)), 3, Array2::zeros((7, 7)));
    tensor! { f[a in o.., i in ..=o - 1] = g[i in ..o, k] * g[k, a in o..]; }
    assert_each(&f, &[7, 7], |(a, i)| if a >= o && i < o { g.dot(&g)[[i, a]] } else { 0.0 });
    let (t, m) = (real((4, 3, 5)), real((3, 2)));
    let flat = tensor!([(a,s), b] = t[a,s,b]);
    assert_eq!(flat, t.to_shape((12, 5)).unwrap());
    assert_each(&tensor!([a,(b,r)] = flat[(a,s), b] * m[s,r]), &[4, 10], |(a, br)| {
        sum(3, |s| t[[a, s, br / 2]] * m[[s, br % 2]])
    });
    let mut back = Array3::zeros((4, 3, 5));
    tensor! { back[a,s,b] = flat[(a,s), b]; }
    assert_eq!(back, t);
}

#[test]
fn gather_and_scatter() {
    let (x, local, w) = (real((11, 3)), real((500, 4, 3)), real((4, 6)));
    let conn = Array2::from_shape_fn((500, 4), |(e, a)| ((e * 7 + a * a) % 11) as u32);
    let node = |e, a| conn[[e, a]] as usize;
    assert_each(&tensor!([e,q,d] = x[conn[e,a], d] * w[a,q]), &[500, 6, 3], |(e, q, d)| {
        sum(4, |a| x[[node(e, a), d]] * w[[a, q]])
    });
    let (mut force, mut expected) = (x.clone(), x.clone());
    tensor! { force[conn[e,a], d] -= local[e,a,d] + force[conn[e,a], d]; }
    local.indexed_iter().for_each(|((e, a, d), value)| expected[[node(e, a), d]] -= value + x[[node(e, a), d]]);
    assert_each(&force, &[11, 3], |(n, d)| expected[[n, d]]);
    let (mut p, mut counts) = ([2usize, 0, 0], [0; 3]);
    tensor! { counts[p[i]] += 1; }
    assert_eq!((counts, tensor!([i] = counts[p[p[wrap(i + 1)]]])), ([2, 0, 1], [1, 1, 2]));
    let off_the_diagonal = [[1, 9], [9, 0]];
    assert_eq!(tensor!([i] = counts[off_the_diagonal[i,i]]), [0, 2]);
    tensor! { p[i] = p[p[i]]; }
    assert_eq!(p, [0, 2, 2]);
}

#[test]
fn dots_stand_for_all_axes() {
    for shape in [&[][..], &[5], &[3, 0, 2], &[2, 1, 7, 30], &[2; 9]] {
        let reversed: Vec<_> = shape.iter().rev().copied().collect();
        let (x, mut y) = (complex(IxDyn(&reversed)).reversed_axes(), complex(IxDyn(shape)));
        let old = y.clone();
        tensor! { y[..] += 2 * x[..]; y[..] *= 3; }
        assert_each(&y, shape, |at| (old[&at] + 2.0 * x[&at]) * 3.0);
        assert_near(tensor!(conj(x[..]) * y[..]), (x.mapv(|x| x.conj()) * &y).sum());
        assert_each(&tensor!([..] = abs(x[..] - y[..])), shape, |at| (x[&at] - y[&at]).norm());
    }
    let (nested, list) = ([[1, 2], [3, 4]], vec![1.0, 4.0]);
    assert_eq!(tensor!([..] = nested[..] * nested[..]), [[1, 4], [9, 16]]);
    assert_eq!((tensor!([..] = sqrt(list[..])), tensor!(max[..](nested[..]))), (array![1.0, 2.0], 4));
    let error = try_tensor!(list[..] * { Array1::<f64>::zeros(3) }[..]).unwrap_err().to_string();
    assert!(error.starts_with("under `[..]`, axis 0 has extent 2 in `list` but 3 in"), "{error}");
}
