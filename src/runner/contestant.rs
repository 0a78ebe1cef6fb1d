//! An entry that is ready to run, and the ways in which it might be called.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::function::FunctionEntry;
use super::program::{ProgramEntry, Start};
use super::ready::Ready;
use super::response::{Ending, Fault, Response};
use super::setup::Setup;
use super::{described, rust};
use crate::language::description::Engine;
use crate::language::footer::FunctionPlace;
use crate::language::javascript;
use crate::language::outline::{ChosenFunction, Outline};
use crate::sandbox::Budget;
use crate::shape::list::{self, Variant};
use crate::shape::{Call, Calling, Channel, Kind, Reading, Shape, Shell, style};
use crate::value::{Value, Verdict};

pub struct Contestant<'a> {
    pub setup: Setup<'a>,
    outline: Arc<Outline>,
    pub(super) program: Option<ProgramEntry<'a>>,
    pub(super) function: Option<FunctionEntry<'a>>,
}

impl<'a> Contestant<'a> {
    /// Compiles the entry if need be. The fault is one that no shape can get past.
    pub fn new(setup: Setup<'a>) -> Result<Result<Self, Fault>> {
        let prepared = match setup.language.description().engine {
            Some(Engine::Rust) => rust::prepare(&setup)?,
            None => described::prepare(&setup)?,
        };
        Ok(prepared.map(|ready| Contestant::of(setup, ready)))
    }

    pub(super) fn of(setup: Setup<'a>, Ready { outline, program, function }: Ready<'a>) -> Self {
        Contestant { setup, outline, program, function }
    }

    /// What the entry may be, likeliest first.
    pub fn kinds(&self) -> Vec<Kind> {
        let Contestant { program, function, outline, .. } = self;
        let signs = &self.setup.language.description().signs.function;
        let mut kinds = match self.setup.pinned {
            Some(pinned) => vec![pinned.kind()],
            None if !self.setup.leeway.takes_functions => vec![Kind::Program],
            None if outline.only_defines() => vec![Kind::Function],
            None if outline.offers_function() || outline.mentions(signs) => {
                vec![Kind::Function, Kind::Program]
            }
            None => vec![Kind::Program, Kind::Function],
        };
        kinds.retain(|kind| match kind {
            Kind::Function => function.is_some(),
            Kind::Program => program.is_some(),
        });
        kinds
    }

    /// Whether its likeliest calling is the only one.
    pub fn has_one_calling(&self) -> bool {
        let is_whole = |pinned: &Calling| pinned.function().call != Call::Curried;
        !self.setup.leeway.takes_functions || self.setup.pinned.is_some_and(is_whole)
    }

    /// What it prints for `input` in a short time, with nothing held back in a buffer, if its
    /// language can be run so.
    pub fn printed_unbuffered(
        &self,
        calling: &Calling,
        input: &[Value],
    ) -> Result<Option<Vec<u8>>> {
        let budget = Budget { cpu: self.setup.limits.time / 10, ..self.setup.budget() }.brief();
        let response = match (self.function_for(calling), &self.program) {
            (Some(function), _) => function.call_unbuffered(calling, input, budget)?,
            (_, Some(program)) => program.run_unbuffered(calling, input, budget)?,
            _ => None,
        };
        Ok(response.map(|it| it.stdout))
    }

    /// The ways to call the entry as this `kind` that are known by now and that the challenge takes,
    /// likeliest first.
    pub fn variants(&self, kind: Kind) -> Result<Vec<Variant>> {
        let mut variants = self.all_variants(kind)?;
        variants.retain(|variant| self.setup.leeway.permits(&variant.like, Reading::default()));
        if self.setup.leeway.keeps_order {
            variants = variants.into_iter().map(|it| Variant::only(it.like)).collect();
        }
        Ok(variants)
    }

    /// Like [`Self::variants`], with those that the challenge refuses.
    pub fn all_variants(&self, kind: Kind) -> Result<Vec<Variant>> {
        let shells = match (self.setup.pinned, &self.program) {
            (Some(pinned), _) => vec![pinned.shell],
            (_, Some(ProgramEntry { shelled: Some(_), .. })) => {
                javascript::shells(&self.outline, kind)
            }
            _ => vec![Shell::default()],
        };
        match (kind, &self.function, &self.program) {
            (Kind::Function, Some(function), _) => function.variants(&shells),
            (Kind::Program, _, Some(program)) => Ok(program.variants(&self.outline, &shells)),
            _ => Ok(Vec::new()),
        }
    }

    /// The function that `calling` is for, if it is for one.
    pub(super) fn function_for(&self, calling: &Calling) -> Option<&FunctionEntry<'a>> {
        self.function.as_ref().filter(|_| calling.kind() == Kind::Function)
    }

    /// Whether it can be called as this `kind` with no more loading. A program that has failed as
    /// such is not to be loaded as a function.
    pub fn is_ready_as(&self, kind: Kind) -> bool {
        kind == Kind::Program || self.choice().is_some()
    }

    /// Compiles the entry in further ways, if there are any, for [`Self::variants`] to offer.
    pub fn compile_more(&self) -> Result<bool> {
        self.function.as_ref().map_or(Ok(false), FunctionEntry::compile_more)
    }

    /// Whether every way to call the entry is, or will be, offered.
    pub fn offers_all(&self) -> bool {
        let has_orders = self.setup.pinned.is_some() || list::has_every_order(self.setup.signature);
        has_orders && self.function.as_ref().is_none_or(FunctionEntry::offers_all)
    }

    /// Whether, by what loading and calling the function have shown, `calling` could pass.
    pub fn suits(&self, calling: &Calling) -> bool {
        self.function_for(calling).is_none_or(|function| function.suits(calling))
    }

    /// Whether there is any sign that the entry means to be called this way.
    pub fn is_plausible(&self, calling: &Calling) -> bool {
        match self.function_for(calling) {
            Some(function) => function.is_plausible(calling),
            None => calling.is_fed_on(Channel::Stdin) || self.names_arguments() != Some(false),
        }
    }

    /// Whether the source names its command line, if there is a parser to tell.
    pub fn names_arguments(&self) -> Option<bool> {
        let signs = &self.setup.language.description().signs.arguments;
        (!signs.is_empty()).then(|| self.outline.mentions(signs))
    }

    /// Whether the source names something that may differ from one process to the next.
    pub fn names_chance(&self) -> bool {
        self.outline.mentions(&self.setup.language.description().signs.chance)
    }

    pub fn keeps_data(&self) -> bool {
        self.outline.keeps_data()
    }

    /// Why the entry could not be called at all.
    pub fn refusal(&self) -> Fault {
        self.function.as_ref().and_then(FunctionEntry::compile_fault).unwrap_or_else(|| {
            let kind = if self.program.is_some() { "a full program" } else { "a function" };
            let message = format!("this entry can only be {kind}, which the shape does not allow");
            Fault::new(Verdict::CompileError, message)
        })
    }

    /// Why the source did not load as a function, if that has been tried.
    pub fn load_fault(&self) -> Option<&Fault> {
        self.function.as_ref()?.load_fault()
    }

    /// What the interpreter says of the source's syntax, if it objects.
    pub fn syntax_error(&self) -> Result<Option<Fault>> {
        self.function.as_ref().map_or(Ok(None), FunctionEntry::syntax_error)
    }

    /// The function that is the entry, if that is known by now.
    pub fn choice(&self) -> Option<ChosenFunction> {
        self.function.as_ref()?.chosen()
    }

    /// Where the source has the function that is the entry. It is loaded to find that out.
    pub fn function_place(&self) -> Result<Option<FunctionPlace>> {
        self.variants(Kind::Function)?;
        Ok(self.choice().map(|chosen| self.outline.place_of(&chosen)))
    }

    /// One quick call that no other can affect, in a copy of a process that is running already.
    /// It is not quite a real call, so it never grants a pass.
    pub fn trial(&self, calling: &Calling, input: &[Value], time: Duration) -> Result<Response> {
        let budget = Budget { cpu: time, ..self.setup.budget() }.brief();
        match self.function_for(calling) {
            Some(function) => function.trial(calling, input, budget),
            None => self.run(calling, input, budget, Start::Warm),
        }
    }

    pub(super) fn run(
        &self,
        calling: &Calling,
        input: &[Value],
        budget: Budget,
        start: Start,
    ) -> Result<Response> {
        match self.program.as_ref().filter(|_| calling.kind() == Kind::Program) {
            Some(program) => program.run(calling, input, budget, start),
            None => Ok(Response::silent(Ending::Failed(self.refusal()))),
        }
    }

    /// Gives every later run of a program an ordinary start.
    pub fn stop_shortcuts(&self) {
        self.program.iter().for_each(ProgramEntry::stop_shortcuts);
    }

    /// What to call the function in a message.
    pub fn name(&self) -> String {
        self.choice().and_then(|choice| choice.name).unwrap_or_else(|| "f".to_owned())
    }

    /// A shape in plain words.
    pub fn describe(&self, shape: &Shape) -> String {
        let Setup { signature, leeway, language, .. } = self.setup;
        let styles = if shape.calling.kind() == Kind::Function { language.styles() } else { &[] };
        let usual = shape.describe(signature, leeway, &self.name());
        [vec![&*usual], style::in_words(&shape.calling, styles, signature)].concat().join(", ")
    }
}
