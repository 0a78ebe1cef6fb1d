//! A first source for a challenge, made from its signature. It runs, shows its input on stderr, and gives
//! an answer of the right type. `docs/languages.md` explains the keys of `starter.toml`.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::Deserialize;

use super::{Language, title};
use crate::shape::{Calling, Feed, Kind, Leeway};
use crate::value::{Signature, Type, Value};

const STARTER_FILE: &str = "starter.toml";

type Templates = BTreeMap<String, String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StarterFile {
    comment: String,
    program: String,
    function: Option<String>,
    parameter: Option<String>,
    /// Words that cannot name a parameter, with blanks between them.
    reserved: String,
    /// If there are any, a signature with another type gets a program.
    types: Templates,
    /// Where they differ from JSON.
    values: Templates,
}

/// The name of a type's kind, and the types that it is made of.
fn kind(ty: &Type) -> (String, &[Type]) {
    match ty {
        Type::Tuple(items) => ("tuple".to_owned(), items),
        Type::Maybe(_) => ("maybe".to_owned(), ty.inner()),
        // Any language may give these as lists.
        Type::Set(_) | Type::Map(_) => ("list".to_owned(), ty.inner()),
        _ => (ty.to_string().split('<').next().unwrap_or_default().to_owned(), ty.inner()),
    }
}

/// A small value that needs no escape in any language.
fn sample(ty: &Type) -> Value {
    match ty {
        Type::Float => Value::Float(1.5),
        Type::Bool => Value::Bool(true),
        Type::Char => Value::Char('a'),
        Type::String => Value::String("abc".to_owned()),
        Type::Text => Value::Text(b"abc\n".to_vec()),
        Type::Grid => Value::Grid(vec!["ab".to_owned(), "cd".to_owned()]),
        Type::List(item) | Type::Ragged(item) => {
            Value::List(vec![sample(item); 1 + usize::from(item.is_scalar())])
        }
        Type::Tuple(items) => Value::Tuple(items.iter().map(sample).collect()),
        Type::Maybe(inner) => sample(inner),
        Type::Set(item) => Value::Set(vec![sample(item)]),
        Type::Map(entry) => Value::Map(vec![sample(entry)]),
        Type::Int | Type::BigInt => Value::sample(ty, 1),
    }
}

/// The [`sample`] as a program prints it.
fn printed(ty: &Type) -> String {
    match sample(ty) {
        Value::Grid(rows) => rows.join("\n"),
        other => other.plain(),
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl StarterFile {
    fn type_name(&self, ty: &Type) -> Option<String> {
        if self.types.is_empty() {
            return Some(String::new());
        }
        let (kind, inner) = kind(ty);
        let inner: Option<Vec<String>> = inner.iter().map(|ty| self.type_name(ty)).collect();
        Some(self.types.get(&kind)?.replace("{}", &inner?.join(", ")))
    }

    /// The code for the [`sample`] of a type.
    fn literal(&self, ty: &Type) -> String {
        let ((kind, inner), value) = (kind(ty), sample(ty));
        let parts = || {
            inner
                .iter()
                .cycle()
                .take(value.items().len().max(1))
                .map(|ty| self.literal(ty))
                .join(", ")
        };
        let (usual, content) = match ty {
            Type::Maybe(inner) => ("{}", self.literal(inner)),
            Type::Char | Type::String | Type::Grid => ("\"{}\"", printed(ty).replace('\n', "\\n")),
            _ if inner.is_empty() => ("{}", value.plain()),
            _ => ("[{}]", parts()),
        };
        let template = self.values.get(&kind).map_or(usual, String::as_str);
        template.replace("{}", &content).replace("{type}", &self.type_name(ty).unwrap_or_default())
    }

    /// The signature's names, as the language allows them.
    fn names(&self, signature: &Signature) -> Vec<String> {
        let mut names = Vec::new();
        for name in signature.names() {
            let is_plain = name.is_ascii() && name.starts_with(|c: char| c.is_ascii_alphabetic());
            let mut name =
                if is_plain { name[..1].to_lowercase() + &name[1..] } else { "x".to_owned() };
            while names.contains(&name) || self.reserved.split_whitespace().contains(&&*name) {
                name.push('_');
            }
            names.push(name);
        }
        names
    }

    fn notes(&self, lines: impl IntoIterator<Item = String>) -> String {
        lines.into_iter().map(|line| format!("{} {line}", self.comment)).join("\n")
    }

    fn function(&self, signature: &Signature) -> Option<String> {
        let names = self.names(signature);
        let given = || names.iter().zip(&signature.parameters);
        let declared = given().map(|(name, it)| {
            let template = self.parameter.as_deref().unwrap_or("{name}");
            Some(template.replace("{name}", name).replace("{type}", &self.type_name(&it.ty)?))
        });
        let declared = declared.collect::<Option<Vec<_>>>()?.join(", ");
        let described = given().map(|(name, it)| format!("{name} is {}.", self.in_words(&it.ty)));
        let notes =
            self.notes(described.chain([format!("Return {}.", self.in_words(&signature.answer))]));
        let filled = [
            ("{notes}", notes),
            ("{parameters}", declared),
            ("{names}", names.join(", ")),
            ("{words}", names.join(" ")),
            ("{returns}", self.type_name(&signature.answer)?),
            ("{answer}", self.literal(&signature.answer)),
        ];
        Some(
            filled
                .iter()
                .fold(self.function.clone()?, |text, (hole, value)| text.replace(hole, value)),
        )
    }

    fn in_words(&self, ty: &Type) -> String {
        match ty {
            Type::Grid => format!("a grid, as one string of lines such as {}", self.literal(ty)),
            _ if ty.has(&|it| matches!(it, Type::Set(_) | Type::Map(_))) => a_type(ty),
            _ => format!("{}, such as {}", a_type(ty), self.literal(ty)),
        }
    }

    fn program(&self, signature: &Signature, leeway: &Leeway) -> String {
        let mut notes = Vec::new();
        if leeway.takes_functions && !signature.parameters.is_empty() {
            let calling = Calling::default_for(Kind::Program, signature);
            let input = signature.parameters.iter().map(|it| sample(&it.ty)).collect_vec();
            let Feed { stdin, .. } = Feed::new(&calling, &calling.arguments(signature, &input));
            notes.push(format!("Stdin has {}, as in:", self.names(signature).join(" and then ")));
            notes.extend(String::from_utf8_lossy(&stdin).lines().map(|line| format!("    {line}")));
        }
        notes.push(match leeway.takes_functions {
            true => format!("Print {}.", a_type(&signature.answer)),
            false if leeway.convention.wants_source => "Print exactly this source.".to_owned(),
            false => "Any input is on stdin or the command line. Print the answer.".to_owned(),
        });
        let answer =
            if leeway.takes_functions { printed(&signature.answer) } else { "abc".to_owned() };
        (self.program.replace("{notes}", &self.notes(notes)))
            .replace("{quoted}", &quoted(&answer))
            .replace("{bare}", &answer)
    }
}

fn a_type(ty: &Type) -> String {
    format!("{} {ty}", if ty.to_string().starts_with('i') { "an" } else { "a" })
}

impl Language {
    /// A function where the language and the challenge take one, and else a program.
    pub fn starter(&self, signature: &Signature, leeway: &Leeway) -> Result<String> {
        let missing = || format!("{} has no {STARTER_FILE} in its folder", title(&self.name));
        let file: StarterFile =
            toml::from_slice(self.files().get(STARTER_FILE).with_context(missing)?)
                .with_context(|| format!("languages/{}/{STARTER_FILE}", self.name))?;
        let function = (leeway.takes_functions && !signature.parameters.is_empty())
            .then(|| file.function(signature));
        Ok(function.flatten().unwrap_or_else(|| file.program(signature, leeway)))
    }
}
