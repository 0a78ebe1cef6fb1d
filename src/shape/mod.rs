//! A shape: one way to hand over the input and collect the answer.

mod call;
mod chain;
mod choice;
mod feed;
mod hand;
pub mod list;
pub mod rust_types;
mod spelling;

pub use call::Call;
pub use chain::{Arity, Chain, Group};
pub use feed::Feed;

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
