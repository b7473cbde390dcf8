//! What a run-time plan allocates, on all threads. One test, because the allocator counts for the whole process.
#![cfg(all(feature = "ndarray-0_17", feature = "rayon"))]

use einsmith::Workspace;
use einsmith::network::{Network, Plan, Run};
use ndarray::{ArrayD, ArrayViewD};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

struct Counting;

static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

// SAFETY: every call goes to `System` unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(LIVE.fetch_add(layout.size(), SeqCst) + layout.size(), SeqCst);
        // SAFETY: the caller's contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size(), SeqCst);
        // SAFETY: the caller's contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The value of `run`, and the most bytes that it added at once.
fn measured<V>(run: impl FnOnce() -> V) -> (V, usize) {
    let before = LIVE.load(SeqCst);
    PEAK.store(before, SeqCst);
    (run(), PEAK.load(SeqCst) - before)
}

fn assert_second_run_allocates_nothing(plan: &Plan<f64>, operands: &[ArrayViewD<'_, f64>]) {
    let (mut workspace, mut destination) = (Workspace::new(), ArrayD::zeros(plan.output_shape()));
    let mut run = || plan.run(operands).serial().workspace(&mut workspace).overwrite(&mut destination).unwrap();
    assert!(measured(&mut run).1 > 0);
    assert_eq!(measured(&mut run).1, 0);
}

#[test]
fn runs_take_no_more_than_they_say() {
    runs_stay_within_their_limit_and_agree_to_the_bit_on_any_number_of_threads();
    peak_bytes_covers_every_kind_of_step();
    the_callers_buffer_counts_towards_the_limit();
    gradients_stay_within_their_limit_and_agree_to_the_bit_on_any_number_of_threads();
}

fn peak_bytes_covers_every_kind_of_step() {
    for (subscripts, shapes) in [
        ("ij->ji", &[[1000, 1001]][..]),
        ("ij->j", &[[700, 801]]),
        ("ij,ji->ij", &[[800, 701], [701, 800]]),
        ("ij,jk", &[[200, 190], [190, 210]]),
    ] {
        let arrays: Vec<_> = shapes.iter().map(|shape| ArrayD::<f64>::ones(&shape[..])).collect();
        let operands: Vec<_> = arrays.iter().map(|array| array.view()).collect();
        let plan = Network::from_subscripts(subscripts, shapes).plan::<f64>().unwrap();
        // A scale may need a buffer that a plain copy does not.
        let peaks = [None, Some(2.0)].map(|scale| {
            let mut workspace = Workspace::new();
            let run = scale.into_iter().fold(plan.run(&operands).serial().workspace(&mut workspace), Run::scale);
            measured(|| run.to_array().unwrap()).1
        });
        let peak = peaks[0].max(peaks[1]);
        assert!(
            peak <= plan.peak_bytes() && plan.peak_bytes() < peak + 4096,
            "{subscripts}: {peak} bytes for {plan:?}"
        );
    }
}

/// The caller is no worker of the pool, so it is one more thread with a buffer.
fn the_callers_buffer_counts_towards_the_limit() {
    rayon::ThreadPoolBuilder::new().num_threads(2).build_global().unwrap();
    rayon::broadcast(|_| ());
    let matrix = ArrayD::<f64>::ones(&[200, 200][..]);
    let network = Network::from_subscripts("ij,jk,kl", &[[200, 200]; 3]);
    let least = network.plan::<f64>().unwrap().peak_bytes();
    for limit in [least, least + 200_000, least + 400_000] {
        let (plan, operands) =
            (network.clone().memory_limit(limit).plan::<f64>().unwrap(), [(); 3].map(|()| matrix.view()));
        let peak = measured(|| plan.run(&operands).to_array().unwrap()).1;
        assert!(peak <= limit, "{peak} bytes for a limit of {limit}");
    }
}

fn runs_stay_within_their_limit_and_agree_to_the_bit_on_any_number_of_threads() {
    let mut random = fastrand::Rng::with_seed(1);
    let shapes = [vec![15, 16, 17, 3], vec![15, 18, 19], vec![16, 18, 20], vec![17, 19, 20, 2]];
    let arrays = shapes.clone().map(|shape| ArrayD::from_shape_simple_fn(shape, || random.f64() - 0.5));
    // The same values in column-major layout, which the plan did not foresee.
    let transposed = arrays.clone().map(|array| array.t().as_standard_layout().into_owned().reversed_axes());
    let network = Network::from_subscripts("abcx,ade,bdf,cefy", &shapes);
    let whole = network.plan::<f64>().unwrap();
    let views = arrays.each_ref().map(|array| array.view());
    assert_second_run_allocates_nothing(&whole, &views);
    let expected = whole.run(&views).serial().to_array().unwrap();

    let pools = [1, 2, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for pool in &pools {
        pool.broadcast(|_| ());
    }
    for (divisor, arrays) in [(1, &arrays), (1, &transposed), (2, &arrays), (5, &transposed), (40, &arrays)] {
        let (limit, operands) = (whole.peak_bytes() / divisor, arrays.each_ref().map(|array| array.view()));
        let plan = network.clone().memory_limit(limit).plan::<f64>().unwrap();
        assert_eq!(plan.slices() > 1, divisor > 1);
        let (serial, peak) = measured(|| plan.run(&operands).serial().to_array().unwrap());
        assert!(peak <= plan.peak_bytes() && plan.peak_bytes() <= limit, "{peak} bytes for {plan:?}");
        assert!((&serial - &expected).iter().all(|error| error.abs() < 1e-9));
        for pool in &pools {
            let (result, peak) = pool.install(|| measured(|| plan.run(&operands).to_array().unwrap()));
            assert!(peak <= limit, "{peak} bytes on {} threads, for a limit of {limit}", pool.current_num_threads());
            assert_eq!(result, serial);
        }
        if divisor == 40 {
            assert_second_run_allocates_nothing(&plan, &operands);
        }
    }
}

fn gradients_stay_within_their_limit_and_agree_to_the_bit_on_any_number_of_threads() {
    let mut random = fastrand::Rng::with_seed(2);
    let shapes = [vec![15, 16, 17, 2], vec![15, 18, 19], vec![16, 18, 20], vec![17, 19, 20, 1, 1]];
    let mut draw = |shape: Vec<usize>| ArrayD::from_shape_simple_fn(shape, || random.f64() - 0.5);
    let (arrays, seed) = (shapes.clone().map(&mut draw), draw(vec![2, 1, 1]));
    let transposed = arrays.clone().map(|array| array.t().as_standard_layout().into_owned().reversed_axes());
    let network = Network::from_subscripts("abcx,ade,bdf,cefyz", &shapes);
    let whole = network.plan::<f64>().unwrap();
    let expected = whole.run(&arrays.each_ref().map(|array| array.view())).gradients_from(&seed).unwrap();

    let pools = [2, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for pool in &pools {
        pool.broadcast(|_| ());
    }
    for (divisor, arrays) in [(1, &transposed), (2, &arrays), (3, &transposed), (8, &arrays)] {
        let limit = whole.gradient_peak_bytes().unwrap() / divisor;
        let plan = network.clone().memory_limit(limit).plan::<f64>().unwrap();
        let (said, operands) = (plan.gradient_peak_bytes().unwrap(), arrays.each_ref().map(|array| array.view()));
        let (serial, peak) = measured(|| plan.run(&operands).serial().gradients_from(&seed).unwrap());
        assert!(peak <= said && said <= limit, "{peak} bytes where {said} were planned, for a limit of {limit}");
        assert!(serial.iter().zip(&expected).all(|(got, expected)| (got - expected).iter().all(|e| e.abs() < 1e-9)));
        for pool in &pools {
            let (gradients, peak) = pool.install(|| measured(|| plan.run(&operands).gradients_from(&seed).unwrap()));
            assert!(peak <= limit, "{peak} bytes on {} threads, for a limit of {limit}", pool.current_num_threads());
            assert_eq!(gradients, serial);
        }
    }
}
