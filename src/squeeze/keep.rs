//! What a candidate must meet to be tried at all, and to become the best version.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;

use super::agenda::Fate;
use super::tester::{LATER_SLACK, TestResult};
use super::version::Version;
use super::{News, Squeezer};
use crate::judging::find::Search;
use crate::judging::proof::Attempt;
use crate::judging::proof::{Prover, Shortcuts};
use crate::pool::lock;
use crate::runner::{Contestant, Sample, Setup};
use crate::shape::Shape;
use crate::squeeze::rewrite::{Draft, Edit, Grammar, apply, spreads_floats};

/// How many times the entry's own time on the suite a result may take, and how much more than that.
const SLOWER: u32 = 3;
const LEEWAY: Duration = Duration::from_millis(30);
const LEEWAY_PER_REAL_CALL: Duration = Duration::from_millis(2);

/// How many cases show whether a version does in earnest what it did in a sifter.
const REAL_CASES: usize = 3;

pub fn entry_after<'a>(entry: &'a str, edit: &'a Edit) -> &'a str {
    let name = entry.trim_start_matches('.');
    edit.renames.iter().find(|(old, _)| old == name).map_or(entry, |(_, new)| new)
}

impl Squeezer<'_> {
    pub(super) fn may_try(&self, parent: &Version, edit: &Edit, code: &str) -> bool {
        let count = |code: &str, sign: &String| {
            let words = code.split(|c: char| !c.is_alphanumeric() && !"_$!".contains(c));
            if code.contains(sign) { words.filter(|word| word == sign).count() } else { 0 }
        };
        let mut signs = self.tester.setup.language.description().signs.chance.iter();
        let is_pinned = parent.shape.calling.function().entry.is_some();
        // A sifter finds a function by any name, or none.
        let keeps_name = || {
            entry_after(&parent.entry, edit) == parent.entry
                && count(code, &parent.entry) >= count(&parent.code, &parent.entry).min(1)
        };
        let is_spelled = |code| Draft::new(code, self.grammar).is_well_formed;
        !code.is_empty()
            && !code.ends_with('\n')
            && signs.all(|sign| count(code, sign) <= count(&self.given.code, sign))
            && (!is_pinned || keeps_name())
            && lock(&self.bounds).iter().all(|it| count(code, it) > 0 || count(&parent.code, it) == 0)
            // A real run costs far more than a parse. But golfed C is more than its grammar knows.
            && (self.tester.sifts || self.grammar == Some(Grammar::C) || is_spelled(code) || !is_spelled(&parent.code))
    }

    /// Whether it keeps exact what is so now, and the challenge's `sourceRules` allow it.
    pub(super) fn is_lawful(&self, code: &str) -> Result<bool> {
        if let Some(grammar) = self.grammar.filter(|_| self.is_exact) {
            let best = Arc::clone(&lock(&self.agenda).best);
            if spreads_floats(&best.code, code, grammar) {
                return Ok(false);
            }
        }
        let Setup { language, flags, .. } = self.tester.setup;
        let source =
            (code.as_bytes(), super::measured(super::Measure::Bytes, code, language) as u64);
        let broken = self.tester.suite.checker.check_source(source, &language.name, flags);
        Ok(broken.is_ok_and(|broken| broken.is_none()))
    }

    /// `parent` after `edits`, of which no two touch, with a step for each.
    pub(super) fn after(&self, parent: &Version, edits: &[&Edit]) -> Version {
        (0..edits.len()).fold(parent.clone(), |version, last| {
            let (code, edit) = (apply(&parent.code, &edits[..=last]), edits[last]);
            let (size, entry) = (self.size_of(&code), entry_after(&version.entry, edit).to_owned());
            Version { entry, ..version.then(edit.trick, (code, size)) }
        })
    }

    /// Keeps as many of `edits` as go together. Each has passed the key cases by itself.
    pub(super) fn keep_some(
        &self,
        parent: &Version,
        mut edits: Vec<Edit>,
        epoch: usize,
    ) -> Result<()> {
        // However late it is, the first saving has one turn.
        let mut is_first = epoch == 0;
        while !edits.is_empty()
            && lock(&self.agenda).epoch == epoch
            && (std::mem::take(&mut is_first) || !self.is_overdue())
        {
            let chosen = self.combine(parent, &edits)?;
            let keys = chosen.iter().map(|&at| edits[at].key(&parent.code)).collect_vec();
            let version = self.after(parent, &chosen.iter().map(|&at| &edits[at]).collect_vec());
            let start = Instant::now();
            if self.keep(version, epoch)? {
                *lock(&self.keeping) = start.elapsed();
                lock(&self.agenda).fates.extend(keys.into_iter().map(|key| (key, Fate::Kept)));
                return Ok(());
            }
            // The case that ended it is a key one now, and may end some of the others.
            let all = edits.iter().map(|edit| self.after(parent, &[edit])).collect_vec();
            let timed_cases = lock(&self.test_order).key_cases();
            let samples = all.iter().map(Version::sample).collect_vec();
            let mut stands = self
                .tester
                .run(parent, &samples, &timed_cases, LATER_SLACK)?
                .iter()
                .map(TestResult::has_passed)
                .collect_vec();
            if chosen.iter().all(|&at| stands[at]) {
                stands[chosen[0]] = false;
            }
            let mut stands = stands.into_iter();
            let mut agenda = lock(&self.agenda);
            edits.retain(|edit| {
                let stands = stands.next() == Some(true);
                agenda
                    .fates
                    .extend((!stands).then(|| (edit.key(&parent.code), Fate::Failed(epoch))));
                stands
            });
        }
        Ok(())
    }

    /// The indices of some edits that pass the key cases together. The first is among them.
    fn combine(&self, parent: &Version, edits: &[Edit]) -> Result<Vec<usize>> {
        let timed_cases = lock(&self.test_order).key_cases();
        let fits =
            |chosen: &[usize], at: usize| chosen.iter().all(|&it| !edits[it].touches(&edits[at]));
        let mut left = Vec::new();
        for at in 0..edits.len() {
            left.extend(fits(&left, at).then_some(at));
        }
        let mut chosen = vec![left.remove(0)];
        // Each round tries every run from the start of those left, and drops the one that breaks it.
        let rounds = if self.tester.builds.is_some() { 1 } else { usize::MAX };
        for _ in (0..rounds).take_while(|_| !self.is_overdue()) {
            let made = |count: usize| {
                let all = chosen.iter().chain(&left[..count]).map(|&at| &edits[at]).collect_vec();
                let entry = all.iter().fold(&*parent.entry, |entry, edit| entry_after(entry, edit));
                (apply(&parent.code, &all), entry)
            };
            let is_slow = !self.tester.sifts && self.tester.builds.is_none();
            let mut passing = None;
            for counts in
                &(1..=left.len()).rev().chunks(if is_slow { 1 } else { left.len().max(1) })
            {
                let all = counts.map(|count| (count, made(count))).collect_vec();
                let samples = all.iter().map(|(_, (code, entry))| Sample { code, entry });
                let outcomes =
                    self.tester.run(parent, &samples.collect_vec(), &timed_cases, LATER_SLACK)?;
                for ((count, (code, _)), outcome) in all.iter().zip(outcomes) {
                    if passing.is_none() && outcome.has_passed() && self.is_lawful(code)? {
                        passing = Some(*count);
                    }
                }
                if passing.is_some() || self.is_overdue() {
                    break;
                }
            }
            chosen.extend(left.drain(..passing.unwrap_or(0)));
            if left.len() < 2 || is_slow {
                break;
            }
            left.remove(0);
        }
        Ok(chosen)
    }

    /// Makes `version` the best, if it passes the whole suite in good time and nothing has got ahead.
    fn keep(&self, mut version: Version, epoch: usize) -> Result<bool> {
        let timed_cases = lock(&self.test_order).whole();
        let outcome = self.tester.run(&version, &[version.sample()], &timed_cases, LATER_SLACK)?[0];
        let TestResult::Passed { reading, time } = outcome else { return Ok(false) };
        version.shape.reading = reading;
        let runs = lock(&self.test_order).runs.clone();
        for run in &runs {
            if !self.tester.passes(&version, run)? {
                return Ok(false);
            }
        }
        let real_calls = if self.tester.sifts { 0 } else { timed_cases.len() as u32 };
        let own = timed_cases.iter().map(|it| it.cost).sum::<Duration>()
            + self.tester.loading_for(timed_cases.len());
        if time > own * SLOWER + LEEWAY + LEEWAY_PER_REAL_CALL * real_calls
            || self.is_wary.load(Relaxed) && !self.holds_really(&version)?
        {
            return Ok(false);
        }
        let (version, mut agenda) = (Arc::new(version), lock(&self.agenda));
        if agenda.epoch == epoch && version.size < agenda.best.size {
            version.steps.iter().for_each(|step| (self.options.listener)(News::Step(step.clone())));
            agenda.start_from(version);
        }
        Ok(true)
    }

    /// Whether it passes in a process of its own. If chance may have a hand in it, one run of each
    /// case shows little, so it gets the whole proof.
    pub(super) fn holds_really(&self, version: &Version) -> Result<bool> {
        if self.is_chancy {
            return Ok(self
                .prove(&version.code, Some(&version.shape), true)?
                .is_some_and(|(it, _)| it.failed.is_none()));
        }
        let mut timed_cases = lock(&self.test_order).whole();
        timed_cases.truncate(REAL_CASES);
        self.tester.passes_really(version, &timed_cases)
    }

    /// Keeps `version` if it passes in some shape that the challenge takes. Tells whether it does.
    pub(super) fn reshape(&self, version: Version, epoch: usize) -> Result<bool> {
        if self.tester.setup.pinned.is_none()
            && self.is_lawful(&version.code)?
            && let Some((Attempt { shape, failed: None, .. }, entry)) =
                self.prove(&version.code, None, false)?
            // A convention that is only inferred may grant more than the post does.
            && (!self.tester.suite.checker.challenge.is_posted() || (shape.calling.terms, shape.calling.index) == (self.given.shape.calling.terms, self.given.shape.calling.index))
        {
            return self.keep(Version { shape, entry, ..version }, epoch);
        }
        Ok(false)
    }

    /// How far the judge gets with `code`, on the key cases or in a whole proof, and the name
    /// of its function.
    pub(super) fn prove(
        &self,
        code: &str,
        known: Option<&Shape>,
        is_whole: bool,
    ) -> Result<Option<(Attempt, String)>> {
        let (examiner, pinned) = (self.tester.examiner, known.map(|shape| &shape.calling));
        let timed_cases = lock(&self.test_order).answered_key_cases();
        let mut setup = Setup { code: code.as_bytes(), pinned, ..self.tester.setup };
        let slowest =
            lock(&self.test_order).timed_cases.iter().map(|it| it.allowance(LEEWAY * 5).time).max();
        setup.limits.time = slowest.unwrap_or_default().min(setup.limits.time);
        let Ok(contestant) = Contestant::new(setup)? else { return Ok(None) };
        let cases = timed_cases.iter().map(|it| Arc::clone(&it.case)).collect_vec();
        let prover = match is_whole {
            true => Prover::new(&contestant, examiner, self.tester.suite, Shortcuts::Warm),
            false => Prover::on(&contestant, examiner, &cases),
        };
        let mut search = Search::new(&prover);
        let attempt = search.run()?.or_else(|| search.failures().next().cloned());
        Ok(attempt.map(|attempt| (attempt, contestant.name())))
    }
}
