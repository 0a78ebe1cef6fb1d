//! What the judge has taken a challenge to be, where nobody has said.

use anyhow::Result;
use serde::Serialize;

use super::{Amendments, League, Request};
use crate::inputs::Inputs;

#[derive(Serialize)]
pub struct Inferred {
    /// Nothing for a text challenge.
    pub signature: Option<String>,
    pub convention: Option<&'static str>,
    /// As `[inputs]` would have them.
    pub inputs: toml::Table,
    /// How far a float may be from the expected one, if that is not the usual.
    pub tolerance: Option<f64>,
    #[serde(skip)]
    pub inputs_in_words: Vec<String>,
    #[serde(skip)]
    pub cases: usize,
}

impl League {
    /// Fails if the posted cases have a reference that does not pass them.
    pub fn try_reference(&self, request: &Request) -> Result<()> {
        let Some(posted) = &self.workspace.posted else { return Ok(()) };
        let checker = self.judge(request)?.checker(&posted.challenge.id)?;
        checker.helpers.reference.iter().try_for_each(|it| it.prepare())
    }

    /// Nothing if the challenge with exactly this `id` states all that it needs.
    pub fn inferred(&self, id: &str, request: &Request) -> Result<Option<Inferred>> {
        let checker = self.judge(request)?.amended(Amendments::infer_inputs).checker(id)?;
        let (challenge, guessed) = (&checker.challenge, checker.helpers.guessed.as_ref());
        Ok(guessed.map(|it| &it.inputs).map(|inputs: &Inputs| Inferred {
            signature: challenge.leeway.takes_functions.then(|| challenge.signature.to_string()),
            convention: Some(challenge.leeway.convention.name).filter(|it| !it.is_empty()),
            inputs: inputs.to_toml(),
            tolerance: challenge.checker.absolute_tolerance,
            inputs_in_words: inputs.in_words(),
            cases: challenge.cases.len(),
        }))
    }
}
