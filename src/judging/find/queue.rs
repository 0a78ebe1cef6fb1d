//! The one queue of callings, likeliest first. It is quick and rough, and never grants a pass.
//!
//! The likeliest calling of each kind goes straight to a proof. Any other must first pass the key
//! cases in trials, which have a brief time each. One that needs more goes to the back with twice
//! as much, up to the time limit. All time that brings no answer comes out of one budget.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use super::key_cases;
use super::untried::Untried;
use crate::judging::callable::Fit;
use crate::judging::proof::plan::FEW;
use crate::judging::proof::{Attempt, Examined, Promise, Prover, Tally};
use crate::shape::{Calling, Kind, Reading};
use crate::value::Value;
use crate::value::text::count;
use crate::workspace::Case;

/// The time for a first trial of a function and of a program, unless the entry is known to be slow.
pub const BRIEF_CALL: Duration = Duration::from_millis(5);
const BRIEF_RUN: Duration = Duration::from_millis(60);

/// The budget, in time limits of at least a second. The larger one, which gives every order of
/// three arguments the full time, is for an entry that may be right but slow.
const BUDGET: [u32; 2] = [3, 16];

/// How many callings are tried at once.
const BATCH: usize = 32;

/// A calling is dropped once it takes this many times as long as a shape that is known to work.
const FAR_SLOWER: u32 = 20;

/// A calling, with the readings that it has not failed.
pub struct Lead {
    pub calling: Calling,
    pub readings: Vec<Reading>,
    pub due: Due,
}

/// What a calling gets next.
#[derive(Clone, Copy, PartialEq)]
pub enum Due {
    /// Trials with `time` for each case. It has run long in so many `rounds` before.
    Trials {
        time: Duration,
        rounds: usize,
    },
    /// A proof that is hurried at its start.
    Guess,
    Proof,
}

/// What the entry has shown of how long it should take.
#[derive(Default)]
struct Pace {
    /// The most work that an answer to a key case has taken in a proof.
    work: Duration,
    /// Whether it ever ends with an answer, once that is known.
    answers: Option<bool>,
    /// How many cases a shape has passed, if they show it to be the one meant, and their most work.
    working: Option<(usize, Duration)>,
    /// Whether it gives terms unasked, so that no more time would see it end.
    is_endless: bool,
}

pub struct CallingQueue<'a> {
    prover: &'a Prover<'a>,
    untried: Untried<'a>,
    waiting: VecDeque<Lead>,
    pub key_cases: Vec<Arc<Case>>,
    /// The time that has brought no answer.
    lost: Duration,
    pace: Pace,
    /// How many callings have been dropped for want of time.
    unfinished: usize,
    /// Whether the rules have run out of time on so many answers that it has stopped.
    has_slow_rules: bool,
    /// How each calling that failed its trials did, less what it printed.
    pub failed: Vec<Attempt>,
}

impl<'a> CallingQueue<'a> {
    pub fn new(prover: &'a Prover<'a>) -> Self {
        let (waiting, key_cases, lost, pace, unfinished, has_slow_rules, failed) =
            Default::default();
        CallingQueue {
            prover,
            untried: Untried::new(prover),
            waiting,
            key_cases,
            lost,
            pace,
            unfinished,
            has_slow_rules,
            failed,
        }
    }

    /// The next calling that is worth a proof. Each one before it must have been [refuted](Self::refute).
    pub fn next(&mut self) -> Result<Option<Lead>> {
        while self.refill()? {
            if self.rules_keep_failing() && self.stop()? {
                self.has_slow_rules = true;
                continue;
            }
            let due = self.waiting[0].due;
            let Due::Trials { time, .. } = due else { return Ok(self.waiting.pop_front()) };
            let affordable = self.time_left()?.div_duration_f64(time) as usize;
            let alike = self.waiting.iter().take_while(|it| it.due == due).count();
            let batch = self.waiting.drain(..alike.min(affordable).clamp(1, BATCH)).collect();
            if affordable == 0 {
                self.unfinished += 1;
            } else if let Some(lead) = self.screen(batch, time)? {
                return Ok(Some(lead));
            }
        }
        Ok(None)
    }

    /// Puts new callings before those that have run long. Tells whether any calling waits.
    fn refill(&mut self) -> Result<bool> {
        let is_new = |lead: &Lead| matches!(lead.due, Due::Trials { rounds: 0, .. });
        if self.waiting.front().is_some_and(is_new) {
            return Ok(true);
        }
        let has_time = !self.key_cases.is_empty() && self.time_left()? > self.brief(Kind::Program);
        let callings = if has_time { self.untried.take(BATCH)? } else { Vec::new() };
        let trials = |it: Calling| (Due::Trials { time: self.brief(it.kind()), rounds: 0 }, it);
        let mut new = callings.into_iter().map(trials).collect_vec();
        if new.is_empty() {
            let due = if self.prover.facts.has_one_calling { Due::Proof } else { Due::Guess };
            new.extend(self.untried.open_next_kind()?.map(|first| (due, first)));
        }
        for (due, calling) in new.into_iter().rev() {
            self.waiting.push_front(Lead {
                readings: self.prover.examiner.readings(&calling),
                calling,
                due,
            });
        }
        Ok(!self.waiting.is_empty())
    }

    /// Takes in a failed proof. A guess that was `hurried` is owed another, with the full time.
    pub fn refute(&mut self, attempt: &Attempt, hurried: Option<Lead>) {
        let Some(failure) = &attempt.failed else { return };
        match failure.response.ran_long() {
            true => self.lost += failure.response.cost,
            false if failure.response.ending.fault().is_none() => {
                self.pace.work = self.pace.work.max(failure.response.work)
            }
            false => {}
        }
        if hurried.is_none() {
            self.untried.note_proof(&attempt.shape.calling, &failure.response);
            self.waiting.retain(|lead| !self.untried.is_moot(&lead.calling));
        }
        if attempt.is_working(self.prover.cases) {
            self.pace.working = self.pace.working.max(Some((attempt.passed, attempt.most_work)));
        }
        self.note_answers(attempt);
        self.pace.is_endless |= self.key_cases.is_empty() && self.terms_given(attempt) >= FEW - 1;
        key_cases::add(&mut self.key_cases, attempt, self.prover.cases);
        let behind = self
            .waiting
            .iter()
            .take_while(|it| matches!(it.due, Due::Trials { rounds: 0, .. }))
            .count();
        hurried
            .into_iter()
            .for_each(|lead| self.waiting.insert(behind, Lead { due: Due::Proof, ..lead }));
    }

    /// Drops all but the proofs that are owed. Tells whether any calling was left to try.
    pub fn stop(&mut self) -> Result<bool> {
        let before = self.waiting.len();
        self.waiting.retain(|lead| lead.due == Due::Proof);
        Ok(self.untried.close()? || self.waiting.len() < before)
    }

    /// Why some calling went without trials that it might have passed, once there is no next one.
    pub fn shortfall(&mut self) -> Result<Option<String>> {
        let too_many = self.untried.is_full() || !self.prover.entry.facts().offers_all;
        Ok(match self.unfinished {
            _ if self.has_slow_rules => Some("the rules kept failing on its answers".to_owned()),
            _ if !too_many && self.untried.close()? => Some("too many of them ran long".to_owned()),
            0 => too_many.then(|| "there are too many to try them all".to_owned()),
            left => Some(format!(
                "{} ran long and did not get the full time",
                count(left, "other shape")
            )),
        })
    }

    /// Whether the machine's speed had a part in it.
    pub fn has_lost_time(&self) -> bool {
        self.lost >= self.prover.patience()
    }

    fn rules_keep_failing(&self) -> bool {
        self.prover.examiner.slow_failures() >= FEW - 1
    }

    fn note_answers(&mut self, attempt: &Attempt) {
        let (passed, promise) = attempt.progress();
        if passed > 0 || promise == Promise::Readable {
            self.pace.answers = Some(true);
        }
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

    fn brief(&self, kind: Kind) -> Duration {
        let call = BRIEF_CALL.max(self.prover.facts.warm_up);
        let least = if kind == Kind::Function { call } else { BRIEF_RUN };
        least.max(self.pace.work * 3).min(self.prover.limit())
    }

    /// What is left of the budget for the calling at the front.
    fn time_left(&mut self) -> Result<Duration> {
        let unit = self.prover.limit().max(Duration::from_secs(1));
        let [less, more] = BUDGET.map(|limits| (unit * limits).saturating_sub(self.lost));
        let Some(Lead { calling, .. }) = self.waiting.front().filter(|_| less < unit) else {
            return Ok(if self.pace.answers == Some(true) { more } else { less });
        };
        if self.pace.answers.is_none() {
            // An endless loop does not end on small numbers either, as an entry that is only slow does.
            let tiny = self.key_cases[0].input.iter().map(with_small_numbers).collect_vec();
            let response = self.prover.entry.trial(calling, &tiny, self.brief(Kind::Program))?;
            self.pace.answers = Some(response.ending.fault().is_none());
        }
        let may_be_slow = self.pace.answers == Some(true) && self.pace.working.is_none();
        Ok(if may_be_slow && self.prover.entry.fit(calling) == Fit::Likely { more } else { less })
    }

    /// Gives each calling its trials, up to the first that passes them.
    fn screen(&mut self, batch: Vec<Lead>, time: Duration) -> Result<Option<Lead>> {
        let (time, passer) =
            (time.max(self.brief(batch[0].calling.kind())), AtomicUsize::new(usize::MAX));
        let trials = |&(at, lead): &(usize, &Lead)| {
            let made = (at < passer.load(SeqCst) && !self.rules_keep_failing())
                .then(|| self.trials(lead, time))
                .transpose()?;
            if made.as_ref().is_some_and(|tally| !tally.alive().is_empty()) {
                passer.fetch_min(at, SeqCst);
            }
            anyhow::Ok(made)
        };
        // A few quick calls are not worth the start of a second interpreter.
        let numbered = batch.iter().enumerate().collect_vec();
        let results: Vec<_> = match time >= BRIEF_RUN || batch.len() > FEW {
            true => self.prover.examiner.cores.try_map(&numbered, trials)?,
            false => numbered.iter().map(trials).try_collect()?,
        };
        let mut results = batch.into_iter().zip(results);
        while let Some((lead, tally)) = results.next() {
            if let Some(tally) = tally.as_ref().filter(|tally| tally.alive().is_empty()) {
                self.take_failure(lead, tally.best(), time);
                continue;
            }
            // What other cores made of the later ones is dropped, so that cores change nothing.
            results.rev().for_each(|(later, _)| self.waiting.push_front(later));
            match tally {
                Some(tally) => return Ok(Some(Lead { readings: tally.alive(), ..lead })),
                None => self.waiting.push_front(lead),
            }
            break;
        }
        Ok(None)
    }

    /// Each round starts with another case, so that one which hangs hides no wrong answer for long.
    fn trials(&self, lead: &Lead, time: Duration) -> Result<Tally> {
        let Prover { entry, examiner, .. } = *self.prover;
        let rounds = if let Due::Trials { rounds, .. } = lead.due { rounds } else { 0 };
        let mut tally = Tally::new(examiner, &lead.calling, &lead.readings);
        for case in self.key_cases.iter().cycle().skip(rounds).take(self.key_cases.len()) {
            if !tally.alive().is_empty() {
                let response = entry.trial(&lead.calling, &case.input, time)?;
                tally.count(examiner, &Examined::later(case, response), &[]);
            }
        }
        Ok(tally)
    }

    fn take_failure(&mut self, lead: Lead, mut attempt: Attempt, time: Duration) {
        self.note_answers(&attempt);
        let (Some(failure), Due::Trials { rounds, .. }) = (&mut attempt.failed, lead.due) else {
            return;
        };
        self.untried.note_trial(&lead.calling, failure);
        let (response, limit) = (&failure.response, self.prover.limit());
        if response.ran_long() || response.ending.fault().is_some() && response.work > BRIEF_RUN {
            self.lost += response.cost;
        }
        if !response.ran_long() || time >= limit {
            // A real call may sleep for longer than it may work.
            self.unfinished += usize::from(response.ran_long() && response.cpu < time / 2);
            failure.response = Arc::new(response.without_output());
            failure.miss.answer.take_if(|answer| answer.size() > BATCH * BATCH);
            return self.failed.push(attempt);
        }
        let is_far_slower = self.pace.working.is_some_and(|(passed, most_work)| {
            let mut passed = self.prover.cases.iter().take(passed);
            rounds > 0
                && time > most_work * FAR_SLOWER
                && passed.any(|it| Arc::ptr_eq(it, &failure.case))
        });
        if !is_far_slower && (!self.pace.is_endless || lead.calling.is_endless()) {
            let time = if time * 3 > limit { limit } else { time * 2 };
            self.waiting.push_back(Lead { due: Due::Trials { time, rounds: rounds + 1 }, ..lead });
        }
    }
}

fn with_small_numbers(value: &Value) -> Value {
    match value {
        Value::Int(n) => Value::Int(*n.clamp(&-2, &2)),
        Value::BigInt(n) => Value::BigInt(n.clone().clamp((-2).into(), 2.into())),
        _ => value.map_items(with_small_numbers),
    }
}
