//! `judge show`

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::{Options, Status};
use crate::render::overview::Overview;
use crate::render::terminal;

#[derive(Args)]
pub struct Arguments {
    /// The challenge to print [default: list them all]
    challenge: Option<String>,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let workspace = options.workspace()?;
    let overview = |name: &String| {
        Overview::new(&options.checker(&workspace, name)?, arguments.challenge.is_some())
    };
    match &arguments.challenge {
        Some(name) => {
            let one = overview(name)?;
            options.format.print(&one, || terminal::challenge(&one))?;
        }
        None => {
            let all =
                workspace.challenge_ids()?.iter().map(overview).collect::<Result<Vec<_>>>()?;
            options.format.print(&json!({ "challenges": all }), || terminal::challenges(&all))?;
        }
    }
    Ok(Status::Accepted)
}
