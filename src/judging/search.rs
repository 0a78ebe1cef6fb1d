//! Finds a shape, then proves it; and if none passes, settles on the failure to report.
//!
//! Only a proof grants a pass. After a failed one, another shape gets a proof only if it wins a
//! duel on the failed case. So an entry that is sometimes wrong gains nothing by having many shapes.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::Report;
use super::attempt::{Attempt, Cause};
use super::duel::{Duel, duel};
use super::examiner::Promise;
use super::find::{Finder, Proposal, rank};
use super::near_miss::near_miss;
use super::proof::{Extent, Prover};
use crate::runner::Fault;
use crate::shape::convention::quine;
use crate::shape::{Kind, Reading};
use crate::value::Verdict;

/// The most proofs that one entry gets, and the most that may run out of the full time.
const MAX_PROOFS: usize = 16;
const MAX_TIME_OUTS: usize = 3;

/// How many shapes may pass the telling cases and then fail one of them in a duel.
const MAX_LOST_DUELS: usize = 5;

/// No duel can tell whether a shape broke an overall rule by luck. So any other shape must pass this
/// many proofs more, and only so many shapes may break one.
const FURTHER_PROOFS: usize = 2;
const MAX_OVERALL_FAILURES: usize = 4;

pub struct Search<'a> {
    prover: &'a Prover<'a>,
    finder: Finder<'a>,
    /// The failed proofs, in order. One that was hurried is marked, since it shows no verdict.
    refuted: Vec<(Attempt, bool)>,
    lost_duels: usize,
}

impl<'a> Search<'a> {
    pub fn new(prover: &'a Prover<'a>) -> Self {
        Search { prover, finder: Finder::new(prover), refuted: Vec::new(), lost_duels: 0 }
    }

    /// The shape that passes, or else the one that got furthest. Puts what else the search showed
    /// on `report`. If the entry offers no way to call it, that is the report's verdict.
    pub fn run(&mut self, report: &mut Report) -> Result<Option<Attempt>> {
        while let Some(proposal) = self.finder.next()? {
            if !self.deserves_proof(&proposal)? {
                continue;
            }
            let prove =
                || self.prover.prove(&proposal.calling, &proposal.readings, proposal.extent);
            let mut attempt = prove()?;
            for _ in 0..if self.overall_failures() > 0 { FURTHER_PROOFS } else { 0 } {
                attempt = if attempt.failed.is_none() { prove()? } else { break };
            }
            if attempt.failed.is_none() {
                report.notes.retain(|note| Some(note) != self.prover.note().as_ref());
                report.notes.extend(self.prover.note());
                return Ok(Some(attempt));
            }
            let is_hurried = proposal.extent == Extent::Guess && self.prover.was_hurried(&attempt);
            self.record(attempt, is_hurried.then_some(proposal));
        }
        let Some(mut best) = self.furthest()? else {
            report.reject(self.refusal()?);
            report.notes.extend(near_miss(self.prover, &self.prover.cases[..1])?);
            return Ok(None);
        };
        self.prover.tell_examples(&best);
        self.explain(&mut best, report)?;
        if self.refuted.iter().all(|(attempt, _)| !attempt.ran_long()) {
            report.notes.extend(near_miss(self.prover, &self.finder.telling.0)?);
        }
        let shortfall = self.finder.shortfall();
        report.volatile |= self.finder.volatile || shortfall.is_some();
        report.notes.extend(shortfall.map(|reason| {
            format!("the search for a shape was cut short: {reason}; pin yours with --shape")
        }));
        Ok(Some(best))
    }

    /// Why the entry offers no way to call it that the challenge takes.
    fn refusal(&self) -> Result<Fault> {
        let contestant = self.prover.contestant;
        let kinds = contestant.kinds().into_iter();
        let all: Vec<_> =
            kinds.map(|kind| contestant.all_variants(kind)).flatten_ok().try_collect()?;
        let objection = all
            .first()
            .and_then(|it| contestant.setup.leeway.objection(&it.like, Reading::default()));
        Ok(objection.map_or_else(
            || contestant.refusal(),
            |objection| Fault::new(Verdict::WrongAnswer, format!("it needs {objection}")),
        ))
    }

    /// Takes in a failure of the shape that [`Self::run`] gave, so that it can be run again.
    pub fn refute(&mut self, attempt: Attempt) {
        self.record(attempt, None);
    }

    /// The last proof that ran out of the full time.
    pub fn time_out(&self) -> Option<&Attempt> {
        self.time_outs().last()
    }

    fn time_outs(&self) -> impl Iterator<Item = &Attempt> {
        let slow = self.refuted.iter().filter(|(attempt, hurried)| attempt.ran_long() && !hurried);
        slow.map(|(attempt, _)| attempt)
    }

    fn overall_failures(&self) -> usize {
        self.refuted.iter().filter(|(attempt, _)| attempt.failed_overall()).count()
    }

    fn record(&mut self, attempt: Attempt, hurried: Option<Proposal>) {
        self.refuted.push((attempt.clone(), hurried.is_some()));
        self.finder.refute(&attempt, hurried);
        self.finder.volatile |= attempt.failed.is_some_and(|failure| failure.miss.fault.volatile);
        if self.refuted.len() >= MAX_PROOFS
            || self.overall_failures() >= MAX_OVERALL_FAILURES
            || self.time_outs().count() >= MAX_TIME_OUTS
        {
            self.finder.stop(Some("too many of them failed only late"));
        }
    }

    fn deserves_proof(&mut self, Proposal { calling, readings, .. }: &Proposal) -> Result<bool> {
        let Prover { contestant, examiner, .. } = *self.prover;
        let mut earlier = self
            .refuted
            .iter()
            .rev()
            .filter_map(|(attempt, _)| Some((&attempt.shape, attempt.failed.as_ref()?)));
        let last = earlier.find(|(shape, failure)| {
            shape.calling.kind() == calling.kind()
                && !failure.is_structural()
                && failure.cause != Cause::Overall
        });
        let Some(last) = last.filter(|(shape, _)| shape.calling != *calling) else {
            return Ok(true);
        };
        match duel(contestant, examiner, last, (calling, readings))? {
            Duel::Won => return Ok(true),
            Duel::Lost { ran_long: true } => self.finder.lose_proof(contestant.setup.limits.time),
            Duel::Lost { ran_long: false } if self.lost_duels + 1 < MAX_LOST_DUELS => {
                self.lost_duels += 1
            }
            Duel::Lost { .. } | Duel::Void => self.finder.stop(None),
        }
        Ok(false)
    }

    /// The failure under the shape that the golfer most likely meant.
    fn furthest(&mut self) -> Result<Option<Attempt>> {
        let Prover { contestant, examiner, cases, .. } = *self.prover;
        let ranked = |attempt: &Attempt| rank(contestant, attempt, attempt.progress().0);
        let failures =
            self.refuted.iter().filter(|(_, hurried)| !hurried).map(|(attempt, _)| attempt);
        let Some(best) = failures.rev().max_by_key(|attempt| ranked(attempt)).cloned() else {
            return Ok(None);
        };
        // A trial shows only that its shape gets no further than the case that it failed.
        let Some(nearest @ Attempt { failed: Some(failure), .. }) = &self.finder.nearest else {
            return Ok(Some(best));
        };
        let at =
            cases.iter().position(|case| Arc::ptr_eq(case, &failure.case)).unwrap_or(cases.len());
        let hope = if nearest.progress().0 > 0 { at } else { at.min(best.progress().0) };
        if rank(contestant, nearest, hope) <= ranked(&best) {
            return Ok(Some(best));
        }
        let calling = &nearest.shape.calling;
        let other =
            self.prover.prove(calling, &examiner.readings(calling), Extent::Start(at + 1))?;
        let is_better = other.failed.is_some()
            && !self.prover.was_hurried(&other)
            && ranked(&other) > ranked(&best);
        Ok(Some(if is_better { other } else { best }))
    }

    /// Adds what the failure alone does not say.
    fn explain(&self, attempt: &mut Attempt, report: &mut Report) -> Result<()> {
        let contestant = self.prover.contestant;
        let (passed, standing) = attempt.progress();
        let Some(failure) = &mut attempt.failed else { return Ok(()) };
        if attempt.shape.calling.kind() == Kind::Function {
            report.notes.extend(contestant.choice().and_then(|choice| choice.note()));
            return Ok(());
        }
        if contestant.setup.leeway.convention.wants_source {
            report.notes.extend(
                quine::advice(&failure.response.stdout, contestant.setup.code).map(str::to_owned),
            );
        }
        if passed > 0 || !failure.response.stdout.is_empty() {
            return Ok(());
        }
        let miss = &mut failure.miss;
        if miss.fault.verdict == Verdict::RuntimeError {
            miss.fault = contestant.syntax_error()?.unwrap_or(miss.fault.clone());
        } else if !contestant.setup.leeway.takes_functions
            && failure.response.ending.fault().is_none()
        {
            report.notes.push(
                "it printed nothing; a text challenge takes a full program, not a function"
                    .to_owned(),
            );
        } else if standing == Promise::Unlikely
            && contestant.load_fault().is_some_and(|fault| fault.verdict == Verdict::WrongAnswer)
        {
            miss.fault.message = "it printed nothing, and it defines no function".to_owned();
            (miss.rule, miss.answer) = (None, None);
        }
        Ok(())
    }
}
