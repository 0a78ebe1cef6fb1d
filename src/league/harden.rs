//! Hardening a challenge with the entries that it has.

use std::time::Duration;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::{Audience, League, Request};
use crate::audit::Hardening;
use crate::judging::Judge;
use crate::workspace::{Entry, paths_in};

impl League {
    /// Looks for the cases that each challenge with these names lacks, or all, for `time` each.
    /// If it is to `save`, it adds those whose answers are known.
    pub fn harden(
        &self,
        names: &[String],
        (seed, time, save): (&str, Duration, bool),
        request: &Request,
    ) -> Result<Vec<Hardening>> {
        ensure!(request.audience == Audience::Holder, "only an organiser can harden a challenge");
        let (judge, ids) = (self.judge(request)?, self.workspace.chosen_ids(names)?);
        let advance = request.progress(ids.len());
        let harden = |id: &String| {
            let mut hardening = judge.harden(id, &self.subjects(&judge, id)?, (seed, time))?;
            let challenge = save.then(|| self.workspace.challenge(id)).transpose()?;
            for (challenge, finding) in challenge.iter().cartesian_product(&hardening.findings) {
                hardening.saved.extend(
                    finding
                        .settled
                        .then(|| challenge.save_case(&finding.case))
                        .transpose()?
                        .flatten(),
                );
            }
            if save && hardening.findings.iter().any(|it| !it.settled) {
                hardening.notes.push("no right answer is known, so nothing is saved; add the cases yourself, or a reference".to_owned());
            }
            advance(1);
            request.cancel.check().map(|()| hardening)
        };
        ids.iter().map(harden).collect()
    }

    /// The challenge's entries and its wrong ones, the shortest first, and then its reference.
    fn subjects(&self, judge: &Judge, id: &str) -> Result<Vec<Entry>> {
        let suite = judge.suite(id)?;
        let (limit, wrong) = (suite.settings.limits.source, suite.settings.folder.join("wrong"));
        let wrong = if wrong.is_dir() {
            paths_in(&wrong, |path| self.workspace.label(path), &mut Vec::new())?
        } else {
            Vec::new()
        };
        let all = self.filed(&suite)?.into_iter().chain(self.read_entries(
            &wrong,
            limit,
            &mut Vec::new(),
        ));
        let code = |entry: &Entry| entry.saved().unwrap_or_default().to_vec();
        let all = all
            .filter(|entry| !entry.is_withdrawn())
            .unique_by(code)
            .sorted_by_cached_key(|entry| code(entry).len());
        Ok(all.chain(suite.settings.programs(&self.languages)?.reference).collect())
    }
}
