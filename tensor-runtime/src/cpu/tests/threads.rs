//! Steps that are shared among threads.

use super::case::STACK_BYTES;
use super::counting::take_peak;
use super::{Case, Disorder, Layout, Values, hosts, random_mode};
use crate::cpu::Primitive;
use crate::cpu::backend::Kind;
use crate::cpu::context::Context;
use crate::cpu::threads::Shared;
use crate::scalar::FloatKind;
use fastrand::Rng;
use std::vec::Vec;

/// What `rayon`'s queues take on a thread. It is less than any buffer on the heap.
const QUEUE_BYTES: usize = 8 << 10;

#[test]
fn large_steps_have_the_same_bits_on_any_number_of_threads_and_take_what_they_report() {
    let random = &mut Rng::with_seed(9);
    let steps: [(Primitive, [&[usize]; 4]); 9] = [
        (Primitive::Product, [&[], &[], &[], &[530_001]]),
        (Primitive::Product, [&[], &[2, 3], &[], &[301, 299]]),
        (Primitive::Product, [&[], &[], &[1031], &[409]]),
        (Primitive::Product, [&[20_003], &[6], &[3], &[2]]),
        (Primitive::Product, [&[], &[7, 9], &[61], &[401]]),
        (Primitive::Product, [&[5], &[37], &[5, 7], &[19, 11]]),
        (Primitive::Product, [&[], &[13], &[37, 31], &[101]]),
        (Primitive::Sum, [&[], &[67, 79, 83], &[], &[]]),
        (Primitive::Sum, [&[], &[71, 29], &[], &[7, 43]]),
    ];
    let (hosts, mut helped): (Vec<_>, _) = (hosts().collect(), 0);
    for ((primitive, extents), &host) in steps.into_iter().zip(hosts.iter().cycle()) {
        let (disorder, float) = (Disorder::random(random), [FloatKind::F64, FloatKind::C64][random.usize(..2)]);
        let (layout, mode) =
            (Layout::new(random, extents, disorder), random_mode(random, primitive, float, Kind::Native));
        let mut on_threads = |threads, case: &Case| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build().unwrap();
            pool.broadcast(|_| take_peak());
            // SAFETY: one thread at a time has the case.
            let shared = unsafe { Shared::new(case) };
            let own = pool.install(|| shared.get().run(&Context::POOL, host));
            let ((route, reported), others) = (case.prepared(host), pool.broadcast(|_| take_peak()));
            assert!(
                others.iter().chain([&own]).all(|&bytes| bytes <= reported + QUEUE_BYTES),
                "{route}: {own} and {others:?} for {reported}"
            );
            helped += usize::from(reported > 0);
        };
        let case = Case::new(random, layout.clone(), mode, Values::Whole);
        on_threads(2, &case);
        case.assert_right(&host);

        let mut case = Case::new(random, layout, mode, Values::Fractions);
        case.run(&Context::SERIAL, host);
        let serial = case.take_bits();
        for threads in [2, 5] {
            on_threads(threads, &case);
            assert!(case.take_bits() == serial, "{host:?}, {mode:?}, {extents:?}");
        }
    }
    assert!(helped > 0, "no step had a buffer on the heap");
}
