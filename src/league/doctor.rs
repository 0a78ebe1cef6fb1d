//! What this machine has for a league: its toolchains, and the protection that is in force.

use serde::Serialize;

use super::{League, Request};
use crate::language::Language;
use crate::sandbox::probe;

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
        let tried = self.sandbox(&request.cancel).and_then(|sandbox| probe::try_all(&sandbox));
        let problem = tried.as_ref().err().map(|error| format!("{error:#}"));
        let tried = tried.unwrap_or_else(|_| probe::names().map(|name| (name, false)).collect());
        Findings {
            toolchains: self.languages.all().iter().map(toolchain).collect(),
            protections: tried
                .into_iter()
                .map(|(name, in_force)| Protection { name, in_force })
                .collect(),
            problem,
        }
    }
}

fn toolchain(language: &Language) -> Installed {
    let found = language.toolchain();
    Installed {
        language: language.name.clone(),
        path: found.as_ref().ok().map(|toolchain| toolchain.program().to_owned()),
        version: found.as_ref().ok().and_then(|toolchain| toolchain.version()),
        problem: found.err().map(|error| error.to_string()),
    }
}
