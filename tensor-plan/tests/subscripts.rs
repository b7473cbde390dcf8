//! The parser of NumPy's subscripts.

use einsmith_plan::{Subscripts, Term};

fn spelled(text: &str) -> String {
    let term = |term: &Term| {
        let (before, after) = term.labels.split_at(term.ellipsis.unwrap_or(0));
        String::from_iter(before) + term.ellipsis.map_or("", |_| "...") + &String::from_iter(after)
    };
    let parsed = Subscripts::parse(text).unwrap();
    parsed.inputs.iter().map(term).collect::<Vec<_>>().join(",") + "->" + &term(&parsed.output)
}

#[test]
fn implicit_outputs_and_spaces() {
    assert_eq!(spelled(" j k , k B -> j "), "jk,kB->j");
    assert_eq!(spelled("jk,kB"), "jk,kB->Bj");
    assert_eq!(spelled("ii"), "ii->");
    assert_eq!(spelled("β...α,×"), "β...α,×->...×αβ");
    assert_eq!(spelled(""), "->");
    assert_eq!(spelled(",->..."), ",->...");
}

#[test]
fn mistakes_name_their_position_in_characters() {
    for (text, position, cause) in [
        ("αβ,β1", 4, "'1' is not a label"),
        ("i\tj", 1, "'\\t' is not a label"),
        ("…ij", 0, "'…' is not a label"),
        ("i..j", 1, "not part of a `...`"),
        ("....", 3, "not part of a `...`"),
        ("...i...", 4, "a second `...`"),
        ("i- >i", 1, "must be written `->`"),
        ("i>i", 1, "must be written `->`"),
        ("i-", 1, "must be written `->`"),
        ("i->i->i", 4, "a second `->`"),
        ("ij->i,j", 5, "a comma after"),
        ("ij->ii", 5, "`i` is repeated"),
        ("ij->k", 4, "`k` is on no operand"),
    ] {
        let error = Subscripts::parse(text).unwrap_err();
        assert_eq!(error.position(), position, "{text}");
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
}
