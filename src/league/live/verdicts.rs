//! Getting a verdict on each entry that is filed, here or from a worker.

use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use blake3::Hash;
use itertools::Itertools;
use jiff::Timestamp;

use super::{Finding, Held, Live, Shelved, State};
use crate::cache::Key;
use crate::judging::Terms;
use crate::league::{Audience, Grounds, Order, Post, Purpose, Report, Ruling};
use crate::pool::lock;
use crate::ranking::Row;
use crate::value::Verdict;

/// How long until an entry that the machine failed to judge is tried again.
const RETRY: Duration = Duration::from_secs(30);

impl Held {
    /// The entries in play that have no verdict on today's grounds.
    pub(super) fn pending(&self) -> impl Iterator<Item = &Arc<Shelved>> {
        self.entries.values().filter(|it| !it.entry.is_withdrawn() && self.is_pending(it))
    }

    pub(super) fn is_pending(&self, shelved: &Shelved) -> bool {
        let is_current = |found: &Finding, grounds: &Grounds| {
            *found.grounds == *grounds && !(found.report.unjudged && found.made.elapsed() > RETRY)
        };
        let found = self.verdicts.get(&shelved.content);
        self.loaded
            .as_ref()
            .is_ok_and(|it| !found.is_some_and(|found| is_current(found, &it.grounds)))
    }

    /// Nothing if the entry has never been judged.
    pub(super) fn row(&self, shelved: &Shelved) -> Option<Row> {
        let report = self.verdicts.get(&shelved.content)?.report.clone();
        let report = Report { path: shelved.entry.label.clone(), ..report };
        Some(Row::new(shelved.author.clone(), &shelved.entry, report))
    }

    pub(super) fn record(&mut self, content: Hash, mut report: Report, grounds: Arc<Grounds>) {
        report.lighten();
        self.verdicts.insert(content, Finding { report, grounds, made: Instant::now() });
    }
}

impl Live {
    /// Waits until `is_ready`, for at most `time`.
    pub(super) fn wait(&self, time: Duration, is_ready: impl Fn(&State) -> bool) {
        let waited = self.changed.wait_timeout_while(lock(&self.state), time, |it| !is_ready(it));
        drop(waited.unwrap_or_else(PoisonError::into_inner));
    }

    /// Waits until something changes, for at most `time`.
    pub fn rest(&self, since_version: u64, time: Duration) {
        self.wait(time, |_| self.version() != since_version);
    }

    /// Judges the waiting entries of the challenge that has the fewest. If entries are not run here,
    /// it gives orders for them, at most `most` for each challenge.
    pub fn judge_pending(&self, most: usize) -> Vec<Order> {
        let waiting = |(id, held): (&String, &Held)| {
            Some((held.pending().count(), id.clone())).filter(|it| it.0 > 0)
        };
        let ids = lock(&self.state).challenges.iter().filter_map(waiting).sorted().collect_vec();
        let some = if self.judges_here { &ids[..ids.len().min(1)] } else { &ids };
        let orders =
            some.iter().flat_map(|(_, id)| self.judge_challenge(id, most, |_| true)).collect();
        let mut state = lock(&self.state);
        if state.is_ahead {
            self.announce(&mut state);
        }
        orders
    }

    /// Like [`Self::judge_pending`], for those entries to one challenge that are `wanted`.
    pub(super) fn judge_challenge(
        &self,
        id: &str,
        most: usize,
        wanted: impl Fn(&&Arc<Shelved>) -> bool,
    ) -> Vec<Order> {
        let (league, mut request) =
            (self.current.league(), self.current.request(Audience::Holder, Timestamp::now()));
        let state = lock(&self.state);
        let Some((held, Ok(loaded))) = state.challenges.get(id).map(|it| (it, it.loaded.clone()))
        else {
            return Vec::new();
        };
        let mut entries =
            held.pending().filter(wanted).unique_by(|it| it.content).cloned().collect_vec();
        request.cancel = held.cancel.clone();
        drop(state);
        let (grounds, mut orders) = (Arc::new(loaded.grounds.clone()), Vec::new());
        if !self.judges_here {
            // An entry with no post is turned down without being run.
            entries.retain(|it| {
                let Some(post) = Post::of(&it.entry, &league, loaded.settings.limits.source) else {
                    return true;
                };
                if orders.len() < most {
                    match self.recall(it.content, &grounds) {
                        Some(report) => self.take_verdict(id, it.content, report, &grounds),
                        None => orders.push(Order {
                            challenge: id.to_owned(),
                            post,
                            purpose: Purpose::Rank,
                        }),
                    }
                }
                false
            });
        }
        if entries.is_empty() {
            return orders;
        }
        let judge = league.judge(&request);
        let suite = judge
            .as_ref()
            .map_err(|error| anyhow!("{error:#}"))
            .and_then(|it| Ok((it, it.suite(id)?)));
        // The files have changed again, and the next look at them will see it.
        if suite.as_ref().is_ok_and(|(_, suite)| league.grounds(suite.files, &request) != *grounds)
        {
            return orders;
        }
        league.cores.map(&entries, |it| {
            let mut report = Report::blank(&it.entry.label, id, 0);
            match &suite {
                _ if request.cancel.check().is_err() => return,
                Ok((judge, suite)) => report = judge.report(&it.entry, suite, Terms::RANKED),
                Err(error) => report.give_up(error),
            }
            if request.cancel.check().is_ok() {
                self.take_verdict(id, it.content, report, &grounds);
            }
        });
        orders
    }

    fn take_verdict(&self, id: &str, content: Hash, report: Report, grounds: &Arc<Grounds>) {
        let mut state = lock(&self.state);
        let is_current =
            |held: &&mut Held| held.loaded.as_ref().is_ok_and(|it| it.grounds == **grounds);
        if let Some(held) = state.challenges.get_mut(id).filter(is_current) {
            held.record(content, report, grounds.clone());
            state.is_ahead = true;
            self.changed.notify_all();
        }
    }

    /// Takes a worker's ruling on one of the orders of [`Self::judge_pending`].
    pub fn take_ruling(&self, order: &Order, ruling: Ruling) {
        let (id, content) = (&order.challenge, order.post.hash());
        match ruling {
            Ruling::Made { report, marks_at, grounds } => {
                let report = Report { marks_at, ..*report };
                self.remember(content, &report, &grounds);
                self.take_verdict(id, content, report, &Arc::new(grounds));
            }
            Ruling::Failed(why) => {
                let Some(grounds) = self.grounds(id) else { return };
                let mut report = Report::blank("", id, 0);
                report.give_up(&anyhow!(why));
                self.take_verdict(id, content, report, &Arc::new(grounds));
            }
            Ruling::Refused(_) => {}
        }
    }

    /// Keeps a worker's verdict for the next start. A time-out may be that machine's doing.
    pub(super) fn remember(&self, content: Hash, report: &Report, grounds: &Grounds) {
        if !self.judges_here
            && ![Verdict::TimeLimit, Verdict::JudgeError].contains(&report.verdict)
            && let Ok(json) = serde_json::to_vec(&(report, report.marks_at))
        {
            self.current.league().cache.put(&key(content, grounds), &json);
        }
    }

    fn recall(&self, content: Hash, grounds: &Grounds) -> Option<Report> {
        let json = self.current.league().cache.get(&key(content, grounds))?;
        let (report, marks_at) = serde_json::from_slice(&json).ok()?;
        Some(Report { marks_at, ..report })
    }
}

fn key(content: Hash, grounds: &Grounds) -> Key {
    Key::new("ruling").and(content.as_bytes()).and(format!("{grounds:?}"))
}
