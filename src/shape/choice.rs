//! A shape's choices, in plain words.

use itertools::Itertools;

use super::*;

impl Shape {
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
}
