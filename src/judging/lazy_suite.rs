//! A suite that is known by the hash of its files, and is read only when an entry has to run.
//!
//! So a challenge whose verdicts are all in the cache costs no parsing, and no memory for its cases.

use std::sync::OnceLock;

use anyhow::{Result, anyhow, ensure};
use blake3::Hash;

use super::{Judge, Suite};
use crate::cache::Key;
use crate::workspace::ChallengeSettings;

pub struct LazySuite<'a> {
    judge: &'a Judge<'a>,
    pub settings: ChallengeSettings,
    /// How many cases it has.
    pub total: usize,
    /// Stands for the challenge's files.
    pub files: Hash,
    /// Stands for all that the cases and the decisions on them depend on.
    digest: Hash,
    suite: OnceLock<Result<Suite, String>>,
}

impl Judge<'_> {
    /// The suite of the challenge with exactly this `id`, if that is sound.
    pub fn suite(&self, id: &str) -> Result<LazySuite<'_>> {
        let files = self.workspace.challenge_hash(id);
        let settings = self.workspace.challenge_settings(id)?;
        let digest = self
            .amendments
            .key(&settings, &self.equipment())?
            .and(files.as_bytes())
            .and(self.seed)
            .hash();
        let mut lazy =
            LazySuite { judge: self, settings, total: 0, files, digest, suite: OnceLock::new() };
        lazy.total = self.cache.get_or(&lazy.key("total"), || Ok(lazy.get()?.cases.len()))?;
        Ok(lazy)
    }
}

impl LazySuite<'_> {
    /// The start of a key for some `kind` of result on this suite.
    pub fn key(&self, kind: &str) -> Key {
        Key::new(kind).and(self.digest.as_bytes())
    }

    pub fn get(&self) -> Result<&Suite> {
        let suite = self.suite.get_or_init(|| self.read().map_err(|error| format!("{error:#}")));
        suite.as_ref().map_err(|problem| anyhow!("{problem}"))
    }

    fn read(&self) -> Result<Suite> {
        let (Judge { workspace, cores, cache, seed, .. }, id) = (self.judge, &self.settings.id);
        let checker = self.judge.checker(id)?;
        // Results on the new files must not be kept under the hash of the old.
        ensure!(
            !cache.is_on() || workspace.challenge_hash(id) == self.files,
            "cases/{id} changed while it was being read; try again"
        );
        Suite::new(checker, seed, cores, Some((cache, self.key("cases"))))
    }
}
