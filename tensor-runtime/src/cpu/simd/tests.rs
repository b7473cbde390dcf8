use super::*;
use std::vec::Vec;

fn lanes<V: Vector>(vector: V) -> Vec<V::Lane> {
    let mut lanes = [Scalar::zero(); MAX_LANES];
    // SAFETY: no vector is longer than the array.
    unsafe { vector.store(lanes.as_mut_ptr()) };
    lanes[..V::LANES].to_vec()
}

fn assert_lanes<V: Vector>(vector: V, expected: impl Fn(usize) -> V::Lane) {
    assert_eq!(lanes(vector), (0..V::LANES).map(expected).collect::<Vec<_>>(), "{:?}", V::ISA);
}

fn assert_transposes<V: Vector, const WIDTH: usize>(numbers: &[V::Lane]) {
    // SAFETY: the CPU has the set, and there are 256 numbers.
    let mut rows = core::array::from_fn(|row| unsafe { V::load(numbers[row * V::LANES..].as_ptr()) });
    transpose::<V, WIDTH>(&mut rows);
    for (row, &vector) in rows.iter().enumerate().take(V::LANES / WIDTH) {
        assert_lanes(vector, |lane| numbers[lane / WIDTH * V::LANES + row * WIDTH + lane % WIDTH]);
    }
}

/// # Safety
/// The CPU has `V`'s instruction set.
unsafe fn every_operation<R: Lane, V: Vector<Lane = R>>() {
    let (x, n, zero): (Vec<R>, _, _) = ((i8::MIN..=i8::MAX).map(R::from).collect(), V::LANES, R::zero());
    // SAFETY: the caller's contract, and every pointer has a whole vector behind it.
    unsafe {
        let (a, b) = (V::load(x.as_ptr()), V::load(x[n..].as_ptr()));
        assert_lanes(V::splat(x[3]), |_| x[3]);
        assert_lanes(V::splat_pair(x[0], x[1]), |i| x[i % 2]);
        assert_lanes(a.add(b), |i| x[i] + x[n + i]);
        assert_lanes(a.mul(b), |i| x[i] * x[n + i]);
        assert_lanes(a.mul_add(b, a), |i| x[i] * x[n + i] + x[i]);
        assert_lanes(a.flip_signs(V::splat_pair(zero, -zero)), |i| if i % 2 == 0 { x[i] } else { -x[i] });
        assert_lanes(a.swap_pairs(), |i| x[i ^ 1]);
        for half in 0..2 {
            assert_lanes(a.zip(b)[half], |i| x[i % 2 * n + (half * n + i) / 2]);
        }
        for count in 0..=n {
            assert_lanes(V::load_masked(x.as_ptr(), V::first(count)), |i| if i < count { x[i] } else { zero });
            let mut target = lanes(b);
            a.store_masked(target.as_mut_ptr(), V::first(count));
            assert_lanes(V::load(target.as_ptr()), |i| if i < count { x[i] } else { x[n + i] });
        }
    }
    assert_transposes::<V, 1>(&x);
    assert_transposes::<V, 2>(&x);
}

#[test]
fn every_operation_matches_its_description_in_every_set() {
    // SAFETY: the CPU has the set.
    Isa::supported().for_each(|isa| unsafe {
        with_vector!(isa, f32, V => every_operation::<_, V>());
        with_vector!(isa, f64, V => every_operation::<_, V>());
    });
}
