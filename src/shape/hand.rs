//! An input as the arguments that a calling hands over.

use std::borrow::Cow;

use super::{Call, Calling, Grid, Ints, Maps, Ragged, Sets, Strings};
use crate::value::{Codes, Signature, Type, Value};

/// What one of a function's parameters is given.
#[derive(Clone, Debug, PartialEq)]
pub enum Slot {
    Input(Type),
    /// A number, a character or a boolean that it changes into the answer.
    Changed(Type),
    /// The length of the list before it, which has items of this type.
    Length(Type),
    /// Room for the answer.
    Answer(Type),
    Unused,
}

impl Calling {
    /// What each of a function's parameters is given, in order.
    pub fn slots(&self, signature: &Signature) -> Vec<Slot> {
        let (own, types) = (self.function(), self.argument_types(signature));
        if own.call == Call::List {
            return vec![Slot::Input(Type::Tuple(types))];
        }
        let mut slots = Vec::new();
        for (ty, &index) in types.into_iter().zip(&self.order) {
            let length = ty.item().filter(|_| own.extras.lengths).cloned().map(Slot::Length);
            let is_changed = own.mutated == Some(index) && ty.is_scalar() && ty != Type::String;
            slots.push(if is_changed { Slot::Changed(ty) } else { Slot::Input(ty) });
            slots.extend(length);
        }
        slots.extend(own.extras.answer.then(|| Slot::Answer(self.given_type(signature))));
        slots.extend(own.extras.unused.then_some(Slot::Unused));
        slots
    }

    /// The arguments in their order, each in the form that this calling asks for. No grid is left.
    pub fn arguments<'a>(&self, signature: &Signature, input: &'a [Value]) -> Vec<Cow<'a, Value>> {
        let has_forms = |ty: &Type| {
            matches!(ty, Type::Grid | Type::Set(_) | Type::Map(_))
                || ty.is_textual() && self.function().strings != Strings::Text
        };
        let argument = |&index: &usize| match (&signature.parameters[index].ty, &input[index]) {
            (ty, value) if self.function().ragged == Ragged::Text && ty.holds_ragged() => {
                Cow::Owned(Value::String(value.to_json_line()))
            }
            (ty, value) if ty.has(&has_forms) => Cow::Owned(self.formed(value)),
            (_, value) => Cow::Borrowed(value),
        };
        self.order.iter().map(argument).collect()
    }

    /// Whether an integer is given as a BigInt, in a language that has two kinds.
    pub fn is_big(&self, integer: &Value) -> bool {
        match self.function().ints {
            Ints::Declared => matches!(integer, Value::BigInt(_)),
            ints => ints == Ints::BigInt,
        }
    }

    /// The types of those [`Self::arguments`] that a function is called with.
    pub fn argument_types(&self, signature: &Signature) -> Vec<Type> {
        let formed = |&index: &usize| match &signature.parameters[index].ty {
            ty if self.function().ragged == Ragged::Text && ty.holds_ragged() => Type::String,
            ty => self.formed_type(ty),
        };
        self.order.iter().filter(|_| self.function().stdin.is_none()).map(formed).collect()
    }

    /// The type of the value that a function gives.
    pub fn given_type(&self, signature: &Signature) -> Type {
        let has_codes = self.function().strings == Strings::Codes;
        let codes = Calling::default().with_function(|it| it.strings = Strings::Codes);
        let term = match &signature.answer {
            ty if has_codes && ty.is_textual() => codes.formed_type(ty),
            ty => ty.clone(),
        };
        self.answer_type(&term)
    }

    fn formed_type(&self, ty: &Type) -> Type {
        let has_codes = self.function().strings == Strings::Codes && !self.function().text_input;
        let inner = |inner: &Type| Box::new(self.formed_type(inner));
        match ty {
            Type::String if self.function().strings == Strings::Chars => Type::list(Type::Char),
            Type::String if has_codes => Type::list(Type::Int),
            Type::Char if has_codes => Type::Int,
            Type::Grid => match self.grid {
                Grid::String | Grid::Lines => Type::String,
                Grid::Rows => Type::list(Type::String),
                Grid::Matrix => Type::list(Type::list(Type::Char)),
            },
            Type::Set(item) if self.function().sets == Sets::Native => Type::Set(inner(item)),
            Type::Map(entry) if self.maps != Maps::Pairs => Type::Map(inner(entry)),
            Type::List(item) | Type::Set(item) | Type::Map(item) => Type::List(inner(item)),
            Type::Maybe(present) => Type::Maybe(inner(present)),
            Type::Ragged(leaf) => Type::Ragged(inner(leaf)),
            Type::Tuple(items) => {
                Type::Tuple(items.iter().map(|it| self.formed_type(it)).collect())
            }
            _ => ty.clone(),
        }
    }

    fn formed(&self, value: &Value) -> Value {
        let as_list = || Value::List(value.items().iter().map(|item| self.formed(item)).collect());
        let has_codes = self.function().strings == Strings::Codes && !self.function().text_input;
        let code = |c: char| Value::Int(u32::from(c).into());
        match value {
            Value::String(text) if self.function().strings == Strings::Chars => characters(text),
            Value::String(text) if has_codes => match self.function().codes {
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
            Value::Set(_) if self.function().sets == Sets::List => as_list(),
            Value::Map(_) if self.maps == Maps::Pairs => as_list(),
            _ => value.map_items(|item| self.formed(item)),
        }
    }
}

fn characters(text: &str) -> Value {
    Value::List(text.chars().map(Value::Char).collect())
}
