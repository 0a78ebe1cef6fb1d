//! Runs what `judge doctor` and `judge language test` ask of the languages.

use std::fs;

use anyhow::{Result, bail};
use itertools::Itertools;

use super::{League, Request};
use crate::judging::{Goal, Judge, try_sample};
use crate::language::conformance::{self, Check, Conformance};
use crate::language::doctor::{Findings, Installed};
use crate::language::{Language, SAMPLES_FILE};
use crate::workspace::{Entry, Sidecar, Workspace};

impl League {
    pub fn doctor(&self, request: &Request) -> Findings {
        let (sandbox, exec) = (self.sandbox(&request.cancel), self.workspace.settings.limits.exec);
        let look = |language: &Language| {
            Installed::new(language, sandbox.as_ref().ok(), |it| {
                try_sample(language, it, &self.cache, exec)
            })
        };
        Findings::new(self.cores.map(self.languages.all(), look), sandbox)
    }

    /// Puts the languages with these names through the suite, or else the workspace's own folders.
    pub fn conformance(&self, names: &[String], request: &Request) -> Result<Vec<Conformance>> {
        let own = self.workspace.settings.languages.folders.keys().cloned().collect_vec();
        let names = if names.is_empty() { &own } else { names };
        if names.is_empty() {
            bail!(
                "this workspace has no folder in languages/; name a built-in language to test that"
            );
        }
        let (checks, folder) = (conformance::checks()?, tempfile::tempdir()?);
        fs::write(folder.path().join("judge.toml"), "")?;
        let workspace = Workspace::find(folder.path())?;
        for check in &checks {
            let challenge = workspace.cases().join(&check.name);
            fs::create_dir_all(&challenge)?;
            check
                .files()
                .iter()
                .try_for_each(|(name, text)| fs::write(challenge.join(name), text))?;
        }
        let judge = Judge { workspace: &workspace, ..self.judge(request)? };
        let test = |name: &String| {
            let language = self.languages.named(name)?;
            language.toolchain()?;
            let samples = conformance::samples(language, &checks)?;
            let run = |check: &&Check| {
                check.run(&samples, |source| {
                    let mut entry =
                        Entry::new(SAMPLES_FILE.into(), check.name.clone(), source.into());
                    entry.sidecar =
                        Ok(Sidecar { language: Some(language.name.clone()), ..Sidecar::default() });
                    let report = judge.report(&entry, &judge.suite(&check.name)?, Goal::Check);
                    Ok((
                        report.verdict,
                        report.shape.unwrap_or_default(),
                        report.failure.map(|it| it.message),
                    ))
                })
            };
            let due = checks.iter().filter(|check| check.is_for(language)).collect_vec();
            Ok(Conformance {
                language: language.name.clone(),
                checks: self.cores.try_map(&due, run)?,
            })
        };
        names.iter().map(test).collect()
    }
}
