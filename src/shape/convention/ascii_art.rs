//! `ascii-art`: a picture is its lines, less the blanks at their ends and any empty ones at its end.

use std::borrow::Cow;

use itertools::Itertools;

use super::{Convention, NONE};
use crate::shape::{Reading, Said, Source};
use crate::value::{Form, Loose, Type, Value, read_printed};

pub const CONVENTION: Convention = Convention {
    name: "ascii-art",
    freedom: "give a string, a list of lines or a matrix, with any blanks at line ends and any final newlines",
    needs: "a signature that ends in `-> grid` or `-> string`",
    suits: |signature| matches!(signature.answer, Type::Grid | Type::String),
    starter: Some("(n: int) -> grid"),
    readings,
    read: |said, reading, ty| Some(read(said, reading, ty)),
    compared: |picture| Cow::Owned(trimmed(picture)),
    ..NONE
};

/// A picture is printed as itself, or else as a literal. It is never guessed which, since `[]` is both.
fn readings(usual: Vec<Reading>) -> Vec<Reading> {
    let plain = usual.into_iter().filter(|reading| reading.form == Form::Plain).collect_vec();
    let quoted =
        plain.iter().filter(|it| it.is_printed()).map(|&it| Reading { form: Form::Quoted, ..it });
    [plain.clone(), quoted.collect()].concat()
}

fn read(said: &Said, reading: Reading, ty: &Type) -> Result<Value, String> {
    let text = match (reading.source, said.returned) {
        (Source::Returned, Some(loose)) => text_of(loose, said)?,
        _ => match read_printed(said.stdout, &Type::String, said.dialect, Form::Plain)?.0.plain() {
            text if reading.form == Form::Quoted => text_of(&Loose::of_literal(&text)?, said)?,
            text => text,
        },
    };
    Ok(trimmed(&if *ty == Type::Grid { Value::Grid(vec![text]) } else { Value::String(text) }))
}

/// A list is of rows, unless it is of characters and has a newline among them.
fn text_of(picture: &Loose, said: &Said) -> Result<String, String> {
    let text = |loose: &Loose| loose.fit(&Type::String, said.dialect).map(|text| text.plain());
    match (picture, text(picture)) {
        (Loose::String(text), _) => Ok(text.clone()),
        (_, Ok(text)) if text.contains('\n') => Ok(text),
        (Loose::List(rows), whole) => {
            let rows: Result<Vec<String>, _> = rows.iter().map(text).try_collect();
            let joined = |rows: Vec<String>| {
                rows.iter().map(|row| row.strip_suffix('\n').unwrap_or(row)).join("\n")
            };
            rows.map(joined).or_else(|problem| whole.map_err(|_| problem))
        }
        _ => Err(format!("expected a string or a list of lines, found {picture}")),
    }
}

fn trimmed(picture: &Value) -> Value {
    let text = if let Value::Grid(rows) = picture { rows.join("\n") } else { picture.plain() };
    let blank = [' ', '\t', '\r', '\n'];
    let mut lines = text.trim_end_matches(blank).lines().map(|line| line.trim_end_matches(blank));
    match picture {
        Value::Grid(_) => Value::Grid(lines.map_into().collect()),
        _ => Value::String(lines.join("\n")),
    }
}
