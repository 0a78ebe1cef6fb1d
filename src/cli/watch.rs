//! `judge check --watch`
//!
//! It looks at the file by its name, again and again. That sees a save however the editor makes it.
//! A save ends the check of the one before it.

use std::fs;
use std::path::Path;
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::{Result, bail};

use super::check::{self, CheckArguments};
use super::output::{self, Format};
use super::{Options, Status};
use crate::league::{Cancel, Event, Examples, Request, STACK};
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

pub fn run(arguments: &CheckArguments, options: &Options) -> Result<Status> {
    let path = match &arguments.files[..] {
        [file] if file != STDIN => {
            super::entries::locate(file, &options.league_if_any()?.workspace)?
        }
        _ => bail!("--watch takes one file"),
    };
    if arguments.posted.cases.as_ref().is_some_and(|it| it == STDIN) {
        bail!("--watch needs the cases in a file");
    }
    if path.is_dir() {
        bail!("--watch takes one file, not a folder");
    }
    let (mut judged, mut best, mut is_first) = (stamps(&path), None, true);
    loop {
        let cancel = Cancel::default();
        judged = thread::scope(|scope| {
            let work = || {
                options.ask(|request| {
                    round(
                        arguments,
                        options,
                        Request { cancel: cancel.clone(), ..request },
                        &mut best,
                    )
                })
            };
            let mut running =
                Some(thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work)?);
            loop {
                // An editor may be halfway through, so the file must look the same twice.
                let now = stamps(&path);
                thread::sleep(PAUSE);
                if now != judged && now[0].is_some() && now == stamps(&path) {
                    cancel.cancel();
                    return Ok(now);
                }
                match running.take_if(|round| round.is_finished()).map(|round| round.join()) {
                    Some(Ok(Err(error))) if is_first => return Err(error),
                    Some(Ok(Err(error))) => output::error(&format!("{error:#}")),
                    _ => {}
                }
            }
        })?;
        is_first = false;
    }
}

/// Judges the file once, unless it is cancelled. `best` is the size of the best save that has passed.
fn round(
    arguments: &CheckArguments,
    options: &Options,
    request: Request,
    best: &mut Option<u64>,
) -> Result<()> {
    let cancel = request.cancel.clone();
    let say = |label: &str, text: &str| match options.format {
        Format::Table if cancel.check().is_ok() => output::print(&field(label, text)),
        _ => Ok(()),
    };
    let usual = request.listener;
    let listener = |event| match event {
        Event::Examples(Examples { total, failed }) => {
            let outcome =
                failed.map_or(format!("{total} of {total} pass"), |case| format!("`{case}` fails"));
            // If stdout has failed, printing the report will say so.
            let _ = say("examples", &outcome);
        }
        // A bar would be in the way of that line.
        Event::Progress { .. } => {}
        event => usual(event),
    };
    let request = Request { examples_first: true, listener: &listener, ..request };
    let checked = check::check(arguments, options, &request)?;
    check::print(&checked, arguments, options)?;
    let report = &checked.reports[0];
    let proviso = if report.is_accepted() { "" } else { ", if it passed" };
    if let Some(best) = *best {
        say("change", &(change(report.bytes, best) + proviso))?;
    }
    if report.is_accepted() {
        *best = Some(best.map_or(report.bytes, |best| best.min(report.bytes)));
    }
    if options.format == Format::Table && !arguments.posted.is_used() {
        let leader = checked.league.leader(&checked.entered[0], &request)?;
        let proviso = if leader.is_some() { proviso } else { "" };
        say("leader", &(gap_to_leader(report.bytes, leader.as_ref()) + proviso))?;
        cancel.check()?;
        output::print("\n")?;
    }
    Ok(())
}

fn change(bytes: u64, best: u64) -> String {
    let sign = if bytes < best { '-' } else { '+' };
    match bytes.abs_diff(best) as usize {
        0 => "the same size as the best passing save".to_owned(),
        gap => format!("{sign}{}, from {best}, the best passing save", count(gap, "byte")),
    }
}
