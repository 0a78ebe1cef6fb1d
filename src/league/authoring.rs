//! Starting a challenge, and publishing it.

use anyhow::{Context, Result, anyhow, ensure};

use super::{Audience, League, Request};
use crate::shape::convention;
use crate::value::Signature;
use crate::workspace::{
    Beginning, Contest, Entry, Moment, PostedChallenge, Schedule, Stated, indices,
};

impl League {
    /// Writes a draft: of `posted` cases if there are any, which a `reference` must pass, with credit to a `link`. Gives its files.
    pub fn new_challenge(
        &self,
        id: &str,
        (stated, mut posted): (Stated, Option<PostedChallenge>),
        (reference, link): (Option<Entry>, Option<&str>),
        request: &Request,
    ) -> Result<Vec<String>> {
        ensure!(request.audience == Audience::Holder, "only an organiser can start a challenge");
        if let Some(challenge) = posted {
            let mut trial = self.trial(challenge)?;
            trial.amendments.like = reference.clone();
            trial.learn_from_reference(request);
            trial.try_reference(request)?;
            posted = trial.workspace.posted;
        }
        let (signature, convention) = match &posted {
            Some(it) => (it.challenge.signature.clone(), it.challenge.leeway.convention),
            None => (
                stated.signature.unwrap_or_else(Signature::text),
                stated.convention.unwrap_or(&convention::NONE),
            ),
        };
        indices(&stated.indices, &signature, convention)
            .map_err(|problem| anyhow!("--indices: {problem}"))?;
        let (posted, reference, indices) = (posted.as_ref(), reference.as_ref(), &stated.indices);
        self.workspace.new_challenge(
            id,
            &Beginning { signature: &signature, convention, posted, reference, indices, link },
        )
    }

    /// Ends the draft with this name, if it can judge, and sets the times at which it opens and closes, if
    /// they are given. Gives its id, and how its contest stands.
    pub fn publish(
        &self,
        name: &str,
        times: [Option<Moment>; 2],
        request: &Request,
    ) -> Result<(String, Option<Contest>)> {
        ensure!(request.audience == Audience::Holder, "only an organiser can publish a challenge");
        let (id, judge) = (self.workspace.challenge_id(name)?, self.judge(request)?);
        let part = |schedule: Schedule| {
            Schedule { closes: times[1].map(|it| it.0).or(schedule.closes), ..schedule }
                .secrets(request.received)
        };
        judge
            .suite_with(&id, part)
            .with_context(|| format!("`{id}` is not ready to be published"))?;
        self.workspace.publish(&id, times)?;
        if let Err(held) = self.heed_seals([&id], request.received) {
            request.warn(format!("{held:#}"));
        }
        let contest = self.workspace.challenge_settings(&id)?.schedule.at(request.received);
        Ok((id, contest))
    }
}
