//! Every route against a plain loop nest, on every instruction set that the CPU has.
//!
//! Each case also checks the scratch that its step reports, and runs on no more stack than the manual asks for.

mod case;
mod counting;
mod fenced;
mod layout;
#[cfg(feature = "std")]
mod listed;
#[cfg(feature = "alloc")]
mod staged;
#[cfg(feature = "rayon")]
mod threads;
mod thresholds;

use super::backend::Kind;
use super::context::{Context, Host};
use super::simd::Isa;
use super::tuning::TUNING;
use super::{Axis, Mode, Primitive, Step, generic};
use crate::scalar::FloatKind;
use crate::scalar::form::Plain;
use crate::scalar::scale::{One, Scale};
use crate::scalar::write::{Accumulate, Overwrite};
use case::{Case, Values, random_mode};
use fastrand::Rng;
use layout::{Disorder, Layout};
use std::string::String;
use std::vec::Vec;

const FLOATS: [FloatKind; 4] = [FloatKind::F32, FloatKind::F64, FloatKind::C32, FloatKind::C64];

/// The extents in the batch, M, N and K groups.
type Extents = [Vec<usize>; 4];

fn hosts() -> impl Iterator<Item = Host> {
    Isa::supported().map(|isa| Host { isa, ..Host::current() })
}

/// Each host with each type.
fn everywhere() -> impl Iterator<Item = (Host, FloatKind)> {
    hosts().flat_map(|host| FLOATS.map(|float| (host, float)))
}

/// Checks one step, and returns the name of its route.
#[track_caller]
fn check(random: &mut Rng, host: Host, mode: Mode, extents: &Extents, disorder: Disorder) -> String {
    let layout = Layout::new(random, extents.each_ref().map(Vec::as_slice), disorder);
    let values = if random.u8(..8) == 0 { Values::WithNan } else { Values::Whole };
    Case::new(random, layout, mode, values).check(host)
}

/// Random extents in the groups named, with about `work` positions at most.
fn random_extents(random: &mut Rng, groups: &[usize], work: usize) -> Extents {
    let (mut extents, mut left) = (Extents::default(), work);
    for _ in 0..random.usize(..9) {
        let most = [3, 5, 5, 20, 40, 150, 700][random.usize(..7)].min(left).max(2);
        let extent = if random.u8(..32) == 0 { random.usize(..2) } else { random.usize(2..=most) };
        extents[groups[random.usize(..groups.len())]].push(extent);
        left /= extent.max(1);
        if left < 2 {
            break;
        }
    }
    extents
}

/// Checks random steps that have axes in one of these lists of groups. Some get no heap.
fn check_random(primitive: Primitive, backend: Kind, lists: &[&[usize]], rounds: usize, work: usize) {
    let random = &mut Rng::with_seed(work as u64);
    for (host, float) in everywhere() {
        for round in 0..rounds {
            let extents = random_extents(random, lists[round % lists.len()], work);
            let (mode, disorder) = (random_mode(random, primitive, float, backend), Disorder::random(random));
            let has_heap = host.has_heap && (backend != Kind::Native || random.u8(..4) > 0);
            check(random, Host { has_heap, ..host }, mode, &extents, disorder);
        }
    }
}

#[test]
fn products_match_plain_loops() {
    let lists = [&[0, 1, 2, 3][..], &[1, 2, 3], &[1, 2, 3], &[0, 1, 3], &[1, 3], &[2, 3], &[0, 1, 2], &[0, 3]];
    check_random(Primitive::Product, Kind::Native, &lists, 200, 8000);
}

#[test]
fn dot_products_match_plain_loops() {
    check_random(Primitive::Product, Kind::Native, &[&[3]], 30, 200);
}

#[test]
fn permutations_match_plain_loops() {
    check_random(Primitive::Sum, Kind::Native, &[&[1]], 40, 6000);
}

#[test]
fn traces_match_plain_loops() {
    check_random(Primitive::Sum, Kind::Native, &[&[1, 3]], 24, 4000);
}

#[test]
fn zeros_match_plain_loops() {
    check_random(Primitive::Zero, Kind::Native, &[&[1]], 5, 1000);
}

#[cfg(feature = "alloc")]
#[test]
fn matrixmultiply_matches_plain_loops() {
    check_random(Primitive::Product, Kind::MatrixMultiply, &[&[0, 1, 2, 3], &[1, 2, 3]], 12, 600);
}

#[test]
fn updates_match_plain_loops() {
    let random = &mut Rng::with_seed(1);
    for (host, float) in everywhere().flat_map(|place| [place; 12]) {
        let mode = random_mode(random, Primitive::Sum, float, Kind::Native);
        let mode = Mode { a: if mode.a.width() == mode.c.width() { mode.a } else { mode.c }, ..mode };
        let (extents, disorder) = (random_extents(random, &[1], 3000), Disorder::random(random));
        let layout = Layout::new(random, extents.each_ref().map(Vec::as_slice), disorder);
        Case::in_place(random, layout, mode).check(host);
    }
}

#[test]
fn matrices_of_every_tile_shape_match_plain_loops() {
    let random = &mut Rng::with_seed(2);
    for (host, float) in everywhere() {
        for rows in 1..=7 {
            for columns in (2..=9).chain([15, 16, 17, 25, 32, 33, 47, 49, 64, 67]) {
                let extents = [[].into(), [rows].into(), [columns].into(), [random.usize(2..7)].into()];
                let mode = random_mode(random, Primitive::Product, float, Kind::Native);
                check(random, host, mode, &extents, Disorder::None);
            }
        }
    }
}

#[test]
fn matrices_of_every_size_whose_tiles_overlap_match_plain_loops() {
    let random = &mut Rng::with_seed(6);
    for (host, float) in everywhere().filter(|(_, float)| !float.is_complex()) {
        let mode = random_mode(random, Primitive::Product, float, Kind::Native);
        for lanes in 2..=TUNING.overlapped_vectors * host.isa.vector_bytes() / float.size() + 1 {
            for columns in 3..=TUNING.overlapped_columns + 1 {
                let extents = [[].into(), [columns].into(), [lanes].into(), [random.usize(2..7)].into()];
                check(random, host, Mode { scaled: false, accumulates: false, ..mode }, &extents, Disorder::None);
            }
        }
    }
}

#[test]
fn batches_of_small_products_match_plain_loops() {
    let random = &mut Rng::with_seed(3);
    for (host, float) in everywhere().flat_map(|place| [place; 3]) {
        for (n, k) in (1..=5).flat_map(|n| (1..=5).map(move |k| (n, k))) {
            let extents = [random.usize(1..24), random.usize(1..7), n, k].map(|extent| [extent].into());
            let (mode, disorder) =
                (random_mode(random, Primitive::Product, float, Kind::Native), Disorder::random(random));
            check(random, host, mode, &extents, disorder);
        }
    }
}

#[test]
fn a_copy_keeps_the_sign_of_zero() {
    let mode = Mode::of::<f64, Plain, Plain, Overwrite, One, super::backend::Native>(Primitive::Sum).unwrap();
    for host in hosts() {
        let (a, mut c) = ([-0.0f64; 35], [1.0f64; 35]);
        let layout = Layout {
            groups: [
                [].into(),
                [Axis { extent: 5, a: 1, b: 0, c: 7 }, Axis { extent: 7, a: 5, b: 0, c: 1 }].into(),
                [].into(),
                [].into(),
            ],
            spans: Default::default(),
        };
        let step = Step::new(mode, One, a.as_ptr().cast(), core::ptr::null(), c.as_mut_ptr());
        // SAFETY: both arrays have the 35 elements.
        unsafe { super::run_once(&Context::SERIAL, host, &|loops| layout.gather(loops), &step) };
        assert_eq!(c.map(f64::to_bits), a.map(f64::to_bits));
    }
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
    unsafe { generic::trace::<i32, Plain, Accumulate>(&mut kept, &mut summed, Third, a.as_ptr(), c.as_mut_ptr()) };
    assert_eq!(c, [10 + 31; 2]);
}
