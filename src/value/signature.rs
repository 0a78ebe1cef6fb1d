//! Types and signatures, and the parser for `(name: type, …) -> type`.

use std::fmt;

use itertools::Itertools;

use super::MAX_DEPTH;
use super::text::{clip, suggest};

/// The most parameters that a signature may have.
const MAX_PARAMETERS: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Int,
    BigInt,
    Float,
    Bool,
    String,
    Grid,
    List(Box<Type>),
    Tuple(Vec<Type>),
    /// Bytes of a text challenge. No signature can name it.
    Text,
}

impl Type {
    /// Whether a value of this type is written as one word.
    pub fn is_scalar(&self) -> bool {
        !matches!(self, Type::Grid | Type::List(_) | Type::Tuple(_))
    }

    /// Whether this type is `wanted` or holds it at any depth.
    pub fn holds(&self, wanted: &Type) -> bool {
        match self {
            Type::List(item) => item.holds(wanted),
            Type::Tuple(items) => items.iter().any(|item| item.holds(wanted)),
            _ => self == wanted,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Int => f.write_str("int"),
            Type::BigInt => f.write_str("bigint"),
            Type::Float => f.write_str("float"),
            Type::Bool => f.write_str("bool"),
            Type::String => f.write_str("string"),
            Type::Grid => f.write_str("grid"),
            Type::Text => f.write_str("text"),
            Type::List(item) => write!(f, "list<{item}>"),
            Type::Tuple(items) => write!(f, "({})", items.iter().join(", ")),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    pub answer: Type,
}

impl Signature {
    /// What a text challenge has in place of a signature.
    pub fn text() -> Self {
        let parameter = |name: &str, ty| Parameter { name: name.to_owned(), ty };
        Signature {
            parameters: vec![
                parameter("stdin", Type::Text),
                parameter("args", Type::List(Box::new(Type::String))),
            ],
            answer: Type::Text,
        }
    }

    pub fn is_text(&self) -> bool {
        self.answer == Type::Text
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|p| p.name.as_str())
    }

    /// Whether any parameter is `wanted` or holds it.
    pub fn takes(&self, wanted: &Type) -> bool {
        self.parameters.iter().any(|p| p.ty.holds(wanted))
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        Parser { rest: text }.signature().map_err(|problem| {
            format!("{problem} (a signature looks like `(xs: list<int>, n: int) -> bool`)")
        })
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parameters = self.parameters.iter().map(|p| format!("{}: {}", p.name, p.ty));
        write!(f, "({}) -> {}", parameters.format(", "), self.answer)
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn signature(&mut self) -> Result<Signature, String> {
        self.expect("(")?;
        let parameters = self.until_parenthesis(Self::parameter)?;
        if let Some(name) = parameters.iter().map(|p| &p.name).duplicates().next() {
            return Err(format!("two parameters are called `{name}`"));
        }
        if parameters.len() > MAX_PARAMETERS {
            return Err(format!("a signature has at most {MAX_PARAMETERS} parameters"));
        }
        self.expect("->")?;
        let answer = self.ty(0)?;
        match self.rest.trim() {
            "" => Ok(Signature { parameters, answer }),
            _ => Err(self.unexpected("the end")),
        }
    }

    fn parameter(&mut self) -> Result<Parameter, String> {
        let name = self.word("a parameter name")?.to_owned();
        self.expect(":")?;
        Ok(Parameter { name, ty: self.ty(0)? })
    }

    fn ty(&mut self, depth: usize) -> Result<Type, String> {
        if depth >= MAX_DEPTH {
            return Err(format!("a type nests at most {MAX_DEPTH} deep"));
        }
        if self.eat("(") {
            let items = self.until_parenthesis(|parser| parser.ty(depth + 1))?;
            return match items.len() {
                0 | 1 => Err("a tuple holds two types or more".to_owned()),
                _ => Ok(Type::Tuple(items)),
            };
        }
        let word = self.word("a type")?;
        Ok(match word.to_lowercase().as_str() {
            "int" => Type::Int,
            "bigint" => Type::BigInt,
            "float" => Type::Float,
            "bool" => Type::Bool,
            "string" => Type::String,
            "grid" => Type::Grid,
            "list" => {
                self.expect("<")?;
                let item = self.ty(depth + 1)?;
                self.expect(">")?;
                Type::List(Box::new(item))
            }
            _ => {
                let known = ["int", "bigint", "float", "bool", "string", "grid", "list<T>"];
                return Err(format!("unknown type `{word}`; {}", suggest(word, known)));
            }
        })
    }

    fn until_parenthesis<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let mut items = Vec::new();
        while !self.eat(")") {
            items.push(item(self)?);
            if !self.eat(",") && !self.rest.starts_with(')') {
                return Err(self.unexpected("`,` or `)`"));
            }
        }
        Ok(items)
    }

    fn word(&mut self, wanted: &str) -> Result<&'a str, String> {
        self.rest = self.rest.trim_start();
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_');
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        if !word.starts_with(|c: char| !c.is_numeric()) {
            return Err(self.unexpected(wanted));
        }
        self.rest = rest;
        Ok(word)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.rest.trim() {
            "" => format!("expected {wanted}, but the signature ends"),
            rest => format!("expected {wanted} at `{}`", clip(rest, 20)),
        }
    }
}
