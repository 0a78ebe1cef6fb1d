//! A shape: one way to hand over the input and collect the answer, and the string that names it.

mod call;
mod chain;
mod feed;
mod hand;
pub mod list;
pub mod rust_types;

use itertools::Itertools;

pub use call::Call;
pub use chain::{Arity, Chain, Group};
pub use feed::Feed;

use crate::value::text::suggest;
use crate::value::{Form, Signature, Type};

/// A set of choices that a key of the shape's string names. The first is the default.
macro_rules! choices {
    ($(#[$doc:meta])* $name:ident { $first:ident = $first_word:literal $(, $other:ident = $word:literal)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub enum $name { #[default] $first $(, $other)* }

        impl $name {
            const WORDS: &[(&str, Self)] = &[($first_word, Self::$first) $(, ($word, Self::$other))*];
        }
    };
}

choices!(Kind { Function = "function", Program = "program" });
choices!(Grid { String = "string", Rows = "rows", Matrix = "matrix" });
choices!(
    /// JavaScript's two kinds of integer. As declared, an `int` is a Number and a `bigint` a BigInt.
    Ints { Declared = "declared", BigInt = "bigint", Number = "number" }
);
choices!(Tuples { Tuples = "tuples", Lists = "lists" });
choices!(Sets { Native = "native", List = "list" });
choices!(Maps { Native = "native", Pairs = "pairs", Object = "object" });
choices!(
    /// Rust has no type for a ragged list, so it is given the JSON.
    Ragged { Lists = "lists", Text = "text" }
);
choices!(Channel { Stdin = "stdin", Argv = "argv" });
choices!(
    /// How a program's input is written. The last two leave out the length of a lone list.
    Format { Json = "json", Numbers = "numbers", Line = "line", Row = "row", Column = "column" }
);
choices!(Newline { Final = "final", None = "none" });

const ANSWERS: &[(&str, bool)] = &[("returned", false), ("printed", true)];
const FORMS: &[(&str, Form)] =
    &[("plain", Form::Plain), ("items", Form::Items), ("quoted", Form::Quoted)];

const FUNCTION_KEYS: &[&str] = &[
    "entry", "order", "call", "grid", "ints", "tuples", "set", "map", "ragged", "types", "returns",
    "answer", "output",
];
const PROGRAM_KEYS: &[&str] = &["order", "input", "format", "grid", "map", "newline", "output"];

/// The half of a shape that says how the input is handed over.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Calling {
    pub kind: Kind,
    /// The name of the function that is meant, if the golfer gives it.
    pub entry: Option<String>,
    /// For each place, the parameter that goes there.
    pub order: Vec<usize>,
    pub grid: Grid,
    pub call: Call,
    pub ints: Ints,
    pub tuples: Tuples,
    pub sets: Sets,
    pub maps: Maps,
    pub ragged: Ragged,
    /// Rust's parameter types, with `_` for one that the entry declares. Empty if it declares all.
    pub types: Vec<String>,
    pub returns: Option<String>,
    pub channel: Channel,
    pub format: Format,
    pub newline: Newline,
}

/// The half of a shape that says how the answer is collected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    pub printed: bool,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub calling: Calling,
    pub reading: Reading,
}

impl Calling {
    pub fn default_for(kind: Kind, signature: &Signature) -> Self {
        Calling { kind, order: (0..signature.parameters.len()).collect(), ..Calling::default() }
    }

    pub fn groups(&self) -> Vec<Group> {
        self.call.groups(self.order.len())
    }

    /// Every way to collect an answer of type `ty`, the default first.
    pub fn readings(&self, ty: &Type) -> Vec<Reading> {
        let returned = (self.kind == Kind::Function).then(Reading::default);
        returned
            .into_iter()
            .chain(Form::all_for(ty).iter().map(|&form| Reading { printed: true, form }))
            .collect()
    }
}

fn word<T: PartialEq>(words: &[(&'static str, T)], choice: T) -> Option<&'static str> {
    words.iter().skip(1).find(|(_, known)| *known == choice).map(|(word, _)| *word)
}

fn choose<T: Copy>(words: &[(&str, T)], what: &str, word: &str) -> Result<T, String> {
    let found =
        words.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|(_, choice)| *choice);
    found.ok_or_else(|| {
        format!("unknown {what} `{word}`; {}", suggest(word, words.iter().map(|(known, _)| known)))
    })
}

impl Shape {
    /// Reads a shape's string. A key that is left out has its default.
    pub fn parse(text: &str, signature: &Signature) -> Result<Self, String> {
        let mut words: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            // People put blanks after commas, and in types.
            match words.iter_mut().skip(1).last().filter(|_| !word.contains('=')) {
                Some(last) if last.ends_with([',', ';']) || last.ends_with("&mut") => {
                    last.push_str(word)
                }
                _ => words.push(word.to_owned()),
            }
        }
        let kind = choose(Kind::WORDS, "kind of shape", words.first().map_or("", String::as_str))?;
        if signature.is_text() && (kind == Kind::Function || words.len() > 1) {
            return Err("a text challenge has only the shape `program`".to_owned());
        }
        let mut calling = Calling::default_for(kind, signature);
        let mut reading = Reading { printed: kind == Kind::Program, form: Form::Plain };
        let keys = if kind == Kind::Function { FUNCTION_KEYS } else { PROGRAM_KEYS };
        let mut orders = Vec::new();
        for word in &words[1..] {
            let (key, value) = word
                .split_once('=')
                .ok_or_else(|| format!("expected key=value, found `{word}`"))?;
            let key = key.to_lowercase();
            match key.as_str() {
                unknown if !keys.contains(&unknown) => {
                    return Err(format!(
                        "unknown key `{key}` for a {}; {}",
                        words[0],
                        suggest(&key, keys)
                    ));
                }
                "entry" => calling.entry = Some(value.to_owned()),
                "order" => orders.push(parse_order(value.split(',').collect(), signature)?),
                "call" => {
                    let (call, names) = Call::parse(value)?;
                    orders.extend(names.map(|names| parse_order(names, signature)).transpose()?);
                    calling.call = call;
                }
                "grid" => calling.grid = choose(Grid::WORDS, &key, value)?,
                "ints" => calling.ints = choose(Ints::WORDS, &key, value)?,
                "tuples" => calling.tuples = choose(Tuples::WORDS, &key, value)?,
                "set" => calling.sets = choose(Sets::WORDS, &key, value)?,
                "map" => calling.maps = choose(Maps::WORDS, &key, value)?,
                "ragged" => calling.ragged = choose(Ragged::WORDS, &key, value)?,
                "input" => calling.channel = choose(Channel::WORDS, &key, value)?,
                "format" => calling.format = choose(Format::WORDS, &key, value)?,
                "newline" => calling.newline = choose(Newline::WORDS, &key, value)?,
                "types" => calling.types = rust_types::parse_types(value)?,
                "returns" => {
                    let one = rust_types::parse_types(value)?.into_iter().exactly_one();
                    calling.returns = Some(one.map_err(|_| "`returns` names one type")?);
                }
                "answer" => reading.printed = choose(ANSWERS, &key, value)?,
                _ => reading.form = choose(FORMS, &key, value)?,
            }
        }
        if !orders.iter().all_equal() {
            return Err("it gives two different orders of the parameters".to_owned());
        }
        calling.order = orders.pop().unwrap_or(calling.order);
        match calling.readings(&signature.answer).contains(&reading) {
            true => Ok(Shape { calling, reading }),
            false => Err(format!(
                "this `output` does not apply to a {} {}",
                ANSWERS[usize::from(reading.printed)].0,
                signature.answer
            )),
        }
    }

    /// The shape's string, which leaves out what is the default.
    pub fn name(&self, signature: &Signature) -> String {
        let Shape { calling, reading } = self;
        let names = self.ordered(signature);
        let (order, call) = (names.join(","), calling.call.spelling(&names));
        let is_shown = calling.order.is_sorted() || matches!(call, Some((_, true)));
        // A blank would end the key's value.
        let types = calling.types.join(",").replace(' ', "");
        let keys = [
            ("entry", calling.entry.as_deref()),
            ("order", Some(order.as_str()).filter(|_| !is_shown)),
            ("call", call.as_ref().map(|(call, _)| call.as_str())),
            ("input", word(Channel::WORDS, calling.channel)),
            ("format", word(Format::WORDS, calling.format)),
            ("grid", word(Grid::WORDS, calling.grid)),
            ("ints", word(Ints::WORDS, calling.ints)),
            ("tuples", word(Tuples::WORDS, calling.tuples)),
            ("set", word(Sets::WORDS, calling.sets)),
            ("map", word(Maps::WORDS, calling.maps)),
            ("ragged", word(Ragged::WORDS, calling.ragged)),
            ("types", Some(types.as_str()).filter(|types| !types.is_empty())),
            ("returns", calling.returns.as_deref()),
            ("newline", word(Newline::WORDS, calling.newline)),
            ("answer", word(ANSWERS, reading.printed && calling.kind == Kind::Function)),
            ("output", word(FORMS, reading.form)),
        ];
        let keys = keys.into_iter().filter_map(|(key, value)| Some(format!(" {key}={}", value?)));
        format!("{}{}", word(Kind::WORDS, calling.kind).unwrap_or("function"), keys.format(""))
    }

    /// The shape in plain words, for a function with the given `name`.
    pub fn describe(&self, signature: &Signature, name: &str) -> String {
        let Shape { calling, reading } = self;
        if signature.is_text() {
            return "run as a program".to_owned();
        }
        let mut names = self.ordered(signature);
        if calling.types.len() == names.len() && calling.call != Call::List {
            for (name, ty) in names.iter_mut().zip(&calling.types).filter(|(_, ty)| *ty != "_") {
                name.push_str(&format!(": {ty}"));
            }
        }
        let list = names.join(", ");
        let call = format!("{name}{}", calling.call.written(&names, ", ", "nil"));
        let start = match (calling.kind, &calling.call, calling.channel) {
            (Kind::Function, Call::List, _) => format!("called as a function of one list, {call}"),
            (Kind::Function, ..) if calling.groups().len() > 1 => {
                format!("called as a curried function {call}")
            }
            (Kind::Function, ..) => format!("called as a function {call}"),
            _ if names.is_empty() => "run as a program".to_owned(),
            (_, _, Channel::Stdin) => format!("run as a program with {list} on stdin"),
            (_, _, Channel::Argv) => format!("run as a program with {list} on its command line"),
        };
        let details = [
            (calling.format == Format::Numbers, "as bare numbers, each list after its length"),
            (
                calling.format == Format::Line,
                "as bare numbers on one line, each list after its length",
            ),
            (calling.format == Format::Row, "as bare numbers in a row"),
            (calling.format == Format::Column, "one item to a line"),
            (calling.newline == Newline::None, "no final newline"),
            (
                calling.grid == Grid::String && signature.takes(&Type::Grid),
                "the grid as one string of lines",
            ),
            (calling.grid == Grid::Rows, "the grid as a list of rows"),
            (calling.grid == Grid::Matrix, "the grid as a matrix of characters"),
            (calling.ints == Ints::BigInt, "every integer a BigInt"),
            (calling.ints == Ints::Number, "every integer a Number"),
            (calling.tuples == Tuples::Lists, "tuples as lists"),
            (calling.sets == Sets::List, "sets as lists"),
            (calling.maps == Maps::Pairs, "maps as lists of pairs"),
            (calling.maps == Maps::Object, "maps as objects"),
            (calling.ragged == Ragged::Text, "the ragged list as its JSON text"),
            (reading.printed && calling.kind == Kind::Function, "the answer printed"),
            (reading.form == Form::Items, "the answer's items printed one by one"),
            (reading.form == Form::Quoted, "the answer in quotes"),
        ];
        let details =
            details.iter().filter(|(applies, _)| *applies).map(|(_, detail)| (*detail).to_owned());
        let returns = calling.returns.as_ref().map(|ty| format!("returning {ty}"));
        [start].into_iter().chain(details).chain(returns).join(", ")
    }

    fn ordered(&self, signature: &Signature) -> Vec<String> {
        self.calling.order.iter().map(|&index| signature.parameters[index].name.clone()).collect()
    }
}

fn parse_order(names: Vec<&str>, signature: &Signature) -> Result<Vec<usize>, String> {
    let index = |name: &str| {
        let found = signature.names().position(|known| known == name);
        found.ok_or_else(|| {
            format!("unknown parameter `{name}`; {}", suggest(name, signature.names()))
        })
    };
    let order: Vec<usize> = names.into_iter().map(index).try_collect()?;
    match order.iter().copied().sorted().eq(0..signature.parameters.len()) {
        true => Ok(order),
        false => Err(format!("it must name each of {} once", signature.names().join(","))),
    }
}
