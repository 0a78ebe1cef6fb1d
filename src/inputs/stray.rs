//! Inputs of a kind that the cases lack, but that a source shows it has thought of.

use std::sync::LazyLock;

use regex::Regex;

use super::Random;
use crate::value::Value;

static MINDS_SIGNS: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?i)abs\b|sign|negative|(<|>=)\s*0(\z|[^.\d])").ok());
static MINDS_CASE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?i:lower|upper|(up|down|swap|ignore)case|casefold)|/[gm]*i[gm]*\b|A-Z|["'`][a-z]+[A-Z]{3}"#).ok()
});

/// What a source deals with.
#[derive(Clone, Copy, PartialEq)]
pub struct Strays {
    signs: bool,
    letter_case: bool,
}

impl Strays {
    /// Nothing if it shows no sign of either.
    pub fn of(source: &str) -> Option<Self> {
        let has = |sign: &Option<Regex>| sign.as_ref().is_some_and(|it| it.is_match(source));
        let strays = Strays { signs: has(&MINDS_SIGNS), letter_case: has(&MINDS_CASE) };
        (strays.signs || strays.letter_case).then_some(strays)
    }

    /// `value` with some of its numbers negated, and some of its letters in the other case.
    pub fn apply(self, value: &Value, random: &mut Random) -> Value {
        let mut letter = |c: char| match self.letter_case && random.chance(0.4) {
            true if c.is_ascii_lowercase() => c.to_ascii_uppercase(),
            true => c.to_ascii_lowercase(),
            false => c,
        };
        match value {
            Value::Char(c) => Value::Char(letter(*c)),
            Value::String(text) => Value::String(text.chars().map(letter).collect()),
            Value::Text(text) => {
                Value::Text(text.iter().map(|&it| letter(it.into()) as u8).collect())
            }
            Value::Int(n) if self.signs && random.chance(0.4) => Value::Int(-n),
            Value::BigInt(n) if self.signs && random.chance(0.4) => Value::BigInt(-n),
            Value::Float(x) if self.signs && random.chance(0.4) => Value::Float(0.0 - x),
            Value::List(_) | Value::Tuple(_) => {
                value.with_items(value.items().iter().map(|it| self.apply(it, random)).collect())
            }
            _ => value.clone(),
        }
    }
}
