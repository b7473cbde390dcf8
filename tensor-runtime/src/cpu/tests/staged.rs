//! Steps that are large enough to be staged through buffers.

use super::{Disorder, Extents, check, everywhere, hosts, random_mode};
use crate::cpu::backend::Kind;
use crate::cpu::tuning::TUNING;
use crate::cpu::{Mode, Primitive};
use crate::scalar::FloatKind;
use fastrand::Rng;
use std::collections::BTreeSet;

/// A kind of step: the longest extents of its first axes in each group, and the group that then grows.
const SHAPES: [(Primitive, [&[usize]; 4], usize); 8] = [
    (Primitive::Sum, [&[], &[9, 40], &[], &[]], 1),
    (Primitive::Sum, [&[], &[2; 9], &[], &[]], 1),
    (Primitive::Sum, [&[], &[20, 6], &[], &[7]], 1),
    (Primitive::Product, [&[], &[9], &[5], &[7]], 0),
    (Primitive::Product, [&[], &[4], &[], &[3, 9]], 0),
    (Primitive::Product, [&[30], &[40], &[9], &[3]], 2),
    (Primitive::Product, [&[], &[2; 7], &[2; 2], &[2; 2]], 1),
    (Primitive::Product, [&[], &[50], &[6], &[3, 5]], 1),
];

/// Random extents of this shape, whose largest array has just over so many `elements`.
fn draw(random: &mut Rng, (_, longest, growing): (Primitive, [&[usize]; 4], usize), elements: usize) -> Extents {
    let mut extents: Extents = longest.map(|group| group.iter().map(|&most| random.usize(2..=most)).collect());
    let volume = |groups: &[usize; 3]| groups.iter().flat_map(|&group| &extents[group]).product::<usize>();
    let arrays = [[0, 1, 3], [0, 2, 3], [0, 1, 2]];
    let largest = arrays.iter().filter(|groups| groups.contains(&growing)).map(volume).fold(1, usize::max);
    extents[growing].insert(0, elements / largest + random.usize(1..4));
    extents
}

#[test]
fn staged_steps_match_plain_loops() {
    let (random, mut routes) = (&mut Rng::with_seed(4), BTreeSet::new());
    for (host, float) in everywhere() {
        for shape in SHAPES {
            let extents = draw(random, shape, TUNING.staged_step_bytes / float.size());
            let (mode, disorder) = (random_mode(random, shape.0, float, Kind::Native), Disorder::random(random));
            let disorder = if shape.0 == Primitive::Sum { disorder.max(Disorder::Shuffled) } else { disorder };
            routes.insert(check(random, host, mode, &extents, disorder));
        }
    }
    for route in [
        "staged copies",
        "staged blocks",
        "staged blocks, with vectors across the batch",
        "staged blocks, with vectors along the sum",
    ] {
        assert!(routes.contains(route), "{route} is not among {routes:?}");
    }
}

#[test]
fn staged_steps_on_far_arrays_match_plain_loops() {
    let (random, host) = (&mut Rng::with_seed(5), hosts().last().unwrap());
    for (shape, accumulates) in [(SHAPES[1], false), (SHAPES[1], true), (SHAPES[6], false)] {
        let extents = draw(random, shape, TUNING.far_bytes / FloatKind::C64.size());
        let mode = random_mode(random, shape.0, FloatKind::C64, Kind::Native);
        let route = check(random, host, Mode { a: mode.c, accumulates, ..mode }, &extents, Disorder::Shuffled);
        assert!(route.starts_with("staged"), "{route}");
    }
}
