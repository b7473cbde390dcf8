//! Groups of labels, which remember their parts.

use crate::check::check;
use crate::dense::check_as_dense;
use crate::draw::{draws, operands};
use einsmith::symmetry::{BlockTensor, Leg, U1};
use einsmith::tensor;

#[test]
fn a_group_has_the_dense_index_of_the_same_group_on_arrays() {
    check_as_dense!(t: real(aSb) => [(a,s),b] = t[a,s,b]);
    check_as_dense!(t: complex(aSbC) => [(c,a,b),s] = conj(t[a,s,b,c]));
    check_as_dense!(t: real(aSbC) => let g[(a,s),(b,c)] = t[a,s,b,c]; [(n,m)] = g[m,n]);
}

#[test]
fn a_group_is_split_again() {
    check!(t: real(aSb) => let g[b,(s,a)] = t[a,s,b]; [a,s,b] = g[b,(s,a)]);
    check!(t: complex(aSbC) => let g[(a,s),(b,c)] = t[a,s,b,c]; let h[n,m] = conj(g[m,n]); [c,b,m] = h[(b,c),m]);
    check!(t: real(aSb), u: real(sC) => let g[(a,s),b] = t[a,s,b]; [(c,a),b] = g[(a,s),b] * u[s,c]);
    check!(t: real(aSbC)
        => let g[(a,s),(b,c)] = t[a,s,b,c]; let h[(n,m)] = g[m,n]; let f[m,n] = h[(n,m)]; [c,b,s,a] = f[(a,s),(b,c)]);
}

#[test]
fn a_vector_may_stand_on_a_part() {
    check!(t: real(aSb), v: vector(a) => let g[(a,s),b] = t[a,s,b]; [a,s,b] = v[a] * g[(a,s),b]);
    check!(t: real(aS), x: real(s), v: vector(a) => let g[(a,s)] = t[a,s]; [a] = g[(a,s)] * x[s] / v[a]);
}

#[test]
fn summing_a_group_is_summing_its_parts() {
    check!(t: real(aSb), u: real(AsC) => let g[(a,s),b] = t[a,s,b]; let h[c,(a,s)] = u[a,s,c]; [b,c] = g[m,b] * h[c,m]);
    check!(t: complex(asB) => let g[(a,s),b] = t[a,s,b]; [b,c] = conj(g[m,b]) * g[m,c]);
    check!(t: real(aSbAs) => let g[(a,s),b,(c,r)] = t[a,s,b,c,r]; [b] = g[m,b,m]);
    check!(t: real(aSb), u: real(baS) => let g[(a,s),b] = t[a,s,b]; [b,a,s] = g[(a,s),b] - 2 * u[b,a,s]);
}

#[test]
fn a_group_on_an_existing_destination() {
    for mut draw in draws(12) {
        operands!(draw; t: real(aSb), u: real(bSa));
        tensor! {
            let mut g[(a,s),b] = t[a,s,b];
            g[(a,s),b] -= u[b,s,a];
            g[(a,s),b] *= 2;
            let expected[(a,s),b] = 2 * t[a,s,b] - 2 * u[b,s,a];
        }
        assert_eq!(g.legs(), expected.legs());
        crate::dense::assert_close(&g, &expected);
    }
}

#[test]
fn a_group_is_a_leg_like_any_other() {
    let (first, second) = (Leg::new([(U1(1), 2), (U1(0), 1)]), Leg::new([(U1(0), 3), (U1(2), 1)]));
    let t = BlockTensor::from_fn([first.clone(), second.dual(), first.dual()], U1(0), |[a, s, b]| {
        (a + 3 * s + 12 * b + 1) as f64
    });
    let g = tensor!([(a,s),b] = t[a,s,b]);
    let group = &g.legs()[0];
    assert_eq!((group.is_ket(), group.extent()), (true, 12));
    assert_eq!(group.sectors(), [(U1(1), 6), (U1(-1), 2), (U1(0), 3), (U1(-2), 1)]);
    assert_eq!(g.block([0, 0]).unwrap().dim(), (6, 2));

    let dense = g.to_dense();
    let again = BlockTensor::from_fn(g.legs().clone(), U1(0), |index| dense[index]);
    let converted = BlockTensor::from_dense(g.legs().clone(), U1(0), &dense).unwrap();
    assert_eq!(tensor!([a,s,b] = again[(a,s),b] + converted[(a,s),b]).to_dense(), t.to_dense() * 2.0);
}
