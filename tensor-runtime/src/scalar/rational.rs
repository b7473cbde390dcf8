//! `num-rational`'s fractions of machine integers.

use super::{FromFloat, FromInteger, Scalar};
use core::fmt::{self, Write};
use num_rational::Ratio;

macro_rules! fractions {
    ($($integer:ty),*) => {$(
        impl Scalar for Ratio<$integer> {
            type Real = Self;

            real_methods!(Self::ZERO, Self::ONE);
        }

        impl FromInteger for Ratio<$integer> {
            #[inline]
            #[track_caller]
            fn from_integer(literal: u128) -> Self {
                Self::new_raw(FromInteger::from_integer(literal), 1)
            }
        }

        /// The decimal as it is written, so `0.1` is 1/10. Only 15 significant digits are sure to
        /// reach this method; it panics if it sees more, or if the fraction does not fit.
        impl FromFloat for Ratio<$integer> {
            #[track_caller]
            fn from_float(literal: f64) -> Self {
                let narrow = |exact: Ratio<u128>| {
                    Some(Self::new_raw((*exact.numer()).try_into().ok()?, (*exact.denom()).try_into().ok()?))
                };
                match decimal_fraction(literal).and_then(narrow) {
                    Some(fraction) => fraction,
                    None => inexact(literal, stringify!($integer)),
                }
            }
        }
    )*};
}

fractions!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

#[cold]
#[track_caller]
fn inexact(literal: f64, integer: &str) -> ! {
    panic!("the literal {literal:?} cannot be read exactly as a `Ratio<{integer}>`: divide whole numbers instead")
}

/// The shortest decimal that rounds to `literal`. Up to 15 digits, that is the one that was written.
fn decimal_fraction(literal: f64) -> Option<Ratio<u128>> {
    let mut text = Text { bytes: [0; 32], len: 0 };
    write!(text, "{literal:e}").ok()?;
    let (mantissa, exponent) = str::from_utf8(&text.bytes[..text.len]).ok()?.split_once('e')?;
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if decimals.len() >= f64::DIGITS as usize {
        return None;
    }
    let digits = whole.chars().chain(decimals.chars());
    let digits =
        digits.map(|digit| digit.to_digit(10)).try_fold(0, |sum, digit| Some(10 * sum + u128::from(digit?)))?;
    let exponent = exponent.parse::<i32>().ok()? - decimals.len() as i32;
    let power = 10u128.checked_pow(exponent.unsigned_abs())?;
    Some(if exponent < 0 { Ratio::new(digits, power) } else { Ratio::new_raw(digits.checked_mul(power)?, 1) })
}

/// Room for a float's text, with no allocator.
struct Text {
    bytes: [u8; 32],
    len: usize,
}

impl Write for Text {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        let room = self.bytes.get_mut(self.len..self.len + piece.len()).ok_or(fmt::Error)?;
        room.copy_from_slice(piece.as_bytes());
        self.len += piece.len();
        Ok(())
    }
}
