//! Networks across MPI ranks. `.ci/mpi` runs this on two and three; on its own it has one.

use core::mem::MaybeUninit;
use core::ops::ControlFlow;
use einsmith::mpi::raw::{AsRaw, FromRaw};
use einsmith::mpi::topology::{Color, Communicator, InterCommunicator, SimpleCommunicator};
use einsmith::network::{Network, Progress};
use ndarray::ArrayD;
use std::panic::{AssertUnwindSafe, catch_unwind};

fn main() {
    let universe = einsmith::mpi::initialize().unwrap();
    let world = universe.world();
    let (last, several) = (world.rank() == world.size() - 1, world.size() > 1);
    let mut random = fastrand::Rng::with_seed(1);
    let shapes = [vec![9, 10, 11, 3], vec![9, 12, 13], vec![10, 12, 14], vec![11, 13, 14]];
    let arrays = shapes.clone().map(|shape| ArrayD::from_shape_simple_fn(shape, || random.i64(-9..10)));
    let operands = arrays.each_ref().map(|array| array.view());
    let network = Network::from_subscripts("abcx,ade,bdf,cef", &shapes);
    let expected = einsmith::einsum("abcx,ade,bdf,cef", &operands).unwrap();

    let seed = ndarray::array![1, -2, 3];
    let gradients = network.plan::<i64>().unwrap().run(&operands).gradients_from(&seed).unwrap();

    for limit in [usize::MAX, 50_000, 4000] {
        let plan = network.clone().memory_limit(limit).plan_across::<i64>(&world).unwrap();
        assert_eq!(plan.slices() > 1, limit < usize::MAX);
        assert_eq!(plan.run(&operands).across(&world).to_array().unwrap(), expected);
        let mut sum = expected.clone();
        plan.run(&operands).across(&world).scale(2).accumulate(&mut sum).unwrap();
        assert_eq!(sum, &expected * 3);

        let error = plan.run(&operands[usize::from(last)..]).across(&world).to_array().unwrap_err();
        assert!(error.to_string().contains("but 3 given"), "{error}");

        let halt = |progress: Progress| last && (progress.done > 0 || progress.total == 1);
        let mut cancel = |progress| if halt(progress) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        assert!(
            plan.run(&operands).serial().across(&world).progress(&mut cancel).to_array().unwrap_err().is_cancelled()
        );

        let mut panic =
            |progress| if halt(progress) { std::panic::resume_unwind(Box::new(())) } else { ControlFlow::Continue(()) };
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            plan.run(&operands).serial().across(&world).progress(&mut panic).to_array()
        }));
        assert!(if last { outcome.is_err() } else { outcome.unwrap().unwrap_err().to_string().contains("a panic") });
    }

    for limit in [usize::MAX, 150_000, 4000] {
        let plan = network.clone().memory_limit(limit).plan_across::<i64>(&world).unwrap();
        let shared = plan.run(&operands).across(&world).gradients_from(&seed);
        assert_eq!(shared.ok().as_ref(), (limit > 4000).then_some(&gradients));
    }

    let error = network.clone().memory_limit(10).plan_across::<i64>(&world).unwrap_err();
    assert!(error.to_string().contains("the memory limit is 10 bytes"), "{error}");
    let error = network.clone().conjugate(if last { 9 } else { 0 }).plan_across::<i64>(&world).unwrap_err();
    assert!(error.to_string().contains("operand 9"), "{error}");
    let differing = Network::from_subscripts(if last { "ij->i" } else { "ij->j" }, &[[2, 2]]);
    assert_eq!(differing.plan_across::<i64>(&world).is_err(), several);
    let own_plan = network.memory_limit(if last { 4000 } else { 50_000 }).plan::<i64>().unwrap();
    assert_eq!(own_plan.run(&operands).across(&world).to_array().is_err(), several);

    if several {
        let groups = two_groups(&world);
        let errors = [
            differing.plan_across::<i64>(&groups).unwrap_err(),
            own_plan.run(&operands).across(&groups).to_array().unwrap_err(),
        ];
        assert!(errors.iter().all(|error| error.to_string().contains("inter-communicator")), "{errors:?}");
    }
}

/// Rank 0 on one side, and all the others on the other.
fn two_groups(world: &SimpleCommunicator) -> InterCommunicator {
    let side = world.rank().min(1);
    let own = world.split_by_color(Color::with_value(side)).unwrap();
    let mut handle = MaybeUninit::uninit();
    // SAFETY: both communicators are live, each side's leader is its first rank, and the call makes a new handle.
    unsafe {
        einsmith::mpi::ffi::MPI_Intercomm_create(own.as_raw(), 0, world.as_raw(), 1 - side, 0, handle.as_mut_ptr());
        InterCommunicator::from_raw(handle.assume_init())
    }
}
