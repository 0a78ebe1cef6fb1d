//! An entry that is ready to run, and the calls that are made to it.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use bstr::ByteSlice;

use super::definitions::{Definition, choice, entry_point};
use super::shape::{Call, Calling, Channel, Kind};
use super::warm::{Parent, Warm};
use super::{Ending, Fault, Feed, Language, Response, Toolchain, command, shapes, wire};
use crate::cache::Cache;
use crate::sandbox::{Budget, End, Job, Outcome, Sandbox, Session};
use crate::value::text::{clip, from_bytes};
use crate::value::{Loose, Signature, Value, Verdict};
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
    fn more(&mut self, setup: &Setup) -> Result<shapes::Listed>;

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
struct Arity {
    least: usize,
    most: usize,
    /// How many it takes first when curried.
    first: usize,
}

pub struct Contestant<'a> {
    pub setup: Setup<'a>,
    ready: Ready,
    warm: Option<Warm<'a>>,
    /// The kinds of calling that are still to be offered.
    kinds: Vec<Kind>,
    /// Whether every calling is, or will be, offered.
    pub complete: bool,
    /// Known once the function has been loaded, or has failed to load.
    arity: OnceLock<Result<Arity, Fault>>,
    choice: OnceLock<Option<String>>,
}

impl<'a> Contestant<'a> {
    /// Compiles the entry if need be. The fault is one that no shape can get past.
    pub fn new(setup: Setup<'a>) -> Result<Result<Self, Fault>> {
        let prepare = setup
            .language
            .built_in
            .map_or(command::prepare as super::Prepare, |language| language.prepare);
        Ok(prepare(&setup)?.map(|mut ready| {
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
                    self.setup.pinned_or(|| shapes::programs(self.setup.signature))
                }
                _ => shapes::Listed { callings: Vec::new(), complete: true },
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
                || self.setup.language.built_in.is_none())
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

    /// A fresh start of the entry, to be called in one of the ways that it offered.
    pub fn runner<'r>(&'r self, calling: &'r Calling) -> Runner<'r> {
        Runner { contestant: self, calling, warm: self.warm.as_ref(), session: None }
    }

    /// One call in a process of its own.
    pub fn call_afresh(
        &self,
        calling: &Calling,
        input: &[Value],
        budget: Budget,
    ) -> Result<Response> {
        let call = |budget| Runner { warm: None, ..self.runner(calling) }.call(input, budget);
        match call(budget)? {
            Response { ending: Ending::Starved(_), .. } if calling.kind == Kind::Function => {
                call(budget.alone())
            }
            response => Ok(response),
        }
    }
}

impl Setup<'_> {
    pub(super) fn pinned_or(&self, all: impl FnOnce() -> shapes::Listed) -> shapes::Listed {
        self.pinned.map_or_else(all, |pinned| shapes::Listed {
            callings: vec![pinned.clone()],
            complete: true,
        })
    }
}

/// Calls an entry on input after input. A function stays loaded; a program starts anew each time.
pub struct Runner<'a> {
    contestant: &'a Contestant<'a>,
    calling: &'a Calling,
    warm: Option<&'a Warm<'a>>,
    session: Option<Session>,
}

impl<'a> Runner<'a> {
    pub fn call(&mut self, input: &[Value], budget: Budget) -> Result<Response> {
        match (self.calling.kind, &self.contestant.ready) {
            (Kind::Program, Ready { program: Some(job), .. }) => self.run(job, input, budget),
            (Kind::Function, Ready { functions: Some(functions), .. }) => {
                let response = self.call_function(functions.as_ref(), input, budget)?;
                if !matches!(response.ending, Ending::Returned(_) | Ending::Threw(_)) {
                    self.session = None;
                }
                Ok(Response { stderr: functions.translate(response.stderr), ..response })
            }
            _ => Ok(Response::silent(Ending::Failed(self.contestant.refusal()))),
        }
    }

    fn run(&self, job: &Job, input: &[Value], budget: Budget) -> Result<Response> {
        let feed = Feed::new(self.calling, input);
        if !feed.is_possible() {
            return Ok(Response::silent(Ending::Misfit(
                "this input cannot go on a command line".to_owned(),
            )));
        }
        if let Some(outcome) = self.warm.map(|warm| warm.run(&feed, budget)).transpose()?.flatten()
        {
            return Ok(Response {
                warm: true,
                ..Response::new(Ending::of(&outcome, budget, job.memory), outcome)
            });
        }
        let mut job = job.clone();
        job.command.extend(feed.args.iter().map(Into::into));
        let outcome = self.contestant.setup.sandbox.run(&job, &feed.stdin, budget)?;
        Ok(Response::new(Ending::of(&outcome, budget, job.memory), outcome))
    }

    fn call_function(
        &mut self,
        functions: &dyn Functions,
        input: &[Value],
        budget: Budget,
    ) -> Result<Response> {
        let request = match wire::call(self.calling, input) {
            Ok(request) => request,
            Err(reason) => return Ok(Response::silent(Ending::Misfit(reason))),
        };
        let mut session = match self.session.take() {
            Some(session) => session,
            None => match self.load(functions, budget)? {
                Ok(session) => session,
                Err(response) => return Ok(response),
            },
        };
        let outcome = session.exchange(request.as_bytes(), budget)?;
        self.session = Some(session);
        let ending = match wire::read(&outcome.reply).filter(|_| outcome.end == End::Replied) {
            Some(("value", mut values)) if values.len() == 1 => Ending::Returned(values.remove(0)),
            _ => self.trouble(&outcome, budget),
        };
        Ok(Response::new(ending, outcome))
    }

    fn load(&self, functions: &dyn Functions, budget: Budget) -> Result<Result<Session, Response>> {
        let setup = &self.contestant.setup;
        // Loading is the same in every shape, so it always has the full time.
        let budget = Budget { cpu: setup.limits.time, ..budget };
        let mut session = setup.sandbox.start(&functions.job(self.calling))?;
        let mut outcome =
            session.exchange(format!("load i{}\n", budget.output).as_bytes(), budget)?;
        if let (End::Replied, Some(("functions", found))) =
            (outcome.end, wire::read(&outcome.reply))
            && let definitions = found.iter().map(definition).collect::<Vec<_>>()
            && let Some(index) = entry_point(&definitions, self.calling.order.len())
        {
            self.contestant.choice.get_or_init(|| choice(&definitions, index));
            outcome = session.exchange(format!("pick i{index}\n").as_bytes(), budget)?;
        }
        if let (End::Replied, Some(("arity", counts))) = (outcome.end, wire::read(&outcome.reply))
            && let [least, most, first] =
                counts.iter().filter_map(|n| text(n).parse().ok()).collect::<Vec<_>>()[..]
        {
            self.contestant.arity.get_or_init(|| Ok(Arity { least, most, first }));
            return Ok(Ok(session));
        }
        let ending = match self.trouble(&outcome, budget) {
            Ending::Failed(fault) | Ending::Threw(fault) => {
                self.contestant.arity.get_or_init(|| Err(fault.clone()));
                Ending::NoFunction(fault)
            }
            other => other,
        };
        Ok(Err(Response::new(ending, outcome)))
    }

    /// What went wrong, when a request did not get the reply that it is for.
    fn trouble(&self, outcome: &Outcome, budget: Budget) -> Ending {
        let failed = |verdict, message: String| Ending::Failed(Fault::new(verdict, message));
        let memory = self.contestant.setup.limits.memory;
        if outcome.end != End::Replied {
            return match Ending::of(outcome, budget, memory) {
                Ending::Exited(Some(fault)) => Ending::Failed(fault),
                Ending::Exited(None) => {
                    failed(Verdict::RuntimeError, "it exited before it returned".to_owned())
                }
                limit => limit,
            };
        }
        let (verb, values) = wire::read(&outcome.reply).unwrap_or_default();
        let message = clip(&values.first().map(text).unwrap_or_default(), 1000);
        match verb {
            "error" => Ending::Threw(Fault::crash(message.clone(), message.as_bytes())),
            "syntax" => failed(Verdict::CompileError, message),
            "misfit" => Ending::Misfit(message),
            "functions" => {
                failed(Verdict::WrongAnswer, "the source defines no function".to_owned())
            }
            "large" => {
                Ending::of(&Outcome { end: End::OutputLimit, ..outcome.clone() }, budget, memory)
            }
            _ => {
                let found = clip(&from_bytes(&outcome.reply), 40);
                failed(
                    Verdict::RuntimeError,
                    format!("it wrote `{found}` to descriptor 3, which is the judge's"),
                )
            }
        }
    }
}

fn text(value: &Loose) -> String {
    match value {
        Loose::String(text) | Loose::Other(text) | Loose::Word(text) => text.clone(),
        _ => String::new(),
    }
}

fn definition(value: &Loose) -> Definition {
    let part = |index: usize| match value {
        Loose::List(parts) => parts.get(index).map(text).unwrap_or_default(),
        _ => String::new(),
    };
    Definition { name: part(0), text: part(1), parameters: part(2).parse().unwrap_or(0) }
}
