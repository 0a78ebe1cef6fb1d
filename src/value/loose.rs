//! A value whose type is not settled yet.

use std::fmt;

use super::literal;
use super::text::clip;

#[derive(Clone, Debug, PartialEq)]
pub enum Loose {
    /// Unquoted text, which the type reads as a number or a boolean.
    Word(String),
    Int(i64),
    Float(f64),
    Bool(bool),
    String(String),
    List(Vec<Loose>),
    Set(Vec<Loose>),
    /// Lists of a key and a value.
    Map(Vec<Loose>),
    /// A language's none, as it is spelled there.
    None(String),
    /// Something that fits no type, as a phrase such as "a promise".
    Other(String),
}

impl Loose {
    /// The one literal that `text` holds.
    pub fn of_literal(text: &str) -> Result<Loose, String> {
        let mut items = literal::parse(text)?.into_iter();
        match (items.next(), items.next()) {
            (None, _) => Err("nothing was printed".to_owned()),
            (Some(item), None) => Ok(item),
            (Some(item), Some(extra)) => Err(format!("{item} is followed by {extra}")),
        }
    }

    /// The items of a list or set, or the entries of a map.
    pub fn items(&self) -> &[Loose] {
        match self {
            Loose::List(items) | Loose::Set(items) | Loose::Map(items) => items,
            _ => &[],
        }
    }

    /// All its words and numbers, with blanks between them.
    pub fn unabridged(&self) -> String {
        match self {
            Loose::Word(text) | Loose::String(text) => text.clone(),
            Loose::List(items) | Loose::Set(items) | Loose::Map(items) => {
                items.iter().map(Loose::unabridged).collect::<Vec<_>>().join(" ")
            }
            scalar => scalar.to_string(),
        }
    }

    /// Writes the start of this value; a message has no room for more.
    fn sketch(&self, out: &mut String) {
        match self {
            Loose::Word(text) | Loose::Other(text) | Loose::None(text) => {
                out.push_str(&clip(text, 200))
            }
            Loose::Float(x) => out.push_str(format!("{x:?}").trim_end_matches(".0")),
            Loose::Int(n) => out.push_str(&n.to_string()),
            Loose::Bool(truth) => out.push_str(&truth.to_string()),
            Loose::String(text) => out.push_str(&format!("{:?}", clip(text, 200))),
            Loose::List(items) | Loose::Set(items) | Loose::Map(items) => {
                let is_list = matches!(self, Loose::List(_));
                out.push(if is_list { '[' } else { '{' });
                for (index, item) in items.iter().enumerate() {
                    if out.len() > 400 {
                        break;
                    }
                    out.push_str(if index == 0 { "" } else { ", " });
                    item.sketch(out);
                }
                out.push(if is_list { ']' } else { '}' });
            }
        }
    }
}

impl fmt::Display for Loose {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        self.sketch(&mut text);
        match self {
            Loose::Other(_) => f.write_str(&text),
            Loose::Set(_) => f.write_str("a set"),
            Loose::Map(_) => f.write_str("a map"),
            Loose::String(_) => write!(f, "the string {}", clip(&text, 80)),
            _ => write!(f, "`{}`", clip(&text, 80)),
        }
    }
}
