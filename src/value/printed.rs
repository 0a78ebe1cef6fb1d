//! Reads a printed or typed value by its type.
//!
//! Brackets, where present, must match the type's nesting. Where they are absent, lines stand in
//! for them.

use itertools::Itertools;

use super::text::{clip, lines};
use super::{Dialect, Loose, Type, Value, literal};

/// Settles what the text alone cannot. An entry has to keep to one form in every case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Form {
    /// A lone `[…]` is the whole list, and a string is printed as itself.
    #[default]
    Plain,
    /// The outer brackets are left out, so a lone `[…]` is the only item.
    Items,
    /// A string is printed in quotes.
    Quoted,
    /// Strings have blanks between them, or commas, and not newlines.
    Words,
    Commas,
    /// A string has one blank after it, as when each of its words is printed with one.
    Blank,
    /// A list that is returned as text is a bare number if it has one item.
    Number,
}

impl Form {
    /// The form in which a person types a value of type `ty`. A text is bare unless it may be none.
    pub fn typed(ty: &Type) -> Form {
        let is_bare = ty.is_textual() && ty == ty.present();
        let has_quotes = Form::all_for(ty).contains(&Form::Quoted);
        if has_quotes && !is_bare { Form::Quoted } else { Form::Plain }
    }

    /// The forms that can differ for an answer of type `ty`.
    pub fn all_for(ty: &Type) -> &'static [Form] {
        match ty.present().item() {
            _ if ty.is_textual() => &[Form::Plain, Form::Quoted, Form::Blank],
            Some(Type::Char) => &[Form::Plain, Form::Quoted],
            Some(Type::String) => &[Form::Plain, Form::Words, Form::Commas],
            Some(item) if !item.is_scalar() => &[Form::Plain, Form::Items],
            Some(Type::Int | Type::BigInt | Type::Float) => &[Form::Plain, Form::Number],
            _ => &[Form::Plain],
        }
    }
}

/// Reads what an entry printed or a person typed. Also tells whether a number in it may have been rounded.
pub fn read_printed(
    output: &[u8],
    ty: &Type,
    dialect: Dialect,
    form: Form,
) -> Result<(Value, bool), String> {
    if *ty == Type::Text {
        return Ok((Value::Text(output.to_vec()), false));
    }
    let text = str::from_utf8(output)
        .map_err(|_| format!("expected {ty}, found output that is not valid UTF-8"))?;
    let loose = structure(text, ty, dialect, form)
        .map_err(|problem| format!("expected {ty}, but {problem}"))?;
    Ok((loose.fit(ty, dialect)?, loose.is_rounded_for(ty)))
}

fn structure(text: &str, ty: &Type, dialect: Dialect, form: Form) -> Result<Loose, String> {
    // A text that is printed as itself may well be the word for none.
    if let Type::Maybe(inner) = ty {
        let word = Loose::Word(text.trim_ascii().to_owned());
        let is_none = word.is_none(dialect) && (!ty.is_textual() || form == Form::Quoted);
        return if is_none { Ok(word) } else { structure(text, inner, dialect, form) };
    }
    if (ty.is_textual() || ty.item() == Some(&Type::Char)) && form != Form::Quoted {
        let text = text.strip_suffix('\n').unwrap_or(text);
        return match form == Form::Blank && !text.is_empty() {
            true => text.strip_suffix(' ').map(string).ok_or("no blank follows it".to_owned()),
            false => Ok(string(text)),
        };
    }
    if form == Form::Words {
        return Ok(Loose::List(text.split_ascii_whitespace().map(string).collect()));
    }
    if form == Form::Commas {
        let items = text.trim_end_matches('\n').split_terminator(',');
        return Ok(Loose::List(
            items.map(|item| string(item.strip_prefix(' ').unwrap_or(item))).collect(),
        ));
    }
    if ty.is_scalar() || matches!(ty, Type::Ragged(_)) {
        return Loose::of_literal(text);
    }
    let items = literal::parse(text);
    if let Ok([whole @ (Loose::List(_) | Loose::Set(_) | Loose::Map(_))]) = items.as_deref()
        && form != Form::Items
    {
        // A lone `(2, 3)` may be one item of a list, and a line of text may look like anything.
        let ambiguous = text.trim_ascii_start().starts_with('(') || is_lines_of_text(ty);
        if !ambiguous || whole.fit(ty, dialect).is_ok() {
            return Ok(whole.clone());
        }
    }
    without_brackets(text, items, ty, dialect)
}

fn is_lines_of_text(ty: &Type) -> bool {
    let starts_with_text = matches!(ty, Type::Tuple(types) if types[0].is_textual());
    starts_with_text || *ty == Type::Grid || matches!(ty.item(), Some(Type::String | Type::Grid))
}

fn without_brackets(
    text: &str,
    items: Result<Vec<Loose>, String>,
    ty: &Type,
    dialect: Dialect,
) -> Result<Loose, String> {
    let line = |line: &str, ty: &Type| structure(line, ty, dialect, Form::Plain);
    let is_bracketed =
        |item: &Loose| matches!(item, Loose::List(_) | Loose::Set(_) | Loose::Map(_));
    let all_lists = |items: &[Loose]| items.iter().all(is_bracketed);
    match ty {
        Type::List(item) | Type::Set(item) | Type::Map(item) => match (&**item, items) {
            (Type::String, _) => Ok(Loose::List(lines(text).map(string).collect())),
            (Type::Char, Ok(items)) => Ok(row(&items, &vec![Type::Char; items.len()])),
            (item, items) if item.is_scalar() || matches!(item, Type::Ragged(_)) => {
                items.map(Loose::List)
            }
            (_, Ok(items)) if !items.is_empty() && all_lists(&items) => Ok(Loose::List(items)),
            (Type::Grid, _) => Ok(Loose::List(text.split_terminator("\n\n").map(string).collect())),
            (Type::Tuple(types), items) if types.iter().all(Type::is_scalar) => {
                in_rows(text, &items?, types)
            }
            (item, _) => lines(text).map(|text| line(text, item)).try_collect().map(Loose::List),
        },
        Type::Tuple(types) => {
            if let Ok(items) = &items {
                let row = row(items, types);
                if row.fit(ty, dialect).is_ok() {
                    return Ok(row);
                }
            }
            let mut rest = text.split('\n');
            let parts = types.iter().zip(&mut rest).map(|(ty, text)| line(text, ty));
            match (parts.try_collect(), rest.find(|line| !line.trim_ascii().is_empty())) {
                (Ok(parts), None) => Ok(Loose::List(parts)),
                (Ok(_), Some(extra)) => Err(format!("`{}` is left over", clip(extra, 40))),
                (Err(problem), _) => items.map(Loose::List).map_err(|_| problem),
            }
        }
        _ => Ok(string(text.trim_end_matches('\n'))),
    }
}

/// Groups bare words into tuples: one tuple to a line, or else all words on one line or one to a
/// line, where the tuple's length alone says where each ends.
fn in_rows(text: &str, items: &[Loose], types: &[Type]) -> Result<Loose, String> {
    let filled = lines(text).filter(|line| !line.trim_ascii().is_empty());
    let rows: Vec<Vec<Loose>> = filled.map(literal::parse).try_collect()?;
    Ok(Loose::List(if rows.len() == 1 || rows.len() == items.len() {
        items.chunks(types.len()).map(|items| row(items, types)).collect()
    } else {
        rows.iter().map(|items| row(items, types)).collect()
    }))
}

/// A tuple without brackets, whose strings need no quotes.
fn row(items: &[Loose], types: &[Type]) -> Loose {
    let item = |(index, item): (usize, &Loose)| match (item, types.get(index)) {
        (Loose::Word(word), Some(Type::String | Type::Char)) => string(word),
        _ => item.clone(),
    };
    Loose::List(items.iter().enumerate().map(item).collect())
}

fn string(text: &str) -> Loose {
    Loose::String(text.to_owned())
}
