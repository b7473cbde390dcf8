//! One entry of each kind of list, in every small shape.

use super::case::{Case, Values, random_mode};
use super::everywhere;
use super::layout::{Disorder, Layout};
use crate::cpu::backend::Kind;
use crate::cpu::context::{Context, Host};
use crate::cpu::listed::{self, Entry};
use crate::cpu::tuning::TUNING;
use crate::cpu::{Axis, Mode, Primitive, Step, run_once};
use fastrand::Rng;

/// The case's step as a list and its entry, which may take over the sign and the accumulation.
fn as_list(random: &mut Rng, case: &Case, extents: [usize; 3]) -> (Step, [Entry; 1]) {
    let mut step = case.step();
    let (is_negated, accumulates) = (step.mode.scaled && random.bool(), step.mode.accumulates && random.bool());
    step.scale = step.scale.map(|part| if is_negated { -part } else { part });
    step.mode.accumulates &= !accumulates;
    (step, [Entry { offsets: [0; 3], extents: extents.map(|extent| extent as u32), is_negated, accumulates }])
}

/// # Safety
/// The arrays of `step` span `layout`.
unsafe fn run_prepared(host: Host, layout: &Layout, step: &Step) {
    // SAFETY: the caller's contract.
    unsafe { run_once(&Context::SERIAL, host, &|loops| layout.gather(loops), step) }
}

#[test]
fn listed_products_of_every_tile_shape_match_plain_loops() {
    let (random, long) = (&mut Rng::with_seed(1), TUNING.strided_extent + 2);
    for (host, float) in everywhere() {
        let small =
            (1..=7).flat_map(|m| (1..=9).chain([17, 33]).flat_map(move |n| [[m, n, 1], [m, n, 2 + (m + n) % 7]]));
        for extents @ [m, n, k] in small.chain([[1, 1, 40], [long, 1, 2], [1, long, 1], [2, 3, long]]) {
            let (mode, is_transposed) = (random_mode(random, Primitive::Product, float, Kind::Native), random.bool());
            let mut layout = Layout::new(random, [&[], &[m], &[n], &[k]], Disorder::None);
            if is_transposed {
                (layout.groups[1][0].a, layout.groups[3][0].a) = (1, m as isize);
            }
            let case = Case::new(random, layout.clone(), mode, Values::Whole);
            let (step, entries) = as_list(random, &case, extents);
            // SAFETY: the arrays span the entry's loops, and the CPU has the set.
            unsafe {
                let large = |step: &Step, [m, n, k]: [Axis; 3]| {
                    let groups = [[].into(), [m].into(), [n].into(), [k].into()];
                    run_prepared(host, &Layout { groups, spans: layout.spans }, step);
                };
                listed::products(host.isa, &step, is_transposed, &entries, &large);
            }
            case.assert_right(&host);
        }
    }
}

#[test]
fn listed_multiples_match_plain_loops() {
    let random = &mut Rng::with_seed(2);
    for ((host, float), length) in
        everywhere().flat_map(|place| (1..=35).chain(1..=35).map(move |length| (place, length)))
    {
        let mode = random_mode(random, Primitive::Product, float, Kind::Native);
        let mode = Mode { a: if mode.a.width() == mode.c.width() { mode.a } else { mode.c }, ..mode };
        let layout = Layout::new(random, [&[], &[length], &[], &[]], Disorder::None);
        let case = Case::new(random, layout, mode, Values::Whole);
        let (step, entries) = as_list(random, &case, [1, length, 1]);
        // SAFETY: the arrays span the run, and the CPU has the set.
        unsafe { listed::multiples(host.isa, &step, &entries) };
        case.assert_right(&host);
    }
}

#[test]
fn listed_transposes_match_plain_loops() {
    let (random, most) = (&mut Rng::with_seed(3), TUNING.listed_plain_elements);
    for (host, float) in everywhere() {
        for [rows, columns] in [[1, 1], [1, 5], [7, 3], [2, most / 2], [most / 2 + 1, 2]] {
            let mode = random_mode(random, Primitive::Sum, float, Kind::Native);
            let mode = Mode { a: mode.c, scaled: false, accumulates: false, ..mode };
            let mut layout = Layout::new(random, [&[], &[rows, columns], &[], &[]], Disorder::None);
            (layout.groups[1][0].a, layout.groups[1][1].a) = (1, rows as isize);
            let case = Case::new(random, layout.clone(), mode, Values::Whole);
            let (step, entries) = as_list(random, &case, [rows, columns, 1]);
            // SAFETY: the arrays span the matrix.
            unsafe { listed::transposes(&step, &entries, &|step, _| run_prepared(host, &layout, step)) };
            case.assert_right(&host);
        }
    }
}
