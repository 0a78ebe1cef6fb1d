//! What one value may be: the keys of `[inputs]`, and which of them go with which type.

use std::borrow::Cow;
use std::sync::LazyLock;

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};
use serde::{Deserialize, Serialize};

use super::pattern::{Characters, StringPattern};
use crate::value::text::suggest;
use crate::value::{Dialect, Loose, MAX_INT, Type, Value};

/// The most that a length may be said to be.
const LONGEST: usize = 1_000_000;

/// A key that is left out allows anything. Within a text, [`Type::Text`] stands for a word.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table such as { from = 1, to = 9 }")]
pub struct Rule {
    pub from: Option<Bound>,
    pub to: Option<Bound>,
    /// An integer is `from`, or else 0, plus a multiple of this.
    pub step: Option<u64>,
    /// How many decimal places a float has at most.
    pub digits: Option<u8>,
    pub one_of: Option<Vec<toml::Value>>,
    pub except: Option<Vec<toml::Value>>,

    pub length: Option<SizeRange>,
    pub height: Option<SizeRange>,
    pub width: Option<SizeRange>,
    pub depth: Option<SizeRange>,
    pub characters: Option<Characters>,
    pub pattern: Option<StringPattern>,
    /// Pairs of brackets, such as `()[]`.
    pub balanced: Option<String>,
    /// Characters that a grid has exactly once.
    pub once: Option<String>,
    /// For the first items, one each. `items` is for the others.
    pub parts: Option<Vec<Rule>>,
    pub items: Option<Box<Rule>>,
    pub sorted: Option<bool>,
    pub descending: Option<bool>,
    pub distinct: Option<bool>,
    /// The least item of a list that holds each number from there on once.
    pub permutation: Option<First>,
    /// A grid is one, unless this is false.
    pub rectangle: Option<bool>,
    pub square: Option<bool>,

    /// Each of these names another parameter. A list or a string stands for its length.
    pub at_least: Option<String>,
    pub above: Option<String>,
    pub at_most: Option<String>,
    pub below: Option<String>,
    pub length_of: Option<String>,
    pub index_of: Option<String>,
    pub item_of: Option<String>,
    pub same_length_as: Option<String>,
    pub same_shape_as: Option<String>,
    /// What a word of a text is the number of.
    pub counts: Option<Counted>,
}

pub static ANY: LazyLock<Rule> = LazyLock::new(Rule::default);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a number, or a large integer as a string of digits")]
pub enum Bound {
    Int(i64),
    Float(f64),
    Digits(String),
}

/// From a least to a most.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a number from 0 up, or the least and the most as in [1, 8]")]
pub enum SizeRange {
    Exactly(usize),
    Between([usize; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "the least item, which is most often 0 or 1")]
pub enum First {
    Number(i64),
    /// `true` stands for 0.
    Switch(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Counted {
    /// Those that follow its own.
    Lines,
    /// Those on the last line.
    Words,
    Characters,
}

impl Bound {
    pub fn of(n: &BigInt) -> Self {
        n.to_i64().map_or_else(|| Bound::Digits(n.to_string()), Bound::Int)
    }

    pub fn integer(&self) -> Option<BigInt> {
        match self {
            Bound::Int(n) => Some((*n).into()),
            Bound::Float(x) => BigInt::from_f64(*x).filter(|_| x.fract() == 0.0),
            Bound::Digits(digits) => digits.parse().ok(),
        }
    }

    pub fn float(&self) -> f64 {
        match self {
            Bound::Int(n) => *n as f64,
            Bound::Float(x) => *x,
            Bound::Digits(digits) => digits.parse().unwrap_or(f64::NAN),
        }
    }
}

impl std::fmt::Display for Bound {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Bound::Int(n) => n.fmt(f),
            Bound::Float(x) => x.fmt(f),
            Bound::Digits(digits) => digits.fmt(f),
        }
    }
}

impl SizeRange {
    pub fn new(least: usize, most: usize) -> Self {
        if least == most { SizeRange::Exactly(least) } else { SizeRange::Between([least, most]) }
    }

    pub fn ends(self) -> [usize; 2] {
        match self {
            SizeRange::Exactly(n) => [n, n],
            SizeRange::Between(ends) => ends,
        }
    }

    pub fn holds(self, n: usize) -> bool {
        (self.ends()[0]..=self.ends()[1]).contains(&n)
    }
}

/// The value that TOML has for one of type `ty`.
pub fn value_of(written: &toml::Value, ty: &Type) -> Result<Value, String> {
    match (written, ty) {
        (toml::Value::Integer(n), Type::Text) => Ok(Value::Int(*n)),
        (_, Type::Text) => value_of(written, &Type::String),
        _ => {
            let json = serde_json::to_string(written).map_err(|error| error.to_string())?;
            Loose::of_literal(&json)?.fit(ty, Dialect::TOML)
        }
    }
}

pub fn is_on(switch: Option<bool>) -> bool {
    switch == Some(true)
}

impl Rule {
    /// The rule for the item with this index.
    pub fn item(&self, index: usize) -> &Rule {
        let own = self.parts.as_ref().and_then(|parts| parts.get(index));
        own.or(self.items.as_deref()).unwrap_or(&ANY)
    }

    pub fn first_of_permutation(&self) -> Option<i64> {
        match self.permutation? {
            First::Number(first) => Some(first),
            First::Switch(is_on) => is_on.then_some(0),
        }
    }

    /// `ty`, or for a word of a text, what this takes it for.
    pub fn own_type<'t>(&self, ty: &'t Type) -> Cow<'t, Type> {
        let is_number = self.from.is_some() || self.to.is_some() || self.counts.is_some();
        match ty {
            Type::Text => Cow::Owned(if is_number { Type::Int } else { Type::String }),
            _ => Cow::Borrowed(ty),
        }
    }

    /// The other parameters that it names, at any depth.
    pub fn ties(&self) -> Vec<&str> {
        let own = [
            &self.at_least,
            &self.above,
            &self.at_most,
            &self.below,
            &self.length_of,
            &self.index_of,
            &self.item_of,
            &self.same_length_as,
            &self.same_shape_as,
        ];
        let inner = self.parts.iter().flatten().chain(self.items.as_deref()).flat_map(Rule::ties);
        own.into_iter().flatten().map(String::as_str).chain(inner).collect()
    }

    pub fn to_toml(&self) -> toml::Table {
        toml::Table::try_from(self).unwrap_or_default()
    }

    /// Whether the keys suit `ty`, and each other.
    pub fn check(&self, ty: &Type) -> Result<(), String> {
        let is_word = *ty == Type::Text;
        let own = self.own_type(ty);
        let keys = keys_for(own.present()).split(' ').chain(["one_of", "except", "item_of"]);
        let keys =
            keys.chain(is_word.then_some("counts")).filter(|it| !it.is_empty()).collect_vec();
        if let Some(key) = self.to_toml().keys().find(|key| !keys.contains(&key.as_str())) {
            return Err(format!("`{key}` does not go with the type {own}; {}", suggest(key, keys)));
        }
        for bound in self.from.iter().chain(&self.to) {
            let is_sound = match own.present() {
                Type::Float => bound.float().is_finite(),
                Type::Int => bound.integer().is_some() && bound.float().abs() <= MAX_INT as f64,
                _ => bound.integer().is_some(),
            };
            if !is_sound {
                return Err(format!("{bound} is no {}", own.present()));
            }
        }
        let spans = [self.length, self.height, self.width, self.depth].into_iter().flatten();
        let problems = [
            (
                self.from
                    .as_ref()
                    .zip(self.to.as_ref())
                    .is_some_and(|(a, b)| a.float() > b.float()),
                "`from` is above `to`",
            ),
            (
                spans.clone().any(|it| it.ends()[0] > it.ends()[1]),
                "the least of a size comes first, as in [1, 8]",
            ),
            (spans.clone().any(|it| it.ends()[1] > LONGEST), "a size is at most 1000000"),
            (self.step == Some(0), "`step` is at least 1"),
            (self.digits > Some(15), "`digits` is at most 15"),
            (self.one_of.as_ref().is_some_and(Vec::is_empty), "`one_of` lists nothing"),
            (
                self.balanced.as_ref().is_some_and(|it| {
                    it.is_empty() || it.chars().count() % 2 == 1 || !it.chars().all_unique()
                }),
                "`balanced` lists pairs of brackets, as in \"()[]\"",
            ),
            (
                self.permutation.is_some() && own.present().item() != Some(&Type::Int),
                "a `permutation` is a list<int>",
            ),
            (
                matches!(own.present(), Type::Tuple(types) if self.parts.as_ref().is_some_and(|it| it.len() > types.len())),
                "`parts` has more rules than the tuple has parts",
            ),
        ];
        if let Some((_, problem)) = problems.into_iter().find(|(is_found, _)| *is_found) {
            return Err(problem.to_owned());
        }
        for written in self.one_of.iter().chain(&self.except).flatten() {
            value_of(written, ty)?;
        }
        let stated = self.parts.as_ref().map_or(0, Vec::len);
        let count = if let Type::Tuple(types) = own.present() { types.len() } else { stated + 1 };
        (0..count).try_for_each(|at| {
            item_type(own.present(), at).map_or(Ok(()), |ty| self.item(at).check(ty))
        })
    }
}

/// The type of the item with this index. That of a ragged list is the type of its leaves.
pub fn item_type(ty: &Type, index: usize) -> Option<&Type> {
    match ty {
        Type::Tuple(types) => types.get(index),
        Type::Ragged(leaf) => Some(leaf),
        _ => ty.item(),
    }
}

fn keys_for(ty: &Type) -> &'static str {
    match ty {
        Type::Int | Type::BigInt => "from to step at_least above at_most below length_of index_of",
        Type::Float => "from to digits at_least above at_most below",
        Type::Char => "characters pattern",
        Type::String | Type::Text => {
            "length characters pattern balanced sorted descending distinct same_length_as"
        }
        Type::Grid => "height width characters once rectangle square same_length_as same_shape_as",
        Type::List(_) | Type::Set(_) | Type::Map(_) => {
            "length items parts sorted descending distinct permutation rectangle square same_length_as same_shape_as"
        }
        Type::Tuple(_) => "items parts sorted descending distinct",
        Type::Ragged(_) => "length depth items",
        Type::Bool | Type::Maybe(_) => "",
    }
}

impl Rule {
    /// This rule, with the range, the sizes and the alphabet of `usual` where it has none.
    pub fn completed_by(&self, usual: &Rule) -> Rule {
        let mut rule = self.clone();
        if self.one_of.is_some() || self.pattern.is_some() {
            return rule;
        }
        let fits = |from: &Option<Bound>, to: &Option<Bound>| {
            from.as_ref().zip(to.as_ref()).is_none_or(|(a, b)| a.float() <= b.float())
        };
        rule.from = rule.from.or(usual.from.clone().filter(|_| fits(&usual.from, &self.to)));
        rule.to = rule.to.or(usual.to.clone().filter(|_| fits(&self.from, &usual.to)));
        (rule.length, rule.depth) = (rule.length.or(usual.length), rule.depth.or(usual.depth));
        (rule.height, rule.width) = (rule.height.or(usual.height), rule.width.or(usual.width));
        if self.characters.is_none() {
            rule.characters = usual.characters.clone();
            rule.pattern = usual.pattern.clone().filter(|_| self.length.is_none());
        }
        rule.items = match (&self.items, &usual.items) {
            (Some(own), Some(usual)) => Some(Box::new(own.completed_by(usual))),
            (own, usual) => own.clone().or(usual.clone().filter(|_| self.permutation.is_none())),
        };
        rule.parts = rule.parts.or(usual.parts.clone().filter(|_| self.items.is_none()));
        rule
    }
}
