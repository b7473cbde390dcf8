//! A second executor, written outside the runtime, under the real macro.
//!
//! Its tensors keep their elements in a map, and its extents are legs with a name. It has products and sums.
#![cfg(feature = "std")]

use einsmith::__private::{Accumulate, Commit, Orders, Outline, Overwrite, Restrict};
use einsmith::__private::{Allocate, Choose, Clear, DefaultArray, Executor, Gemm, Open, OpenMut, Permute, Pick};
use einsmith::backend::Backend;
use einsmith::{Scalar, tensor, try_tensor};
use einsmith_runtime::array::extent::{Agree, Measure};
use einsmith_runtime::array::shape::HasRank;
use einsmith_runtime::array::{AsDestination, AsOperand};
use einsmith_runtime::error::{Checked, Fault, Sites};
use einsmith_runtime::executor::resources::Resources;
use einsmith_runtime::scalar::scale::Scale;
use einsmith_runtime::typed::element::HasElement;
use einsmith_runtime::typed::label::Label;
use einsmith_runtime::typed::result::ResultType;
use einsmith_runtime::typed::shared::Existing;
use std::collections::BTreeMap;

/// An extent that is more than a number: legs of one length differ if their spaces do.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Leg {
    space: usize,
    len: usize,
}

impl Measure for Leg {
    fn measure(self) -> usize {
        self.len
    }
}

impl Agree<Leg> for Leg {
    type Both = Leg;

    fn agree(self, other: Leg, sites: &'static Sites) -> Checked<Leg> {
        Checked(if self == other { Ok(self) } else { Err(Fault::Extent(sites, self.len, other.len)) })
    }
}

type Elements = BTreeMap<[usize; 2], f64>;

#[derive(Clone, Debug, PartialEq)]
struct Sparse {
    legs: (Leg, Leg),
    elements: Elements,
}

/// A borrow of the elements.
#[derive(Clone, Copy)]
struct Opened<E> {
    extents: (Leg, Leg),
    elements: E,
}

struct View<E> {
    labels: [usize; 2],
    elements: E,
}

type Two<const I: usize, const J: usize> = (Label<I, Leg>, Label<J, Leg>);

impl<E> Opened<E> {
    fn labelled<F, const I: usize, const J: usize>(self, _: F, _: Two<I, J>) -> View<E> {
        View { labels: [I, J], elements: self.elements }
    }
}

impl AsOperand for Sparse {}
impl AsDestination for Sparse {}

impl Open for Sparse {
    type Shape = (usize, usize);
    type Operand<'a, const R: usize>
        = Opened<&'a Elements>
    where
        Self::Shape: HasRank<R>;

    fn operand<'a, const R: usize>(&'a self, _: &'static str, _: usize) -> Checked<Self::Operand<'a, R>>
    where
        Self::Shape: HasRank<R>,
    {
        Checked(Ok(Opened { extents: self.legs, elements: &self.elements }))
    }
}

impl OpenMut for Sparse {
    type Destination<'a, const R: usize>
        = Opened<&'a mut Elements>
    where
        Self::Shape: HasRank<R>;

    fn destination<'a, const R: usize>(&'a mut self, _: &'static str, _: usize) -> Checked<Self::Destination<'a, R>>
    where
        Self::Shape: HasRank<R>,
    {
        Checked(Ok(Opened { extents: self.legs, elements: &mut self.elements }))
    }
}

impl<E> HasElement for Opened<E> {
    type Element = f64;
}

#[derive(Clone, Copy, Default)]
struct Mapper;

impl<Uses> Restrict<Uses> for Mapper {}

impl Pick for Mapper {
    type Executor<'a, E: Backend> = Mapper;

    fn executor<E: Backend>(&self, _: Resources<'_, E>, _: &Outline) -> Mapper {
        Mapper
    }
}

impl<X> Pick for Opened<X> {
    type Executor<'a, E: Backend> = Mapper;

    fn executor<E: Backend>(&self, _: Resources<'_, E>, _: &Outline) -> Mapper {
        Mapper
    }
}

impl<C> Commit<C> for Mapper {
    type Output = Checked<()>;

    fn commit(&self, _: &mut C) -> Checked<()> {
        Checked(Ok(()))
    }
}

struct Slot(Elements);

struct Temporary<'s>(View<&'s mut Elements>);

impl Slot {
    fn temporary<const I: usize, const J: usize>(&mut self, _: Two<I, J>) -> Temporary<'_> {
        Temporary(View { labels: [I, J], elements: &mut self.0 })
    }
}

impl Executor for Mapper {
    type Slot = Slot;
    type KeptSlot = ();
    type Reservation = ();
    type Picker = Self;

    fn slot(&self, _: u16) -> Slot {
        Slot(Elements::new())
    }
    fn kept_slot(&self, _: u16) {}
    fn reservation(&self) {}
}

/// Where a step writes.
trait Target {
    type Written;

    fn write(self, terms: impl FnOnce([usize; 2], &mut Elements)) -> Self::Written;
}

impl Target for Existing<'_, View<&mut Elements>, Accumulate> {
    type Written = ();

    fn write(self, terms: impl FnOnce([usize; 2], &mut Elements)) {
        terms(self.0.labels, self.0.elements);
    }
}

impl Target for Existing<'_, View<&mut Elements>, Overwrite> {
    type Written = ();

    fn write(self, terms: impl FnOnce([usize; 2], &mut Elements)) {
        self.0.elements.clear();
        terms(self.0.labels, self.0.elements);
    }
}

impl<'s> Target for Temporary<'s> {
    type Written = View<&'s Elements>;

    fn write(mut self, terms: impl FnOnce([usize; 2], &mut Elements)) -> View<&'s Elements> {
        Existing(&mut self.0, Overwrite).write(terms);
        View { labels: self.0.labels, elements: self.0.elements }
    }
}

/// Adds `value` at the index that `axes` give to `labels`, unless they give one label two.
fn add(axes: &[(usize, usize)], labels: [usize; 2], value: f64, to: &mut Elements) {
    let index_of = |label| axes.iter().find(|axis| axis.0 == label).unwrap().1;
    if axes.iter().all(|&(label, index)| index_of(label) == index) {
        *to.entry(labels.map(index_of)).or_default() += value;
    }
}

impl<C: Target, S: Scale<f64>, G> Gemm<C, S, View<&Elements>, View<&Elements>, G> for Mapper {
    type Output = C::Written;

    fn gemm(&self, target: C, scale: S, a: &View<&Elements>, b: &View<&Elements>, _: G) -> C::Written {
        target.write(|labels, c| {
            for ((i, x), (j, y)) in
                a.elements.iter().flat_map(|first| b.elements.iter().map(move |second| (first, second)))
            {
                let axes = [(a.labels[0], i[0]), (a.labels[1], i[1]), (b.labels[0], j[0]), (b.labels[1], j[1])];
                add(&axes, labels, scale.apply(x * y), c);
            }
        })
    }
}

impl<C: Target, S: Scale<f64>, Kept> Permute<C, S, View<&Elements>, Kept> for Mapper {
    type Output = C::Written;

    fn permute(&self, target: C, scale: S, a: &View<&Elements>, _: Kept) -> C::Written {
        target.write(|labels, c| {
            for (i, &x) in a.elements {
                add(&[(a.labels[0], i[0]), (a.labels[1], i[1])], labels, scale.apply(x), c);
            }
        })
    }
}

impl<Kept> Clear<View<&mut Elements>, Kept> for Mapper {
    type Output = ();

    fn clear(&self, array: &mut View<&mut Elements>, _: Kept) {
        array.elements.clear();
    }
}

impl<L> DefaultArray<L, 2> for Mapper {
    type Of<T: Scalar> = Sparse;
}

impl<const I: usize, const J: usize> Allocate<ResultType<Sparse, 2>, Two<I, J>> for Mapper {
    type Output = Checked<Sparse>;

    fn new_array(&self, _: ResultType<Sparse, 2>, labels: Two<I, J>) -> Checked<Sparse> {
        Checked(Ok(Sparse { legs: (labels.0.0, labels.1.0), elements: Elements::new() }))
    }
}

/// Always the last order, whatever the dense cost model thinks.
struct Last(usize);

impl Last {
    fn run<const INDEX: usize>(&self, steps: impl FnOnce()) {
        if INDEX == self.0 {
            steps();
        }
    }
}

impl<O: Orders, L, Summed> Choose<O, L, Summed> for Mapper {
    type Output = Last;

    fn cheapest(&self, _: O, _: L, _: Summed) -> Last {
        Last(O::STEPS.len() - 1)
    }
}

fn random(rows: Leg, columns: Leg) -> Sparse {
    let mut random = fastrand::Rng::with_seed(rows.len as u64);
    let element = |_| ([random.usize(..rows.len), random.usize(..columns.len)], f64::from(random.i8(1..9)));
    Sparse { legs: (rows, columns), elements: (0..rows.len * columns.len / 2).map(element).collect() }
}

fn at(tensor: &Sparse, i: usize, j: usize) -> f64 {
    tensor.elements.get(&[i, j]).copied().unwrap_or(0.0)
}

#[test]
fn the_operands_type_picks_extents_temporaries_results_and_primitives() {
    let [p, q, r, s] = [3, 4, 5, 6].map(|len| Leg { space: 0, len });
    let (a, b, c, d) = (random(p, q), random(q, r), random(r, s), random(s, p));
    tensor! {
        let mut product[i,l] = 2 * a[i,j] * b[j,k] * c[k,l];
        product[i,l] -= d[l,i];
    }
    assert_eq!(product.legs, (p, s));
    for (i, l) in (0..3).flat_map(|i| (0..6).map(move |l| (i, l))) {
        let terms =
            (0..4).flat_map(|j| (0..5).map(move |k| (j, k))).map(|(j, k)| at(&a, i, j) * at(&b, j, k) * at(&c, k, l));
        assert_eq!(at(&product, i, l), 2.0 * terms.sum::<f64>() - at(&d, l, i));
    }
}

#[test]
fn the_executor_decides_which_extents_agree() {
    let [plain, other] = [0, 1].map(|space| Leg { space, len: 3 });
    let (a, b) = (random(plain, other), random(other, plain));
    assert!(try_tensor!([i,k] = a[i,j] * b[j,k]).is_ok());
    assert!(try_tensor!([i,k] = a[i,j] * a[j,k]).is_err());
}
