//! The string that names a shape.

use itertools::Itertools;

use super::*;
use crate::value::text::suggest;

const ANSWERS: &[(&str, bool)] = &[("returned", false), ("printed", true)];
const FORMS: &[(&str, Form)] =
    &[("plain", Form::Plain), ("items", Form::Items), ("quoted", Form::Quoted)];

const FUNCTION_KEYS: &[&str] = &[
    "entry", "order", "call", "grid", "ints", "tuples", "set", "map", "ragged", "types", "returns",
    "answer", "output",
];
const PROGRAM_KEYS: &[&str] = &["order", "input", "format", "grid", "map", "newline", "output"];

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

    pub(super) fn ordered(&self, signature: &Signature) -> Vec<String> {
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
