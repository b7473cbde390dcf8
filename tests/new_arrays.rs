//! A new array is not zeroed before its statement writes it, and still has every element written.
#![cfg(all(feature = "std", feature = "ndarray-0_17"))]

use einsmith::{Scalar, einsum, tensor};
use ndarray::{Array1, Array2, Array3, ArrayD, Axis};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ops::{Add, Mul};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What fresh memory is full of. As floats, these are NaNs.
const POISON: u8 = 0xFF;

const ROWS: usize = 41;
const COLUMNS: usize = 53;
const RESULT_BYTES: usize = ROWS * COLUMNS * 8;

thread_local! {
    /// How many blocks of a result's size were asked for as zeros.
    static ZEROED: Cell<usize> = const { Cell::new(0) };
    /// How many were freed while most of their bytes were still poison.
    static UNWRITTEN: Cell<usize> = const { Cell::new(0) };
}

struct Poisoning;

#[global_allocator]
static ALLOCATOR: Poisoning = Poisoning;

// SAFETY: `System` does the work.
unsafe impl GlobalAlloc for Poisoning {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract, and the block has that size.
        unsafe {
            let start = System.alloc(layout);
            if !start.is_null() {
                start.write_bytes(POISON, layout.size());
            }
            start
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        ZEROED.set(ZEROED.get() + usize::from(layout.size() == RESULT_BYTES));
        // SAFETY: the caller's contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract. Blocks of this size hold numbers or poison.
        unsafe {
            if layout.size() == RESULT_BYTES {
                let poisoned = (0..RESULT_BYTES).filter(|&at| start.add(at).read_volatile() == POISON).count();
                UNWRITTEN.set(UNWRITTEN.get() + usize::from(poisoned > RESULT_BYTES / 2));
            }
            System.dealloc(start, layout);
        }
    }
}

/// A number whose products panic.
#[derive(Clone, Copy)]
struct Fragile(u64);

impl Add for Fragile {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Mul for Fragile {
    type Output = Self;

    fn mul(self, _: Self) -> Self {
        panic!("a product")
    }
}

impl Scalar for Fragile {
    type Real = Self;

    fn zero() -> Self {
        Self(0)
    }
    fn one() -> Self {
        Self(1)
    }
    fn conj(self) -> Self {
        self
    }
    fn from_real(real: Self) -> Self {
        real
    }
    fn real(self) -> Self {
        self
    }
}

fn random<const N: usize>(shape: [usize; N]) -> ArrayD<f64> {
    let mut rng = fastrand::Rng::with_seed(shape.iter().sum::<usize>() as u64);
    ArrayD::from_shape_simple_fn(&shape[..], || f64::from(rng.i8(..)))
}

fn matrix(rows: usize, columns: usize) -> Array2<f64> {
    random([rows, columns]).into_dimensionality().unwrap()
}

#[test]
fn floats_are_not_allocated_as_zeros() {
    let (a, b, x) = (matrix(ROWS, 7), matrix(7, COLUMNS), matrix(ROWS, COLUMNS));
    let (product, clipped) = (a.dot(&b), x.mapv(|x| x.max(0.0)));
    let before = ZEROED.get();
    tensor! { let c[i,k] = a[i,j] * b[j,k]; }
    assert_eq!(c, product);
    assert_eq!(tensor!([k, i] = x[i, k]), x.t());
    assert_eq!(tensor!([i,k]: Array2<_> = a[i,j] * b[j,k] - 2 * x[i,k]), &product - 2.0 * &x);
    assert_eq!(tensor!([i, k] = max(x[i, k], 0)), clipped);
    assert_eq!(tensor!([..] = max(x[..], 0)), clipped);
    assert_eq!(tensor!([i,k]: Vec<[f64; COLUMNS]> = x[i,k]).as_flattened(), x.as_slice().unwrap());
    assert_eq!(einsum!("ij,jk->ik", a, b), product);
    assert_eq!(einsum("ij,jk->ik", &[a.view().into_dyn(), b.view().into_dyn()]).unwrap(), product.into_dyn());
    assert_eq!(ZEROED.get(), before);
}

#[test]
fn nothing_is_written_before_the_first_value() {
    fn is_unwritten_at_the_panic<V>(statement: impl FnOnce() -> V) -> bool {
        let before = UNWRITTEN.get();
        assert!(catch_unwind(AssertUnwindSafe(statement)).is_err());
        UNWRITTEN.get() == before + 1
    }
    let [a, b] = [(ROWS, 7), (7, COLUMNS)].map(|shape| Array2::from_elem(shape, Fragile(2)));
    assert!(is_unwritten_at_the_panic(|| tensor!([i, k] = a[i, j] * b[j, k])));
    assert!(is_unwritten_at_the_panic(|| einsum("ij,jk->ik", &[a.view().into_dyn(), b.view().into_dyn()])));
    // Its temporary is so large that it runs in blocks.
    let one = Array3::from_elem((1, 1, 1), Fragile(2));
    let wide = one.broadcast((ROWS, COLUMNS, 2000)).unwrap().into_dyn();
    assert!(is_unwritten_at_the_panic(|| einsum("ikj,ikj,ikj->ik", &[wide.view(), wide.view(), wide.view()])));

    let (x, refuse) = (matrix(ROWS, COLUMNS), |_: f64| -> f64 { panic!("a function") });
    assert!(is_unwritten_at_the_panic(|| tensor!([i, k] = refuse(x[i, k]))));
    assert!(is_unwritten_at_the_panic(|| tensor!([..] = refuse(x[..]))));
}

#[test]
fn elements_that_get_no_term_are_zero() {
    let (a, b, v) = (matrix(ROWS, 0), matrix(0, COLUMNS), Array1::from_iter(random([ROWS])));
    assert_eq!(tensor!([i, k] = a[i, j] * b[j, k]), Array2::<f64>::zeros((ROWS, COLUMNS)));
    assert_eq!(tensor!([i, i] = v[i]), Array2::from_diag(&v));
}

#[test]
fn every_block_of_a_batch_is_written() {
    let [a, b, c] = [[900, 5, 6], [900, 6, 7], [900, 7, 4]].map(|shape| random(shape).into_dimensionality().unwrap());
    let [a, b, c]: [&Array3<f64>; 3] = [&a, &b, &c];
    let result = tensor!([n, i, l] = a[n, i, j] * b[n, j, k] * c[n, k, l]);
    for (n, item) in result.outer_iter().enumerate() {
        let [a, b, c] = [a, b, c].map(|batch| batch.index_axis(Axis(0), n));
        assert_eq!(item, a.dot(&b).dot(&c));
    }
}

#[test]
fn the_type_of_a_result_may_be_generic() {
    fn outer<T: Scalar, const N: usize>(u: &[T], v: &[T; N]) -> (Vec<T>, Vec<[T; N]>, Array2<T>) {
        (tensor!([i]: Vec<_> = u[i] * u[i]), tensor!([i,j]: Vec<[T; N]> = u[i] * v[j]), tensor!([i, j] = u[i] * v[j]))
    }
    let (squares, rows, array) = outer(&[2, 3], &[5, 7, 11]);
    assert_eq!((squares, rows.as_flattened()), (vec![4, 9], array.as_slice().unwrap()));
    assert_eq!(rows, [[10, 14, 22], [15, 21, 33]]);
}
