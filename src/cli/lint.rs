//! `judge lint`

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::{Options, Status};
use crate::render::terminal;

#[derive(Args)]
pub struct LintArguments {
    /// The challenges to audit [default: all]
    #[arg(value_name = "CHALLENGE")]
    challenges: Vec<String>,
}

pub fn run(arguments: &LintArguments, options: &Options) -> Result<Status> {
    let league = options.league()?;
    let audits = options.ask(|request| league.lint(&arguments.challenges, &request))?;
    options.format.print(&json!({ "challenges": audits }), || terminal::audits(&audits))?;
    Ok(if audits.iter().all(|audit| audit.errors.is_empty()) {
        Status::Accepted
    } else {
        Status::Rejected
    })
}
