//! Finds a shape, and has it proven. Finding may guess; only a proof grants a pass.
//!
//! After a failed proof, another shape gets one only if it wins a duel on the failed case. So an
//! entry that is sometimes wrong gains nothing by having many shapes. Whatever ends the search
//! while a shape is left to try is kept as the reason why it was cut short.

mod duel;
mod key_cases;
mod queue;
mod untried;

use std::sync::Arc;

use anyhow::Result;

use super::proof::plan::FEW;
use super::proof::{Attempt, Cause, Prover};
use crate::value::Verdict;
use crate::workspace::Case;
use duel::{Duel, duel};
use queue::{CallingQueue, Due, Lead};

/// How many failed proofs end the search. One counts as [`FEW`] if it may be luck or is costly.
const SETBACKS: usize = 16;

/// No duel can tell whether a shape broke an overall rule by luck, so any other must pass this many proofs.
const PROOFS_AFTER_OVERALL: usize = 3;

pub struct Search<'a> {
    pub prover: &'a Prover<'a>,
    queue: CallingQueue<'a>,
    /// The failed proofs, in order. One that was hurried is marked, since it shows no verdict.
    refuted: Vec<(Attempt, bool)>,
    setbacks: usize,
    /// Why the search was cut short, if it was.
    pub shortfall: Option<String>,
}

impl<'a> Search<'a> {
    pub fn new(prover: &'a Prover<'a>) -> Self {
        Search {
            prover,
            queue: CallingQueue::new(prover),
            refuted: Vec::new(),
            setbacks: 0,
            shortfall: None,
        }
    }

    /// The shape that passes its proof, if one is found.
    pub fn run(&mut self) -> Result<Option<Attempt>> {
        while let Some(lead) = self.queue.next()? {
            if !self.deserves_proof(&lead)? {
                continue;
            }
            let prove = || self.prover.prove(&lead.calling, &lead.readings, lead.due == Due::Guess);
            let mut attempt = prove()?;
            let is_suspect = self.failures().any(|it| it.cause() == Some(Cause::Overall));
            for _ in 1..if is_suspect { PROOFS_AFTER_OVERALL } else { 1 } {
                attempt = if attempt.failed.is_none() { prove()? } else { break };
            }
            if attempt.failed.is_none() {
                return Ok(Some(attempt));
            }
            let is_hurried = lead.due == Due::Guess && self.prover.was_hurried(&attempt);
            self.record(attempt, is_hurried.then_some(lead))?;
        }
        self.shortfall = self.shortfall.take().or(self.queue.shortfall()?);
        Ok(None)
    }

    /// Takes in a failure of the shape that [`Self::run`] gave, so that it can be run again.
    pub fn refute(&mut self, attempt: Attempt) -> Result<()> {
        self.record(attempt, None)
    }

    /// The proofs that failed with the full time, in order.
    pub fn failures(&self) -> impl DoubleEndedIterator<Item = &Attempt> {
        self.refuted.iter().filter(|(_, hurried)| !hurried).map(|(attempt, _)| attempt)
    }

    pub fn failed_trials(&self) -> &[Attempt] {
        &self.queue.failed
    }

    pub fn key_cases(&self) -> &[Arc<Case>] {
        &self.queue.key_cases
    }

    /// Whether a proof has run out of time.
    pub fn has_run_long(&self) -> bool {
        self.refuted.iter().any(|(attempt, _)| attempt.ran_long())
    }

    /// Whether a search that found nothing might have gone otherwise on another machine.
    pub fn is_volatile(&self) -> bool {
        let all = self.refuted.iter().map(|(attempt, _)| attempt).chain(self.failed_trials());
        let mut faults = all.flat_map(|attempt| &attempt.failed).map(|failure| &failure.miss.fault);
        self.queue.has_lost_time()
            || self.shortfall.is_some()
            || faults.any(|it| it.volatile || it.verdict == Verdict::JudgeError)
    }

    fn record(&mut self, attempt: Attempt, hurried: Option<Lead>) -> Result<()> {
        let is_hurried = hurried.is_some();
        self.queue.refute(&attempt, hurried);
        let is_grave = attempt.ran_long() && !is_hurried || attempt.cause() != Some(Cause::Input);
        self.refuted.push((attempt, is_hurried));
        self.set_back(if is_grave { FEW } else { 1 }, "too many of them failed only late")
    }

    fn set_back(&mut self, weight: usize, reason: &str) -> Result<()> {
        self.setbacks += weight;
        if self.setbacks >= SETBACKS && self.queue.stop()? {
            self.shortfall.get_or_insert(reason.to_owned());
        }
        Ok(())
    }

    fn deserves_proof(&mut self, lead: &Lead) -> Result<bool> {
        let failures =
            self.refuted.iter().filter_map(|(it, _)| Some((&it.shape, it.failed.as_ref()?)));
        // A failure that hangs on other calls does not show in a trial.
        let last = failures.rev().find(|(shape, failure)| {
            shape.calling.kind() == lead.calling.kind()
                && !failure.is_structural()
                && matches!(failure.cause, Cause::Input | Cause::Chance)
        });
        let Some(last) =
            last.filter(|(shape, _)| shape.calling != lead.calling && lead.due != Due::Proof)
        else {
            return Ok(true);
        };
        const VARIES: &str = "its answers vary, so that no shape can be told from another";
        match duel(self.prover, last, lead)? {
            Duel::Won => return Ok(true),
            Duel::Lost => self.set_back(FEW, VARIES)?,
            Duel::Void => {
                self.shortfall.get_or_insert(VARIES.to_owned());
                self.set_back(SETBACKS, VARIES)?;
            }
        }
        Ok(false)
    }
}
