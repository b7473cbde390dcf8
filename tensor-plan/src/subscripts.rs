//! NumPy's subscript strings, such as `"...ij,jk->...ik"`.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;

/// A parsed subscript string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subscripts {
    /// One term for each operand. There is at least one.
    pub inputs: Vec<Term>,
    /// The result. Without `->` it is any `...`, then the labels that occur once, in the order of their code points.
    pub output: Term,
}

/// The subscripts of one operand, or of the result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Term {
    /// The labels, from left to right.
    pub labels: Vec<char>,
    /// If the term has `...`, the number of labels before it.
    pub ellipsis: Option<usize>,
}

/// A mistake in a subscript string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SubscriptError {
    position: usize,
    mistake: Mistake,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mistake {
    NotALabel(char),
    Lookalike(char),
    BrokenEllipsis,
    SecondEllipsis,
    BrokenArrow,
    SecondArrow,
    CommaInOutput,
    RepeatedOutput(char),
    UnknownOutput(char),
}

impl Subscripts {
    /// Parses by NumPy's rules, except that nearly any character beyond ASCII is a label too.
    pub fn parse(text: &str) -> Result<Self, SubscriptError> {
        Self::parse_with(text, is_letter)
    }

    /// Parses what a program may have written: digits are labels too, and so is all that `opt_einsum` hands out.
    pub fn parse_generated(text: &str) -> Result<Self, SubscriptError> {
        Self::parse_with(text, |letter| is_letter(letter) || letter.is_ascii_digit() || letter >= FIRST_SYMBOL)
    }

    /// The first label that looks like punctuation. It may explain why the subscripts do not fit their operands.
    pub fn lookalike(text: &str) -> Option<SubscriptError> {
        let (position, letter) =
            text.chars().enumerate().find(|&(_, letter)| !letter.is_ascii() && !is_letter(letter))?;
        Some(SubscriptError { position, mistake: Mistake::Lookalike(letter) })
    }

    fn parse_with(text: &str, is_label: fn(char) -> bool) -> Result<Self, SubscriptError> {
        let (mut inputs, mut term) = (Vec::new(), Term::default());
        let mut occurrences: BTreeMap<char, usize> = BTreeMap::new();
        let mut in_output = false;
        let mut letters = text.chars().enumerate();
        while let Some((position, letter)) = letters.next() {
            let refuse = |mistake| Err(SubscriptError { position, mistake });
            let mut followed_by = |expected| letters.next().is_some_and(|(_, next)| next == expected);
            match letter {
                ' ' => {}
                '.' if !(followed_by('.') && followed_by('.')) => return refuse(Mistake::BrokenEllipsis),
                '.' if term.ellipsis.is_some() => return refuse(Mistake::SecondEllipsis),
                '.' => term.ellipsis = Some(term.labels.len()),
                ',' if in_output => return refuse(Mistake::CommaInOutput),
                '-' | '>' if letter == '>' || !followed_by('>') => return refuse(Mistake::BrokenArrow),
                '-' if in_output => return refuse(Mistake::SecondArrow),
                ',' | '-' => {
                    inputs.push(core::mem::take(&mut term));
                    in_output = letter == '-';
                }
                _ if !is_label(letter) => return refuse(Mistake::NotALabel(letter)),
                // An explicit output needs no counts, so 0 marks the labels that it has named.
                _ if in_output => match occurrences.insert(letter, 0) {
                    None => return refuse(Mistake::UnknownOutput(letter)),
                    Some(0) => return refuse(Mistake::RepeatedOutput(letter)),
                    Some(_) => term.labels.push(letter),
                },
                _ => {
                    *occurrences.entry(letter).or_default() += 1;
                    term.labels.push(letter);
                }
            }
        }
        if in_output {
            return Ok(Self { inputs, output: term });
        }
        inputs.push(term);
        let labels = occurrences.into_iter().filter(|&(_, count)| count == 1).map(|(label, _)| label).collect();
        let ellipsis = inputs.iter().any(|term| term.ellipsis.is_some()).then_some(0);
        Ok(Self { inputs, output: Term { labels, ellipsis } })
    }
}

/// From here on, `opt_einsum` hands out every code point in turn.
const FIRST_SYMBOL: char = '\u{c0}';

/// Any character beyond ASCII counts, unless it looks like punctuation.
fn is_letter(letter: char) -> bool {
    let misleading = letter.is_whitespace() || letter.is_control() || matches!(letter, '…' | '→' | '，');
    letter.is_ascii_alphabetic() || !(letter.is_ascii() || misleading)
}

impl SubscriptError {
    /// The number of characters before the mistake.
    pub fn position(&self) -> usize {
        self.position
    }
}

impl fmt::Display for SubscriptError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "at position {} of the subscripts: ", self.position)?;
        match self.mistake {
            Mistake::NotALabel(letter) => write!(out, "{letter:?} is not a label; labels are single letters"),
            Mistake::Lookalike(letter) => {
                write!(out, "{letter:?} counts as a label; write spaces, `,`, `...` and `->` in ASCII")
            }
            Mistake::BrokenEllipsis => write!(out, "`.` is not part of a `...`"),
            Mistake::SecondEllipsis => write!(out, "a second `...` in one term"),
            Mistake::BrokenArrow => write!(out, "the arrow must be written `->`"),
            Mistake::SecondArrow => write!(out, "a second `->`"),
            Mistake::CommaInOutput => write!(out, "a comma after `->`, where there is only one term"),
            Mistake::RepeatedOutput(label) => write!(out, "output label `{label}` is repeated"),
            Mistake::UnknownOutput(label) => write!(out, "output label `{label}` is on no operand"),
        }
    }
}

impl core::error::Error for SubscriptError {}
