//! `judge check --watch`
//!
//! It looks at the file by its name, again and again. That sees a save however the editor makes it.

use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use anyhow::{Result, bail};

use super::check::{self, Arguments};
use super::output::{self, Format};
use super::{Options, Status, rows};
use crate::render::terminal::{field, gap_to_leader};
use crate::value::text::count;
use crate::workspace::STDIN;

const PAUSE: Duration = Duration::from_millis(30);

/// What changes when the entry or its sidecar is saved. A file that is missing has none.
fn stamps(path: &Path) -> [Option<(SystemTime, u64, u64)>; 2] {
    use std::os::unix::fs::MetadataExt;
    let stamp = |path: &Path| {
        fs::metadata(path)
            .ok()
            .and_then(|file| Some((file.modified().ok()?, file.len(), file.ino())))
    };
    [stamp(path), stamp(&path.with_added_extension("toml"))]
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let path = match &arguments.files[..] {
        [file] if file != STDIN => super::entries::locate(file, &options.workspace()?)?,
        _ => bail!("--watch takes one file"),
    };
    if path.is_dir() {
        bail!("--watch takes one file, not a folder");
    }
    let mut judged = stamps(&path);
    let mut size = Some(round(arguments, options, None)?);
    loop {
        // An editor may be halfway through, so the file must look the same twice.
        let now = stamps(&path);
        sleep(PAUSE);
        if now != judged && now[0].is_some() && now == stamps(&path) {
            judged = now;
            size = round(arguments, options, size)
                .inspect_err(|error| output::error(&format!("{error:#}")))
                .ok()
                .or(size);
        }
    }
}

/// Judges the file once, and gives its size.
fn round(arguments: &Arguments, options: &Options, before: Option<u64>) -> Result<u64> {
    let checked = check::check(arguments, options, options.judge()?, Default::default())?;
    check::print(&checked, arguments, options)?;
    let ((entry, id), bytes) = (&checked.chosen[0], checked.reports[0].bytes);
    if options.format == Format::Table {
        let change = before.map(|before| match bytes.abs_diff(before) as usize {
            0 => "the same size as before".to_owned(),
            gap if bytes < before => format!("-{}, from {before}", count(gap, "byte")),
            gap => format!("+{}, from {before}", count(gap, "byte")),
        });
        output::print(&change.map(|change| field("change", &change)).unwrap_or_default())?;
        let leader = rows::leader(&checked.judge, &checked.suites[id], entry)?;
        let proviso = if checked.reports[0].is_accepted() || leader.is_none() {
            ""
        } else {
            ", if it passed"
        };
        output::print(
            &(field("leader", &(gap_to_leader(bytes, leader.as_ref()) + proviso)) + "\n"),
        )?;
    }
    Ok(bytes)
}
