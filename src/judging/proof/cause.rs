//! Finds out what a failure hangs on: the input, the calls before it, chance, or a shortcut.
//!
//! Only the last of these is forgiven, and then the whole proof is done again without shortcuts.

use std::sync::Arc;

use anyhow::Result;

use super::Prover;
use super::attempt::{Attempt, Cause, Counterexample};
use crate::runner::Start;
use crate::sandbox::Budget;
use crate::shape::Shape;
use crate::value::Verdict;
use crate::workspace::Case;

/// How often a failure must come again, where another run passes, for that to be no accident.
pub const BEYOND_CHANCE: usize = 10;

impl Prover<'_> {
    /// Settles the cause of the failure that ended `attempt`. Tells whether the attempt stands.
    pub fn confirm(&self, attempt: &mut Attempt) -> Result<bool> {
        let Attempt { shape, failed: Some(failure), calls, .. } = attempt else { return Ok(true) };
        let case = Arc::clone(&failure.case);
        let mut stands = true;
        if failure.cause == Cause::Overall {
            // A program that draws on its addresses or its hash seed varies only from process to process.
            let may_be_warm = failure.response.is_shortcut && self.may_run_warm(&shape.calling);
            for (case, answer) in calls.iter().rev().take(BEYOND_CHANCE * 2).filter(|_| may_be_warm)
            {
                let mut process = self.entry.start(&shape.calling, Start::Ordinary);
                let fresh = process.call(&case.input, self.facts.budget)?;
                let fresh = self.examiner.read(case, &fresh, shape.way());
                stands &= !fresh.is_ok_and(|(it, _)| it != *answer);
            }
        } else if failure.response.is_shortcut {
            match self.replay(shape, (&[], failure), Start::Ordinary)? {
                Some(confirmed) => *failure = confirmed,
                None => stands = !self.always_fails(shape, failure)?,
            }
        } else if !failure.earlier.is_empty() && failure.miss.fault.verdict != Verdict::JudgeError {
            let first_time = failure.earlier.iter().position(|it| it.input == case.input);
            match (self.replay(shape, (&[], failure), Start::Ordinary)?, first_time) {
                (None, _) => failure.cause = self.cause_after(shape, failure, 0)?,
                (Some(_), _) if failure.response.ran_long() => {}
                (Some(_), Some(good)) => failure.cause = self.cause_after(shape, failure, good)?,
                (Some(alone), None) => *failure = alone,
            }
        }
        if !stands {
            self.entry.stop_shortcuts();
        }
        Ok(stands)
    }

    /// Whether a case that passes in an ordinary process fails each time with the shortcut.
    fn always_fails(&self, shape: &Shape, failure: &mut Counterexample) -> Result<bool> {
        let start = if self.may_run_warm(&shape.calling) { Start::Warm } else { Start::Fresh };
        for _ in 0..BEYOND_CHANCE {
            if self.replay(shape, (&[], failure), start)?.is_none() {
                failure.cause = Cause::Chance;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The cause of a failure whose case has passed after the first `good` of the earlier calls.
    fn cause_after(&self, shape: &Shape, failure: &Counterexample, good: usize) -> Result<Cause> {
        let fails =
            |calls| anyhow::Ok(self.replay(shape, (calls, failure), Start::Ordinary)?.is_some());
        // Coin tosses look like state in one round out of four.
        let rounds = if self.facts.names_chance { BEYOND_CHANCE } else { 2 };
        for _ in 0..rounds {
            if !fails(&failure.earlier)? || fails(&failure.earlier[..good])? {
                return Ok(Cause::Chance);
            }
        }
        Ok(Cause::EarlierCalls { good })
    }

    /// How the case of `failure` fails in a new start of the entry that has served `earlier`, if it does.
    pub fn replay(
        &self,
        shape: &Shape,
        (earlier, failure): (&[Arc<Case>], &Counterexample),
        start: Start,
    ) -> Result<Option<Counterexample>> {
        let (budget, mut process) = (self.facts.budget, self.entry.start(&shape.calling, start));
        for case in earlier {
            process.call(&case.input, budget)?;
        }
        // A function that is merely slow would take the full time again.
        let is_slow = failure.response.ran_long() && !failure.earlier.is_empty();
        let cpu = if is_slow { self.patience() } else { budget.cpu };
        let response = process.call(&failure.case.input, Budget { cpu, ..budget })?;
        Ok(self.examiner.counterexample(&failure.case, response, shape.way()))
    }
}
