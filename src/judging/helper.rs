//! Runs a challenge's reference, generator or check. Each is contained, and is called as an entry is,
//! in the first shape in which it passes some cases that are made for the purpose.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use itertools::Itertools;

use super::counted::CountedEntry;
use super::explain::{self, Meant};
use super::find::Search;
use super::proof::{Examiner, Prover};
use super::{Cores, Report, Suite};
use crate::cache::Cache;
use crate::checker::{Checker, Helper, Unanswered};
use crate::language::Languages;
use crate::pool::Pool;
use crate::runner::{Contestant, Ending, Outliners, Paused, Response, Start};
use crate::sandbox::{Budget, Sandbox};
use crate::shape::{Kind, Shape};
use crate::value::text::{clip, excerpt, from_bytes};
use crate::value::{Loose, Value};
use crate::workspace::{Case, Entry, PROGRAM_LIMIT};

/// A hurried call has this many times what the slowest fixed case took, and this much more.
const HURRY: (u32, Duration) = (3, Duration::from_millis(200));

#[derive(Clone, Copy, PartialEq)]
pub enum HelperRole {
    Reference,
    Generator,
    Check,
}

/// What a helper is run with.
#[derive(Clone)]
pub struct Equipment {
    pub languages: Arc<Languages>,
    pub cache: Arc<Cache>,
    pub sandbox: Arc<Sandbox>,
    pub cores: Arc<Cores>,
}

/// Makes a checker whose cases show the helper's shape. The first under which it passes counts.
pub type Probes = Box<dyn Fn() -> Result<Vec<Checker>> + Send + Sync>;

pub struct HelperProgram {
    pub role: HelperRole,
    pub entry: Entry,
    pub equipment: Equipment,
    pub probes: Probes,
    /// Nothing runs until an answer is needed.
    pub loaded: OnceLock<Result<LoadedHelper, String>>,
}

pub struct LoadedHelper {
    contestant: OwnedContestant,
    shape: Shape,
    most_work: Duration,
    /// Whether it ends in an error even on a fixed case, as golfed programs may.
    may_crash: bool,
    idle: Pool<Paused>,
}

struct HelperParts {
    entry: Entry,
    equipment: Equipment,
    outliners: Outliners,
    suite: Suite,
}

self_cell::self_cell!(
    struct OwnedEntry {
        owner: HelperParts,
        #[covariant]
        dependent: CountedEntry,
    }
);

self_cell::self_cell!(
    struct OwnedContestant {
        owner: OwnedEntry,
        #[not_covariant]
        dependent: Contestant,
    }
);

impl OwnedContestant {
    fn with<T>(
        &self,
        work: impl for<'a> FnOnce(&'a Contestant<'a>, &'a Examiner<'a>, &'a HelperParts) -> T,
    ) -> T {
        self.with_dependent(|entry, contestant| {
            let (parts, counted) = (entry.borrow_owner(), entry.borrow_dependent());
            work(contestant, &counted.examiner(&parts.suite, &parts.equipment.cores), parts)
        })
    }
}

impl HelperProgram {
    fn loaded(&self) -> Result<&LoadedHelper> {
        let load = || {
            let mut first = None;
            for checker in (self.probes)()? {
                match self.load(checker) {
                    Ok(loaded) => return Ok(loaded),
                    Err(error) => _ = first.get_or_insert(error),
                }
            }
            Err(first.unwrap_or_else(|| anyhow!("nothing shows how to call {}", self.label())))
        };
        let loaded = self.loaded.get_or_init(|| load().map_err(|error| format!("{error:#}")));
        loaded.as_ref().map_err(|problem| anyhow!("{problem}"))
    }

    fn load(&self, checker: Checker) -> Result<LoadedHelper> {
        let (label, suite) = (self.label(), Suite::of_fixed_cases(checker));
        let mut report = Report::blank(label, "", 0);
        let parts = HelperParts {
            entry: self.entry.clone(),
            equipment: self.equipment.clone(),
            outliners: Outliners::default(),
            suite,
        };
        let entry = OwnedEntry::try_new(parts, |it| {
            CountedEntry::read(
                &it.entry,
                &it.equipment.languages,
                (&it.suite.checker.challenge, PROGRAM_LIMIT),
                &mut report,
            )
        });
        let contestant = OwnedContestant::try_new(entry.context(label.to_owned())?, |entry| {
            let HelperParts { equipment, outliners, suite, .. } = entry.borrow_owner();
            let tools = (&equipment.sandbox, &*equipment.cache, outliners);
            let made = entry
                .borrow_dependent()
                .contestant(&suite.checker.challenge, tools, false)
                .context(label.to_owned())?;
            made.map_err(|fault| anyhow!("{label} cannot be run: {}", fault.message))
        })?;
        let (shape, most_work, may_crash) = contestant.with(|contestant, examiner, parts| {
            let prover = Prover::on(contestant, examiner, &examiner.cases);
            if let Some(Meant { attempt, .. }) =
                explain::conclude(contestant, &mut Search::new(&prover), &mut report)?
            {
                if attempt.failed.is_none() {
                    let (calling, budget) = (&attempt.shape.calling, contestant.setup.budget());
                    let first =
                        examiner.cases.first().filter(|_| attempt.shape.reading.is_printed());
                    let first = first
                        .map(|case| {
                            contestant.runner(calling, Start::Warm).call(&case.input, budget)
                        })
                        .transpose()?;
                    let may_crash = first.is_some_and(|it| it.ending.fault().is_some());
                    return Ok((attempt.shape, attempt.most_work, may_crash));
                }
                report.record(&attempt, contestant, examiner);
            }
            parts.equipment.sandbox.blame_machine(contestant.setup.limits.memory, true)?;
            let challenge = &parts.suite.checker.challenge;
            let is_posted = challenge.is_posted() && !challenge.signature.is_text();
            let doubt = is_posted.then(|| {
                format!(
                    "\nthe cases were taken to be of {}; --signature says otherwise",
                    challenge.signature
                )
            });
            bail!(self.failure(report) + &doubt.unwrap_or_default())
        })?;
        Ok(LoadedHelper { contestant, shape, most_work, may_crash, idle: Pool::default() })
    }

    fn failure(&self, report: Report) -> String {
        let (label, failure) = (self.label(), report.failure.unwrap_or_default());
        let input = failure
            .shown
            .input
            .iter()
            .map(|(name, value)| format!("{name} = {}", clip(value, 200)))
            .join(", ");
        let what = match (self.role, &failure.case) {
            (_, None) => format!("{label} cannot be run"),
            (HelperRole::Reference, Some(case)) => {
                format!("{label} is no right solution: it fails the case `{case}`, {input}")
            }
            (HelperRole::Generator, _) => {
                format!("{label} gives no list of one input's arguments for {input}")
            }
            (HelperRole::Check, Some(case)) => {
                format!("{label} does not give true for the case `{case}`, {input}")
            }
        };
        let answer = failure
            .shown
            .answer
            .filter(|_| self.role == HelperRole::Check)
            .map(|it| format!("it gives {it}"));
        let stderr = failure.shown.stderr.map(|it| excerpt(&it, 6, 160));
        let all = [what, answer.unwrap_or(failure.message)].into_iter().chain(stderr).join("\n");
        let extension = self.entry.path.extension().unwrap_or_default().to_string_lossy();
        all.replace(&format!("entry.{extension}:"), &format!("{label}:"))
    }
}

/// `true` if a check has said so, and otherwise its evidence.
fn verdict_of_check(response: &Response, shape: &Shape) -> Value {
    let printed = from_bytes(response.stdout.trim_ascii());
    let said = match &response.ending {
        Ending::Returned(Loose::Bool(false) | Loose::Int(0) | Loose::None(_))
            if !shape.reading.is_printed() =>
        {
            return Value::String(printed);
        }
        Ending::Returned(value) if !shape.reading.is_printed() => {
            value.unabridged().trim_matches('`').to_owned()
        }
        _ => printed,
    };
    match &*said {
        "true" | "True" | "1" => Value::Bool(true),
        "false" | "False" | "0" => Value::String(String::new()),
        _ => Value::String(clip(&said, 2000)),
    }
}

impl Helper for HelperProgram {
    fn label(&self) -> &str {
        &self.entry.label
    }

    fn function(&self) -> Option<String> {
        let LoadedHelper { contestant, shape, .. } = self.loaded().ok()?;
        let is_function = shape.calling.kind() == Kind::Function;
        contestant.with(|it, _, _| it.choice().filter(|_| is_function)?.name)
    }

    fn prepare(&self) -> Result<()> {
        self.loaded().map(drop)
    }

    fn call(&self, input: &[Value], is_hurried: bool) -> Result<Value> {
        let LoadedHelper { contestant, shape, most_work, may_crash, idle } = self.loaded()?;
        contestant.with(|contestant, examiner, parts| {
            let full = contestant.setup.budget();
            let soon = Budget { cpu: (*most_work * HURRY.0 + HURRY.1).min(full.cpu), ..full };
            let mut runner = contestant.runner(&shape.calling, Start::Warm).resumed(idle.take());
            let response = runner.call(input, if is_hurried { soon } else { full })?;
            runner.pause().into_iter().for_each(|it| idle.put_back(it));
            let case = Case { input: input.to_vec(), ..Default::default() };
            let answer = match response.ending.fault() {
                None if self.role == HelperRole::Check => Ok(verdict_of_check(&response, shape)),
                Some(fault) if self.role == HelperRole::Check => Err(fault.message.clone()),
                _ => examiner.answer(&case, &response, shape.way(), *may_crash),
            };
            answer.or_else(|problem| {
                parts.equipment.sandbox.blame_machine(contestant.setup.limits.memory, false)?;
                let input = clip(&input.iter().join(", "), 200);
                let message = format!("{} gives no answer for {input}: {problem}", self.label());
                Err(Unanswered { message, ran_long: response.ran_long() }.into())
            })
        })
    }
}
