//! An input as the arguments that a calling hands over.

use std::borrow::Cow;

use super::{Calling, Grid, Maps, Ragged, Sets};
use crate::value::{Signature, Type, Value};

impl Calling {
    /// The arguments in their order, each in the form that this calling asks for. No grid is left.
    pub fn arguments<'a>(&self, signature: &Signature, input: &'a [Value]) -> Vec<Cow<'a, Value>> {
        let has_forms = |ty: &Type| matches!(ty, Type::Grid | Type::Set(_) | Type::Map(_));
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
        match value {
            Value::Grid(rows) => match self.grid {
                Grid::String => Value::String(rows.join("\n")),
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
