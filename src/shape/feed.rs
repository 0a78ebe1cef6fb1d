//! An input as the text that a program is given.

use itertools::Itertools;

use super::{Calling, Channel, Format, Grid, Newline};
use crate::value::Value;

/// The kernel's limit on one argument.
const MAX_ARGUMENT: usize = (128 << 10) - 1;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Feed {
    pub stdin: Vec<u8>,
    pub args: Vec<String>,
}

impl Feed {
    pub fn new(calling: &Calling, input: &[Value]) -> Self {
        if let [Value::Text(stdin), Value::List(args)] = input {
            return Feed { stdin: stdin.clone(), args: args.iter().map(plain).collect() };
        }
        let values = calling
            .order
            .iter()
            .map(|&index| with_grids(&input[index], calling.grid))
            .collect_vec();
        let items = || {
            values.iter().flat_map(|value| {
                if let Value::List(items) = value { items } else { std::slice::from_ref(value) }
            })
        };
        let texts: Vec<String> = match (calling.format, calling.channel) {
            (Format::Json, _) => values.iter().map(plain).collect(),
            (Format::Numbers, Channel::Stdin) => values.iter().map(numbers).collect(),
            (Format::Numbers | Format::Line, _) => values.iter().flat_map(words).collect(),
            (Format::Row, _) => items().flat_map(words).collect(),
            (Format::Column, _) => items().map(|item| words(item).join(" ")).collect(),
        };
        let mut stdin = match (calling.channel, calling.format) {
            (Channel::Argv, _) => return Feed { stdin: Vec::new(), args: texts },
            (_, Format::Line | Format::Row) => texts.join(" ") + "\n",
            _ => texts.into_iter().map(|text| text + "\n").collect(),
        };
        if calling.newline == Newline::None {
            stdin.pop();
        }
        Feed { stdin: stdin.into_bytes(), args: Vec::new() }
    }

    /// Whether the arguments are more than the system puts on a command line.
    pub fn is_too_long(&self) -> bool {
        let total: usize = self.args.iter().map(|arg| arg.len() + 9).sum();
        total >= 1 << 20 || self.args.iter().any(|arg| arg.len() > MAX_ARGUMENT)
    }
}

/// `value` with each grid in it turned into the strings or lists that `form` asks for.
pub fn with_grids(value: &Value, form: Grid) -> Value {
    let inner = |items: &[Value]| items.iter().map(|item| with_grids(item, form)).collect();
    let characters =
        |row: &String| Value::List(row.chars().map(|c| Value::String(c.into())).collect());
    match (value, form) {
        (Value::Grid(rows), Grid::String) => Value::String(rows.join("\n")),
        (Value::Grid(rows), Grid::Rows) => {
            Value::List(rows.iter().cloned().map(Value::String).collect())
        }
        (Value::Grid(rows), Grid::Matrix) => Value::List(rows.iter().map(characters).collect()),
        (Value::List(items), _) => Value::List(inner(items)),
        (Value::Tuple(items), _) => Value::Tuple(inner(items)),
        _ => value.clone(),
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        _ => value.to_json_line(),
    }
}

fn words(value: &Value) -> Vec<String> {
    let length = matches!(value, Value::List(_)).then(|| value.items().len().to_string());
    match value {
        Value::List(items) | Value::Tuple(items) => {
            length.into_iter().chain(items.iter().flat_map(words)).collect()
        }
        Value::Bool(truth) => vec![u8::from(*truth).to_string()],
        _ => vec![plain(value)],
    }
}

/// The words in lines: a list's length on its own, then its numbers on one line or its other
/// items on one each.
fn numbers(value: &Value) -> String {
    let is_number =
        |item: &Value| !matches!(item, Value::List(_) | Value::Tuple(_) | Value::String(_));
    match value {
        Value::List(items) if items.is_empty() => "0".to_owned(),
        Value::List(items) if items.iter().all(is_number) => {
            format!("{}\n{}", items.len(), items.iter().flat_map(words).format(" "))
        }
        Value::List(items) => {
            format!("{}\n{}", items.len(), items.iter().map(numbers).format("\n"))
        }
        Value::Tuple(items) if items.iter().any(|item| matches!(item, Value::List(_))) => {
            items.iter().map(numbers).join("\n")
        }
        _ => words(value).join(" "),
    }
}
