//! The stdin of a text challenge as a list of lines, each a list of words.

use std::borrow::Cow;
use std::sync::LazyLock;

use itertools::Itertools;

use super::Random;
use super::draw::between;
use super::rule::{Counted, Rule, SizeRange};
use crate::value::text::lines;
use crate::value::{MAX_INT, Type, Value};

pub static LINES: LazyLock<Type> = LazyLock::new(|| Type::list(Type::list(Type::Text)));

pub fn word(text: &str) -> Value {
    let number = text
        .parse::<i64>()
        .ok()
        .filter(|n| n.to_string() == text && n.abs_diff(0) <= MAX_INT as u64);
    number.map_or_else(|| Value::String(text.to_owned()), Value::Int)
}

pub fn split(text: &[u8]) -> Value {
    let line =
        |line: &str| Value::List(line.split(' ').filter(|_| !line.is_empty()).map(word).collect());
    Value::List(lines(&String::from_utf8_lossy(text)).map(line).collect())
}

fn line_text(line: &Value) -> String {
    line.items().iter().map(Value::plain).join(" ")
}

pub fn join(all: &Value) -> Value {
    Value::Text(all.items().iter().flat_map(|line| (line_text(line) + "\n").into_bytes()).collect())
}

/// Whether a word of the text is the number of something in it.
pub fn has_count(rule: &Rule) -> bool {
    rule.counts.is_some() || rule.parts.iter().flatten().any(has_count)
}

impl Counted {
    pub const ALL: [Counted; 3] = [Counted::Lines, Counted::Words, Counted::Characters];

    /// What a word on the line with this index must be.
    pub fn number(self, all: &[Value], line: usize) -> Value {
        let last = &all[all.len() - 1];
        Value::Int(match self {
            Counted::Lines => all.len() - line - 1,
            Counted::Words => last.items().len(),
            Counted::Characters => line_text(last).chars().count(),
        } as i64)
    }
}

/// `all` with the right number in each word that `rule` says counts something.
pub fn recounted(all: &Value, rule: &Rule) -> Value {
    let line = |(at, line): (usize, &Value)| {
        let word = |(place, word): (usize, &Value)| {
            rule.item(at)
                .item(place)
                .counts
                .map_or_else(|| word.clone(), |it| it.number(all.items(), at))
        };
        Value::List(line.items().iter().enumerate().map(word).collect())
    };
    Value::List(all.items().iter().enumerate().map(line).collect())
}

/// Whether the lines after those of `parts` must be equally wide, since a word says how wide.
pub fn counted_width(rule: &Rule) -> Option<Counted> {
    let words = rule.parts.iter().flatten().flat_map(|line| line.parts.iter().flatten());
    words.filter_map(|word| word.counts).find(|it| *it != Counted::Lines)
}

/// Whether the lines after the first `head` ones agree in what is `counted`.
pub fn are_alike(all: &[Value], head: usize, counted: Counted) -> bool {
    all.iter()
        .skip(head)
        .map(|line| counted.number(std::slice::from_ref(line), 0).int())
        .all_equal()
}

/// `rule`, with one width chosen for all its later lines if a word says how wide they are.
pub fn with_width<'r>(rule: &'r Rule, random: &mut Random, size: f64) -> Cow<'r, Rule> {
    let (Some(counted), Some(line)) = (counted_width(rule), &rule.items) else {
        return Cow::Borrowed(rule);
    };
    let mut line = line.clone();
    let sized = match counted {
        Counted::Characters => line.parts.iter_mut().flatten().next().or(line.items.as_deref_mut()),
        _ => Some(&mut *line),
    };
    if let Some(sized) = sized {
        sized.length = Some(SizeRange::Exactly(between(
            random,
            sized.length.map_or([1, 9], SizeRange::ends),
            size,
        )));
    }
    Cow::Owned(Rule { items: Some(line), ..rule.clone() })
}
