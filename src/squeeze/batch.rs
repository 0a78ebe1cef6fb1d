//! Gathers candidates, tries them together, and acts on those that pass.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;

use super::Squeezer;
use super::agenda::{Base, Fate, Work, rank_of};
use super::explore::{NEUTRAL, PER_BYTE, PER_STEP, hash_of};
use super::keep::entry_after;
use super::tester::{FIRST_SLACK, LONG_SHOT_SLACK};
use crate::pool::lock;
use crate::runner::Sample;
use crate::squeeze::rewrite::{Edit, Odds, apply};

/// What is added to a base's rank for each other one that differs from its parent at the same place.
const PER_NEIGHBOUR: u32 = 2;

#[derive(Default)]
pub struct Batch<'a> {
    pub epoch: usize,
    pub candidates: Vec<Candidate<'a>>,
    /// How long the last ones took to try.
    pub took: Duration,
}

pub struct Candidate<'a> {
    base: Arc<Base>,
    rank: u32,
    edit: Edit<'a>,
    code: String,
}

impl<'a> Squeezer<'a> {
    /// Adds what `edits` make of a base, from the last, unless that has been tried or may not be.
    pub(super) fn enlist(
        &self,
        batch: &mut Batch<'a>,
        (base, rank): (&Arc<Base>, u32),
        edits: Vec<Edit<'a>>,
    ) {
        let parent = &base.version;
        for edit in edits.into_iter().rev() {
            let code = apply(&parent.code, &[&edit]);
            if code != parent.code
                && lock(&self.agenda).tried.insert(hash_of(&code))
                && self.may_try(parent, &edit, &code)
            {
                batch.candidates.push(Candidate { base: Arc::clone(base), rank, edit, code });
            }
        }
    }

    pub(super) fn try_batch(&self, batch: &mut Batch<'a>) -> Result<()> {
        let (candidates, epoch) = (std::mem::take(&mut batch.candidates), batch.epoch);
        let Some(best) = candidates.first().and_then(|it| it.base.version.base.clone()) else {
            return Ok(());
        };
        let samples = candidates.iter().map(|Candidate { base, edit, code, .. }| Sample {
            code,
            entry: entry_after(&base.version.entry, edit),
        });
        let timed_cases = lock(&self.test_order).key_cases();
        let is_likely = |it: &Candidate| it.base.handicap == 0 && it.rank < rank_of(Odds::Wild);
        let slack = if candidates.iter().any(is_likely) { FIRST_SLACK } else { LONG_SHOT_SLACK };
        let start = Instant::now();
        let outcomes = self.tester.run(&best, &samples.collect_vec(), &timed_cases, slack)?;
        batch.took = start.elapsed();
        self.candidates.fetch_add(candidates.len(), Relaxed);

        let (mut shorter, mut level, mut fates) = (Vec::new(), Vec::new(), Vec::new());
        for (candidate, outcome) in candidates.into_iter().zip(outcomes) {
            let passes = outcome.has_passed() && self.is_lawful(&candidate.code)?;
            let key = candidate.edit.key(&candidate.base.version.code);
            let fate = if passes { Fate::Passed } else { Fate::Failed(epoch) };
            fates.extend((!candidate.base.is_blind).then_some((key, fate)));
            let (parent, size) = (&candidate.base.version, self.size_of(&candidate.code));
            let tricks = parent.steps.iter().map(|it| &*it.trick).chain([candidate.edit.trick]);
            let has_saved = passes && size < parent.size && size <= best.size;
            lock(&self.agenda).payoff.count_try(tricks.unique(), has_saved);
            match size.checked_sub(best.size) {
                _ if !passes => {}
                None => shorter.push(candidate),
                Some(excess) => level.push((excess as u32, candidate)),
            }
        }
        lock(&self.agenda).fates.extend(fates);
        // Where many edits at one place pass, what stands there hardly matters, and a few will do.
        let mut neighbours: HashMap<_, u32> = HashMap::new();
        self.plan(epoch, |agenda| {
            for (excess, Candidate { base, rank, edit, .. }) in level {
                let others =
                    neighbours.entry((Arc::as_ptr(&base), edit.places()[0].start / 3)).or_default();
                let least = base.handicap.max(rank_of(Odds::Guess) + NEUTRAL) + excess * PER_BYTE;
                let rank = rank.clamp(least, least + PER_STEP) + PER_STEP + *others * PER_NEIGHBOUR;
                agenda.add(&base, rank, Work::Cross(edit));
                *others += 1;
            }
        });
        shorter.sort_by_key(|it| (Arc::as_ptr(&it.base), self.size_of(&it.code)));
        let groups = shorter.chunk_by(|a, b| Arc::ptr_eq(&a.base, &b.base));
        for group in groups.sorted_by_key(|group| self.size_of(&group[0].code)) {
            let edits = group.iter().map(|it| it.edit.clone()).collect();
            self.keep_some(&group[0].base.version, edits, epoch)?;
        }
        Ok(())
    }
}
