//! Squeezing an entry, which files nothing.

use anyhow::{Result, ensure};

use super::{Audience, Brief, Handin, League, Request, Squeezing};

impl League {
    /// A shorter entry that passes, if one is found.
    pub fn squeeze(&self, handin: &Handin, brief: &Brief, request: &Request) -> Result<Squeezing> {
        // Its steps tell of every case, secret or not.
        ensure!(request.audience == Audience::Holder, "only the workspace's holder can squeeze");
        let judge = self.judge(request)?;
        self.contest(&handin.challenge, request)?;
        judge.squeeze(&handin.entry, &judge.suite(&handin.challenge)?, brief)
    }
}
