//! Inputs with other signs or another letter case than the cases have.

use std::sync::LazyLock;

use regex::Regex;

use super::{Random, lines};
use crate::value::Value;
use crate::value::text::pattern;

static MINDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)abs\b|sign|negative|(<|>=)\s*0(\z|[^.\d])|is(lower|upper)|swapcase|A-Za-z")
});

/// Whether a source plainly deals with signs or with letter case.
pub fn minds_strays(source: &str) -> bool {
    MINDS.is_match(source)
}

/// `value` with some of its numbers negated, and some of its letters in the other case.
pub fn stray(value: &Value, random: &mut Random) -> Value {
    let mut letter = |c: char| match random.chance(0.4) {
        true if c.is_ascii_lowercase() => c.to_ascii_uppercase(),
        true => c.to_ascii_lowercase(),
        false => c,
    };
    match value {
        Value::Char(c) => Value::Char(letter(*c)),
        Value::String(text) => Value::String(text.chars().map(letter).collect()),
        Value::Text(text) => lines::join(&stray(&lines::split(text), random)),
        Value::Int(n) if random.chance(0.4) => Value::Int(-n),
        Value::BigInt(n) if random.chance(0.4) => Value::BigInt(-n),
        Value::Float(x) if random.chance(0.4) => Value::Float(0.0 - x),
        Value::List(_) | Value::Tuple(_) => {
            value.with_items(value.items().iter().map(|it| stray(it, random)).collect())
        }
        _ => value.clone(),
    }
}
