//! An entry that is ready to run, and the ways in which it might be called.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use bstr::ByteSlice;

use super::warm::{Parent, Warm};
use super::{Fault, command, interpreted, rust};
use crate::cache::Cache;
use crate::language::{Engine, Language, Toolchain};
use crate::sandbox::{Job, Sandbox};
use crate::shape::{Call, Calling, Channel, Kind, list};
use crate::value::{Signature, Verdict};
use crate::workspace::Limits;

/// All that it takes to run an entry.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub sandbox: &'a Arc<Sandbox>,
    pub cache: &'a Cache,
    /// Whether every case of a program gets a fresh process.
    pub cold: bool,
    pub code: &'a [u8],
    pub flags: &'a [String],
    pub signature: &'a Signature,
    pub limits: Limits,
    /// The only calling to offer, if the golfer has pinned one.
    pub pinned: Option<&'a Calling>,
}

/// What a language makes of a source: a program, functions, or both when only running can tell.
pub(super) struct Ready {
    pub program: Option<Job>,
    pub parent: Option<Parent>,
    pub functions: Option<Box<dyn Functions>>,
    /// Whether the source shows any sign of reading stdin or its command line.
    pub reads_input: bool,
}

/// A source as a function.
pub(super) trait Functions: Send + Sync {
    /// More ways to call it, or none when there are no more. They may have to be compiled first.
    fn more(&mut self, setup: &Setup) -> Result<list::Listed>;

    /// Has [`Self::more`] offer its callings from the first again.
    fn start_over(&mut self);

    /// The harness that serves one of those callings.
    fn job(&self, calling: &Calling) -> Job;

    /// Which of several functions is the entry, if that is known without loading it.
    fn choice(&self) -> Option<String> {
        None
    }

    /// Why no calling was offered.
    fn fault(&self) -> Option<Fault> {
        None
    }

    /// The harness's stderr, with its places turned into the entry's own.
    fn translate(&self, stderr: Vec<u8>) -> Vec<u8> {
        stderr
    }
}

/// How many arguments a function takes.
#[derive(Clone, Copy)]
pub(super) struct Arity {
    pub(super) least: usize,
    pub(super) most: usize,
    /// How many it takes first when curried.
    pub(super) first: usize,
}

pub struct Contestant<'a> {
    pub setup: Setup<'a>,
    pub(super) ready: Ready,
    pub(super) warm: Option<Warm<'a>>,
    /// The kinds of calling that are still to be offered.
    kinds: Vec<Kind>,
    /// Whether every calling is, or will be, offered.
    pub complete: bool,
    /// Known once the function has been loaded, or has failed to load.
    pub(super) arity: OnceLock<Result<Arity, Fault>>,
    pub(super) choice: OnceLock<Option<String>>,
}

impl<'a> Contestant<'a> {
    /// Compiles the entry if need be. The fault is one that no shape can get past.
    pub fn new(setup: Setup<'a>) -> Result<Result<Self, Fault>> {
        let prepared = match setup.language.engine() {
            Some(Engine::Interpreter(interpreter)) => interpreted::prepare(interpreter, &setup)?,
            Some(Engine::Rust) => rust::prepare(&setup)?,
            None => command::prepare(&setup)?,
        };
        Ok(prepared.map(|mut ready| {
            let warm = ready
                .parent
                .take()
                .filter(|_| !setup.cold)
                .and_then(|parent| Warm::new(setup.sandbox, parent));
            let mut contestant = Contestant {
                setup,
                ready,
                warm,
                kinds: Vec::new(),
                complete: true,
                arity: OnceLock::new(),
                choice: OnceLock::new(),
            };
            contestant.start_over();
            contestant
        }))
    }

    /// Has [`Self::more_callings`] offer them from the first.
    pub fn start_over(&mut self) {
        let Setup { pinned, signature, .. } = self.setup;
        self.kinds = vec![Kind::Function, Kind::Program];
        self.kinds.rotate_left(usize::from(self.ready.reads_input));
        self.kinds.retain(|&kind| pinned.is_none_or(|pinned| pinned.kind == kind));
        self.kinds.retain(|&kind| kind == Kind::Program || !signature.is_text());
        self.ready.functions.iter_mut().for_each(|functions| functions.start_over());
    }

    /// More ways to call the entry, likeliest first, or none when there are no more.
    pub fn more_callings(&mut self) -> Result<Vec<Calling>> {
        while let Some(&kind) = self.kinds.first() {
            let listed = match (kind, &mut self.ready.functions, &self.ready.program) {
                (Kind::Function, Some(functions), _) => functions.more(&self.setup)?,
                (Kind::Program, _, Some(_)) => {
                    self.setup.pinned_or(|| list::programs(self.setup.signature))
                }
                _ => list::Listed { callings: Vec::new(), complete: true },
            };
            self.complete &= listed.complete;
            if kind == Kind::Program || listed.callings.is_empty() {
                self.kinds.remove(0);
            }
            if !listed.callings.is_empty() {
                return Ok(listed.callings);
            }
        }
        Ok(Vec::new())
    }

    /// Why the entry could not be called at all.
    pub fn refusal(&self) -> Fault {
        let own = self.ready.functions.as_ref().and_then(|functions| functions.fault());
        own.unwrap_or_else(|| {
            let kind = if self.ready.program.is_some() { "a full program" } else { "a function" };
            Fault::new(
                Verdict::CompileError,
                format!("this entry can only be {kind}, which the shape does not allow"),
            )
        })
    }

    /// Why the source did not load as a function, if that has been tried.
    pub fn load_fault(&self) -> Option<&Fault> {
        self.arity.get()?.as_ref().err()
    }

    /// Says which function was taken as the entry, if there was a choice.
    pub fn choice(&self) -> Option<String> {
        self.choice.get().cloned().unwrap_or_else(|| self.ready.functions.as_ref()?.choice())
    }

    /// Whether there is any sign that the entry means to be called this way.
    pub fn is_plausible(&self, calling: &Calling) -> bool {
        let mentions_args =
            ["arg", "ARG", "$*"].iter().any(|sign| self.setup.code.contains_str(sign));
        self.could_suit(calling)
            && (calling.channel == Channel::Stdin
                || mentions_args
                || self.setup.language.engine().is_none())
    }

    /// Whether, by what loading the source has shown, `calling` could possibly pass.
    pub fn could_suit(&self, calling: &Calling) -> bool {
        let count = calling.order.len();
        match (calling.kind, self.arity.get()) {
            (_, None) => true,
            (Kind::Program, Some(loaded)) => {
                calling.channel == Channel::Stdin || self.ready.reads_input || loaded.is_err()
            }
            (Kind::Function, Some(Err(_))) => false,
            (Kind::Function, Some(Ok(arity))) => match calling.call {
                Call::Plain => (arity.least..=arity.most).contains(&count),
                Call::List => (arity.least..=arity.most).contains(&1),
                Call::Curried => arity.first < count,
            },
        }
    }
}

impl Setup<'_> {
    pub(super) fn pinned_or(&self, all: impl FnOnce() -> list::Listed) -> list::Listed {
        self.pinned.map_or_else(all, |pinned| list::Listed {
            callings: vec![pinned.clone()],
            complete: true,
        })
    }
}
