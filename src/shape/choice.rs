//! The choices that a shape can make: their names, by which a challenge allows or refuses them, and
//! their plain words.

use itertools::Itertools;

use super::*;
use crate::value::text::suggest;

pub struct Choice {
    pub name: &'static str,
    /// Empty if the start of a description says it.
    words: &'static str,
    is_made: fn(&Calling, Reading) -> bool,
}

const fn choice(
    name: &'static str,
    is_made: fn(&Calling, Reading) -> bool,
    words: &'static str,
) -> Choice {
    Choice { name, words, is_made }
}

const CODES: &str = "string=codes";

/// A flag with a value of the golfer's choosing. The entry's flags make this choice.
pub const FREE_FLAG: &str = "flag=free";

#[rustfmt::skip]
const CHOICES: &[Choice] = &[
    choice("call=curried", |it, _| it.groups().len() > 1, ""),
    choice("call=list", |it, _| it.function().call == Call::List, ""),
    choice("call=spread", |it, _| it.function().spread.is_some(), "the list as separate arguments"),
    choice("input=stdin", |it, _| it.function().stdin.is_some(), ""),
    choice("input=argv", |it, _| it.program().channel == Channel::Argv, ""),
    choice("format=numbers", |it, _| it.program().format == Format::Numbers,
        "as bare numbers, each list after its length"),
    choice("format=line", |it, _| it.program().format == Format::Line,
        "as bare numbers on one line, each list after its length"),
    choice("format=row", |it, _| it.program().format == Format::Row, "as bare numbers in a row"),
    choice("format=column", |it, _| it.program().format == Format::Column, "one item to a line"),
    choice("format=quoted", |it, _| it.program().format == Format::Quoted, "each string in quotes"),
    choice("format=commas", |it, _| it.program().format == Format::Commas,
        "on one line with commas between them"),
    choice(FREE_FLAG, |_, _| false, ""),
    choice("newline=none", |it, _| it.program().newline == Newline::None, "no final newline"),
    choice("grid=rows", |it, _| it.grid == Grid::Rows, "the grid as a list of rows"),
    choice("grid=matrix", |it, _| it.grid == Grid::Matrix, "the grid as a matrix of characters"),
    choice("grid=lines", |it, _| it.grid == Grid::Lines,
        "the grid as one string with a final newline"),
    choice("ints=bigint", |it, _| it.function().ints == Ints::BigInt, "every integer a BigInt"),
    choice("ints=number", |it, _| it.function().ints == Ints::Number, "every integer a Number"),
    choice("tuples=lists", |it, _| it.function().tuples == Tuples::Lists, "tuples as lists"),
    choice("set=list", |it, _| it.function().sets == Sets::List, "sets as lists"),
    choice("map=pairs", |it, _| it.maps == Maps::Pairs, "maps as lists of pairs"),
    choice("map=object", |it, _| it.maps == Maps::Object, "maps as objects"),
    choice("ragged=text", |it, _| it.function().ragged == Ragged::Text, "the ragged list as its JSON text"),
    choice("string=chars", |it, _| it.function().strings == Strings::Chars, "strings as lists of characters"),
    choice(CODES, |it, _| it.function().strings == Strings::Codes, ""),
    choice("style=malloc", |it, _| it.function().styles.iter().any(|it| it == "malloc"), ""),
    choice("shell=v8", |it, _| it.shell == Shell::V8, "in V8's shell"),
    choice("shell=browser", |it, _| it.shell == Shell::Browser, "with a browser's prompt and alert"),
    choice("answer=printed", |it, read| it.kind() == Kind::Function && read.is_printed(),
        "the answer printed"),
    choice("answer=text", |_, it| it.source == Source::Text, "the answer returned as text"),
    choice("answer=mutated", |it, _| it.function().mutated.is_some(), ""),
    choice("answer=argument", |it, _| it.function().extras.answer,
        "the answer left in a further argument"),
    choice("lengths=after", |it, _| it.function().extras.lengths, "each list followed by its length"),
    choice("unused=one", |it, _| it.function().extras.unused, "an unused argument"),
    choice("output=items", |_, it| it.form == Form::Items, "the answer's items printed one by one"),
    choice("output=quoted", |_, it| it.form == Form::Quoted, "the answer in quotes"),
    choice("output=words", |_, it| it.form == Form::Words, "blanks between the answer's items"),
    choice("output=commas", |_, it| it.form == Form::Commas, "commas between the answer's items"),
    choice("output=blank", |_, it| it.form == Form::Blank, "one blank after the answer"),
    choice("output=number", |_, it| it.form == Form::Number, "a lone item as a bare number"),
    choice("none=throw", |_, it| it.none == Absence::Throw, "an error for none"),
    choice("none=value", |_, it| it.none == Absence::Value, ""),
    choice("truth=truthy", |_, it| it.truth == Truth::Truthy, "truthy for yes"),
    choice("truth=falsy", |_, it| it.truth == Truth::Falsy, "falsy for yes"),
    choice("truth=values", |_, it| it.truth == Truth::Values, "two fixed values"),
    choice("truth=success", |_, it| it.truth == Truth::Success, ""),
    choice("truth=failure", |_, it| it.truth == Truth::Failure, ""),
    choice("classes=values", |_, it| it.classes == Classes::Values, "a fixed value for each class"),
    choice("terms=first", |it, _| it.terms == Terms::First, "giving all the terms up to that one"),
    choice("terms=all", |it, _| it.terms == Terms::All, "giving the terms for ever"),
    choice("index=0", |it, _| it.index == Index::Zero, ""),
    choice("index=1", |it, _| it.index == Index::One, ""),
];

impl Choice {
    pub fn named(name: &str) -> Result<&'static Choice, String> {
        let tidy = name.replace(' ', "");
        CHOICES.iter().find(|choice| choice.name.eq_ignore_ascii_case(&tidy)).ok_or_else(|| {
            let advice = suggest(name, CHOICES.iter().map(|choice| choice.name));
            format!("`{name}` is not a choice that can be allowed or refused; {advice}")
        })
    }

    /// Those in which a shape differs from the default.
    pub fn made(calling: &Calling, reading: Reading) -> impl Iterator<Item = &'static Choice> {
        CHOICES.iter().filter(move |choice| (choice.is_made)(calling, reading))
    }

    /// Whether a challenge has to allow it.
    pub(super) fn is_off(&self) -> bool {
        self.name == CODES
    }
}

impl Shape {
    /// The shape in plain words, for a function with the given `name`.
    pub fn describe(&self, signature: &Signature, leeway: &Leeway, name: &str) -> String {
        let Shape { calling, reading } = self;
        let mut names = if leeway.takes_functions { self.ordered(signature) } else { Vec::new() };
        let own = calling.function();
        if own.types.len() >= names.len() && own.call != Call::List && !own.extras.lengths {
            for (name, ty) in
                names.iter_mut().zip(&calling.function().types).filter(|(_, ty)| *ty != "_")
            {
                name.push_str(&format!(": {ty}"));
            }
        }
        let list = names.join(", ");
        let call = || format!("{name}{}", calling.function().call.written(&names, ", ", "nil"));
        let start = match (calling.kind(), &calling.function().call, calling.program().channel) {
            (Kind::Function, ..) if calling.function().stdin.is_some() => {
                format!("called as a function {name}() with {list} on stdin")
            }
            (Kind::Function, Call::List, _) => {
                format!("called as a function of one list, {}", call())
            }
            (Kind::Function, ..) if calling.groups().len() > 1 => {
                format!("called as a curried function {}", call())
            }
            (Kind::Function, ..) => format!("called as a function {}", call()),
            _ if names.is_empty() => "run as a program".to_owned(),
            (_, _, Channel::Stdin) => format!("run as a program with {list} on stdin"),
            (_, _, Channel::Argv) => format!("run as a program with {list} on its command line"),
        };
        let grid = calling.grid == Grid::String && signature.takes(&Type::Grid);
        let codes = (calling.function().strings == Strings::Codes).then(|| {
            let what = if calling.function().text_input { "the answer's text" } else { "text" };
            format!(
                "{what} as {}",
                if calling.function().codes == Codes::Bytes {
                    "UTF-8 bytes"
                } else {
                    "code points"
                }
            )
        });
        let mutated = calling.function().mutated.map(|index| &signature.parameters[index].name);
        let ending = reading.truth.is_by_ending().then(|| {
            let failing = if calling.kind() == Kind::Function {
                "throwing"
            } else {
                "an exit status other than 0"
            };
            format!("{failing} for {}", if reading.truth == Truth::Failure { "yes" } else { "no" })
        });
        let made = Choice::made(calling, *reading).map(|choice| choice.words.to_owned());
        [start]
            .into_iter()
            .chain(grid.then(|| "the grid as one string of lines".to_owned()))
            .chain(leeway.in_words(calling))
            .chain(made.filter(|words| !words.is_empty()))
            .chain(ending)
            .chain(codes)
            .chain(mutated.map(|name| format!("{name} changed in place into the answer")))
            .chain(calling.function().returns.as_ref().map(|ty| format!("returning {ty}")))
            .join(", ")
    }
}
