//! Looks for the cases that a suite lacks: inputs on which something that passes it is wrong.

use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use super::Fuzzed;
use crate::judging::{Amendments, Goal, Judge, LazySuite, Report, Shown};
use crate::value::text::{count, from_bytes};
use crate::value::{Json, Value, Weight};
use crate::workspace::{Case, Entry};

/// The least time that is worth giving to the hunt on one entry, and to the squeezer.
const LEAST_HUNT: Duration = Duration::from_millis(400);
const LEAST_SQUEEZE: Duration = Duration::from_secs(2);

/// How many near copies of one entry are followed up.
const COPIES: usize = 4;

#[derive(Default, Serialize)]
pub struct Hardening {
    pub id: String,
    /// How many passing entries were tried.
    pub entries: usize,
    /// One for each input, the smallest first. Together they stop all that was found to be wrong.
    pub findings: Vec<MissingCase>,
    /// The files that the findings were saved to.
    pub saved: Vec<String>,
    pub notes: Vec<String>,
}

/// An input that the suite lacks.
#[derive(Serialize)]
pub struct MissingCase {
    pub input: Json,
    /// Nothing if no right answer is known.
    pub expected: Option<Json>,
    /// Whether the challenge can tell who is right.
    pub settled: bool,
    /// Who fails it. If that is not settled, it has all who pass the suite.
    pub answers: Vec<Claim>,
    pub shown: Shown,
    #[serde(skip)]
    pub case: Case,
}

/// What one entry, or a near copy of it, makes of an input.
#[derive(Serialize)]
pub struct Claim {
    pub entry: String,
    /// The source of the near copy, if it is one.
    pub copy: Option<String>,
    pub answer: Option<Json>,
    /// The answer as people see it, or else what happened.
    pub says: String,
}

/// Something that passes the suite, and the smallest case that it was found to fail.
struct Suspect {
    entry: Entry,
    is_copy: bool,
    case: Case,
}

impl Judge<'_> {
    /// `entries` are those that may pass, in the order to try them.
    pub fn harden(
        &self,
        id: &str,
        entries: &[Entry],
        (seed, time): (&str, Duration),
    ) -> Result<Hardening> {
        let (end, plain) = (Instant::now() + time, self.suite(id)?);
        let mut hardening = Hardening { id: id.to_owned(), ..Hardening::default() };
        let most = (time.div_duration_f64(LEAST_HUNT * 2) as usize * self.cores.count).max(2);
        let mut passing = Vec::new();
        for some in entries.chunks(self.cores.count * 2) {
            if passing.len() >= most
                || passing.len() > 1 && end.saturating_duration_since(Instant::now()) < time / 2
            {
                hardening
                    .notes
                    .push("there was not time for every entry; --time gives more".to_owned());
                break;
            }
            let reports = self.cores.map(some, |entry| self.report(entry, &plain, Goal::Check));
            passing.extend(
                some.iter()
                    .zip(reports)
                    .filter(|(_, report)| report.is_accepted())
                    .map(|(entry, _)| entry),
            );
        }
        hardening.entries = passing.len();
        let is_settled = plain.get()?.checker.judges_new_inputs();
        let lack = match passing.len() {
            _ if plain.settings.leeway.convention.wants_source => Some("a quine has no inputs"),
            0 => Some("no entry passes, so there is nothing to try"),
            1 if !is_settled => Some("with no reference, it takes two passing entries to disagree"),
            _ => None,
        };
        if let Some(lack) = lack {
            hardening.notes.push(lack.to_owned());
            return Ok(hardening);
        }
        // With no reference, the longest entry stands in for one. Whoever fails then disagrees with it.
        let stand_in = passing.last().filter(|_| !is_settled).map(|&it| it.clone());
        let judge = self.amended(|it| {
            Amendments::infer_inputs(it);
            it.like = stand_in.or(it.like.take());
        });
        let lazy = &judge.suite(id)?;
        if lazy.get()?.checker.helpers.guessed.is_some() {
            let words = lazy.get()?.checker.inputs().iter().flat_map(|it| it.in_words()).join("; ");
            hardening.notes.push(format!(
                "the challenge has no [inputs] and no generator, so it was inferred that {words}"
            ));
        }
        let suspects = judge.suspects(lazy, &passing, (seed, end, is_settled))?;
        hardening.findings =
            judge.missing_cases(lazy, suspects, (!is_settled).then_some(&passing))?;
        Ok(hardening)
    }

    fn suspects(
        &self,
        lazy: &LazySuite,
        passing: &[&Entry],
        (seed, end, wants_copies): (&str, Instant, bool),
    ) -> Result<Vec<Suspect>> {
        let has_moves = |entry: &&&Entry| {
            entry.language(self.languages).is_ok_and(|it| it.description().squeeze.sifter.is_some())
        };
        let originals = passing.iter().filter(has_moves).filter(|_| wants_copies).collect_vec();
        let left = || end.saturating_duration_since(Instant::now());
        let hunt = |(entry, is_copy): (Entry, bool), time: Duration, first: &[Vec<Value>]| {
            let Fuzzed { report, counterexample } =
                self.fuzz(&entry, lazy, (seed, time.max(LEAST_HUNT)), first)?;
            // A stand-in for the reference adds cases to the suite, which the entries need not pass.
            let passes_suite = !is_copy || report.passed >= lazy.total;
            anyhow::Ok(counterexample.filter(|_| passes_suite).map(|case| Suspect {
                entry,
                is_copy,
                case,
            }))
        };
        let each = left()
            / if originals.is_empty() { 1 } else { 3 }
            / passing.len().div_ceil(self.cores.count) as u32;
        let found =
            self.cores.try_map(passing, |&entry| hunt((entry.clone(), false), each, &[]))?;
        let mut suspects = found.into_iter().flatten().collect_vec();
        let count =
            (left().div_duration_f64(LEAST_SQUEEZE * 2) as usize).clamp(1, originals.len().max(1));
        for (done, &&entry) in originals.iter().take(count).enumerate() {
            let time = (left() / (count - done) as u32 * 2 / 3).max(LEAST_SQUEEZE / 2);
            let copies = self.near_copies(entry, lazy, (seed, time))?;
            let copies =
                copies.into_iter().unique_by(|(code, _)| code.clone()).take(COPIES).collect_vec();
            let follow = |(code, input): &(String, Vec<Value>)| {
                hunt(
                    (entry.rewritten(code.clone().into()), true),
                    LEAST_HUNT,
                    std::slice::from_ref(input),
                )
            };
            suspects.extend(self.cores.try_map(&copies, follow)?.into_iter().flatten());
        }
        Ok(suspects)
    }

    /// As few cases as stop all the `suspects`. If nothing settles them, `everybody` is heard.
    fn missing_cases(
        &self,
        lazy: &LazySuite,
        suspects: Vec<Suspect>,
        everybody: Option<&Vec<&Entry>>,
    ) -> Result<Vec<MissingCase>> {
        let (checker, mut all) = (&lazy.get()?.checker, Vec::<MissingCase>::new());
        for Suspect { entry, is_copy, case } in
            suspects.into_iter().sorted_by_cached_key(|it| Weight::of(&it.case.input))
        {
            let tried = all
                .iter()
                .map(|it| self.try_case(&entry, lazy, &it.case))
                .find_position(|report| !report.is_accepted());
            let (at, report) =
                tried.unwrap_or_else(|| (all.len(), self.try_case(&entry, lazy, &case)));
            if at == all.len() && !report.is_accepted() {
                let expected = checker.right_answer(&case)?.filter(|_| everybody.is_none());
                let heard = self.cores.map(everybody.map_or(&[][..], |it| it), |entry| {
                    claim(entry, false, self.try_case(entry, lazy, &case))
                });
                all.push(MissingCase {
                    input: Json::new(&checker.challenge.signature.to_json(&case.input)),
                    shown: Shown::of_case(checker, &case.input, expected.as_ref(), None),
                    expected: expected.map(|it| Json::new(&it.to_json())),
                    settled: everybody.is_none(),
                    answers: heard,
                    case,
                });
            }
            if let Some(missing) = all.get_mut(at).filter(|it| it.settled) {
                missing.answers.push(claim(&entry, is_copy, report));
            }
        }
        Ok(all)
    }
}

fn claim(entry: &Entry, is_copy: bool, report: Report) -> Claim {
    let outcome = report.failure.or(report.tried).unwrap_or_default();
    Claim {
        entry: entry.label.clone(),
        copy: entry.saved().ok().filter(|_| is_copy).map(from_bytes),
        answer: outcome.answer,
        says: outcome.shown.answer.unwrap_or_else(|| format!("nothing: {}", outcome.message)),
    }
}

impl MissingCase {
    /// Who says what, with those who agree on one line.
    pub fn in_words(&self) -> Vec<String> {
        let who = |claim: &Claim| {
            claim.copy.as_ref().map_or(claim.entry.clone(), |copy| {
                format!("`{copy}`, a near copy of {},", claim.entry)
            })
        };
        let line = |says: &String| {
            let all = self.answers.iter().filter(|it| it.says == *says).collect_vec();
            let more = all
                .len()
                .checked_sub(3)
                .filter(|&more| more > 0)
                .map(|more| count(more, "other entry"));
            format!(
                "{} {} {says}",
                all.iter().take(3).map(|it| who(it)).chain(more).join(" and "),
                if all.len() == 1 { "answers" } else { "answer" }
            )
        };
        self.answers.iter().map(|it| &it.says).unique().map(line).collect()
    }
}
