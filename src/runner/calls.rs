//! The calls that are made to an entry: in earnest, in a process of their own, or as a trial.

use std::time::Duration;

use anyhow::Result;

use super::contestant::{Contestant, Setup};
use super::harness::{Harness, Manner};
use super::jobs::with_arguments;
use super::warm::Warm;
use super::{Ending, Response};
use crate::sandbox::{Budget, Enough};
use crate::shape::convention::sequence;
use crate::shape::{Calling, Feed, Kind};
use crate::value::Value;

/// What an interpreter's start may take. It is no part of the work that a trial is given time for.
const START: Duration = Duration::from_millis(150);

/// Calls an entry on input after input. A function stays loaded; a program starts anew each time.
pub struct Runner<'a> {
    contestant: &'a Contestant<'a>,
    calling: &'a Calling,
    /// Whether a program may run warm.
    warm: bool,
    harness: Option<Harness>,
    earlier: usize,
}

impl Contestant<'_> {
    /// A fresh start of the entry, to be called in one of the ways that it offered.
    pub fn runner<'r>(&'r self, calling: &'r Calling) -> Runner<'r> {
        Runner { contestant: self, calling, warm: true, harness: None, earlier: 0 }
    }

    /// One call in a process of its own.
    pub fn call_afresh(
        &self,
        calling: &Calling,
        input: &[Value],
        budget: Budget,
    ) -> Result<Response> {
        let call = |budget| Runner { warm: false, ..self.runner(calling) }.call(input, budget);
        match call(budget)? {
            Response { ending: Ending::Starved(_), .. } if calling.kind() == Kind::Function => {
                call(budget.alone())
            }
            response => Ok(response),
        }
    }

    /// One quick call that no other can affect, in a copy of a process that is running already.
    /// It is not quite a real call, so it never grants a pass.
    pub fn trial(&self, calling: &Calling, input: &[Value], time: Duration) -> Result<Response> {
        let budget = Budget { cpu: time, ..self.setup.budget() }.brief();
        if calling.kind() == Kind::Program {
            return self.run(calling, input, budget, true);
        }
        if self.setup.harness().is_some_and(|harness| !harness.copies) {
            return match self.harness(calling, budget)? {
                Ok(mut harness) => harness.call(self, calling, input, budget, Manner::Real),
                Err(response) => Ok(response),
            };
        }
        let mut idle = self.copied.take().filter(|harness| harness.serves(calling));
        loop {
            let is_new = idle.is_none();
            let mut harness = match idle
                .take()
                .map_or_else(|| self.harness(calling, budget), |idle| Ok(Ok(idle)))?
            {
                Ok(harness) => harness,
                Err(response) => return Ok(response),
            };
            let response = harness.call(self, calling, input, budget, Manner::Copied)?;
            let is_lost = !harness.lives();
            if harness.is_sound() {
                self.copied.put_back(harness);
            }
            // A harness may be lost through what earlier trials left in it.
            if is_new || !is_lost || response.ran_long() || calling.is_endless() {
                let restart =
                    if is_lost && response.ran_long() { START / 3 } else { Duration::ZERO };
                return Ok(Response { cost: response.cost + restart, ..response });
            }
        }
    }

    pub fn runs_warm(&self) -> bool {
        self.warm.as_ref().is_some_and(Warm::is_in_use)
    }

    /// Gives every later run of a program a fresh process.
    pub fn stop_running_warm(&self) {
        self.warm.iter().for_each(|warm| warm.give_up());
    }

    /// The output after which an endless calling is stopped.
    pub(super) fn enough(&self, calling: &Calling, input: &[Value]) -> Option<Enough> {
        let count = self.setup.leeway.terms(calling, input).filter(|_| calling.is_endless())?;
        Some(Enough { count, separators: sequence::separators(self.setup.signature) })
    }

    fn run(
        &self,
        calling: &Calling,
        input: &[Value],
        budget: Budget,
        warm: bool,
    ) -> Result<Response> {
        let Some(job) = &self.ready.program else {
            return Ok(Response::silent(Ending::Failed(self.refusal())));
        };
        let Setup { signature, leeway, code, .. } = self.setup;
        let budget = Budget { enough: self.enough(calling, input), ..budget };
        let mut feed =
            Feed::new(calling, &calling.arguments(signature, &leeway.input(calling, input)));
        if self.ready.is_fed_its_source {
            feed.stdin = code.to_vec();
        }
        if feed.is_too_long() {
            return Ok(Response::silent(Ending::TooLong));
        }
        if feed.args.iter().any(|arg| arg.contains('\0')) {
            let reason = "this input cannot go on a command line".to_owned();
            return Ok(Response::silent(Ending::Misfit(reason)));
        }
        let shelled = self.ready.shelled.as_ref().zip(calling.shell.word());
        if let Some(parent) = self.warm.as_ref().filter(|_| warm && !calling.is_endless())
            && let Some(outcome) = parent.run(&feed, shelled.map(|(_, shell)| shell), budget)?
        {
            let ending = Ending::of(&outcome, budget, job.memory);
            return Ok(Response { warm: true, ..Response::new(ending, outcome) });
        }
        let mut job = shelled
            .map_or_else(|| job.clone(), |((job, file), shell)| with_arguments(job, [shell, file]));
        job.command.extend(feed.args.iter().map(Into::into));
        let start = self.setup.language.description().start.map_or(START, |it| it.0);
        let cpu = if budget.brief { budget.cpu + start * 2 } else { budget.cpu };
        let outcome = self.setup.sandbox.run(&job, &feed.stdin, Budget { cpu, ..budget })?;
        let response = Response::new(Ending::of(&outcome, budget, job.memory), outcome);
        Ok(Response { work: response.work.saturating_sub(start), ..response })
    }
}

impl Runner<'_> {
    pub fn call(&mut self, input: &[Value], budget: Budget) -> Result<Response> {
        let Runner { contestant, calling, .. } = *self;
        if calling.kind() == Kind::Program {
            return contestant.run(calling, input, budget, self.warm);
        }
        let mut harness = match self.harness.take() {
            Some(harness) => {
                self.earlier += 1;
                harness
            }
            None => {
                self.earlier = 0;
                match contestant.harness(calling, budget)? {
                    Ok(harness) => harness,
                    Err(response) => return Ok(response),
                }
            }
        };
        let response = harness.call(contestant, calling, input, budget, Manner::Real)?;
        self.harness = Some(harness).filter(Harness::is_sound);
        Ok(response)
    }

    /// How many calls the process that served the last call had served before it.
    pub fn earlier_calls(&self) -> usize {
        self.earlier
    }
}
