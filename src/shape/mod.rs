//! A shape: one way to hand over the input and collect the answer.

/// A set of choices that a key of the shape's string names. The first is the default.
macro_rules! choices {
    ($(#[$doc:meta])* $name:ident { $first:ident = $first_word:literal $(, $other:ident = $word:literal)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub enum $name { #[default] $first $(, $other)* }

        impl $name {
            pub(in crate::shape) const WORDS: &[(&str, Self)] = &[($first_word, Self::$first) $(, ($word, Self::$other))*];
        }
    };
}

mod answer;
mod call;
mod calling;
mod chain;
mod choice;
pub mod convention;
mod feed;
mod forms;
mod hand;
mod indices;
mod leeway;
pub mod list;
pub mod rust_types;
mod spelling;
pub mod style;

pub use answer::{Mark, Said};
pub use call::Call;
pub use calling::{Calling, FunctionCalling, FurtherArguments, ProgramCalling};
pub use chain::{Arity, Chain, Group};
pub use choice::{Choice, FREE_FLAG};
pub use convention::Convention;
use convention::classification::Classes;
use convention::decision::Truth;
use convention::sequence::{Index, Terms};
pub use feed::{Feed, MAX_ARGUMENT};
pub use forms::{InputForm, input_forms};
pub use hand::Slot;
pub use indices::Indices;
pub use leeway::Leeway;

use crate::value::{Codes, Form, Signature, Type};

/// The most fixed values that an entry may choose.
pub const MOST_CLASSES: usize = 32;

choices!(Kind { Function = "function", Program = "program" });
choices!(Grid { String = "string", Rows = "rows", Matrix = "matrix", Lines = "lines" });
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
choices!(Strings { Text = "text", Chars = "chars", Codes = "codes" });
choices!(Shell { Node = "node", V8 = "v8", Browser = "browser" });
choices!(
    /// Where the answer is. `Text` is a returned string that is read as if it had been printed.
    Source { Returned = "returned", Printed = "printed", Text = "text" }
);
choices!(
    /// How an answer of none is given.
    Absence { Null = "null", Throw = "throw", Value = "value" }
);
choices!(Channel { Stdin = "stdin", Argv = "argv" });
choices!(
    /// How a program's input is written. The last two leave out the length of a lone list.
    Format { Json = "json", Numbers = "numbers", Line = "line", Row = "row", Column = "column", Quoted = "quoted", Commas = "commas" }
);
choices!(Newline { Final = "final", None = "none" });

/// The half of a shape that says how the answer is collected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    pub source: Source,
    pub form: Form,
    pub none: Absence,
    pub truth: Truth,
    pub classes: Classes,
    /// The fixed values that the entry has chosen, as far as its answers have shown them.
    pub marks: [Option<Mark>; MOST_CLASSES],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub calling: Calling,
    pub reading: Reading,
}

/// A shape's two halves, where they are kept apart.
pub type Way<'a> = (&'a Calling, Reading);

impl Shape {
    pub fn way(&self) -> Way<'_> {
        (&self.calling, self.reading)
    }
}

impl Shell {
    /// Its name, unless it is node itself.
    pub fn word(self) -> Option<&'static str> {
        spelling::word(Shell::WORDS, self)
    }
}

/// The parameters in which an answer could be left.
fn mutable(signature: &Signature) -> impl Iterator<Item = usize> {
    let answer = signature.answer.present();
    (0..signature.parameters.len()).filter(move |&at| signature.parameters[at].ty == *answer)
}
