//! Runs what `judge doctor` and `judge language test` ask of the languages.

use std::fs;
use std::sync::Arc;

use anyhow::{Result, bail};
use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use super::{League, Request};
use crate::judging::{Goal, Judge, try_sample};
use crate::language::conformance::{self, Check, Conformance};
use crate::language::description::Installer;
use crate::language::doctor::{Findings, Installed};
use crate::language::{Language, SAMPLES_FILE};
use crate::sandbox::Sandbox;
use crate::workspace::{Entry, Sidecar, Workspace};

impl League {
    pub fn doctor(&self, request: &Request) -> Findings {
        let sandbox = self.sandbox(&request.cancel);
        let look = |language: &Language| self.installed(language, sandbox.as_ref().ok());
        Findings::new(self.cores.map(self.languages.all(), look), sandbox)
    }

    fn installed(&self, language: &Language, sandbox: Option<&Arc<Sandbox>>) -> Installed {
        let exec = self.workspace.settings.limits.exec;
        Installed::new(language, sandbox, |it| try_sample(language, it, &self.cache, exec))
    }

    /// What `installer` has to install for the workspace's entries and its challenges' own programs.
    pub fn missing_packages(&self, installer: Installer, request: &Request) -> Vec<String> {
        let sandbox = self.sandbox(&request.cancel).ok();
        let files =
            [self.workspace.solutions(), self.workspace.cases()].into_iter().flat_map(WalkDir::new);
        let language =
            |file: DirEntry| self.workspace.entry(file.path(), 0).language(&self.languages).ok();
        let used = files.flatten().filter(|it| !it.file_type().is_dir()).filter_map(language);
        let packages = |language: &Language| {
            let packages = language.description().packages.get(&installer)?;
            let found = self.installed(language, sandbox.as_ref());
            (found.problem.is_some() || !found.missing_tools.is_empty()).then(|| packages.clone())
        };
        let all = used.unique_by(|it| &it.name).filter_map(packages).join(" ");
        all.split_whitespace().sorted().dedup().map_into().collect()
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
        let checks = conformance::checks()?;
        let test = |name: &String| {
            let language = self.languages.named(name)?;
            language.toolchain()?;
            let samples = conformance::samples(language, &checks)?;
            let folder = tempfile::tempdir()?;
            fs::write(folder.path().join("judge.toml"), "")?;
            let workspace = Workspace::find(folder.path())?;
            for check in &checks {
                let challenge = workspace.cases().join(&check.name);
                fs::create_dir_all(&challenge)?;
                check
                    .files(language)
                    .iter()
                    .try_for_each(|(name, text)| fs::write(challenge.join(name), text))?;
            }
            let judge = Judge { workspace: &workspace, ..self.judge(request)? };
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
