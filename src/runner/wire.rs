//! The lines that pass between the judge and a harness, or a warm parent.
//!
//! `docs/harnesses.md` describes them. They need no JSON library, which an entry could patch, and
//! they lose nothing: not a big integer, not NaN. An entry can forge a reply, but all that it gains
//! is to give an answer.

use std::borrow::Cow;
use std::fmt::Write;

use crate::language::outline::Outline;
use crate::sandbox::{End, Outcome};
use crate::shape::{Arity, Call, Calling, Feed, Group, Ints, Maps, Tuples};
use crate::value::text::from_bytes;
use crate::value::{Loose, MAX_DEPTH, MAX_INT, Signature, Type, Value};

/// The most integers in one token, which a harness takes apart all at once.
const RUN: usize = 1024;

pub const GO: &str = "go\n";

#[derive(Debug, PartialEq)]
pub enum Reply {
    Ready,
    Syntax(String),
    Functions(Vec<Offered>),
    Value(Loose, Option<bool>),
    Unfit(String),
    Misfit(String),
    Function(Vec<Arity>),
    Ended(Vec<Arity>),
    Error(String, Vec<Arity>),
    Stopped,
    Exit(i32),
}

/// A function that the source has made.
#[derive(Debug, PartialEq)]
pub struct Offered {
    pub name: String,
    /// Its source, or the names that it uses.
    pub text: String,
    pub arity: Arity,
}

/// The request that has a harness compile the source.
pub fn parse(outline: &Outline) -> String {
    let mut line = String::from("parse");
    for definition in &outline.definitions {
        let at = definition.at.map_or(-1, |at| at as i64);
        let _ = write!(line, " [ s{} i{at} ]", hex::encode(&definition.name));
    }
    line + "\n"
}

/// What a call is asked for, besides its result.
#[derive(Clone, Copy, Default)]
pub struct Wishes<'a> {
    pub terms: Option<usize>,
    pub truth: bool,
    /// The type of the further argument that receives the answer, if there is one.
    pub room: Option<&'a Type>,
    /// For a harness that is told of the types and the styles.
    pub signature: Option<&'a Signature>,
}

/// The wishes and groups that call a function with `arguments`, or why this calling cannot pass those.
pub fn arguments(
    calling: &Calling,
    arguments: &[Cow<Value>],
    wishes: Wishes,
) -> Result<String, String> {
    let mut rest = calling.order.iter().zip(arguments);
    let (mut line, mut place, mut mutated) = (String::new(), 0, -1);
    let is_list = calling.function().call == Call::List;
    let groups = if is_list { vec![Group::of(arguments.len())] } else { calling.groups() };
    let (extras, count) = (calling.function().extras, groups.len());
    for (group, number) in groups.into_iter().zip(1..) {
        line.push_str(if is_list { " [ [" } else { " [" });
        for (&index, argument) in rest.by_ref().take(group.size) {
            match calling.function().spread == Some(index) {
                true => write_items(argument.items(), calling, &mut line)?,
                false => write(argument, calling, &mut line)?,
            }
            mutated = if calling.function().mutated == Some(index) { place } else { mutated };
            place += 1;
            if let (true, Value::List(items) | Value::Set(items) | Value::Map(items)) =
                (extras.lengths, &**argument)
            {
                write(&Value::Int(items.len() as i64), calling, &mut line)?;
                place += 1;
            }
        }
        if let Some(ty) = wishes.room.filter(|_| number == count) {
            write(&Value::blank(ty), calling, &mut line)?;
            mutated = place;
        }
        place += i32::from(group.spare);
        line.push_str(if is_list {
            " ] ]"
        } else if group.spare || extras.unused {
            " N ]"
        } else {
            " ]"
        });
    }
    let (terms, truth) =
        (wishes.terms.map_or(-1, |it| it as i64), if wishes.truth { 'T' } else { 'F' });
    let more = wishes.signature.map_or(String::new(), |signature| {
        let arguments: String = calling.argument_types(signature).iter().map(spelled).collect();
        let styles = calling
            .function()
            .styles
            .iter()
            .map(String::as_str)
            .chain(calling.function().spread.map(|_| "spread"));
        let styles: String = styles.map(|it| format!(" s{}", hex::encode(it))).collect();
        format!("{} [{arguments} ] [{styles} ]", spelled(&calling.given_type(signature)))
    });
    line.insert_str(0, &format!(" [ i{mutated} i{terms} {truth}{more} ]"));
    Ok(line)
}

/// A type as the list of its name and the types within it.
fn spelled(ty: &Type) -> String {
    let written = ty.to_string();
    let name = match ty {
        Type::Tuple(_) => "tuple",
        Type::Maybe(_) => "maybe",
        _ => written.split('<').next().unwrap_or_default(),
    };
    format!(" [ s{}{} ]", hex::encode(name), ty.inner().iter().map(spelled).collect::<String>())
}

/// The request that has a warm parent run a program.
pub fn run(feed: &Feed, shell: Option<&str>) -> String {
    format!("run{}{}\n", shell.map(|shell| format!("-{shell}")).unwrap_or_default(), texts(feed))
}

/// A program's stdin, and then its arguments.
pub fn texts(feed: &Feed) -> String {
    let texts = [&feed.stdin[..]].into_iter().chain(feed.args.iter().map(String::as_bytes));
    texts.map(|text| format!(" s{}", hex::encode(text))).collect()
}

fn write_items(items: &[Value], calling: &Calling, line: &mut String) -> Result<(), String> {
    if calling.function().ints == Ints::BigInt || items.iter().any(|item| item.int().is_none()) {
        return items.iter().try_for_each(|item| write(item, calling, line));
    }
    for (index, n) in items.iter().filter_map(Value::int).enumerate() {
        line.push_str(if index % RUN == 0 { " I" } else { "," });
        line.push_str(itoa::Buffer::new().format(n));
    }
    Ok(())
}

fn write(value: &Value, calling: &Calling, line: &mut String) -> Result<(), String> {
    let _ = match value {
        Value::Int(n) if calling.function().ints == Ints::BigInt => write!(line, " b{n}"),
        Value::Int(n) => write!(line, " i{n}"),
        Value::BigInt(n) if calling.function().ints != Ints::Number => write!(line, " b{n}"),
        Value::BigInt(n) if *n.magnitude() <= MAX_INT.unsigned_abs().into() => {
            write!(line, " i{n}")
        }
        Value::BigInt(n) => return Err(format!("{n} does not fit a Number")),
        Value::Float(x) => write!(line, " f{x:?}"),
        Value::Bool(truth) => write!(line, " {}", if *truth { 'T' } else { 'F' }),
        Value::String(text) => write!(line, " s{}", hex::encode(text)),
        Value::Text(bytes) => write!(line, " y{}", hex::encode(bytes)),
        Value::Char(c) => write!(line, " s{}", hex::encode(c.to_string())),
        Value::Grid(rows) => write!(line, " s{}", hex::encode(rows.join("\n"))),
        Value::None => write!(line, " N"),
        Value::List(items) | Value::Tuple(items) | Value::Set(items) | Value::Map(items) => {
            line.push_str(match value {
                Value::Tuple(_) if calling.function().tuples == Tuples::Tuples => " (",
                Value::Set(_) => " {",
                Value::Map(_) if calling.maps == Maps::Object => " O",
                Value::Map(_) => " <",
                _ => " [",
            });
            write_items(items, calling, line)?;
            write!(line, " ]")
        }
    };
    Ok(())
}

/// The reply that ended an exchange, or nothing if there was none or it is garbled.
pub fn read(outcome: &Outcome) -> Option<Reply> {
    read_line(&outcome.reply).filter(|_| outcome.end == End::Replied)
}

pub fn read_line(line: &[u8]) -> Option<Reply> {
    if line.ends_with(b" stopped") {
        return Some(Reply::Stopped);
    }
    let mut tokens = str::from_utf8(line).ok()?.split_ascii_whitespace();
    let (verb, mut values) = (tokens.next()?, values(tokens)?);
    let arities = |values: &[Loose]| values.iter().map(arity).collect::<Option<_>>();
    Some(match (verb, &values[..]) {
        ("value", [_]) => Reply::Value(values.pop()?, None),
        ("value", &[_, Loose::Bool(truthy)]) => Reply::Value(values.swap_remove(0), Some(truthy)),
        ("ready", []) => Reply::Ready,
        ("exit", [status]) => Reply::Exit(number(status)?),
        ("syntax", [message]) => Reply::Syntax(text(message)?),
        ("unfit", [message]) => Reply::Unfit(text(message)?),
        ("misfit", [message]) => Reply::Misfit(text(message)?),
        ("error", [message, stages @ ..]) => Reply::Error(text(message)?, arities(stages)?),
        ("function", stages) => Reply::Function(arities(stages)?),
        ("ended", stages) => Reply::Ended(arities(stages)?),
        ("functions", functions) => {
            Reply::Functions(functions.iter().map(offered).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

fn values<'a>(tokens: impl Iterator<Item = &'a str>) -> Option<Vec<Loose>> {
    let (mut open, mut items) = (Vec::new(), Vec::new());
    for token in tokens {
        let (tag, rest) = token.split_at_checked(1)?;
        let item = match tag {
            "[" | "{" | "<" if open.len() <= MAX_DEPTH + 1 => {
                open.push((tag, std::mem::take(&mut items)));
                continue;
            }
            "]" => {
                let (opener, outer) = open.pop()?;
                let inner = std::mem::replace(&mut items, outer);
                let is_pair = |entry: &Loose| entry.items().len() == 2;
                match opener {
                    "[" => Loose::List(inner),
                    "{" => Loose::Set(inner),
                    _ => inner.iter().all(is_pair).then_some(Loose::Map(inner))?,
                }
            }
            "N" => Loose::None(from_bytes(&hex::decode(rest).ok()?)),
            "I" => {
                items.reserve(rest.len() / 2 + 1);
                // A pattern of one `char` searches afresh for each item, which costs more than the item.
                items.extend(rest.split([',']).map(integer));
                continue;
            }
            "i" => integer(rest),
            "f" => Loose::Float(rest.parse().ok()?),
            "T" | "F" => Loose::Bool(tag == "T"),
            "s" => String::from_utf8(hex::decode(rest).ok()?).map_or_else(
                |_| Loose::Other("a string that is not valid UTF-8".to_owned()),
                Loose::String,
            ),
            "x" => Loose::Other(from_bytes(&hex::decode(rest).ok()?)),
            _ => return None,
        };
        items.push(item);
    }
    open.is_empty().then_some(items)
}

fn integer(digits: &str) -> Loose {
    digits.parse().map_or_else(|_| Loose::Word(digits.to_owned()), Loose::Int)
}

fn text(value: &Loose) -> Option<String> {
    match value {
        Loose::String(text) | Loose::Other(text) => Some(text.clone()),
        _ => None,
    }
}

fn number<T: TryFrom<i64>>(value: &Loose) -> Option<T> {
    if let Loose::Int(n) = *value { n.try_into().ok() } else { None }
}

fn arity(value: &Loose) -> Option<Arity> {
    let Loose::List(parts) = value else { return None };
    let [least, most, declared, Loose::Bool(spreads)] = &parts[..] else { return None };
    Some(Arity {
        least: number(least)?,
        most: number(most)?,
        declared: number(declared)?,
        spreads: *spreads,
    })
}

fn offered(value: &Loose) -> Option<Offered> {
    let Loose::List(parts) = value else { return None };
    let [name, source, takes] = &parts[..] else { return None };
    Some(Offered { name: text(name)?, text: text(source)?, arity: arity(takes)? })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::shape::{Grid, Shape};
    use crate::value::Dialect;
    use crate::value::tests::{seeded, typed_value};

    #[test]
    fn a_request_has_the_arguments_in_their_order_and_groups() {
        let signature = Signature::parse("(n: bigint, s: string, p: (int, bool)) -> int").unwrap();
        let pair = Value::Tuple(vec![Value::Int(-1), Value::Bool(true)]);
        let mut input = [Value::BigInt(7.into()), Value::String("é".into()), pair];
        let request = |shape, input: &[Value]| {
            let calling = Shape::parse(shape, &signature, &Default::default()).unwrap().calling;
            arguments(&calling, &calling.arguments(&signature, input), Wishes::default())
        };
        for (shape, expected) in [
            ("function", " [ b7 sc3a9 ( i-1 T ] ]"),
            ("function call=list tuples=lists ints=number", " [ [ i7 sc3a9 [ i-1 T ] ] ]"),
            ("function call=f(...p)(s,n) string=codes codes=bytes", " [ i-1 T ] [ yc3a9 b7 ]"),
            ("function call=f(p,_)(s,n)() ints=bigint", " [ ( b-1 T ] N ] [ sc3a9 b7 ] [ ]"),
        ] {
            assert_eq!(request(shape, &input), Ok(format!(" [ i-1 i-1 F ]{expected}")));
        }
        input[0] = Value::BigInt((1i64 << 53).into());
        assert!(request("function ints=number", &input).unwrap_err().contains("does not fit"));
    }

    #[test]
    fn each_reply_is_read() {
        let one = Arity { least: 1, most: 2, declared: 1, spreads: false };
        let f = Offered { name: "f".into(), text: String::new(), arity: one };
        for (line, expected) in [
            ("ready", Reply::Ready),
            ("exit i003", Reply::Exit(3)),
            ("value [ f-0.5 ]", Reply::Value(Loose::List(vec![Loose::Float(-0.5)]), None)),
            ("value i0 T", Reply::Value(Loose::Int(0), Some(true))),
            ("functions [ s66 s [ i1 i2 i1 F ] ]", Reply::Functions(vec![f])),
            ("function [ i1 i2 i1 F ]", Reply::Function(vec![one])),
            ("ended [ i1 i2 i1 F ] ", Reply::Ended(vec![one])),
            ("error x6fff [ i1 i2 i1 F ]", Reply::Error("o\\xff".into(), vec![one])),
            ("value [ i1 stopped", Reply::Stopped),
        ] {
            assert_eq!(read_line(line.as_bytes()), Some(expected));
        }
    }

    #[test]
    fn a_garbled_reply_is_no_reply() {
        let deep = format!("value{}{}", " [".repeat(100_000), " ]".repeat(100_000));
        for line in [
            "",
            "value",
            "value i1 i2",
            "value [",
            "value ]",
            "value s6",
            "value é",
            "value < i1 ]",
            "ready i1",
            "part i1",
            &deep,
        ] {
            assert_eq!(read_line(line.as_bytes()), None, "{line:.20}");
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_value_that_is_sent_back_is_the_same((ty, value) in typed_value()) {
            let calling = Calling { order: vec![0], grid: Grid::Rows, ..Calling::default() }.with_function(|it| it.tuples = Tuples::Lists);
            let signature = Signature::parse(&format!("(x: {ty}) -> int")).unwrap();
            let sent = arguments(&calling, &calling.arguments(&signature, std::slice::from_ref(&value)), Wishes::default()).unwrap().replace(" b", " i");
            let Some(Reply::Value(Loose::List(back), _)) = read_line(format!("value{}", sent.split_once(']').unwrap().1).as_bytes()) else { panic!("{sent}") };
            prop_assert_eq!(back[0].fit(&ty, Dialect::default()), Ok(value));
        }
    }
}
