//! `judge show`

use anyhow::Result;
use clap::Args;

use super::{Options, Status};
use crate::render::terminal;

#[derive(Args)]
pub struct ShowArguments {
    /// The challenge to print [default: list them all]
    challenge: Option<String>,
}

pub fn run(arguments: &ShowArguments, options: &Options) -> Result<Status> {
    let league = options.league()?;
    if let Some(name) = &arguments.challenge {
        let one = options.ask(|request| league.show(name, &request))?;
        return options.format.print(&one, || terminal::challenge(&one)).map(|()| Status::Accepted);
    }
    let list = options.ask(|request| league.list(&request))?;
    options.format.print(&list, || terminal::challenges(&list.challenges, &list.broken))?;
    Ok(if list.broken.is_empty() { Status::Accepted } else { Status::Failed })
}
