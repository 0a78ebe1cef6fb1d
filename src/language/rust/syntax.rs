//! Finds the function in a Rust entry, and its parameters, from tokens and brackets alone.

use std::ops::Range;

use itertools::Itertools;

use crate::language::definitions::{Definition, choice, entry_point};

/// Words that start an item, which ends with a `;` or with its braces.
const ITEMS: [&str; 13] = [
    "fn",
    "pub",
    "use",
    "mod",
    "impl",
    "trait",
    "struct",
    "enum",
    "type",
    "const",
    "static",
    "extern",
    "macro_rules",
];

#[derive(Debug, PartialEq)]
pub struct Function {
    /// The source before this offset is helpers and imports, and goes first as it is.
    pub helpers_end: usize,
    /// The expression that is the function, if it is not an item among the helpers.
    pub expression: Range<usize>,
    /// The item's name, if it is one.
    pub name: Option<String>,
    /// For each call in a curried chain, whether each parameter declares its type. Empty if the
    /// text does not show the parameters.
    pub groups: Vec<Vec<bool>>,
    pub declares_return: bool,
    /// Says which item was taken, if there was a choice.
    pub choice: Option<String>,
}

/// A word, a literal, a mark, or a whole bracketed group.
#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    start: usize,
}

impl Token<'_> {
    fn end(self) -> usize {
        self.start + self.text.len()
    }
}

/// The entry's function, or nothing if the source is a full program.
pub fn function(source: &str, parameters: usize) -> Option<Function> {
    let tokens = tokens(source);
    let statements = statements(&tokens);
    let items = statements
        .iter()
        .filter_map(|statement| Some((item_name(statement)?, *statement)))
        .collect_vec();
    if items.iter().any(|(name, _)| *name == "main") {
        return None;
    }
    // A closure with items after it is the function, and those items are its helpers.
    if let Some(statement) = statements.iter().rfind(|statement| !is_item(statement))
        && let Some(expression) = expression(statement, items.is_empty())
    {
        let (groups, declares_return) = closure_parameters(expression);
        let span = expression[0].start..expression[expression.len() - 1].end();
        let helpers_end = statement[0].start;
        let is_helper = statement[0].text == "let"
            && statements.last().is_some_and(|last| item_name(last).is_some());
        if !is_helper {
            return Some(Function {
                helpers_end,
                expression: span,
                name: None,
                choice: None,
                groups,
                declares_return,
            });
        }
    }
    let definition = |(name, statement): &(&str, &[Token])| Definition {
        name: (*name).to_owned(),
        text: source[statement[0].start..statement[statement.len() - 1].end()].to_owned(),
        parameters: item_parameters(statement).0.concat().len(),
    };
    let definitions = items.iter().map(definition).collect_vec();
    let index = entry_point(&definitions, parameters)?;
    let (name, statement) = items[index];
    let (groups, declares_return) = item_parameters(statement);
    let end = source.len();
    Some(Function {
        helpers_end: end,
        expression: end..end,
        name: Some(name.to_owned()),
        choice: choice(&definitions, index),
        groups,
        declares_return,
    })
}

fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut at, mut depth, mut start) = (0, 0usize, 0);
    while let Some(first) = source[at..].chars().next() {
        let (length, blank) = next_length(&source[at..], first);
        if depth == 0 {
            start = at;
        }
        at += length;
        depth += usize::from("([{".contains(first));
        depth = depth.saturating_sub(usize::from(")]}".contains(first)));
        if depth == 0 && !blank || depth > 0 && at == source.len() {
            tokens.push(Token { text: &source[start..at], start });
        }
    }
    tokens
}

/// The length of the word, literal, comment or mark that starts `rest`, and whether it is only space.
fn next_length(rest: &str, first: char) -> (usize, bool) {
    let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
    let after = |from: usize, end: &str| {
        rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
    };
    let hashes = rest[word..].len() - rest[word..].trim_start_matches('#').len();
    if rest.starts_with("//") {
        (after(0, "\n"), true)
    } else if rest.starts_with("/*") {
        let (mut at, mut depth) = (2, 1);
        while depth > 0 && at < rest.len() {
            let mark =
                [b"/*", b"*/"].iter().position(|mark| rest.as_bytes()[at..].starts_with(*mark));
            depth += mark.map_or(0, |mark| [1, -1][mark]);
            at += if mark.is_some() { 2 } else { 1 };
        }
        (at, true)
    } else if ["r", "br", "cr"].contains(&&rest[..word]) && rest[word + hashes..].starts_with('"') {
        (after(word + hashes + 1, &format!("\"{}", "#".repeat(hashes))), false)
    } else if first == '"'
        || rest.starts_with("'\\")
        || first == '\'' && rest.chars().nth(2) == Some('\'')
    {
        let mut escaped = false;
        let closes = |c: char| {
            !std::mem::replace(&mut escaped, false) && {
                escaped = c == '\\';
                c == first
            }
        };
        (rest[1..].find(closes).map_or(rest.len(), |at| at + 2), false)
    } else if rest.starts_with("->") || rest.starts_with("::") {
        (2, false)
    } else {
        (word.max(first.len_utf8()), first.is_whitespace())
    }
}

fn is_item(statement: &[Token]) -> bool {
    statement.first().is_some_and(|first| ITEMS.contains(&first.text) || first.text == "#")
}

/// The statements, each without its `;`.
fn statements<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let (mut statements, mut start) = (Vec::new(), 0);
    for (index, token) in tokens.iter().enumerate() {
        let so_far = &tokens[start..=index];
        let braced = is_item(so_far) && token.text.starts_with('{');
        let valued = || {
            so_far[0].text == "use"
                || item_name(so_far).is_none() && so_far.iter().any(|t| t.text == "=")
        };
        let attribute = so_far[0].text == "#" && token.text.starts_with('[');
        // A closure needs no `;` before a helper. With no name after it, `fn` is a type.
        let before_item = !is_item(so_far)
            && matches!(&tokens[index + 1..], [word, name, ..] if word.text == "fn" && !name.text.starts_with('('));
        if token.text == ";" {
            statements.push(&tokens[start..index]);
        } else if attribute || before_item || braced && !valued() || index + 1 == tokens.len() {
            statements.push(so_far);
        } else {
            continue;
        }
        start = index + 1;
    }
    statements.retain(|statement| !statement.is_empty());
    statements
}

/// The name of a `fn` item.
fn item_name<'a>(statement: &[Token<'a>]) -> Option<&'a str> {
    let mut rest = statement.iter().skip_while(|token| {
        ["pub", "const", "extern"].contains(&token.text) || token.text.starts_with(['(', '"'])
    });
    rest.next().filter(|token| token.text == "fn").and(rest.next()).map(|name| name.text)
}

/// The value of a statement, past any `let f=` or `f=`. Unless `anything` will do, it must be a closure.
fn expression<'t, 'a>(statement: &'t [Token<'a>], anything: bool) -> Option<&'t [Token<'a>]> {
    let named =
        statement[0].text == "let" || statement.get(1).is_some_and(|token| token.text == "=");
    let start = if named { statement.iter().position(|token| token.text == "=")? + 1 } else { 0 };
    let expression = &statement[start..];
    let first = expression.first()?.text;
    // A macro may define `main`.
    let is_macro = expression.get(1).is_some_and(|token| token.text == "!");
    (first == "|" || first == "move" || anything && !is_macro).then_some(expression)
}

fn closure_parameters(mut rest: &[Token]) -> (Vec<Vec<bool>>, bool) {
    let mut groups = Vec::new();
    loop {
        let from = usize::from(rest.first().is_some_and(|token| token.text == "move"));
        let Some([open, inside @ ..]) = rest.get(from..) else { break };
        let Some(close) =
            inside.iter().position(|token| token.text == "|").filter(|_| open.text == "|")
        else {
            break;
        };
        groups.push(declared(&inside[..close], &[]));
        rest = &inside[close + 1..];
    }
    (groups, rest.first().is_some_and(|token| token.text == "->"))
}

fn item_parameters(statement: &[Token]) -> (Vec<Vec<bool>>, bool) {
    let after_name = statement.iter().position(|token| token.text == "fn").map_or(0, |at| at + 2);
    let mut depth = 0;
    let opens = |token: &Token| {
        depth += i32::from(token.text == "<") - i32::from(token.text == ">");
        depth == 0 && token.text.starts_with('(')
    };
    let Some(at) = statement[after_name..].iter().position(opens).map(|at| at + after_name) else {
        return (Vec::new(), true);
    };
    let pairs = statement[after_name..at].iter().tuple_windows();
    let generics = pairs
        .filter(|(before, _)| ["<", ","].contains(&before.text))
        .map(|(_, name)| name.text)
        .collect_vec();
    let inside = statement[at].text[1..].strip_suffix(')').unwrap_or_default();
    let mut groups = vec![declared(&tokens(inside), &generics)];
    // `-> impl Fn(A) -> R` makes the item curried.
    for (word, list) in statement[at..].iter().tuple_windows() {
        if ["Fn", "FnMut", "FnOnce"].contains(&word.text)
            && let Some(list) = list.text.strip_prefix('(')
        {
            groups.push(vec![
                true;
                declared(&tokens(list.strip_suffix(')').unwrap_or_default()), &[])
                    .len()
            ]);
        }
    }
    (groups, true)
}

/// For each parameter in a list, whether its type is spelled out in full.
fn declared(list: &[Token], generics: &[&str]) -> Vec<bool> {
    let mut depth = 0;
    let separates = |token: &Token| {
        depth += i32::from(token.text == "<") - i32::from(token.text == ">");
        depth == 0 && token.text == ","
    };
    let open = |token: &Token| {
        let mut words = token.text.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.any(|word| word == "_" || word == "impl" || generics.contains(&word))
    };
    let spelled = |parameter: &[Token]| {
        parameter
            .iter()
            .position(|token| token.text == ":")
            .is_some_and(|colon| !parameter[colon..].iter().any(open))
    };
    list.split(separates).filter(|parameter| !parameter.is_empty()).map(spelled).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn finds_the_function() {
        let (t, f) = (true, false);
        for (source, expected, groups) in [
            ("|a,b:Vec<(u8,u8)>|a//|;", "|a,b:Vec<(u8,u8)>|a", vec![vec![f, t]]),
            (
                "use std::{a,b};let g=|x|';';move|a:&[_]|move|b|g(a)",
                "move|a:&[_]|move|b|g(a)",
                vec![vec![f], vec![f]],
            ),
            ("let f:fn(u8)->_=|a|r#\"\"};\"#;", "|a|r#\"\"};\"#", vec![vec![f]]),
            ("fn g<'a>(){'\\'';}|(a,b)|/*/*;*/;*/a|b", "|(a,b)|/*/*;*/;*/a|b", vec![vec![f]]),
            ("fn f<T>(a:T,b:u8){g()}fn g(){}", "f", vec![vec![f, t]]),
            (
                "const N:u8={1};fn g(){}fn f(a:u8)->impl Fn(u8,u8){g()}",
                "f",
                vec![vec![t], vec![t, t]],
            ),
            ("str::len", "str::len", vec![]),
        ] {
            let found = function(source, 2).unwrap();
            assert_eq!(
                (found.name.as_deref().unwrap_or(&source[found.expression]), found.groups),
                (expected, groups)
            );
        }
        assert_eq!(function("#![allow(x)]fn f(){}pub fn main(){}", 2), None);
    }

    proptest! {
        #![proptest_config(crate::value::tests::seeded(2000))]

        #[test]
        fn any_text_splits_on_character_boundaries(source in "(fn |let |r|[|(){}<>;=:'\"\\\\#/*é a,]){0,16}") {
            if let Some(found) = function(&source, 2) {
                prop_assert!(found.helpers_end <= found.expression.start && source.get(found.expression).is_some());
            }
        }
    }
}
