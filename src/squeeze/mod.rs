//! Looks for a shorter entry that still passes. `docs/squeeze.md` tells how.
//!
//! The search is quick and may be fooled. So it is audited as it goes, and its result gets the same
//! proof as any entry.

mod agenda;
mod audit;
mod batch;
mod builds;
mod calibrate;
mod compress;
mod explore;
mod formulas;
mod fresh;
mod from_cases;
mod keep;
mod lopsided;
mod observe;
mod payoff;
mod result;
mod rewrite;
mod sequences;
mod test_order;
mod tester;
mod version;

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use bytesize::ByteSize;

pub use result::{SqueezeReport, Squeezed};
pub use version::Step;

use crate::cache::Cache;
use crate::inputs::{Inputs, Random};
use crate::judging::explain::{self, Meant};
use crate::judging::find::Search;
use crate::judging::fresh::Reach;
use crate::judging::proof::{Prover, Shortcuts};
use crate::judging::{Amendments, Goal, Judge, LazySuite, Measure, Report};
use crate::language::Language;
use crate::pool::lock;
use crate::runner::{Contestant, Prebuilt, Setup, Sifter};
use crate::sandbox::Cancel;
use crate::squeeze::rewrite::{Grammar, Idioms};
use crate::value::text::{clip, from_bytes};
use crate::value::{Type, Value};
use crate::workspace::Entry;
use agenda::Agenda;
use audit::AuditState;
use builds::Builds;
use formulas::has_unbounded_integers;
use lopsided::has_one_usual_answer;
use result::Found;
use test_order::TestOrder;
use tester::Tester;
use version::Version;

/// The largest entry that is squeezed.
pub const MOST_SQUEEZED: usize = 16 << 10;

/// The shares of the time at which each stretch of search ends, and then the audit after it.
const STRETCHES: [[f64; 2]; 3] = [[0.12, 0.15], [0.40, 0.46], [0.78, 1.0]];
const LAST_SEARCH: f64 = 0.88;

/// The share of the time at which the search ends, at the earliest, if fresh cases are slow to come by.
const LEAST_SEARCH: f64 = 0.55;

/// The share of the time that goes to names for a compressor, if the entry is long enough for one.
const NAMING: f64 = 0.25;

/// The share of the time that an audit has at least, once it starts on a version.
const LEAST_AUDIT: f64 = 0.03;

/// The share of the time that one run of the search's cases should take.
const CALIBRATING: f64 = 0.02;

/// An entry that takes this long on its cases would be too slow if it were not optimised.
const HEAVY: Duration = Duration::from_millis(1);

/// What is asked of a squeeze.
pub struct SqueezeOptions<'a> {
    pub time: Duration,
    pub by: Measure,
    /// Another entry, whose parts may be taken.
    pub other: Option<&'a str>,
    /// How far the fresh cases may be from those of the suite, and what they are drawn from.
    pub reach: Reach,
    pub seed: &'a str,
    /// Once this is cancelled, the search ends with the best that it has.
    pub enough: &'a Cancel,
    pub listener: &'a (dyn Fn(News) + Sync),
}

pub enum News {
    Progress { elapsed: Duration, size: usize, candidates: usize },
    Step(Step),
    TakenBack { size: usize, trick: String, reason: &'static str },
}

struct Squeezer<'a> {
    options: &'a SqueezeOptions<'a>,
    start: Instant,
    /// The entry as it was given.
    given: Arc<Version>,
    contestant: &'a Contestant<'a>,
    grammar: Option<Grammar>,
    idioms: &'a Idioms,
    tester: Tester<'a>,
    test_order: Mutex<TestOrder>,
    agenda: Mutex<Agenda<'a>>,
    random: Mutex<Random>,
    candidates: AtomicUsize,
    /// The time that has gone to expression search.
    watching: Mutex<Duration>,
    /// How long it took to keep the last version.
    keeping: Mutex<Duration>,
    /// The most that it has taken to try a batch and keep its savings.
    longest_turn: Mutex<Duration>,
    /// The numbers that are left alone, since a change to one has passed the suite and been wrong.
    bounds: Mutex<HashSet<String>>,
    /// Whether a version may bring no float into exact arithmetic.
    is_exact: bool,
    /// The most that the entry takes on a case of the suite.
    slowest: Duration,
    /// Whether the entry draws on chance, or is judged on its answers together.
    is_chancy: bool,
    /// Whether nearly all inputs have one answer. No sample then shows that a condition is needless.
    is_lopsided: bool,
    /// Whether a candidate must pass in earnest to be kept.
    is_wary: AtomicBool,
}

fn measured(by: Measure, code: &str, language: &Language) -> usize {
    match (by, language.code_page()) {
        (Measure::Chars, _) => code.chars().count(),
        (Measure::Bytes, Some(page)) => page.measure(code).0 as usize,
        (Measure::Bytes, None) => code.len(),
    }
}

fn readable(code: &[u8]) -> Result<String> {
    let limit = ByteSize(MOST_SQUEEZED as u64);
    ensure!(code.len() <= MOST_SQUEEZED, "only an entry of up to {limit} can be squeezed");
    String::from_utf8(code.to_vec()).ok().context("only an entry in UTF-8 can be squeezed")
}

impl Judge<'_> {
    pub fn squeeze(
        &self,
        entry: &Entry,
        lazy: &LazySuite,
        options: &SqueezeOptions,
    ) -> Result<SqueezeReport> {
        let start = Instant::now();
        let Some((given, unpacked)) = self.unpacked(entry, lazy)? else {
            return self.squeeze_plain(entry, lazy, (options, start));
        };
        let mut made = self.squeeze_plain(&unpacked, lazy, (options, start))?;
        let Some(squeezed) = &mut made.squeezed else {
            return self.squeeze_plain(entry, lazy, (options, start));
        };
        let before =
            (if options.by == Measure::Chars { given.chars } else { given.bytes }) as usize;
        let (size, bytes) =
            (squeezed.before, entry.source(self.languages, entry.saved()?.len() as u64)?.code);
        let (trick, saved) = ("unpack".to_owned(), before.cast_signed() - size.cast_signed());
        let (from, to) = (from_bytes(&bytes), from_bytes(unpacked.saved()?));
        squeezed
            .steps
            .insert(0, Step { trick, size, saved, from: clip(&from, 40), to: clip(&to, 40) });
        squeezed.before = before;
        if squeezed.after >= before {
            (squeezed.after, squeezed.source, squeezed.bytes) = (before, from, bytes);
            (squeezed.steps, squeezed.fresh, made.report) = (Vec::new(), 0, given);
        }
        Ok(made)
    }

    /// The report on a packed entry that passes, and the entry that it unpacks to.
    fn unpacked(&self, entry: &Entry, lazy: &LazySuite) -> Result<Option<(Report, Entry)>> {
        let (Ok(language), Ok(saved)) = (entry.language(self.languages), entry.saved()) else {
            return Ok(None);
        };
        let Some(code) =
            Idioms::of(language)?.unpacked(saved).filter(|it| it.len() <= MOST_SQUEEZED)
        else {
            return Ok(None);
        };
        let given = self.report(entry, lazy, Goal::Check);
        Ok(given.is_accepted().then(|| (given, entry.rewritten(code.into()))))
    }

    fn squeeze_plain(
        &self,
        entry: &Entry,
        lazy: &LazySuite,
        (options, start): (&SqueezeOptions, Instant),
    ) -> Result<SqueezeReport> {
        let (searched, found) = self.search(entry, lazy, (options, start))?;
        match found {
            Some((found, idioms)) => {
                self.conclude((entry, searched), lazy, (&idioms, options), &found)
            }
            None if searched.unjudged => bail!("{}", searched.failure.unwrap_or_default().message),
            None => {
                // This report has the smallest input that breaks it. But luck may let it pass now.
                let full = self.report(entry, lazy, Goal::Check);
                Ok(SqueezeReport {
                    report: if full.is_accepted() { searched } else { full },
                    squeezed: None,
                })
            }
        }
    }

    /// Sources that a few moves make of `entry` and that pass the suite, each with an input that it fails.
    pub fn near_copies(
        &self,
        entry: &Entry,
        lazy: &LazySuite,
        (seed, time): (&str, Duration),
    ) -> Result<Vec<(String, Vec<Value>)>> {
        let (by, reach, enough) = (Measure::Bytes, Reach::Varied, &Cancel::default());
        let options =
            SqueezeOptions { time, by, other: None, reach, seed, enough, listener: &|_| {} };
        let (_, found) = self.search(entry, lazy, (&options, Instant::now()))?;
        Ok(found.map(|(found, _)| found.broken).unwrap_or_default())
    }

    /// The report on the entry as it is, and what was found if it passes.
    fn search(
        &self,
        entry: &Entry,
        lazy: &LazySuite,
        (options, start): (&SqueezeOptions, Instant),
    ) -> Result<(Report, Option<(Found, Idioms)>)> {
        // Where nothing else knows the answer to a new input, the entry itself does.
        let is_reference = !lazy.get()?.checker.judges_new_inputs()
            && !lazy.settings.leeway.convention.wants_source;
        let mut found = None;
        let searched = self.with_entry(entry, lazy, |counted, report| {
            let suite = lazy.get()?;
            self.with_contestant(counted, suite, report, |contestant, examiner, report| {
                let proving = Instant::now();
                let prover = Prover::new(contestant, examiner, suite, Shortcuts::Warm);
                let meant = explain::conclude(contestant, &mut Search::new(&prover), report)?;
                let Some(Meant { attempt, .. }) = meant else { return Ok(()) };
                report.record(&attempt, contestant, examiner);
                if attempt.failed.is_none() {
                    let language = contestant.setup.language;
                    let (code, idioms) = (readable(contestant.setup.code)?, Idioms::of(language)?);
                    let naming =
                        options.time.mul_f64(NAMING) * compress::may_pay(&idioms, &code).into();
                    let (size, name) = (measured(options.by, &code, language), contestant.name());
                    let shape = attempt.shape;
                    let given =
                        Version { code, size, shape, entry: name, base: None, steps: Vec::new() };
                    // The result's proof will take about as long as this one has.
                    let due =
                        (start + options.time).checked_sub(proving.elapsed()).unwrap_or(start);
                    let end = due.checked_sub(naming).unwrap_or(start);
                    // What a candidate compiles into is of no later use.
                    let setup = Setup { cache: &Cache::default(), ..contestant.setup };
                    let (sifters, loading) = Default::default();
                    let held = self.amended(|it| {
                        Amendments::infer_inputs(it);
                        it.like = is_reference.then(|| entry.clone()).or(it.like.take());
                    });
                    let suite = &suite.under(held.checker(&lazy.settings.id)?);
                    let examiner = &counted.examiner(suite, self.cores);
                    let tester = Tester {
                        setup,
                        examiner,
                        suite,
                        sifts: false,
                        sifters,
                        builds: None,
                        loading,
                    };
                    let made =
                        Squeezer::new(given, (contestant, &idioms), tester, (options, start))?
                            .run([end, due], |code| self.judged(entry, code, lazy))?;
                    found = Some((made, idioms));
                }
                Ok(())
            })
        });
        Ok((searched, found))
    }
}

impl<'a> Squeezer<'a> {
    fn new(
        given: Version,
        (contestant, idioms): (&'a Contestant<'a>, &'a Idioms),
        mut tester: Tester<'a>,
        (options, start): (&'a SqueezeOptions<'a>, Instant),
    ) -> Result<Self> {
        let (checker, time) = (&tester.suite.checker, options.time.mul_f64(CALIBRATING));
        tester.sifts = Sifter::new(tester.setup)?.is_some();
        let mut timed_cases = tester.calibrate_suite((&given, contestant), time)?;
        // The entry uses something that a sifter has no stand-in for.
        if tester.sifts && timed_cases.is_none() {
            tester.sifts = false;
            timed_cases = tester.calibrate_suite((&given, contestant), time)?;
        }
        let timed_cases = timed_cases
            .context("the entry passes only some of the time, so it cannot be squeezed")?;
        if let Some(last) = timed_cases.last().filter(|_| tester.sifts) {
            tester.loading = tester.measure_loading(&given, last)?;
        }
        if Prebuilt::is_possible(&tester.setup) {
            // A folder's command has only one way to build.
            let is_heavy = tester.setup.language.description().squeeze.together.is_some()
                || timed_cases.iter().filter(|it| it.cost > HEAVY).count() > 1;
            // An entry that reads its input before `main` cannot share a binary.
            let twins = [&*given.code; 2];
            let built = Prebuilt::all(&tester.setup, &given.shape.calling, &twins, is_heavy)?;
            let works = |it: &Prebuilt| tester.works(&given, it, &timed_cases);
            let can_share = built.last().and_then(Option::as_ref).map_or(Ok(false), works)?;
            tester.builds = can_share.then(|| Builds::new(is_heavy));
        }
        let (given, is_chancy) =
            (Arc::new(given), contestant.names_chance() || checker.has_overall_rules());
        // Of few inputs, a result meets every one.
        let is_sampled = options.reach == Reach::Wider
            && !checker.helpers.fixed_only
            && checker.challenge.inputs.as_ref().and_then(Inputs::list).is_none();
        let is_lopsided = is_sampled && {
            let (random, end) = (Random::new(options.seed, "answers", 0), Instant::now() + time);
            has_one_usual_answer(tester.suite, random, end)
        };
        let grammar = tester.setup.language.description().squeeze.grammar;
        let is_exact = is_sampled
            && grammar.is_some_and(has_unbounded_integers)
            && !checker.challenge.signature.answer.holds(&Type::Float);
        // What a candidate does may hang on what lies beside it in a binary. And a sifter finds a
        // function that has lost its pinned name.
        let is_wary = is_chancy
            || tester.setup.language.description().squeeze.together.is_some()
            || tester.sifts && given.shape.calling.function().entry.is_some();
        Ok(Squeezer {
            is_exact,
            is_lopsided,
            options,
            start,
            agenda: Mutex::new(Agenda::new(Arc::clone(&given))),
            given,
            contestant,
            grammar,
            idioms,
            slowest: timed_cases.iter().map(|it| it.cost).max().unwrap_or_default(),
            test_order: Mutex::new(TestOrder { timed_cases, runs: Vec::new() }),
            random: Mutex::new(Random::new(options.seed, "squeeze", 0)),
            candidates: AtomicUsize::new(0),
            watching: Mutex::default(),
            keeping: Mutex::default(),
            longest_turn: Mutex::default(),
            bounds: Mutex::default(),
            is_chancy,
            is_wary: is_wary.into(),
            tester,
        })
    }

    fn run(&self, [end, due]: [Instant; 2], judged: impl Fn(&str) -> Report) -> Result<Found> {
        let begun = Instant::now();
        // However long the entry's own proof took, the search has a part of the time.
        let time = end.saturating_duration_since(begun).max(self.options.time / 4);
        let (at, least) = (|share: f64| begun + time.mul_f64(share), time.mul_f64(LEAST_AUDIT));
        let (mut audit, mut searched) = (AuditState::new(self.audit_cases()), Duration::ZERO);
        if self.options.reach == Reach::Wider {
            self.add_to_suite(&mut audit.fresh, at(STRETCHES[0][0] / 2.0))?;
        }
        // A right result comes before a short one, so the last audit may take from the search, then
        // from the time for names, and then a little more.
        let latest = due + self.options.time / 10;
        let mut search = |share: f64, audit: &AuditState| {
            let (start, wanted) = (Instant::now(), audit.time_wanted().div_duration_f64(time));
            let end = at(share.min((1.0 - wanted).max(LEAST_SEARCH)));
            self.explore(end).inspect(|_| searched += start.elapsed())
        };
        for [searching, auditing] in STRETCHES {
            let has_more = search(searching, &audit)?;
            let last = Instant::now() + time.mul_f64(STRETCHES[2][1] - STRETCHES[2][0]);
            let end = if has_more { at(auditing) } else { last };
            let is_last = !has_more || auditing == 1.0;
            self.audit(&mut audit, (end, is_last.then_some(latest)), least)?;
            if self.is_told_to_stop() || lock(&self.agenda).is_spent() {
                break;
            }
        }
        // With nothing to audit, or no more cases to do it with, the time goes to the search.
        let is_fixed = self.tester.suite.checker.helpers.fixed_only;
        let share =
            if is_fixed || audit.fresh.is_dry() && audit.passed == 0 { 1.0 } else { LAST_SEARCH };
        if Instant::now() < at(share) && !self.is_told_to_stop() && !lock(&self.agenda).is_spent() {
            search(share, &audit)?;
            self.audit(&mut audit, (at(1.0), Some(latest)), least)?;
        }
        let report = self.settle(&mut audit, (latest, least), judged)?;
        let (best, candidates) =
            (Arc::clone(&lock(&self.agenda).best), self.candidates.load(Relaxed));
        let signature = &self.tester.suite.checker.challenge.signature;
        let record = audit.record(signature);
        let is_golfers = self.options.reach == Reach::Wider;
        let named = if is_golfers { self.named(&mut audit, due)? } else { None };
        Ok(Found {
            best,
            report,
            record,
            named: named.map(|code| (code, audit.record(signature))),
            has_broken_given: audit.fresh.has_broken_given == Some(true),
            has_generator_failed: audit.fresh.wide.problem.is_some(),
            broken: audit.broken,
            candidates,
            searched,
            due,
            is_slow: self.tester.is_slow(),
            is_chancy: self.is_chancy,
            is_lopsided: self.is_lopsided,
            is_unfinished: lock(&self.agenda).has_likely_tasks(),
        })
    }

    fn size_of(&self, code: &str) -> usize {
        measured(self.options.by, code, self.tester.setup.language)
    }

    fn is_told_to_stop(&self) -> bool {
        self.options.enough.check().is_err()
    }

    fn is_overdue(&self) -> bool {
        self.start.elapsed() > self.options.time.mul_f64(1.15)
    }

    fn tell_progress(&self) {
        let (size, candidates) = (lock(&self.agenda).best.size, self.candidates.load(Relaxed));
        (self.options.listener)(News::Progress { elapsed: self.start.elapsed(), size, candidates });
    }
}
