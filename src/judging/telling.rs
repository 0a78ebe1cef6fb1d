//! The few cases on which shapes are tried before any gets a proof.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;

use super::attempt::Attempt;
use crate::workspace::Case;

/// How many cases are chosen, and from how many of the first.
const CHOSEN: usize = 2;
const AMONG: usize = 40;

/// Inputs whose sizes are within this many parts count as equally small.
const SMALL: usize = 64;

/// In the order to try them.
#[derive(Default)]
pub struct Telling(pub Vec<Arc<Case>>);

impl Telling {
    /// Adds the case that `attempt` failed, which any other shape must pass. The first time, it is
    /// joined by small cases that tell one order of the arguments from another.
    pub fn add(&mut self, attempt: &Attempt, suite: &[Arc<Case>]) {
        let Some(failure) = &attempt.failed else { return };
        let mut first = 0;
        if self.0.is_empty() {
            let chosen = choose(suite);
            // A shape that hangs on a case that another passes is soon known for what it is.
            first = usize::from(chosen[0] < attempt.passed);
            self.0.extend(chosen.into_iter().map(|index| Arc::clone(&suite[index])));
        }
        let is_costly =
            failure.response.ran_long() || failure.case.size() > SMALL * 4 + self.0[0].size() * 4;
        self.0.retain(|case| !Arc::ptr_eq(case, &failure.case));
        let at = if is_costly { self.0.len() } else { first.min(self.0.len()) };
        self.0.insert(at, Arc::clone(&failure.case));
    }
}

fn choose(suite: &[Arc<Case>]) -> Vec<usize> {
    let worth = |&index: &usize| {
        let case = &suite[index];
        let twins = case.input.iter().array_combinations().filter(|[a, b]| a == b).count();
        let is_empty = case.input.iter().chain(&case.answer).any(|value| value.size() == 0);
        (case.size() / SMALL, twins, is_empty)
    };
    let mut ranked = (0..suite.len().min(AMONG)).sorted_by_cached_key(worth).collect_vec();
    // Where there are few answers, wrong shapes often give the usual one.
    let best = &suite[ranked[0]];
    let is_unlike = |&index: &usize| {
        suite[index].answer != best.answer && suite[index].size() <= best.size() * 4 + SMALL
    };
    ranked[1..].sort_by_key(|index| Reverse(is_unlike(index)));
    ranked.truncate(CHOSEN);
    ranked
}
