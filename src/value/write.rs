//! Writes values: as literals for people, and as JSON.

use std::fmt;

use itertools::Itertools;
use serde_json::Value as Json;

use super::text::{excerpt, from_bytes};
use super::{Signature, Value};

/// The literal that messages show, such as `[(0, 0), (1, 1)]`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Int(n) => write!(f, "{n}"),
            Value::BigInt(n) => write!(f, "{n}"),
            Value::Grid(rows) => {
                write!(f, "[{}]", rows.iter().map(|row| Json::from(row.as_str())).format(", "))
            }
            Value::List(items) => write!(f, "[{}]", items.iter().format(", ")),
            Value::Tuple(items) => write!(f, "({})", items.iter().format(", ")),
            _ => write!(f, "{}", self.to_json()),
        }
    }
}

impl Signature {
    /// An input in the judge's JSON output: its arguments by name.
    pub fn to_json(&self, input: &[Value]) -> serde_json::Map<String, Json> {
        self.names().map(str::to_owned).zip(input.iter().map(Value::to_json)).collect()
    }
}

impl Value {
    /// The value as a report shows it: grids and texts as their lines, and nothing at great length.
    pub fn shown(&self) -> String {
        match self {
            Value::Grid(rows) if !rows.is_empty() => excerpt(&rows.join("\n"), 30, 120),
            Value::Text(bytes) if !bytes.is_empty() => excerpt(&from_bytes(bytes), 12, 120),
            _ => excerpt(&self.to_string(), 1, 600),
        }
    }

    /// The value in the judge's JSON output, where a `bigint` is a string of digits.
    pub fn to_json(&self) -> Json {
        match self {
            Value::Int(n) => Json::from(*n),
            Value::BigInt(n) => Json::from(n.to_string()),
            Value::Float(x) => Json::from(*x),
            Value::Bool(truth) => Json::from(*truth),
            Value::String(text) => Json::from(text.as_str()),
            Value::Text(bytes) => Json::from(from_bytes(bytes)),
            Value::Grid(rows) => Json::from(rows.as_slice()),
            Value::List(items) | Value::Tuple(items) => items.iter().map(Value::to_json).collect(),
        }
    }

    /// One line of JSON for a program to read, where a `bigint` is a number.
    pub fn to_json_line(&self) -> String {
        match self {
            Value::BigInt(n) => n.to_string(),
            Value::List(items) | Value::Tuple(items) => {
                format!("[{}]", items.iter().map(Value::to_json_line).format(","))
            }
            _ => self.to_json().to_string(),
        }
    }
}
