//! What a proof consists of: a list of processes, each with a list of calls.
//!
//! It is a pure function of the challenge, the seed and the source. Nothing here knows of cores,
//! clocks, the cache or the command.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use crate::inputs::Random;
use crate::judging::callable::Facts;
use crate::shape::{Calling, Kind};
use crate::value::Weight;
use crate::workspace::Case;

/// The calls that a function meets in one process, and that any entry meets in all.
pub const LONG_RUN: usize = 256;
const LEAST_CALLS: usize = 20;

/// A function gets one process for each so many cases, up to [`FEW`].
const SHARE: usize = 128;

/// A few: of processes that share a suite, of the fresh ones that a program always gets, of the
/// cases that a guess is hurried on, and of the smallest cases.
pub const FEW: usize = 4;

/// How many more processes an entry gets if it may draw its luck once in each.
const RESTARTS: usize = 16;

/// A harness may keep this many bytes for each part of a value that it handles, in a quarter of
/// the memory limit. Past that, the function is loaded anew, which would end its long run.
const MEMORY_PER_PART: u64 = 512;

#[derive(Clone, Debug, PartialEq)]
pub struct PlannedProcess {
    pub calls: Vec<PlannedCall>,
    /// Whether it is a real start of a program even where a warm run would do.
    pub is_fresh: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlannedCall {
    /// The cases that it answers for. Only an endless sequence has several. The suite's come first,
    /// and then the fresh ones.
    pub cases: Range<usize>,
    /// Repeated calls stop once they have used one time limit together.
    pub is_repeat: bool,
    /// Whether it is the first call for one of the first few cases, on which a guess is hurried.
    pub is_early: bool,
}

/// What a proof is drawn from, besides its suite.
pub struct Extras {
    /// How often each case of the suite is called.
    pub rounds: usize,
    pub fresh: usize,
    /// From the seed and the entry's own hash, so that the order repeats but cannot be aimed at.
    pub random: Random,
}

/// With no `extras`, each case is called once, which shows a failure and proves nothing.
pub fn plan(
    suite: &[Arc<Case>],
    facts: &Facts,
    calling: &Calling,
    extras: Option<Extras>,
) -> Vec<PlannedProcess> {
    let count = suite.len();
    let calls = |cases: Range<usize>| -> Vec<PlannedCall> {
        let step = if calling.is_endless() { cases.len().max(1) } else { 1 };
        let starts = cases.clone().step_by(step);
        starts
            .map(|at| PlannedCall {
                cases: at..at + step,
                is_repeat: false,
                is_early: at < FEW.min(count),
            })
            .collect()
    };
    // A function that reads stdin is loaded anew for each call, so there is no reuse to test.
    let kind = if calling.function().stdin.is_some() { Kind::Program } else { calling.kind() };
    let mut first = [calls(0..FEW.min(count)), calls(FEW.min(count)..count)].concat();
    let Some(Extras { rounds, fresh, random }) = extras else {
        return match kind {
            Kind::Function => vec![PlannedProcess { calls: first, is_fresh: false }],
            Kind::Program => apart(first),
        };
    };
    first.extend((1..rounds).flat_map(|_| (0..count).map(|at| call(at, false))));
    let (fresh, mut again) = (calls(count..count + fresh), shuffled(count, random));
    let mut processes = match kind {
        Kind::Program => {
            let missing = LEAST_CALLS.saturating_sub(first.len() + fresh.len());
            apart([first, fresh, again.by_ref().take(missing).collect()].concat())
        }
        Kind::Function => {
            let is_whole = facts.keeps_data || calling.is_endless() || rounds > 1;
            let parts = &suite.iter().map(|case| parts(case)).collect_vec();
            let mut shares =
                shares(first, parts, if is_whole { 1 } else { (count / SHARE).clamp(1, FEW) });
            let mut last = shares.pop().unwrap_or_default();
            let room = (facts.memory / MEMORY_PER_PART) as usize;
            let is_full = last.iter().map(|it| parts[it.cases.start]).sum::<usize>() > room / 2;
            last.extend(fresh);
            shares.extend(is_full.then(|| std::mem::take(&mut last)));
            last.push(call(0, false));
            last.extend(long_run((suite, parts), LONG_RUN.saturating_sub(last.len()), room / 2));
            last.extend(again.by_ref().take(if facts.names_chance { LONG_RUN } else { FEW * 2 }));
            let process = |calls| PlannedProcess { calls, is_fresh: false };
            shares.into_iter().chain([last]).map(process).collect()
        }
    };
    let restarts = again.take(if facts.names_chance { RESTARTS } else { 0 });
    processes.extend(restarts.map(|call| PlannedProcess { calls: vec![call], is_fresh: true }));
    processes
}

fn call(at: usize, is_repeat: bool) -> PlannedCall {
    PlannedCall { cases: at..at + 1, is_repeat, is_early: false }
}

fn parts(case: &Case) -> usize {
    1 + case.size() + case.answer.as_ref().map_or(0, |answer| answer.size())
}

/// A process for each call. The first is fresh, and so are a few more from there to the last new case.
fn apart(calls: Vec<PlannedCall>) -> Vec<PlannedProcess> {
    let last = calls.iter().filter(|it| !it.is_repeat).count().max(FEW) - 1;
    let process = |(at, call)| PlannedProcess {
        calls: vec![call],
        is_fresh: (0..FEW).any(|nth| nth * last / (FEW - 1) == at),
    };
    calls.into_iter().enumerate().map(process).collect()
}

/// The calls in order, cut into `count` runs of about the same size.
fn shares(calls: Vec<PlannedCall>, parts: &[usize], count: usize) -> Vec<Vec<PlannedCall>> {
    let size = |call: &PlannedCall| parts[call.cases.start];
    let (total, mut before) = (calls.iter().map(size).sum::<usize>(), 0);
    let share = |call: &PlannedCall| {
        before += size(call);
        (before - size(call)) * count / total
    };
    calls.into_iter().chunk_by(share).into_iter().map(|(_, calls)| calls.collect()).collect()
}

/// `count` calls on the very smallest cases, and then one on each of a few small ones, since state
/// may not show on the smallest. They have no more than `room` parts in all.
fn long_run(
    (suite, parts): (&[Arc<Case>], &[usize]),
    count: usize,
    mut room: usize,
) -> impl Iterator<Item = PlannedCall> {
    let small = suite.iter().map(|case| case.size()).zip(0..).k_smallest(SHARE);
    let small = small
        .filter_map(|(size, at)| (size <= room).then_some(at))
        .sorted_by_cached_key(|&at| Weight::of(&suite[at].input));
    let small =
        small.dedup_by(|&a, &b| suite[a].input == suite[b].input).take(FEW * 2).collect_vec();
    let smallest = small[..small.len().div_ceil(FEW)].to_vec();
    let fits =
        move |&at: &usize| room.checked_sub(parts[at]).inspect(|&left| room = left).is_some();
    smallest.into_iter().cycle().take(count).chain(small).take_while(fits).map(|at| call(at, true))
}

/// The suite in one order after another.
fn shuffled(count: usize, mut random: Random) -> impl Iterator<Item = PlannedCall> {
    let mut left = Vec::new();
    std::iter::repeat_with(move || {
        if left.is_empty() {
            left.extend(0..count);
        }
        call(left.swap_remove(random.below(left.len() as u64) as usize), true)
    })
}
