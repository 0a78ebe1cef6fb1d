//! Calls an entry on case after case in one calling, until no way of reading it is left.
//!
//! A function meets the cases in order, in one process. Calls that have a process each run on
//! every idle core, but count in order, so the result is the one that a single core would give.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use super::attempt::{Attempt, Step, Tally};
use super::examiner::Examiner;
use crate::runner::{Contestant, Runner};
use crate::sandbox::Budget;
use crate::shape::{Calling, Kind, Reading};
use crate::workspace::Case;

/// One call that is to be made.
pub struct Turn<'a> {
    pub case: &'a Arc<Case>,
    pub budget: Budget,
    /// Whether it gets a fresh process, and not a warm run or a function that is loaded already.
    pub afresh: bool,
}

pub struct Sitting<'a> {
    contestant: &'a Contestant<'a>,
    examiner: &'a Examiner<'a>,
    calling: &'a Calling,
    runner: Runner<'a>,
    tally: Tally,
    /// The cases that the function's process has been called on.
    history: Vec<Arc<Case>>,
    pub calls: usize,
    pub cost: Duration,
}

impl<'a> Sitting<'a> {
    pub fn new(
        contestant: &'a Contestant<'a>,
        examiner: &'a Examiner<'a>,
        calling: &'a Calling,
        readings: &[Reading],
    ) -> Self {
        Sitting {
            contestant,
            examiner,
            calling,
            runner: contestant.runner(calling),
            tally: Tally::new(examiner, calling, readings),
            history: Vec::new(),
            calls: 0,
            cost: Duration::ZERO,
        }
    }

    /// Whether some reading has passed every call so far.
    pub fn stands(&self) -> bool {
        !self.tally.alive().is_empty()
    }

    pub fn finish(self) -> Attempt {
        self.tally.best()
    }

    /// Makes the calls, up to the one that the last reading fails.
    pub fn face(&mut self, turns: &[Turn]) -> Result<()> {
        if self.calling.kind == Kind::Program || turns.iter().all(|turn| turn.afresh) {
            return self.face_apart(turns);
        }
        for Turn { case, budget, .. } in turns {
            let readings = self.tally.alive();
            if readings.is_empty() {
                break;
            }
            let response = self.runner.call(&case.input, *budget)?;
            self.history.truncate(self.runner.earlier_calls());
            let step = Step::new(self.examiner, case, response, &readings);
            (self.calls, self.cost) = (self.calls + 1, self.cost + step.cost);
            self.tally.count(case, step, &self.history);
            self.history.push(Arc::clone(case));
        }
        Ok(())
    }

    fn face_apart(&mut self, turns: &[Turn]) -> Result<()> {
        let Sitting { contestant, examiner, calling, .. } = *self;
        // For each reading, the first turn that it is known to fail.
        let ends = self
            .tally
            .alive()
            .into_iter()
            .map(|reading| (reading, AtomicUsize::new(usize::MAX)))
            .collect_vec();
        let step = |&(index, Turn { case, budget, afresh }): &(usize, &Turn)| -> Result<_> {
            let alive = ends.iter().filter(|(_, end)| end.load(Relaxed) > index);
            let readings = alive.map(|(reading, _)| *reading).collect_vec();
            if readings.is_empty() {
                return Ok(None);
            }
            let response = match afresh {
                true => contestant.call_afresh(calling, &case.input, *budget)?,
                false => contestant.runner(calling).call(&case.input, *budget)?,
            };
            let step = Step::new(examiner, case, response, &readings);
            for (reading, end) in &ends {
                if step.misses.iter().any(|(missed, _)| missed == reading) {
                    end.fetch_min(index, Relaxed);
                }
            }
            Ok(Some(step))
        };
        let steps = examiner.cores.try_map(&turns.iter().enumerate().collect_vec(), step)?;
        for (turn, step) in turns.iter().zip(steps.into_iter().map_while(|step| step)) {
            (self.calls, self.cost) = (self.calls + 1, self.cost + step.cost);
            self.tally.count(turn.case, step, &[]);
        }
        Ok(())
    }
}
