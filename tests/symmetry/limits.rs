//! Charges that overflow, and tensors that are too large.

use einsmith::symmetry::{BlockTensor, Leg, U1};
use einsmith::{Error, tensor, try_tensor};

#[track_caller]
fn assert_refused<V>(result: Result<V, Error>, reason: &str) {
    let message = result.err().expect("it is refused").to_string();
    assert!(message.contains(reason), "{message}");
}

fn of_charge(charge: i32) -> BlockTensor<f64, U1, 1> {
    BlockTensor::from_fn([Leg::new([(U1(charge), 1)])], U1(charge), |_| 1.0)
}

fn ones<const R: usize>(leg: &Leg<U1>) -> Result<BlockTensor<f64, U1, R>, Error> {
    BlockTensor::try_from_fn(std::array::from_fn(|_| leg.clone()), U1(0), |_| 1.0)
}

#[test]
fn charges_that_overflow() {
    let (most, least, one) = (of_charge(i32::MAX), of_charge(i32::MIN), of_charge(1));
    assert_refused(try_tensor!([i, j] = most[i] * one[j]), "the sum of the charges U1(2147483647) and U1(1) overflows");
    assert_refused(try_tensor!([i] = conj(least[i])), "the negative of the charge U1(-2147483648) overflows");
    assert_refused(ones::<3>(&most.legs()[0]), "overflows");
    assert_refused(ones::<2>(&most.legs()[0]), "overflows");
    assert_refused(ones::<1>(&least.legs()[0].dual()), "overflows");
    assert_refused(
        BlockTensor::from_dense([most.legs()[0].clone(), one.legs()[0].clone()], U1(i32::MIN), &ndarray::array![[1.0]]),
        "overflows",
    );

    let wide = tensor!([i, j, k] = most[i] * conj(most[j]) * most[k]);
    assert_refused(try_tensor!([(i,k),j] = wide[i,j,k]), "overflows");
    assert_refused(try_tensor!(([i,k,l], [l,j]) = qr(wide[i,j,k])), "overflows");
}

#[test]
fn the_largest_charges_work_while_their_sums_fit() {
    let (most, least) = (of_charge(i32::MAX), of_charge(i32::MIN));
    let pair = tensor!([i, j] = most[i] * least[j]);
    assert_eq!((pair.total(), pair.norm(), tensor!(conj(most[i]) * most[i])), (U1(-1), 1.0, 1.0));
    assert_eq!(BlockTensor::from_fn([least.legs()[0].clone(), most.legs()[0].clone()], U1(-1), |_| 1.0).norm(), 1.0);
}

/// Each has so many that listing them would not end, or would fill the memory.
#[test]
fn too_many_blocks() {
    let repeated = Leg::new(vec![(U1(0), 1); 100]);
    assert_refused(ones::<8>(&repeated), "more than 16777216 blocks");
    assert_refused(ones::<8>(&Leg::new((-50..50).map(|charge| (U1(charge), 1)))), "more than 16777216 blocks");
    assert_refused(ones::<12>(&repeated), "combinations of sectors");

    let a = ones::<2>(&repeated).unwrap();
    assert_refused(try_tensor!([i,j,k,l] = a[i,j] * a[k,l]), "100000000 pairs of blocks, and the most is");
}

#[test]
fn too_many_elements() {
    assert_refused(ones::<3>(&Leg::new([(U1(0), 1 << 30)])), "more than `isize::MAX` bytes");
}

#[test]
fn legs_may_be_far_longer_than_a_dense_array_could() {
    let leg = Leg::new([(U1(0), 2), (U1(1), 1 << 40)]);
    let a = ones::<3>(&leg).unwrap();
    assert_eq!(tensor!([i,j,l,m] = conj(a[i,j,k]) * a[l,m,k]).norm(), 8.0);
    assert_eq!(tensor!([(k,j),i] = a[i,j,k]).norm(), a.norm());
    assert_eq!(tensor!([..] = a[..] + a[..]).norm(), 2.0 * a.norm());
    assert_eq!(tensor!(conj(a[..]) * a[..]), 8.0);
}
