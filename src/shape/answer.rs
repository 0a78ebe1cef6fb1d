//! What an entry said in one call, read as an answer.

use itertools::{Itertools, iproduct};

use super::{Absence, Calling, Kind, Reading, Source, Strings};
use crate::value::text::{clip, from_bytes};
use crate::value::{Dialect, Form, Loose, Type, Value, read_printed};

/// Stands for a value that an entry has given a meaning of its own.
pub type Mark = blake3::Hash;

pub struct Said<'a> {
    pub returned: Option<&'a Loose>,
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
            let text = self.stdout.trim_ascii_end();
            let start = clip(&from_bytes(&text[..text.len().min(200)]), 40);
            let words = if text.is_empty() { "no output".to_owned() } else { format!("`{start}`") };
            return Some((blake3::hash(text), words));
        }
        // Numbers that are equal are one value.
        let spelled = match self.returned? {
            Loose::Int(n) => n.to_string(),
            Loose::Float(x) => (x + 0.0).to_string(),
            other => format!("{other:?}"),
        };
        Some((blake3::hash(spelled.as_bytes()), self.returned?.to_string()))
    }
}

impl Calling {
    /// Every way to collect an answer of type `ty`, the default first.
    pub(super) fn readings(&self, ty: &Type) -> Vec<Reading> {
        let (is_function, present) = (self.kind == Kind::Function, ty.present());
        let has_parts = !present.inner().is_empty() && present.item() != Some(&Type::Char);
        let sources = [
            (is_function, Source::Returned),
            (self.mutated.is_none(), Source::Printed),
            (self.mutated.is_none() && is_function && has_parts, Source::Text),
        ];
        let sources = sources.into_iter().filter_map(|(applies, source)| applies.then_some(source));
        let nones = [Absence::Null, Absence::Throw, Absence::Value];
        let nones = nones.into_iter().take(if ty == present { 1 } else { 3 });
        iproduct!(nones, sources, Form::all_for(ty))
            .filter(|&(_, source, &form)| source != Source::Returned || form == Form::Plain)
            .map(|(none, source, &form)| Reading { source, form, none, ..Reading::default() })
            .collect()
    }
}

impl Reading {
    pub fn is_printed(self) -> bool {
        self.source == Source::Printed
    }

    /// What each mark stands for.
    fn meanings(self) -> &'static [Value] {
        if self.none == Absence::Value { &[Value::None] } else { &[] }
    }

    /// The marks that have yet to be seen, each with its meaning.
    pub fn unmarked(self) -> impl Iterator<Item = (usize, &'static Value)> {
        self.meanings().iter().enumerate().filter(move |&(at, _)| self.marks[at].is_none())
    }

    /// The marks that have been seen, each with its meaning in a word.
    pub fn marked(self) -> impl Iterator<Item = (Mark, &'static str)> {
        let word = |meaning: &Value| match meaning {
            Value::Bool(true) => "yes",
            Value::Bool(false) => "no",
            _ => "none",
        };
        self.marks
            .into_iter()
            .zip(self.meanings())
            .filter_map(move |(it, meaning)| Some((it?, word(meaning))))
    }

    /// Whether a throw, with what was `said` before it, is an answer.
    pub fn takes_throw(self, said: &Said) -> bool {
        said.threw && self.none == Absence::Throw && (!self.is_printed() || said.is_blank())
    }

    /// The answer, and whether a number in it may have been rounded.
    pub(super) fn read(
        self,
        said: &Said,
        calling: &Calling,
        ty: &Type,
    ) -> Result<(Value, bool), String> {
        let mark = self.marked().next().and_then(|_| said.mark(self)).map(|(mark, _)| mark);
        if let Some((at, _)) = self.marks.iter().find_position(|&&it| it.is_some() && it == mark) {
            return Ok((self.meanings()[at].clone(), false));
        }
        if self.takes_throw(said) {
            return Ok((Value::None, false));
        }
        let ty = if self.none == Absence::Null { ty } else { ty.present() };
        let codes = (calling.strings == Strings::Codes).then_some(calling.codes);
        let dialect = Dialect { codes, ..said.dialect };
        match (self.source, said.returned) {
            (Source::Text, Some(Loose::String(text))) => {
                read_printed(text.as_bytes(), ty, dialect, self.form)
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
