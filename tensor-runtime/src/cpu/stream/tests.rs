use super::*;
use crate::cpu::axis::drop_units;
use crate::cpu::backend::{Loops, Native};
use crate::cpu::simd::Isa;
use crate::cpu::testing::{Case, Disorder, Layout, Types, Values};
use crate::scalar::form::{Conj, Plain, Real};
use crate::scalar::scale::{One, Times};
use crate::scalar::write::{Accumulate, Overwrite};
use fastrand::Rng;
use num_complex::{Complex32, Complex64};
use std::vec::Vec;

/// An entry point of this module, or the generic loops behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Product,
    Dot,
    Permute,
    Trace,
    Update,
    Zero,
}

type Runner = fn(&Context<'_>, Step, &Case);

/// Each type with each pair of forms that the kernels tell apart.
fn runners<E: Backend>() -> Vec<(Types, Runner)> {
    fn one<T: Scalar, A: Form, B: Form, E: Backend>() -> (Types, Runner) {
        (Types::of::<T, A, B>(), |context, step, case| match case.accumulates {
            true => run::<T, A, B, Accumulate, E>(context, step, case),
            false => run::<T, A, B, Overwrite, E>(context, step, case),
        })
    }
    fn complex<T: Scalar, E: Backend>() -> [(Types, Runner); 9] {
        [
            one::<T, Plain, Plain, E>(),
            one::<T, Plain, Conj, E>(),
            one::<T, Conj, Plain, E>(),
            one::<T, Conj, Conj, E>(),
            one::<T, Plain, Real, E>(),
            one::<T, Conj, Real, E>(),
            one::<T, Real, Plain, E>(),
            one::<T, Real, Conj, E>(),
            one::<T, Real, Real, E>(),
        ]
    }
    let real = [
        one::<f32, Plain, Plain, E>(),
        one::<f64, Plain, Plain, E>(),
        one::<f32, Conj, Real, E>(),
        one::<f64, Real, Conj, E>(),
    ];
    [&real[..], &real, &complex::<Complex32, E>(), &complex::<Complex64, E>()].concat()
}

fn run<T: Scalar, A: Form, B: Form, W: Write, E: Backend>(context: &Context<'_>, step: Step, case: &Case) {
    let (a, b, c, scale) = (case.start(0), case.start(1), case.start::<T>(2), Times(case.scale::<T>()));
    let mut layout = case.layout.clone();
    let Groups { batch, m, n, k } = layout.groups();
    // SAFETY: the case's arrays have this layout and these types.
    unsafe {
        match step {
            Step::Product if E::KIND == Kind::Loops => {
                generic::gemm::<T, A, B, W>(Groups { batch, m, n, k }, scale, a, b, c)
            }
            Step::Product => {
                let [batch, m, n, k] = [batch, m, n, k].map(drop_units);
                let groups = Groups { batch, m, n, k };
                // Any route but the tiny one runs any product.
                let volumes =
                    [&groups.batch, &groups.m, &groups.n, &groups.k].map(|group| crate::cpu::axis::volume(group));
                let route = takes(&groups, volumes, Types::of::<T, A, B>().floats).unwrap_or(StreamRoute::Thin);
                product::<T, A, B, W>(context, route, groups, scale, a, b, c);
            }
            Step::Dot => {
                let value = scale.apply(dot::<T, A, B, E>(context, k[0], a, b));
                *c = if W::ACCUMULATES { *c + value } else { value };
            }
            Step::Permute => permute::<T, A, W, E>(context, m, scale, a, c),
            Step::Trace => trace::<T, A, W, E>(context, m, k, scale, a, c),
            Step::Update => update::<T, A, Accumulate, E>(context, m, scale, c),
            Step::Zero => zero(m, c),
        }
    }
}

/// Runs `step` on `extents` in a random layout, and compares it with plain loops.
fn check(random: &mut Rng, (types, runner): (Types, Runner), step: Step, extents: &[Vec<usize>; 4]) {
    let disorder = Disorder::random(random);
    let layout = Layout::new(random, extents.each_ref().map(|group| &group[..]), disorder);
    let values = if random.u8(..4) == 0 { Values::WithNan } else { Values::Whole };
    let mut case = Case::new(random, layout.clone(), types, values);
    while step == Step::Update && !case.accumulates {
        case = Case::new(random, layout.clone(), types, values);
    }
    case.accumulates &= step != Step::Zero;
    runner(&Context::SERIAL, step, &case);
    match step {
        Step::Product | Step::Dot => case.assert_product(),
        Step::Permute | Step::Trace => case.assert_sums(case.factor(), |a, _, _| a),
        Step::Update if types.conjugated[0] => case.assert_sums(case.factor(), |_, _, c| c.conj()),
        Step::Update => case.assert_sums(case.factor(), |_, _, c| c),
        Step::Zero => case.assert_sums(1.0.into(), |_, _, _| 0.0.into()),
    }
}

/// Random extents from `least` up, in the groups that `step` has, with about `work` positions at most.
fn extents(random: &mut Rng, step: Step, least: usize, work: usize) -> [Vec<usize>; 4] {
    let groups: &[usize] = match step {
        Step::Dot => return [[].into(), [].into(), [].into(), [random.usize(least..work.min(200))].into()],
        Step::Product => [&[0, 1, 2, 3][..], &[0, 1, 3], &[1, 3], &[2, 3], &[0, 1, 2], &[0, 3]][random.usize(..6)],
        Step::Trace => &[1, 3],
        _ => &[1],
    };
    let (mut extents, mut left) = (<[Vec<usize>; 4]>::default(), work);
    for _ in 0..random.usize(..9) {
        let most = [3, 5, 5, 20, 150, 700][random.usize(..6)].min(left).max(2);
        let extent = if random.u8(..16) == 0 { least } else { random.usize(2..=most) };
        extents[groups[random.usize(..groups.len())]].push(extent);
        left /= extent.max(1);
        if left < 2 {
            break;
        }
    }
    extents
}

/// Checks `step` at random extents with each type, form and instruction set.
fn check_everywhere(step: Step, rounds: usize, work: usize) {
    let mut random = Rng::with_seed(step as u64);
    Isa::for_each(|_| {
        for runner in runners::<Native>().repeat(rounds) {
            // The router deals with empty products.
            let extents = extents(&mut random, step, usize::from(step == Step::Product), work);
            check(&mut random, runner, step, &extents);
        }
    });
    for runner in runners::<Loops>().repeat(rounds) {
        let extents = extents(&mut random, step, 0, work / 8);
        check(&mut random, runner, step, &extents);
    }
}

#[test]
fn products_match_plain_loops() {
    check_everywhere(Step::Product, 24, 6000);
}

#[test]
fn dot_products_match_plain_loops() {
    check_everywhere(Step::Dot, 8, 200);
}

#[test]
fn permutations_match_plain_loops() {
    check_everywhere(Step::Permute, 8, 6000);
}

#[test]
fn traces_match_plain_loops() {
    check_everywhere(Step::Trace, 4, 4000);
}

#[test]
fn updates_and_zeros_match_plain_loops() {
    check_everywhere(Step::Update, 2, 1000);
    check_everywhere(Step::Zero, 1, 1000);
}

#[test]
fn batches_of_small_products_match_plain_loops() {
    let mut random = Rng::with_seed(7);
    Isa::for_each(|_| {
        for runner in runners::<Native>() {
            for (n, k) in (1..=5).flat_map(|n| (1..=5).map(move |k| (n, k))) {
                let extents = [random.usize(1..24), random.usize(1..7), n, k].map(|extent| [extent].into());
                check(&mut random, runner, Step::Product, &extents);
            }
        }
    });
}

#[test]
fn sums_of_many_long_lines_match_plain_loops() {
    let mut random = Rng::with_seed(10);
    Isa::for_each(|_| {
        for (types, runner) in runners::<Native>() {
            let (length, depth) = (random.usize(128..150), random.usize(16..30));
            let layout = Layout::new(&mut random, [&[], &[], &[length], &[depth]], Disorder::None);
            let case = Case::new(&mut random, layout, types, Values::Whole);
            runner(&Context::SERIAL, Step::Product, &case);
            case.assert_sums(case.factor(), |a, b, _| a * b);
        }
    });
}

#[test]
fn steps_of_many_blocks_match_plain_loops() {
    let (mut random, runners) = (Rng::with_seed(8), runners::<Native>());
    Isa::for_each(|_| {
        for (step, extents) in [
            (Step::Permute, [&[][..], &[131, 197], &[], &[]]),
            (Step::Permute, [&[], &[19, 5, 23, 17], &[], &[]]),
            (Step::Product, [&[], &[4500], &[], &[13]]),
            (Step::Product, [&[], &[3], &[], &[17_001]]),
            (Step::Product, [&[9], &[17], &[10], &[67]]),
            (Step::Product, [&[5], &[67], &[70], &[2]]),
        ] {
            for _ in 0..3 {
                let runner = runners[random.usize(..runners.len())];
                check(&mut random, runner, step, &extents.map(Vec::from));
            }
        }
    });
}

#[cfg(feature = "rayon")]
#[test]
fn large_steps_are_right_and_have_the_same_bits_on_any_number_of_threads() {
    let (mut random, runners) = (Rng::with_seed(9), runners::<Native>());
    let pools = [2, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for (step, extents, disorder) in [
        (Step::Dot, [&[][..], &[], &[], &[530_001]], Disorder::None),
        (Step::Product, [&[], &[2, 3], &[], &[301, 299]], Disorder::Shuffled),
        (Step::Product, [&[], &[], &[1031], &[409]], Disorder::None),
        (Step::Product, [&[3], &[401], &[], &[353]], Disorder::None),
        (Step::Product, [&[20_003], &[6], &[3], &[2]], Disorder::None),
        (Step::Permute, [&[], &[67, 79, 83], &[], &[]], Disorder::Strided),
    ] {
        let layout = Layout::new(&mut random, extents, disorder);
        let doubles: Vec<_> =
            runners.iter().filter(|(types, _)| matches!(types.floats[2], Float::F64 | Float::C64)).collect();
        let &(types, runner) = random.choice(doubles).unwrap();
        let on_pool = |pool: &rayon::ThreadPool, case: &Case| {
            // SAFETY: one thread at a time has the case.
            let case = unsafe { crate::cpu::threads::Shared::new(case) };
            let threads = crate::cpu::context::Threads::Pool;
            pool.install(|| runner(&Context { threads, ..Context::SERIAL }, step, case.get()));
        };
        let case = Case::new(&mut random, layout.clone(), types, Values::Whole);
        on_pool(&pools[0], &case);
        case.assert_sums(case.factor(), if step == Step::Permute { |a, _, _| a } else { |a, b, _| a * b });

        let mut case = Case::new(&mut random, layout, types, Values::Fractions);
        runner(&Context::SERIAL, step, &case);
        let serial = case.take_bits();
        for pool in &pools {
            on_pool(pool, &case);
            assert!(case.take_bits() == serial, "{types:?}, {:?}", case.layout);
        }
    }
}

#[test]
fn a_copy_keeps_the_sign_of_zero() {
    Isa::for_each(|_| {
        let (a, mut c) = ([-0.0f64; 35], [1.0f64; 35]);
        let mut axes = [Axis { extent: 5, a: 1, b: 0, c: 7 }, Axis { extent: 7, a: 5, b: 0, c: 1 }];
        // SAFETY: both arrays have the 35 elements.
        unsafe {
            permute::<f64, Plain, Overwrite, Native>(&Context::SERIAL, &mut axes, One, a.as_ptr(), c.as_mut_ptr())
        };
        assert_eq!(c.map(f64::to_bits), a.map(f64::to_bits));
    });
}

#[test]
fn integers_are_divided_once_after_their_whole_sum() {
    #[derive(Clone, Copy)]
    struct Third;
    impl crate::sealed::Sealed for Third {}
    impl Scale<i32> for Third {
        const IS_REAL: bool = true;
        fn apply(self, value: i32) -> i32 {
            value / 3
        }
    }
    let (a, mut c) = ([1; 2 * 5 * 20], [10; 2]);
    let mut kept = [Axis { extent: 2, a: 100, b: 0, c: 1 }];
    let mut summed = [Axis { extent: 5, a: 20, b: 0, c: 0 }, Axis { extent: 19, a: 1, b: 0, c: 0 }];
    // SAFETY: the offsets are within the arrays.
    unsafe {
        trace::<i32, Plain, Accumulate, Native>(
            &Context::SERIAL,
            &mut kept,
            &mut summed,
            Third,
            a.as_ptr(),
            c.as_mut_ptr(),
        )
    };
    assert_eq!(c, [10 + 31; 2]);
}
