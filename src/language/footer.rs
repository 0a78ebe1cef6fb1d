//! The code to put before and after a function, so that a site which only runs programs shows its
//! answers to the examples. `docs/languages.md` explains the keys of `[posts.footer]`.

use itertools::Itertools;
use serde::Deserialize;

use super::description::Engine;
use super::{Language, rust};
use crate::shape::{Call, Calling, Group, Maps, Shape, Tuples};
use crate::value::{Signature, Value};

/// Each has `{}` where its content goes.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FooterTemplates {
    /// Defines `show_case`, which prints an input and its answer.
    start: String,
    /// A call that gives what it throws, and what that needs to be defined.
    guarded: String,
    guard: String,
    /// Gives the name `{}` to what starts on the next line.
    bind: String,
    /// A method as a function, if the language can make one of that.
    method: Option<String>,
    /// Whether its outline gives a place as the index of a statement, and not in bytes.
    counts_statements: bool,
    /// What stands before each pair of parentheses in a call.
    call: String,
    /// The characters that need a backslash in a string, besides those of JSON.
    escaped: String,
    /// Where they differ from JSON: `none`, `true`, `false`, `bigint`, `tuple`, `set`, `map` and `object`.
    values: std::collections::BTreeMap<String, String>,
}

/// Where a source has its function.
pub enum FunctionPlace {
    Variable(String),
    Method(String),
    /// An expression at this place, as its language's outline counts. With none, it is the last statement.
    Expression(Option<usize>),
}

/// One example as a function is given it.
pub struct ExampleCall {
    /// The input as the cases have it, as a string literal.
    pub shown: String,
    pub arguments: Vec<Value>,
}

impl Language {
    /// The header and the footer, if there are any that call this function in this shape.
    pub fn footer(
        &self,
        (code, place): (&str, Option<FunctionPlace>),
        (shape, signature): (&Shape, &Signature),
        examples: &[ExampleCall],
    ) -> Option<[String; 2]> {
        let calling = &shape.calling;
        let own = calling.function();
        let is_plain = own.stdin.is_none() && own.extras == Default::default();
        if calling.is_endless() || calling.shell.word().is_some() || !is_plain {
            return None;
        } else if self.description().engine == Some(Engine::Rust) {
            return rust::footer::around(code, (shape, signature), examples);
        }
        let templates = self.description().posts.footer.as_ref()?;
        let is_free = |name: &&str| !code.split(|c: char| !c.is_alphanumeric()).contains(name);
        let free = ["f", "entry"].into_iter().find(is_free).unwrap_or("the_entry");
        let bind = templates.bind.replace("{}", free);
        let (header, mut footer, name) = match place? {
            FunctionPlace::Variable(name) => (String::new(), String::new(), name),
            FunctionPlace::Method(name) => {
                (String::new(), String::new(), templates.method.as_ref()?.replace("{}", &name))
            }
            FunctionPlace::Expression(at) => {
                let starts = self.description().squeeze.grammar?.statements(code);
                let in_bytes = |at: usize| {
                    if templates.counts_statements { starts.get(at).copied() } else { Some(at) }
                };
                match at.map_or(starts.last().copied(), in_bytes)? {
                    0 => (bind, String::new(), free.to_owned()),
                    // Nothing can be put into the middle of the code.
                    at => {
                        (String::new(), format!("{bind}\n{}\n", code.get(at..)?), free.to_owned())
                    }
                }
            }
        };
        footer += &templates.start;
        footer.extend(shape.reading.may_throw().then_some(&*templates.guard));
        let mutated =
            calling.function().mutated.and_then(|it| calling.order.iter().position(|&at| at == it));
        for ExampleCall { shown, arguments } in examples {
            let argument = |(at, value): (usize, &Value)| match calling.function().spread
                == Some(calling.order[at])
            {
                true => value.items().iter().map(|it| templates.literal(it, calling)).join(", "),
                false => templates.literal(value, calling),
            };
            let mut arguments = arguments.iter().enumerate().map(argument).collect_vec();
            if let Some(at) = mutated {
                footer += &format!(
                    "given = {};\n",
                    std::mem::replace(&mut arguments[at], "given".to_owned())
                );
            }
            let call = name.clone() + &templates.calls(&arguments, calling);
            let call = if shape.reading.may_throw() {
                templates.guarded.replace("{}", &call)
            } else {
                call
            };
            let shown = templates.string(shown);
            footer += &match mutated {
                Some(_) => format!("{call};\nshow_case({shown}, given);\n"),
                None if shape.reading.is_printed() => format!("{call};\n"),
                None => format!("show_case({shown}, {call});\n"),
            };
        }
        Some([header, footer])
    }
}

impl FooterTemplates {
    fn calls(&self, arguments: &[String], calling: &Calling) -> String {
        let parenthesised = |list: String| format!("{}({list})", self.call);
        if calling.function().call == Call::List {
            return parenthesised(format!("[{}]", arguments.join(", ")));
        }
        let (mut rest, none) = (arguments.iter(), self.literal(&Value::None, calling));
        let group = |it: Group| {
            rest.by_ref()
                .take(it.size)
                .chain(it.spare.then_some(&none))
                .filter(|it| !it.is_empty())
                .join(", ")
        };
        calling.groups().into_iter().map(group).map(parenthesised).collect()
    }

    fn string(&self, literal: &str) -> String {
        self.escaped.chars().fold(literal.to_owned(), |text, c| text.replace(c, &format!("\\{c}")))
    }

    fn literal(&self, value: &Value, calling: &Calling) -> String {
        let items = || value.items().iter().map(|it| self.literal(it, calling)).join(", ");
        let (kind, usual, content) = match value {
            Value::None => ("none", "null", String::new()),
            Value::Bool(true) => ("true", "true", String::new()),
            Value::Bool(false) => ("false", "false", String::new()),
            Value::Int(_) | Value::BigInt(_) => {
                (if calling.is_big(value) { "bigint" } else { "" }, "{}", value.to_string())
            }
            Value::Text(bytes) => ("", "[{}]", bytes.iter().join(", ")),
            Value::Tuple(_) if calling.function().tuples == Tuples::Tuples => {
                ("tuple", "[{}]", items())
            }
            Value::Set(_) => ("set", "[{}]", items()),
            Value::Map(_) => {
                (if calling.maps == Maps::Object { "object" } else { "map" }, "[{}]", items())
            }
            Value::List(_) | Value::Tuple(_) => ("", "[{}]", items()),
            _ => ("", "{}", self.string(&value.to_string())),
        };
        self.values.get(kind).map_or(usual, String::as_str).replacen("{}", &content, 1)
    }
}
