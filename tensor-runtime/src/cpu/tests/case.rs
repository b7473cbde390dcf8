//! One step with its arrays, and a plain loop nest for it to agree with.

use super::counting::take_peak;
use super::fenced::Fenced;
use super::layout::Layout;
use crate::cpu::backend::Kind;
use crate::cpu::context::{Context, Host};
use crate::cpu::prepared::{prepare_gathered, run_once};
use crate::cpu::step::{Mode, Primitive, Step, Storage};
use crate::cpu::table::{Room, uninit};
use crate::cpu::threads::Shared;
use crate::cpu::{ROOM_BYTES, axis::volume};
use crate::scalar::FloatKind;
use crate::scalar::form::FormKind;
use crate::scalar::write::Finishing;
use fastrand::Rng;
use num_complex::Complex64;
use std::string::{String, ToString};
use std::vec::Vec;

const NAN: Complex64 = Complex64::new(f64::NAN, f64::NAN);

/// The stack that the manual promises to be enough.
pub(super) const STACK_BYTES: usize = if cfg!(debug_assertions) { 1 << 20 } else { 64 << 10 };

/// A mode for results of type `float`, with random forms, scaling and writing.
pub(super) fn random_mode(random: &mut Rng, primitive: Primitive, float: FloatKind, backend: Kind) -> Mode {
    let mut form = || [FormKind::Plain, FormKind::Plain, FormKind::Conj, FormKind::Real][random.usize(..4)];
    let forms = [form(), form(), FormKind::Plain];
    let finishing = Finishing { scaled: random.bool(), accumulates: primitive != Primitive::Zero && random.bool() };
    Mode::new(Some(float), backend, primitive, forms, finishing).unwrap()
}

/// What a step's arrays hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Values {
    /// Small whole numbers, whose sums are exact in any order.
    Whole,
    /// The same, and a NaN in the first operand.
    WithNan,
    /// Fractions, whose sums show their order in their last bits.
    Fractions,
}

/// Gaps in the operands hold NaN, as does a destination to be overwritten.
pub(super) struct Case {
    layout: Layout,
    mode: Mode,
    scale: Complex64,
    arrays: [Fenced; 3],
    before: Vec<Complex64>,
    /// Whether the first operand is the destination.
    in_place: bool,
}

impl Case {
    pub fn new(random: &mut Rng, mut layout: Layout, mode: Mode, values: Values) -> Self {
        if mode.primitive != Primitive::Product {
            layout.groups.iter_mut().flatten().for_each(|axis| axis.b = 0);
        }
        let floats = [mode.a, mode.b, mode.c].map(|storage| mode.float(storage));
        let mut arrays = [0, 1, 2].map(|array| Fenced::new(random, floats[array], layout.spans[array].0));
        let imaginary = if floats[2].is_complex() && random.bool() { 3.0 } else { 0.0 };
        let scale = if mode.scaled { Complex64::new(-2.0, imaginary) } else { 1.0.into() };
        // Sums in single precision are exact only up to 2^24.
        let most = if volume(&layout.groups[3]) > 10_000 { 1 } else { 7 };
        let mut number =
            || if values == Values::Fractions { random.f64() - 0.5 } else { random.i8(-most..=most).into() };
        let mut value = || Complex64::new(number(), number());
        let ([a, b, c], mut last) = (&mut arrays, None);
        (0..c.length).for_each(|index| c.set(index, value()));
        layout.visit(&[0, 1, 3], &mut |[index, _, _]| a.set(*last.insert(index), value()));
        if mode.primitive == Primitive::Product {
            layout.visit(&[0, 2, 3], &mut |[_, index, _]| b.set(index, value()));
        }
        if !mode.accumulates {
            layout.visit(&[0, 1, 2], &mut |[_, _, index]| c.set(index, NAN));
        }
        if let (Values::WithNan, Some(index)) = (values, last) {
            a.set(index, NAN);
        }
        Self { before: c.values(), layout, mode, scale, arrays, in_place: false }
    }

    /// A permutation of the destination onto itself, which must have its operand's type.
    pub fn in_place(random: &mut Rng, mut layout: Layout, mode: Mode) -> Self {
        layout.groups[1].iter_mut().for_each(|axis| axis.a = axis.c);
        layout.spans[0] = layout.spans[2];
        let mut case = Self::new(random, layout, mode, Values::Whole);
        let [a, _, c] = &mut case.arrays;
        case.layout.visit(&[1], &mut |[index, _, _]| c.set(index, a.get(index)));
        Self { before: c.values(), in_place: true, ..case }
    }

    /// The name of its route, and the scratch that is reported for each thread.
    pub fn prepared(&self, host: Host) -> (String, usize) {
        let mut memory = uninit::<_, { ROOM_BYTES / size_of::<u64>() }>();
        let prepared =
            prepare_gathered(host, self.mode, &|loops| self.layout.gather(loops), &mut Room::over(&mut memory));
        (prepared.to_string(), prepared.scratch_bytes())
    }

    pub fn step(&self) -> Step {
        let floats = [self.mode.a, self.mode.b, self.mode.c].map(|storage| self.mode.float(storage));
        let [a, b, c] = [0, 1, 2]
            .map(|array| self.arrays[array].first.wrapping_add(self.layout.spans[array].1 * floats[array].size()));
        let b = if self.mode.primitive == Primitive::Product { b } else { self.mode.precision.one() };
        Step { a: if self.in_place { c } else { a }, b, c, scale: [self.scale.re, self.scale.im], mode: self.mode }
    }

    /// Runs it here, and returns the most that this thread allocated.
    pub fn run(&self, context: &Context<'_>, host: Host) -> usize {
        let step = self.step();
        take_peak();
        // SAFETY: the arrays span the layout, and tests name only sets that the CPU has.
        unsafe { run_once(context, host, &|loops| self.layout.gather(loops), &step) };
        take_peak()
    }

    /// Runs it alone on a new thread, checks its result and its memory, and returns the name of its route.
    #[track_caller]
    pub fn check(&self, host: Host) -> String {
        // SAFETY: one thread at a time has the case.
        let case = unsafe { Shared::new(self) };
        let allocated = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn_scoped(scope, || case.get().run(&Context::SERIAL, host)).unwrap().join()
        });
        let (route, reported) = self.prepared(host);
        let allocated = allocated.unwrap_or_else(|_| panic!("{route}: {host:?}, {:?}, {:?}", self.mode, self.layout));
        // A pool also keeps a short list of its buffers.
        let most = if reported == 0 { 0 } else { reported + 128 };
        assert!(allocated <= most, "{route} took {allocated} bytes for {reported}: {:?}, {:?}", self.mode, self.layout);
        self.assert_right(&(&route, host));
        route
    }

    /// Puts the destination back as it was, and returns the bits that it held.
    pub fn take_bits(&mut self) -> Vec<[u64; 2]> {
        let bits = self.arrays[2].values().iter().map(|value| [value.re.to_bits(), value.im.to_bits()]).collect();
        self.before.iter().enumerate().for_each(|(index, &value)| self.arrays[2].set(index, value));
        bits
    }

    /// Asserts that the destination holds the scaled sums, and its gaps what they held.
    #[track_caller]
    pub fn assert_right(&self, note: &dyn core::fmt::Debug) {
        let Self { mode, layout, scale, .. } = self;
        let [a, b] = [(0, mode.a), (1, mode.b)].map(|(array, storage)| {
            let values = self.arrays[array].values();
            if storage == Storage::Conjugate { values.iter().map(Complex64::conj).collect() } else { values }
        });
        let mut expected = self.before.clone();
        if !mode.accumulates {
            layout.visit(&[0, 1, 2], &mut |[_, _, k]| expected[k] = 0.0.into());
        }
        match mode.primitive {
            Primitive::Product => layout.visit(&[0, 1, 2, 3], &mut |[i, j, k]| expected[k] += scale * (a[i] * b[j])),
            Primitive::Sum => layout.visit(&[1, 3], &mut |[i, _, k]| expected[k] += scale * a[i]),
            Primitive::Zero => {}
        }
        for (index, expected) in expected.into_iter().enumerate() {
            let found = self.arrays[2].get(index);
            assert!(
                found == expected || found.is_nan() && expected.is_nan(),
                "element {index} is {found}, not {expected}: {note:?}, {mode:?}, scale {scale}, {layout:?}",
            );
        }
    }
}
