//! What statements do when the allocator refuses.
#![cfg(all(feature = "std", feature = "ndarray-0_17"))]

use einsmith::{tensor, try_tensor};
use ndarray::{Array1, Array2};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local!(static LARGEST: Cell<usize> = const { Cell::new(usize::MAX) });

struct Refusing;

#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

// SAFETY: `System` does the work, and a refusal is a null pointer.
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // A panic's backtrace is not what is under test.
        if layout.size() > LARGEST.get() && !std::thread::panicking() {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller's contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn with_at_most<V>(bytes: usize, work: impl FnOnce() -> V) -> V {
    LARGEST.set(bytes);
    let value = work();
    LARGEST.set(usize::MAX);
    value
}

#[test]
fn a_result_that_is_refused_is_an_error() {
    let (u, short) = (Array1::from_elem(100_000, 1.0), [1.0; 64]);
    let error = with_at_most(1 << 20, || try_tensor!([i, j] = u[i] * u[j])).unwrap_err();
    assert_eq!(error.to_string(), "cannot allocate a result of 80000000000 bytes");
    assert!(with_at_most(1 << 20, || try_tensor!([i,j]: Vec<[f64; 64]> = u[i] * short[j])).is_err());
}

#[test]
fn a_temporary_that_is_refused_leaves_the_destination_as_it_was() {
    let (u, mut d) = (Array1::from_elem(100_000, 1.0), Array1::from_elem(100_000, 7.0));
    let mut attempt = |statement: &dyn Fn(&mut Array1<f64>) -> Result<(), einsmith::Error>| {
        let error = with_at_most(1 << 20, || statement(&mut d)).unwrap_err();
        assert_eq!(error.to_string(), "cannot allocate a temporary of 80000000000 bytes");
    };
    attempt(&|d| try_tensor!(d[i] = u[i] + (u[i] * u[j]) * u[j]));
    attempt(&|d| {
        try_tensor!(
            #[order(j)]
            d[i] = u[i] + (u[i] * u[j] + u[j] * u[i]) * u[j]
        )
    });
    attempt(&|d| try_tensor!(d[i] = u[i] + max[j,k](min[l](u[j] * u[k] * u[l]))));
    attempt(&|d| try_tensor!(d[i] = d[i] * 2 + (u[i] * u[j]) * u[j]));
    attempt(&|d| try_tensor!(d[i] = (d.view()[i] * u[j]) * u[j]));
    let panics = AssertUnwindSafe(|| tensor! { d[i] = u[i] + (u[i] * u[j]) * u[j]; });
    assert!(with_at_most(1 << 20, || catch_unwind(panics)).is_err());
    assert!(d.iter().all(|&element| element == 7.0));
}

#[test]
fn every_order_of_a_long_product_reserves_its_temporaries() {
    for turn in 0..5 {
        let mut extents = [40, 50, 60, 70, 30];
        extents.rotate_left(turn);
        let [a, b, c, d] = [0, 1, 2, 3].map(|place| Array2::from_elem((extents[place], extents[place + 1]), 1.0));
        let mut out = Array2::from_elem((extents[0], extents[4]), 7.0);
        assert!(with_at_most(4096, || try_tensor!(out[i,m] = 1 + a[i,j] * b[j,k] * c[k,l] * d[l,m])).is_err());
        assert!(out.iter().all(|&element| element == 7.0));
    }
}

#[test]
fn a_kernel_that_is_refused_its_buffer_does_without() {
    let mut random = fastrand::Rng::with_seed(1);
    let [a, b] =
        [(170, 130), (150, 170)].map(|shape| Array2::from_shape_simple_fn(shape, || f64::from(random.i8(-9..10))));
    let mut c = Array2::zeros((130, 150));
    assert!(einsmith::explain!(c[i,j] = a[k,i] * b[j,k]).scratch_bytes() > 0);
    with_at_most(0, || try_tensor!(#[serial] c[i,j] = a[k,i] * b[j,k])).unwrap();
    assert_eq!(c, Array2::from_shape_fn(c.dim(), |(i, j)| (0..170).map(|k| a[[k, i]] * b[[j, k]]).sum::<f64>()));
}
