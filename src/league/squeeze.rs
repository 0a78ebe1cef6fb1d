//! Squeezing an entry, which files nothing.

use anyhow::{Result, ensure};

use super::{Audience, ChallengeEntry, League, Request, SqueezeOptions, SqueezeReport};

impl League {
    /// A shorter entry that passes, if one is found.
    pub fn squeeze(
        &self,
        to_judge: &ChallengeEntry,
        squeeze_options: &SqueezeOptions,
        request: &Request,
    ) -> Result<SqueezeReport> {
        // Its steps tell of every case, secret or not.
        ensure!(request.audience == Audience::Holder, "only the workspace's holder can squeeze");
        let judge = self.judge(request)?;
        self.contest(&to_judge.challenge, request)?;
        judge.squeeze(&to_judge.entry, &judge.suite(&to_judge.challenge)?, squeeze_options)
    }

    /// The shortest function in `language` that is one formula and passes, if one is found.
    pub fn formula(
        &self,
        id: &str,
        language: &str,
        squeeze_options: &SqueezeOptions,
        request: &Request,
    ) -> Result<Option<SqueezeReport>> {
        ensure!(request.audience == Audience::Holder, "only the workspace's holder can squeeze");
        let judge = self.judge(request)?;
        judge.formula(self.languages.named(language)?, &judge.suite(id)?, squeeze_options)
    }
}
