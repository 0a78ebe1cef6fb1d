//! Types, values, and their written forms. Every other module uses this one; it uses none.
//!
//! A [`Value`] always fits a [`Type`]: it is made by fitting a [`Loose`] tree, whatever that tree
//! was read from. Floats are finite and an `int` is exact in a double.

mod damage;
mod literal;
mod loose;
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
pub use loose::{Dialect, Loose};
pub use printed::{Form, read_printed};
pub use shrink::{Shrinker, Weight};
pub use signature::{Parameter, Signature, Type};
pub use verdict::Verdict;
pub use write::{Json, typed};

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

/// The largest magnitude of an `int`: up to here, every integer has a double of its own.
pub const MAX_INT: i64 = (1 << 53) - 1;

/// How deep a type or a value may nest.
pub const MAX_DEPTH: usize = 32;

/// An input, one argument of it, or an answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// The items of a list or tuple; none for any other value.
    pub fn items(&self) -> &[Value] {
        match self {
            Value::List(items) | Value::Tuple(items) => items,
            _ => &[],
        }
    }

    /// About how many numbers, characters and inner lists it holds. An empty list has none.
    pub fn size(&self) -> usize {
        match self {
            Value::String(text) => text.len(),
            Value::Text(bytes) => bytes.len(),
            Value::Grid(rows) => rows.iter().map(String::len).sum(),
            Value::List(items) | Value::Tuple(items) => {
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
            _ => self == expected,
        }
    }
}
