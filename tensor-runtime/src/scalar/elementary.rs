//! `exp`, `ln` and their kin on `f32` and `f64`, written once and without branches.
//!
//! They are inlined into a formula's loop, which the compiler then vectorises for each instruction set. They use no
//! fused multiply-add, so every set and route gives the same bits.

use core::cell::Cell;
use core::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, LN_2, LOG2_E};

/// How functions treat the rare arguments that their straight-line forms do not cover.
pub struct Math {
    may_branch: bool,
    met_rare: Cell<bool>,
}

impl Math {
    /// For one element at a time: a rare argument goes to the standard library.
    #[inline(always)]
    pub fn scalar() -> Self {
        Self { may_branch: true, met_rare: Cell::new(false) }
    }

    /// For a vector: a rare argument is only noted, and the vector must be computed again.
    #[inline(always)]
    pub(crate) fn vector() -> Self {
        Self { may_branch: false, met_rare: Cell::new(false) }
    }

    #[inline(always)]
    pub(crate) fn met_rare(&self) -> bool {
        self.met_rare.get()
    }

    #[inline(always)]
    fn unless_rare<R>(&self, is_rare: bool, common: R, rare: impl FnOnce() -> R) -> R {
        self.met_rare.set(self.met_rare.get() | is_rare);
        if self.may_branch && is_rare { rare() } else { common }
    }
}

/// `f32` or `f64`, with its bits widened to one type.
pub(crate) trait Binary: num_traits::Float {
    const FRACTION_BITS: u32;
    const BIAS: i32;
    /// The terms of each series that reach the last bit.
    const EXP_TERMS: usize;
    const LN_TERMS: usize;
    const SINE_TERMS: usize;
    /// `ln 2` as a short number, whose product with any exponent is exact, and the rest.
    const LN_2: [f64; 2];

    fn of(value: f64) -> Self;
    fn wide(self) -> f64;
    /// Two to the power of the whole number that [`round`] left in the low bits.
    fn power_of_two(self) -> Self;
    /// A positive normal number's exponent, and a mantissa between the square roots of a half and of two.
    fn decompose(self) -> (Self, Self);
}

macro_rules! binary {
    ($type:ty, $bits:ty, $terms:expr, $ln_2:expr) => {
        impl Binary for $type {
            const FRACTION_BITS: u32 = <$type>::MANTISSA_DIGITS - 1;
            const BIAS: i32 = <$type>::MAX_EXP - 1;
            const EXP_TERMS: usize = $terms[0];
            const LN_TERMS: usize = $terms[1];
            const SINE_TERMS: usize = $terms[2];
            const LN_2: [f64; 2] = $ln_2;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn wide(self) -> f64 {
                self.into()
            }
            #[inline(always)]
            fn power_of_two(self) -> Self {
                Self::from_bits(self.to_bits().wrapping_add(Self::BIAS as $bits) << Self::FRACTION_BITS)
            }
            #[inline(always)]
            fn decompose(self) -> (Self, Self) {
                let least = (FRAC_1_SQRT_2 as Self).to_bits();
                let shifted = self.to_bits().wrapping_add((1.0 as Self).to_bits() - least);
                let whole = ((1 as $bits) << Self::FRACTION_BITS) as Self;
                let exponent = Self::from_bits(whole.to_bits() | shifted >> Self::FRACTION_BITS);
                let fraction = shifted & ((1 << Self::FRACTION_BITS) - 1);
                (exponent - (whole + Self::BIAS as Self), Self::from_bits(fraction + least))
            }
        }
    };
}

binary!(f32, u32, [6, 4, 5], [0.693359375, LN_2 - 0.693359375]);
binary!(f64, u64, [12, 10, 8], [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10]);

/// The nearest whole number to a small `x`, and a float that has it in its low bits.
#[inline(always)]
fn round<R: Binary>(x: R) -> (R, R) {
    let shift = R::of((3u64 << (R::FRACTION_BITS - 1)) as f64);
    (x + shift - shift, x + shift)
}

type Series = [f64; 12];

/// `sign^k / (first + step * k)!`
const fn factorial_series(first: usize, step: usize, sign: f64) -> Series {
    let (mut series, mut factorial, mut last, mut term) = ([0.0; 12], 1.0, 1, 0);
    while term < series.len() {
        while last < first + step * term {
            last += 1;
            factorial *= last as f64;
        }
        series[term] = if term % 2 == 0 { 1.0 } else { sign } / factorial;
        term += 1;
    }
    series
}

/// `2 / (2k + 3)`
const ATANH: Series = {
    let (mut series, mut term) = ([0.0; 12], 0);
    while term < series.len() {
        series[term] = 2.0 / (2 * term + 3) as f64;
        term += 1;
    }
    series
};

/// The first `terms` of a power series, in two chains that the CPU overlaps.
#[inline(always)]
fn polynomial<R: Binary>(series: Series, terms: usize, x: R) -> R {
    let square = x * x;
    let mut chains = [R::of(series[terms - 1]), R::of(series[terms - 2])];
    macro_rules! steps {
        ($($back:literal)*) => {$(
            if terms > $back {
                chains[$back % 2] = chains[$back % 2] * square + R::of(series[terms - 1 - $back]);
            }
        )*};
    }
    steps!(2 3 4 5 6 7 8 9 10 11);
    chains[(terms - 1) % 2] + x * chains[terms % 2]
}

/// `n` and `e^r - 1`, where `x + tail = n ln 2 + r`.
#[inline(always)]
fn exp_parts<R: Binary>(x: R, tail: R) -> (R, R) {
    let n = round(x * R::of(LOG2_E)).0;
    let r = (x - n * R::of(R::LN_2[0])) - (n * R::of(R::LN_2[1]) - tail);
    (n, r + r * r * polynomial(const { factorial_series(2, 1, 1.0) }, R::EXP_TERMS, r))
}

#[inline(always)]
fn exp_with_tail<R: Binary>(x: R, tail: R) -> R {
    // Underflow is slow on some CPUs, and masks make it common.
    let vanishes = x < R::of(-f64::from(R::BIAS + R::FRACTION_BITS as i32) * LN_2);
    let most = R::of(f64::from(R::BIAS + 2) * LN_2);
    let x = if x > most { most } else { x };
    let (n, rest) = exp_parts(if vanishes { R::zero() } else { x }, tail);
    // In two halves, each of which is a normal number.
    let (half, half_bits) = round(n * R::of(0.5));
    let value = (R::one() + rest) * half_bits.power_of_two() * round(n - half).1.power_of_two();
    if vanishes { R::zero() } else { value }
}

#[inline(always)]
pub(crate) fn exp<R: Binary>(x: R) -> R {
    exp_with_tail(x, R::zero())
}

#[inline(always)]
pub(crate) fn tanh<R: Binary>(x: R) -> R {
    let (size, flat) = (x.abs(), R::of(20.0));
    let size = if size > flat { flat } else { size };
    let (n, rest) = exp_parts(size + size, R::zero());
    let scale = round(n).1.power_of_two();
    let grown = scale * rest + (scale - R::one());
    (grown / (grown + R::of(2.0))).copysign(x)
}

#[inline(always)]
pub(crate) fn ln<R: Binary>(x: R) -> R {
    let is_subnormal = x < R::min_positive_value();
    let (exponent, mantissa) = (if is_subnormal { x * R::of(2f64 * (1u64 << 63) as f64) } else { x }).decompose();
    let exponent = if is_subnormal { exponent - R::of(64.0) } else { exponent };
    // ln(1 + f) = 2 atanh(s), arranged so that `f`, which is exact, carries most of it.
    let f = mantissa - R::one();
    let (s, half_square) = (f / (mantissa + R::one()), R::of(0.5) * f * f);
    let small = s * (half_square + s * s * polynomial(ATANH, R::LN_TERMS, s * s)) + exponent * R::of(R::LN_2[1]);
    let value = exponent * R::of(R::LN_2[0]) + (f - (half_square - small));
    let special = if x < R::zero() { R::nan() } else { x };
    let special = if x == R::zero() { R::neg_infinity() } else { special };
    if (x > R::zero()) & (x < R::infinity()) { value } else { special }
}

/// The sine of `x` plus so many quarter turns.
#[inline(always)]
fn turned_sine<R: Binary>(x: R, quarters: u64) -> R {
    /// Half of pi. The first three parts have 33 bits, so their products with 20 bits are exact.
    const PARTS: [f64; 4] =
        [1.570_796_326_734_125_6, 6.077_100_506_303_966e-11, 2.022_266_248_711_166_5e-21, 8.478_427_660_368_9e-32];
    let (n, bits) = round(x.wide() * FRAC_2_PI);
    let r = R::of(x.wide() - n * PARTS[0] - n * PARTS[1] - n * PARTS[2] - n * PARTS[3]);
    let square = r * r;
    let sine = r - r * square * polynomial(const { factorial_series(3, 2, -1.0) }, R::SINE_TERMS, square);
    let cosine = R::one() - square * polynomial(const { factorial_series(2, 2, -1.0) }, R::SINE_TERMS, square);
    let quarters = bits.to_bits().wrapping_add(quarters);
    let value = if quarters & 1 == 0 { sine } else { cosine };
    if quarters & 2 == 0 { value } else { -value }
}

#[inline(always)]
fn is_many_turns<R: Binary>(x: R) -> bool {
    x.abs() > R::of(1e6 * FRAC_PI_2)
}

#[inline(always)]
pub(crate) fn sin<R: Binary>(x: R, math: &Math) -> R {
    let value = turned_sine(x, 0);
    math.unless_rare(is_many_turns(x), if x == R::zero() { x } else { value }, || x.sin())
}

#[inline(always)]
pub(crate) fn cos<R: Binary>(x: R, math: &Math) -> R {
    math.unless_rare(is_many_turns(x), turned_sine(x, 1), || x.cos())
}

#[inline(always)]
pub(crate) fn hypot<R: Binary>(x: R, y: R, math: &Math) -> R {
    let square = x * x + y * y;
    let is_plain = (square > R::min_positive_value() / R::epsilon()) & (square < R::infinity());
    math.unless_rare(!is_plain & ((x != R::zero()) | (y != R::zero())), square.sqrt(), || x.hypot(y))
}

/// The leading 26 bits of `x`, so that the product of two such is exact.
#[inline(always)]
fn leading(x: f64) -> f64 {
    f64::from_bits(x.to_bits() & (u64::MAX << 27))
}

#[inline(always)]
pub(crate) fn powf<R: Binary>(base: R, power: R, math: &Math) -> R {
    let (x, y) = (base.wide(), power.wide());
    let (value, is_accurate) = if const { R::FRACTION_BITS < 32 } { (exp(y * ln(x)), true) } else { wide_power(x, y) };
    let is_plain = (f64::MIN_POSITIVE..f64::INFINITY).contains(&x) & (y.abs() < f64::INFINITY);
    math.unless_rare(!(is_plain & is_accurate), R::of(value), || base.powf(power))
}

/// `x^y` through a logarithm of about 58 bits, and whether those are enough.
#[inline(always)]
fn wide_power(x: f64, y: f64) -> (f64, bool) {
    let (exponent, mantissa) = x.decompose();
    let (f, reciprocal) = (mantissa - 1.0, 1.0 / (mantissa + 1.0));
    let (s_high, divisor_high) = (leading(f * reciprocal), leading(mantissa + 1.0));
    let s_low = (f - s_high * divisor_high - s_high * (mantissa - (divisor_high - 1.0))) * reciprocal;
    let s = s_high + s_low;
    let small = 2.0 * s_low + exponent * <f64 as Binary>::LN_2[1] + s * (s * s) * polynomial(ATANH, 11, s * s);
    let whole = exponent * <f64 as Binary>::LN_2[0];
    let high = leading(whole + 2.0 * s_high + small);
    let low = (whole - high + 2.0 * s_high) + small;
    let (head, tail) = (leading(y) * high, (y - leading(y)) * high + y * low);
    (exp_with_tail(head, tail), ((y * s).abs() < 8.0) & (head.abs() < 700.0))
}
