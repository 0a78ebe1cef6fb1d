//! Runs candidates on cases: many at once in a sifter, or else each in earnest.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use super::builds::{Builds, Witness};
use super::test_order::TimedCase;
use super::version::Version;
use crate::judging::Suite;
use crate::judging::fresh::LEFT_OUT;
use crate::judging::proof::Examiner;
use crate::judging::proof::{Examined, Tally};
use crate::pool::Pool;
use crate::runner::{
    Allowance, Contestant, Prebuilt, Response, Sample, Setup, Sifted, Sifter, Start,
};
use crate::sandbox::Budget;
use crate::shape::{Calling, Reading, Shape};
use crate::workspace::Case;

/// What a call may take beyond its share: on the first case, where most candidates end, and there
/// if it is a long shot; on a later one, where a pause must not end a good candidate; and in a
/// process of its own.
pub const FIRST_SLACK: Duration = Duration::from_micros(1200);
pub const LONG_SHOT_SLACK: Duration = Duration::from_micros(100);
pub const LATER_SLACK: Duration = Duration::from_millis(20);
const REAL_SLACK: Duration = Duration::from_millis(100);
/// The same for a candidate that was compiled with others, and not optimised.
const BUILT_SLACK: Duration = Duration::from_millis(8);

/// How many times the entry's own time loading may take.
const SLOWER_LOADING: u32 = 3;

/// Each stage has this many times the cases of the one before, up to a limit.
const GROWTH: usize = 4;
const LONGEST_STAGE: usize = 128;

#[derive(Clone, Copy)]
#[expect(clippy::large_enum_variant, reason = "few are kept at a time, and a box cannot be copied")]
pub enum TestResult {
    Passed {
        reading: Reading,
        time: Duration,
    },
    /// On the case with this index, or without getting to one.
    Failed(Option<usize>),
}

pub struct Tester<'a> {
    pub setup: Setup<'a>,
    pub examiner: &'a Examiner<'a>,
    pub suite: &'a Suite,
    pub sifts: bool,
    pub sifters: Pool<Sifter<'a>>,
    /// If its candidates can be compiled together.
    pub builds: Option<Builds>,
    /// What the entry takes to load in a sifter.
    pub loading: Duration,
}

/// A candidate on its way through the cases.
struct Run<'a> {
    sample: Sample<'a>,
    readings: &'a [Reading],
    tally: Option<Tally>,
    time: Duration,
    failed: Option<Option<usize>>,
}

/// The parts in which so many cases are run. A sifter loads a source anew for each.
fn stages(count: usize) -> impl Iterator<Item = Range<usize>> {
    let next = |it: &Range<usize>| Some(it.end..it.end + (it.len() * GROWTH).min(LONGEST_STAGE));
    let all = std::iter::successors(Some(0..1), next).take_while(move |it| it.start < count);
    all.map(move |it| it.start..it.end.min(count))
}

impl TestResult {
    pub fn has_passed(&self) -> bool {
        matches!(self, TestResult::Passed { .. })
    }
}

impl<'a> Tester<'a> {
    /// How each sample does when it is called as `parent` is, which has passed these cases. Its
    /// answers may be read in a near way. It has only `first_slack` on the first case.
    pub fn run(
        &self,
        parent: &Version,
        samples: &[Sample],
        timed_cases: &[Arc<TimedCase>],
        first_slack: Duration,
    ) -> Result<Vec<TestResult>> {
        self.race(
            parent,
            samples,
            timed_cases,
            (&self.near_readings(&parent.shape), first_slack),
            false,
        )
    }

    /// How `version` does in its very shape. On a few cases, another reading would hide a wrong answer.
    pub fn run_exactly(
        &self,
        version: &Version,
        timed_cases: &[Arc<TimedCase>],
    ) -> Result<TestResult> {
        Ok(self.race(
            version,
            &[version.sample()],
            timed_cases,
            (&[version.shape.reading], LATER_SLACK),
            true,
        )?[0])
    }

    /// Whether each candidate is run by itself, though the language has a quicker way.
    pub fn is_slow(&self) -> bool {
        let has_sifter = self.setup.language.description().squeeze.sifter.is_some();
        !self.sifts && self.builds.is_none() && (has_sifter || Prebuilt::is_possible(&self.setup))
    }

    /// What the entry takes to load in a run of so many cases.
    pub fn loading_for(&self, count: usize) -> Duration {
        self.loading * stages(count).count() as u32
    }

    pub fn passes(&self, version: &Version, timed_cases: &[Arc<TimedCase>]) -> Result<bool> {
        Ok(self.run_exactly(version, timed_cases)?.has_passed())
    }

    /// Like [`Self::passes`], but in a process of its own.
    pub fn passes_really(&self, version: &Version, timed_cases: &[Arc<TimedCase>]) -> Result<bool> {
        let run = Run::new(version.sample(), std::slice::from_ref(&version.shape.reading));
        Ok(self.run_really(&version.shape, run, timed_cases)?.has_passed())
    }

    fn race(
        &self,
        parent: &Version,
        samples: &[Sample],
        timed_cases: &[Arc<TimedCase>],
        (readings, first_slack): (&[Reading], Duration),
        is_optimised: bool,
    ) -> Result<Vec<TestResult>> {
        let runs = samples.iter().map(|&sample| Run::new(sample, readings));
        if self.builds.is_some() {
            let (shape, sources) = (&parent.shape, samples.iter().map(|it| it.code).collect_vec());
            let built = self.build(parent, &sources, timed_cases, is_optimised)?;
            let result = |(run, built): (Run, Option<Prebuilt>)| {
                let Some(built) = built else { return Ok(TestResult::Failed(None)) };
                let contestant = built.contestant(self.setup, shape.calling.kind());
                let slack = if is_optimised { REAL_SLACK } else { first_slack.max(BUILT_SLACK) };
                self.run_on((&contestant, &shape.calling, slack), shape, run, timed_cases)
            };
            return runs.zip(built).map(result).collect();
        } else if !self.sifts {
            return runs.map(|run| self.run_really(&parent.shape, run, timed_cases)).collect();
        }
        let mut runs = runs.collect_vec();
        for range in stages(timed_cases.len()) {
            let (start, stage) = (range.start, &timed_cases[range]);
            let mut alive = runs.iter_mut().filter(|run| run.failed.is_none()).collect_vec();
            let slack = if start == 0 { first_slack } else { LATER_SLACK };
            let inputs = stage.iter().map(|it| (&*it.case, it.allowance(slack))).collect_vec();
            let results =
                self.sift_apart(parent, &inputs, &alive.iter().map(|it| it.sample).collect_vec())?;
            for (run, calls) in alive.iter_mut().zip(results) {
                let mut calls = calls.into_iter().map(|it| it.response);
                for (at, timed) in (start..).zip(stage) {
                    if !self.count(run, &parent.shape, (at, timed), calls.next()) {
                        break;
                    }
                }
            }
        }
        Ok(runs.into_iter().map(|run| run.outcome(&parent.shape)).collect())
    }

    /// Each source, compiled to be called as `parent` is, which has passed the first of these cases.
    pub fn build(
        &self,
        parent: &Version,
        sources: &[&str],
        timed_cases: &[Arc<TimedCase>],
        is_optimised: bool,
    ) -> Result<Vec<Option<Prebuilt>>> {
        let Some(builds) = &self.builds else { return Ok(Vec::new()) };
        let witness =
            Witness { code: &parent.code, works: &|it| self.works(parent, it, timed_cases) };
        builds.of(&self.setup, &parent.shape.calling, sources, is_optimised, &witness)
    }

    /// Whether `version`, as it is `built`, passes the first of these cases.
    pub fn works(
        &self,
        version: &Version,
        built: &Prebuilt,
        timed_cases: &[Arc<TimedCase>],
    ) -> Result<bool> {
        let (shape, first) = (&version.shape, &timed_cases[..timed_cases.len().min(1)]);
        let (contestant, readings) =
            (built.contestant(self.setup, shape.calling.kind()), self.near_readings(shape));
        let way = (&contestant, &shape.calling, self.setup.limits.time.min(REAL_SLACK * 5));
        Ok(self.run_on(way, shape, Run::new(version.sample(), &readings), first)?.has_passed())
    }

    /// The outcome in a process of its own, as the judge would run it.
    fn run_really(
        &self,
        shape: &Shape,
        run: Run,
        timed_cases: &[Arc<TimedCase>],
    ) -> Result<TestResult> {
        let calling = &shape.calling;
        let setup = Setup { code: run.sample.code.as_bytes(), pinned: Some(calling), ..self.setup };
        let Ok(contestant) = Contestant::new(setup)? else { return Ok(TestResult::Failed(None)) };
        let variants = contestant.variants(calling.kind())?;
        let Some(built) = variants.first().filter(|_| contestant.kinds().contains(&calling.kind()))
        else {
            return Ok(TestResult::Failed(None));
        };
        // A Rust candidate may leave to its harness a type that its parent declared.
        let (types, returns) =
            (built.like.function().types.clone(), built.like.function().returns.clone());
        let calling = &calling.with_function(|it| (it.types, it.returns) = (types, returns));
        // A call may have to collect, or to copy, all that loading has made.
        let slack = REAL_SLACK + self.loading * SLOWER_LOADING;
        self.run_on((&contestant, calling, slack), shape, run, timed_cases)
    }

    fn run_on(
        &self,
        (contestant, calling, slack): (&Contestant, &Calling, Duration),
        shape: &Shape,
        mut run: Run,
        timed_cases: &[Arc<TimedCase>],
    ) -> Result<TestResult> {
        let (setup, mut runner) = (&self.setup, contestant.runner(calling, Start::Warm));
        let slack = slack + setup.language.warm_up();
        for (at, timed) in timed_cases.iter().enumerate() {
            let cpu = timed.allowance(slack).time.min(setup.limits.time);
            let response =
                runner.call(&timed.case.input, Budget { cpu, ..setup.budget() }.brief())?;
            if !self.count(&mut run, shape, (at, timed), Some(response)) {
                break;
            }
        }
        Ok(run.outcome(shape))
    }

    /// Takes in one call, and tells whether the candidate still stands.
    fn count(
        &self,
        run: &mut Run,
        shape: &Shape,
        (at, timed): (usize, &TimedCase),
        response: Option<Response>,
    ) -> bool {
        let Some(response) = response else {
            run.failed = Some((at > 0).then_some(at));
            return false;
        };
        let (examiner, calling) = (self.examiner, &shape.calling);
        run.time += response.work;
        let tally = run.tally.get_or_insert_with(|| Tally::new(examiner, calling, run.readings));
        if timed.mark.is_some() {
            // It must stay apart from the answers, as `None` would not if falsy stood for no.
            tally.rule_out(|reading| {
                examiner.mark(&response, reading) != timed.mark
                    || examiner.may_be_answer(&timed.case, &response, (calling, reading))
            });
        } else {
            let case = self.case_for(&timed.case, run.sample.code);
            tally.count(examiner, &Examined::later(&case, response), &[]);
        }
        let has_ended = tally.alive().is_empty();
        timed.count(has_ended);
        run.failed = has_ended.then_some(Some(at));
        !has_ended
    }

    /// The reading of `shape`, and those that differ from it only in what stands for yes and no.
    fn near_readings(&self, Shape { calling, reading }: &Shape) -> Vec<Reading> {
        let is_near = |it: &Reading| {
            let is_plain = !it.truth.is_by_ending() && !it.has_marks();
            is_plain && Reading { truth: reading.truth, marks: reading.marks, ..*it } == *reading
        };
        let near = self.examiner.readings(calling).into_iter().filter(is_near);
        [*reading].into_iter().chain(near.filter(|it| it != reading)).collect()
    }

    fn case_for<'c>(&self, case: &'c Arc<Case>, code: &str) -> Cow<'c, Arc<Case>> {
        match self.setup.leeway.convention.wants_source {
            true => Cow::Owned(Arc::clone(&self.suite.cases_for(code.as_bytes())[0])),
            false => Cow::Borrowed(case),
        }
    }

    pub fn is_right(&self, version: &Version, case: &Arc<Case>, response: &Response) -> bool {
        let case = self.case_for(case, &version.code);
        self.examiner.examine(&case, response, version.shape.way()).is_none()
    }

    /// Like [`Self::sift`], but a sample that spoils the process affects no other. That shows when
    /// `parent`, which runs last, no longer does what it did when it ran first.
    fn sift_apart(
        &self,
        parent: &Version,
        inputs: &[(&Case, Allowance)],
        samples: &[Sample],
    ) -> Result<Vec<Vec<Sifted>>> {
        if samples.is_empty() {
            return Ok(Vec::new());
        }
        if samples.len() == 1 || inputs.len() > 1 {
            return self.sift(parent, inputs, samples);
        }
        let framed = [&[parent.sample()], samples, &[parent.sample()]].concat();
        let mut results = self.sift(parent, inputs, &framed)?;
        let is_sound = |calls: Vec<Sifted>| {
            let case = Arc::new(inputs[0].0.clone());
            calls.first().is_some_and(|it| {
                it.response.ran_long()
                    || case.name == LEFT_OUT
                    || self.is_right(parent, &case, &it.response)
            })
        };
        let (first, last) = (results.remove(0), results.pop().unwrap_or_default());
        if is_sound(last) {
            return Ok(results);
        }
        self.with_sifter(Sifter::renew)?;
        if !is_sound(first)
            && !self.sift(parent, inputs, &[parent.sample()])?.pop().is_some_and(is_sound)
        {
            return Ok(results);
        }
        let halves = samples.chunks(samples.len().div_ceil(2));
        halves
            .map(|half| {
                self.sift_apart(parent, inputs, half).and_then(|results| {
                    if half.len() == 1 {
                        self.with_sifter(Sifter::renew)?;
                    }
                    Ok(results)
                })
            })
            .flatten_ok()
            .collect()
    }

    /// The calls of each sample.
    pub fn sift(
        &self,
        parent: &Version,
        inputs: &[(&Case, Allowance)],
        samples: &[Sample],
    ) -> Result<Vec<Vec<Sifted>>> {
        let calling = &parent.shape.calling;
        let mut inputs = inputs.iter().map(|(case, it)| (&case.input[..], *it)).collect_vec();
        inputs[0].1.time += self.loading * SLOWER_LOADING;
        let mut results = Vec::new();
        self.with_sifter(|sifter| {
            while results.len() < samples.len() {
                if sifter.is_new {
                    // What the entry imports is then loaded on no candidate's time.
                    let patient = Allowance { time: self.setup.limits.time, ..inputs[0].1 };
                    sifter.sift(calling, &[(inputs[0].0, patient)], &[parent.sample()])?;
                }
                results.extend(sifter.sift(calling, &inputs, &samples[results.len()..])?);
            }
            Ok(())
        })?;
        Ok(results)
    }

    fn with_sifter(&self, work: impl FnOnce(&mut Sifter<'a>) -> Result<()>) -> Result<()> {
        let idle = self.sifters.take().map_or_else(|| Sifter::new(self.setup), |it| Ok(Some(it)));
        let Some(mut sifter) = idle? else { return Ok(()) };
        work(&mut sifter).map(|()| self.sifters.put_back(sifter))
    }
}

impl<'a> Run<'a> {
    fn new(sample: Sample<'a>, readings: &'a [Reading]) -> Self {
        Run { sample, readings, tally: None, time: Duration::ZERO, failed: None }
    }

    fn outcome(self, shape: &Shape) -> TestResult {
        let reading = self.tally.and_then(|tally| tally.alive().first().copied());
        let passed =
            TestResult::Passed { reading: reading.unwrap_or(shape.reading), time: self.time };
        self.failed.map_or(passed, TestResult::Failed)
    }
}
