//! Types, values, and their written forms. Every other module uses this one; it uses none.
//!
//! A [`Value`] always fits a [`Type`]: it is made by fitting a [`Loose`] tree, whatever that tree
//! was read from. Floats are finite and an `int` is exact in a double.

pub mod address;
pub mod amounts;
mod damage;
mod fit;
mod literal;
mod loose;
pub mod pasted;
mod places;
mod printed;
mod shrink;
mod signature;
#[cfg(test)]
pub mod tests;
pub mod text;
mod tokens;
mod verdict;
mod write;

pub use damage::damaged;
pub use fit::{Codes, Dialect};
pub use loose::Loose;
pub use printed::{Form, read_printed};
pub use shrink::{Shrinker, Weight};
pub use signature::{Parameter, Signature, Type};
pub use verdict::Verdict;
pub use write::{Json, typed};

use std::cmp::Ordering;

use itertools::Itertools;
use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

/// The largest magnitude of an `int`: up to here, every integer has a double of its own.
pub const MAX_INT: i64 = (1 << 53) - 1;

/// How deep a type or a value may nest.
pub const MAX_DEPTH: usize = 32;

/// An input, one argument of it, or an answer.
#[derive(Clone, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Value {
    Int(i64),
    BigInt(BigInt),
    Float(f64),
    Bool(bool),
    String(String),
    Grid(Vec<String>),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    /// The stdin or the output of a text challenge, which need not be UTF-8.
    Text(#[serde(with = "serde_bytes")] Vec<u8>),
    Char(char),
    None,
    /// Different items, in the order that they were written.
    Set(Vec<Value>),
    /// Tuples of a key and a value. The keys differ.
    Map(Vec<Value>),
}

/// How far a float may be from the expected one. Either bound suffices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    pub fn allows(self, found: f64, expected: f64) -> bool {
        let gap = (found - expected).abs();
        gap <= self.absolute || gap <= self.relative * expected.abs()
    }
}

/// A hash that is the same for the same values.
pub fn fingerprint(values: &impl Serialize) -> blake3::Hash {
    blake3::hash(&postcard::to_stdvec(values).unwrap_or_default())
}

impl Value {
    /// The items of a list, tuple or set, or the entries of a map; none for any other value.
    pub fn items(&self) -> &[Value] {
        self.collection().unwrap_or_default()
    }

    /// Like [`Self::items`], but it tells an empty list from a number.
    pub fn collection(&self) -> Option<&[Value]> {
        match self {
            Value::List(items) | Value::Tuple(items) | Value::Set(items) | Value::Map(items) => {
                Some(items)
            }
            _ => None,
        }
    }

    /// A collection of this one's kind, with other items.
    pub fn with_items(&self, items: Vec<Value>) -> Value {
        match self {
            Value::Tuple(_) => Value::Tuple(items),
            Value::Set(_) => Value::Set(items),
            Value::Map(_) => Value::Map(items),
            _ => Value::List(items),
        }
    }

    /// A copy with `change` made to each item.
    pub fn map_items(&self, change: impl FnMut(&Value) -> Value) -> Value {
        match self.collection() {
            Some(items) => self.with_items(items.iter().map(change).collect()),
            None => self.clone(),
        }
    }

    /// The same value with every set and map in it sorted.
    pub fn sorted(&self) -> Value {
        let mut sorted = self.map_items(Value::sorted);
        if let Value::Set(items) | Value::Map(items) = &mut sorted {
            items.sort_by(in_order);
        }
        sorted
    }

    /// An item that a set has twice, or a key that a map has twice.
    fn repeated(&self) -> Option<Value> {
        let keys = match self {
            Value::Set(items) => items.iter().map(Value::sorted).collect_vec(),
            Value::Map(entries) => entries.iter().map(|entry| entry.items()[0].sorted()).collect(),
            _ => return None,
        };
        let mut runs = keys.into_iter().sorted_by(in_order).dedup_with_count();
        runs.find(|(count, _)| *count > 1).map(|(_, key)| key)
    }

    /// Whether a value that was made by changing another is still of type `ty`.
    pub fn is_of(&self, ty: &Type) -> bool {
        match (self, ty) {
            (_, Type::Maybe(inner)) => *self == Value::None || self.is_of(inner),
            (Value::List(items), Type::Ragged(_)) if items.iter().all(|item| item.is_of(ty)) => {
                true
            }
            (_, Type::Ragged(leaf)) => self.is_of(leaf),
            (Value::List(items), Type::List(item))
            | (Value::Set(items), Type::Set(item))
            | (Value::Map(items), Type::Map(item)) => {
                items.iter().all(|value| value.is_of(item)) && self.repeated().is_none()
            }
            (Value::Tuple(items), Type::Tuple(types)) => {
                items.len() == types.len() && items.iter().zip(types).all(|(it, ty)| it.is_of(ty))
            }
            (Value::Int(_), Type::Int)
            | (Value::BigInt(_), Type::BigInt)
            | (Value::Float(_), Type::Float)
            | (Value::Bool(_), Type::Bool)
            | (Value::Char(_), Type::Char)
            | (Value::String(_), Type::String)
            | (Value::Grid(_), Type::Grid)
            | (Value::Text(_), Type::Text) => true,
            _ => false,
        }
    }

    /// A plain value of type `ty` that is made from `n`.
    pub fn sample(ty: &Type, n: i64) -> Value {
        match ty {
            Type::Int => Value::Int(n),
            Type::BigInt => Value::BigInt(n.into()),
            Type::Float => Value::Float(n as f64),
            Type::Bool => Value::Bool(n % 2 == 0),
            Type::Char => Value::Char((b'0' + n.rem_euclid(10) as u8).into()),
            Type::String | Type::Text => Value::String(n.to_string()),
            Type::Grid => Value::Grid(vec![n.to_string()]),
            Type::List(item) => {
                Value::List(vec![Value::sample(item, n); if item.is_scalar() { 2 } else { 1 }])
            }
            Type::Tuple(items) => {
                Value::Tuple(items.iter().map(|ty| Value::sample(ty, n)).collect())
            }
            Type::Maybe(inner) | Type::Ragged(inner) => Value::sample(inner, n),
            Type::Set(item) => Value::Set(vec![Value::sample(item, n)]),
            Type::Map(entry) => Value::Map(vec![Value::sample(entry, n)]),
        }
    }

    /// The value of this type that is empty, zero or none.
    pub fn blank(ty: &Type) -> Value {
        match ty {
            Type::Int | Type::BigInt | Type::Float => Value::sample(ty, 0),
            Type::Bool => Value::Bool(false),
            Type::Char => Value::Char('\0'),
            Type::String | Type::Text => Value::String(String::new()),
            Type::Maybe(_) => Value::None,
            Type::Tuple(items) => Value::Tuple(items.iter().map(Value::blank).collect()),
            Type::Grid | Type::List(_) | Type::Ragged(_) | Type::Set(_) | Type::Map(_) => {
                Value::List(Vec::new())
            }
        }
    }

    /// About how many numbers, characters and inner lists it holds. An empty list has none.
    pub fn size(&self) -> usize {
        match self {
            Value::String(text) => text.len(),
            Value::Text(bytes) => bytes.len(),
            Value::Grid(rows) => rows.iter().map(String::len).sum(),
            Value::List(items) | Value::Tuple(items) | Value::Set(items) | Value::Map(items) => {
                items.iter().map(|item| item.size().max(1)).sum()
            }
            _ => 1,
        }
    }

    /// The bytes of a text; none for any other value.
    pub fn bytes(&self) -> &[u8] {
        if let Value::Text(bytes) = self { bytes } else { &[] }
    }

    /// Whether this is the value `expected`, with floats at any depth within `tolerance`.
    pub fn matches(&self, expected: &Value, tolerance: Tolerance) -> bool {
        match (self, expected) {
            (Value::Float(a), Value::Float(b)) => tolerance.allows(*a, *b),
            (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.matches(b, tolerance))
            }
            (Value::Set(_), Value::Set(_)) | (Value::Map(_), Value::Map(_)) => {
                let [a, b] = [self, expected].map(Value::sorted);
                let (a, b) = (a.items(), b.items());
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.matches(b, tolerance))
            }
            _ => self == expected,
        }
    }
}

/// Floats are finite, so any two values have an order.
fn in_order(a: &Value, b: &Value) -> Ordering {
    a.partial_cmp(b).unwrap_or(Ordering::Equal)
}
