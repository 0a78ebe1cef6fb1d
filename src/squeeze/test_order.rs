//! The cases that a candidate must pass, in the order that is likeliest to end it soon.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use itertools::Itertools;

use crate::runner::Allowance;
use crate::shape::Mark;
use crate::workspace::Case;

/// How many times the entry's own time one call may take.
const SLOWER_CALL: u32 = 6;

/// What it costs to try a candidate, however quick the case.
const OVERHEAD: Duration = Duration::from_micros(60);

/// The fewest cases that a base has to pass.
const LEAST_KEY_CASES: usize = 6;

/// The most cases of each kind that fresh ones are made near to.
const MOST_TELLING: usize = 200;

/// A case, with what the entry as it was given takes on it.
pub struct TimedCase {
    pub case: Arc<Case>,
    pub cost: Duration,
    room: usize,
    /// What it gives, if that fits no answer of the challenge. A candidate must give the same.
    pub mark: Option<Mark>,
    /// Whether the cost and the room are guesses, since the entry has not been run on it.
    pub is_guessed: bool,
    tried: AtomicUsize,
    ended: AtomicUsize,
}

impl TimedCase {
    pub fn new(case: &Arc<Case>, cost: Duration, room: usize, mark: Option<Mark>) -> Arc<Self> {
        let (is_guessed, tried, ended) = Default::default();
        Arc::new(TimedCase { case: Arc::clone(case), cost, room, mark, is_guessed, tried, ended })
    }

    /// For `cases` that the entry has not been run on, with the most that any of `others` is allowed.
    pub fn like_largest(others: &[Arc<Self>], cases: &[Arc<Case>]) -> Vec<Arc<Self>> {
        let cost = others.iter().map(|it| it.cost).max().unwrap_or_default();
        let room = others.iter().map(|it| it.room).max().unwrap_or_default();
        let guessed = |case: &Arc<Case>| {
            let (mark, tried, ended) = Default::default();
            TimedCase { case: Arc::clone(case), cost, room, mark, is_guessed: true, tried, ended }
        };
        cases.iter().map(guessed).map(Arc::new).collect()
    }

    pub fn allowance(&self, slack: Duration) -> Allowance {
        Allowance { time: self.cost * SLOWER_CALL + slack, room: self.room }
    }

    pub fn count(&self, has_ended: bool) {
        self.tried.fetch_add(1, Relaxed);
        self.ended.fetch_add(has_ended.into(), Relaxed);
    }

    /// About how long it takes this case to end one candidate.
    fn price(&self) -> Duration {
        let [tried, ended] = [&self.tried, &self.ended].map(|it| it.load(Relaxed) as f64);
        (self.cost + OVERHEAD).mul_f64((tried + 4.0) / (ended + 0.5))
    }
}

pub struct TestOrder {
    pub timed_cases: Vec<Arc<TimedCase>>,
    /// The calls, from a fresh load on, that have broken a version.
    pub runs: Vec<Vec<Arc<TimedCase>>>,
}

impl TestOrder {
    /// All cases. Those that have ended a candidate come first.
    pub fn whole(&self) -> Vec<Arc<TimedCase>> {
        let order = |it: &&Arc<TimedCase>| (it.ended.load(Relaxed) == 0, it.price());
        self.timed_cases.iter().sorted_by_cached_key(order).cloned().collect()
    }

    /// The cases that someone wrote, and those that have ended a candidate. They reach the entry's rarer ways.
    pub fn telling(&self) -> impl Iterator<Item = &Arc<Case>> {
        let fixed = self.timed_cases.iter().filter(|it| it.case.place.is_some()).take(MOST_TELLING);
        let key = self.timed_cases.iter().rev().filter(|it| it.ended.load(Relaxed) > 0);
        fixed.chain(key.take(MOST_TELLING)).map(|it| &it.case)
    }

    /// The cases that have ended a candidate, or at least a few.
    pub fn key_cases(&self) -> Vec<Arc<TimedCase>> {
        key_ones(self.whole())
    }

    /// The same, of those that have an answer for the judge to decide on.
    pub fn answered_key_cases(&self) -> Vec<Arc<TimedCase>> {
        key_ones(self.whole().into_iter().filter(|it| it.mark.is_none()).collect())
    }
}

fn key_ones(mut all: Vec<Arc<TimedCase>>) -> Vec<Arc<TimedCase>> {
    let known = all.iter().take_while(|it| it.ended.load(Relaxed) > 0).count();
    all.truncate(known.max(LEAST_KEY_CASES));
    all
}
