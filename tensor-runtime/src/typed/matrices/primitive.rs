//! Applies a function to each matrix of a batch: in closed form and inlined, or by the library.

use super::Sides;
use super::functions::{MOST_ROWS, MatrixFunction, for_each};
use super::library::{Batch, FunctionKind, Library};
use crate::cpu::context::Context;
use crate::error::{Checked, Fault};
use crate::executor::binding::mismatch;
use crate::executor::seam::Matrices;
use crate::scalar::Scalar;
use crate::scalar::form::Form;
use crate::scalar::write::Write;
use crate::typed::Dense;
use crate::typed::formula::nest;
use crate::typed::formula::route::points;
use crate::typed::formula::walk::{ArrayWalk, Input, Walk};
use crate::typed::label::Labels;
use crate::typed::target::{Opened, Target};

impl<E, C, M, L, B, Rows, Columns, I, Lib> Matrices<C, M, L, Sides<B, Rows, Columns>, I, Lib> for Dense<'_, E>
where
    L: Labels,
    B: Labels,
    Rows: Labels,
    Columns: Labels,
    I: Input,
    M: MatrixFunction<I::Value>,
    C: Target<M::Element, M::Form>,
    Lib: Library,
{
    type Output = Checked<C::Written>;

    #[inline(always)]
    fn matrices(&self, target: C, _: M, labels: L, sides: Sides<B, Rows, Columns>, inputs: I, _: Lib) -> Self::Output {
        let (has_closed_form, is_lone) = const {
            let (batch, all) = (B::TAGS.len(), L::TAGS.len());
            assert!(batch + 2 <= all && batch + Rows::TAGS.len() + Columns::TAGS.len() == all);
            assert!(nest::kept(L::TAGS, <C::Labels>::TAGS) == if is_number(M::KIND) { batch } else { all });
            let has_closed_form =
                batch + 2 == all && !matches!(M::KIND, FunctionKind::Exponential | FunctionKind::ExponentialAdjoint);
            (has_closed_form, batch == 0 && L::RUN_TIME > 0)
        };
        let ([count, side, _], inputs) = (sides.counts(), inputs.bind::<L>(&labels.extents()));
        // SAFETY: the inputs are bound to these labels, and the target's labels are checked above.
        Checked(unsafe {
            // A batch, like a fixed extent, is meant to be quick. A lone matrix gets the care that larger ones do.
            let suits = || side <= MOST_ROWS && (!is_lone || suits_closed_form::<M, L, _, Lib>(labels, inputs));
            if has_closed_form && (!Lib::EXISTS || suits()) {
                Ok(in_closed_form::<C, M, L, _>(&self.context, target, labels, inputs))
            } else {
                by_library::<C, M, L, _, Lib>(&self.context, target, labels, B::TAGS.len(), [count, side], inputs)
            }
        })
    }
}

const fn is_number(kind: FunctionKind) -> bool {
    matches!(kind, FunctionKind::Determinant)
}

/// Visits each element of `inputs` in row-major order.
///
/// # Safety
/// `inputs` are bound to `labels`.
#[inline(always)]
unsafe fn read<M: MatrixFunction<W::Value>, L: Labels, W: Walk<L>>(
    labels: L,
    inputs: W,
    mut visit: impl FnMut(usize, [<M::Form as Form>::Stored<M::Element>; 2]),
) {
    let mut place = 0;
    nest::all::<L>(&labels.extents(), |at| {
        // SAFETY: the point lies in the loops that the inputs are bound to.
        visit(place, M::elements(unsafe { inputs.get(at) }).map(<M::Form>::store));
        place += 1;
    });
}

/// # Safety
/// That of [`read`].
#[inline]
unsafe fn suits_closed_form<M: MatrixFunction<W::Value>, L: Labels, W: Walk<L>, Lib: Library>(
    labels: L,
    inputs: W,
) -> bool {
    let mut elements = [Scalar::zero(); MOST_ROWS * MOST_ROWS];
    // SAFETY: the caller's contract.
    unsafe { read::<M, L, W>(labels, inputs, |place, [element, _]| elements[place] = element) };
    Lib::suits_closed_form(&elements)
}

/// Writes `value` to an opened target at a point.
///
/// # Safety
/// The point lies in the loops that `output` is bound to.
#[inline(always)]
unsafe fn put<T: Scalar, F: Form, W: Write, L: Labels>(output: &ArrayWalk<T, F, L, (), 0>, at: &L::Numbers, value: T) {
    // SAFETY: the caller's contract, and a target that accumulates is initialised.
    unsafe {
        let place = output.find(at).unwrap_unchecked();
        place.write(F::store(if W::ACCUMULATES { F::load::<T>(*place) + value } else { value }));
    }
}

#[inline(always)]
fn walk<T: Scalar, F: Form, Own: Labels, L: Labels>(labels: L, opened: Opened<T, F, Own>) -> ArrayWalk<T, F, L, (), 0> {
    ArrayWalk::new::<Own>(&labels.extents(), opened, [], ())
}

/// # Safety
/// `inputs` are bound to `labels`, whose last two are the rows and the columns. The target has the others, and these
/// too unless the result is a number.
#[inline(always)]
unsafe fn in_closed_form<C, M, L, W>(context: &Context<'_>, mut target: C, labels: L, inputs: W) -> C::Written
where
    C: Target<M::Element, M::Form>,
    M: MatrixFunction<W::Value>,
    L: Labels,
    W: Walk<L>,
{
    let (row, extents, opened) = (const { L::TAGS.len() - 2 }, labels.extents(), target.open());
    let (output, side) = (walk::<M::Element, C::Form, C::Labels, L>(labels, opened), extents.as_ref()[row]);
    if side != extents.as_ref()[row + 1] || side as usize > MOST_ROWS {
        mismatch();
    }
    // SAFETY: every point lies in the loops that both are bound to, borrows keep them apart, and the points of the
    // target's labels are each written once.
    unsafe {
        nest::shared::<L, nest::Batch>(
            context,
            labels,
            points(extents.as_ref()),
            #[inline(always)]
            move |batch| {
                let at = |down: usize, right: usize| {
                    let mut at = *batch;
                    (at.as_mut()[row], at.as_mut()[row + 1]) = (down as isize, right as isize);
                    at
                };
                let put = |down, right, value| put::<_, _, C::Write, L>(&output, &at(down, right), value);
                macro_rules! sides {
                    ($($side:literal)*) => {$(
                        if const { !matches!(L::TAGS[L::TAGS.len() - 1].fixed, Some(fixed) if fixed != $side) } && side == $side {
                            let result = M::apply::<$side>(#[inline(always)] |down, right| inputs.get(&at(down, right)));
                            if const { is_number(M::KIND) } {
                                return put(0, 0, result[0][0]);
                            }
                            return for_each::<$side>(#[inline(always)] |down, right| put(down, right, result[down][right]));
                        }
                    )*};
                }
                sides!(1 2 3 4);
                if const { is_number(M::KIND) } {
                    put(0, 0, Scalar::one());
                }
            },
        );
        target.close(opened)
    }
}

/// The target is opened only once all results are known.
///
/// # Safety
/// `inputs` are bound to `labels`. The target has the first `batch` of them, and the others too unless the result is a
/// number.
#[inline(never)]
unsafe fn by_library<C, M, L, W, Lib>(
    context: &Context<'_>,
    target: C,
    labels: L,
    batch: usize,
    [count, side]: [usize; 2],
    inputs: W,
) -> Result<C::Written, Fault>
where
    C: Target<M::Element, M::Form>,
    M: MatrixFunction<W::Value>,
    L: Labels,
    W: Walk<L>,
    Lib: Library,
{
    let (mut target, mut written, mut ends) = (Some(target), None, labels.extents());
    if is_number(M::KIND) {
        ends.as_mut()[batch..].fill(1);
    }
    let fill = &mut |[first, second]: [&mut [_]; 2]| {
        let visit = |place: usize, elements: [_; 2]| {
            first[place] = elements[0];
            second.get_mut(place).into_iter().for_each(|element| *element = elements[1]);
        };
        // SAFETY: the caller's contract.
        unsafe { read::<M, L, W>(labels, inputs, visit) }
    };
    let take = &mut |results: &[_]| {
        let Some(mut target) = target.take() else { return };
        let (opened, mut results) = (target.open(), results.iter());
        let output = walk::<M::Element, C::Form, C::Labels, L>(labels, opened);
        // SAFETY: each point of the target's labels is written once. The others count for nothing in its offsets.
        unsafe {
            nest::all::<L>(&ends, |at| {
                put::<_, _, C::Write, L>(&output, at, <M::Form>::load(*results.next().unwrap_or_else(|| mismatch())));
            });
            written = Some(target.close(opened));
        }
    };
    Lib::apply(context, Batch { kind: M::KIND, count, side, fill, take })?;
    Ok(written.unwrap_or_else(|| mismatch()))
}
