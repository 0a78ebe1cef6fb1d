//! Writes values: as literals for people, and as JSON.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value as Tree;
use serde_json::value::RawValue;

use super::text::from_bytes;
use super::{Form, Signature, Value};

/// The literal that messages show, such as `[(0, 0), (1, 1)]`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Int(n) => write!(f, "{n}"),
            Value::BigInt(n) => write!(f, "{n}"),
            Value::Grid(rows) => {
                write!(f, "[{}]", rows.iter().map(|row| Tree::from(row.as_str())).format(", "))
            }
            Value::List(items) => write!(f, "[{}]", items.iter().format(", ")),
            Value::Tuple(items) => write!(f, "({})", items.iter().format(", ")),
            Value::Set(items) => write!(f, "{{{}}}", items.iter().format(", ")),
            Value::Map(entries) => {
                let entries = entries.iter().map(|entry| entry.items().iter().join(": "));
                write!(f, "{{{}}}", entries.format(", "))
            }
            _ => write!(f, "{}", self.to_json()),
        }
    }
}

impl Signature {
    /// An input in the judge's JSON output: its arguments by name.
    pub fn to_json(&self, input: &[Value]) -> serde_json::Map<String, Tree> {
        self.names().map(str::to_owned).zip(input.iter().map(Value::to_json)).collect()
    }
}

impl Value {
    /// The value in a case file, where a `bigint` is a string of digits and none is `{}`.
    pub fn to_toml(&self) -> toml::Value {
        match self.collection() {
            Some(items) => toml::Value::Array(items.iter().map(Value::to_toml).collect()),
            None if *self == Value::None => toml::Table::new().into(),
            None => {
                toml::Value::try_from(self.to_json()).unwrap_or_else(|_| self.to_string().into())
            }
        }
    }

    /// The value for people, with grids and texts as their lines. Also gives the lines and columns
    /// that a report cuts it to.
    pub fn in_full(&self) -> (String, (usize, usize)) {
        match self {
            Value::Grid(rows) if !rows.is_empty() => (rows.join("\n"), (30, 120)),
            Value::Text(bytes) if !bytes.is_empty() => (from_bytes(bytes), (12, 120)),
            _ => (self.to_string(), (1, 600)),
        }
    }

    /// The value in the judge's JSON output, where a `bigint` is a string of digits, and a map is a
    /// list of pairs.
    pub fn to_json(&self) -> Tree {
        match self {
            Value::Int(n) => Tree::from(*n),
            Value::BigInt(n) => Tree::from(n.to_string()),
            Value::Float(x) => Tree::from(*x),
            Value::Bool(truth) => Tree::from(*truth),
            Value::String(text) => Tree::from(text.as_str()),
            Value::Text(bytes) => Tree::from(from_bytes(bytes)),
            Value::Grid(rows) => Tree::from(rows.as_slice()),
            Value::Char(c) => Tree::from(c.to_string()),
            Value::None => Tree::Null,
            Value::List(items) | Value::Tuple(items) | Value::Set(items) | Value::Map(items) => {
                items.iter().map(Value::to_json).collect()
            }
        }
    }

    /// One line of JSON for a program to read, where a `bigint` is a number, and a map is an object
    /// if its keys allow.
    pub fn to_json_line(&self) -> String {
        let is_word = |key: &Value| {
            key.collection().is_none() && !matches!(key, Value::Grid(_) | Value::None)
        };
        match self {
            Value::BigInt(n) => n.to_string(),
            Value::Map(entries) if entries.iter().all(|entry| is_word(&entry.items()[0])) => {
                let member = |entry: &Value| {
                    let [key, value] = [0, 1].map(|side| &entry.items()[side]);
                    format!("{}:{}", Tree::from(key.plain()), value.to_json_line())
                };
                format!("{{{}}}", entries.iter().map(member).format(","))
            }
            Value::List(items) | Value::Tuple(items) | Value::Set(items) | Value::Map(items) => {
                format!("[{}]", items.iter().map(Value::to_json_line).format(","))
            }
            _ => self.to_json().to_string(),
        }
    }

    /// A string or a character as itself, and anything else as a line of JSON.
    pub fn plain(&self) -> String {
        match self {
            Value::String(text) => text.clone(),
            Value::Char(c) => c.to_string(),
            _ => self.to_json_line(),
        }
    }
}

/// JSON that is kept as its text, which takes a small part of the memory that its tree would.
#[derive(Clone, Debug, Serialize)]
pub struct Json(Box<RawValue>);

impl Json {
    pub fn new(value: &impl Serialize) -> Self {
        Json(serde_json::value::to_raw_value(value).unwrap_or_default())
    }

    pub fn size(&self) -> usize {
        self.0.get().len()
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Tree::deserialize(deserializer).map(|tree| Json::new(&tree))
    }
}

/// The values of `-i` that give this very input, if it can be typed.
pub fn typed(input: &[Value], signature: &Signature) -> Option<Vec<String>> {
    let texts: Vec<String> = match input {
        // Typed stdin gets a final newline, unless it has one.
        [Value::Text(stdin), Value::List(args)] => {
            let stdin = str::from_utf8(stdin)
                .ok()
                .filter(|text| text.is_empty() || text.ends_with('\n'))?;
            let bare =
                stdin.strip_suffix('\n').filter(|bare| !bare.is_empty() && !bare.ends_with('\n'));
            let args = args.iter().map(|arg| arg.to_json().as_str().unwrap_or_default().to_owned());
            [bare.unwrap_or(stdin).to_owned()].into_iter().chain(args).collect()
        }
        // A typed string loses one final newline.
        _ => (input.iter().zip(&signature.parameters))
            .map(|(value, parameter)| match Form::typed(&parameter.ty) {
                Form::Plain if parameter.ty.is_textual() => {
                    let text = value.plain();
                    if text.ends_with('\n') { text + "\n" } else { text }
                }
                _ => value.to_string(),
            })
            .collect(),
    };
    let fits = texts.iter().map(String::len).sum::<usize>() <= 2000
        && !texts.iter().any(|text| text.contains('\0'));
    fits.then(|| {
        texts
            .into_iter()
            .map(|text| if text.starts_with('@') { format!("@{text}") } else { text })
            .collect()
    })
}
