//! An entry as a function: the harnesses that serve it, and what their calls have shown of it.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result};

use super::harness::{Harness, Manner};
use super::response::{Ending, Fault, Response};
use super::setup::Setup;
use super::typed_function::TypedFunction;
use crate::language::description::ValueForm;
use crate::language::outline::{ChosenFunction, Outline};
use crate::pool::{Pool, lock};
use crate::sandbox::{Budget, Job, JobFile};
use crate::shape::list::{self, Variant};
use crate::shape::{Call, Calling, Chain, Kind, Reading, Shell, style};
use crate::value::{Value, Verdict};

/// About what it costs to replace a harness that a trial has lost.
const RESTART: Duration = Duration::from_millis(50);

const STDIN_FILE: &str = ".stdin";

pub enum Build {
    /// One harness loads the source, and serves every calling.
    Loaded { job: Box<Job>, unbuffered: Option<Box<Job>> },
    /// Each typing has a harness of its own.
    Typed(Box<Mutex<TypedFunction>>),
    /// It is built for one calling, along with other sources.
    Prebuilt(Box<Job>),
}

pub struct FunctionEntry<'a> {
    setup: Setup<'a>,
    outline: Arc<Outline>,
    build: Build,
    /// What came of loading it for the first time.
    loaded: OnceLock<Result<ChosenFunction, Response>>,
    chain: Mutex<Chain>,
    /// Harnesses that have not called it, though copies of them may have.
    unused: Pool<Harness>,
    copied: Pool<Harness>,
}

impl<'a> FunctionEntry<'a> {
    pub fn new(setup: Setup<'a>, outline: &Arc<Outline>, build: Build) -> Self {
        let (loaded, chain, unused, copied) = Default::default();
        FunctionEntry { setup, outline: Arc::clone(outline), build, loaded, chain, unused, copied }
    }

    fn typed(&self) -> Option<&Mutex<TypedFunction>> {
        if let Build::Typed(function) = &self.build { Some(function) } else { None }
    }

    /// What a harness must be made for, to serve `calling`.
    fn purpose(&self, calling: &Calling) -> (Option<usize>, Shell) {
        let typing = |it| Some(lock::<TypedFunction>(it).job(calling, self.setup.signature)?.0);
        (self.typed().and_then(typing), calling.shell)
    }

    /// The ways to call it that are known by now, likeliest first.
    pub fn variants(&self, shells: &[Shell]) -> Result<Vec<Variant>> {
        let Setup { signature, pinned, leeway, .. } = self.setup;
        if let Some(function) = self.typed() {
            return lock(function).variants(&self.setup);
        }
        let default =
            Calling { shell: shells[0], ..Calling::default_for(Kind::Function, signature) };
        let forms = self.setup.harness().map_or(&[][..], |harness| &harness.forms);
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
                lacks_ragged: is_declared,
                references: false,
            };
            let mut usual = list::functions(signature, options, calls);
            if self.setup.may_read_stdin(&self.outline.words) {
                let takes_input = lock(&self.chain).declares(1);
                let at = if takes_input { usual.len() } else { 0 };
                usual.splice(at..at, list::reading_functions(signature));
            }
            let usual = list::in_shells(&usual, shells);
            let variants = leeway.variants(usual, lock(&self.chain).declares(1)).into_iter();
            let (taken, refused) =
                variants.partition(|it| leeway.permits(&it.like, Reading::default()));
            let (styles, words) = (self.setup.language.styles(), &self.outline.words);
            return Ok([style::in_styles(taken, styles, signature, words), refused].concat());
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

    /// Compiles it in further ways, if there are any, for [`Self::variants`] to offer.
    pub fn compile_more(&self) -> Result<bool> {
        self.typed().map_or(Ok(false), |function| lock(function).compile_more(&self.setup))
    }

    /// Whether every typing is, or will be, offered.
    pub fn offers_all(&self) -> bool {
        self.typed().is_none_or(|function| lock(function).is_complete())
    }

    /// Whether, by what loading and calling it have shown, `calling` could pass.
    pub fn suits(&self, calling: &Calling) -> bool {
        let suits =
            if calling.function().spread.is_some() { Chain::suits_spread } else { Chain::suits };
        self.typed().is_some()
            || self.load_fault().is_none() && suits(&lock(&self.chain), &calling.groups())
    }

    /// Whether there is any sign that it means to be called this way.
    pub fn is_plausible(&self, calling: &Calling) -> bool {
        let (chain, own) = (lock(&self.chain), calling.function());
        match own.call == Call::List || own.spread.is_some() {
            _ if self.typed().is_some() => true,
            true => !chain.declares(calling.order.len()),
            false => chain.has_seen(&calling.groups()),
        }
    }

    /// Why no typing of it compiles.
    pub fn compile_fault(&self) -> Option<Fault> {
        lock(self.typed()?).fault(self.setup.signature, self.setup.language.typings()?)
    }

    /// Why the source did not load as a function, if that has been tried.
    pub fn load_fault(&self) -> Option<&Fault> {
        self.loaded.get()?.as_ref().err()?.ending.fault()
    }

    /// Which of the source's functions it is, if that is known by now.
    pub fn chosen(&self) -> Option<ChosenFunction> {
        match self.typed() {
            Some(function) => Some(lock(function).choice.clone()),
            None => self.loaded.get()?.as_ref().ok().cloned(),
        }
    }

    /// What the interpreter says of the source's syntax, if it objects.
    pub fn syntax_error(&self) -> Result<Option<Fault>> {
        let fault = match (&self.build, self.loaded.get()) {
            (Build::Loaded { job, .. }, None) => {
                let mut harness = Harness::new(&self.setup, job, Default::default())?;
                let parsed = harness.parse(&self.outline, self.setup.budget())?;
                parsed.err().and_then(|response| response.ending.fault().cloned())
            }
            _ => self.load_fault().cloned(),
        };
        Ok(fault.filter(|fault| fault.verdict == Verdict::CompileError))
    }

    /// Loads it, unless that has been done, so that its arity is known.
    fn load_once(&self, calling: &Calling) -> Result<()> {
        if self.loaded.get().is_none() {
            let mut started = self.harness(calling, self.setup.budget())?;
            if self.loaded.get().is_none() {
                started = self.harness(calling, self.setup.budget().alone())?;
            }
            started.into_iter().for_each(|harness| self.unused.put_back(harness));
        }
        Ok(())
    }

    /// A harness that has loaded it and not called it, or why there is none.
    pub fn harness(&self, calling: &Calling, budget: Budget) -> Result<Result<Harness, Response>> {
        if let Some(Err(response)) = self.loaded.get() {
            return Ok(Err(response.clone()));
        }
        match self.unused.take().filter(|harness| harness.made_for == self.purpose(calling)) {
            Some(harness) => Ok(Ok(harness)),
            None => self.start(calling, None, budget),
        }
    }

    /// A new harness that has loaded it.
    fn start(
        &self,
        calling: &Calling,
        stdin: Option<Vec<u8>>,
        budget: Budget,
    ) -> Result<Result<Harness, Response>> {
        let new = |job: &Job| {
            let mut job =
                Job { stdin: stdin.as_ref().map(|_| STDIN_FILE.to_owned()), ..job.clone() };
            job.files.extend(stdin.as_deref().map(|it| JobFile::new(STDIN_FILE, it)));
            Harness::new(&self.setup, &job, self.purpose(calling))
        };
        // Loading is the same in every shape, so it always has the full time.
        let budget = Budget { alone: budget.alone, ..self.setup.budget() };
        match &self.build {
            Build::Loaded { job, .. } => {
                let mut harness = new(job)?;
                let loaded = harness.load((&self.setup, &self.outline), &self.chain, budget)?;
                if !matches!(loaded, Err(Response { ending: Ending::Starved(_), .. }))
                    || budget.alone
                {
                    // The first load stands for all.
                    let _ = self.loaded.set(loaded.clone());
                }
                Ok(loaded.map(|_| harness))
            }
            Build::Typed(function) => {
                let job = lock(function).job(calling, self.setup.signature).map(|it| it.1.clone());
                let job = job.context("the shape has types that the entry was not compiled for")?;
                let mut harness = new(&job)?;
                Ok(harness.step("", budget)?.map(|_| harness))
            }
            Build::Prebuilt(job) => {
                let mut harness = new(job)?;
                Ok(harness.step("", budget)?.map(|_| harness))
            }
        }
    }

    pub fn call(
        &self,
        harness: &mut Harness,
        (calling, input): (&Calling, &[Value]),
        budget: Budget,
        manner: Manner,
    ) -> Result<Response> {
        let mut response =
            harness.call((&self.setup, &self.chain), calling, input, budget, manner)?;
        if let Some(function) = self.typed().filter(|_| !response.stderr.is_empty()) {
            response.stderr = lock(function).compiler.translate(response.stderr);
        }
        Ok(response)
    }

    /// One call of a function that reads stdin. That can be read only once, so the harness is new.
    pub fn call_with_stdin(
        &self,
        calling: &Calling,
        input: &[Value],
        budget: Budget,
    ) -> Result<Response> {
        match self.start(calling, Some(self.setup.feed(calling, input).stdin), budget)? {
            Ok(mut harness) => self.call(&mut harness, (calling, input), budget, Manner::Real),
            Err(response) => Ok(response),
        }
    }

    /// One call in a new harness that holds no output back, if its language has such a thing.
    pub fn call_unbuffered(
        &self,
        calling: &Calling,
        input: &[Value],
        budget: Budget,
    ) -> Result<Option<Response>> {
        let (Build::Loaded { unbuffered: Some(job), .. }, None) =
            (&self.build, calling.function().stdin)
        else {
            return Ok(None);
        };
        let mut harness = Harness::new(&self.setup, job, self.purpose(calling))?;
        Ok(Some(match harness.load((&self.setup, &self.outline), &self.chain, budget)? {
            Ok(_) => self.call(&mut harness, (calling, input), budget, Manner::Real)?,
            Err(response) => response,
        }))
    }

    /// One call in a copy of a harness, or in a new harness if the language makes no copies.
    pub fn trial(&self, calling: &Calling, input: &[Value], budget: Budget) -> Result<Response> {
        if calling.function().stdin.is_some() {
            return self.call_with_stdin(calling, input, budget);
        }
        let copies = self.setup.harness().is_none_or(|harness| harness.copies);
        let manner = if copies { Manner::Copied } else { Manner::Real };
        let mut idle =
            self.copied.take().filter(|harness| harness.made_for == self.purpose(calling));
        loop {
            let is_new = idle.is_none();
            let started =
                idle.take().map_or_else(|| self.harness(calling, budget), |it| Ok(Ok(it)));
            let mut harness = match started? {
                Ok(harness) => harness,
                Err(response) => return Ok(response),
            };
            let response = self.call(&mut harness, (calling, input), budget, manner)?;
            let is_lost = !harness.lives();
            if copies && harness.is_sound() {
                self.copied.put_back(harness);
            }
            // A harness may be lost through what earlier trials left in it.
            if is_new || !is_lost || response.ran_long() || calling.is_endless() {
                let restart = if is_lost && response.ran_long() { RESTART } else { Duration::ZERO };
                return Ok(Response { cost: response.cost + restart, ..response });
            }
        }
    }
}
