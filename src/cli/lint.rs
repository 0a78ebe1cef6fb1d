//! `judge lint`

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::{Options, Status, output};
use crate::render::terminal;

#[derive(Args)]
pub struct Arguments {
    /// The challenges to audit [default: all]
    #[arg(value_name = "CHALLENGE")]
    challenges: Vec<String>,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let judge = options.judge()?;
    let ids = judge.workspace.chosen_ids(&arguments.challenges)?;
    let progress = output::progress(ids.len());
    let audits = judge.cores.map(&ids, |id| {
        let audit = judge.lint(id, options.seed(&judge.workspace));
        progress.inc(1);
        audit
    });
    drop(progress);
    options.format.print(&json!({ "challenges": audits }), || terminal::audits(&audits))?;
    Ok(if audits.iter().all(|audit| audit.errors.is_empty()) {
        Status::Accepted
    } else {
        Status::Rejected
    })
}
