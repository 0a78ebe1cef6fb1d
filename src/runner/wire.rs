//! The lines that pass between the judge and a harness.
//!
//! A line is a verb and then values, as tokens with spaces between them. It needs no JSON library,
//! which an entry could patch, and it loses nothing: not a big integer, not NaN.
//!
//! | token | value |
//! |---|---|
//! | `i12`, `b12`, `f1.5` | an integer; one that JavaScript takes as a BigInt; a float |
//! | `T`, `F` | true, false |
//! | `s6869` | a string, as its UTF-8 bytes in hexadecimal |
//! | `[` or `(`, items, `]` | a list or a tuple |
//! | `x6e696c` | something else, described in a string |
//!
//! | request | reply |
//! |---|---|
//! | `load ROOM` | `functions [ NAME TEXT ]…`, or `syntax MESSAGE` |
//! | `pick INDEX` | `arity LEAST MOST FIRST`, where `FIRST` is how many a curried call passes first |
//! | `call ARGUMENT…`, `curry ARGUMENT…` | `value VALUE`, `misfit MESSAGE`, or `large` past `ROOM` bytes |
//! | `run STDIN ARGUMENT…`, to a warm parent | `exit STATUS`, or `cold` to ask for a fresh process |
//!
//! Any request may be answered with `error MESSAGE`. An entry can forge a reply, but all that it
//! gains is to give an answer.

use std::fmt::Write;

use crate::shape::{Call, Calling, Feed, Ints, Tuples, with_grids};
use crate::value::{Loose, MAX_DEPTH, MAX_INT, Value};

/// The request that calls a function on `input`, or why this calling cannot pass that input.
pub fn call(calling: &Calling, input: &[Value]) -> Result<String, String> {
    let mut arguments: Vec<Value> =
        calling.order.iter().map(|&index| with_grids(&input[index], calling.grid)).collect();
    if calling.call == Call::List {
        arguments = vec![Value::List(arguments)];
    }
    let mut line = String::from(if calling.call == Call::Curried { "curry" } else { "call" });
    arguments.iter().try_for_each(|argument| write(argument, calling, &mut line))?;
    Ok(line + "\n")
}

/// The request that has a warm parent run a program.
pub fn run(feed: &Feed) -> String {
    let texts = [&feed.stdin[..]].into_iter().chain(feed.args.iter().map(String::as_bytes));
    format!("run{}\n", texts.map(|text| format!(" s{}", hex::encode(text))).collect::<String>())
}

fn write(value: &Value, calling: &Calling, line: &mut String) -> Result<(), String> {
    let _ = match value {
        Value::Int(n) if calling.ints == Ints::BigInt => write!(line, " b{n}"),
        Value::Int(n) => write!(line, " i{n}"),
        Value::BigInt(n) if calling.ints != Ints::Number => write!(line, " b{n}"),
        Value::BigInt(n) if *n.magnitude() <= MAX_INT.unsigned_abs().into() => {
            write!(line, " i{n}")
        }
        Value::BigInt(n) => return Err(format!("{n} does not fit a Number")),
        Value::Float(x) => write!(line, " f{x:?}"),
        Value::Bool(truth) => write!(line, " {}", if *truth { 'T' } else { 'F' }),
        Value::String(text) => write!(line, " s{}", hex::encode(text)),
        Value::Text(bytes) => write!(line, " s{}", hex::encode(bytes)),
        Value::Grid(_) => return write(&with_grids(value, calling.grid), calling, line),
        Value::List(items) | Value::Tuple(items) => {
            let tuple = matches!(value, Value::Tuple(_)) && calling.tuples == Tuples::Tuples;
            line.push_str(if tuple { " (" } else { " [" });
            items.iter().try_for_each(|item| write(item, calling, line))?;
            write!(line, " ]")
        }
    };
    Ok(())
}

/// A reply's verb and values, or nothing if it is garbled.
pub fn read(line: &[u8]) -> Option<(&str, Vec<Loose>)> {
    let mut tokens = str::from_utf8(line).ok()?.split_ascii_whitespace();
    let verb = tokens.next()?;
    let (mut open, mut items) = (Vec::new(), Vec::new());
    for token in tokens {
        let (tag, rest) = token.split_at_checked(1)?;
        let item = match tag {
            "[" if open.len() <= MAX_DEPTH => {
                open.push(std::mem::take(&mut items));
                continue;
            }
            "]" => Loose::List(std::mem::replace(&mut items, open.pop()?)),
            "i" => Loose::Word(rest.to_owned()),
            "f" => Loose::Float(rest.parse().ok()?),
            "T" | "F" => Loose::Bool(tag == "T"),
            "s" => String::from_utf8(hex::decode(rest).ok()?).map_or_else(
                |_| Loose::Other("a string that is not valid UTF-8".to_owned()),
                Loose::String,
            ),
            "x" => Loose::Other(crate::value::text::from_bytes(&hex::decode(rest).ok()?)),
            _ => return None,
        };
        items.push(item);
    }
    open.is_empty().then_some((verb, items))
}
