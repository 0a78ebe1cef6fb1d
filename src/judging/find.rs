//! Proposes shapes for a proof, likeliest first. It is quick and rough, and never grants a pass.
//!
//! The likeliest calling of each kind is proposed as it is. Any other must first pass the telling
//! cases in trials, which get a brief time each. A calling that needs more is put off until the
//! rest have been tried, and then gets more, step by step. The time that goes to callings that do
//! not answer is bounded, and the report says so when one went without its full time.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use super::attempt::{Attempt, Examined, Tally};
use super::examiner::Promise;
use super::lanes::{Lanes, Trace};
use super::proof::{Extent, Prover};
use super::telling::Telling;
use crate::runner::{Contestant, Ending};
use crate::shape::{Call, Calling, Channel, Kind, Reading};
use crate::value::Verdict;
use crate::value::text::count;
use crate::workspace::Case;

/// The time for a first trial of a function and of a program, unless the entry is known to be slow.
const BRIEF_CALL: Duration = Duration::from_millis(5);
const BRIEF_RUN: Duration = Duration::from_millis(60);

/// The time that may go to first trials that give no answer, in time limits, and at the least.
/// After that, only variants that mostly answer go on.
const FIRST_TRIALS: f64 = 1.3;
const LEAST_FIRST_TRIALS: Duration = Duration::from_millis(600);

/// The time, in time limits, that the variants that go on may lose besides.
const OVERTIME: u32 = 3;

const RAN_LONG: &str = "too many of them ran long";

/// The time that may go to all calls that give no answer, in time limits. One more is allowed if
/// a proof has run out of time.
const ALL_TRIALS: f64 = 1.6;

/// With this many callings put off, or fewer, each step tries every telling case, and one full
/// time limit is kept for the likeliest.
const FEW: usize = 8;

/// How many callings are tried at once, and how many are worth a second interpreter.
const BATCH: usize = 32;
const SHARED: usize = 6;

/// A shape that passes this many cases, with different answers, shows how long they should take.
const SETTLED: usize = 5;

/// An entry that is given nothing, and gives this many terms, takes no input.
const ENDLESS: usize = 3;

/// How many times the rules may run out of time on this entry's answers.
const SLOW_RULES: usize = 3;

/// A calling, with the readings that it has not failed.
pub struct Proposal {
    pub calling: Calling,
    pub readings: Vec<Reading>,
    pub extent: Extent,
    /// The time that its last trial had for each case.
    had: Duration,
}

/// How a calling's trials ended.
enum Screened {
    Passed,
    Failed(Box<Attempt>),
    /// It ran out of time on these cases, and failed no other.
    RanLong(Vec<Arc<Case>>, Trace),
}

pub struct Finder<'a> {
    prover: &'a Prover<'a>,
    contestant: &'a Contestant<'a>,
    limit: Duration,
    kinds: VecDeque<Kind>,
    may_be_function: bool,
    lanes: Lanes,
    pub telling: Telling,
    /// Callings that have passed the telling cases, and those that have yet to meet the newest.
    ready: VecDeque<Proposal>,
    stale: Vec<Proposal>,
    put_off: Vec<Proposal>,
    /// First callings that ran long. They always get the full time.
    owed: Vec<Proposal>,
    /// The time lost in trials, and in proofs.
    lost: (Duration, Duration),
    /// The time lost in first trials once theirs was used up. It is not taken from later rounds.
    overtime: Duration,
    /// The most work that an answer to a telling case has taken in a proof.
    scale: Duration,
    /// How many cases of the suite a shape has passed, and the most work that one took.
    settled: Option<(usize, Duration)>,
    /// Whether the entry has shown itself to be endless, so that no more time would see it end.
    is_endless: bool,
    /// The calling that failed its trials in the most promising way.
    pub nearest: Option<Attempt>,
    /// Why callings went untried.
    stopped: Option<&'static str>,
    /// Whether it might have gone otherwise on another machine.
    pub volatile: bool,
}

impl<'a> Finder<'a> {
    pub fn new(prover: &'a Prover<'a>) -> Self {
        let contestant = prover.contestant;
        let kinds = VecDeque::from(contestant.kinds());
        Finder {
            prover,
            contestant,
            limit: contestant.setup.limits.time,
            may_be_function: kinds.front() == Some(&Kind::Function),
            kinds,
            lanes: Lanes::default(),
            telling: Telling::default(),
            ready: VecDeque::new(),
            stale: Vec::new(),
            put_off: Vec::new(),
            owed: Vec::new(),
            lost: Default::default(),
            overtime: Duration::ZERO,
            scale: Duration::ZERO,
            settled: None,
            is_endless: false,
            nearest: None,
            stopped: None,
            volatile: false,
        }
    }

    /// The next calling that is worth a proof. Each one before it must have been [refuted](Self::refute).
    pub fn next(&mut self) -> Result<Option<Proposal>> {
        loop {
            if self.prover.examiner.slow_failures() >= SLOW_RULES {
                self.stop(Some("the rules kept failing on its answers"));
            }
            if let Some(proposal) = self.ready.pop_front() {
                return Ok(Some(proposal));
            }
            if self.try_more()? {
                continue;
            }
            if let Some(first) = self.open_kind()?.or_else(|| self.owed.pop()) {
                return Ok(Some(first));
            }
            if self.give_more_time()? {
                continue;
            }
            let is_affordable = !self.put_off.is_empty() && self.time_left() >= self.limit;
            return Ok(is_affordable.then(|| self.put_off.remove(0)));
        }
    }

    /// Takes in a failed proof. If it was `hurried`, its calling is owed another.
    pub fn refute(&mut self, attempt: &Attempt, hurried: Option<Proposal>) {
        let Some(failure) = &attempt.failed else { return };
        let (calling, response) = (&attempt.shape.calling, &failure.response);
        if response.ran_long() {
            self.lose_proof(if hurried.is_some() { self.prover.patience() } else { self.limit });
        } else if matches!(response.ending, Ending::Returned(_) | Ending::Exited(None)) {
            self.scale = self.scale.max(response.work);
        }
        if calling.kind() == Kind::Program
            && calling.program().channel == Channel::Stdin
            && !calling.is_endless()
            && hurried.is_none()
            && !response.warm
        {
            self.may_be_function |= self.contestant.may_be_function(response);
            self.lanes.reads_stdin.get_or_insert(!response.stdin_unread);
            self.put_off.retain(|proposal| !self.lanes.is_moot(&proposal.calling));
        }
        let passed = &self.prover.cases[..attempt.progress().0.min(self.prover.cases.len())];
        let are_alike =
            passed.iter().all(|case| case.answer.is_some() && case.answer == passed[0].answer);
        if passed.len() >= SETTLED && !are_alike {
            self.settled = self.settled.max(Some((passed.len(), attempt.most_work)));
        }
        self.is_endless |= self.telling.0.is_empty() && self.terms_given(attempt) >= ENDLESS;
        self.owed.extend(hurried.map(|proposal| Proposal { extent: Extent::Whole, ..proposal }));
        self.telling.add(attempt, self.prover.cases);
        self.stale.extend(self.ready.drain(..));
    }

    /// How many terms the failed call of an endless calling gave.
    fn terms_given(&self, Attempt { shape, failed, .. }: &Attempt) -> usize {
        let Prover { examiner, cases, .. } = self.prover;
        let terms = |case: &&Arc<Case>| examiner.leeway.terms(&shape.calling, &case.input);
        let given = failed.as_ref().filter(|_| shape.calling.is_endless()).and_then(|failure| {
            examiner.read(cases.iter().max_by_key(terms)?, &failure.response, shape.way()).ok()
        });
        given.map_or(0, |(terms, _)| terms.items().len())
    }

    /// Counts a call that had this much time, and used it all.
    pub fn lose_proof(&mut self, time: Duration) {
        self.lost.1 += time;
        self.volatile = true;
    }

    /// Proposes nothing more but what is owed. A `reason` says that the search is cut short.
    pub fn stop(&mut self, reason: Option<&'static str>) {
        self.stopped = self.stopped.or(self.lanes.passed_over.then_some(RAN_LONG)).or(reason);
        (self.lanes, self.kinds) = Default::default();
        (self.ready, self.stale, self.put_off) = Default::default();
    }

    /// Why some calling went without the trials that it might have passed, if one did.
    pub fn shortfall(&self) -> Option<String> {
        let unfinished = (!self.put_off.is_empty()).then(|| {
            format!(
                "{} ran long and did not get the full time",
                count(self.put_off.len(), "other shape")
            )
        });
        let too_many = self.lanes.is_full() || !self.contestant.offers_all();
        let passed_over = self.lanes.passed_over.then_some(RAN_LONG);
        let untried = self
            .stopped
            .or(passed_over)
            .or(too_many.then_some("there are too many to try them all"));
        untried.map(str::to_owned).or(unfinished)
    }

    fn propose(&self, calling: Calling) -> Proposal {
        let readings = self.prover.examiner.readings(&calling);
        Proposal { calling, readings, extent: Extent::Whole, had: Duration::ZERO }
    }

    /// The likeliest calling of the next kind that the entry may be.
    fn open_kind(&mut self) -> Result<Option<Proposal>> {
        while let Some(&kind) = self.kinds.front() {
            if kind == Kind::Function && !self.may_be_function {
                break;
            }
            self.kinds.pop_front();
            if let Some(calling) = self.lanes.open(self.contestant, kind)? {
                let setup = &self.contestant.setup;
                let is_only = !setup.leeway.takes_functions
                    || setup.pinned.is_some_and(|pinned| pinned.function().call != Call::Curried);
                let extent = if is_only { Extent::Whole } else { Extent::Guess };
                return Ok(Some(Proposal { extent, ..self.propose(calling) }));
            }
        }
        Ok(None)
    }

    fn brief(&self, kind: Kind) -> Duration {
        (if kind == Kind::Function { BRIEF_CALL } else { BRIEF_RUN })
            .max(self.scale * 3)
            .min(self.limit)
    }

    fn time_left(&self) -> Duration {
        let limits = ALL_TRIALS + if self.lost.1.is_zero() { 0.0 } else { 1.0 };
        self.limit.mul_f64(limits).saturating_sub(self.lost.0 + self.lost.1)
    }

    /// Gives some callings their first trials. Tells whether there were any.
    fn try_more(&mut self) -> Result<bool> {
        if self.telling.0.is_empty() {
            return Ok(false);
        }
        let mut batch = std::mem::take(&mut self.stale);
        let (lost, allowed) =
            (self.lost.0, self.limit.mul_f64(FIRST_TRIALS).max(LEAST_FIRST_TRIALS));
        let left = allowed.saturating_sub(lost);
        if self.overtime > self.limit.max(LEAST_FIRST_TRIALS) * OVERTIME {
            self.lanes.passed_over = true;
        } else if batch.is_empty() && !self.lanes.is_full() {
            let most = (left.div_duration_f64(self.brief(Kind::Program)) as usize).clamp(2, BATCH);
            let mut callings = self.lanes.take(self.contestant, most, left.is_zero())?;
            while callings.is_empty() && self.lanes.is_open() && self.contestant.compile_more()? {
                callings = self.lanes.take(self.contestant, most, left.is_zero())?;
            }
            batch.extend(callings.into_iter().map(|calling| self.propose(calling)));
        }
        for proposal in &mut batch {
            proposal.had = proposal.had.max(self.brief(proposal.calling.kind()));
        }
        let any = self.screen(batch, false)?;
        if left.is_zero() {
            self.overtime += std::mem::replace(&mut self.lost.0, lost) - lost;
        }
        Ok(any)
    }

    /// Gives the callings that have had the least time some more. Tells whether any could have it.
    fn give_more_time(&mut self) -> Result<bool> {
        let Some(least) = self.put_off.iter().map(|proposal| proposal.had).min() else {
            return Ok(false);
        };
        let (time, are_few) =
            ((least * 4).max(self.brief(Kind::Function)), self.put_off.len() <= FEW);
        let spare =
            self.time_left().saturating_sub(if are_few { self.limit } else { Duration::ZERO });
        let each = time * if are_few { self.telling.0.len() as u32 } else { 1 };
        let most =
            if time < self.limit { (spare.div_duration_f64(each) as usize).min(BATCH) } else { 0 };
        let batch = self.put_off.extract_if(.., |proposal| proposal.had == least).take(most);
        let batch = batch.map(|proposal| Proposal { had: time, ..proposal }).collect();
        self.screen(batch, are_few)
    }

    /// Tries each calling on the telling cases, and sorts them by how they did. With `thorough`, a
    /// calling that runs out of time on one case still meets the others.
    fn screen(&mut self, batch: Vec<Proposal>, thorough: bool) -> Result<bool> {
        let Some(first) = batch.first() else { return Ok(false) };
        let is_shared =
            first.calling.kind() == Kind::Program || batch.len() >= SHARED || first.had > BRIEF_RUN;
        let (prover, telling) = (self.prover, &self.telling.0);
        let trials = |proposal: &Proposal| trials(prover, proposal, telling, thorough);
        let results: Vec<_> = match is_shared {
            true => prover.examiner.cores.try_map(&batch, trials)?,
            false => batch.iter().map(trials).try_collect()?,
        };
        for (proposal, (screened, readings, lost)) in batch.into_iter().zip(results) {
            self.lost.0 += lost;
            if !lost.is_zero() {
                self.lanes.note_slow(&proposal.calling);
            }
            match screened {
                Screened::Passed => self.ready.push_back(Proposal { readings, ..proposal }),
                Screened::Failed(attempt) => self.keep_failure(*attempt),
                Screened::RanLong(cases, trace) => {
                    self.lanes.note(&proposal.calling, trace);
                    let never_ends = self.is_endless && !proposal.calling.is_endless();
                    if !never_ends
                        && !cases.iter().any(|case| self.is_far_too_slow(&proposal, case))
                    {
                        self.put_off.push(Proposal { readings, ..proposal });
                    }
                }
            }
        }
        Ok(true)
    }

    /// Whether a calling has twice run long on a case that a settled shape passes in a fraction of the time.
    fn is_far_too_slow(&self, proposal: &Proposal, case: &Arc<Case>) -> bool {
        self.settled.is_some_and(|(passed, most_work)| {
            proposal.had > self.brief(proposal.calling.kind()).max(most_work * 20)
                && self.prover.cases[..passed].iter().any(|passed| Arc::ptr_eq(passed, case))
        })
    }

    fn keep_failure(&mut self, attempt: Attempt) {
        let Some(failure) = &attempt.failed else { return };
        self.volatile |=
            failure.miss.fault.volatile || failure.miss.fault.verdict == Verdict::JudgeError;
        self.lanes.note(&attempt.shape.calling, Trace::of(failure));
        let rank = |attempt: &Attempt| rank(self.contestant, attempt, attempt.progress().0);
        if self.nearest.as_ref().is_none_or(|nearest| rank(&attempt) > rank(nearest)) {
            self.nearest = Some(attempt);
        }
    }
}

/// Orders the failures of different shapes by how likely each is to be the one that the golfer meant.
pub fn rank(contestant: &Contestant, attempt: &Attempt, passed: usize) -> impl Ord + use<> {
    let standing = attempt.progress().1;
    let left_stdin = attempt.failed.as_ref().is_some_and(|failure| failure.response.stdin_unread);
    // A program that has read its input is in its own shape, even if it prints nothing.
    let (calling, failure) = (&attempt.shape.calling, attempt.failed.as_ref());
    let took_stdin = (calling.kind(), calling.program().channel) == (Kind::Program, Channel::Stdin)
        && failure.is_some_and(|failure| !failure.response.warm && !left_stdin);
    let looks_elsewhere = left_stdin && contestant.names_arguments() == Some(true);
    (
        passed,
        standing > Promise::Unlikely || took_stdin,
        contestant.is_plausible(calling) && !looks_elsewhere,
        standing,
    )
}

/// How one calling does on `cases`, the readings that are left to it, and the time that it lost.
fn trials(
    prover: &Prover,
    proposal: &Proposal,
    cases: &[Arc<Case>],
    thorough: bool,
) -> Result<(Screened, Vec<Reading>, Duration)> {
    let Prover { contestant, examiner, .. } = *prover;
    let mut tally = Tally::new(examiner, &proposal.calling, &proposal.readings);
    let (mut lost, mut stuck, mut trace) = (Duration::ZERO, Vec::new(), None);
    for case in cases {
        let response = contestant.trial(&proposal.calling, &case.input, proposal.had)?;
        if response.ran_long() && proposal.had < contestant.setup.limits.time {
            lost += response.cost.max(proposal.had);
            stuck.push(Arc::clone(case));
            trace = examiner
                .counterexample(case, response, (&proposal.calling, proposal.readings[0]))
                .as_ref()
                .map(Trace::of);
            if thorough { continue } else { break }
        }
        if response.ending.fault().is_some() && response.work > BRIEF_RUN {
            lost += response.cost;
        }
        tally.count(
            examiner,
            case,
            Examined::new(examiner, case, response, (&proposal.calling, &tally.alive())),
            &[],
        );
        if tally.alive().is_empty() {
            return Ok((Screened::Failed(Box::new(tally.best())), Vec::new(), lost));
        }
    }
    Ok((
        trace.map_or(Screened::Passed, |trace| Screened::RanLong(stuck, trace)),
        tally.alive(),
        lost,
    ))
}
