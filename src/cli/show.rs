//! `judge show`

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::{Options, Status};
use crate::league::Overview;
use crate::render::terminal;

#[derive(Args)]
pub struct Arguments {
    /// The challenge to print [default: list them all]
    challenge: Option<String>,
}

#[derive(Serialize)]
struct List {
    challenges: Vec<Overview>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    broken: Vec<String>,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let league = options.league()?;
    if let Some(name) = &arguments.challenge {
        let one = options.ask(|request| league.show(name, &request))?;
        return options.format.print(&one, || terminal::challenge(&one)).map(|()| Status::Accepted);
    }
    let (challenges, broken) = options.ask(|request| league.list(&request))?;
    let list = List { challenges, broken };
    options.format.print(&list, || terminal::challenges(&list.challenges, &list.broken))?;
    Ok(if list.broken.is_empty() { Status::Accepted } else { Status::Failed })
}
