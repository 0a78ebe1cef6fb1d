//! What an entry said in one call, read as an answer.

use std::num::NonZeroU64;

use bstr::ByteSlice;
use itertools::iproduct;

use super::{Absence, Calling, Classes, Kind, Leeway, Reading, Source, Truth};
use crate::value::text::{clip, from_bytes};
use crate::value::{Dialect, Form, Loose, Type, Value, read_printed};

/// Stands for a value that an entry has given a meaning of its own.
pub type Mark = NonZeroU64;

fn mark_of(spelled: &[u8]) -> Mark {
    let start = blake3::hash(spelled).as_bytes().first_chunk().copied().unwrap_or_default();
    Mark::new(u64::from_le_bytes(start)).unwrap_or(Mark::MAX)
}

#[derive(Clone, Copy)]
pub struct Said<'a> {
    pub returned: Option<&'a Loose>,
    /// What the language's `if` makes of that, if it was asked and it takes such a value.
    pub truthy: Option<bool>,
    /// The falsy values, as the language prints them.
    pub falsy: &'a [String],
    pub stdout: &'a [u8],
    /// A function threw, or a program did not exit with status 0.
    pub threw: bool,
    pub dialect: Dialect,
}

impl Said<'_> {
    pub fn is_blank(&self) -> bool {
        self.stdout.trim_ascii().is_empty()
    }

    /// The mark of the value that `reading` looks at, and that value in words.
    pub fn mark(&self, reading: Reading) -> Option<(Mark, String)> {
        if reading.is_printed() {
            let text = self.stdout.trim_end_with(|c| c == '\n' || c == '\r');
            let start = clip(&from_bytes(&text[..text.len().min(200)]), 40);
            let words = if text.is_empty() { "no output".to_owned() } else { format!("`{start}`") };
            return Some((mark_of(text), words));
        }
        // Numbers that are equal are one value.
        let spelled = match self.returned? {
            Loose::Int(n) => n.to_string(),
            Loose::Float(x) => (x + 0.0).to_string(),
            Loose::Word(digits) => digits.clone(),
            other => format!("{other:?}"),
        };
        Some((mark_of(spelled.as_bytes()), self.returned?.to_string()))
    }

    /// What is wrong with a value that is none of the entry's marks.
    pub(super) fn unlike_before(&self, reading: Reading) -> String {
        let value = self.mark(reading).map(|(_, words)| words).unwrap_or_default();
        format!("it gave {value}, which is not the value that it gave for this answer before")
    }
}

impl Calling {
    /// Every way to collect an answer of type `ty`, the default first.
    pub(super) fn readings(&self, ty: &Type) -> Vec<Reading> {
        let (is_function, present) = (self.kind() == Kind::Function, ty.present());
        let has_parts = !present.inner().is_empty() && present.item() != Some(&Type::Char);
        let sources = [
            (is_function, Source::Returned),
            (!self.function().leaves_answer(), Source::Printed),
            (!self.function().leaves_answer() && is_function && has_parts, Source::Text),
        ];
        let sources = sources.into_iter().filter_map(|(applies, source)| applies.then_some(source));
        let nones = [Absence::Null, Absence::Throw, Absence::Value];
        let nones = nones.into_iter().take(if ty == present { 1 } else { 3 });
        iproduct!(nones, sources, Form::all_for(ty))
            .filter(|&(_, source, &form)| match form {
                Form::Plain => true,
                Form::Number => source == Source::Text,
                _ => source != Source::Returned,
            })
            .map(|(none, source, &form)| Reading { source, form, none, ..Reading::default() })
            .collect()
    }
}

impl Reading {
    pub fn is_printed(self) -> bool {
        self.source == Source::Printed
    }

    /// What each mark stands for.
    fn meanings(self, leeway: &Leeway) -> &[Value] {
        match (self.truth, self.none) {
            _ if self.classes == Classes::Values => &leeway.classes,
            (Truth::Values, _) => &[Value::Bool(true), Value::Bool(false)],
            (_, Absence::Value) => &[Value::None],
            _ => &[],
        }
    }

    /// Whether the entry gives fixed values of its own choosing.
    pub fn has_marks(self) -> bool {
        self.truth == Truth::Values
            || self.none == Absence::Value
            || self.classes == Classes::Values
    }

    /// Whether a wrong entry is likely to pass a case under it by accident.
    pub fn is_far_fetched(self) -> bool {
        !matches!(self.truth, Truth::Bool | Truth::Truthy) || self.classes == Classes::Values
    }

    /// The marks that have yet to be seen, each with its meaning.
    pub fn unmarked(self, leeway: &Leeway) -> impl Iterator<Item = (usize, &Value)> {
        self.meanings(leeway).iter().enumerate().filter(move |&(at, _)| self.marks[at].is_none())
    }

    /// The marks that have been seen, each with its index and its meaning in a word.
    pub fn marked(self, leeway: &Leeway) -> impl Iterator<Item = (usize, Mark, String)> {
        let word = |meaning: &Value| match meaning {
            Value::Bool(true) => "yes".to_owned(),
            Value::Bool(false) => "no".to_owned(),
            Value::None => "none".to_owned(),
            class => clip(&class.to_string(), 40),
        };
        self.marks
            .into_iter()
            .zip(self.meanings(leeway))
            .enumerate()
            .filter_map(move |(at, (it, meaning))| Some((at, it?, word(meaning))))
    }

    pub fn may_throw(self) -> bool {
        self.none == Absence::Throw || self.truth.is_by_ending()
    }

    /// Whether a throw, with what was `said` before it, is an answer.
    pub fn takes_throw(self, said: &Said) -> bool {
        let is_none = self.none == Absence::Throw && (!self.is_printed() || said.is_blank());
        said.threw && (is_none || self.truth.is_by_ending())
    }

    /// What was `said`, if it is one of the marks.
    pub(super) fn meaning(self, said: &Said, leeway: &Leeway) -> Option<Value> {
        let (mark, _) = self.has_marks().then(|| said.mark(self))??;
        self.marks
            .iter()
            .position(|&it| it == Some(mark))
            .map(|at| self.meanings(leeway)[at].clone())
    }

    /// The answer by its type, and whether a number in it may have been rounded.
    pub(super) fn read(self, said: &Said, ty: &Type) -> Result<(Value, bool), String> {
        if self.takes_throw(said) {
            return Ok((Value::None, false));
        }
        let ty = if self.none == Absence::Null { ty } else { ty.present() };
        let dialect = said.dialect;
        match (self.source, said.returned) {
            (Source::Text, Some(Loose::String(text))) => {
                read_printed(text.as_bytes(), ty, dialect, self.form)
            }
            (Source::Text, Some(number @ (Loose::Int(_) | Loose::Float(_) | Loose::Word(_))))
                if self.form == Form::Number =>
            {
                let list = Loose::List(vec![number.clone()]);
                Ok((list.fit(ty, dialect)?, list.is_rounded_for(ty)))
            }
            (Source::Text, Some(other)) if !other.is_none(dialect) => {
                Err(format!("expected {ty} as text, found {other}"))
            }
            (Source::Returned | Source::Text, Some(loose)) => {
                Ok((loose.fit(ty, dialect)?, loose.is_rounded_for(ty)))
            }
            _ => read_printed(said.stdout, ty, dialect, self.form),
        }
    }
}
