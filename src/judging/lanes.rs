//! The callings that are still to be tried, in the order to try them.
//!
//! Each variant is a lane. The leading orders of every lane come first, and they are all the orders
//! of up to three arguments. The rest follow, except in a lane that the leading ones show to be
//! hopeless. No such finding can fail an entry that is tried in its leading orders.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::attempt::Counterexample;
use super::examiner::Promise;
use crate::runner::Contestant;
use crate::shape::list::Variant;
use crate::shape::{Calling, Channel, Kind, Newline};
use crate::value::Type;

/// The most callings that are tried for one entry.
const MAX_CALLINGS: usize = 10_000;

/// Fewer callings than this that lose time say nothing of their lane.
const SLOW: usize = 3;

/// What a program did in one of a lane's leading orders, where it failed.
#[derive(Clone, PartialEq)]
pub struct Trace {
    case: usize,
    stdout: blake3::Hash,
    /// Nothing if it was empty.
    stderr: Option<blake3::Hash>,
    readable: bool,
    ran_long: bool,
}

impl Trace {
    pub fn of(failure: &Counterexample) -> Self {
        let Counterexample { case, miss, response, .. } = failure;
        Trace {
            case: Arc::as_ptr(case).addr(),
            stdout: blake3::hash(&response.stdout),
            stderr: (!response.stderr.is_empty()).then(|| blake3::hash(&response.stderr)),
            readable: miss.standing == Promise::Readable,
            ran_long: response.ran_long(),
        }
    }
}

#[derive(Default)]
struct Lane {
    /// How many of its orders have been handed out.
    taken: usize,
    /// Those that have lost time.
    slow: HashSet<Vec<usize>>,
    /// By order, for those that have failed a trial.
    traces: HashMap<Vec<usize>, Trace>,
}

#[derive(Default)]
pub struct Lanes {
    open: Vec<Kind>,
    /// By the variant's first calling.
    lanes: HashMap<Calling, Lane>,
    /// The first callings of their kinds, which go straight to a proof.
    firsts: Vec<Calling>,
    /// Each calling that has been handed out, with the key of its lane.
    origins: HashMap<Calling, Calling>,
    /// Whether a lane was left unfinished for want of time.
    pub passed_over: bool,
    /// What a run of the program in a fresh process showed, if one has.
    pub reads_stdin: Option<bool>,
}

impl Lanes {
    /// Opens the lanes of a kind, and gives its likeliest calling.
    pub fn open(&mut self, contestant: &Contestant, kind: Kind) -> Result<Option<Calling>> {
        self.open.push(kind);
        let first = contestant.variants(kind)?.first().map(|variant| variant.calling(0));
        self.firsts.extend(first.clone());
        Ok(first)
    }

    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.origins.len() >= MAX_CALLINGS
    }

    /// Whether the program would do just what it did when it failed without reading its stdin.
    pub fn is_moot(&self, calling: &Calling) -> bool {
        calling.kind() == Kind::Program
            && calling.program().channel == Channel::Stdin
            && !calling.is_endless()
            && self.reads_stdin == Some(false)
            && self.firsts.iter().any(|it| (it.kind(), it.shell) == (calling.kind(), calling.shell))
    }

    /// The next callings, which are at most `most`. None if no more are worth trying. When time is
    /// `short`, a lane is passed over if more than a quarter of its callings have lost time.
    pub fn take(
        &mut self,
        contestant: &Contestant,
        most: usize,
        short: bool,
    ) -> Result<Vec<Calling>> {
        let variants: Vec<_> =
            self.open.iter().map(|&kind| contestant.variants(kind)).try_collect()?;
        let mut variants = variants.concat();
        variants.retain(|variant| contestant.suits(&variant.like) && !self.is_moot(&variant.like));
        let mut batch = Vec::new();
        for leading in [true, false] {
            for (index, variant) in variants.iter().enumerate() {
                let end = match leading {
                    true => variant.leading(),
                    false
                        if index > 0
                            && variant.like.kind() == Kind::Function
                            && !contestant.is_plausible(&variant.like) =>
                    {
                        0
                    }
                    false if self.is_hopeless(contestant, variant, &variants) => 0,
                    false => variant.orders.len(),
                };
                let lane = self.lanes.entry(variant.like.clone()).or_default();
                if short && lane.slow.len() >= SLOW && lane.slow.len() * 4 > lane.taken {
                    self.passed_over |= lane.taken < end;
                    continue;
                }
                while lane.taken < end && batch.len() < most {
                    let next = variant.calling(lane.taken);
                    lane.taken += 1;
                    if !self.firsts.contains(&next) {
                        self.origins.insert(next.clone(), variant.like.clone());
                        batch.push(next);
                    }
                }
                // Each call of a function may show which lanes are open to it.
                if !batch.is_empty()
                    && (variant.like.kind() == Kind::Function || batch.len() >= most)
                {
                    break;
                }
            }
            if !batch.is_empty() {
                break;
            }
        }
        Ok(batch)
    }

    fn lane_of(&mut self, calling: &Calling) -> Option<&mut Lane> {
        self.lanes.get_mut(self.origins.get(calling)?)
    }

    /// Keeps what a program did in a failed trial.
    pub fn note(&mut self, calling: &Calling, trace: Trace) {
        if let Some(lane) = self.lane_of(calling).filter(|_| calling.kind() == Kind::Program) {
            lane.traces.entry(calling.order.clone()).or_insert(trace);
        }
    }

    /// Counts a calling whose trials lost time, once.
    pub fn note_slow(&mut self, calling: &Calling) {
        if let Some(lane) = self.lane_of(calling) {
            lane.slow.insert(calling.order.clone());
        }
    }

    /// The traces of a lane's leading orders, if they all failed. The signature's own order is
    /// left out, since in one lane it went to a proof.
    fn traces(&self, variant: &Variant) -> Option<Vec<&Trace>> {
        let lane = self.lanes.get(&variant.like)?;
        variant.orders[1..variant.leading()].iter().map(|order| lane.traces.get(order)).collect()
    }

    /// Whether a lane of a program is deaf to its input, or is the twin of an earlier one.
    fn is_hopeless(&self, contestant: &Contestant, variant: &Variant, all: &[Variant]) -> bool {
        let Some(traces) = self.traces(variant) else { return false };
        let is_deaf = traces.iter().map(|trace| trace.stdout).all_equal();
        // Packed code may read its command line without naming it.
        let has_other_input = self.reads_stdin == Some(true) || self.open[0] == Kind::Function;
        let may_read_arguments = contestant.names_arguments() == Some(true) || !has_other_input;
        if is_deaf && variant.like.program().channel == Channel::Argv && !may_read_arguments {
            return true;
        }
        let is_mute = is_deaf && traces.iter().all(|trace| !trace.readable && !trace.ran_long);
        let answers = |other: &Variant| {
            self.traces(other).is_some_and(|traces| traces.iter().all(|trace| trace.readable))
        };
        if is_mute && all.iter().any(answers) {
            return true;
        }
        // A final newline may matter only after a text.
        let signature = contestant.setup.signature;
        let has_text = signature.takes_any(|ty| ty.is_textual() || *ty == Type::Grid);
        let twin = variant.like.with_program(|it| it.newline = Newline::Final);
        let twin = all.iter().find(|other| other.like == twin && variant.like != twin);
        !has_text
            && traces.iter().all(|trace| trace.readable || trace.stderr.is_some())
            && twin.and_then(|twin| self.traces(twin)) == Some(traces)
    }
}
