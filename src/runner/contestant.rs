//! An entry that is ready to run, and the ways in which it might be called.

use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;

use super::harness::Harness;
use super::rust::RustFunction;
use super::warm::{Parent, Warm};
use super::{Ending, Fault, Outliners, Response, described, rust};
use crate::cache::Cache;
use crate::language::description::{Engine, Functions, ValueForm};
use crate::language::outline::{ChosenFunction, Outline};
use crate::language::{Language, Toolchain, javascript};
use crate::pool::{Pool, lock};
use crate::sandbox::{Budget, Job, Sandbox};
use crate::shape::list::{self, Variant};
use crate::shape::style;
use crate::shape::{Call, Calling, Chain, Channel, Kind, Leeway, Reading, Shape, Shell};
use crate::value::{Signature, Verdict};
use crate::workspace::Limits;

/// All that it takes to run an entry.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub sandbox: &'a Arc<Sandbox>,
    pub cache: &'a Cache,
    pub outliners: &'a Outliners,
    /// Whether every run of a program gets a fresh process.
    pub cold: bool,
    pub code: &'a [u8],
    pub flags: &'a [String],
    pub signature: &'a Signature,
    pub leeway: &'a Leeway,
    pub limits: Limits,
    /// The only calling to offer, if the golfer has pinned one.
    pub pinned: Option<&'a Calling>,
}

impl Setup<'_> {
    /// The challenge's limits on one call.
    pub fn budget(&self) -> Budget {
        Budget::new(self.limits.time, self.limits.output)
    }

    pub(super) fn harness(&self) -> Option<&Functions> {
        self.language.description().function.as_ref()
    }

    /// Whether the entry must be kept from its own file.
    pub(super) fn hides_source(&self) -> bool {
        self.leeway.convention.wants_source
    }

    /// The name of the function that the golfer says is the entry.
    pub(super) fn pinned_entry(&self) -> Option<&str> {
        self.pinned?.function().entry.as_deref()
    }
}

/// What a language makes of a source: a program, a function, or both when only running can tell.
#[derive(Default)]
pub(super) struct Ready {
    pub program: Option<Job>,
    /// What runs the program in a shell, given the shell's name and then this name for the source.
    pub shelled: Option<(Job, String)>,
    /// Whether the program has no file, and its interpreter reads it from stdin.
    pub is_fed_its_source: bool,
    pub parent: Option<Parent>,
    pub function: Option<Function>,
    pub outline: Outline,
}

pub(super) enum Function {
    /// One harness loads the source, and serves every calling.
    Loaded(Job),
    /// Each typing has a harness of its own.
    Compiled(Box<Mutex<RustFunction>>),
}

pub struct Contestant<'a> {
    pub setup: Setup<'a>,
    pub(super) ready: Ready,
    pub(super) warm: Option<Warm<'a>>,
    /// What came of loading the function for the first time.
    pub(super) loaded: OnceLock<Result<ChosenFunction, Response>>,
    pub(super) chain: Mutex<Chain>,
    /// Harnesses that have not called the function, though copies of them may have.
    pub(super) unused: Pool<Harness>,
    pub(super) copied: Pool<Harness>,
}

impl<'a> Contestant<'a> {
    /// Compiles the entry if need be. The fault is one that no shape can get past.
    pub fn new(setup: Setup<'a>) -> Result<Result<Self, Fault>> {
        let prepared = match setup.language.description().engine {
            Some(Engine::Rust) => rust::prepare(&setup)?,
            None => described::prepare(&setup)?,
        };
        Ok(prepared.map(|mut ready| {
            let parent = ready.parent.take().filter(|_| !setup.cold && !ready.is_fed_its_source);
            Contestant {
                setup,
                ready,
                warm: parent.and_then(|parent| Warm::new(setup.sandbox, parent)),
                loaded: OnceLock::new(),
                chain: Mutex::default(),
                unused: Pool::default(),
                copied: Pool::default(),
            }
        }))
    }

    /// What the entry may be, likeliest first.
    pub fn kinds(&self) -> Vec<Kind> {
        let Ready { program, function, outline, .. } = &self.ready;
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

    /// Whether what the entry did as a program, in a fresh process and with its input on stdin,
    /// leaves room for it to be a function. The functions of a real program are its helpers.
    pub fn may_be_function(&self, as_program: &Response) -> bool {
        let ignores_input = match self.setup.signature.parameters.is_empty() {
            true => as_program.stdout.is_empty(),
            false => as_program.stdin_unread && self.names_arguments() != Some(true),
        };
        ignores_input && matches!(as_program.ending, Ending::Exited(_))
    }

    /// The ways to call the entry as this `kind` that are known by now and that the challenge takes,
    /// likeliest first.
    pub fn variants(&self, kind: Kind) -> Result<Vec<Variant>> {
        let mut variants = self.all_variants(kind)?;
        variants.retain(|variant| self.setup.leeway.permits(&variant.like, Reading::default()));
        Ok(variants)
    }

    fn shells(&self, kind: Kind) -> Vec<Shell> {
        match (self.setup.pinned, &self.ready.shelled) {
            (Some(pinned), _) => vec![pinned.shell],
            (_, Some(_)) => javascript::shells(&self.ready.outline, kind),
            _ => vec![Shell::default()],
        }
    }

    /// Like [`Self::variants`], with those that the challenge refuses.
    pub fn all_variants(&self, kind: Kind) -> Result<Vec<Variant>> {
        let Setup { signature, pinned, leeway, .. } = self.setup;
        let shells = self.shells(kind);
        let default = Calling { shell: shells[0], ..Calling::default_for(kind, signature) };
        let description = self.setup.language.description();
        let forms = match (kind, &self.ready.function) {
            (Kind::Function, Some(Function::Loaded(_))) => {
                self.setup.harness().map_or(&[][..], |harness| &harness.forms)
            }
            (Kind::Function, Some(Function::Compiled(function))) => {
                return lock(function).variants(&self.setup);
            }
            _ => {
                let only = pinned.map(|pinned| vec![Variant::only(pinned.clone())]);
                let signs = &description.signs;
                let reads = !self.setup.flags.is_empty()
                    || signs.input.is_empty()
                    || [&signs.input, &signs.arguments]
                        .iter()
                        .any(|it| self.ready.outline.mentions(it));
                let all =
                    || leeway.variants(list::in_shells(&list::programs(signature), &shells), reads);
                return Ok(only.unwrap_or_else(all));
            }
        };
        self.load_once(&default)?;
        let count = signature.parameters.len();
        let groupings = lock(&self.chain).groupings(count).into_iter().map(Call::grouped);
        let mut calls: Vec<Call> = groupings.collect();
        calls.extend((count > 1 && pinned.is_none()).then_some(Call::List));
        calls.retain(|call| self.suits(&default.with_function(|it| it.call = call.clone())));
        let is_declared = forms.contains(&ValueForm::Declared);
        if calls.is_empty() || self.load_fault().is_some() || is_declared {
            // The entry's own complaint is the best account of why it cannot be called.
            calls = vec![Call::Plain];
        }
        let Some(pinned) = pinned else {
            let options = list::Abilities {
                big_ints: forms.contains(&ValueForm::BigInts),
                tuples: forms.contains(&ValueForm::Tuples),
                objects: forms.contains(&ValueForm::Objects),
                mutable_strings: forms.contains(&ValueForm::MutableStrings),
                aliases: forms.contains(&ValueForm::Aliases),
                typed: is_declared,
            };
            let usual = list::in_shells(&list::functions(signature, options, calls), &shells);
            let variants = leeway.variants(usual, lock(&self.chain).declares(1)).into_iter();
            let (taken, refused) =
                variants.partition(|it| leeway.permits(&it.like, Reading::default()));
            return Ok([style::in_styles(taken, self.setup.language.styles(), signature), refused]
                .concat());
        };
        let calls = if pinned.function().call == Call::Curried {
            calls
        } else {
            vec![pinned.function().call.clone()]
        };
        let meant = calls
            .into_iter()
            .flat_map(|call| list::meant_by(pinned.with_function(|it| it.call = call)));
        Ok(meant.map(Variant::only).collect())
    }

    /// Whether it can be called as this `kind` with no more loading. A program that has failed as
    /// such is not to be loaded as a function.
    pub fn is_ready_as(&self, kind: Kind) -> bool {
        kind == Kind::Program || self.choice().is_some()
    }

    /// Compiles the entry in further ways, if there are any, for [`Self::variants`] to offer.
    pub fn compile_more(&self) -> Result<bool> {
        match &self.ready.function {
            Some(Function::Compiled(function)) => lock(function).compile_more(&self.setup),
            _ => Ok(false),
        }
    }

    /// Whether every way to call the entry is, or will be, offered.
    pub fn offers_all(&self) -> bool {
        let has_orders = self.setup.pinned.is_some() || list::has_every_order(self.setup.signature);
        match &self.ready.function {
            Some(Function::Compiled(function)) => has_orders && lock(function).is_complete(),
            _ => has_orders,
        }
    }

    /// Whether, by what loading and calling the function have shown, `calling` could pass.
    pub fn suits(&self, calling: &Calling) -> bool {
        let is_learnt = matches!(self.ready.function, Some(Function::Loaded(_)));
        let suits =
            if calling.function().spread.is_some() { Chain::suits_spread } else { Chain::suits };
        calling.kind() == Kind::Program
            || !is_learnt
            || self.load_fault().is_none() && suits(&lock(&self.chain), &calling.groups())
    }

    /// Whether there is any sign that the entry means to be called this way.
    pub fn is_plausible(&self, calling: &Calling) -> bool {
        match (calling.kind(), &self.ready.function) {
            (Kind::Program, _) => {
                calling.program().channel == Channel::Stdin || self.names_arguments() != Some(false)
            }
            (_, Some(Function::Loaded(_))) if calling.function().call == Call::List => {
                !lock(&self.chain).declares(calling.order.len())
            }
            (_, Some(Function::Loaded(_))) if calling.function().spread.is_some() => {
                !lock(&self.chain).declares(calling.order.len())
            }
            (_, Some(Function::Loaded(_))) => lock(&self.chain).has_seen(&calling.groups()),
            _ => true,
        }
    }

    /// Whether the source names its command line, if there is a parser to tell.
    pub fn names_arguments(&self) -> Option<bool> {
        let signs = &self.setup.language.description().signs.arguments;
        (!signs.is_empty()).then(|| self.ready.outline.mentions(signs))
    }

    /// Whether the source names something that may differ from one process to the next.
    pub fn names_chance(&self) -> bool {
        self.ready.outline.mentions(&self.setup.language.description().signs.chance)
    }

    pub fn keeps_data(&self) -> bool {
        self.ready.outline.keeps_data()
    }

    /// Why the entry could not be called at all.
    pub fn refusal(&self) -> Fault {
        let own = match &self.ready.function {
            Some(Function::Compiled(function)) => lock(function).fault(self.setup.signature),
            _ => None,
        };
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
        self.loaded.get()?.as_ref().err()?.ending.fault()
    }

    /// The function that is the entry, if that is known by now.
    pub fn choice(&self) -> Option<ChosenFunction> {
        match &self.ready.function {
            Some(Function::Compiled(function)) => Some(lock(function).choice.clone()),
            _ => self.loaded.get()?.as_ref().ok().cloned(),
        }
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
