//! Shrinks a failing case while the entry fails it in the same way, under the same shape.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::attempt::Attempt;
use super::examiner::{Examiner, Miss};
use crate::runner::{Contestant, Response, Runner};
use crate::sandbox::Budget;
use crate::shape::Shape;
use crate::value::{Shrinker, Value, Verdict, Weight};
use crate::workspace::Case;

/// The time for one try when the failure is a time-out, and so most tries run long.
const QUICK: Duration = Duration::from_millis(200);

/// What a try costs: making the input and checking it, running the entry, and waiting for a time-out.
const MADE: usize = 1;
const RUN: usize = 20;
const TIMED_OUT: usize = 800;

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

/// A case, and how the entry fails it.
#[derive(Clone)]
pub struct Counterexample {
    pub case: Case,
    pub miss: Miss,
    pub response: Response,
}

impl Counterexample {
    /// The failure that ended `attempt`, unless it is one that no input is to blame for.
    pub fn of(attempt: &Attempt, cases: &[Case]) -> Option<Self> {
        let (miss, response) = attempt.failed.as_ref()?;
        let is_the_inputs =
            !matches!(miss.fault.verdict, Verdict::CompileError | Verdict::JudgeError);
        is_the_inputs.then(|| Counterexample {
            case: cases[attempt.passed].clone(),
            miss: miss.clone(),
            response: Response::clone(response),
        })
    }

    pub fn weight(&self) -> Weight {
        Weight::of(&self.case.input)
    }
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
    /// The cases that the function's process has been called on.
    pub history: Vec<Case>,
    /// What came of each input so far, by its hash. An invalid input has no symptom.
    known: HashMap<blake3::Hash, Option<Symptom>>,
}

impl<'a> Prober<'a> {
    pub fn new(
        contestant: &'a Contestant<'a>,
        examiner: &'a Examiner<'a>,
        shape: &'a Shape,
    ) -> Self {
        let runner = contestant.runner(&shape.calling);
        Prober { contestant, examiner, shape, runner, history: Vec::new(), known: HashMap::new() }
    }

    /// Tries a case the quick way: warm, or after earlier calls.
    pub fn probe(&mut self, case: Case, time: Duration) -> Result<Option<Counterexample>> {
        if self.history.len() >= CALLS_PER_PROCESS {
            self.restart();
        }
        let response = self
            .runner
            .call(&case.input, Budget::new(time, self.contestant.setup.limits.output))?;
        self.history.push(case.clone());
        Ok(self.examiner.examine(&case, &response, self.shape.reading).map(|miss| Counterexample {
            case,
            miss,
            response,
        }))
    }

    pub fn restart(&mut self) {
        self.runner = self.contestant.runner(&self.shape.calling);
        self.history.clear();
    }

    /// Tries a case in a fresh process with the full time. Only what this finds is reported.
    pub fn confirm(&self, case: &Case) -> Result<Option<Counterexample>> {
        let limits = self.contestant.setup.limits;
        let response = self.contestant.call_afresh(
            &self.shape.calling,
            &case.input,
            Budget::new(limits.time, limits.output),
        )?;
        let miss = self.examiner.examine(case, &response, self.shape.reading);
        Ok(miss.map(|miss| Counterexample { case: case.clone(), miss, response }))
    }

    /// Like [`Self::confirm`], but the entry must fail as it did on `like`.
    pub fn confirm_like(&self, case: &Case, like: &Miss) -> Result<Option<Counterexample>> {
        Ok(self.confirm(case)?.filter(|found| symptom(&found.miss) == symptom(like)))
    }

    /// The smallest case found, not yet confirmed, and whether no single step can shrink it.
    pub fn shrink(&mut self, start: &Counterexample, effort: Effort) -> Result<(Case, bool)> {
        let mut case = start.case.clone();
        // With no signature and no `requires`, nothing tells a valid input from a mangled one.
        if self.contestant.setup.signature.is_text()
            && self.examiner.checker.requirements().is_empty()
        {
            return Ok((case, false));
        }
        let (wanted, limit) = (symptom(&start.miss), self.contestant.setup.limits.time);
        let time = if wanted.0 == Verdict::TimeLimit {
            QUICK.min(limit)
        } else {
            (limit / 5).max(QUICK).min(limit)
        };
        let needs_answer = start.case.answer.is_some() && self.contestant.setup.signature.is_text();
        let (mut spent, mut resume) = (0, 0);
        'smaller: loop {
            let shrinker = Shrinker::new(&case.input);
            // Steps that failed just now will most likely fail again, so they come last.
            let steps = shrinker
                .steps()
                .enumerate()
                .skip(resume)
                .chain(shrinker.steps().enumerate().take(resume));
            for (position, input) in steps {
                spent += MADE;
                match effort {
                    Effort::Runs(runs) if spent > runs * RUN => return Ok((case, false)),
                    Effort::Until(deadline) if Instant::now() > deadline => {
                        return Ok((case, false));
                    }
                    _ => {}
                }
                let Some(input) = input else { continue };
                let smaller = Case { input, answer: None, ..case.clone() };
                if self.symptom_of(&smaller, needs_answer, time, &mut spent)?.as_ref()
                    == Some(&wanted)
                {
                    (case, resume) = (self.examiner.checker.complete(smaller)?, position);
                    continue 'smaller;
                }
            }
            return Ok((case, true));
        }
    }

    fn symptom_of(
        &mut self,
        case: &Case,
        needs_answer: bool,
        time: Duration,
        spent: &mut usize,
    ) -> Result<Option<Symptom>> {
        let key = blake3::hash(format!("{time:?}{}", Value::Tuple(case.input.clone())).as_bytes());
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let mut found = None;
        let completed = self.examiner.checker.complete(case.clone()).ok();
        if let Some(case) = completed.filter(|case| case.answer.is_some() || !needs_answer) {
            found = self.probe(case, time)?.map(|found| symptom(&found.miss));
            *spent += if matches!(found, Some((Verdict::TimeLimit | Verdict::MemoryLimit, _))) {
                TIMED_OUT
            } else {
                RUN
            };
        }
        if self.known.len() >= REMEMBERED {
            self.known.clear();
        }
        self.known.insert(key, found.clone());
        Ok(found)
    }
}
