//! Syntax colouring, by the grammars that come with `syntect`.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

/// A grammar's patterns may take quadratic time on a long line, so a longer source is left plain.
const MAX_BYTES: usize = 4096;

/// The starts of scopes, with their classes in the style sheet. The first that fits counts.
const CLASSES: [(&str, Option<&str>); 13] = [
    ("comment", Some("comment")),
    ("string", Some("string")),
    ("constant", Some("constant")),
    ("keyword.operator", Some("operator")),
    ("storage.type.function.arrow", Some("operator")),
    ("keyword", Some("keyword")),
    ("storage", Some("keyword")),
    ("entity.name", Some("function")),
    ("support", Some("function")),
    ("variable.function", Some("function")),
    ("meta.template.expression", None),
    ("meta.interpolation", None),
    ("source", None),
];

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_newlines);
static SCOPES: LazyLock<Vec<(Scope, Option<&str>)>> = LazyLock::new(|| {
    CLASSES.iter().filter_map(|&(name, class)| Some((Scope::new(name).ok()?, class))).collect()
});

type Highlight = (Range<usize>, Option<&'static str>);

/// The whole of `text` in pieces, each with its class. The grammar goes by the `language`, or else by the `file`.
pub fn spans(text: &str, language: &str, file: &Path) -> Vec<Highlight> {
    let parsed = (text.len() <= MAX_BYTES).then(|| parse(text, language, file)).flatten();
    parsed.unwrap_or_else(|| vec![(0..text.len(), None)])
}

fn parse(text: &str, language: &str, file: &Path) -> Option<Vec<Highlight>> {
    let by_file = || SYNTAXES.find_syntax_by_extension(file.extension()?.to_str()?);
    let mut state = ParseState::new(SYNTAXES.find_syntax_by_token(language).or_else(by_file)?);
    let (mut stack, mut start, mut spans) = (ScopeStack::new(), 0, Vec::new());
    for line in text.split_inclusive('\n') {
        let steps = state.parse_line(line, &SYNTAXES).ok()?;
        for (range, step) in ScopeRangeIterator::new(&steps, line) {
            stack.apply(step).ok()?;
            let fits = |scope: &Scope| SCOPES.iter().find(|(known, _)| known.is_prefix_of(*scope));
            let class = stack.as_slice().iter().rev().find_map(fits).and_then(|(_, class)| *class);
            spans.extend(
                (!range.is_empty()).then_some((start + range.start..start + range.end, class)),
            );
        }
        start += line.len();
    }
    let join = |a: Highlight, b: Highlight| {
        if a.1 == b.1 { Ok((a.0.start..b.0.end, a.1)) } else { Err((a, b)) }
    };
    // What is shown must be the source, whatever a grammar does.
    let is_whole =
        spans.iter().try_fold(0, |end, (span, _)| (span.start == end).then_some(span.end))
            == Some(text.len());
    is_whole.then(|| spans.into_iter().coalesce(join).collect())
}
