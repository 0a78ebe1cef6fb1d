//! `judge withdraw`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;

use super::entries::locate;
use super::{Options, Status};
use crate::value::text::one_line;
use crate::workspace::{Entry, extension};

#[derive(Args)]
pub struct Arguments {
    /// An entry under solutions/
    file: PathBuf,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let workspace = options.workspace()?;
    let path = locate(&arguments.file, &workspace)?.canonicalize()?;
    let is_filed =
        workspace.solutions().canonicalize().is_ok_and(|solutions| path.starts_with(solutions));
    ensure!(
        is_filed && path.is_file() && extension(&path) != "toml",
        "{} is not an entry under solutions/",
        arguments.file.display()
    );
    let entry = Entry::open(path.clone(), workspace.label(&path));
    entry.set_withdrawn(true)?;
    let text = || {
        format!(
            "{} is off the board. The file is kept, and submitting it again brings it back.\n",
            one_line(&entry.label)
        )
    };
    options.format.print(&json!({ "withdrawn": entry.label }), text)?;
    Ok(Status::Accepted)
}
