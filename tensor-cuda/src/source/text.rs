//! Checks the text of a formula. Expansions are safe code, so nothing here trusts that a macro wrote it.

use crate::Result;
use einsmith_runtime::error::worded;

/// The functions of the prelude that a text may call. None takes a pointer or a reference.
const FUNCTIONS: &str = "abs as_f32 as_f64 as_i16 as_i32 as_i64 as_i8 as_isize as_u16 as_u32 as_u64 as_u8 as_usize bit_and bit_or \
    bit_xor both by_levi_civita conj cos either eq exp ge greater gt im imaginary inverted le lesser like ln lt minus ne negated \
    norm_sqr over plus power powi powi_slope re recip rem select shl shr sin sqrt tanh times yields_max yields_min";

/// Refuses all but calls of those functions on inputs and on literals.
pub(super) fn check(text: &str) -> Result<()> {
    let is_digits = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    let is_literal =
        |word: &str| word.parse::<f64>().is_ok_and(f64::is_finite) || is_digits(word.trim_end_matches(['U', 'L']));
    let is_input = |word: &str| word == "old" || word.strip_prefix('x').is_some_and(is_digits);
    let is_known = |word: &str| is_input(word) || is_literal(word) || FUNCTIONS.split(' ').any(|name| name == word);
    match text.split(['(', ')', ',', ' ']).find(|word| !word.is_empty() && !is_known(word)) {
        Some(word) => Err(worded(format_args!("a formula for a GPU cannot hold {word:?}"))),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_calls_on_inputs_and_literals_pass() {
        assert!(check("plus(old, powi(as_f64(rem(x12, 3LL)), -2), 1.5e-3)").is_ok());
        for text in ["x0[1]", "*x0", "w", "x0); asm(x1", "digit(x0, x1, x2)", "x", "inf", "x0\n#x1", "i64(x0)"] {
            assert!(check(text).is_err(), "{text}");
        }
    }

    #[test]
    fn the_prelude_has_each_function() {
        let is_defined = |name: &str| {
            [format!(" {name}("), format!("CAST({name},")].iter().any(|own| crate::source::PRELUDE.contains(own))
        };
        assert_eq!(FUNCTIONS.split(' ').find(|name| !is_defined(name)), None);
    }
}
