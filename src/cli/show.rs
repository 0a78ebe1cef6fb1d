//! `judge show`

use anyhow::Result;
use clap::Args;

use super::posted::{Inference, PostedOptions};
use super::{Options, Status};
use crate::render::terminal;

#[derive(Args)]
pub struct ShowArguments {
    /// The challenge to print [default: list them all]
    challenge: Option<String>,
    #[command(flatten)]
    posted: PostedOptions,
}

pub fn run(arguments: &ShowArguments, options: &Options) -> Result<Status> {
    let league = arguments.posted.league(options, &[])?;
    let posted = league.workspace.posted.as_ref().map(|it| &it.challenge.id);
    if let Some(name) = arguments.challenge.as_ref().or(posted) {
        let one = options.ask(|request| league.show(name, &request))?;
        let inference = match arguments.posted.is_used() {
            true => Inference::of(&league, &one.id, options)?,
            false => Inference::default(),
        };
        let text = || inference.in_words(true) + &terminal::challenge(&one);
        return options.format.print(&inference.and(&one), text).map(|()| Status::Accepted);
    }
    let list = options.ask(|request| league.list(&request))?;
    options.format.print(&list, || terminal::challenges(&list.challenges, &list.broken))?;
    Ok(if list.broken.is_empty() { Status::Accepted } else { Status::Failed })
}
