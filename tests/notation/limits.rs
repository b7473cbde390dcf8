//! Statements at the stated limits compile and are right.

use crate::support::{assert_near, real, sum};
use einsmith::tensor;
use ndarray::{Array2, ArrayD};

#[test]
fn sixty_tensors_in_a_closed_graph() {
    let t = real((2, 2, 2)) + 0.5;
    let prism = tensor! {
        t[a0,a1,r0] * t[a1,a2,r1] * t[a2,a3,r2] * t[a3,a4,r3] * t[a4,a5,r4] * t[a5,a6,r5]
        * t[a6,a7,r6] * t[a7,a8,r7] * t[a8,a9,r8] * t[a9,a10,r9] * t[a10,a11,r10] * t[a11,a12,r11]
        * t[a12,a13,r12] * t[a13,a14,r13] * t[a14,a15,r14] * t[a15,a16,r15] * t[a16,a17,r16] * t[a17,a18,r17]
        * t[a18,a19,r18] * t[a19,a20,r19] * t[a20,a21,r20] * t[a21,a22,r21] * t[a22,a23,r22] * t[a23,a24,r23]
        * t[a24,a25,r24] * t[a25,a26,r25] * t[a26,a27,r26] * t[a27,a28,r27] * t[a28,a29,r28] * t[a29,a0,r29]
        * t[b0,b1,r0] * t[b1,b2,r1] * t[b2,b3,r2] * t[b3,b4,r3] * t[b4,b5,r4] * t[b5,b6,r5]
        * t[b6,b7,r6] * t[b7,b8,r7] * t[b8,b9,r8] * t[b9,b10,r9] * t[b10,b11,r10] * t[b11,b12,r11]
        * t[b12,b13,r12] * t[b13,b14,r13] * t[b14,b15,r14] * t[b15,b16,r15] * t[b16,b17,r16] * t[b17,b18,r17]
        * t[b18,b19,r18] * t[b19,b20,r19] * t[b20,b21,r20] * t[b21,b22,r21] * t[b22,b23,r22] * t[b23,b24,r23]
        * t[b24,b25,r24] * t[b25,b26,r25] * t[b26,b27,r26] * t[b27,b28,r27] * t[b28,b29,r28] * t[b29,b0,r29]
    };
    let rung = Array2::from_shape_fn((4, 4), |(p, q)| sum(2, |r| t[[p / 2, q / 2, r]] * t[[p % 2, q % 2, r]]));
    assert_near(prism / (1..30).fold(rung.clone(), |product, _| product.dot(&rung)).diag().sum(), 1.0);
}

#[test]
fn thirty_two_axes() {
    let mut shape = vec![1; 32];
    (shape[0], shape[13], shape[31]) = (2, 3, 4);
    let a = real(shape);
    let reversed: ArrayD<f64> = tensor! {
        [..] = a[-32,-31,-30,-29,-28,-27,-26,-25,-24,-23,-22,-21,-20,-19,-18,-17,
                 -16,-15,-14,-13,-12,-11,-10,-9,-8,-7,-6,-5,-4,-3,-2,-1]
    };
    assert_eq!(reversed, a.t());
}

/// Calls `tensor!` on `$input` after each step has put it in ten parentheses, or joined it to its copy.
macro_rules! grown {
    ([] $wrap:tt $($input:tt)*) => { tensor!($($input)*) };
    ([$step:tt $($steps:tt)*] () $($input:tt)*) => { grown!([$($steps)*] () (((((((((($($input)*))))))))))) };
    ([$step:tt $($steps:tt)*] $operator:tt $($input:tt)*) => {
        grown!([$($steps)*] $operator $($input)* $operator $($input)*)
    };
}

#[test]
fn sixty_four_nested_brackets() {
    let v = [1, 2];
    assert_eq!(grown!([1 2 3 4 5 6] () (((v[i] * v[i])))), 5);
}

#[test]
fn two_hundred_and_fifty_six_operands_and_a_thousand_and_twenty_four_factors() {
    let (v, x) = ([1, 2], 3);
    assert_eq!(grown!([1 2 3 4 5 6 7] + x * v[i] * 2 * v[i] * 2 * 1 * 1 * 1), 128 * 60);
}
