//! What statements take from the heap, and when they give it back.
#![cfg(all(feature = "std", feature = "ndarray-0_17"))]

mod heap;

use einsmith::{Tape, Var, Workspace, tensor, try_tensor};
use heap::on_a_new_thread;
use ndarray::{Array1, Array2, Array3, Array4};
use num_complex::Complex64;
use std::sync::atomic::Ordering::Relaxed;

fn dmrg_operands(bond: usize) -> (Array3<Complex64>, Array3<Complex64>, Array4<Complex64>) {
    (Array3::ones((bond, 4, bond)), Array3::ones((bond, bond, 7)), Array4::ones((4, 4, 7, 7)))
}

#[test]
fn only_the_first_call_allocates() {
    on_a_new_thread(|account| {
        for bond in [8, 13, 40] {
            let (mut psi, l, o) = dmrg_operands(bond);
            let mut update = || {
                tensor! {
                    #![serial]
                    psi[-1,-2,-3] = psi[1,3,5] * l[-1,1,2] * o[-2,3,2,4] * l[-3,5,4];
                    psi[a,s,b] = psi[c,t,d] * l[a,c,w] * o[s,t,w,v] * conj(l[b,d,v]) + psi[b,s,a];
                }
            };
            assert!(account.allocations_in(&mut update) > 0);
            assert_eq!(account.allocations_in(&mut update), 0);
        }
    });
}

#[test]
fn a_formula_takes_a_block_of_scratch_once() {
    on_a_new_thread(|account| {
        let (x, w, mut y) =
            (Array2::<f64>::ones((20_000, 8)), Array2::<f64>::ones((8, 50)), Array2::zeros((20_000, 50)));
        let mut layer = || {
            tensor! { #[serial] y[n,j] = tanh(x[n,i] * w[i,j]) / max[k](x[n,k]) + y[n,j]; }
        };
        assert!((1..1 << 20).contains(&account.bytes_in(&mut layer)));
        assert_eq!(account.allocations_in(&mut layer), 0);
    });
}

#[test]
fn a_workspace_holds_all_the_scratch_and_frees_it() {
    on_a_new_thread(|account| {
        let (mut psi, l, o) = dmrg_operands(40);
        let before = account.held.load(Relaxed);
        let mut workspace = Workspace::new();
        let mut update = || {
            tensor! {
                #![serial]
                #![workspace(&mut workspace)]
                psi[-1,-2,-3] = psi[1,3,5] * l[-1,1,2] * o[-2,3,2,4] * l[-3,5,4];
            }
        };
        update();
        assert_eq!(account.allocations_in(update), 0);
        assert!(workspace.bytes() >= 40 * 40 * 4 * 7 * size_of::<Complex64>());
        drop(workspace);
        assert_eq!(account.held.load(Relaxed), before);
    });
}

#[test]
fn small_and_fixed_work_never_allocates() {
    on_a_new_thread(|account| {
        let (v, a, mut c) = (Array1::<f64>::ones(10), Array2::<f64>::ones((10, 10)), Array2::<f64>::ones((10, 10)));
        let (m, items, mut out) = ([[1.0f32; 12]; 12], vec![[[1.0; 3]; 3]; 5000], vec![[[0.0; 3]; 3]; 5000]);
        let allocations = account.allocations_in(|| {
            assert_eq!(tensor!(v[i] * v[i]), 10.0);
            assert_eq!(tensor!([i,l] = m[i,j] * m[j,k] * m[k,l]), [[144.0; 12]; 12]);
            assert!(try_tensor!(v[i] * a[{0},i] * v[{10}]).is_err());
            tensor! {
                c[i,l] = a[i,j] * c[j,k] * a[k,l] + c[l,i];
                #[serial]
                out[n,i,l] = items[n,i,j] * items[n,j,k] * items[n,k,l];
            }
        });
        assert_eq!((allocations, c[[9, 9]], out[4999]), (0, 101.0, [[9.0; 3]; 3]));
    });
}

#[test]
fn a_new_array_is_one_allocation() {
    on_a_new_thread(|account| {
        let a = Array2::<f64>::ones((10, 10));
        assert_eq!(account.allocations_in(|| drop(tensor!([i,j] = a[i,k] * a[k,j]))), 1);
    });
}

#[test]
fn updates_in_place_and_distinct_fields_make_no_copy() {
    struct Fields {
        a: Array2<Complex64>,
        c: Array2<Complex64>,
    }
    on_a_new_thread(|account| {
        let (mut own, beta) = (Fields { a: Array2::ones((100, 100)), c: Array2::ones((100, 100)) }, Complex64::I);
        let mut list = Vec::from([own.a.clone()]);
        let bytes = account.bytes_in(|| {
            tensor! {
                #![serial]
                own.c[i,j] = conj(own.a[j,i]);
                own.c[i,j] = 2 * own.a[i,j] + beta * own.c[i,j] / 3;
                own.c[i,j] += conj(own.c[i,j]);
                own.c[i,{1}] = -own.c[i,{1}];
                list[0][i,j] = beta * list[0][i,j] + own.c[i,j];
                own.c[i,j] = beta * (own.a[i,j] - own.a[j,i]);
            }
        });
        assert_eq!(bytes, 0);
        let copied = account.bytes_in(|| tensor!(#[serial] own.c[i,j] = own.c[j,i]));
        assert!(copied >= 100 * 100 * size_of::<Complex64>(), "a copy must show in the count");
    });
}

#[test]
fn a_single_pass_over_a_large_operand_does_not_copy_it() {
    on_a_new_thread(|account| {
        let (a, b) = (Array3::<Complex64>::ones((50, 40, 30)), Array2::<Complex64>::ones((30, 50)));
        let mut c = Array2::<Complex64>::zeros((30, 40));
        let bytes = account.bytes_in(|| tensor!(#[serial] c[k,n] = a[l,n,k] * conj(b[k,l])));
        assert!(bytes < a.len() * size_of::<Complex64>() / 8, "{bytes}");
        assert_eq!(c[[29, 39]], 50.0.into());
    });
}

#[test]
fn a_threads_scratch_is_freed_with_the_thread() {
    let account = on_a_new_thread(|account| {
        let (mut psi, l, o) = dmrg_operands(20);
        let before = account.held.load(Relaxed);
        tensor! { #[serial] psi[-1,-2,-3] = psi[1,3,5] * l[-1,1,2] * o[-2,3,2,4] * l[-3,5,4]; }
        assert!(account.held.load(Relaxed) > before + 100_000);
    });
    // The thread also frees a little that its parent allocated for it.
    assert!(account.held.load(Relaxed) <= 0);
}

#[test]
fn a_thread_keeps_at_most_128_mebibytes() {
    /// Large, so that few operations fill a large temporary.
    #[derive(Clone, Copy)]
    #[repr(align(4096))]
    struct Page(u8);

    impl std::ops::Add for Page {
        type Output = Self;

        fn add(self, other: Self) -> Self {
            Self(self.0.wrapping_add(other.0))
        }
    }

    impl std::ops::Mul for Page {
        type Output = Self;

        fn mul(self, other: Self) -> Self {
            Self(self.0.wrapping_mul(other.0))
        }
    }

    impl einsmith::Scalar for Page {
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

    on_a_new_thread(|account| {
        let v = vec![Page(5); 182];
        let total = || tensor! { #[serial] (v[i] * v[j]) * v[i] * v[j] };
        let bytes = account.bytes_in(|| assert_eq!(total().0, (5u32.pow(4) * 182 * 182) as u8));
        assert!(bytes > 128 << 20);
        assert!(account.held.load(Relaxed) < 2 << 20);
    });
}

#[test]
fn a_tape_keeps_only_what_its_backward_steps_need() {
    on_a_new_thread(|account| {
        const ARRAY: isize = 8 * 100 * 100;
        let ones = Array2::<f64>::ones((100, 100));
        // In arrays: what 20 steps hold, what their backward pass adds, and what is left in the end.
        type Matrix = Var<Array2<f64>>;
        let arrays = |step: &dyn Fn(&Tape, &Matrix, &Matrix) -> Matrix| {
            let run = || {
                let (before, tape) = (account.held.load(Relaxed), Tape::new());
                let (start, fixed) = (tape.variable(ones.clone()), tape.constant(ones.clone()));
                let end = (0..20).fold(start.clone(), |x, _| step(&tape, &x, &fixed));
                let recorded = account.held.load(Relaxed);
                let gradients = tape.gradients_from(&end, &ones);
                let differentiated = account.held.load(Relaxed);
                drop((tape, start, fixed, end, gradients));
                [(recorded - before) / ARRAY, (differentiated - recorded) / ARRAY, account.held.load(Relaxed) - before]
            };
            // The first run fills the thread's scratch.
            run();
            run()
        };
        assert_eq!(arrays(&|tape, x, _| tensor!(#![tape(tape), serial] [i,j] = x[j,i] / 2 + ones[i,j])), [3, 2, 0]);
        assert_eq!(arrays(&|tape, x, c| tensor!(#![tape(tape), serial] [i,l] = c[i,j] * x[j,k] * c[k,l])), [3, 2, 0]);
        assert_eq!(arrays(&|tape, x, _| tensor!(#![tape(tape), serial] [i,j] = x[i,j] * ones[{3},j])), [3, 2, 0]);
        assert_eq!(arrays(&|tape, x, _| tensor!(#![tape(tape), serial] [i,j] = sin(x[i,j]))), [22, 2, 0]);
        assert_eq!(arrays(&|tape, x, _| tensor!(#![tape(tape), serial] [i,k] = sin(x[i,j] * x[j,k]))), [42, 2, 0]);
        let step = |tape: &Tape, x: &Var<Array2<f64>>| tensor!(#![tape(tape), serial] [i,k] = sin(x[i,j] * x[j,k]));
        assert_eq!(arrays(&|tape, x, _| tape.checkpoint(x, step)), [22, 2, 0]);
    });
}
