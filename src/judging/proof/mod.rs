//! The proof of one shape, which is the only thing that grants a pass.
//!
//! `plan` says which calls it has, `run` makes them, and `examiner` decides on each. The clock
//! decides two things only: a call's time limit, and when repeated calls stop.

mod attempt;
mod cause;
mod examiner;
pub mod plan;
mod run;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow};

pub use attempt::{Attempt, Cause, Counterexample, Examined, Tally};
pub use cause::BEYOND_CHANCE;
pub use examiner::{Examiner, Miss, Promise};

use super::callable::{Callable, Facts};
use super::suite::{Fresh, Suite};
use crate::runner::Ending;
use crate::sandbox::Budget;
use crate::shape::{Calling, Kind, Reading};
use crate::value::text::count;
use crate::workspace::Case;
use plan::{Extras, FEW, PlannedProcess};
use run::Execution;

/// A guess has this part of the time limit for its first cases, and no less than this.
const HURRY: (u32, Duration) = (5, Duration::from_millis(300));

/// How a program's processes may start. The calls are the same either way.
#[derive(Clone, Copy, PartialEq)]
pub enum Shortcuts {
    Warm,
    /// Each is a process of its own, as it must be before the entry is filed or ranked.
    None,
}

pub struct Prover<'a> {
    pub entry: &'a dyn Callable,
    pub facts: Facts<'a>,
    pub examiner: &'a Examiner<'a>,
    pub cases: &'a [Arc<Case>],
    /// Nothing if only `cases` are to be tried, once each.
    pub suite: Option<&'a Suite>,
    shortcuts: Shortcuts,
    /// Called when the examples have been passed.
    pub after_examples: Option<&'a (dyn Fn() + Sync)>,
    fresh: OnceLock<Result<Fresh, String>>,
}

impl<'a> Prover<'a> {
    pub fn new(
        entry: &'a dyn Callable,
        examiner: &'a Examiner<'a>,
        suite: &'a Suite,
        shortcuts: Shortcuts,
    ) -> Self {
        Prover { suite: Some(suite), shortcuts, ..Self::on(entry, examiner, &examiner.cases) }
    }

    /// One that only tries `cases`, for showing which shape does best on them.
    pub fn on(entry: &'a dyn Callable, examiner: &'a Examiner<'a>, cases: &'a [Arc<Case>]) -> Self {
        let (facts, shortcuts, fresh) = (entry.facts(), Shortcuts::Warm, OnceLock::new());
        Prover {
            entry,
            facts,
            examiner,
            cases,
            suite: None,
            shortcuts,
            after_examples: None,
            fresh,
        }
    }

    /// The time limit of one call.
    pub fn limit(&self) -> Duration {
        self.facts.budget.cpu
    }

    /// The time that a guess has for each of its first cases.
    pub fn patience(&self) -> Duration {
        ((self.limit() / HURRY.0).max(HURRY.1) + self.facts.slow_start * 2).min(self.limit())
    }

    /// Whether `attempt`, which was a guess, ran out of less than the full time.
    pub fn was_hurried(&self, attempt: &Attempt) -> bool {
        attempt.ran_long()
            && attempt.passed < FEW
            && self.patience() < self.limit()
            && !attempt.failed.as_ref().is_some_and(Counterexample::is_structural)
    }

    pub fn may_run_warm(&self, calling: &Calling) -> bool {
        calling.kind() == Kind::Program && self.shortcuts == Shortcuts::Warm
    }

    /// Says so if a proof of this `kind` had every allowed input, or went without some of its fresh cases.
    pub fn note(&self, kind: Kind) -> Option<String> {
        // Only the user's own reference may be quoted.
        if let Some(gap) = self
            .suite
            .filter(|it| it.checker.helpers.is_own_reference)
            .and_then(|it| it.gap.clone())
        {
            return Some(gap);
        }
        let rest =
            self.suite?.rest.as_ref().filter(|rest| kind == Kind::Function && !rest.is_empty());
        if let Some(rest) = rest {
            return Some(format!(
                "it also passed the {} that there can be",
                count(rest.len(), "other input")
            ));
        }
        let problem = self.fresh.get()?.as_ref().ok()?.problem?;
        Some(format!("some fresh cases could not be made: {problem}"))
    }

    pub fn plan(&self, calling: &Calling) -> Vec<PlannedProcess> {
        let extras = self.suite.map(|suite| Extras {
            rounds: suite.checker.challenge.repeat,
            fresh: suite.fresh_count(calling.kind()),
            random: suite.random_for(self.facts.code, "order", 0),
        });
        plan::plan(self.cases, &self.facts, calling, extras)
    }

    /// If it `is_guess`, it has only [`Self::patience`] for its first cases.
    pub fn prove(
        &self,
        calling: &Calling,
        readings: &[Reading],
        is_guess: bool,
    ) -> Result<Attempt> {
        let plan = self.plan(calling);
        let run = |budget: Budget| {
            let early =
                Budget { cpu: if is_guess { self.patience() } else { budget.cpu }, ..budget };
            Execution::new(self, (calling, readings), &plan, [early, budget]).finish()
        };
        let mut attempt = run(self.facts.budget)?;
        // The sandbox tries a program again by itself, but a function has to start from the first call.
        let is_starved = |it: &Counterexample| matches!(it.response.ending, Ending::Starved(_));
        if attempt.failed.as_ref().is_some_and(is_starved) && calling.kind() == Kind::Function {
            attempt = run(self.facts.budget.alone())?;
        }
        match is_guess && self.was_hurried(&attempt) || self.confirm(&mut attempt)? {
            true => Ok(attempt),
            false => self.prove(calling, readings, is_guess),
        }
    }

    /// How many cases there are, with the fresh ones.
    fn case_count(&self, kind: Kind) -> usize {
        self.cases.len() + self.suite.map_or(0, |suite| suite.fresh_count(kind))
    }

    /// The case with this index in a plan, unless it is a fresh one that could not be made.
    fn case(&self, index: usize) -> Result<Option<&Arc<Case>>> {
        let Some((suite, index)) = self.suite.zip(index.checked_sub(self.cases.len())) else {
            return Ok(self.cases.get(index));
        };
        let make = || {
            suite
                .fresh_for(self.facts.code, self.examiner.cores)
                .map_err(|error| format!("{error:#}"))
        };
        Ok(self
            .fresh
            .get_or_init(make)
            .as_ref()
            .map_err(|problem| anyhow!("{problem}"))?
            .cases
            .get(index))
    }

    /// Does what is due once `counted` cases have been counted.
    fn mark_progress(&self, counted: usize, tally: &mut Tally) {
        let challenge = &self.examiner.checker.challenge;
        if self.suite.is_some() && counted == self.cases.len() * challenge.repeat {
            tally.check_overall(self.examiner);
        }
        if let Some(tell) = self.after_examples
            && counted == self.examiner.examples
            && !tally.alive().is_empty()
        {
            tell();
        }
    }
}
