//! The few cases on which shapes are tried before any gets a proof.

use std::sync::Arc;

use itertools::Itertools;

use crate::judging::proof::Attempt;
use crate::workspace::Case;

/// Inputs whose sizes are within this many parts count as equally small. Cases are chosen from so
/// many of the first.
const SMALL: usize = 64;

/// Adds to `key_cases` the case that `attempt` failed, which any other shape must pass. The first
/// time, it is joined by two small cases that tell one order of the arguments from another.
pub fn add(key_cases: &mut Vec<Arc<Case>>, attempt: &Attempt, suite: &[Arc<Case>]) {
    let Some(failure) = &attempt.failed else { return };
    let mut first = 0;
    if key_cases.is_empty() {
        let chosen = choose(suite);
        // A shape that hangs on a case that another passes is soon known for what it is.
        first = usize::from(chosen[0] < attempt.passed);
        key_cases.extend(chosen.into_iter().map(|index| Arc::clone(&suite[index])));
    }
    let is_costly =
        failure.response.ran_long() || failure.case.size() > (SMALL + key_cases[0].size()) * 4;
    key_cases.retain(|case| !Arc::ptr_eq(case, &failure.case));
    let at = if is_costly { key_cases.len() } else { first.min(key_cases.len()) };
    key_cases.insert(at, Arc::clone(&failure.case));
}

fn choose(suite: &[Arc<Case>]) -> Vec<usize> {
    let worth = |&index: &usize| {
        let case = &suite[index];
        let twins = case.input.iter().array_combinations().filter(|[a, b]| a == b).count();
        let is_empty = case.input.iter().chain(&case.answer).any(|value| value.size() == 0);
        (case.size() / SMALL, twins, is_empty)
    };
    let ranked = (0..suite.len().min(SMALL)).sorted_by_cached_key(worth).collect_vec();
    // Where there are few answers, wrong shapes often give the usual one.
    let best = &suite[ranked[0]];
    let is_unlike = |&&index: &&usize| {
        suite[index].answer != best.answer && suite[index].size() <= best.size() * 4 + SMALL
    };
    let second = ranked[1..].iter().find(is_unlike).or(ranked.get(1));
    ranked[..1].iter().chain(second).copied().collect()
}
