//! What this machine has for a league: its toolchains, and the protection that is in force.

use serde::Serialize;

use super::{League, Request};
use crate::language::Language;
use crate::sandbox::{Sandbox, probe};

#[derive(Serialize)]
pub struct Findings {
    pub toolchains: Vec<Installed>,
    pub protections: Vec<Protection>,
    /// Why there is no sandbox, if there is none.
    pub problem: Option<String>,
}

#[derive(Serialize)]
pub struct Installed {
    pub language: String,
    pub path: Option<String>,
    pub version: Option<String>,
    pub problem: Option<String>,
}

#[derive(Serialize)]
pub struct Protection {
    pub name: &'static str,
    pub in_force: bool,
}

impl League {
    pub fn doctor(&self, request: &Request) -> Findings {
        let sandbox = self.sandbox(&request.cancel);
        let toolchains =
            self.cores.map(self.languages.all(), |it| toolchain(it, sandbox.as_deref().ok()));
        let tried = sandbox.and_then(|sandbox| probe::try_all(&sandbox));
        let problem = tried.as_ref().err().map(|error| format!("{error:#}"));
        let tried = tried.unwrap_or_else(|_| probe::names().map(|name| (name, false)).collect());
        Findings {
            toolchains,
            protections: tried
                .into_iter()
                .map(|(name, in_force)| Protection { name, in_force })
                .collect(),
            problem,
        }
    }
}

/// Where there is no sandbox, no version is asked for.
fn toolchain(language: &Language, sandbox: Option<&Sandbox>) -> Installed {
    let found = language.toolchain();
    let path = found.as_ref().ok().map(|toolchain| toolchain.program().to_owned());
    let version = found.and_then(|_| sandbox.map_or(Ok(None), |sandbox| language.version(sandbox)));
    Installed {
        language: language.name.clone(),
        path,
        version: version.as_ref().ok().and_then(|&text| Some(text?.lines().next()?.to_owned())),
        problem: version.err().map(|error| error.to_string()),
    }
}
