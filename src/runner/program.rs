//! An entry as a program: each call is a process, or a warm run.

use std::time::Duration;

use anyhow::Result;

use super::jobs::with_arguments;
use super::response::{Ending, Response};
use super::setup::Setup;
use super::warm::Warm;
use crate::language::outline::Outline;
use crate::sandbox::{Budget, Job};
use crate::shape::list::{self, Variant};
use crate::shape::{Calling, Shell};
use crate::value::Value;

/// What an interpreter's start may take. It is no part of the work that a trial is given time for.
pub const START: Duration = Duration::from_millis(150);

pub struct ProgramEntry<'a> {
    pub setup: Setup<'a>,
    pub job: Job,
    /// What runs it in a shell, given the shell's name and then this name for the source.
    pub shelled: Option<(Job, String)>,
    /// Whether it has no file, and its interpreter reads it from stdin.
    pub is_fed_its_source: bool,
    pub warm: Option<Warm<'a>>,
}

impl<'a> ProgramEntry<'a> {
    /// One that `job` starts afresh for each call.
    pub fn new(setup: Setup<'a>, job: Job) -> Self {
        ProgramEntry { setup, job, shelled: None, is_fed_its_source: false, warm: None }
    }

    /// The ways to call it, likeliest first.
    pub fn variants(&self, outline: &Outline, shells: &[Shell]) -> Vec<Variant> {
        let Setup { signature, pinned, leeway, language, flags, .. } = self.setup;
        if let Some(pinned) = pinned {
            return vec![Variant::only(pinned.clone())];
        }
        let signs = &language.description().signs;
        let reads = !flags.is_empty()
            || signs.input.is_empty()
            || [&signs.input, &signs.arguments].iter().any(|it| outline.mentions(it));
        leeway.variants(list::in_shells(&list::programs(signature), shells), reads)
    }

    pub fn run(
        &self,
        calling: &Calling,
        input: &[Value],
        budget: Budget,
        warm: bool,
    ) -> Result<Response> {
        let setup = &self.setup;
        let budget = Budget { enough: setup.enough(calling, input), ..budget };
        let mut feed = setup.feed(calling, input);
        if self.is_fed_its_source {
            feed.stdin = setup.code.to_vec();
        }
        if feed.is_too_long() {
            return Ok(Response::silent(Ending::TooLong));
        }
        if feed.args.iter().any(|arg| arg.contains('\0')) {
            let reason = "this input cannot go on a command line".to_owned();
            return Ok(Response::silent(Ending::Misfit(reason)));
        }
        let shelled = self.shelled.as_ref().zip(calling.shell.word());
        if let Some(parent) = self.warm.as_ref().filter(|_| warm && !calling.is_endless())
            && let Some(outcome) = parent.run(&feed, shelled.map(|(_, shell)| shell), budget)?
        {
            let ending = Ending::of(&outcome, budget, self.job.memory);
            return Ok(Response { warm: true, ..Response::new(ending, outcome) });
        }
        let mut job = shelled.map_or_else(
            || self.job.clone(),
            |((job, file), shell)| with_arguments(job, [shell, file]),
        );
        job.command.extend(feed.args.iter().map(Into::into));
        let start = setup.language.description().start.map_or(START, |it| it.0);
        let cpu = if budget.brief { budget.cpu + start * 2 } else { budget.cpu };
        let outcome = setup.sandbox.run(&job, &feed.stdin, Budget { cpu, ..budget })?;
        let response = Response::new(Ending::of(&outcome, budget, job.memory), outcome);
        Ok(Response { work: response.work.saturating_sub(start), ..response })
    }
}
