//! The calls that are made to an entry: runs of a program, or requests to a function's harness.

use anyhow::Result;

use super::contestant::{Arity, Contestant, Functions, Ready};
use super::warm::Warm;
use super::{Ending, Fault, Response, wire};
use crate::language::definitions::{Definition, choice, entry_point};
use crate::sandbox::{Budget, End, Job, Outcome, Session};
use crate::shape::{Calling, Feed, Kind};
use crate::value::text::{clip, from_bytes};
use crate::value::{Loose, Value, Verdict};

/// Calls an entry on input after input. A function stays loaded; a program starts anew each time.
pub struct Runner<'a> {
    contestant: &'a Contestant<'a>,
    calling: &'a Calling,
    warm: Option<&'a Warm<'a>>,
    session: Option<Session>,
}

impl Contestant<'_> {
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

impl Runner<'_> {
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
            "error" => Ending::Threw(Fault::crash(message.clone(), outcome, message.as_bytes())),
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
