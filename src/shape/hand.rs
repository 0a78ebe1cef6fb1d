//! An input as the arguments that a calling hands over.

use std::borrow::Cow;

use super::{Calling, Grid, Maps, Ragged, Sets, Strings};
use crate::value::{Codes, Signature, Type, Value};

impl Calling {
    /// The arguments in their order, each in the form that this calling asks for. No grid is left.
    pub fn arguments<'a>(&self, signature: &Signature, input: &'a [Value]) -> Vec<Cow<'a, Value>> {
        let has_forms = |ty: &Type| {
            matches!(ty, Type::Grid | Type::Set(_) | Type::Map(_))
                || ty.is_textual() && self.strings != Strings::Text
        };
        let argument = |&index: &usize| match (&signature.parameters[index].ty, &input[index]) {
            (ty, value) if self.ragged == Ragged::Text && ty.holds_ragged() => {
                Cow::Owned(Value::String(value.to_json_line()))
            }
            (ty, value) if ty.has(&has_forms) => Cow::Owned(self.formed(value)),
            (_, value) => Cow::Borrowed(value),
        };
        self.order.iter().map(argument).collect()
    }

    fn formed(&self, value: &Value) -> Value {
        let as_list = || Value::List(value.items().iter().map(|item| self.formed(item)).collect());
        let has_codes = self.strings == Strings::Codes && !self.text_input;
        let code = |c: char| Value::Int(u32::from(c).into());
        match value {
            Value::String(text) if self.strings == Strings::Chars => characters(text),
            Value::String(text) if has_codes => match self.codes {
                Codes::Points => Value::List(text.chars().map(code).collect()),
                Codes::Bytes => Value::Text(text.clone().into_bytes()),
            },
            Value::Char(c) if has_codes => code(*c),
            Value::Grid(rows) => match self.grid {
                Grid::String => Value::String(rows.join("\n")),
                Grid::Lines => Value::String(rows.iter().map(|row| format!("{row}\n")).collect()),
                Grid::Rows => Value::List(rows.iter().cloned().map(Value::String).collect()),
                Grid::Matrix => Value::List(rows.iter().map(|row| characters(row)).collect()),
            },
            Value::Set(_) if self.sets == Sets::List => as_list(),
            Value::Map(_) if self.maps == Maps::Pairs => as_list(),
            _ => value.map_items(|item| self.formed(item)),
        }
    }
}

fn characters(text: &str) -> Value {
    Value::List(text.chars().map(Value::Char).collect())
}
