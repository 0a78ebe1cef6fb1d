//! The proof of one shape, which is the only thing that grants a pass.
//!
//! The entry faces the suite, then cases of it again in another order, then fresh cases. The order
//! and the fresh cases are drawn from the seed and the entry's own hash, and are the same for every
//! shape. So a verdict repeats, but cannot be aimed at.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use super::attempt::Attempt;
use super::diagnosis::{Diagnosis, diagnose};
use super::examiner::Examiner;
use super::sitting::{Sitting, Turn};
use super::{Examples, Suite, Terms};
use crate::checker::Random;
use crate::runner::{Contestant, Ending};
use crate::sandbox::Budget;
use crate::shape::{Calling, Kind, Reading};
use crate::value::fingerprint;
use crate::workspace::Case;

/// The calls that a proof makes in all, and those that a function must repeat, if there is time.
const LEAST_CALLS: usize = 20;
const LEAST_REPEATS: usize = 8;

/// A cheap entry repeats as many calls as fit in this time, up to this many. It is cheap if the suite
/// took it less than four times as long.
const CHEAP: Duration = Duration::from_millis(25);
const MOST_REPEATS: usize = 300;

/// How many fresh cases there are, and how many draws may go to finding inputs that are new.
const FRESH: usize = 24;
const DRAWS: usize = 72;

/// How many more processes an entry gets if it may draw its luck once in each.
const RESTARTS: usize = 16;

/// A shape that is only a guess has less than the full time for this many cases.
const GUESSED: usize = 3;

/// How much of the proof to make.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    /// All of it, but with only [`Prover::patience`] for the first cases.
    Guess,
    /// A guess that ends with this many cases of the suite. It shows a failure, and proves nothing.
    Start(usize),
}

pub struct Prover<'a> {
    pub contestant: &'a Contestant<'a>,
    pub examiner: &'a Examiner<'a>,
    pub cases: &'a [Arc<Case>],
    /// Nothing if only `cases` are to be tried, once each.
    suite: Option<&'a Suite>,
    terms: Terms<'a>,
    fresh: OnceLock<Fresh>,
    examples_told: OnceLock<()>,
}

struct Fresh {
    cases: Vec<Arc<Case>>,
    /// Why there are fewer than there should be.
    problem: Option<String>,
}

impl<'a> Prover<'a> {
    pub fn new(
        contestant: &'a Contestant<'a>,
        examiner: &'a Examiner<'a>,
        suite: &'a Suite,
        terms: Terms<'a>,
    ) -> Self {
        Prover { suite: Some(suite), terms, ..Self::on(contestant, examiner, &examiner.cases) }
    }

    /// One that only tries `cases`, for showing which shape does best on them.
    pub fn on(
        contestant: &'a Contestant<'a>,
        examiner: &'a Examiner<'a>,
        cases: &'a [Arc<Case>],
    ) -> Self {
        let (fresh, examples_told) = Default::default();
        Prover {
            contestant,
            examiner,
            cases,
            suite: None,
            terms: Terms::default(),
            fresh,
            examples_told,
        }
    }

    pub fn patience(&self) -> Duration {
        let limit = self.contestant.setup.limits.time;
        (limit / 5).max(Duration::from_millis(300)).min(limit)
    }

    /// Whether `attempt`, which was a guess, ran out of less than the full time.
    pub fn was_hurried(&self, attempt: &Attempt) -> bool {
        attempt.ran_long()
            && attempt.passed < GUESSED.min(self.cases.len())
            && self.patience() < self.contestant.setup.limits.time
            && !attempt.failed.as_ref().is_some_and(|failure| failure.is_structural())
    }

    /// Says so if the proof went without some of its fresh cases.
    pub fn note(&self) -> Option<String> {
        self.fresh
            .get()?
            .problem
            .as_ref()
            .map(|problem| format!("some fresh cases could not be made: {problem}"))
    }

    pub fn prove(
        &self,
        calling: &Calling,
        readings: &[Reading],
        extent: Extent,
    ) -> Result<Attempt> {
        let budget = self.contestant.setup.budget();
        let mut attempt = self.sit(calling, readings, extent, budget)?;
        // The sandbox tries a program again by itself, but a function has to start from the first call.
        let is_starved = attempt
            .failed
            .as_ref()
            .is_some_and(|failure| matches!(failure.response.ending, Ending::Starved(_)));
        if is_starved && calling.kind() == Kind::Function {
            attempt = self.sit(calling, readings, extent, budget.alone())?;
        }
        if extent != Extent::Whole && self.was_hurried(&attempt) {
            return Ok(attempt);
        }
        match diagnose(self.contestant, self.examiner, &mut attempt)? {
            Diagnosis::Stands => Ok(attempt),
            Diagnosis::OnlyWarm => self.prove(calling, readings, extent),
        }
    }

    /// Tells the listener how `attempt` did on the examples, unless it has been told.
    pub fn tell_examples(&self, attempt: &Attempt) {
        let failed = attempt.failed.as_ref().map(|failure| (attempt.passed, &*failure.case));
        self.tell(failed);
    }

    fn tell(&self, failed: Option<(usize, &Case)>) {
        let total = self.examples();
        if let Some(listener) =
            self.terms.listener.filter(|_| total > 0 && self.examples_told.set(()).is_ok())
        {
            let failed = failed.filter(|(passed, _)| *passed < total);
            listener(Examples { total, failed: failed.map(|(_, case)| case.name.clone()) });
        }
    }

    /// How many cases, from the first, somebody is waiting to hear of.
    fn examples(&self) -> usize {
        self.terms.listener.map_or(0, |_| self.examiner.checker.challenge.examples().count())
    }

    fn sit(
        &self,
        calling: &Calling,
        readings: &[Reading],
        extent: Extent,
        budget: Budget,
    ) -> Result<Attempt> {
        let is_program = calling.kind() == Kind::Program;
        let turn = |case| Turn { case, budget, afresh: is_program && self.terms.confirm };
        let mut turns = self.cases.iter().map(turn).collect_vec();
        // A fresh process shows what a warm run cannot: whether a program reads its stdin.
        turns[0].afresh = is_program;
        for turn in turns.iter_mut().take(if extent == Extent::Whole { 0 } else { GUESSED }) {
            turn.budget.cpu = self.patience();
        }
        // A runtime that is slow to start could use up all that patience before the entry runs.
        if let Some(start) = self.contestant.setup.language.description().start {
            turns[0].budget.cpu = (turns[0].budget.cpu + start.0 * 2).min(budget.cpu);
        }
        if let Extent::Start(count) = extent {
            turns.truncate(count);
        }
        let mut sitting = Sitting::new(self.contestant, self.examiner, calling, readings);
        let (examples, others) = turns.split_at(self.examples().min(turns.len()));
        sitting.meet(examples)?;
        if sitting.stands() && !matches!(extent, Extent::Start(_)) {
            self.tell(None);
        }
        sitting.meet(others)?;
        let Some(suite) =
            self.suite.filter(|_| sitting.stands() && !matches!(extent, Extent::Start(_)))
        else {
            return Ok(sitting.finish());
        };

        let rounds = std::iter::repeat_n(self.cases, suite.checker.challenge.repeat - 1);
        sitting.face(&rounds.flatten().map(turn).collect_vec())?;
        sitting.check_overall();

        let mut again = self.shuffled(suite);
        let repeats = self.repeats(&sitting, suite, is_program);
        sitting.face(&again.by_ref().take(repeats).map(turn).collect_vec())?;
        if sitting.stands() {
            let fresh = self.fresh.get_or_init(|| self.make_fresh(suite));
            sitting.meet(&fresh.cases.iter().map(turn).collect_vec())?;
        }
        if self.contestant.names_chance() && !(is_program && self.terms.confirm) {
            let afresh = |case| Turn { afresh: true, ..turn(case) };
            let count = RESTARTS.min(how_many(&sitting, budget.cpu));
            sitting.face(&again.take(count).map(afresh).collect_vec())?;
        }
        Ok(sitting.finish())
    }

    /// How many calls to repeat, once the suite has shown what a call costs.
    fn repeats(&self, sitting: &Sitting, suite: &Suite, is_program: bool) -> usize {
        let limit = self.contestant.setup.limits.time;
        let fresh = if suite.generates() { FRESH } else { 0 };
        let missing = LEAST_CALLS.saturating_sub(sitting.calls + fresh);
        let to_fill = missing.min(how_many(sitting, limit.saturating_sub(sitting.cost)));
        let for_reuse =
            if is_program { 0 } else { how_many(sitting, limit).clamp(1, LEAST_REPEATS) };
        let spare = if sitting.cost < CHEAP * 4 { how_many(sitting, CHEAP) } else { 0 };
        spare.min(MOST_REPEATS).max(to_fill).max(for_reuse)
    }

    fn random(&self, suite: &Suite, purpose: &str, index: usize) -> Random {
        let (id, entry) = (&suite.checker.challenge.id, blake3::hash(self.contestant.setup.code));
        Random::new(&suite.seed, &format!("{purpose} {entry} {id}"), index as u64)
    }

    /// The first case, and then the suite in one order after another.
    fn shuffled(&self, suite: &Suite) -> impl Iterator<Item = &Arc<Case>> {
        let (mut random, mut left) = (self.random(suite, "order", 0), Vec::new());
        let drawn = std::iter::repeat_with(move || {
            if left.is_empty() {
                left.extend(self.cases);
            }
            left.swap_remove(random.below(left.len() as u64) as usize)
        });
        self.cases[..1].iter().chain(drawn)
    }

    /// Cases from the generator, with inputs that the suite lacks as far as they can be had.
    fn make_fresh(&self, suite: &Suite) -> Fresh {
        let mut fresh = Fresh { cases: Vec::new(), problem: None };
        if !suite.generates() {
            return fresh;
        }
        let draw = |&index: &usize| {
            let mut random = self.random(suite, "fresh", index);
            let size = random.below(101) as f64 / 100.0;
            suite.checker.generate(format!("fresh #{}", index + 1), random, size)
        };
        let mut known: HashSet<_> =
            self.cases.iter().map(|case| fingerprint(&case.input)).collect();
        let (mut drawn, mut old) = (0, Vec::new());
        while fresh.cases.len() < FRESH && drawn < DRAWS && fresh.problem.is_none() {
            let indices = (drawn..).take(FRESH - fresh.cases.len()).collect_vec();
            drawn += indices.len();
            for case in self.examiner.cores.map(&indices, draw) {
                match case {
                    Ok(case) if known.insert(fingerprint(&case.input)) => {
                        fresh.cases.push(Arc::new(case))
                    }
                    Ok(case) => old.push(Arc::new(case)),
                    // The error may quote an input, and the seed may be secret.
                    Err(_) => {
                        fresh.problem = Some("`generate` failed; `judge fuzz` shows how".to_owned())
                    }
                }
            }
        }
        old.truncate(FRESH - fresh.cases.len());
        fresh.cases.append(&mut old);
        fresh
    }
}

/// How many calls like those of `sitting` fit in `time`.
fn how_many(sitting: &Sitting, time: Duration) -> usize {
    (time.as_nanos() * sitting.calls as u128 / sitting.cost.as_nanos().max(1))
        .try_into()
        .unwrap_or(usize::MAX)
}
