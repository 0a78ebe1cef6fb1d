//! The one suite that shows whether a language, and its harness, does as the judge expects.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Language, SAMPLES_FILE};
use crate::value::Verdict;
use crate::value::amounts::Time;
use crate::value::text::suggest;

#[derive(Deserialize)]
struct Checks {
    check: Vec<Check>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    pub name: String,
    about: String,
    like: Option<String>,
    /// Whether it is for a language with no harness too.
    #[serde(default)]
    program: bool,
    /// Whether a language may lack what it takes.
    #[serde(default)]
    optional: bool,
    signature: String,
    convention: Option<String>,
    /// The time limit, beyond what the language takes to start.
    time: Option<Time>,
    cases: String,
    verdict: Option<Verdict>,
    shape: Option<String>,
}

/// A source, or `false` for what the language cannot do.
pub type Samples = BTreeMap<String, toml::Value>;

#[derive(Serialize)]
pub struct Conformance {
    pub language: String,
    pub checks: Vec<CheckResult>,
}

#[derive(Serialize)]
pub struct CheckResult {
    pub name: String,
    pub about: String,
    /// The language has no sample for it, and need not have one.
    pub skipped: bool,
    pub problem: Option<String>,
}

pub fn checks() -> Result<Vec<Check>> {
    Ok(toml::from_str::<Checks>(include_str!("conformance.toml"))?.check)
}

pub fn samples(language: &Language, checks: &[Check]) -> Result<Samples> {
    let label = format!("languages/{}/{SAMPLES_FILE}", language.name);
    let text = language.files().get(SAMPLES_FILE).with_context(|| {
        format!("there is no {label}; `judge language copy lua` writes one to start from")
    })?;
    let samples: Samples = toml::from_slice(text).map_err(|error| anyhow!("{label}: {error}"))?;
    let known = || checks.iter().flat_map(|check| check.like.iter().chain([&check.name])).unique();
    match samples.keys().find(|name| !known().contains(name)) {
        Some(name) => {
            bail!("{label}: no check takes the sample `{name}`; {}", suggest(name, known()))
        }
        None => Ok(samples),
    }
}

impl Check {
    pub fn is_for(&self, language: &Language) -> bool {
        let description = language.description();
        self.program || description.function.is_some() || description.engine.is_some()
    }

    /// The name and the text of each file of its challenge.
    pub fn files(&self, language: &Language) -> [(&'static str, String); 2] {
        let start = language.description().start.map(|it| it.0).unwrap_or_default();
        let time = self.time.map(|it| format!("{}ms", (it.0 + start).as_millis()));
        let keys = [
            ("signature", Some(&self.signature)),
            ("convention", self.convention.as_ref()),
            ("limits.time", time.as_ref()),
        ];
        let line =
            |(key, value): (&str, Option<&String>)| Some(format!("{key} = \"{}\"\n", value?));
        let numbers = (0..20_000).map(|n| n * 7919 % 10_007).join(",");
        [
            ("challenge.toml", keys.into_iter().filter_map(line).join("")),
            ("all.cases", self.cases.replace('…', &numbers)),
        ]
    }

    /// `judge` gives the verdict on a source, its shape, and why it failed if it did.
    pub fn run(
        &self,
        samples: &Samples,
        judge: impl FnOnce(&str) -> Result<(Verdict, String, Option<String>)>,
    ) -> Result<CheckResult> {
        let sample = samples.get(&self.name).or_else(|| samples.get(self.like.as_ref()?));
        let source = sample.and_then(toml::Value::as_str);
        let problem = match source {
            Some(source) => self.problem(judge(source)?),
            None => (!self.optional).then(|| format!("{SAMPLES_FILE} has no `{}`", self.name)),
        };
        let (name, about) = (self.name.clone(), self.about.clone());
        Ok(CheckResult { name, about, skipped: source.is_none() && self.optional, problem })
    }

    fn problem(&self, (verdict, shape, why): (Verdict, String, Option<String>)) -> Option<String> {
        let wanted = self.verdict.unwrap_or(Verdict::Accepted);
        let is_in_shape = self.shape.as_ref().is_none_or(|part| shape.contains(part));
        let is_of_kind =
            self.program || !shape.starts_with("program") || wanted == Verdict::CompileError;
        let why = why.map(|it| format!(": {it}")).unwrap_or_default();
        (verdict != wanted || !is_in_shape || !is_of_kind).then(|| {
            let due =
                self.shape.as_deref().unwrap_or(if self.program { "program" } else { "function" });
            format!("expected {wanted} with `{due}`, found {verdict} with `{shape}`{why}")
        })
    }
}
