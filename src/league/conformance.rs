//! The one suite that shows whether a language, and its harness, does as the judge expects.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, anyhow, bail};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{League, Request};
use crate::judging::{Goal, Judge};
use crate::language::{Language, SAMPLES_FILE};
use crate::value::Verdict;
use crate::value::text::suggest;
use crate::workspace::{Entry, Sidecar, Workspace};

#[derive(Deserialize)]
struct Checks {
    check: Vec<Check>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Check {
    name: String,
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
    time: Option<String>,
    cases: String,
    verdict: Option<Verdict>,
    shape: Option<String>,
}

/// A source, or `false` for what the language cannot do.
type Samples = BTreeMap<String, toml::Value>;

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

impl League {
    /// Puts the languages with these names through the suite, or else the workspace's own folders.
    pub fn conformance(&self, names: &[String], request: &Request) -> Result<Vec<Conformance>> {
        let own = self.workspace.settings.languages.folders.keys().cloned().collect_vec();
        let names = if names.is_empty() { &own } else { names };
        if names.is_empty() {
            bail!(
                "this workspace has no folder in languages/; name a built-in language to test that"
            );
        }
        let Checks { check: checks } = toml::from_str(include_str!("conformance.toml"))?;
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("judge.toml"), "")?;
        let workspace = Workspace::find(folder.path())?;
        checks.iter().try_for_each(|check| check.write(&workspace))?;
        let judge = Judge { workspace: &workspace, ..self.judge(request)? };
        let test = |name: &String| {
            let language = self.languages.named(name)?;
            language.toolchain()?;
            let samples = samples(language, &checks)?;
            let description = language.description();
            let has_functions = description.function.is_some() || description.engine.is_some();
            let due = checks.iter().filter(|check| check.program || has_functions).collect_vec();
            let checks = self.cores.try_map(&due, |check| check.run(&judge, language, &samples))?;
            Ok(Conformance { language: language.name.clone(), checks })
        };
        names.iter().map(test).collect()
    }
}

fn samples(language: &Language, checks: &[Check]) -> Result<Samples> {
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
    fn write(&self, workspace: &Workspace) -> Result<()> {
        let keys = [
            ("signature", Some(&self.signature)),
            ("convention", self.convention.as_ref()),
            ("limits.time", self.time.as_ref()),
        ];
        let line =
            |(key, value): (&str, Option<&String>)| Some(format!("{key} = \"{}\"\n", value?));
        let folder = workspace.cases().join(&self.name);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("challenge.toml"), keys.into_iter().filter_map(line).join(""))?;
        let numbers = (0..20_000).map(|n| n * 7919 % 10_007).join(",");
        Ok(fs::write(folder.join("all.cases"), self.cases.replace('…', &numbers))?)
    }

    fn run(&self, judge: &Judge, language: &Language, samples: &Samples) -> Result<CheckResult> {
        let sample = samples.get(&self.name).or_else(|| samples.get(self.like.as_ref()?));
        let source = sample.and_then(toml::Value::as_str);
        let problem = match source {
            Some(source) => self.problem(judge, language, source)?,
            None => (!self.optional).then(|| format!("{SAMPLES_FILE} has no `{}`", self.name)),
        };
        let (name, about) = (self.name.clone(), self.about.clone());
        Ok(CheckResult { name, about, skipped: source.is_none() && self.optional, problem })
    }

    fn problem(&self, judge: &Judge, language: &Language, source: &str) -> Result<Option<String>> {
        let mut entry = Entry::new(SAMPLES_FILE.into(), self.name.clone(), source.into());
        entry.sidecar = Ok(Sidecar { language: Some(language.name.clone()), ..Sidecar::default() });
        let report = judge.report(&entry, &judge.suite(&self.name)?, Goal::Check);
        let (wanted, shape) =
            (self.verdict.unwrap_or(Verdict::Accepted), report.shape.unwrap_or_default());
        let is_in_shape = self.shape.as_ref().is_none_or(|part| shape.contains(part));
        let is_of_kind =
            self.program || !shape.starts_with("program") || wanted == Verdict::CompileError;
        let why = report.failure.map(|it| format!(": {}", it.message)).unwrap_or_default();
        Ok((report.verdict != wanted || !is_in_shape || !is_of_kind).then(|| {
            let due =
                self.shape.as_deref().unwrap_or(if self.program { "program" } else { "function" });
            format!("expected {wanted} with `{due}`, found {} with `{shape}`{why}", report.verdict)
        }))
    }
}
