//! Asks a toolchain about itself: where it really is, and which version it is.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::sandbox::{Budget, Cancel, End, Job, Outcome, Sandbox};
use crate::value::text::{excerpt, from_bytes};

const TO_LOCATE: Duration = Duration::from_secs(20);
const FOR_VERSION: Duration = Duration::from_secs(5);

/// The machine's failure, which says nothing of the toolchain.
#[derive(Debug)]
pub struct NotAsked;

impl std::fmt::Display for NotAsked {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("the toolchain could not be started")
    }
}

/// What `command` has a version manager's stand-in print. That needs the user's own environment and files.
pub fn location(program: &Path, command: Vec<String>) -> Result<String> {
    // Away from any folder where a stranger's `rust-toolchain.toml` could name any program.
    let shell = ["/bin/sh", "-c", r#"cd / && exec "$0" "$@""#].map(OsString::from);
    let words = shell.into_iter().chain(command.into_iter().map(Into::into));
    let text =
        |(key, value): (OsString, OsString)| key.into_string().ok().zip(value.into_string().ok());
    let environment = std::env::vars_os().filter_map(text).collect();
    let job = Job { command: words.collect(), environment, ..Job::default() };
    let outcome = ask(&Arc::new(Sandbox::open()), program, job, TO_LOCATE)?;
    Ok(from_bytes(&outcome.stdout).trim().to_owned())
}

/// All that a version command prints.
pub fn version(sandbox: &Sandbox, job: Job) -> Result<String> {
    let program = job.command[0].clone();
    // The answer is kept for all, so no one call may cancel it.
    let outcome = ask(&sandbox.until(&Cancel::default()), program.as_ref(), job, FOR_VERSION)?;
    match from_bytes(&[outcome.stdout, outcome.stderr].concat()).trim() {
        "" => bail!("{} printed no version", program.display()),
        text => Ok(text.to_owned()),
    }
}

fn ask(sandbox: &Arc<Sandbox>, program: &Path, job: Job, time: Duration) -> Result<Outcome> {
    let job = Job { memory: 2 << 30, ..job };
    let outcome = sandbox.run(&job, b"", Budget::new(time, 1 << 20).brief()).context(NotAsked)?;
    match outcome.end {
        End::Exited(0) => Ok(outcome),
        End::CpuLimit | End::Asleep | End::Starved => {
            bail!("{} did not answer within {} s", program.display(), time.as_secs())
        }
        _ => {
            let complaint = excerpt(from_bytes(&outcome.stderr).trim(), 2, 200);
            bail!("{} failed: {complaint}", program.display())
        }
    }
}
