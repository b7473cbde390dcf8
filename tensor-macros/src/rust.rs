//! Plain Rust inside a statement. The macro never parses it: it passes the tokens on, and looks at
//! them only to spell them in messages and to see which variables they name.

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;

/// A Rust expression: at least one token.
#[derive(Clone)]
pub(crate) struct Rust(Vec<TokenTree>);

/// A variable and the fields that follow it, as in `self.env`.
#[derive(Clone)]
pub(crate) struct Path {
    pub names: Vec<String>,
    pub span: Span,
}

impl Path {
    pub(crate) fn spelling(&self) -> String {
        self.names.join(".").replace(".[", "[")
    }

    /// Whether one is the other or a field of it.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.names.iter().zip(&other.names).all(|(own, others)| own == others)
    }
}

/// An identifier that stands alone as an index.
pub(crate) struct LoneIndex {
    pub name: Ident,
    /// Whether it is one of several, as in `a[i, j]`, which Rust has no meaning for.
    pub is_listed: bool,
}

/// Where [`Rust::paths`] looks.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    /// Not between the brackets of an index, whose value is only copied.
    OutsideIndices,
    /// Everywhere, and an index is a part of its path, as in `mps[0]`.
    Items,
}

pub(crate) fn is_punct(token: Option<&TokenTree>, symbol: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == symbol)
}

pub(crate) fn is_word(token: Option<&TokenTree>, word: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if ident == word)
}

pub(crate) fn group(token: Option<&TokenTree>, delimiter: Delimiter) -> Option<&Group> {
    match token {
        Some(TokenTree::Group(group)) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

pub(crate) fn contents(group: &Group) -> Vec<TokenTree> {
    group.stream().into_iter().collect()
}

/// An identifier without its `r#`.
pub(crate) fn unraw(ident: &Ident) -> String {
    let text = ident.to_string();
    text.strip_prefix("r#").map(str::to_owned).unwrap_or(text)
}

/// Whether the brackets at `place` index what comes before them.
pub(crate) fn is_index(tokens: &[TokenTree], place: usize) -> bool {
    const KEYWORDS: [&str; 10] = ["as", "break", "const", "for", "if", "in", "let", "match", "mut", "return"];
    let indexable = match place.checked_sub(1).map(|before| &tokens[before]) {
        Some(TokenTree::Ident(ident)) => !KEYWORDS.iter().any(|keyword| ident == keyword),
        Some(TokenTree::Punct(punct)) => punct.as_char() == '?',
        Some(_) => true,
        None => false,
    };
    indexable && group(tokens.get(place), Delimiter::Bracket).is_some()
}

/// Whether the group at `place` is the input of a macro.
pub(crate) fn is_macro_call(tokens: &[TokenTree], place: usize) -> bool {
    let is_name = |token: &TokenTree| matches!(token, TokenTree::Ident(name) if name != "if");
    place > 1 && is_punct(tokens.get(place - 1), '!') && is_name(&tokens[place - 2])
}

impl Rust {
    pub(crate) fn new(tokens: Vec<TokenTree>) -> Option<Self> {
        (!tokens.is_empty()).then_some(Self(tokens))
    }

    pub(crate) fn span(&self) -> Span {
        self.0[0].span()
    }

    /// An error that underlines all of it.
    pub(crate) fn error(&self, message: impl std::fmt::Display) -> syn::Error {
        syn::Error::new_spanned(self.0.iter().cloned().collect::<TokenStream>(), message)
    }

    /// The text, spaced as `rustfmt` mostly would.
    pub(crate) fn spelling(&self) -> String {
        let mut text = String::new();
        spell(&self.bare(false), &mut text);
        text
    }

    pub(crate) fn is_parenthesised(&self) -> bool {
        self.0.len() == 1 && group(self.0.first(), Delimiter::Parenthesis).is_some()
    }

    /// The tokens without the brackets around them all, nor, if `references`, the `&` and `*` in front.
    fn bare(&self, references: bool) -> Vec<TokenTree> {
        let mut tokens = self.0.clone();
        loop {
            let is_prefix = |token| is_punct(token, '&') || is_punct(token, '*') || is_word(token, "mut");
            let prefix = tokens.iter().take_while(|token| references && is_prefix(Some(token))).count();
            tokens.drain(..prefix);
            match &tokens[..] {
                [TokenTree::Group(group)] if group.delimiter() != Delimiter::Bracket => tokens = contents(group),
                _ => return tokens,
            }
        }
    }

    /// The path that it consists of, with any indices, if it is nothing more.
    pub(crate) fn as_item(&self) -> Option<Path> {
        self.whole_path(Reach::Items)
    }

    fn whole_path(&self, reach: Reach) -> Option<Path> {
        let tokens = self.bare(true);
        let (path, end) = match tokens.first()? {
            // `(*self).c`, or a macro's `$e.c`.
            first @ TokenTree::Group(inner) if inner.delimiter() != Delimiter::Bracket => {
                let mut path = Self(vec![first.clone()]).whole_path(reach)?;
                let end = extend_path(&mut path, &tokens, 1, reach);
                (path, end)
            }
            _ => path_at(&tokens, 0, reach)?,
        };
        (end == tokens.len()).then_some(path)
    }

    /// The paths that a destination borrows mutably: the one it starts with, or else, as in
    /// `pick(&mut c)`, all.
    pub(crate) fn borrowed_paths(&self) -> Vec<Path> {
        let tokens = self.bare(true);
        let mut paths = self.paths(Reach::OutsideIndices);
        let is_call = group(tokens.get(1), Delimiter::Parenthesis).is_some() || is_punct(tokens.get(1), ':');
        if matches!(tokens.first(), Some(TokenTree::Ident(_))) && !is_call && !is_punct(tokens.get(1), '!') {
            paths.truncate(1);
        }
        paths
    }

    /// Every path that it names.
    pub(crate) fn paths(&self, reach: Reach) -> Vec<Path> {
        let mut paths = Vec::new();
        collect_paths(&self.0, reach, &mut paths);
        paths
    }

    /// Whether both surely give the same place or value: the same variables, fields, indices and
    /// arithmetic, with no call that could have an effect.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        is_same(&self.bare(true), &other.bare(true))
    }

    /// Each identifier that stands alone as an index, outside braces: `i` in `a[i]` or `a[[i, j]]`.
    pub(crate) fn lone_indices(&self) -> Vec<LoneIndex> {
        let mut found = Vec::new();
        collect_lone_indices(&self.0, &mut found);
        found
    }
}

impl ToTokens for Rust {
    /// One parenthesised expression, which borrows where `{a}` would move.
    fn to_tokens(&self, out: &mut TokenStream) {
        let mut tokens = self.0.clone();
        if let TokenTree::Group(first) = &tokens[0] {
            let is_expression = match first.delimiter() {
                Delimiter::Brace => !first.stream().into_iter().any(|token| is_punct(Some(&token), ';')),
                // The compiler ignores invisible brackets that come back from a macro.
                Delimiter::None => !is_punct(tokens.get(1), ':') && !is_punct(tokens.get(1), '!'),
                _ => false,
            };
            if is_expression {
                tokens[0] = parenthesise(first.stream(), first.span());
            }
        }
        match &tokens[..] {
            [TokenTree::Ident(ident)] => ident.to_tokens(out),
            [TokenTree::Group(only)] if only.delimiter() == Delimiter::Parenthesis => {
                parenthesise(only.stream(), only.span()).to_tokens(out);
            }
            _ => parenthesise(tokens.into_iter().collect(), self.span()).to_tokens(out),
        }
    }
}

/// The parentheses are the macro's own, so that no lint finds them needless.
fn parenthesise(inner: TokenStream, span: Span) -> TokenTree {
    let mut group = Group::new(Delimiter::Parenthesis, inner);
    group.set_span(Span::mixed_site().located_at(span));
    group.into()
}

fn spell(tokens: &[TokenTree], text: &mut String) {
    let mut after_value = false;
    let mut in_operator = false;
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::None => ("", ""),
                };
                text.push_str(open);
                spell(&contents(group), text);
                text.push_str(close);
            }
            TokenTree::Punct(punct) => {
                let symbol = punct.as_char();
                let is_binary = after_value && "+-*/%=|^&".contains(symbol);
                if is_binary {
                    text.push(' ');
                }
                text.push(symbol);
                let continues = punct.spacing() == Spacing::Joint && "=|&".contains(symbol);
                if (is_binary || in_operator) && !continues || ",;".contains(symbol) {
                    text.push(' ');
                }
                in_operator = (is_binary || in_operator) && continues;
            }
            word => {
                if after_value {
                    text.push(' ');
                }
                text.push_str(&word.to_string());
            }
        }
        after_value = !matches!(token, TokenTree::Punct(_));
    }
}

/// The path that starts at `start`, and where it ends.
fn path_at(tokens: &[TokenTree], start: usize, reach: Reach) -> Option<(Path, usize)> {
    let TokenTree::Ident(root) = tokens.get(start)? else { return None };
    let mut path = Path { names: vec![unraw(root)], span: root.span() };
    let end = extend_path(&mut path, tokens, start + 1, reach);
    Some((path, end))
}

/// Adds the fields that start at `end` to `path`, and returns where they end.
fn extend_path(path: &mut Path, tokens: &[TokenTree], mut end: usize, reach: Reach) -> usize {
    loop {
        if let Some(index) = group(tokens.get(end), Delimiter::Bracket).filter(|_| reach == Reach::Items) {
            path.names.push(Rust(vec![index.clone().into()]).spelling());
            end += 1;
            continue;
        }
        if !is_punct(tokens.get(end), '.') {
            break;
        }
        let after = tokens.get(end + 2);
        let is_method = group(after, Delimiter::Parenthesis).is_some() || is_punct(after, ':');
        match tokens.get(end + 1) {
            Some(TokenTree::Ident(field)) if !is_method => path.names.push(unraw(field)),
            // `pair.0.1` is lexed with a float.
            Some(TokenTree::Literal(fields)) => path.names.extend(fields.to_string().split('.').map(str::to_owned)),
            _ => break,
        }
        end += 2;
    }
    end
}

fn collect_paths(tokens: &[TokenTree], reach: Reach, paths: &mut Vec<Path>) {
    for (place, token) in tokens.iter().enumerate() {
        let before = |distance: usize| place.checked_sub(distance).map(|place| &tokens[place]);
        match token {
            TokenTree::Group(_) if reach == Reach::OutsideIndices && is_index(tokens, place) => {}
            TokenTree::Group(inner) => {
                let is_arguments = before(1).is_some_and(|before| !matches!(before, TokenTree::Punct(_)));
                let wrapped = Rust(vec![token.clone()]).whole_path(reach).filter(|_| !is_arguments);
                match wrapped {
                    Some(mut path) => {
                        extend_path(&mut path, tokens, place + 1, reach);
                        paths.push(path);
                    }
                    None => collect_paths(&contents(inner), reach, paths),
                }
            }
            TokenTree::Ident(ident) => {
                let is_member = is_punct(before(1), '.') && !is_punct(before(2), '.');
                let is_item = is_punct(before(1), ':') && is_punct(before(2), ':');
                if !is_member && !is_item && ident != "mut" {
                    paths.extend(path_at(tokens, place, reach).map(|(path, _)| path));
                }
            }
            _ => {}
        }
    }
}

fn is_same(first: &[TokenTree], second: &[TokenTree]) -> bool {
    first.len() == second.len()
        && first.iter().zip(second).enumerate().all(|(place, pair)| match pair {
            (TokenTree::Ident(a), TokenTree::Ident(b)) => a == b && same_hygiene(a.span(), b.span()),
            (TokenTree::Literal(a), TokenTree::Literal(b)) => a.to_string() == b.to_string(),
            (TokenTree::Punct(a), TokenTree::Punct(b)) => a.as_char() == b.as_char() && !"!?=;".contains(a.as_char()),
            (TokenTree::Group(a), TokenTree::Group(b)) => {
                let follows_value = place > 0 && !matches!(first[place - 1], TokenTree::Punct(_));
                let follows_generics = place > 0 && is_punct(first.get(place - 1), '>');
                let is_call = a.delimiter() == Delimiter::Parenthesis && (follows_value || follows_generics);
                a.delimiter() == b.delimiter() && !is_call && is_same(&contents(a), &contents(b))
            }
            _ => false,
        })
}

/// Inside a `macro_rules!`, two identifiers of one spelling may be different variables. Stable Rust
/// cannot compare spans, but it prints their hygiene.
fn same_hygiene(first: Span, second: Span) -> bool {
    format!("{:?}", first.located_at(second)) == format!("{second:?}")
}

/// Whether a macro of this name has labels of its own.
fn holds_statements(name: &TokenTree) -> bool {
    ["tensor", "try_tensor", "explain", "grad"].iter().any(|word| is_word(Some(name), word))
}

fn collect_lone_indices(tokens: &[TokenTree], found: &mut Vec<LoneIndex>) {
    for (place, token) in tokens.iter().enumerate() {
        let TokenTree::Group(inner) = token else { continue };
        if matches!(inner.delimiter(), Delimiter::Brace | Delimiter::None)
            || is_macro_call(tokens, place) && holds_statements(&tokens[place - 2])
        {
            continue;
        }
        let inside = contents(inner);
        if is_index(tokens, place) {
            let is_listed = matches!(&inside[..], [TokenTree::Ident(_), comma, ..] if is_punct(Some(comma), ','));
            let list = match &inside[..] {
                [TokenTree::Group(list)] if matches!(list.delimiter(), Delimiter::Bracket | Delimiter::Parenthesis) => {
                    contents(list)
                }
                _ => inside.clone(),
            };
            for item in list.split(|token| is_punct(Some(token), ',')) {
                if let [TokenTree::Ident(ident)] = item {
                    found.push(LoneIndex { name: ident.clone(), is_listed });
                }
            }
        }
        collect_lone_indices(&inside, found);
    }
}

/// The primitive types that every executor can cast to.
pub(crate) const NUMBER_TYPES: [&str; 12] =
    ["f32", "f64", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize"];

/// The tokens in the variable, field or constant at the start of `tokens`. Other paths may need their use to tell their type.
pub(crate) fn variable_length(tokens: &[TokenTree]) -> Option<usize> {
    let mut end = 1;
    loop {
        let last = tokens[end - 1].to_string();
        match &tokens[end..] {
            [dot, TokenTree::Ident(_) | TokenTree::Literal(_), ..] if is_punct(Some(dot), '.') => end += 2,
            [colon, _, TokenTree::Ident(_), ..]
                if is_punct(Some(colon), ':') && (last == "Self" || last.starts_with(char::is_lowercase)) =>
            {
                end += 3
            }
            _ => return (!last.starts_with(char::is_uppercase) || !last.contains(char::is_lowercase)).then_some(end),
        }
    }
}
