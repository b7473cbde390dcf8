//! The plain Rust that a text can hold: operators, casts to primitive types, literals and variables.

use crate::ast::Piece;
use crate::limits::MAX_NESTING;
use crate::rust::NUMBER_TYPES;
use proc_macro2::{Delimiter, Group, Ident, Literal, Spacing, Span, TokenStream, TokenTree};

/// Each binary operator, its function, and how tightly it binds. Longer spellings come first.
const BINARY: [(&str, &str, u8); 18] = [
    ("||", "either", 1),
    ("&&", "both", 2),
    ("==", "eq", 3),
    ("!=", "ne", 3),
    ("<=", "le", 3),
    (">=", "ge", 3),
    ("<<", "shl", 7),
    (">>", "shr", 7),
    ("<", "lt", 3),
    (">", "gt", 3),
    ("|", "bit_or", 4),
    ("^", "bit_xor", 5),
    ("&", "bit_and", 6),
    ("+", "plus", 8),
    ("-", "minus", 8),
    ("*", "times", 9),
    ("/", "over", 9),
    ("%", "rem", 9),
];

/// Stands for a hole, with its number. No user can write it.
const HOLE: &str = "__einsmith_hole_";

/// The function of an operator, and how tightly it binds.
pub(super) fn binary(operator: &str) -> Option<(&'static str, u8)> {
    BINARY.iter().find(|entry| entry.0 == operator).map(|entry| (entry.1, entry.2))
}

/// The text of `pieces` with these `arguments`, if it has one. `value` numbers a reference to one of the user's variables.
pub(super) fn spell(
    pieces: &[Piece<usize>],
    constants: &[Ident],
    arguments: Vec<String>,
    value: &mut dyn FnMut(TokenStream) -> String,
) -> Option<String> {
    Parser { arguments, constants, value, depth: 0 }.whole(tokens(pieces, constants, &mut 0))
}

fn tokens(pieces: &[Piece<usize>], constants: &[Ident], holes: &mut usize) -> TokenStream {
    let each = |piece: &Piece<usize>| match piece {
        Piece::Text(text) => text.clone(),
        Piece::Constant(constant) => TokenTree::from(constants[*constant].clone()).into(),
        Piece::Parentheses(inner) => {
            TokenTree::from(Group::new(Delimiter::Parenthesis, tokens(inner, constants, holes))).into()
        }
        Piece::Hole => {
            *holes += 1;
            TokenTree::from(Ident::new(&format!("{HOLE}{}", *holes - 1), Span::mixed_site())).into()
        }
    };
    pieces.iter().map(each).collect()
}

struct Parser<'v> {
    arguments: Vec<String>,
    constants: &'v [Ident],
    value: &'v mut dyn FnMut(TokenStream) -> String,
    depth: usize,
}

/// The punctuation that `rest` starts with, as far as it is joined.
fn punctuation(rest: &[TokenTree]) -> String {
    match rest {
        [TokenTree::Punct(first), TokenTree::Punct(second), ..] if first.spacing() == Spacing::Joint => {
            format!("{first}{second}")
        }
        [TokenTree::Punct(first), ..] => first.to_string(),
        _ => String::new(),
    }
}

impl Parser<'_> {
    fn whole(&mut self, tokens: TokenStream) -> Option<String> {
        let tokens = Vec::from_iter(tokens);
        let mut rest = &tokens[..];
        self.binding(&mut rest, 0).filter(|_| rest.is_empty())
    }

    /// An operand, and the operators after it that bind more tightly than `least`.
    fn binding(&mut self, rest: &mut &[TokenTree], least: u8) -> Option<String> {
        let mut text = self.unary(rest)?;
        while let [TokenTree::Ident(word), TokenTree::Ident(name), later @ ..] = *rest
            && word == "as"
        {
            (text, *rest) = (format!("as_{}({text})", NUMBER_TYPES.iter().find(|own| name == own)?), later);
        }
        while let Some(&(operator, name, strength)) = BINARY.iter().find(|entry| punctuation(rest).starts_with(entry.0))
            && strength > least
        {
            *rest = &rest[operator.len()..];
            text = format!("{name}({text}, {})", self.binding(rest, strength)?);
        }
        Some(text)
    }

    fn unary(&mut self, rest: &mut &[TokenTree]) -> Option<String> {
        (self.depth < 2 * MAX_NESTING).then(|| self.depth += 1)?;
        let text = match rest.split_off_first()? {
            TokenTree::Punct(sign) if sign.as_char() == '-' => format!("negated({})", self.unary(rest)?),
            TokenTree::Punct(sign) if sign.as_char() == '!' => format!("inverted({})", self.unary(rest)?),
            TokenTree::Group(inner) if inner.delimiter() != Delimiter::Bracket => self.whole(inner.stream())?,
            TokenTree::Literal(literal) => number(literal)?,
            TokenTree::Ident(name) => match name.to_string().strip_prefix(HOLE) {
                Some(hole) => self.arguments.get(hole.parse::<usize>().ok()?)?.clone(),
                None if self.constants.contains(name) => (self.value)(code!(&#name)),
                None => return None,
            },
            _ => return None,
        };
        self.depth -= 1;
        Some(text)
    }
}

fn number(literal: &Literal) -> Option<String> {
    let (text, suffix) = match syn::Lit::new(literal.clone()) {
        syn::Lit::Int(whole) => {
            let value: u64 = whole.base10_parse().ok()?;
            (format!("{value}{}", if i64::try_from(value).is_ok() { "LL" } else { "ULL" }), whole.suffix().to_owned())
        }
        syn::Lit::Float(float) => (
            format!("{:e}", float.base10_parse::<f64>().ok().filter(|value| value.is_finite())?),
            float.suffix().to_owned(),
        ),
        _ => return None,
    };
    if suffix.is_empty() {
        Some(text)
    } else {
        Some(format!("as_{}({text})", NUMBER_TYPES.iter().find(|own| **own == suffix)?))
    }
}
