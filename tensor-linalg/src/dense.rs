//! What expansions call to factorise dense arrays.

use crate::factors::{Adjoints, Cut, Factors};
use crate::kernels::{self, Factored, Matrices};
use crate::method::{Factorisation, Method};
use einsmith_runtime::array::Ranked;
use einsmith_runtime::cpu::backend::Backend;
use einsmith_runtime::error::{Checked, Fault};
use einsmith_runtime::executor::resources::Resources;
use einsmith_runtime::executor::seam::Factorise;
use einsmith_runtime::ndarray::{Array, DimAdd, Dimension};
use einsmith_runtime::scalar::float::Float;
use einsmith_runtime::scalar::form::Form;
use einsmith_runtime::scalar::{FromFloat, Scalar};
use einsmith_runtime::typed::element::Element;
use einsmith_runtime::typed::label::Labels;
use einsmith_runtime::typed::matrices::Sides;
use einsmith_runtime::typed::steps::Dense;
use einsmith_runtime::typed::view::{Temporary, View};
use std::borrow::Cow;
use std::mem::take;

type Axes<L> = <<L as Labels>::Shape as Ranked>::Dimension;
type Joined<First, Second> = <First as DimAdd<Second>>::Output;
type Whole<B, R, C> = Joined<Joined<B, R>, C>;
type Larger<D> = <D as Dimension>::Larger;

fn axes<L: Labels<Shape: Ranked>>(labels: L) -> Axes<L> {
    let mut axes = Axes::<L>::zeros(L::IDS.len());
    axes.slice_mut().iter_mut().zip(labels.extents().as_ref()).for_each(|(axis, &extent)| *axis = extent as usize);
    axes
}

/// The row-major array with the axes of all `parts`.
fn array<T, D: Dimension>(parts: &[&[usize]], elements: Vec<T>) -> Array<T, D> {
    let mut shape = D::zeros(parts.iter().map(|part| part.len()).sum());
    shape.slice_mut().iter_mut().zip(parts.iter().copied().flatten()).for_each(|(axis, &extent)| *axis = extent);
    Array::from_shape_vec(shape, elements).expect("a result is taken once, and is no larger than the argument")
}

/// An empty vector with room for the product of `counts`.
fn with_room<T>(counts: [usize; 3]) -> Result<Vec<T>, Fault> {
    let (mut elements, len) = (Vec::new(), counts.into_iter().fold(1, usize::saturating_mul));
    elements.try_reserve_exact(len).map_err(|_| Fault::NoResult(len.saturating_mul(size_of::<T>())))?;
    Ok(elements)
}

impl<T, E, F, L, B, R, C, Order> Factorise<Method, View<'_, T, F, L>, Sides<B, R, C>, Temporary<'_, '_, Order>>
    for Dense<'_, E>
where
    T: Scalar,
    E: Backend,
    F: Form<Stored<T>: Float>,
    L: Labels,
    B: Labels<Shape: Ranked>,
    R: Labels<Shape: Ranked>,
    C: Labels<Shape: Ranked>,
    Order: Labels,
{
    type Output = Checked<Results<F::Stored<T>, Axes<B>, Axes<R>, Axes<C>>>;

    #[inline]
    fn factorise(
        &self,
        method: Method,
        a: &View<'_, T, F, L>,
        sides: Sides<B, R, C>,
        spare: Temporary<'_, '_, Order>,
    ) -> Self::Output {
        let [count, rows, columns] = sides.counts();
        let results = self.with_matrices(a, sides, spare, |cx, elements, major| {
            let most = method.most_values(rows, columns, !B::IDS.is_empty()).map_err(Fault::Matrix)?;
            // A cutoff may leave far fewer.
            let rank = if method.truncation.is_some_and(|keep| keep.cutoff.is_some()) { 0 } else { most };
            let unless = |kind, count| if method.kind == kind { 0 } else { count };
            let factors = Factors {
                left: with_room([count, rows, rank])?,
                values: with_room([count, unless(Factorisation::Qr, 1), rank])?,
                right: with_room([count, unless(Factorisation::Eigh, columns), rank])?,
            };
            let mut factored = Factored { factors, cuts: with_room([count, 1, most.min(1)])?, backward: Vec::new() };
            if !elements.is_empty() {
                let (kernels, matrices) =
                    (kernels::of().expect("a float"), Matrices { elements, rows, columns, major });
                kernels.factorise(cx, method, matrices, &mut factored)?;
            }
            let rank = factored.cuts.first().map_or(most, |cut| cut.rank);
            Ok(Results { factored, rank, batch: axes(sides.0), rows: axes(sides.1), columns: axes(sides.2) })
        });
        Checked(results)
    }
}

/// The factors of a batch with the axes `B`, whose rows have the axes `R` and whose columns `C`. Each is taken once.
pub struct Results<T: Scalar, B, R, C> {
    factored: Factored<T>,
    rank: usize,
    batch: B,
    rows: R,
    columns: C,
}

/// The cut of a whole batch.
fn total(cuts: &[Cut]) -> Cut {
    let norm = cuts.iter().fold(0.0, |norm, cut| cut.norm.hypot(norm));
    let share = |cut: &Cut| if norm > 0.0 { cut.discarded * (cut.norm / norm).powi(2) } else { 0.0 };
    match *cuts {
        [only] => only,
        _ => Cut {
            rank: cuts.first().map_or(0, |cut| cut.rank),
            discarded: cuts.iter().fold(0.0, |sum, cut| sum + share(cut)),
            norm,
        },
    }
}

impl<T: Scalar, B: Dimension + DimAdd<R> + DimAdd<C>, R: Dimension, C: Dimension> Results<T, B, R, C> {
    /// `u`, `q` or the eigenvectors.
    pub fn left(&mut self) -> Array<T, Larger<Joined<B, R>>> {
        array(&[self.batch.slice(), self.rows.slice(), &[self.rank]], take(&mut self.factored.factors.left))
    }

    /// The singular values or the eigenvalues. The expansion names their type, for `T` may be a float of unknown width.
    pub fn values<Real>(&mut self, _: Element<Real>) -> Array<Real, Larger<B>>
    where
        T: Scalar<Real = Real>,
    {
        array(&[self.batch.slice(), &[self.rank]], take(&mut self.factored.factors.values))
    }

    /// `v` or `r`.
    pub fn right(&mut self) -> Array<T, Larger<Joined<B, C>>> {
        array(&[self.batch.slice(), &[self.rank], self.columns.slice()], take(&mut self.factored.factors.right))
    }

    /// The discarded weight of all matrices together.
    pub fn discarded<Real: FromFloat>(&self, _: Element<Real>) -> Real {
        Real::from_float(total(&self.factored.cuts).discarded)
    }

    /// That of each.
    pub fn each_discarded<Real: FromFloat>(&self, _: Element<Real>) -> Array<Real, B> {
        let weight = |place| Real::from_float(self.factored.cuts.get(place).map_or(0.0, |cut: &Cut| cut.discarded));
        array(&[self.batch.slice()], (0..self.batch.size()).map(weight).collect())
    }

    /// Frees the factors that have not been taken.
    pub fn drop_results(&mut self) {
        self.factored.factors = Factors { left: Vec::new(), values: Vec::new(), right: Vec::new() };
    }

    /// The adjoints of its factors, which start as zeros.
    pub fn adjoints(&self) -> AdjointsOf<'_, T, B, R, C> {
        AdjointsOf { results: self, left: None, values: None, right: None, discarded: None, each_discarded: None }
    }
}

/// The adjoints of some [`Results`], row-major. `None` stands for zeros.
pub struct AdjointsOf<'a, T: Scalar, B, R, C> {
    results: &'a Results<T, B, R, C>,
    left: Option<Cow<'a, [T]>>,
    values: Option<Cow<'a, [T::Real]>>,
    right: Option<Cow<'a, [T]>>,
    discarded: Option<f64>,
    each_discarded: Option<Cow<'a, [T::Real]>>,
}

macro_rules! setters {
    ($($name:ident: $element:ty),*) => {$(
        /// Sets that of the factor of this name.
        pub fn $name<D: Dimension>(self, adjoint: Option<&'a Array<$element, D>>) -> Self {
            let row_major = |array: &'a Array<_, D>| array.as_slice().map_or_else(|| array.iter().copied().collect(), Cow::from);
            Self { $name: adjoint.map(row_major), ..self }
        }
    )*};
}

impl<'a, T: Float, B: Dimension + DimAdd<R, Output: DimAdd<C>>, R: Dimension, C: Dimension> AdjointsOf<'a, T, B, R, C> {
    setters!(left: T, values: T::Real, right: T, each_discarded: T::Real);

    /// Sets that of the discarded weight.
    pub fn discarded(self, adjoint: Option<&T::Real>) -> Self {
        Self { discarded: adjoint.map(|&adjoint| adjoint.into()), ..self }
    }

    /// The adjoint of the argument.
    pub fn of_argument<E: Backend>(self, resources: Resources<'_, E>) -> Checked<Array<T, Whole<B, R, C>>> {
        let Results { batch, rows, columns, .. } = self.results;
        Checked(
            self.elements(resources).map(|elements| array(&[batch.slice(), rows.slice(), columns.slice()], elements)),
        )
    }

    fn elements<E: Backend>(&self, resources: Resources<'_, E>) -> Result<Vec<T>, Fault> {
        fn part<'s, X: Clone>(all: &'s Option<Cow<'_, [X]>>, place: usize, len: usize) -> Option<&'s [X]> {
            all.as_ref().map(|all| &all[place * len..][..len])
        }
        let (Results { factored, rank, batch, rows, columns }, cx) = (self.results, &resources.context());
        let ([count, rows, columns], whole) = ([batch.size(), rows.size(), columns.size()], total(&factored.cuts));
        let mut gradient = with_room([count, rows, columns])?;
        gradient.resize(count * rows * columns, T::default());
        for (place, gradient) in gradient.chunks_exact_mut((rows * columns).max(1)).enumerate() {
            let own = part(&self.each_discarded, place, 1).map(|own| (own[0].into(), factored.cuts[place]));
            let adjoints = Adjoints {
                left: part(&self.left, place, rows * rank),
                values: part(&self.values, place, *rank),
                right: part(&self.right, place, rank * columns),
                discarded: own.or(self.discarded.map(|adjoint| (adjoint, whole))),
            };
            factored.backward[place].add_to(cx, adjoints, gradient)?;
        }
        Ok(gradient)
    }
}
