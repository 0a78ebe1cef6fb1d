//! Whether a value keeps to its rule.

use std::borrow::Cow;
use std::cmp::Ordering;

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::rule::{Bound, Rule, SizeRange, is_on, item_type, value_of};
use crate::value::{Signature, Type, Value, fingerprint};

/// The arguments that ties may name. One that is still to be drawn is missing.
#[derive(Clone, Copy)]
pub struct Others<'a> {
    pub signature: &'a Signature,
    pub input: &'a [Option<&'a Value>],
}

impl<'a> Others<'a> {
    pub fn get(self, name: &Option<String>) -> Option<&'a Value> {
        let name = name.as_deref()?;
        self.input[self.signature.names().position(|it| it == name)?]
    }
}

/// How many items, characters or rows it has.
pub fn length(value: &Value) -> Option<usize> {
    match value {
        Value::String(text) => Some(text.chars().count()),
        Value::Grid(rows) => Some(rows.len()),
        _ => value.collection().map(<[_]>::len),
    }
}

/// Its items, or its characters or rows as values.
pub fn elements(value: &Value) -> Cow<'_, [Value]> {
    match value {
        Value::String(text) => text.chars().map(Value::Char).collect(),
        Value::Grid(rows) => rows.iter().cloned().map(Value::String).collect(),
        _ => value.items().into(),
    }
}

pub fn row_lengths(value: &Value) -> Vec<Option<usize>> {
    elements(value).iter().map(length).collect()
}

pub fn integer(value: &Value) -> Option<BigInt> {
    match value {
        Value::Int(n) => Some((*n).into()),
        Value::BigInt(n) => Some(n.clone()),
        _ => None,
    }
}

/// A number, or else a length.
pub fn amount(value: &Value) -> Option<f64> {
    match value {
        Value::Int(n) => Some(*n as f64),
        Value::BigInt(n) => n.to_f64(),
        Value::Float(x) => Some(*x),
        _ => length(value).map(|it| it as f64),
    }
}

pub fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::BigInt(a), Value::BigInt(b)) => Some(a.cmp(b)),
        _ => amount(a)?.partial_cmp(&amount(b)?),
    }
}

pub fn is_item_of(value: &Value, whole: &Value) -> bool {
    match (value, whole) {
        (Value::String(_) | Value::Char(_), Value::String(text)) => {
            text.contains(&value.plain()) && length(value).is_none_or(|it| it == 1)
        }
        _ => whole.items().contains(value),
    }
}

pub fn is_distinct(items: &[Value]) -> bool {
    items.iter().map(fingerprint).all_unique()
}

pub fn is_permutation(items: &[Value], first: i64) -> bool {
    items.iter().map(Value::int).sorted().eq((first..).map(Some).take(items.len()))
}

pub fn is_balanced(text: &str, pairs: &str) -> bool {
    let (pairs, mut open) = (pairs.chars().collect_vec(), Vec::new());
    let step = |c: char| match pairs.iter().position(|&it| it == c) {
        Some(at) if at % 2 == 1 => open.pop() == Some(at - 1),
        at => {
            open.extend(at);
            true
        }
    };
    text.chars().all(step) && open.is_empty()
}

/// How deep its lists nest.
pub fn depth(value: &Value, leaf: &Type) -> usize {
    match value {
        Value::List(items) if !value.is_of(leaf) => {
            1 + items.iter().map(|it| depth(it, leaf)).max().unwrap_or(0)
        }
        _ => 0,
    }
}

fn spans(span: Option<SizeRange>, n: usize) -> bool {
    span.is_none_or(|span| span.holds(n))
}

impl Rule {
    pub fn allows(&self, value: &Value, ty: &Type, others: Others) -> bool {
        let is_listed = |all: &Vec<toml::Value>| {
            all.iter().any(|it| value_of(it, ty).is_ok_and(|it| it == *value))
        };
        if self.one_of.as_ref().is_some_and(|all| !is_listed(all))
            || self.except.as_ref().is_some_and(is_listed)
        {
            return false;
        }
        let own = self.own_type(ty);
        let is_fit = match (value, own.present()) {
            (Value::None, _) => return true,
            (_, Type::Ragged(leaf)) => {
                spans(self.depth, depth(value, leaf)) && self.allows_ragged(value, leaf, others)
            }
            (
                Value::Int(_) | Value::BigInt(_) | Value::Float(_),
                Type::Int | Type::BigInt | Type::Float,
            ) => self.allows_number(value),
            (Value::String(text), Type::String) => self.allows_text(text),
            (Value::Int(_) | Value::Char(_), _) => self.allows_text(&value.plain()),
            (Value::String(_), _) => false,
            (Value::Grid(rows), _) => self.allows_grid(rows),
            (Value::Bool(_), _) => true,
            (_, ty) => {
                let allows = |(at, item)| {
                    item_type(ty, at).is_some_and(|ty| self.item(at).allows(item, ty, others))
                };
                self.allows_order(value.items())
                    && self.allows_table(value)
                    && value.items().iter().enumerate().all(allows)
            }
        };
        is_fit && self.keeps_ties(value, others)
    }

    fn allows_number(&self, value: &Value) -> bool {
        let order = |bound: &Bound| match (value, bound) {
            (Value::Int(n), Bound::Int(bound)) => Some(n.cmp(bound)),
            (Value::Float(x), _) => x.partial_cmp(&bound.float()),
            _ => integer(value).partial_cmp(&bound.integer()),
        };
        let start = || self.from.as_ref().and_then(Bound::integer).unwrap_or_default();
        let is_rounded = |digits: u8| matches!(value, Value::Float(x) if decimals(*x) <= digits);
        self.from.iter().all(|from| order(from) != Some(Ordering::Less))
            && self.to.iter().all(|to| order(to) != Some(Ordering::Greater))
            && self
                .step
                .is_none_or(|step| integer(value).is_some_and(|n| ((n - start()) % step).is_zero()))
            && self.digits.is_none_or(is_rounded)
    }

    pub fn allows_text(&self, text: &str) -> bool {
        let has_order = [self.sorted, self.descending, self.distinct].into_iter().any(is_on);
        spans(self.length, text.chars().count())
            && self.characters.as_ref().is_none_or(|all| text.chars().all(|c| all.holds(c)))
            && self.pattern.as_ref().is_none_or(|pattern| pattern.matches(text))
            && self.balanced.as_ref().is_none_or(|pairs| is_balanced(text, pairs))
            && (!has_order || self.allows_order(&text.chars().map(Value::Char).collect_vec()))
    }

    fn allows_grid(&self, rows: &[String]) -> bool {
        let (widths, cells) = (
            || rows.iter().map(|row| row.chars().count()),
            || rows.iter().flat_map(|row| row.chars()),
        );
        let once = self.once.as_deref().unwrap_or_default();
        spans(self.height, rows.len())
            && widths().all(|width| {
                spans(self.width, width) && (!is_on(self.square) || width == rows.len())
            })
            && (self.rectangle == Some(false) || widths().all_equal())
            && self
                .characters
                .as_ref()
                .is_none_or(|all| cells().all(|c| all.holds(c) || once.contains(c)))
            && once.chars().all(|c| cells().filter(|&it| it == c).count() == 1)
    }

    /// Whether these may be all its items, as far as their number and order go.
    fn allows_order(&self, items: &[Value]) -> bool {
        spans(self.length, items.len())
            && self.may_start_with(items)
            && self.first_of_permutation().is_none_or(|first| is_permutation(items, first))
    }

    pub fn may_start_with(&self, items: &[Value]) -> bool {
        (!is_on(self.sorted) || items.is_sorted())
            && (!is_on(self.descending) || items.iter().rev().is_sorted())
            && (!is_on(self.distinct) || is_distinct(items))
    }

    fn allows_table(&self, value: &Value) -> bool {
        (!is_on(self.rectangle) || row_lengths(value).iter().all_equal())
            && (!is_on(self.square) || row_lengths(value).iter().all(|it| *it == length(value)))
    }

    fn allows_ragged(&self, value: &Value, leaf: &Type, others: Others) -> bool {
        match value.is_of(leaf) {
            true => self.item(0).allows(value, leaf, others),
            false => {
                spans(self.length, value.items().len())
                    && value.items().iter().all(|it| self.allows_ragged(it, leaf, others))
            }
        }
    }

    fn keeps_ties(&self, value: &Value, others: Others) -> bool {
        let holds = |name: &Option<String>, test: &dyn Fn(&Value) -> bool| {
            others.get(name).is_none_or(|it| *it == Value::None || test(it))
        };
        let is = |name, test: fn(Ordering) -> bool| {
            holds(name, &|other| compare(value, other).is_some_and(test))
        };
        is(&self.at_least, Ordering::is_ge)
            && is(&self.above, Ordering::is_gt)
            && is(&self.at_most, Ordering::is_le)
            && is(&self.below, Ordering::is_lt)
            && is(&self.length_of, Ordering::is_eq)
            && is(&self.index_of, Ordering::is_lt)
            && holds(&self.index_of, &|_| amount(value) >= Some(0.0))
            && holds(&self.item_of, &|other| is_item_of(value, other))
            && holds(&self.same_length_as, &|other| length(value) == length(other))
            && holds(&self.same_shape_as, &|other| row_lengths(value) == row_lengths(other))
    }
}

/// How many decimal places it takes to write `x`.
pub fn decimals(x: f64) -> u8 {
    x.to_string().split_once('.').map_or(0, |(_, places)| places.len().min(255) as u8)
}
