//! Runs an order that an expansion holds as rows of a table. Each step's kernel call comes from a constant table too.
//!
//! Expansions are safe code, so nothing here trusts the rows.

use super::dense::Dense;
use super::label::Labels;
use super::primitives::holds;
use super::target::Target;
use super::view::{Slot, View};
use crate::array::shape::Dim;
use crate::array::tuples::MAX_RANK;
use crate::cpu::backend::Backend;
use crate::cpu::context::Context;
use crate::executor::binding::{Layout, mismatch};
use crate::executor::calls::{Arrays, Products, products};
use crate::executor::seam::{ContractPairs, Pair};
use crate::scalar::Scalar;
use crate::scalar::form::{Form, FormKind, Plain};
use crate::scalar::scale::{One, Scale};
use crate::scalar::write::Overwrite;
use crate::sealed::Sealed;
use core::mem::MaybeUninit;

/// A view without its types.
#[derive(Clone, Copy)]
pub struct Factor<'a> {
    start: *mut u8,
    layout: Layout<'a>,
    form: FormKind,
}

/// Views, in pairs of pairs.
pub trait Factors: Sealed {
    /// The statement's type.
    type Scalar: Scalar;
    /// How many there are.
    const COUNT: usize;
    /// Which forms they and their products have, indexed by [`FormKind`].
    const FORMS: [bool; 3];

    /// The one at this place, which is below the count.
    fn get(&self, place: usize) -> Factor<'_>;
}

impl<T: Scalar, F: Form, L: Labels> Sealed for &View<'_, T, F, L> {}

impl<T: Scalar, F: Form, L: Labels> Factors for &View<'_, T, F, L> {
    type Scalar = T;
    const COUNT: usize = 1;
    const FORMS: [bool; 3] = [!F::IS_REAL, F::IS_CONJ, F::IS_REAL];

    #[inline(always)]
    fn get(&self, _: usize) -> Factor<'_> {
        Factor { start: self.array.start.cast(), layout: self.layout(), form: F::KIND }
    }
}

impl<First: Factors, Second: Factors<Scalar = First::Scalar>> Factors for (First, Second) {
    type Scalar = First::Scalar;
    const COUNT: usize = First::COUNT + Second::COUNT;
    const FORMS: [bool; 3] = {
        let (first, second) = (First::FORMS, Second::FORMS);
        [first[0] | second[0], first[1] | second[1], first[2] | second[2]]
    };

    #[inline(always)]
    fn get(&self, place: usize) -> Factor<'_> {
        if place < First::COUNT { self.0.get(place) } else { self.1.get(place - First::COUNT) }
    }
}

/// What the types of a product say.
struct Types<S> {
    inputs: usize,
    /// That of `T`, and of `T::Real`.
    elements: [core::alloc::Layout; 2],
    into_temporary: Products<One>,
    into_target: Products<S>,
}

impl<'a, T, E, C, S, Inputs, const SLOTS: usize> ContractPairs<C, S, Inputs, [&mut Slot<'a>; SLOTS]> for Dense<'_, E>
where
    Inputs: Factors<Scalar = T>,
    T: Scalar,
    E: Backend,
    C: Target<T, Plain, Written = ()>,
    S: Scale<T>,
{
    type Output = ();

    #[inline(always)]
    fn contract_pairs(
        &self,
        mut target: C,
        scale: S,
        inputs: Inputs,
        pairs: &'static [Pair],
        slots: [&mut Slot<'a>; SLOTS],
    ) {
        let types = const {
            assert!(holds::<C::Form>(S::IS_REAL && !Inputs::FORMS[FormKind::Plain as usize]));
            &Types {
                inputs: Inputs::COUNT,
                elements: [core::alloc::Layout::new::<T>(), core::alloc::Layout::new::<T::Real>()],
                into_temporary: products::<T, Overwrite, One, E>(Inputs::FORMS, true),
                into_target: products::<T, C::Write, S, E>(Inputs::FORMS, C::Form::IS_REAL),
            }
        };
        let c = target.open();
        let result = (c.start.cast(), Layout { labels: C::Labels::IDS, dims: c.dims.as_ref() });
        // SAFETY: the calls are picked for these types, and borrows keep the target and the slots apart from the views.
        // The last call writes the whole target.
        unsafe {
            run(&self.context, types, scale, &|place| inputs.get(place), pairs, slots, result);
            target.close(c);
        }
    }
}

/// The temporary that a slot holds.
#[derive(Clone, Copy)]
struct Held {
    tensor: usize,
    start: *mut u8,
    form: FormKind,
    dims: [MaybeUninit<Dim>; MAX_RANK],
}

/// # Safety
/// `types` must be those of the inputs and of the result, which is writable.
#[inline(never)]
unsafe fn run<'i, S, const SLOTS: usize>(
    context: &Context<'_>,
    types: &Types<S>,
    scale: S,
    input: &dyn Fn(usize) -> Factor<'i>,
    pairs: &[Pair],
    slots: [&mut Slot<'_>; SLOTS],
    (result_start, result): (*mut u8, Layout<'_>),
) {
    let mut held = [Held {
        tensor: 0,
        start: core::ptr::null_mut(),
        form: FormKind::Plain,
        dims: [MaybeUninit::uninit(); MAX_RANK],
    }; SLOTS];
    for (row, &(a, b, slot, labels)) in pairs.iter().enumerate() {
        let is_last = row + 1 == pairs.len();
        let held = &raw mut held;
        let factor = |tensor: usize| {
            let Some(maker) = tensor.checked_sub(types.inputs) else { return input(tensor) };
            let (.., place, labels) = pairs[maker];
            // SAFETY: only the entry of another slot is written while this one is read. If it holds this tensor, a
            // dim is written for each of the tensor's labels.
            unsafe {
                let held = &(*held)[place];
                if held.tensor != tensor || place == slot && !is_last {
                    mismatch();
                }
                let dims = core::slice::from_raw_parts(held.dims.as_ptr().cast(), labels.len());
                Factor { start: held.start, layout: Layout { labels, dims }, form: held.form }
            }
        };
        let (a, b) = (factor(a), factor(b));
        let arrays =
            |start, layout| Arrays { layouts: [a.layout, b.layout, layout], starts: [a.start, b.start, start] };
        if is_last {
            // SAFETY: the caller's contract, and the temporaries are written and still in their slots.
            return unsafe {
                types.into_target[a.form as usize][b.form as usize](context, scale, &arrays(result_start, result))
            };
        }
        let is_real = a.form == FormKind::Real && b.form == FormKind::Real;
        // SAFETY: neither factor is in this slot. Its dims are written before they are read, and the call fills a
        // temporary whose labels are distinct.
        unsafe {
            let new = &mut (*held)[slot];
            for (dim, label) in new.dims[..labels.len()].iter_mut().zip(labels) {
                let find = |layout: Layout<'_>| Some(layout.dims[layout.labels.iter().position(|own| own == label)?]);
                dim.write(find(a.layout).or_else(|| find(b.layout)).unwrap_or_else(|| mismatch()));
            }
            let dims = core::slice::from_raw_parts_mut(new.dims.as_mut_ptr().cast(), labels.len());
            new.start = slots[slot].place_labelled(types.elements[usize::from(is_real)], labels, dims);
            (new.tensor, new.form) = (types.inputs + row, if is_real { FormKind::Real } else { FormKind::Plain });
            types.into_temporary[a.form as usize][b.form as usize](
                context,
                One,
                &arrays(new.start, Layout { labels, dims }),
            );
        }
    }
    mismatch()
}
