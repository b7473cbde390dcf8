//! Has no global allocator, so it does not link if anything asks for one.
#![no_std]
#![no_main]

use core::ffi::c_int;
use core::hint::black_box;
use einsmith::{grad, tensor};

#[link(name = "c")]
unsafe extern "C" {
    safe fn abort() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}

#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    let (a, b, v) = black_box(([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], [[1.0, 0.0], [2.0, 1.0], [0.0, 3.0]], [1.0, 10.0]));
    assert!(tensor!([i] = a[i,j] * b[j,k] * v[k]) == [115.0, 244.0]);

    // Too large to be inlined, so this goes through the kernels.
    let (a, b, c) = black_box(([[2.0; 20]; 24], [[3.0; 28]; 20], [[5.0; 16]; 28]));
    assert!(tensor!([i,l] = a[i,j] * b[j,k] * c[k,l]) == [[30.0 * 20.0 * 28.0; 16]; 24]);

    // Formulas: inlined, and then in tiles, with temporaries and a gradient.
    let (f, at) = black_box(([[2.0, 0.0], [0.0, 4.0]], [1u8, 1]));
    assert!(tensor!([i] = inv[i; j](f[i,j]) * sqrt(f[at[j], {1}]) / max[k](f[k,k])) == [0.25, 0.125]);
    assert!(tensor!([i,j] = exp(a[i,j] - a[wrap(i+1), j]) / sum[k](a[i,k])) == [[0.025; 20]; 24]);
    assert!(grad!(sum[i,j](a[i,j].powi(3)); a).1 == [[12.0; 20]; 24]);
    0
}
