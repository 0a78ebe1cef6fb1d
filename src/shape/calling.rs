//! The half of a shape that says how the input is handed over.

use std::sync::LazyLock;

use super::*;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Calling {
    /// For each place, the parameter that goes there.
    pub order: Vec<usize>,
    pub grid: Grid,
    pub maps: Maps,
    pub shell: Shell,
    pub terms: Terms,
    pub index: Index,
    pub by_kind: ByKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ByKind {
    Function(FunctionCalling),
    Program(ProgramCalling),
}

/// The choices that only a function has.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FunctionCalling {
    /// The name of the function that is meant, if the golfer gives it.
    pub entry: Option<String>,
    pub call: Call,
    pub ints: Ints,
    pub tuples: Tuples,
    pub sets: Sets,
    pub ragged: Ragged,
    pub strings: Strings,
    /// With [`Strings::Codes`], what the codes are, and whether only the answer has them.
    pub codes: Codes,
    pub text_input: bool,
    /// How its input is written, if it takes no argument and reads stdin.
    pub stdin: Option<ProgramCalling>,
    /// The parameter whose items are separate arguments.
    pub spread: Option<usize>,
    /// The parameter that holds the answer once the function has changed it.
    pub mutated: Option<usize>,
    /// The arguments that it takes besides the input.
    pub extras: FurtherArguments,
    /// The names of the language's own choices, where they are not the default.
    pub styles: Vec<String>,
    /// Its parameters' types, with `_` for one that the entry declares. Empty if it declares all.
    pub types: Vec<String>,
    pub returns: Option<String>,
}

/// Arguments that are no part of the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FurtherArguments {
    /// Each list is followed by its length.
    pub lengths: bool,
    /// The last argument starts empty or as zero, and receives the answer.
    pub answer: bool,
    /// With no input, it takes one argument that holds nothing.
    pub unused: bool,
}

impl FunctionCalling {
    /// Whether the answer is left in an argument.
    pub fn leaves_answer(&self) -> bool {
        self.mutated.is_some() || self.extras.answer
    }
}

/// The choices that only a program has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ProgramCalling {
    pub channel: Channel,
    pub format: Format,
    pub newline: Newline,
}

impl Default for ByKind {
    fn default() -> Self {
        ByKind::Function(FunctionCalling::default())
    }
}

impl Calling {
    /// The default calling of this kind, with no arguments.
    pub fn bare(kind: Kind) -> Self {
        let by_kind = match kind {
            Kind::Function => ByKind::default(),
            Kind::Program => ByKind::Program(ProgramCalling::default()),
        };
        Calling { by_kind, ..Calling::default() }
    }

    pub fn default_for(kind: Kind, signature: &Signature) -> Self {
        Calling { order: (0..signature.parameters.len()).collect(), ..Calling::bare(kind) }
    }

    pub fn kind(&self) -> Kind {
        match self.by_kind {
            ByKind::Function(_) => Kind::Function,
            ByKind::Program(_) => Kind::Program,
        }
    }

    /// Its choices as a function. A program makes none, so it has the defaults.
    pub fn function(&self) -> &FunctionCalling {
        static DEFAULTS: LazyLock<FunctionCalling> = LazyLock::new(Default::default);
        if let ByKind::Function(own) = &self.by_kind { own } else { &DEFAULTS }
    }

    /// Its choices as a program. A function makes none but those for its stdin.
    pub fn program(&self) -> ProgramCalling {
        match &self.by_kind {
            ByKind::Program(own) => *own,
            ByKind::Function(own) => own.stdin.unwrap_or_default(),
        }
    }

    /// A copy with `change` made to it, if it calls a function.
    pub fn with_function(&self, change: impl FnOnce(&mut FunctionCalling)) -> Self {
        let mut copy = self.clone();
        if let ByKind::Function(own) = &mut copy.by_kind {
            change(own);
        }
        copy
    }

    /// A copy with `change` made to it, if it runs a program.
    pub fn with_program(&self, change: impl FnOnce(&mut ProgramCalling)) -> Self {
        let mut copy = self.clone();
        if let ByKind::Program(own) = &mut copy.by_kind {
            change(own);
        }
        copy
    }

    /// Whether it is a program that gets its input on this channel.
    pub fn is_fed_on(&self, channel: Channel) -> bool {
        matches!(self.by_kind, ByKind::Program(own) if own.channel == channel)
    }

    pub fn groups(&self) -> Vec<Group> {
        let own = self.function();
        own.call.groups(if own.stdin.is_some() { 0 } else { self.order.len() })
    }

    /// The parameters that could be spread, in the order of the arguments.
    pub(super) fn spreadable(&self, signature: &Signature) -> Vec<usize> {
        let has_items = |&index: &usize| match signature.parameters[index].ty {
            Type::Grid => matches!(self.grid, Grid::Rows | Grid::Matrix),
            Type::List(_) | Type::Set(_) | Type::Tuple(_) => true,
            _ => false,
        };
        self.order.iter().copied().filter(has_items).collect()
    }
}
