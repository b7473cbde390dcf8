//! Steps on either side of each value in `Tuning`.

use super::{Disorder, Extents, FLOATS, check, hosts, random_mode};
use crate::cpu::backend::Kind;
use crate::cpu::context::Host;
use crate::cpu::simd::Isa;
use crate::cpu::tuning::{THRESHOLDS, TUNING, Unit};
use crate::cpu::{Mode, Primitive};
use crate::scalar::FloatKind;
use fastrand::Rng;
use std::collections::BTreeSet;
use std::string::String;
use std::vec::Vec;

/// A kind of step: the group of each of its axes.
const SHAPES: &[(Primitive, &[usize])] = &[
    (Primitive::Product, &[1, 2, 3]),
    (Primitive::Sum, &[1, 1]),
    (Primitive::Product, &[1, 3]),
    (Primitive::Product, &[0, 1, 2, 3]),
    (Primitive::Sum, &[1, 1, 1]),
    (Primitive::Product, &[1, 1, 2, 3]),
    (Primitive::Product, &[3]),
    (Primitive::Sum, &[1, 3]),
    (Primitive::Product, &[2, 3]),
    (Primitive::Product, &[0, 0]),
    (Primitive::Product, &[0, 3]),
    (Primitive::Product, &[1, 2]),
    (Primitive::Product, &[1]),
];

/// Up to this many elements, a threshold is tried as the extent of each axis of each shape.
const LONGEST_AXIS: usize = 2048;

fn grouped(groups: &[usize], extents: &[usize]) -> Extents {
    [0, 1, 2, 3].map(|group| groups.iter().zip(extents).filter(|axis| *axis.0 == group).map(|axis| *axis.1).collect())
}

/// Extents that multiply to just under, about, and just over `volume`, with `long` the axis that differs.
fn straddling(random: &mut Rng, axes: usize, long: usize, volume: usize) -> [Vec<usize>; 3] {
    let side = (volume as f64).powf(1.0 / axes as f64) as usize;
    let mut extents: Vec<usize> = (0..axes).map(|_| random.usize(side.div_ceil(2)..=side + 1).max(2)).collect();
    extents[long] = 1;
    let quotient = (volume / extents.iter().product::<usize>()).max(1);
    [quotient - 1, quotient, quotient + 1].map(|extent| {
        extents[long] = extent;
        extents.clone()
    })
}

/// The routes that `host` takes for steps around each threshold, all of which are checked.
fn routes_around_thresholds(random: &mut Rng, host: Host) -> BTreeSet<String> {
    let mut routes = BTreeSet::new();
    let mut run = |random: &mut Rng, float, (primitive, groups): (Primitive, &[usize]), extents: &[usize]| {
        let (mode, disorder) = (random_mode(random, primitive, float, Kind::Native), Disorder::random(random));
        routes.insert(check(random, host, mode, &grouped(groups, extents), disorder));
    };
    let mut counts = BTreeSet::new();
    for &(_, unit, value) in THRESHOLDS.iter().filter(|threshold| threshold.1 != Unit::Other) {
        // The widest type reaches a large number of bytes soonest.
        let float = if value > 64 << 10 { FloatKind::C64 } else { FLOATS[random.usize(..4)] };
        counts.insert((if unit == Unit::Bytes { value / float.size() } else { value }, float as usize));
    }
    for (place, (count, float)) in counts.into_iter().map(|(count, float)| (count, FLOATS[float])).enumerate() {
        for (number, &shape @ (_, groups)) in SHAPES.iter().enumerate() {
            let long = random.usize(..groups.len());
            if count <= LONGEST_AXIS {
                let mut extents: Vec<usize> = (0..groups.len()).map(|axis| 2 + (axis + place) % 5).collect();
                for extent in count - 1..=count + 1 {
                    extents[long] = extent;
                    run(random, float, shape, &extents);
                }
            }
            // Large steps are slow in a debug build, so they take the shapes in turn.
            if count <= 1 << 15 || number == (place + host.isa as usize) % SHAPES.len() {
                straddling(random, groups.len(), long, count)
                    .iter()
                    .for_each(|extents| run(random, float, shape, extents));
            }
        }
    }
    routes
}

/// Steps whose routes need several conditions at once, each with one extent or size just past a threshold.
fn routes_far_out(random: &mut Rng, host: Host) -> BTreeSet<String> {
    let far = TUNING.far_bytes / FloatKind::C64.size();
    let (rows, side) = (TUNING.far_rows, (TUNING.small_work as f64).cbrt() as usize);
    let mut routes = BTreeSet::new();
    for (primitive, groups, extents) in [
        (Primitive::Product, &[1, 2, 3][..], &[side, side + 1, side + 2][..]),
        (Primitive::Product, &[1, 2, 3], &[TUNING.block_rows + 1, TUNING.block_columns + 1, 5]),
        (Primitive::Product, &[1, 2, 3], &[7, 2 * TUNING.small_columns + 1, TUNING.strided_extent + 1]),
        (Primitive::Product, &[2, 3], &[TUNING.stream_bytes + 1, TUNING.streams + 1]),
        (Primitive::Product, &[2, 3], &[TUNING.lines_bytes / 256 + 1, TUNING.streams + 1]),
        (Primitive::Product, &[1, 3], &[TUNING.lines_bytes / 2048 + 1, 129]),
        (Primitive::Product, &[3], &[TUNING.split_work + 1]),
        (Primitive::Zero, &[1], &[3]),
    ] {
        let mode = random_mode(random, primitive, FloatKind::C64, Kind::Native);
        routes.insert(check(random, host, Mode { a: mode.c, ..mode }, &grouped(groups, extents), Disorder::None));
    }
    // The last block of each is one element wide.
    for (extents, order) in
        [([far / (16 * rows) + 1, 16 * rows + 1, 1], [1, 0, 2]), ([far / (16 * rows) + 1, rows + 1, 16], [1, 0, 2])]
    {
        routes.insert(check_permutation(random, host, extents, order));
    }
    routes
}

/// Checks a plain permutation of a dense complex array into this order of its axes.
fn check_permutation(random: &mut Rng, host: Host, extents: [usize; 3], order: [usize; 3]) -> String {
    let mut layout = super::Layout::new(random, [&[], &extents, &[], &[]], Disorder::None);
    let mut stride = 1;
    for axis in order.into_iter().rev() {
        layout.groups[1][axis].c = stride;
        stride *= extents[axis] as isize;
    }
    let mode = random_mode(random, Primitive::Sum, FloatKind::C64, Kind::Native);
    let mode = Mode { a: mode.c, scaled: false, accumulates: false, ..mode };
    super::Case::new(random, layout, mode, super::Values::Whole).check(host)
}

#[test]
fn steps_around_every_threshold_are_right_and_reach_every_route() {
    let mut reached = BTreeSet::new();
    for host in hosts() {
        let random = &mut Rng::with_seed(host.isa as u64);
        reached.extend(routes_around_thresholds(random, host).into_iter().chain(routes_far_out(random, host)));
    }
    let is_reached = |route: &str| reached.contains(route);
    let mut routes = ROUTES.to_vec();
    routes.extend(hosts().any(|host| host.isa != Isa::Portable).then_some("tiny products in a row"));
    routes.extend(cfg!(target_arch = "x86_64").then_some("runs, past the caches"));
    routes.retain(|route| !is_reached(route));
    assert!(routes.is_empty(), "{routes:?} are not among {reached:?}");
}

/// The routes that every CPU has.
const ROUTES: &[&str] = &[
    "nothing",
    "zeros",
    "one run",
    "one block",
    "runs",
    "elements in blocks",
    "transposed in registers",
    "dot product",
    "element by element",
    "register tiles by strides",
    "register tiles in place",
    "packed register tiles",
    "blocks of register tiles",
    "packed blocks of register tiles",
    "streamed vectors",
    "streamed vectors in blocks",
    "streamed multiples",
    "streamed multiples in blocks",
    "streamed short multiples",
    "streamed sweeps",
    "streamed sweeps in blocks",
    "streamed squares in blocks",
    "streamed dots",
    "streamed dots in blocks",
    "streamed dots, with split sums",
    "streamed dots with one vector",
    "streamed dots with one vector in blocks",
];

#[test]
fn a_transpose_whose_last_block_is_a_sliver_is_right() {
    let random = &mut Rng::with_seed(1);
    for (columns, host) in [4097, 3841, 8193].into_iter().zip(hosts().collect::<Vec<_>>().into_iter().rev().cycle()) {
        check_permutation(random, host, [100, columns, 1], [1, 0, 2]);
    }
}
