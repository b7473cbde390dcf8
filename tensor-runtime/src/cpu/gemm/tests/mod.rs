//! Products against plain loops. Values are small whole numbers, so every order of summing is exact.

mod case;
mod guarded;

use crate::cpu::backend::{Backend, Native};
use crate::cpu::context::Context;
use crate::cpu::simd::Isa;
use crate::scalar::Scalar;
use crate::scalar::form::{Conj, Plain, Real};
use case::{Case, TestLane, Typed, typed};
use fastrand::Rng;
use num_complex::{Complex, Complex64};
use std::vec::Vec;

/// Every pair of forms. The first three are the three kinds of tile: real, complex and mixed.
fn forms<R: TestLane, E: Backend>() -> [Typed<R>; 10]
where
    Complex<R>: Scalar<Real = R>,
{
    [
        typed::<R, Plain, Conj, E>(),
        typed::<Complex<R>, Conj, Plain, E>(),
        typed::<Complex<R>, Real, Plain, E>(),
        typed::<Complex<R>, Real, Real, E>(),
        typed::<Complex<R>, Plain, Plain, E>(),
        typed::<Complex<R>, Plain, Conj, E>(),
        typed::<Complex<R>, Conj, Conj, E>(),
        typed::<Complex<R>, Plain, Real, E>(),
        typed::<Complex<R>, Conj, Real, E>(),
        typed::<Complex<R>, Real, Conj, E>(),
    ]
}

/// Checks a case in one pair of forms, in both precisions and every instruction set. One case in
/// four has a NaN in an operand, which must reach the outputs that depend on it and no other.
fn check<E: Backend>(random: &mut Rng, case: &Case, form: usize) {
    let (single, double) = (&forms::<f32, E>()[form], &forms::<f64, E>()[form]);
    let mut values = case.values(|random| random.i8(-4..5).into());
    case.mark_gaps(&mut values);
    if random.u8(0..4) == 0 {
        let operand = &mut values[random.usize(0..2)];
        let index = random.usize(..operand.len());
        operand[index] = Complex64::new(f64::NAN, f64::NAN);
    }
    let expected = case.expected(double.mode, &values);
    Isa::for_each(|isa| {
        case.assert_equal(single.mode, &case.run(&Context::SERIAL, single, &values), &expected, (isa, "f32"));
        case.assert_equal(double.mode, &case.run(&Context::SERIAL, double, &values), &expected, (isa, "f64"));
    });
}

/// Up to three axes in each group, with at most `most` multiplications.
fn random_case(random: &mut Rng, most: usize) -> Case {
    loop {
        let extents = [1, 3, 3, 2].map(|axes| {
            let extent = |random: &mut Rng| match random.u8(0..60) {
                0 => 0,
                1..4 => 1,
                4..40 => random.usize(2..7),
                _ => random.usize(7..40),
            };
            (0..random.usize(usize::from(axes > 1)..=axes)).map(|_| extent(random)).collect::<Vec<_>>()
        });
        if extents.iter().flatten().map(|&extent| extent.max(1)).product::<usize>() <= most {
            return Case::new(random, extents.each_ref().map(Vec::as_slice));
        }
    }
}

#[test]
fn scrambled_products_match_plain_loops() {
    let random = &mut Rng::with_seed(1);
    for index in 0..400 {
        let case = random_case(random, 4000);
        check::<Native>(random, &case, index % 10);
    }
}

#[test]
fn matrices_of_every_tile_shape_match_plain_loops() {
    let random = &mut Rng::with_seed(2);
    for rows in 1..=7 {
        for columns in (2..=9).chain([15, 16, 17, 25, 32, 33, 47, 49, 64, 67]) {
            for form in [0, 1, random.usize(2..10)] {
                let steps = random.usize(2..5);
                let case = Case::new(random, [&[], &[rows], &[columns], &[steps]]);
                check::<Native>(random, &case, form);
            }
        }
    }
}

#[test]
fn products_of_many_blocks_match_plain_loops() {
    let random = &mut Rng::with_seed(3);
    let shapes: [[&[usize]; 4]; 7] = [
        [&[], &[5], &[9], &[811]],
        [&[2], &[3, 2], &[7], &[29, 31]],
        [&[], &[3], &[2201], &[2]],
        [&[], &[53, 41], &[5], &[3]],
        [&[], &[50], &[9, 8], &[97]],
        [&[], &[9, 301], &[14], &[15]],
        [&[], &[7, 11], &[5, 19], &[83]],
    ];
    for (index, extents) in shapes.into_iter().enumerate() {
        for round in 0..if index < 4 { 5 } else { 2 } {
            let case = Case::new(random, extents);
            check::<Native>(random, &case, (round + index) % 5);
        }
    }
}

#[cfg(feature = "alloc")]
#[test]
fn matrixmultiply_matches_plain_loops() {
    let random = &mut Rng::with_seed(4);
    for index in 0..100 {
        let case = random_case(random, 600);
        check::<crate::cpu::backend::MatrixMultiply>(random, &case, index % 10);
    }
}

#[cfg(feature = "rayon")]
mod threads {
    use super::*;
    use crate::cpu::context::Threads;
    use rayon::prelude::*;

    const POOL: Context<'_> = Context { threads: Threads::Pool, ..Context::SERIAL };

    fn bits(case: &Case, context: &Context<'_>, form: usize, values: &[Vec<Complex64>; 3]) -> Vec<u64> {
        case.run(context, &forms::<f64, Native>()[form], values).into_iter().map(f64::to_bits).collect()
    }

    fn pool(threads: usize) -> rayon::ThreadPool {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
    }

    #[test]
    fn results_are_bit_identical_at_any_thread_count() {
        let random = &mut Rng::with_seed(5);
        let shapes: [[&[usize]; 4]; 3] =
            [[&[], &[7, 9], &[61], &[401]], [&[5], &[37], &[5, 7], &[19, 11]], [&[], &[13], &[37, 31], &[101]]];
        for extents in shapes {
            let case = Case::new(random, extents);
            let values = case.values(|random| random.f64() - 0.5);
            let serial = bits(&case, &Context::SERIAL, 1, &values);
            for threads in [2, 3, 6] {
                assert!(pool(threads).install(|| bits(&case, &POOL, 1, &values)) == serial, "{threads}: {case:?}");
            }
        }
    }

    #[test]
    fn products_may_run_inside_a_parallel_loop() {
        let case = Case::new(&mut Rng::with_seed(6), [&[], &[8, 9], &[67], &[13, 15]]);
        let values: Vec<_> = (1..7).map(|scale| case.values(|random| random.f64() * f64::from(scale))).collect();
        let serial: Vec<_> = values.iter().map(|values| bits(&case, &Context::SERIAL, 4, values)).collect();
        let nested: Vec<_> =
            pool(3).install(|| values.par_iter().map(|values| bits(&case, &POOL, 4, values)).collect());
        assert!(nested == serial);
    }
}
