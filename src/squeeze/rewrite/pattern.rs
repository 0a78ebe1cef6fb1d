//! Code with holes in it: finding it in a source, and filling it in. `docs/squeeze.md` lists the holes.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::draft::{Draft, Node, Span};
use super::grammar::Grammar;
use super::tokens::{Class, is_wordy};

/// The most steps that go to matching a pattern at one token.
const PATIENCE: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HoleKind {
    Value,
    Variable,
    Number,
    Statement,
    Statements,
    /// Any tokens whose brackets match, or none.
    Tokens,
    Sign,
    Text,
    /// A name that the source does not use. Only a replacement can have it.
    Fresh,
}

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Code(String),
    Hole(char, HoleKind),
    /// The statements in a hole, with commas between them.
    Listed(char),
}

#[derive(Clone, Debug)]
pub struct Pattern(Vec<Piece>);

/// The tokens in each hole.
pub type Holes = BTreeMap<char, Span>;

pub struct Match {
    pub span: Span,
    pub holes: Holes,
}

fn sort_of(letter: char) -> Option<HoleKind> {
    Some(match letter {
        'A'..='F' => HoleKind::Value,
        'W'..='Z' => HoleKind::Variable,
        'M' | 'N' => HoleKind::Number,
        'P' | 'R' => HoleKind::Statement,
        'S' | 'T' => HoleKind::Statements,
        'K' | 'L' => HoleKind::Tokens,
        'O' => HoleKind::Sign,
        'Q' => HoleKind::Text,
        'U' | 'V' => HoleKind::Fresh,
        _ => return None,
    })
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (mut pieces, mut rest) = (Vec::new(), text);
        while let Some(first) = rest.chars().next() {
            let marked = rest.strip_prefix("$,").or(rest.strip_prefix('$'));
            let letter = marked.and_then(|it| it.chars().next()).filter(char::is_ascii_uppercase);
            let Some((marked, letter)) = marked.zip(letter) else {
                match pieces.last_mut() {
                    Some(Piece::Code(code)) => code.push(first),
                    _ => pieces.push(Piece::Code(first.into())),
                }
                rest = &rest[first.len_utf8()..];
                continue;
            };
            let sort = sort_of(letter).ok_or(format!("there is no hole `${letter}`"))?;
            let is_listed = rest.starts_with("$,");
            pieces.push(if is_listed { Piece::Listed(letter) } else { Piece::Hole(letter, sort) });
            rest = &marked[1..];
        }
        Ok(Pattern(pieces))
    }

    /// The holes that only a match can fill.
    pub fn holes(&self) -> impl Iterator<Item = char> {
        self.0.iter().filter_map(|piece| match *piece {
            Piece::Hole(_, HoleKind::Fresh) | Piece::Code(_) => None,
            Piece::Hole(letter, _) | Piece::Listed(letter) => Some(letter),
        })
    }

    /// Each way in which it matches the tokens from `start` on.
    pub fn find(&self, draft: &Draft, start: usize) -> Vec<Match> {
        let (holes, found) = Default::default();
        let mut matcher = Matcher { draft, start, holes, found, steps: 0 };
        matcher.go(&self.0, start);
        matcher.found
    }

    /// Its text, with what `fill` gives in each hole, for the line of the token `at`.
    pub fn write(
        &self,
        (draft, at): (&Draft, usize),
        holes: &Holes,
        fill: impl Fn(char, String) -> String,
    ) -> String {
        let (mut code, mut is_quoted) = (String::new(), false);
        for piece in &self.0 {
            let text = match *piece {
                Piece::Code(ref text) => {
                    trimmed(draft, text).replace('\n', &format!("\n{}", draft.indent(at)))
                }
                Piece::Hole(letter, HoleKind::Fresh) => {
                    let names = draft.unused_names(&draft.whole());
                    names.get(usize::from(letter == 'U')).copied().unwrap_or("zz").to_owned()
                }
                Piece::Hole(letter, _) => fill(letter, draft.of(&holes[&letter]).to_owned()),
                Piece::Listed(letter) => fill(letter, listed(draft, &holes[&letter])),
            };
            let was_quoted = is_quoted;
            is_quoted = matches!(piece, Piece::Hole(_, HoleKind::Text));
            if is_quoted || was_quoted { code += &text } else { draft.join(&mut code, &text) }
        }
        code
    }
}

/// A piece of a replacement without the spaces at its edges, which are there to be read. In Ruby,
/// and at the start of a line, they mean something.
fn trimmed<'t>(draft: &Draft, text: &'t str) -> &'t str {
    match text.trim_matches(' ') {
        _ if draft.grammar == Some(Grammar::Ruby) => text,
        bare if bare.ends_with('\n') => text.trim_start_matches(' '),
        bare => bare,
    }
}

/// The letters of the holes whose values may need brackets.
pub fn loose_values(draft: &Draft, holes: &Holes) -> Vec<char> {
    let is_loose = |(letter, span): &(&char, &Span)| {
        matches!(
            sort_of(**letter),
            Some(HoleKind::Value | HoleKind::Statements | HoleKind::Statement)
        ) && !draft.within(span).any(|it| it.span == **span && draft.is(it, |it| it.atoms))
    };
    holes.iter().filter(is_loose).map(|(letter, _)| *letter).collect()
}

fn listed(draft: &Draft, span: &Span) -> String {
    let statements = draft.within(span).filter(|node| node.is_statement);
    let outermost = statements.coalesce(|a, b| match b.span.end <= a.span.end {
        true => Ok(a),
        false => Err((a, b)),
    });
    let bare = outermost.map(|node| draft.of(&node.span).trim_end_matches(';'));
    bare.filter(|text| !text.is_empty()).join(",")
}

/// `text` with `new` for each `old` that is not a part of a longer word, or a member's name.
pub fn replace_words(text: &str, old: &str, new: &str) -> String {
    let (mut changed, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(old).filter(|_| !old.is_empty()) {
        let (before, after) = (&text[..at], &text[at + old.len()..]);
        let is_member = before.ends_with('.') && !before.ends_with("..");
        let goes_back = old.starts_with(is_wordy) && (before.ends_with(is_wordy) || is_member);
        if !(goes_back || old.ends_with(is_wordy) && after.starts_with(is_wordy)) {
            changed.extend([&text[done..at], new]);
            done = at + old.len();
        }
    }
    changed + &text[done..]
}

struct Matcher<'a> {
    draft: &'a Draft<'a>,
    start: usize,
    holes: Holes,
    found: Vec<Match>,
    steps: usize,
}

impl Matcher<'_> {
    fn go(&mut self, pieces: &[Piece], at: usize) {
        self.steps += 1;
        match pieces {
            _ if self.steps > PATIENCE => {}
            [] if at == self.start => {}
            [] => self.found.push(Match { span: self.start..at, holes: self.holes.clone() }),
            [Piece::Code(code), rest @ ..] => {
                if let Some(end) = self.after_code(code, at) {
                    self.go(rest, end);
                }
            }
            [Piece::Listed(_), ..] => {}
            [Piece::Hole(letter, sort), rest @ ..] => {
                let Some(earlier) = self.holes.get(letter) else {
                    for end in self.ends(*sort, at) {
                        self.holes.insert(*letter, at..end);
                        self.go(rest, end);
                    }
                    self.holes.remove(letter);
                    return;
                };
                let (end, word) = (at + earlier.len(), |at| self.draft.word(at));
                if earlier.clone().map(word).eq((at..end).map(word)) {
                    self.go(rest, end);
                }
            }
        }
    }

    /// Where `code` ends, if the tokens from `at` on spell it. White space and the kind of quote do
    /// not count, and a `;` may be left out.
    fn after_code(&self, mut code: &str, mut at: usize) -> Option<usize> {
        let plain = |byte: u8| if byte == b'"' { b'\'' } else { byte };
        while let Some(first) = code.chars().next() {
            let word = self.draft.word(at);
            let rest = code.split_at_checked(word.len()).filter(|(start, rest)| {
                !word.is_empty()
                    && start.bytes().map(plain).eq(word.bytes().map(plain))
                    && !(word.ends_with(is_wordy) && rest.starts_with(is_wordy))
            });
            match rest {
                Some((_, rest)) => (code, at) = (rest, at + 1),
                None if first == ';' || first.is_ascii_whitespace() => code = &code[1..],
                None => return None,
            }
        }
        Some(at)
    }

    /// Each place where a hole that starts at `at` could end.
    fn ends(&self, sort: HoleKind, at: usize) -> Vec<usize> {
        let draft = self.draft;
        let one = |class| Vec::from_iter((draft.class(at) == Some(class)).then_some(at + 1));
        let nodes = draft.starting[at].iter().map(|&index| &draft.nodes[index]);
        let end = |node: &Node| node.span.end;
        match sort {
            HoleKind::Variable => one(Class::Variable),
            HoleKind::Number => one(Class::Number),
            HoleKind::Text => one(Class::Text),
            HoleKind::Sign if draft.partners.get(at).is_some_and(Option::is_none) => {
                one(Class::Sign)
            }
            HoleKind::Sign | HoleKind::Fresh => Vec::new(),
            HoleKind::Value => {
                let mut ends = nodes.filter(|it| it.is_value).map(end).dedup().collect_vec();
                // The arguments of a macro have no tree.
                let is_bare = ends.is_empty() && draft.class(at) == Some(Class::Number);
                ends.extend(is_bare.then_some(at + 1));
                ends
            }
            HoleKind::Statement => nodes.filter(|it| it.is_statement).map(end).dedup().collect(),
            HoleKind::Statements => {
                let runs = nodes.filter(|it| it.is_statement).filter_map(|it| draft.parent(it));
                let all = runs.flat_map(|block| draft.children(block));
                all.filter(|it| it.is_statement && it.span.start >= at).map(end).unique().collect()
            }
            HoleKind::Tokens => {
                let next = |&at: &usize| match *draft.partners.get(at)? {
                    Some(partner) => (partner > at).then_some(partner + 1),
                    None => Some(at + 1),
                };
                std::iter::successors(Some(at), next).take(60).collect()
            }
        }
    }
}
