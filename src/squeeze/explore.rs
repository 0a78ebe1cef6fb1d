//! The search itself: each core takes the most promising task, until time is up.
//!
//! An edit that saves something is tried before one that does not. One that passes and saves
//! nothing makes a base, on which only the edits that are new are tried. Last come leaps:
//! pairs of edits, side by side, of which neither need pass alone.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;

use super::Squeezer;
use super::agenda::{Agenda, Base, Experiment, Fate, WINDOW, Work, rank_of};
use super::batch::Batch;
use crate::pool::lock;
use crate::squeeze::rewrite::{
    Draft, Edit, Grammar, Odds, Watch, keep_cautious, lend, propose, watches,
};

/// How long one batch of candidates should take, and how many it has at first and at most.
const BATCH_TIME: Duration = Duration::from_millis(60);
const FIRST_BATCH: usize = 4;
const COMPILED_BATCH_TIME: Duration = Duration::from_secs(3);
const LEAST_COMPILED: usize = 24;
const MOST_IN_BATCH: usize = 1024;

/// The most that a base may be longer than the best version.
const MOST_EXCESS: isize = 12;

/// What is added to a rank: for an edit that failed before the best version changed, for one that
/// saves nothing, for each step to a base, and for each byte by which that is longer.
const STALE: u32 = 32;
pub const NEUTRAL: u32 = 14;
pub const PER_STEP: u32 = 9;
pub const PER_BYTE: u32 = 3;
const RESHAPING: u32 = 50;

/// The ranks over which leaps are spread, and what the first edit of one may save.
const LEAPS: Range<u32> = 80..280;
const LEAP_SAVINGS: Range<isize> = -1..3;

/// The rank of an edit that was kept before and then taken back with another.
const AGAIN: u32 = 1;

/// How many tokens on each side of a base's change its wild moves reach.
const NEAR: usize = 4;

/// The share of the time beyond which no expression of a base is watched.
const WATCHING: f64 = 0.08;
/// The same for a deep search, its rank, and the length that a first search covers.
const DEEPENING: f64 = 0.3;
const DEEP: u32 = 70;
const SHALLOW: usize = 7;
const WATCHED_CASES: usize = 12;

pub fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl<'a> Squeezer<'a> {
    /// Searches until `end`. Tells whether there is still something to try.
    pub(super) fn explore(&self, end: Instant) -> Result<bool> {
        self.work_until(end, u32::MAX)?;
        Ok(!lock(&self.agenda).is_spent())
    }

    /// Makes again those edits that were kept, and then taken back along with a bad one.
    pub(super) fn repair(&self, end: Instant) -> Result<()> {
        self.work_until(end, rank_of(Odds::Wild) + 1)
    }

    fn work_until(&self, end: Instant, limit: u32) -> Result<()> {
        let cores = self.tester.examiner.cores;
        cores.try_map(&(0..cores.count).collect_vec(), |_| self.work(end, limit)).map(|_| ())
    }

    fn work(&self, end: Instant, limit: u32) -> Result<()> {
        let is_repair = limit < u32::MAX;
        // Each run of a compiler has a cost of its own, which a large batch shares out.
        let is_compiled = self.tester.builds.is_some();
        let (batch_time, least) = match is_compiled {
            true => ((self.options.time / 16).min(COMPILED_BATCH_TIME), LEAST_COMPILED),
            false => (BATCH_TIME, 1),
        };
        let (mut batch, mut size) = (Batch::default(), FIRST_BATCH.max(least));
        let has_time =
            || !is_compiled || self.start.elapsed() + *lock(&self.longest_turn) < self.options.time;
        while Instant::now() < end && has_time() && (is_repair || !self.is_told_to_stop()) {
            let mut agenda = lock(&self.agenda);
            if agenda.epoch != batch.epoch {
                batch = Batch { epoch: agenda.epoch, ..Batch::default() };
            }
            let task = agenda.take(limit, size - batch.candidates.len());
            if task.is_none() && batch.candidates.is_empty() {
                if agenda.busy > 0 {
                    drop(agenda);
                    std::thread::sleep(Duration::from_millis(1));
                    continue;
                }
                agenda.rounds += usize::from(!is_repair);
                if is_repair || agenda.is_spent() {
                    break;
                }
                agenda.forget();
                continue;
            }
            agenda.busy += 1;
            drop(agenda);
            // An edit to the best version does not wait for a batch to fill.
            let is_urgent =
                task.as_ref().is_none_or(|it| it.rank <= rank_of(Odds::Wild) && !is_compiled);
            let is_wanted = |it: &Experiment| {
                !is_repair || it.rank == AGAIN || matches!(it.work, Work::Propose(_))
            };
            let mut done =
                task.filter(is_wanted).map_or(Ok(()), |task| self.perform(task, &mut batch));
            let (count, start) = (batch.candidates.len(), Instant::now());
            if count >= size || count > 0 && is_urgent {
                done = done.and_then(|()| self.try_batch(&mut batch));
                let mut longest = lock(&self.longest_turn);
                *longest = start.elapsed().max(*longest);
                drop(longest);
                // Where keeping is slow, it pays to gather many savings for each time.
                let time =
                    batch_time.max(*lock(&self.keeping)).min(end.saturating_duration_since(start));
                let fitting = count as f64 * time.div_duration_f64(batch.took);
                if count >= size || batch.took > time {
                    size = (fitting as usize).clamp(size / 2, size * 4).clamp(least, MOST_IN_BATCH);
                }
                self.tell_progress();
            }
            lock(&self.agenda).busy -= 1;
            done?;
        }
        if has_time() { self.try_batch(&mut batch) } else { Ok(()) }
    }

    /// Changes the agenda, unless the best version has changed since `epoch`.
    pub(super) fn plan(&self, epoch: usize, change: impl FnOnce(&mut Agenda<'a>)) {
        let mut agenda = lock(&self.agenda);
        if agenda.epoch == epoch {
            change(&mut agenda);
        }
    }

    fn perform(
        &self,
        Experiment { rank, base, work }: Experiment<'a>,
        batch: &mut Batch<'a>,
    ) -> Result<()> {
        let epoch = batch.epoch;
        match work {
            Work::Propose(odds) => self.propose(&base, odds, (rank, epoch)),
            Work::Try(edits) => self.enlist(batch, (&base, rank), edits),
            Work::Cross(edit) => self.cross(&base, &edit, (rank, epoch)),
            Work::Leap(edit) => {
                let (version, changed) = (self.after(&base.version, &[&edit]), edit.places());
                let base =
                    Base { version, handicap: rank, changed, names: Vec::new(), is_blind: true };
                self.propose(&Arc::new(base), Odds::Wild, (rank, epoch));
            }
            Work::Reshape(edit) => {
                // Whether another shape suits does not hang on the rest of the source.
                let key = hash_of((
                    edit.trick,
                    edit.removed(&base.version.code).map(str::len).sum::<usize>(),
                    self.saving(&base, &edit),
                ));
                if lock(&self.agenda).fates.insert(key, Fate::Spent).is_none() {
                    // If another saving got ahead of it, it is due again.
                    if self.reshape(self.after(&base.version, &[&edit]), epoch)? {
                        lock(&self.agenda).fates.remove(&key);
                    }
                }
            }
            Work::ChooseWatches if self.can_watch(&base) => {
                let mut found = self.drafts(&base, Some(0), watches);
                found.retain(|it| !lock(&self.agenda).fates.contains_key(&hash_of(&it.text)));
                let sources = found.iter().map(|it| &*it.code).collect_vec();
                let timed_cases = lock(&self.test_order).key_cases();
                self.tester.build(&base.version, &sources, &timed_cases, false)?;
                self.plan(epoch, |agenda| {
                    for watch in found.into_iter().sorted_by_key(|it| it.text.len()).rev() {
                        agenda.add(&base, rank, Work::Watch(watch));
                    }
                });
            }
            Work::ChooseWatches => {}
            Work::Watch(watch) => return self.watch(&base, watch, (rank, epoch)),
            Work::Deepen(watch, rows) => {
                let (start, draft) = (Instant::now(), Draft::new(&base.version.code, self.grammar));
                if self.watched_share() < DEEPENING {
                    self.schedule(
                        &base,
                        watch.edits(&draft, &rows, true),
                        Odds::Guess,
                        (rank, epoch),
                    );
                    *lock(&self.watching) += start.elapsed();
                }
            }
        }
        Ok(())
    }

    /// What `find` gives for a base: in all of it, or with a `margin` around its last change.
    fn drafts<T>(
        &self,
        base: &Base,
        margin: Option<usize>,
        find: impl Fn(&Draft) -> Vec<T>,
    ) -> Vec<T> {
        let code = &base.version.code;
        let mut draft = Draft::new(code, self.grammar);
        let (places, margin) = match margin {
            Some(margin) if base.handicap > 0 => (base.changed.iter().take(3).cloned(), margin),
            _ if code.len() <= WINDOW * 2 => return find(&draft),
            _ => {
                let drawn = || lock(&self.random).below(code.len() as u64) as usize;
                let middle = base.changed.first().map_or_else(drawn, |place| place.start);
                draft.focus_on(middle.saturating_sub(WINDOW)..middle + WINDOW, 0);
                return find(&draft);
            }
        };
        let around = |place| {
            draft.focus_on(place, margin);
            find(&draft)
        };
        places.flat_map(around).collect()
    }

    fn saving(&self, base: &Base, edit: &Edit) -> isize {
        edit.saving(&base.version.code, |text| self.size_of(text))
    }

    fn propose(&self, base: &Arc<Base>, odds: Odds, place: (u32, usize)) {
        let margin = (odds == Odds::Wild).then_some(NEAR);
        let mut edits = self.drafts(base, margin, |draft| {
            let mut edits = propose(draft, self.idioms, odds);
            if self.is_lopsided {
                keep_cautious(&mut edits, draft, self.idioms, odds);
            }
            edits
        });
        if let Some(other) = self
            .options
            .other
            .filter(|_| odds == Odds::Guess && base.handicap == 0 && !self.is_lopsided)
        {
            // Once the other has taken its place, the entry is the one with parts to lend.
            for lender in [other, &self.given.code].map(|it| Draft::new(it, self.grammar)) {
                edits.extend(
                    self.drafts(base, None, |it| lend(it, &lender, "a part of the other entry")),
                );
            }
        }
        // What has been made short for one variable may suit another.
        if odds == Odds::Wild && base.handicap == 0 && self.tester.sifts && !self.is_lopsided {
            edits.extend(self.drafts(base, None, |it| lend(it, it, "copy a part")));
        }
        self.schedule(base, edits, odds, place);
    }

    /// Gives each edit its place on the agenda, by what is known of it.
    fn schedule(
        &self,
        base: &Arc<Base>,
        edits: Vec<Edit<'a>>,
        odds: Odds,
        (rank, epoch): (u32, usize),
    ) {
        let code = &base.version.code;
        let weighed = edits.into_iter().map(|it| (self.saving(base, &it), it.key(code), it));
        let weighed = weighed.sorted_by_key(|(saving, ..)| *saving).collect_vec();
        // A base may have made a variable needless, far from where it changed.
        let is_freed = |edit: &Edit| {
            let has_name = |text: &str| base.names.iter().any(|name| text.contains(name));
            odds < Odds::Wild && edit.only_removes() && edit.removed(code).any(has_name)
        };
        self.plan(epoch, |agenda| {
            let over = base.version.size.cast_signed() - agenda.best.size.cast_signed();
            let mut lists: Vec<(u32, Edit)> = Vec::new();
            for (saving, key, edit) in weighed {
                let excess = over - saving;
                let most = if odds == Odds::Wild { over } else { MOST_EXCESS };
                let later = match excess {
                    ..0 => rank,
                    _ => rank.max(rank_of(Odds::Guess)) + NEUTRAL + excess as u32 * PER_BYTE,
                };
                if base.handicap == 0
                    && self.tester.sifts
                    && odds >= Odds::Guess
                    && LEAP_SAVINGS.contains(&saving)
                {
                    let drawn = lock(&self.random).below(LEAPS.len() as u64) as u32;
                    agenda.add(base, LEAPS.start + drawn, Work::Leap(edit.clone()));
                }
                match agenda.fates.get(&key) {
                    _ if base.is_blind => lists.extend((excess < 0).then_some((rank, edit))),
                    _ if excess > most || excess >= 0 && (edit.reshapes || odds == Odds::Sure) => {}
                    Some(Fate::Kept) if excess < 0 && !edit.reshapes => lists.push((AGAIN, edit)),
                    _ if edit.reshapes => {
                        // Rust's types are its largest saving, and its other candidates are slow.
                        let least = if self.tester.builds.is_some() { 0 } else { RESHAPING };
                        agenda.add(base, rank.max(least), Work::Reshape(edit))
                    }
                    None => lists.push((later, edit)),
                    Some(Fate::Failed(_)) if saving > 0 && is_freed(&edit) => {
                        lists.push((later, edit))
                    }
                    Some(&Fate::Failed(when)) if when < epoch && base.handicap == 0 => {
                        lists.push((later + STALE, edit));
                    }
                    Some(Fate::Failed(_)) => {}
                    Some(_) if excess < 0 => lists.push((later, edit)),
                    Some(Fate::Spent) => {}
                    Some(_) if base.handicap == 0 => {
                        agenda.add(base, later + PER_STEP, Work::Cross(edit))
                    }
                    Some(_) => {}
                }
            }
            // The likely edits stay in one list, so that the largest saving is tried first.
            let key =
                |rank: u32, it: &Edit<'a>| (rank, (rank > rank_of(Odds::Wild)).then_some(it.trick));
            let lists = lists.into_iter().map(|(rank, edit)| (key(rank, &edit), edit));
            for ((rank, _), edits) in lists.into_group_map() {
                agenda.add(base, rank, Work::Try(edits));
            }
        });
    }

    fn cross(&self, base: &Base, edit: &Edit, (rank, epoch): (u32, usize)) {
        let (code, version) = (&base.version.code, self.after(&base.version, &[edit]));
        let changed = edit.places();
        let texts =
            edit.removed(code).chain(changed.iter().filter_map(|it| version.code.get(it.clone())));
        let words = texts.flat_map(|text| text.split(|c: char| !c.is_alphabetic()));
        let names = words.filter(|word| word.len() == 1).unique().map(str::to_owned).collect();
        let base = Arc::new(Base { version, handicap: rank, changed, names, is_blind: false });
        self.plan(epoch, |agenda| {
            if agenda.fates.insert(edit.key(code), Fate::Spent) != Some(Fate::Spent) {
                agenda.open(&base, &[Odds::Known, Odds::Guess, Odds::Wild]);
            }
        });
    }

    /// With no sifter a watch must be compiled, which only the best version is worth.
    fn can_watch(&self, base: &Base) -> bool {
        let is_worth = base.handicap == 0 && self.grammar.is_some_and(Grammar::prints_watches);
        !self.is_lopsided && (self.tester.sifts || is_worth)
    }

    fn watched_share(&self) -> f64 {
        let spent = self.start.elapsed() * self.tester.examiner.cores.count as u32;
        lock(&self.watching).div_duration_f64(spent)
    }

    fn watch(&self, base: &Arc<Base>, watch: Watch, place: (u32, usize)) -> Result<()> {
        let start = Instant::now();
        let share = if base.handicap == 0 { 1.0 } else { WATCHING };
        if self.watched_share() > share
            || lock(&self.agenda).fates.insert(hash_of(&watch.text), Fate::Spent).is_some()
        {
            return Ok(());
        }
        let (version, mut timed_cases) = (&base.version, lock(&self.test_order).whole());
        timed_cases.truncate(WATCHED_CASES);
        let mut rows = self.tester.observe(version, &watch.code, &timed_cases)?;
        // An expression that is worked out once a call needs more cases to show what it does.
        if (1..=WATCHED_CASES * 2).contains(&rows.len()) {
            let more = lock(&self.test_order).whole().into_iter().skip(WATCHED_CASES).take(64);
            let more = more.filter(|it| it.cost < BATCH_TIME / 64).collect_vec();
            if !more.is_empty() {
                rows.extend(self.tester.observe(version, &watch.code, &more)?);
            }
        }
        let edits = watch.edits(&Draft::new(&version.code, self.grammar), &rows, false);
        self.schedule(base, edits, Odds::Guess, place);
        if base.handicap == 0 && watch.text.len() > SHALLOW {
            self.plan(place.1, |agenda| agenda.add(base, DEEP, Work::Deepen(watch, rows)));
        }
        *lock(&self.watching) += start.elapsed();
        Ok(())
    }
}
