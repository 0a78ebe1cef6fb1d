//! Moves on tokens, which suit any language.

use itertools::Itertools;

use super::Moves;
use crate::squeeze::rewrite::draft::Span;
use crate::squeeze::rewrite::edit::Cut;
use crate::squeeze::rewrite::tokens::Class;

/// The most tokens that are dropped at once, and that give way to one.
const MOST_DROPPED: usize = 12;
const MOST_REPLACED: usize = 4;

/// Each sign may stand for another in its row.
const SIGNS: [&str; 4] = [
    "+ - * / % & | ^ < > , << >> ** // && || == != <= >= === !== and or ?? <=>",
    "= += -= *= /= %= &= |= ^= <<= >>= //= ||= &&= ??=",
    "! ~ - + * not",
    "++ -- .. ... ..=",
];

/// The same for the names of functions and methods.
const FUNCTIONS: [&str; 3] = [
    "max min sum any all len abs int str set bool sorted",
    "count index find pop",
    "map filter some every find",
];

/// The most characters of a regular expression that are changed at once.
const MOST_IN_PATTERN: usize = 8;

impl Moves<'_, '_> {
    /// The spans of up to `most` tokens that start at `start`, and open as many brackets as they close.
    fn level_spans(&self, start: usize, most: usize) -> Vec<Span> {
        let mut depth = 0;
        let is_level = |&at: &usize| {
            depth += self.draft.partners[at].map_or(0, |partner| if partner > at { 1 } else { -1 });
            depth == 0
        };
        let lasts = (start..self.draft.tokens.len()).take(most).filter(is_level);
        lasts.map(|last| start..last + 1).collect()
    }

    pub(super) fn drop_spans(&mut self) {
        for start in self.draft.focus.clone() {
            for span in self.level_spans(start, MOST_DROPPED) {
                self.add("delete", [self.draft.put(&span, "")]);
            }
        }
    }

    pub(super) fn drop_brackets(&mut self) {
        let draft = self.draft;
        for open in draft.focus.clone() {
            let Some(close) = draft.partners[open].filter(|&close| close > open) else { continue };
            let inner = draft.of(&(open + 1..close));
            for text in [inner, &format!(" {inner}"), &format!("{inner};")] {
                self.add("drop brackets", [draft.put(&(open..close + 1), text)]);
            }
        }
    }

    /// Within a token, and at once in each copy of a piece, as a quine needs.
    pub(super) fn drop_characters(&mut self) {
        let (draft, cut) = (self.draft, |bytes| Cut { bytes, text: String::new() });
        for at in draft.focus.clone() {
            let start = draft.tokens[at].bytes.start;
            for (offset, c) in draft.word(at).char_indices().take(200) {
                let (from, width) = (start + offset, c.len_utf8());
                if draft.word(at).len() > width {
                    self.add("delete a character", [cut(from..from + width)]);
                }
                for length in 1..=4 {
                    let Some(piece) = draft.text.get(from..from + length + 1) else { continue };
                    let copies = draft.text.match_indices(piece).map(|(at, _)| at).take(5);
                    let copies = copies.map(|at| cut(at..at + length)).collect_vec();
                    if (2..5).contains(&copies.len()) && piece.is_char_boundary(length) {
                        self.add("delete in each copy", copies);
                    }
                }
            }
        }
    }

    /// Puts a dot, or nothing, for a few characters of what may be a regular expression.
    pub(super) fn loosen_patterns(&mut self) {
        let draft = self.draft;
        let is_text = |&at: &usize| draft.class(at) == Some(Class::Text);
        let texts = draft.focus.clone().filter(is_text).map(|at| draft.tokens[at].bytes.clone());
        for bytes in texts.filter(|it| it.len() < 100) {
            let text = &draft.text[bytes.clone()];
            if !text.is_ascii() || !text.contains(['\\', '[', '(', '.', '|']) {
                continue;
            }
            for (start, length) in bytes.clone().cartesian_product(1..=MOST_IN_PATTERN) {
                for new in ["", ".", "..", ".*"].iter().filter(|it| it.len() <= length) {
                    let cut = Cut { bytes: start..start + length, text: (*new).to_owned() };
                    self.add("loosen a pattern", (cut.bytes.end <= bytes.end).then_some(cut));
                }
            }
        }
    }

    /// Puts one character for a few tokens, whatever they are to the grammar.
    pub(super) fn replace_spans(&mut self) {
        let draft = self.draft;
        let short = draft.variables.iter().copied().filter(|name| name.len() == 1).take(12);
        let signs = "+ - * % & | ^ < > , ~".split(' ');
        let (values, signs) = (short.chain(["0", "1"]).collect_vec(), signs.collect_vec());
        let is_sign = |at| draft.class(at) == Some(Class::Sign) && draft.partners[at].is_none();
        for start in draft.focus.clone() {
            for span in self.level_spans(start, MOST_REPLACED) {
                let is_between = is_sign(start) && is_sign(span.end - 1);
                for text in if is_between { &signs } else { &values } {
                    self.add("replace by one character", [draft.put(&span, text)]);
                }
            }
            if start + 1 < draft.tokens.len() {
                let swapped = [draft.word(start + 1), draft.word(start)].concat();
                self.add("swap two tokens", [draft.put(&(start..start + 2), &swapped)]);
            }
        }
    }

    pub(super) fn change_signs(&mut self) {
        let draft = self.draft;
        for at in draft.focus.clone().filter(|&at| draft.class(at) != Some(Class::Text)) {
            let old = draft.word(at);
            let (trick, rows) = match FUNCTIONS.iter().any(|row| row.split(' ').contains(&old)) {
                true => ("another function", &FUNCTIONS[..]),
                false => ("another operator", &SIGNS[..]),
            };
            let rows = rows.iter().filter(|row| row.split(' ').contains(&old));
            let others = rows.flat_map(|row| row.split(' ')).chain((old == ";").then_some(","));
            for new in others.filter(|new| new.len() <= old.len()) {
                self.add(trick, [draft.put(&(at..at + 1), new)]);
            }
        }
    }

    pub(super) fn change_numbers(&mut self) {
        let draft = self.draft;
        for at in draft.focus.clone().filter(|&at| draft.class(at) == Some(Class::Number)) {
            let old = draft.word(at);
            let Ok(n) = old.replace('_', "").parse::<f64>() else { continue };
            let digits = format!("{n:.0}").len();
            let near = [n, n - 1.0, n + 1.0, n * 2.0].map(|n| n.to_string());
            let round = [format!("{n:e}"), format!("1e{digits}"), "9".repeat(old.len() - 1)];
            let small = (2..10).map(|digit| digit.to_string());
            for new in near.into_iter().chain(round).chain(small) {
                if (1..=old.len()).contains(&new.len()) {
                    self.add("another number", [draft.put(&(at..at + 1), &new)]);
                }
            }
        }
    }

    /// `x==5` as `x>4` or `x<6`, and likewise with a character.
    pub(super) fn loosen_comparisons(&mut self) {
        let draft = self.draft;
        let is_comparison =
            |&at: &usize| "== != === !== <= >=".split(' ').contains(&draft.word(at));
        for at in draft.focus.clone().filter(is_comparison) {
            for (sign, step) in ["<", ">"].into_iter().cartesian_product([-1, 0, 1]) {
                for side in [at.wrapping_sub(2), at.wrapping_sub(1), at + 1, at + 2] {
                    let Some(text) = self.neighbour(side, step) else { continue };
                    let literal = Cut { bytes: draft.tokens[side].bytes.clone(), text };
                    let sign = Cut { bytes: draft.tokens[at].bytes.clone(), text: sign.to_owned() };
                    self.add("compare by order", [sign, literal]);
                }
            }
        }
    }

    /// The number or the character that is `step` away from a token.
    fn neighbour(&self, at: usize, step: i8) -> Option<String> {
        let word = self.draft.word(at);
        let shift = |byte: u8| byte.checked_add_signed(step).filter(u8::is_ascii).map(char::from);
        match (self.draft.class(at)?, word.as_bytes()) {
            (Class::Number, _) => {
                Some(word.parse::<i64>().ok()?.checked_add(step.into())?.to_string())
            }
            (Class::Text, &[byte]) => Some(shift(byte)?.into()),
            (_, &[b'?', byte]) => Some(format!("?{}", shift(byte)?)),
            (_, &[b'\'', byte, b'\'']) => Some(format!("'{}'", shift(byte)?)),
            _ => None,
        }
    }
}
