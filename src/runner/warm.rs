//! Runs a program's cases from a warm parent that has never run the entry.
//!
//! A warm run counts only if a fresh process could not have done otherwise: it ended by itself, far
//! from every limit, and left nothing behind. Any other run is thrown away, for a fresh process to redo.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::wire;
use crate::pool::Pool;
use crate::sandbox::{Budget, End, Job, Outcome, Sandbox, Session};
use crate::shape::Feed;
use crate::value::Loose;

/// The largest stdin that goes to a warm run. It fits a pipe, so it arrives in one piece either way.
const MAX_STDIN: usize = 60_000;

/// Past this much CPU time, a process's start is a small part of the cost.
const MAX_CPU: Duration = Duration::from_millis(500);

/// A child's memory is sampled, not measured at its peak. With a limit this high, none can go from
/// a quarter of it to all of it between two samples.
const MIN_MEMORY: u64 = 256 << 20;

/// After this many runs in a row are thrown away, the entry is left to fresh processes.
const PATIENCE: usize = 3;

/// How to start a warm parent.
pub struct Parent {
    pub job: Job,
    /// Whether it can give each run its own command line.
    pub takes_args: bool,
}

pub struct Warm<'a> {
    sandbox: &'a Arc<Sandbox>,
    parent: Parent,
    idle: Pool<Session>,
    thrown_away: AtomicUsize,
}

impl<'a> Warm<'a> {
    pub fn new(sandbox: &'a Arc<Sandbox>, mut parent: Parent) -> Option<Self> {
        let roomy = parent.job.memory >= MIN_MEMORY;
        parent.job.memory /= 4;
        roomy.then(|| Warm {
            sandbox,
            parent,
            idle: Pool::default(),
            thrown_away: AtomicUsize::new(0),
        })
    }

    /// The outcome that a fresh process would have, or nothing if that takes a fresh process to know.
    pub fn run(&self, feed: &Feed, budget: Budget) -> Result<Option<Outcome>> {
        let suits =
            feed.stdin.len() <= MAX_STDIN && (self.parent.takes_args || feed.args.is_empty());
        if !suits || self.thrown_away.load(Relaxed) >= PATIENCE {
            return Ok(None);
        }
        // The parent's start and the run each get half, since a fresh process pays for both.
        let budget = Budget { cpu: MAX_CPU.min(budget.cpu / 2), ..budget };
        let mut session = self.idle.take_or(|| self.sandbox.start(&self.parent.job))?;
        let outcome = session.exchange(wire::run(feed).as_bytes(), budget)?;
        let end =
            wire::read(&outcome.reply).filter(|_| outcome.end == End::Replied && outcome.tidy);
        let end = end.and_then(|(verb, values)| match (verb, &values[..]) {
            ("exit", [Loose::Word(status)]) => status.parse().ok().map(End::Exited),
            _ => None,
        });
        let Some(end) = end else {
            self.thrown_away.fetch_add(1, Relaxed);
            return Ok(None);
        };
        self.thrown_away.store(0, Relaxed);
        self.idle.put_back(session);
        Ok(Some(Outcome { end, ..outcome }))
    }
}
