//! `grad!` and the tape against central differences of `tensor!`.

use einsmith::{Field, Tape, grad, tensor};
use ndarray::{Array, ArrayD, Dimension, IntoDimension};
use num_complex::Complex64;

/// An element type whose every real direction can be nudged.
trait Probe: Field<Real = f64> + std::fmt::Debug {
    const DIRECTIONS: &[Self];

    fn draw(random: &mut fastrand::Rng) -> Self {
        Self::DIRECTIONS.iter().fold(Self::zero(), |sum, unit| sum + unit.mul_real(0.5 + random.f64()))
    }
}

impl Probe for f64 {
    const DIRECTIONS: &[Self] = &[1.0];
}

impl Probe for Complex64 {
    const DIRECTIONS: &[Self] = &[Complex64::ONE, Complex64::I];
}

/// A number or an array, as a flat list of elements.
trait Elements: Clone {
    type Element: Probe;

    fn elements(&mut self) -> Vec<&mut Self::Element>;
}

impl<T: Probe, D: Dimension> Elements for Array<T, D> {
    type Element = T;

    fn elements(&mut self) -> Vec<&mut T> {
        self.iter_mut().collect()
    }
}

impl<X: Elements, const N: usize> Elements for [X; N] {
    type Element = X::Element;

    fn elements(&mut self) -> Vec<&mut X::Element> {
        self.iter_mut().flat_map(X::elements).collect()
    }
}

macro_rules! number_elements {
    ($($type:ty),*) => {$(
        impl Elements for $type {
            type Element = Self;

            fn elements(&mut self) -> Vec<&mut Self> {
                vec![self]
            }
        }
    )*};
}

number_elements!(f64, Complex64);

fn random<T: Probe, S: IntoDimension>(seed: u64, shape: S) -> Array<T, S::Dim> {
    let mut random = fastrand::Rng::with_seed(seed);
    Array::from_shape_simple_fn(shape, || T::draw(&mut random))
}

/// Compares `gradient` with central differences of `value` around `variable`.
#[track_caller]
fn compare<V: Elements>(
    name: &str,
    variable: &V,
    mut gradient: impl Elements<Element = V::Element>,
    value: impl Fn(V) -> f64,
) {
    const STEP: f64 = 1e-5;
    let gradient = gradient.elements();
    assert_eq!(gradient.len(), variable.clone().elements().len());
    let size = value(variable.clone()).abs().max(1.0);
    for (place, found) in gradient.into_iter().enumerate() {
        for &unit in V::Element::DIRECTIONS {
            let nudged = |step: f64| {
                let mut variable = variable.clone();
                let element = variable.elements().swap_remove(place);
                *element = *element + einsmith::Scalar::mul_real(unit, step);
                value(variable)
            };
            let expected = (nudged(STEP) - nudged(-STEP)) / (2.0 * STEP);
            let found = einsmith::Scalar::real(*found * einsmith::Scalar::conj(unit));
            assert!((found - expected).abs() < 1e-7 * size, "d{name}[{place}] along {unit:?}: {found} for {expected}");
        }
    }
}

/// Checks the value and each gradient of the statements in braces.
macro_rules! check {
    ($statements:tt; $($variable:ident => $gradient:ident),*) => {{
        let (value, $($gradient),*) = check!(@grad $statements $($variable),*);
        let error = value - check!(@value $statements);
        let norm = |x| einsmith::Scalar::real(x * einsmith::Scalar::conj(x));
        assert!(norm(error) <= 1e-24 * norm(value));
        let (recorded, $($variable),*) = {
            let tape = Tape::new();
            $(let $variable = tape.variable($variable.clone());)*
            let loss = check!(@tape tape $statements);
            let gradients = tape.gradients(&loss);
            (*loss.value(), $(($variable.value().clone(), gradients.of(&$variable).clone())),*)
        };
        assert!(norm(recorded - value) <= 1e-24 * norm(value));
        $(let ($variable, $gradient) = ($variable.0, [$gradient, $variable.1]);)*
        $(for gradient in $gradient {
            compare(stringify!($variable), &$variable, gradient, |$variable| einsmith::Scalar::real(check!(@value $statements)));
        })*
    }};
    (@grad { $($statements:tt)* } $($variable:ident),*) => { grad!($($statements)*; $($variable),*) };
    (@tape $tape:ident { $($statements:tt)* }) => { tensor!(#![tape(&$tape)] $($statements)*) };
    (@value { $($statements:tt)* }) => { tensor!($($statements)*) };
}

type Z = Complex64;

#[test]
fn the_dmrg_energy() {
    let (psi, l, o, r) = (
        random::<Z, _>(1, (2, 3, 4)),
        random::<Z, _>(2, (2, 2, 5)),
        random::<Z, _>(3, (3, 3, 5, 2)),
        random::<Z, _>(4, (4, 4, 2)),
    );
    check!({ conj(psi[6,7,8]) * psi[1,3,5] * l[6,1,2] * o[7,3,2,4] * r[8,5,4] }; psi => a, l => b, o => c, r => d);
}

#[test]
fn every_order_of_a_product_without_hints() {
    for [i, j, k, l] in [[2, 9, 3, 8], [9, 2, 8, 3], [2, 3, 8, 9], [9, 8, 2, 3], [3, 0, 2, 4]] {
        let (a, b, c, d) = (
            random::<Z, _>(1, (i, j)),
            random::<f64, _>(2, (j, k)),
            random::<Z, _>(3, (k, l)),
            random::<f64, _>(4, (l, i)),
        );
        check!({ a[i,j] * b[j,k] * conj(c[k,l]) * d[l,i] }; a => da, b => db, c => dc);
    }
}

#[test]
fn lets_are_differentiated_through() {
    let (a, b, t) = (random::<Z, _>(1, (2, 3)), random::<Z, _>(2, (3, 4)), random::<Z, _>(3, (2, 4)));
    check!({ let r[i,j] = a[i,k] * b[k,j] - t[i,j]; conj(r[i,j]) * r[i,j] }; a => da, b => db, t => dt);
    let (h, v) = (random::<Z, _>(4, (3, 3)), random::<Z, _>(5, 3));
    check!({ let energy = conj(v[i]) * h[i,j] * v[j]; let norm = conj(v[i]) * v[i]; energy / norm }; v => dv, h => dh);
    check!({ let d[i,i] = v[i]; let d[i,j] = d[i,k] * h[k,j] + v[j] + 1; d[i,j] * conj(d[j,i]) - d[{0},{2}] }; v => dv, h => dh);
}

#[test]
fn a_constant_let_is_plain_rust() {
    let (v, w) = (random::<f64, _>(1, 3), random::<f64, _>(2, 3));
    check!({ let norm = w[i] * w[i]; let u[i] = v[i] / norm.sqrt(); u[i] * u[i] }; v => dv);
}

#[test]
fn traces_diagonals_batches_sums_and_positions() {
    let (t, m, v, n) = (random::<Z, _>(1, (2, 3, 3)), random::<f64, _>(2, (2, 4)), random::<Z, _>(3, 4), 1);
    check!({ t[i,k,k] * m[i,j] * conj(v[j]) }; t => dt, m => dm, v => dv);
    check!({ sum[i,k](t[i,k,k] * m[i,j] * m[i,j] * t[i,k,{n}]) - sum[i,j](m[i,j]) }; t => dt, m => dm);
    check!({ let y[i,j] = m[i,j] * v[j]; sum[i](y[i,{n}] * m[i,{3}]) * v[{0}] }; m => dm, v => dv);
}

#[test]
fn sums_in_parentheses() {
    let (a, b, v) = (random::<Z, _>(1, (2, 3)), random::<f64, _>(2, (3, 2)), random::<f64, _>(3, 3));
    check!({ conj(a[i,j] - 2 * b[j,i]) * (b[j,i] + a[i,k] * v[k] * v[j]) / 3 }; a => da, b => db, v => dv);
    check!({ 2 * (1 - (b[j,i] * b[k,i] * v[k]) / 5 * v[j]) }; b => db, v => dv);
}

#[test]
fn scalars_and_division_by_them() {
    let (x, z, v) = (1.5_f64, Z::new(0.5, -2.0), random::<Z, _>(1, 3));
    check!({ x * conj(z) * v[i] / (z * z - x / 2) * conj(v[i]) - z / x + (1 + x) * x }; x => dx, z => dz, v => dv);
    check!({ let w[i] = z * v[i] / x - conj(z); w[i] * w[i] }; x => dx, z => dz, v => dv);
    check!({ conj(z) * z }; z => dz);
}

#[test]
fn nested_arrays_give_nested_gradients() {
    let (a, v) = ([[1.0, -2.0, 0.5], [3.0, 4.0, -1.0]], [0.5, 2.0, -3.0]);
    check!({ a[i,j] * v[j] * a[i,k] * v[k] }; a => da, v => dv);
    let (_, dv): (f64, [f64; 3]) = grad!(v[i] * v[i]; v,);
    assert_eq!(dv, [1.0, 4.0, -6.0]);
}

#[test]
fn temporaries_beyond_the_stack_survive_until_the_backward_pass() {
    let (a, b, v) = (random::<f64, _>(1, (30, 31)), random::<f64, _>(2, (31, 32)), random::<f64, _>(3, 32));
    check!({ let p[i,k] = (a[i,j] * b[j,k]) * v[k]; (p[i,k] * p[i,l]) * v[k] * v[l] }; v => dv);
}

#[test]
fn generic_code_fields_and_attributes() {
    struct Model<T: Field> {
        weights: ArrayD<T>,
        gain: T::Real,
    }

    impl<T: Field> Model<T> {
        fn gradients(&self, workspace: &mut einsmith::Workspace) -> (T, ndarray::Array2<T>, T::Real) {
            grad! {
                #![workspace(workspace)]
                #[order(k)] #[serial]
                let p[i,j] = self.weights[i,k] * conj(self.weights[l,k]) * self.weights[l,j];
                #[backend(einsmith::backend::Loops)]
                0.5 * self.gain * p[i,j] * conj(p[i,j]);
                self.weights, self.gain
            }
        }
    }

    let (weights, workspace) = (random::<Z, _>(1, (2, 3)), &mut einsmith::Workspace::new());
    let (_, d_weights, d_gain) = Model { weights: weights.clone().into_dyn(), gain: 2.0 }.gradients(workspace);
    let value = |w: &ndarray::Array2<Z>, gain: f64| {
        tensor!(let p[i,j] = w[i,k] * conj(w[l,k]) * w[l,j]; gain / 2 * p[i,j] * conj(p[i,j])).re
    };
    compare("weights", &weights, d_weights, |weights| value(&weights, 2.0));
    compare("gain", &2.0, d_gain, |gain| value(&weights, gain));
}

#[test]
fn a_let_that_misses_the_value_adds_nothing() {
    let (v, w) = ([1.0, 2.0], [f64::NAN, 1.0]);
    assert_eq!(grad!(let _unused[i] = v[i] * w[i]; v[i] * v[i]; v, w), (5.0, [2.0, 4.0], [0.0, 0.0]));
}

#[test]
#[should_panic(expected = "label `j` has extent 3 in `r` (axis 0) but 2 in `w` (axis 0)")]
fn extents_are_checked_as_in_a_statement() {
    let (v, w) = (vec![1.0; 3], vec![1.0; 2]);
    let _ = grad!(let r[i] = 2 * v[i]; r[j] * w[j]; v);
}

#[test]
fn the_suggestions_for_an_item_and_for_a_loop_work() {
    let m = vec![[1.0, 2.0], [3.0, 4.0]];
    let first = &m[0];
    assert_eq!(grad!(first[i] * first[i]; first), (5.0, [2.0, 4.0]));
    let (v, mut total) = ([1.0, 1.0], [0.0; 2]);
    for row in &m {
        let (_, dv) = grad!(v[i] * row[i]; v);
        einsmith::tensor! { total[i] += dv[i]; }
    }
    assert_eq!((total, grad!(sum[q](v[i] * m[q,i]); v).1), ([4.0, 6.0], [4.0, 6.0]));
}
