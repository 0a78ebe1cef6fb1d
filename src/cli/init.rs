//! `judge init`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::{Options, Status, output};
use crate::render::shell;
use crate::value::text::count;
use crate::workspace::{Contents, init};

#[derive(Args)]
pub struct InitArguments {
    /// The league's folder, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Also write the bundled entries
    #[arg(long)]
    examples: bool,
    /// Leave out the bundled challenges
    #[arg(long, conflicts_with = "examples")]
    empty: bool,
}

pub fn run(arguments: &InitArguments, options: &Options) -> Result<Status> {
    let root = options.directory.clone().unwrap_or_default().join(&arguments.folder);
    let (contents, next): (_, &[&str]) = match (arguments.empty, arguments.examples) {
        (true, _) => (Contents::Nothing, &["new", "NAME"]),
        (_, true) => (Contents::ChallengesAndEntries, &["board"]),
        _ => (Contents::Challenges, &["show"]),
    };
    let (written, kept) = init(&root, contents)?;
    for (file, needs) in [
        (".gitignore", "/.judge/"),
        (".gitattributes", "solutions/** -text"),
        (".gitattributes", "cases/** -text"),
    ] {
        if !std::fs::read_to_string(root.join(file)).is_ok_and(|text| text.contains(needs)) {
            output::warn(&format!("{file} was there already; add the line `{needs}` to it"));
        }
    }
    let text = || {
        let left = if kept.is_empty() {
            String::new()
        } else {
            format!(", and left {} as they were", kept.len())
        };
        let folder = root.to_string_lossy();
        let next = shell::command([&["judge", "-C", &folder], next].concat());
        format!("Wrote {}{left}. Try: {next}\n", count(written.len(), "file"))
    };
    options.format.print(&json!({ "written": written, "kept": kept }), text)?;
    Ok(Status::Accepted)
}
