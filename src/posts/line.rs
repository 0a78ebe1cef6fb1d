//! Every way in which one line of a `.cases` file can be read as a case.
//!
//! A line is a row of values with gaps between them. Only the types can tell a gap from a part of a
//! value, so each place where a value could end is tried.

use itertools::Itertools;

use crate::value::pasted::{is_bare, possible_ends, read_pasted};
use crate::value::{Signature, Type, Value};

/// The longer of two that start alike comes first.
pub const ARROWS: [&str; 10] = ["--->", "-->", "->", "==>", "=>", "→", "⟶", "⇒", "↦", "➞"];

/// The work that a line may take, for each of its bytes and at the least.
const WORK_PER_BYTE: usize = 50;
const LEAST_WORK: usize = 100_000;

/// What may come after a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    Arrow,
    /// A tab, several blanks or a bar.
    Column,
    /// A comma, or a column's gap.
    Wide,
    /// A comma, or any blanks.
    Narrow,
    /// A colon, an equals sign, or any blanks.
    Slight,
    /// The end of the line, a last comma or semicolon, or a comment.
    End,
}

#[derive(Clone, PartialEq)]
pub struct Pasted {
    pub input: Vec<Value>,
    pub answer: Option<Value>,
}

struct Slot<'a> {
    name: &'a str,
    ty: &'a Type,
    gap: Gap,
}

pub struct Line<'a> {
    text: &'a str,
    signature: &'a Signature,
    work_left: usize,
    /// The first mistake in the value that was furthest from the line's end.
    problem: Option<(usize, String)>,
}

pub fn has_arrow(text: &str) -> bool {
    ARROWS.iter().any(|arrow| text.contains(arrow))
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str, signature: &'a Signature) -> Self {
        Line { text, signature, work_left: LEAST_WORK + text.len() * WORK_PER_BYTE, problem: None }
    }

    /// Whether there were too many ways to try them all.
    pub fn is_exhausted(&self) -> bool {
        self.work_left == 0
    }

    /// What was wrong with a value, if that is why there is no reading.
    pub fn problem(&mut self) -> Option<String> {
        self.problem.take().map(|(_, problem)| problem)
    }

    /// The readings in which `gap` follows the input, as far as it takes to see that there are two.
    /// Blanks part the arguments only if commas and columns do not.
    pub fn readings(&mut self, gap: Gap) -> Vec<Pasted> {
        let Signature { parameters, answer } = self.signature;
        let answer = (gap != Gap::End).then_some(answer);
        let case =
            |mut input: Vec<Value>| Pasted { answer: answer.and_then(|_| input.pop()), input };
        let last = || answer.map(|ty| Slot { name: "the answer", ty, gap: Gap::End });
        let mut found = Vec::new();
        for between in [Gap::Wide, Gap::Narrow].into_iter().take(parameters.len().max(1)) {
            let slots = parameters.iter().enumerate().map(|(index, parameter)| Slot {
                name: &parameter.name,
                ty: &parameter.ty,
                gap: if index + 1 == parameters.len() { gap } else { between },
            });
            let text = if parameters.is_empty() { after(self.text, gap) } else { Some(self.text) };
            if let Some(text) = text.filter(|_| found.is_empty()) {
                found = self.walk(&slots.chain(last()).collect_vec(), text);
            }
        }
        // The arguments may also be in one pair of brackets, as in a call.
        let rest = self.text.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
        let name = &self.text[..self.text.len() - rest.len()];
        // A bare string may look like a call, so only `f` makes one of that.
        let is_string = parameters
            .first()
            .is_some_and(|first| is_bare(rest.get(1..).unwrap_or_default(), &first.ty));
        let called = (rest.starts_with('(') && (name == "f" || !name.is_empty() && !is_string))
            .then_some(rest);
        let listed =
            (parameters.len() > 1 && self.text.starts_with(['(', '['])).then_some(self.text);
        if let Some(text) = called.or(listed) {
            let all =
                Type::Tuple(parameters.iter().map(|parameter| parameter.ty.clone()).collect());
            let slots = [Slot { name: "the input", ty: &all, gap }].into_iter().chain(last());
            let problem = self.problem.take();
            let rows = self.walk(&slots.collect_vec(), text);
            found.extend(rows.into_iter().map(|row| [row[0].items(), &row[1..]].concat()));
            self.problem = problem;
        }
        found.into_iter().dedup().map(case).collect()
    }

    /// The rows of values with which `text` can fill `slots`.
    fn walk(&mut self, slots: &[Slot], text: &str) -> Vec<Vec<Value>> {
        let Some((slot, later)) = slots.split_first() else { return vec![Vec::new()] };
        let named = |name: &str| {
            let rest = text.strip_prefix(name)?.trim_start().strip_prefix('=')?;
            (!rest.starts_with(['>', '='])).then(|| rest.trim_start())
        };
        let is_argument = self.signature.names().contains(slot.name);
        if let Some(other) = self
            .signature
            .names()
            .find(|&name| is_argument && name != slot.name && named(name).is_some())
        {
            let problem = format!(
                "`{other}` stands where `{}` should; give the arguments in the signature's order",
                slot.name
            );
            self.problem = Some((usize::MAX, problem));
            return Vec::new();
        }
        let text = named(slot.name).unwrap_or(text);
        let (is_bare, mut rows) = (is_bare(text, slot.ty), Vec::new());
        for end in possible_ends(text, slot.ty) {
            let (written, rest) = text.split_at(end);
            if !self.spend(1) || rows.len() > 1 {
                break;
            }
            // No value ends within a gap.
            let within = match slot.gap {
                Gap::Arrow => written.ends_with(['-', '=']) && rest.starts_with(['-', '=']),
                Gap::End => is_bare && rest.trim_start().starts_with(['(', ',', ';']),
                _ => written.ends_with([',', '|']) && end > 1,
            };
            let is_word = slot.ty.is_scalar() && !is_bare;
            let rest = match after(rest, slot.gap).filter(|_| !within) {
                Some(rest) => rest,
                None if is_word && rest.starts_with([' ', ',']) => break,
                None => continue,
            };
            let tails = self.walk(later, rest);
            if !tails.is_empty() && self.spend(end) {
                let values = read_pasted(written, slot.ty).unwrap_or_else(|problem| {
                    if self.problem.as_ref().is_none_or(|(left, _)| later.len() > *left) {
                        self.problem = Some((later.len(), format!("{}: {problem}", slot.name)));
                    }
                    Vec::new()
                });
                let joined = values.into_iter().cartesian_product(tails);
                rows.extend(joined.map(|(value, tail)| [vec![value], tail].concat()));
                rows.dedup();
            }
            if is_word {
                break;
            }
        }
        rows
    }

    fn spend(&mut self, work: usize) -> bool {
        self.work_left = self.work_left.saturating_sub(work);
        !self.is_exhausted()
    }
}

/// What follows the `gap` that `text` starts with, if it starts with one.
fn after(text: &str, gap: Gap) -> Option<&str> {
    let rest = text.trim_start();
    let blanks = &text[..text.len() - rest.len()];
    let spaced = (!blanks.is_empty()).then_some(rest);
    let wide = spaced.filter(|_| blanks.contains('\t') || blanks.chars().count() > 1);
    let bar = spaced.and_then(|rest| rest.strip_prefix("| "));
    let found = match gap {
        Gap::Arrow => ARROWS.iter().find_map(|arrow| rest.strip_prefix(arrow)),
        Gap::Column => bar.or(wide),
        Gap::Wide => rest.strip_prefix(',').or(bar).or(wide),
        Gap::Narrow => rest.strip_prefix(',').or(bar).or(spaced),
        Gap::Slight => rest.strip_prefix("==").or(rest.strip_prefix([':', '='])).or(spaced),
        Gap::End => (["", ",", ";"].contains(&rest) || spaced.is_some_and(is_remark)).then_some(""),
    };
    found.map(str::trim_start)
}

fn is_remark(text: &str) -> bool {
    let is_aside = text.starts_with('(')
        && text.ends_with(')')
        && text.contains(|c: char| c.is_alphabetic() || "*+^=".contains(c));
    is_aside || text.starts_with('#') || text.starts_with("//")
}
