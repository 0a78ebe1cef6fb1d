//! Runs an entry on case after case in one calling, until no way of reading it is left.
//!
//! A function meets the cases in order, in one process. A program's cases run on every idle core,
//! but count in order, so the result is the one that a single core would give.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use super::cores::lock;
use super::examiner::{Examiner, Miss, Standing};
use crate::runner::{Contestant, Ending, Response, Runner};
use crate::sandbox::Budget;
use crate::shape::{Calling, Kind, Reading, Shape};
use crate::workspace::Case;

/// How far one shape got.
#[derive(Clone)]
pub struct Attempt {
    pub shape: Shape,
    pub passed: usize,
    /// How it failed the next case, and what it did there. Nothing if it passed them all.
    pub failed: Option<(Miss, Arc<Response>)>,
    /// Whether the answer is to be printed, and nothing ever was.
    silent: bool,
}

impl Attempt {
    /// Orders attempts by how far they got. Printing nothing passes a case whose answer is an
    /// empty list, but shows nothing about the shape.
    pub fn progress(&self) -> (usize, Standing) {
        match &self.failed {
            None => (usize::MAX, Standing::Readable),
            Some((_, response)) if self.silent && response.ending.fault().is_none() => {
                (0, Standing::Unlikely)
            }
            Some((miss, _)) if self.silent => (0, miss.standing),
            Some((miss, _)) => (self.passed, miss.standing),
        }
    }
}

/// What came of one calling.
pub struct Run {
    /// Under the reading that got furthest.
    pub best: Attempt,
    /// The last case that was run, and the response to it.
    pub last: Option<(usize, Arc<Response>)>,
}

/// One case's response, and its miss under each reading that was still in the running.
type Step = Result<(Arc<Response>, Vec<(Reading, Option<Miss>)>)>;

struct Progress {
    /// One for each reading.
    attempts: Vec<Attempt>,
    /// The next case to start, and the next to count.
    started: usize,
    counted: usize,
    waiting: BTreeMap<usize, Step>,
    last: Option<(usize, Arc<Response>)>,
    error: Option<anyhow::Error>,
}

impl Progress {
    fn alive(&self) -> Vec<Reading> {
        let alive =
            self.attempts.iter().filter(|attempt| attempt.failed.is_none() && self.error.is_none());
        alive.map(|attempt| attempt.shape.reading).collect()
    }

    fn count(&mut self, index: usize, step: Step) {
        self.waiting.insert(index, step);
        while let Some(step) =
            self.waiting.remove(&self.counted).filter(|_| !self.alive().is_empty())
        {
            let (response, misses) = match step {
                Ok(step) => step,
                Err(error) => return self.error = Some(error),
            };
            for (reading, miss) in misses {
                let alive = |attempt: &&mut Attempt| {
                    attempt.shape.reading == reading && attempt.failed.is_none()
                };
                if let Some(attempt) = self.attempts.iter_mut().find(alive) {
                    attempt.silent &= response.stdout.trim_ascii().is_empty();
                    attempt.passed += usize::from(miss.is_none());
                    attempt.failed = miss.map(|miss| (miss, Arc::clone(&response)));
                }
            }
            self.last = Some((self.counted, response));
            self.counted += 1;
        }
    }
}

/// An entry, a way to call it, and the readings to try.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub contestant: &'a Contestant<'a>,
    pub examiner: &'a Examiner<'a>,
    pub calling: &'a Calling,
    pub readings: &'a [Reading],
}

impl Trial<'_> {
    /// Runs `cases` from a fresh start, giving each the CPU time that `time` allots to its index.
    pub fn run(self, cases: &[&Case], time: impl Fn(usize) -> Duration + Sync) -> Result<Run> {
        let budget = |index| Budget::new(time(index), self.contestant.setup.limits.output);
        let run = self.run_within(cases, &budget)?;
        // The sandbox tries a program again by itself, but a function has to start from the first call.
        match &run.last {
            Some((_, last))
                if self.calling.kind == Kind::Function
                    && matches!(last.ending, Ending::Starved(_)) =>
            {
                self.run_within(cases, &|index| budget(index).alone())
            }
            _ => Ok(run),
        }
    }

    fn step(self, runner: &mut Runner, case: &Case, alive: &[Reading], budget: Budget) -> Step {
        let examined = |response: Response| {
            let misses = alive
                .iter()
                .map(|&reading| (reading, self.examiner.examine(case, &response, reading)));
            let misses: Vec<_> = misses.collect();
            (Arc::new(response), misses)
        };
        let (response, misses) = examined(runner.call(&case.input, budget)?);
        match response.warm && misses.iter().all(|(_, miss)| miss.is_some()) {
            true => self.contestant.call_afresh(self.calling, &case.input, budget).map(examined),
            false => Ok((response, misses)),
        }
    }

    fn run_within(self, cases: &[&Case], budget: &(dyn Fn(usize) -> Budget + Sync)) -> Result<Run> {
        let attempt = |&reading: &Reading| Attempt {
            shape: Shape { calling: self.calling.clone(), reading },
            passed: 0,
            failed: None,
            silent: reading.printed && !self.contestant.setup.signature.is_text(),
        };
        let attempts = self.readings.iter().map(attempt).collect();
        let progress = Progress {
            attempts,
            started: 0,
            counted: 0,
            waiting: BTreeMap::new(),
            last: None,
            error: None,
        };
        let progress = Mutex::new(progress);
        let step = |runner: &mut Runner| {
            let mut shared = lock(&progress);
            let (index, alive) = (shared.started, shared.alive());
            let doomed = shared
                .waiting
                .values()
                .flatten()
                .any(|(_, misses)| misses.iter().all(|(_, miss)| miss.is_some()));
            let Some(case) = cases.get(index).filter(|_| !alive.is_empty() && !doomed) else {
                return false;
            };
            shared.started += 1;
            drop(shared);
            let step = self.step(runner, case, &alive, budget(index));
            lock(&progress).count(index, step);
            true
        };
        // Most wrong shapes fail the first case, so help comes only after it.
        let wants_help = || {
            let shared = lock(&progress);
            self.calling.kind == Kind::Program
                && shared.counted > 0
                && shared.started + 2 < cases.len()
                && !shared.alive().is_empty()
        };
        self.examiner.cores.spread(wants_help, || self.contestant.runner(self.calling), step);

        let Progress { attempts, last, error, .. } =
            progress.into_inner().unwrap_or_else(|e| e.into_inner());
        match (error, attempts.into_iter().rev().max_by_key(Attempt::progress)) {
            (None, Some(best)) => Ok(Run { best, last }),
            (error, _) => {
                Err(error
                    .unwrap_or_else(|| anyhow::anyhow!("the shape has no way to read an answer")))
            }
        }
    }
}
