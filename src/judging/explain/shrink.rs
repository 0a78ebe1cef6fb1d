//! Shrinks a failing case while the entry fails it in the same way, under the same shape.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::judging::proof::{Counterexample, Examiner, Miss};
use crate::runner::{Contestant, Runner, Start};
use crate::sandbox::Budget;
use crate::shape::Shape;
use crate::value::{Shrinker, Verdict, fingerprint};
use crate::workspace::Case;

/// The time for one try when the failure is a time-out, and so most tries run long.
const QUICK: Duration = Duration::from_millis(100);

/// What a try costs: making the input and checking it, running the entry, and waiting for a time-out.
const MADE: usize = 1;
const RUN: usize = 20;
const TIMED_OUT: usize = 800;

/// A large input costs one more for each so many parts, to make and to run. So that it can still be
/// shrunk, there is room for this many more runs of its own size.
const PARTS_MADE: usize = 400;
const PARTS_RUN: usize = 50;
const FULL_SIZE_RUNS: usize = 16;

/// How many inputs are remembered, and how many calls one process of a function serves.
const REMEMBERED: usize = 200_000;
const CALLS_PER_PROCESS: usize = 400;

/// When to stop, if the input can still be shrunk.
#[derive(Clone, Copy)]
pub enum Effort {
    /// The cost of about this many runs. The result repeats.
    Runs(usize),
    Until(Instant),
}

/// What stays the same while a failure is shrunk.
type Symptom = (Verdict, Option<String>);

fn symptom(miss: &Miss) -> Symptom {
    (miss.fault.verdict, miss.rule.clone())
}

/// Calls one entry in one shape, on input after input.
pub struct Prober<'a> {
    contestant: &'a Contestant<'a>,
    examiner: &'a Examiner<'a>,
    shape: &'a Shape,
    runner: Runner<'a>,
    /// What came of each input so far, by its hash. An invalid input has no symptom.
    known: HashMap<blake3::Hash, Option<Symptom>>,
}

impl<'a> Prober<'a> {
    pub fn new(
        contestant: &'a Contestant<'a>,
        examiner: &'a Examiner<'a>,
        shape: &'a Shape,
    ) -> Self {
        let runner = contestant.runner(&shape.calling, Start::Warm);
        Prober { contestant, examiner, shape, runner, known: HashMap::new() }
    }

    /// Tries a case the quick way: warm, or after earlier calls.
    pub fn probe(&mut self, case: &Arc<Case>, time: Duration) -> Result<Option<Counterexample>> {
        if self.runner.earlier_calls() + 1 >= CALLS_PER_PROCESS {
            self.restart();
        }
        let response = self
            .runner
            .call(&case.input, Budget { cpu: time, ..self.contestant.setup.budget() })?;
        Ok(self.examiner.counterexample(case, response, self.shape.way()))
    }

    /// How many calls came before the last one, in its process.
    pub fn earlier_calls(&self) -> usize {
        self.runner.earlier_calls()
    }

    pub fn restart(&mut self) {
        self.runner = self.contestant.runner(&self.shape.calling, Start::Warm);
    }

    /// Tries a case in a fresh process with the full time.
    pub fn confirm(&self, case: &Arc<Case>) -> Result<Option<Counterexample>> {
        let response = self.contestant.call_afresh(
            &self.shape.calling,
            &case.input,
            self.contestant.setup.budget(),
        )?;
        Ok(self.examiner.counterexample(case, response, self.shape.way()))
    }

    /// Like [`Self::confirm`], but the entry must fail as it did on `like`.
    pub fn confirm_like(&self, case: &Arc<Case>, like: &Miss) -> Result<Option<Counterexample>> {
        Ok(self.confirm(case)?.filter(|found| symptom(&found.miss) == symptom(like)))
    }

    /// The smallest case found, not yet confirmed, and whether no single step can shrink it.
    pub fn shrink(&mut self, start: &Counterexample, effort: Effort) -> Result<(Arc<Case>, bool)> {
        let (mut case, checker) = (Arc::clone(&start.case), self.examiner.checker);
        if !checker.can_shrink() || !checker.judges_new_inputs() {
            return Ok((case, false));
        }
        let (wanted, limit) = (symptom(&start.miss), self.contestant.setup.limits.time);
        let time = if wanted.0 == Verdict::TimeLimit {
            QUICK.min(limit)
        } else {
            (limit / 5).max(QUICK * 2).min(limit)
        };
        let needs_answer = start.case.answer.is_some() && checker.needs_answer();
        let (mut spent, mut resume) = (0, 0);
        let is_spent = |spent: usize| match effort {
            Effort::Runs(runs) => {
                spent > runs * RUN + FULL_SIZE_RUNS * start.case.size() / PARTS_RUN
            }
            Effort::Until(deadline) => Instant::now() > deadline,
        };
        'smaller: loop {
            let shrinker = Shrinker::new(&case.input, self.contestant.setup.signature);
            // Steps that failed just now will most likely fail again, so they come last.
            let steps = shrinker
                .steps()
                .enumerate()
                .skip(resume)
                .chain(shrinker.steps().enumerate().take(resume));
            let making = MADE + case.size() / PARTS_MADE;
            spent += resume * (making - MADE);
            for (position, step) in steps {
                spent += making;
                if is_spent(spent) {
                    return Ok((Arc::clone(&case), false));
                }
                let Some(input) = shrinker.input_after(step) else { continue };
                let smaller = Case {
                    name: case.name.clone(),
                    place: case.place.clone(),
                    secret: case.secret,
                    input,
                    ..Case::default()
                };
                if let Some(smaller) =
                    self.fails_with(&wanted, smaller, needs_answer, time, &mut spent)?
                {
                    (case, resume) = (smaller, position);
                    continue 'smaller;
                }
            }
            return Ok((Arc::clone(&case), true));
        }
    }

    /// The complete case, if it is valid and the entry fails it with the `wanted` symptom.
    fn fails_with(
        &mut self,
        wanted: &Symptom,
        case: Case,
        needs_answer: bool,
        time: Duration,
        spent: &mut usize,
    ) -> Result<Option<Arc<Case>>> {
        let key = fingerprint(&(time, &case.input));
        let known = self.known.get(&key).cloned();
        if known.as_ref().is_some_and(|known| known.as_ref() != Some(wanted)) {
            return Ok(None);
        }
        let checker = self.examiner.checker;
        let is_allowed = checker.inputs().is_none_or(|inputs| inputs.allows(&case.input));
        let case = is_allowed.then(|| checker.complete(Arc::new(case)).ok()).flatten();
        let case = case.filter(|case| case.answer.is_some() || !needs_answer);
        let mut found = known.flatten();
        if let Some(case) = case.as_ref().filter(|_| found.is_none()) {
            found = self.probe(case, time)?.map(|found| symptom(&found.miss));
            let ran_out = matches!(found, Some((Verdict::TimeLimit | Verdict::MemoryLimit, _)));
            *spent += case.size() / PARTS_RUN + if ran_out { TIMED_OUT } else { RUN };
        }
        if self.known.len() >= REMEMBERED {
            self.known.clear();
        }
        self.known.insert(key, found.clone());
        Ok(case.filter(|_| found.as_ref() == Some(wanted)))
    }
}
