//! Reductions: of one value at a time, and of a tile of them.

use super::{Cursor, Sides, vectorised};
use crate::scalar::float::Primitive;
use crate::scalar::write::Write;
use crate::scalar::{FloatKind, Scalar};
use crate::sealed::Sealed;
use core::marker::PhantomData;

/// A way to reduce values of type `X`, which come in the order of their positions.
pub trait Reduction<X: Scalar>: Sealed {
    /// What it keeps of the values so far.
    type State: Copy;
    /// What it stores.
    type Result: Scalar;
    /// The same reduction for long runs of single-precision numbers with so many parts.
    type Wide<const PARTS: usize>: Reduction<X, Result = Self::Result>;

    /// The state with no value.
    fn start() -> Self::State;
    /// The state of one value.
    fn of(value: X, position: usize) -> Self::State;
    /// The state of the values of both.
    fn merge(earlier: Self::State, later: Self::State) -> Self::State;
    /// The state of some values, from the position `first` on.
    fn of_line(values: &[X], first: usize) -> Self::State;
    /// The result.
    fn finish(state: Self::State) -> Self::Result;
    /// The result of no value.
    #[inline(always)]
    fn empty() -> Self::Result {
        // A sum starts from -0.0.
        Self::finish(Self::start()) + Scalar::zero()
    }
}

/// Combines `values`, which are not empty, in independent chains that the compiler puts in vectors.
#[inline(always)]
fn in_lanes<X: Copy>(values: &[X], combine: impl Fn(X, X) -> X + Copy) -> X {
    #[inline(always)]
    fn chains<X: Copy, const N: usize>(values: &[X], combine: impl Fn(X, X) -> X) -> (Option<X>, &[X]) {
        let ([first, others @ ..], rest) = values.as_chunks::<N>() else { return (None, values) };
        let mut lanes = *first;
        for chunk in others {
            (0..N).for_each(|lane| lanes[lane] = combine(lanes[lane], chunk[lane]));
        }
        macro_rules! halve {
            ($($half:literal)*) => {$(
                if N > $half {
                    (0..$half).for_each(|lane| lanes[lane] = combine(lanes[lane], lanes[lane + $half]));
                }
            )*};
        }
        halve!(16 8 4 2 1);
        (Some(lanes[0]), rest)
    }
    let (long, rest) = chains::<X, 32>(values, combine);
    let (short, rest) = chains::<X, 8>(rest, combine);
    let (start, rest) = match (long, short) {
        (Some(long), Some(short)) => (combine(long, short), rest),
        (Some(only), _) | (_, Some(only)) => (only, rest),
        _ => (rest[0], &rest[1..]),
    };
    rest.iter().copied().fold(start, combine)
}

#[inline(always)]
#[expect(clippy::eq_op, reason = "only a NaN differs from itself")]
fn is_nan<X: PartialEq>(value: X) -> bool {
    value != value
}

/// Whether `later` is a NaN, or beyond `earlier` in the direction of `max` or of `min`.
#[inline(always)]
pub(crate) fn beats<X: Primitive, const MAX: bool>(later: X, earlier: X) -> bool {
    (if MAX { X::is_less(earlier, later) } else { X::is_less(later, earlier) }) | is_nan(later)
}

/// The same, but of two NaNs the earlier wins.
#[inline(always)]
pub(crate) fn overtakes<X: Primitive, const MAX: bool>(later: X, earlier: X) -> bool {
    beats::<X, MAX>(later, earlier) & !is_nan(earlier)
}

macro_rules! reductions {
    ($($(#[$doc:meta])* $name:ident<X: $bound:path>, $wide:ty, $start:expr, |$a:ident, $b:ident| $merge:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name;

        impl Sealed for $name {}

        impl<X: $bound> Reduction<X> for $name {
            type State = X;
            type Result = X;
            type Wide<const PARTS: usize> = $wide;

            #[inline(always)]
            fn start() -> X {
                $start
            }
            #[inline(always)]
            fn of(value: X, _: usize) -> X {
                value
            }
            #[inline(always)]
            fn merge($a: X, $b: X) -> X {
                $merge
            }
            #[inline(always)]
            fn of_line(values: &[X], _: usize) -> X {
                in_lanes(values, Self::merge)
            }
            #[inline(always)]
            fn finish(state: X) -> X {
                state
            }
        }
    )*};
}

reductions! {
    /// `sum`
    Sum<X: Scalar>, WideSum<PARTS>, X::sum_start(), |a, b| a + b;
    /// `prod`
    Prod<X: Scalar>, Self, X::one(), |a, b| a * b;
    /// `max`
    Max<X: Primitive>, Self, X::BOUNDS[0], |a, b| if beats::<X, true>(b, a) { b } else { a };
    /// `min`
    Min<X: Primitive>, Self, X::BOUNDS[1], |a, b| if beats::<X, false>(b, a) { b } else { a };
}

/// A sum of single-precision numbers in double precision.
pub struct WideSum<const PARTS: usize>;

impl<const PARTS: usize> WideSum<PARTS> {
    #[inline(always)]
    fn check<X: Scalar>() {
        assert!(narrow_parts::<X>() == Some(PARTS));
    }
}

/// How many `f32`s an `X` is, if it is a float of that precision.
pub(crate) const fn narrow_parts<X: Scalar>() -> Option<usize> {
    match X::NATIVE.float() {
        Some(FloatKind::F32) => Some(1),
        Some(FloatKind::C32) => Some(2),
        _ => None,
    }
}

impl<const PARTS: usize> Sealed for WideSum<PARTS> {}

impl<X: Scalar, const PARTS: usize> Reduction<X> for WideSum<PARTS> {
    type State = [f64; PARTS];
    type Result = X;
    type Wide<const OTHER: usize> = Self;

    #[inline(always)]
    fn start() -> Self::State {
        [-0.0; PARTS]
    }
    #[inline(always)]
    fn of(value: X, _: usize) -> Self::State {
        Self::check::<X>();
        // SAFETY: an `X` is so many `f32`s.
        let parts: [f32; PARTS] = unsafe { core::mem::transmute_copy(&value) };
        core::array::from_fn(|part| parts[part].into())
    }
    #[inline(always)]
    fn merge(earlier: Self::State, later: Self::State) -> Self::State {
        core::array::from_fn(|part| earlier[part] + later[part])
    }
    #[inline(always)]
    fn of_line(values: &[X], _: usize) -> Self::State {
        Self::of(Sum::of_line(values, 0), 0)
    }
    #[inline(always)]
    fn finish(state: Self::State) -> X {
        Self::check::<X>();
        // SAFETY: as in `of`.
        unsafe { core::mem::transmute_copy::<[f32; PARTS], X>(&core::array::from_fn(|part| state[part] as f32)) }
    }
}

/// The first position of the greatest value, or of the least, or of a NaN.
#[derive(Clone, Copy)]
pub struct Arg<const MAX: bool>;

/// `argmax`
pub const ARG_MAX: Arg<true> = Arg;
/// `argmin`
pub const ARG_MIN: Arg<false> = Arg;

impl<const MAX: bool> Sealed for Arg<MAX> {}

impl<X: Primitive, const MAX: bool> Reduction<X> for Arg<MAX> {
    type State = (X, usize);
    type Result = usize;
    type Wide<const PARTS: usize> = Self;

    #[inline(always)]
    fn start() -> Self::State {
        (X::BOUNDS[usize::from(!MAX)], 0)
    }
    #[inline(always)]
    fn of(value: X, position: usize) -> Self::State {
        (value, position)
    }
    #[inline(always)]
    fn merge(earlier: Self::State, later: Self::State) -> Self::State {
        if overtakes::<X, MAX>(later.0, earlier.0) { later } else { earlier }
    }
    #[inline(always)]
    fn of_line(values: &[X], first: usize) -> Self::State {
        let best = if MAX { Max::of_line(values, 0) } else { Min::of_line(values, 0) };
        (best, first + values.iter().take_while(|&&value| value != best && !is_nan(value)).count())
    }
    #[inline(always)]
    fn finish(state: Self::State) -> usize {
        state.1
    }
}

/// Which loops of a tile are reduced, and the position in them of its first value.
#[derive(Clone, Copy)]
pub(super) struct Across {
    pub rows: bool,
    pub columns: bool,
    pub first: usize,
}

/// A reduction with its types erased. Each function takes a dense array of states, with one for each result of a tile.
pub(crate) struct Fold {
    pub(super) state_bytes: usize,
    pub(super) start: unsafe fn(*mut u8, usize),
    /// Takes in a dense tile of values.
    pub(super) add: unsafe fn(*mut u8, *const u8, Sides, Across),
    /// Takes in so many later states.
    pub(super) merge: unsafe fn(*mut u8, *const u8, usize),
    pub(super) finish: unsafe fn(*const u8, Cursor, Sides),
}

impl Fold {
    pub const fn of<X: Scalar, R: Reduction<X>, W: Write>() -> Self {
        Self {
            state_bytes: size_of::<R::State>(),
            start: Typed::<X, R>::start,
            add: Typed::<X, R>::add,
            merge: Typed::<X, R>::merge,
            finish: Typed::<X, R>::finish::<W>,
        }
    }
}

/// The functions of a [`Fold`].
///
/// # Safety of each
/// The pointers are to aligned arrays of these types and sizes, which do not overlap.
struct Typed<X, R>(PhantomData<(X, R)>);

impl<X: Scalar, R: Reduction<X>> Typed<X, R> {
    unsafe fn start(states: *mut u8, count: usize) {
        // SAFETY: the caller's contract.
        (0..count).for_each(|place| unsafe { states.cast::<R::State>().add(place).write(R::start()) });
    }

    unsafe fn add(states: *mut u8, values: *const u8, Sides { rows, columns }: Sides, across: Across) {
        let (rows, columns) = if across.rows && across.columns { (1, rows * columns) } else { (rows, columns) };
        let width = if across.columns { 1 } else { columns };
        // SAFETY: the caller's contract.
        unsafe {
            vectorised(
                #[inline(always)]
                move || {
                    for row in 0..rows {
                        let values = core::slice::from_raw_parts(values.cast::<X>().add(row * columns), columns);
                        let states = states.cast::<R::State>().add(if across.rows { 0 } else { row * width });
                        if across.columns {
                            *states = R::merge(*states, R::of_line(values, across.first));
                            continue;
                        }
                        let position = across.first + if across.rows { row } else { 0 };
                        for (state, &value) in core::slice::from_raw_parts_mut(states, width).iter_mut().zip(values) {
                            *state = R::merge(*state, R::of(value, position));
                        }
                    }
                },
            );
        }
    }

    unsafe fn merge(states: *mut u8, later: *const u8, count: usize) {
        let (states, later) = (states.cast::<R::State>(), later.cast::<R::State>());
        // SAFETY: the caller's contract.
        (0..count).for_each(|place| unsafe { *states.add(place) = R::merge(*states.add(place), *later.add(place)) });
    }

    unsafe fn finish<W: Write>(states: *const u8, output: Cursor, sides: Sides) {
        for row in 0..sides.rows {
            for column in 0..sides.columns {
                // SAFETY: the caller's contract, and an output that accumulates is initialised.
                unsafe {
                    let result = R::finish(*states.cast::<R::State>().add(row * sides.columns + column));
                    let place = output.at(row, column).cast::<R::Result>();
                    place.write(if W::ACCUMULATES { *place + result } else { result });
                }
            }
        }
    }
}
