//! The two loops around a formula that are compiled in the user's crate.

use super::{Cursor, LANES, MAX_STREAMS};
use crate::cpu::simd::{Isa, Routine, Vector, with_vector};
use crate::cpu::traffic::LINE_BYTES;
use crate::scalar::elementary::Math;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;

/// A formula.
pub(crate) trait Body: Copy {
    type Value: Copy;

    /// The value at one point, where `find` gives the address of an input from its number and its size.
    ///
    /// # Safety
    /// Each address holds an element of that input.
    unsafe fn value(&self, math: &Math, find: impl Fn(usize, usize) -> *const u8 + Copy) -> Self::Value;
}

/// Where a kernel reads and writes.
pub(super) struct Piece {
    pub body: *const (),
    pub output: Cursor,
    /// Whether a column may be stored twice, which it may not if an input is the output.
    pub may_overlap: bool,
    pub inputs: [Cursor; MAX_STREAMS],
}

/// Stores the formula's values in some rows and columns.
///
/// # Safety
/// The piece has the body that the kernel was made for, and its cursors reach elements of that body's types.
type Kernel = unsafe fn(&Piece, Range<usize>, Range<usize>);

/// A formula with its types erased.
#[derive(Clone, Copy)]
pub(crate) struct Kernels<'a> {
    pub(super) body: *const (),
    pub(super) value_bytes: usize,
    /// Takes any cursors.
    pub(super) scalar: Kernel,
    /// Takes [`LANES`] columns or more. An input's columns are dense, or else its step is zero and it holds so many
    /// copies. The output's are dense. Their number is a multiple, unless they may overlap.
    pub(super) vector: Option<Kernel>,
    borrow: PhantomData<&'a ()>,
}

impl<'a> Kernels<'a> {
    #[inline(always)]
    pub fn of<B: Body>(body: &'a B) -> Self {
        let vector = with_vector!(Isa::current(), f32, V => {
            if const { matches!(V::ISA, Isa::Portable) } { None } else { Some(V::call::<Vectors<B>> as Kernel) }
        });
        let (body, value_bytes) = (core::ptr::from_ref(body).cast(), size_of::<B::Value>());
        Self { body, value_bytes, scalar: scalar::<B>, vector, borrow: PhantomData }
    }
}

#[inline(never)]
unsafe fn scalar<B: Body>(piece: &Piece, rows: Range<usize>, columns: Range<usize>) {
    // SAFETY: the contract of a kernel.
    unsafe {
        let (body, mut row) = (*piece.body.cast::<B>(), rows.start);
        while row < rows.end {
            let mut column = columns.start;
            while column < columns.end {
                let value = body.value(
                    &Math::scalar(),
                    #[inline(always)]
                    |input, _| piece.inputs[input].at(row, column),
                );
                piece.output.at(row, column).cast::<B::Value>().write(value);
                column += 1;
            }
            row += 1;
        }
    }
}

struct Vectors<B>(PhantomData<B>);

impl<V, B: Body> Routine<V> for Vectors<B> {
    type Data = Piece;

    #[inline(always)]
    unsafe fn run(piece: &Piece, rows: Range<usize>, columns: Range<usize>) {
        // SAFETY: the contract of a kernel, and every lane is written before the lanes are stored.
        unsafe {
            let (body, mut row) = (*piece.body.cast::<B>(), rows.start);
            while row < rows.end {
                // A store that straddles two cache lines takes twice as long, so a long row's second group starts on one.
                let past_line = piece.output.at(row, columns.start).addr() % LINE_BYTES / size_of::<B::Value>();
                let mut overlap = if piece.may_overlap && columns.len() >= 4 * LANES { past_line % LANES } else { 0 };
                let mut next = columns.start;
                while next < columns.end {
                    let column = next.min(columns.end - LANES);
                    // A local array, so that the compiler need not fear that a store changes an input.
                    let (math, mut values, mut lane) = (Math::vector(), [MaybeUninit::<B::Value>::uninit(); LANES], 0);
                    while lane < LANES {
                        values[lane] = MaybeUninit::new(body.value(
                            &math,
                            #[inline(always)]
                            |input, size| piece.inputs[input].at(row, column).wrapping_add(lane * size),
                        ));
                        lane += 1;
                    }
                    if math.met_rare() {
                        scalar::<B>(piece, row..row + 1, column..column + LANES);
                    } else {
                        piece.output.at(row, column).cast::<[MaybeUninit<B::Value>; LANES]>().write(values);
                    }
                    next += LANES - core::mem::take(&mut overlap);
                }
                row += 1;
            }
        }
    }
}
