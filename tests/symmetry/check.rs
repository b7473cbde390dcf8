//! Runs a statement on many draws, and compares it with the reference.

use crate::draw::{Draw, draws};
use crate::reference::{Model, evaluate};

/// The operands by their names, and what the statements make of them.
type Run<'a> = &'a dyn Fn(&mut Draw) -> (Vec<(&'static str, Model)>, Model);

#[track_caller]
pub fn compare(statements: &str, run: Run<'_>) {
    let mut filled = 0;
    for mut draw in draws(24) {
        let (operands, got) = run(&mut draw);
        filled +=
            usize::from(got.assert_is(&evaluate(statements, &operands), &format!("{statements}, draw {}", draw.seed)));
    }
    assert!(filled >= 4, "{statements} is nearly always zero");
}

/// Checks the value of some statements, or with `-> name` what they leave in that operand.
macro_rules! check {
    ($($name:ident: $kind:ident $legs:tt),* $(-> $written:ident)? => $($statements:tt)*) => {
        $crate::check::compare(stringify!($($statements)*), &|draw| {
            use $crate::reference::ToModel;
            $crate::draw::operands!(draw; $($name: $kind $legs),*);
            let before = vec![$((stringify!($name), $name.model())),*];
            let _result = { einsmith::tensor! { $($statements)* } };
            $(let _result = $written;)?
            (before, _result.model())
        })
    };
}
pub(crate) use check;
