//! The fresh cases of a squeeze: where they come from, and which of them a version has still to meet.
//!
//! Wide inputs show a bound that is too tight, but a slow entry gets through few of them, and a rare
//! fault needs many cases. So each source of inputs gets an even share of the time.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;

use super::Squeezer;
use super::formulas::has_unbounded_integers;
use super::test_order::TimedCase;
use super::tester::Tester;
use crate::inputs::{Inputs, Random, Width};
use crate::judging::fresh::{FreshCases, GENERATED, Reach};
use crate::pool::lock;
use crate::value::{Signature, fingerprint};
use crate::workspace::Case;

/// How long one round should take, and the least and the most cases that it has for each core.
const ROUND_TIME: Duration = Duration::from_millis(200);
const ROUND: [usize; 2] = [4, 256];

/// The most huge and usual cases that are made. The usual ones start from the quickest third of the suite.
const MOST_HUGE: usize = 200;
const MOST_USUAL: usize = 5000;
const QUICKEST: usize = 3;

/// How many fresh cases join the suite of a search, and how much longer they may make it take.
const ADDED: usize = 200;
const ADDED_COST: Duration = Duration::from_millis(30);

/// How large all the fresh cases that are kept for later versions may be, in parts of values.
const MOST_KEPT: usize = 4_000_000;

/// On a fresh case, the entry as it was given has this many times what it takes on the suite, and this much more.
const PATIENCE: (u32, Duration) = (6, Duration::from_millis(50));

#[derive(Clone, Copy, PartialEq)]
enum CaseSource {
    Wide,
    /// Those that `fuzz` would draw, run as cheaply as can be.
    Usual,
    /// Those near a telling case, with the source's own numbers and words.
    Near,
    /// Integers far beyond the wide ones. They show a loop over too few bits or digits, and a
    /// float's rounding.
    Huge,
    Earlier,
}

#[derive(Clone, Copy, Default)]
struct SourcePace {
    /// The cases of a round for each core, the time of a case in the last round, and that of all rounds.
    round: usize,
    each: Option<Duration>,
    spent: Duration,
}

pub struct AuditCases<'a> {
    pub wide: FreshCases<'a>,
    usual: FreshCases<'a>,
    near: FreshCases<'a>,
    huge: Option<FreshCases<'a>>,
    /// One for each source, and the source of the last round.
    paces: [SourcePace; 5],
    last: CaseSource,
    known: HashSet<blake3::Hash>,
    /// The first cases, the size of all, and how many of the first the version under audit has met.
    kept: Vec<Arc<TimedCase>>,
    size: usize,
    met: usize,
    /// Whether the entry as it was given fails a generated one, once that has been looked into.
    pub has_broken_given: Option<bool>,
}

impl AuditCases<'_> {
    /// Starts again from the first case, for another version.
    pub fn rewind(&mut self) {
        self.met = 0;
    }

    /// Whether earlier cases are still to be met, or inputs that were made for this source.
    pub fn has_owed(&self) -> bool {
        self.met < self.kept.len() || self.wide.has_waiting()
    }

    /// What the inputs that have been met are like, in words, if some were made up. The few with other
    /// signs, other letter case or huge integers are too few to count.
    pub fn in_words(&self, signature: &Signature) -> Vec<String> {
        let Some(wide) = &self.wide.inputs else { return Vec::new() };
        let met = self.kept[..self.met].iter().map(|it| &it.case.input[..]);
        match &met.filter(|it| wide.allows(it)).collect_vec()[..] {
            [] => Vec::new(),
            met => Inputs::infer(signature, met, Width::Exact).in_words(),
        }
    }

    pub fn is_dry(&self) -> bool {
        self.new_source().is_none()
    }

    /// Takes in what the last round has taken, from making its `count` cases to judging a version on them.
    pub fn count_round(&mut self, count: usize, time: Duration) {
        let SourcePace { round, each, spent } = &mut self.paces[self.last as usize];
        *round = if time < ROUND_TIME { *round * 2 } else { *round / 2 }.clamp(ROUND[0], ROUND[1]);
        *each = time.checked_div(count as u32).or(*each);
        *spent += time;
    }

    /// About how long a version takes to meet `count` cases, or all that there are.
    pub fn time_for(&self, count: usize) -> Duration {
        let rates = self.paces[..3].iter().filter_map(|it| Some(1.0 / it.each?.as_secs_f64()));
        let (sources, rate) = rates.fold((0.0, 0.0), |(count, sum), it| (count + 1.0, sum + it));
        let count = if self.is_dry() { count.min(self.kept.len()) } else { count };
        Duration::try_from_secs_f64(count as f64 * sources / rate).unwrap_or_default()
    }

    fn keep(&mut self, cases: Vec<Arc<TimedCase>>) -> Vec<Arc<TimedCase>> {
        self.size += cases.iter().map(|it| it.case.size()).sum::<usize>();
        if self.size < MOST_KEPT {
            self.kept.extend(cases.iter().cloned());
            self.met = self.kept.len();
        }
        cases
    }

    fn new_source(&self) -> Option<CaseSource> {
        let has = |cases: &FreshCases, most| !cases.is_dry() && cases.made < most;
        let has_huge = |it: &FreshCases| has(it, MOST_HUGE) && it.is_at_full_size();
        let open = [
            (CaseSource::Wide, has(&self.wide, usize::MAX)),
            (CaseSource::Usual, has(&self.usual, MOST_USUAL)),
            (CaseSource::Near, has(&self.near, usize::MAX)),
            (
                CaseSource::Huge,
                self.wide.is_at_full_size() && self.huge.as_ref().is_some_and(has_huge),
            ),
        ];
        let open = open.into_iter().filter_map(|(source, is_open)| is_open.then_some(source));
        let is_owed = |source| source == CaseSource::Wide && self.wide.has_waiting();
        open.min_by_key(|&it| (!is_owed(it), self.paces[it as usize].spent))
    }
}

impl<'a> Squeezer<'a> {
    pub(super) fn audit_cases(&self) -> AuditCases<'a> {
        let (Tester { suite, examiner, .. }, reach) = (&self.tester, self.options.reach);
        let label = format!("squeeze {}", suite.checker.challenge.id);
        let mut random = Random::new(self.options.seed, &label, 0);
        let mut like = |cases: &[_], reach| {
            FreshCases::new(&suite.checker, examiner.cores, cases, (reach, random.split()))
        };
        let mut wide = like(&suite.cases, reach);
        let all = lock(&self.test_order).timed_cases.clone();
        let quickest = all.iter().k_smallest_by_key(all.len().div_ceil(QUICKEST), |it| it.cost);
        let mut usual = like(&quickest.map(|it| Arc::clone(&it.case)).collect_vec(), Reach::Varied);
        usual.grow_slowly();
        let mut near = like(&suite.cases, reach);
        near.keep_near(&suite.cases, &self.given.code);
        // Elsewhere it is fair to lean on 32 bits.
        let may_grow = reach == Reach::Wider && self.grammar.is_some_and(has_unbounded_integers);
        let huge = may_grow.then(|| like(&suite.cases, Reach::Widest));
        if reach == Reach::Wider {
            wide.start_like(&suite.cases);
            wide.stray_from(&suite.cases, &self.given.code);
        }
        let known = suite.cases.iter().map(|it| fingerprint(&it.input)).collect();
        let (last, (paces, kept, size, met, has_broken_given)) =
            (CaseSource::Wide, Default::default());
        AuditCases {
            wide,
            usual,
            near,
            huge,
            paces,
            last,
            known,
            kept,
            size,
            met,
            has_broken_given,
        }
    }

    /// Has every candidate meet some fresh cases too, as many as can be made by `end`. With few cases
    /// to pass, the search would spend its time on versions that only fit those.
    pub(super) fn add_to_suite(&self, fresh: &mut AuditCases, end: Instant) -> Result<()> {
        let own = lock(&self.test_order).timed_cases.iter().map(|it| it.cost).sum::<Duration>();
        let (mut added, mut cost) = (0, Duration::ZERO);
        while Instant::now() < end
            && (added < ADDED || fresh.wide.has_waiting())
            && cost < own + ADDED_COST
            && !fresh.wide.is_dry()
            && self.tester.sifts
            && self.tester.loading < ADDED_COST / 3
        {
            fresh.paces[CaseSource::Wide as usize].round = ROUND[0] * 2;
            let start = Instant::now();
            let cases = self.round_of(CaseSource::Wide, fresh)?;
            fresh.count_round(cases.len(), start.elapsed());
            (added, cost) =
                (added + cases.len(), cost + cases.iter().map(|it| it.cost).sum::<Duration>());
            lock(&self.test_order).timed_cases.extend(cases);
        }
        Ok(())
    }

    /// Earlier cases that the version has not met, or else new ones. Nothing if there are no more.
    pub(super) fn next_cases(&self, fresh: &mut AuditCases) -> Result<Option<Vec<Arc<TimedCase>>>> {
        let earlier = (fresh.met < fresh.kept.len()).then_some(CaseSource::Earlier);
        earlier.or_else(|| fresh.new_source()).map(|it| self.round_of(it, fresh)).transpose()
    }

    fn round_of(&self, source: CaseSource, fresh: &mut AuditCases) -> Result<Vec<Arc<TimedCase>>> {
        let round = fresh.paces[source as usize].round.max(ROUND[0]);
        let count = round * self.tester.examiner.cores.count;
        fresh.last = source;
        let maker = match (source, &mut fresh.huge) {
            (CaseSource::Wide, _) => &mut fresh.wide,
            (CaseSource::Usual, _) => &mut fresh.usual,
            (CaseSource::Near, _) => {
                fresh.near.set_telling(lock(&self.test_order).telling());
                &mut fresh.near
            }
            (CaseSource::Huge, Some(huge)) => huge,
            _ => {
                let cases = fresh.kept.iter().skip(fresh.met).take(count).cloned().collect_vec();
                fresh.met += cases.len();
                return Ok(cases);
            }
        };
        let (start, limit) = (Instant::now(), self.tester.setup.limits.time);
        let mut cases = maker.take(count, |_| start.elapsed() < ROUND_TIME)?;
        let mut left_out = std::mem::take(&mut maker.left_out);
        for cases in [&mut cases, &mut left_out] {
            cases.retain(|it| fresh.known.insert(fingerprint(&it.input)));
        }
        let marked = self.marked(&left_out)?;
        if source == CaseSource::Usual {
            // The entry as it was given is run only on those that a version fails.
            let suite = lock(&self.test_order).timed_cases.clone();
            return Ok(fresh.keep([TimedCase::like_largest(&suite, &cases), marked].concat()));
        }
        let given = (&*self.given, self.contestant);
        let timed_cases = self.tester.calibrate(given, &cases, self.patience())?;
        let mut failed = cases
            .iter()
            .zip(&timed_cases)
            .filter(|(_, timed)| timed.is_none())
            .map(|(case, _)| case);
        if start.elapsed() > ROUND_TIME * 2 && failed.clone().next().is_some() {
            maker.slow_down();
        }
        if let Some(case) =
            failed.find(|case| case.name.starts_with(GENERATED) && fresh.has_broken_given.is_none())
        {
            fresh.has_broken_given =
                Some(self.tester.calibrate(given, std::slice::from_ref(case), limit)?[0].is_none());
        }
        Ok(fresh.keep(timed_cases.into_iter().flatten().chain(marked).collect()))
    }

    /// Those of the inputs with no answer on which the entry gives a value, and the same one again.
    /// The posted cases may not show all that it has to give, such as a word for "there is none".
    fn marked(&self, left_out: &[Arc<Case>]) -> Result<Vec<Arc<TimedCase>>> {
        let is_held = self.tester.suite.checker.helpers.is_own_reference
            && self.options.reach == Reach::Wider
            && !self.is_chancy
            && !self.given.shape.calling.is_endless();
        if !is_held || left_out.is_empty() {
            return Ok(Vec::new());
        }
        let run =
            || self.tester.calibrate((&self.given, self.contestant), left_out, self.patience());
        let pairs = run()?.into_iter().zip(run()?).filter_map(|(first, again)| first.zip(again));
        Ok(pairs.filter(|(first, again)| first.mark == again.mark).map(|it| it.0).collect())
    }

    /// How long the entry as it was given has on a fresh case.
    pub(super) fn patience(&self) -> Duration {
        (self.slowest * PATIENCE.0 + PATIENCE.1).min(self.tester.setup.limits.time)
    }
}
