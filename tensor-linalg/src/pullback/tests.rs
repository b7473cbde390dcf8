use super::*;
use crate::factors::{Cut, Factors};
use crate::plain::{Plain, for_types};
use crate::truncation::Truncation;
use einsmith_runtime::executor::resources::resources;
use einsmith_runtime::num_complex::{Complex32, Complex64};
use faer::MatRef;
use fastrand::Rng;

for_types! {
    any_loss_matches_central_differences: [f32, f64], [f64, f64], [Complex32, Complex64], [Complex64, Complex64];
    rebuilding_gives_the_weights_back_whatever_the_spectrum: [f32], [f64], [Complex32], [Complex64];
    functions_of_equal_values_match_central_differences: [f64], [Complex64];
    projectors_on_equal_values_match_central_differences: [f64], [Complex64];
    a_resolvent_stands_for_the_discarded_vectors: [f32], [f64], [Complex32], [Complex64];
    small_distinct_values_keep_their_gradients: [f64], [Complex64];
    qr_of_dependent_columns_is_right_along_changes_that_keep_the_rank: [f64], [Complex64];
    gradients_are_finite_whatever_the_loss: [f32], [Complex64];
    gradients_scale_to_the_ends_of_the_range: [f64], [Complex64];
}

#[derive(Clone, Copy, Debug)]
enum Method {
    Svd(Truncation),
    Eigh(Option<Truncation>),
    Qr,
}

const SVD: Method = Method::Svd(Truncation::ALL);
const EIGH: Method = Method::Eigh(None);

/// The results of a factorisation, or their adjoints. The right factor of `eigh` is the left's conjugate transpose.
struct Parts {
    left: Plain,
    values: Vec<f64>,
    right: Plain,
    discarded: f64,
}

impl Parts {
    fn random_like<T: Element>(rng: &mut Rng, other: &Self) -> Self {
        let [left, right] = [&other.left, &other.right].map(|like| Plain::random::<T>(rng, like.rows, like.columns));
        Self { left, values: other.values.iter().map(|_| rng.f64()).collect(), right, discarded: rng.f64() }
    }

    fn dot(&self, other: &Self) -> f64 {
        let values: f64 = self.values.iter().zip(&other.values).map(|(a, b)| a * b).sum();
        self.left.dot(&other.left) + values + self.right.dot(&other.right) + self.discarded * other.discarded
    }

    /// `f` of the values, or the identity if there are none.
    fn middle(&self, f: Function) -> Plain {
        let value = |i: usize| self.values.get(i).map_or(1.0, |&value| f(value)[0]);
        Plain::from_fn(self.left.columns, self.left.columns, |i, j| if i == j { value(i) } else { 0.0 })
    }

    fn rebuild(&self, f: Function) -> Plain {
        self.left.times(&self.middle(f)).times(&self.right)
    }

    /// The adjoints for the loss `weights.dot(self.rebuild(f))`.
    fn rebuilding_adjoints(&self, f: Function, weights: &Plain) -> Self {
        let (left, right) = (weights.times(&self.right.adjoint()), self.left.adjoint().times(weights));
        let both = self.left.adjoint().times(&left);
        let values = self.values.iter().enumerate().map(|(i, &value)| both.at(i, i).re * f(value)[1]).collect();
        Self { left: left.times(&self.middle(f)), values, right: self.middle(f).times(&right), discarded: 0.0 }
    }
}

/// Gives its value and its derivative.
type Function = fn(f64) -> [f64; 2];
const SAME: Function = |value| [value, 1.0];
const ONE: Function = |_| [1.0, 0.0];

impl Method {
    fn run<T: Element>(self, a: &Plain) -> (Parts, Cut, Pullback<T>) {
        let (elements, resources, mut out) = (a.to_vec::<T>(), resources(), Factors::default());
        let (cx, matrix) = (&resources.context(), MatRef::from_row_major_slice(&elements, a.rows, a.columns));
        let (cut, pullback) = match self {
            Self::Svd(keep) => svd(cx, matrix, keep, &mut out),
            Self::Eigh(keep) => eigh(cx, matrix, keep, &mut out),
            Self::Qr => qr(cx, matrix, &mut out),
        }
        .unwrap();
        let left = Plain::of(a.rows, cut.rank, &out.left);
        let right = if let Self::Eigh(_) = self { left.adjoint() } else { Plain::of(cut.rank, a.columns, &out.right) };
        let values = out.values.iter().map(|&value| value.into()).collect();
        (Parts { left, values, right, discarded: cut.discarded }, cut, pullback)
    }

    fn results<T: Element>(self, a: &Plain) -> Parts {
        self.run::<T>(a).0
    }

    fn gradient<T: Element>(self, a: &Plain, adjoints: impl FnOnce(&Parts) -> Parts) -> Plain {
        let (results, cut, pullback) = self.run::<T>(a);
        let Parts { left, values, right, discarded } = adjoints(&results);
        let (left, right) = match self {
            Self::Eigh(_) => (left.plus(1.0, &right.adjoint()).to_vec(), None),
            _ => (left.to_vec(), Some(right.to_vec())),
        };
        let values: Vec<_> = values.into_iter().map(T::Lane::from_f64).collect();
        let discarded = Some((discarded, cut));
        let adjoints = Adjoints { left: Some(&left), values: Some(&values), right: right.as_deref(), discarded };
        // Twice, to show that it adds.
        let mut gradient = vec![T::default(); a.elements.len()];
        (0..2).for_each(|_| pullback.add_to(&resources().context(), adjoints, &mut gradient).unwrap());
        Plain::of(a.rows, a.columns, &gradient).scaled(0.5)
    }

    /// A matrix with these values, once with random vectors and once diagonal.
    fn arguments<T: Element>(self, rng: &mut Rng, rows: usize, columns: usize, values: &[f64]) -> [Plain; 2] {
        let (left, diagonal) = (Plain::unitary::<T>(rng, rows), Plain::diagonal(rows, columns, values));
        let right = if let Self::Eigh(_) = self { left.adjoint() } else { Plain::unitary::<T>(rng, columns) };
        [left.times(&diagonal).times(&right), diagonal]
    }

    /// For the loss `weights.dot(rebuild(f))`, plus the sum of `g` of the values.
    #[track_caller]
    fn check_function<T: Element>(self, rng: &mut Rng, a: &Plain, f: Function, g: Function) {
        let weights = Plain::random::<T>(rng, a.rows, a.columns);
        let found = self.gradient::<T>(a, |results| {
            let mut adjoints = results.rebuilding_adjoints(f, &weights);
            adjoints.values.iter_mut().zip(&results.values).for_each(|(adjoint, &value)| *adjoint += g(value)[1]);
            adjoints
        });
        let loss =
            |results: Parts| weights.dot(&results.rebuild(f)) + results.values.iter().map(|&w| g(w)[0]).sum::<f64>();
        found.assert_near(&a.differences::<T>(1e-5, |a| loss(self.results::<T>(a))), 1e-6);
    }
}

const SHAPES: [(usize, usize); 3] = [(4, 4), (6, 4), (4, 5)];

fn whole_factorisations() -> impl Iterator<Item = (Method, (usize, usize))> {
    SHAPES.into_iter().flat_map(|shape| [(SVD, shape), (Method::Qr, shape)]).chain([(EIGH, SHAPES[0])])
}

fn all_factorisations() -> impl Iterator<Item = (Method, (usize, usize))> {
    let keep = Truncation::rank(2);
    let truncated = SHAPES.map(|shape| (Method::Svd(keep), shape)).into_iter();
    whole_factorisations().chain(truncated).chain([(Method::Eigh(Some(keep)), SHAPES[0])])
}

/// The loss depends on the phases of the vectors, and on the discarded weight.
fn any_loss_matches_central_differences<T: Element, Double: Element>() {
    let rng = &mut Rng::with_seed(1);
    let thin =
        [(1, 1), (3, 1), (1, 3), (0, 2), (2, 0)].into_iter().flat_map(|shape| [(SVD, shape), (Method::Qr, shape)]);
    for (method, (rows, columns)) in all_factorisations().chain(thin).chain([(EIGH, (0, 0)), (EIGH, (1, 1))]) {
        let a = Plain::random::<T>(rng, rows, columns);
        let weights = Parts::random_like::<T>(rng, &method.results::<T>(&a));
        let expected = a.differences::<Double>(1e-6, |a| weights.dot(&method.results::<Double>(a)));
        method.gradient::<T>(&a, |_| weights).assert_near(&expected, 1e-7 + 300.0 * rounding::<T>());
    }
}

fn rebuilding_gives_the_weights_back_whatever_the_spectrum<T: Element>() {
    let (rng, rounding) = (&mut Rng::with_seed(2), rounding::<T>());
    let mut spectra =
        vec![[1.0; 4], [3.0, 2.0, 2.0, 1.0], [2.0, 1.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [1.0, 1.0, 1.0, 0.0]];
    for tiny in [3.0, 10.0, 30.0, 1e3, 1e5].map(|roundings| roundings * rounding) {
        spectra.extend([[1.0 + tiny, 1.0, 1.0 - tiny, 0.5], [1.0, tiny, tiny, tiny / 7.0]]);
    }
    for (method, (rows, columns)) in whole_factorisations() {
        for a in spectra.iter().flat_map(|values| method.arguments::<T>(rng, rows, columns, values)).collect::<Vec<_>>()
        {
            // A weight on one element leaves nothing on the diagonal to learn from.
            let one_element = Plain::from_fn(rows, columns, |i, j| f64::from((i, j) == (rows - 1, 2)));
            for weights in [Plain::random::<T>(rng, rows, columns), one_element] {
                let found = method.gradient::<T>(&a, |results| results.rebuilding_adjoints(SAME, &weights));
                let expected = if let Method::Eigh(_) = method {
                    weights.plus(1.0, &weights.adjoint()).scaled(0.5)
                } else {
                    weights
                };
                found.assert_near(&expected, rounding.sqrt());
            }
        }
    }
}

fn functions_of_equal_values_match_central_differences<T: Element>() {
    let rng = &mut Rng::with_seed(3);
    let (exp, cube): (Function, Function) = (|w| [w.exp(); 2], |w| [w.powi(3), 3.0 * w * w]);
    for values in [[1.0; 4], [2.0, 2.0, -2.0, 0.5], [1.0, 0.0, 0.0, 0.0], [0.0; 4], [1.0, 1.0 + 1e-13, 1e-14, 0.0]] {
        for a in EIGH.arguments::<T>(rng, 4, 4, &values) {
            EIGH.check_function::<T>(rng, &a, exp, cube);
        }
    }
    for (rows, columns) in SHAPES {
        for (values, f) in [([2.0, 2.0, 2.0, 1.0], exp), ([1.0, 1.0, 0.0, 0.0], cube), ([2.0, 2.0, 0.0, 0.0], SAME)] {
            let [a, _] = SVD.arguments::<T>(rng, rows, columns, &values);
            SVD.check_function::<T>(rng, &a, f, cube);
        }
    }
}

fn projectors_on_equal_values_match_central_differences<T: Element>() {
    let (rng, keep) = (&mut Rng::with_seed(4), Truncation::rank(2));
    for (method, rows) in [(Method::Svd(keep), 5), (Method::Eigh(Some(keep)), 4)] {
        for values in [[2.0, 2.0, 1.0, 1.0], [2.0, 2.0, 0.0, 0.0]] {
            for a in method.arguments::<T>(rng, rows, 4, &values) {
                method.check_function::<T>(rng, &a, ONE, SAME);
            }
        }
    }
}

/// The same gradient comes from a factorisation that keeps all, with adjoints of zero for the rest.
fn a_resolvent_stands_for_the_discarded_vectors<T: Element>() {
    const SIDE: usize = 20;
    let (rng, rank) = (&mut Rng::with_seed(9), 9);
    let (truncated, whole) = (Method::Eigh(Some(Truncation::rank(rank))), Method::Eigh(Some(Truncation::ALL)));
    let alternating = std::array::from_fn(|i| (-0.8f64).powi(i as i32));
    let two_multiplets = std::array::from_fn(|i| if i < rank { 2.0 } else { 1.0 });
    let large = rounding::<T>().powi(-4);
    for (values, scale) in [(alternating, 1.0), (alternating, large), (alternating, 1.0 / large), (two_multiplets, 1.0)]
    {
        let values: [f64; SIDE] = values.map(|value| value * scale);
        let (x, weights) = (Plain::unitary::<T>(rng, SIDE), Plain::random::<T>(rng, SIDE, SIDE));
        let x = (0..6).fold(x, |x, _| x.times(&Plain::unitary::<T>(rng, SIDE)));
        let a = x.times(&Plain::diagonal(SIDE, SIDE, &values)).times(&x.adjoint());
        assert!(matches!(truncated.run::<T>(&a).2.kind, Kind::Eigh(eigh) if eigh.resolvent.is_some()));
        let found = truncated
            .gradient::<T>(&a, |results| Parts { discarded: scale, ..results.rebuilding_adjoints(SAME, &weights) });
        let expected = whole.gradient::<T>(&a, |results| {
            let mut values = results.values.clone();
            let total: f64 = values.iter().map(|value| (value / scale).powi(2)).sum();
            let discarded = values[rank..].iter().map(|value| (value / scale).powi(2)).sum::<f64>() / total;
            values[rank..].fill(0.0);
            let kept = Parts { left: results.left.clone(), values, right: results.right.clone(), discarded };
            let mut adjoints = kept.rebuilding_adjoints(SAME, &weights);
            adjoints.values[rank..].fill(0.0);
            for (i, (adjoint, value)) in adjoints.values.iter_mut().zip(&results.values).enumerate() {
                *adjoint += 2.0 * value / scale * (f64::from(i >= rank) - discarded) / total;
            }
            adjoints
        });
        found.assert_near(&expected, 1000.0 * rounding::<T>());
    }
}

fn small_distinct_values_keep_their_gradients<T: Element>() {
    let rng = &mut Rng::with_seed(5);
    for method in [Method::Svd(Truncation::rank(3)), Method::Eigh(Some(Truncation::rank(3)))] {
        let values = [1.0, 3e-12, 2e-12, 1e-12];
        let (a, weights) = (Plain::diagonal(4, 4, &values), Plain::random::<T>(rng, 4, 4));
        let found = method.gradient::<T>(&a, |results| results.rebuilding_adjoints(ONE, &weights));
        // By perturbation theory, for the last kept vector and the discarded one.
        let hermitian = (found.at(2, 3) + found.at(3, 2).conj()) * (values[2] - values[3]);
        assert!((hermitian - weights.at(2, 3) - weights.at(3, 2).conj()).norm() < 1e-3, "{method:?}");
    }
}

fn qr_of_dependent_columns_is_right_along_changes_that_keep_the_rank<T: Element>() {
    let rng = &mut Rng::with_seed(6);
    for (rows, columns) in SHAPES {
        let random = Plain::random::<T>(rng, rows, columns);
        let repeated = Plain::from_fn(rows, columns, |i, j| random.at(i, j / 2));
        let first_zero = Plain::from_fn(rows, columns, |i, j| random.at(i, j) * f64::from(j > 0));
        let shifted = Plain::from_fn(rows, columns, |i, j| f64::from(j == i + 1));
        for a in [repeated, first_zero, shifted] {
            let weights = Plain::random::<T>(rng, rows, columns);
            let found = Method::Qr.gradient::<T>(&a, |results| results.rebuilding_adjoints(SAME, &weights));
            found.times(&a.adjoint()).assert_near(&weights.times(&a.adjoint()), 1e-12);
            a.adjoint().times(&found).assert_near(&a.adjoint().times(&weights), 1e-12);
            if rows <= columns {
                found.assert_near(&weights, 1e-12);
            }
        }
    }
}

fn gradients_are_finite_whatever_the_loss<T: Element>() {
    let rng = &mut Rng::with_seed(7);
    for (method, (rows, columns)) in all_factorisations() {
        for values in [[0.0; 4], [1.0; 4], [1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 1.0]] {
            // With random vectors, rounding may leave the values distinct, and the true gradient huge.
            for (a, bound) in method.arguments::<T>(rng, rows, columns, &values).into_iter().zip([f64::MAX, 10.0]) {
                let found = method.gradient::<T>(&a, |results| Parts::random_like::<T>(rng, results));
                assert!(found.elements.iter().all(|element| element.norm() < bound), "{method:?} {a:?} {found:?}");
            }
        }
    }
}

fn gradients_scale_to_the_ends_of_the_range<T: Element>() {
    let rng = &mut Rng::with_seed(8);
    for (method, (rows, columns)) in all_factorisations() {
        let (a, weights) = (Plain::random::<T>(rng, rows, columns), Plain::random::<T>(rng, rows, columns));
        let at = |scale| method.gradient::<T>(&a.scaled(scale), |results| results.rebuilding_adjoints(SAME, &weights));
        for scale in [1e300, 1e-300] {
            at(scale).assert_near(&at(1.0), 1e-11);
        }
    }
}
