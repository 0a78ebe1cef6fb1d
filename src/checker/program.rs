//! Checkers that are programs, by the conventions of Kattis or of testlib. They run contained.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use crate::language::resolve_command;
use crate::runner::Ending;
use crate::sandbox::{Budget, End, Job, JobFile, Sandbox};
use crate::value::text::{excerpt, from_bytes};
use crate::workspace::{Challenge, ChallengeSettings, CheckerKind, extension};

/// A checker has at least this much memory, however little the entry has.
const MEMORY: u64 = 1 << 30;

pub struct CheckerProgram {
    kattis: bool,
    sandbox: Arc<Sandbox>,
    /// With no files yet.
    job: Job,
    budget: Budget,
}

impl CheckerProgram {
    pub fn new(challenge: &Challenge, sandbox: Arc<Sandbox>) -> Result<Self> {
        let (words, readable) = resolve(challenge)?;
        let flags = challenge.checker.flags.clone().unwrap_or_default().0;
        let kattis = challenge.checker.kind == Some(CheckerKind::Kattis);
        let files =
            if kattis { ["input", "answer", "feedback/"] } else { ["input", "output", "answer"] };
        let job = Job {
            command: words
                .into_iter()
                .chain(files.map(str::to_owned))
                .chain(flags)
                .map(Into::into)
                .collect(),
            readable,
            stdin: kattis.then(|| "output".to_owned()),
            collect: Some("feedback/judgemessage.txt".to_owned()),
            memory: challenge.limits.memory.max(MEMORY),
            ..Job::default()
        };
        Ok(CheckerProgram {
            kattis,
            sandbox,
            job,
            budget: Budget::new(challenge.limits.rules_time, 16 << 20),
        })
    }

    /// The checker's message if it rejects `output`.
    pub fn objection(&self, input: &[u8], answer: &[u8], output: &[u8]) -> Result<Option<String>> {
        let files = [("input", input), ("answer", answer), ("output", output), ("feedback/", b"")];
        let job = Job {
            files: files.map(|(name, content)| JobFile::new(name, content)).into(),
            ..self.job.clone()
        };
        let sandbox = self.sandbox.apart();
        let outcome = sandbox.run(&job, b"", self.budget)?;
        // An interpreter that crashes has the status of testlib's rejection.
        if (self.kattis, outcome.end) == (false, End::Exited(1)) {
            sandbox.blame_machine(job.memory, false)?;
        }
        let message = |bytes: &[u8]| excerpt(from_bytes(bytes).trim(), 10, 300);
        let (feedback, stderr) =
            (message(outcome.collected.as_deref().unwrap_or_default()), message(&outcome.stderr));
        let problem = match (self.kattis, outcome.end) {
            (true, End::Exited(42)) | (false, End::Exited(0)) => return Ok(None),
            (true, End::Exited(43)) => return Ok(Some(feedback)),
            (false, End::Exited(1 | 2 | 4 | 8)) => return Ok(Some(stderr)),
            (false, End::Exited(7)) => {
                "the checker gave points (status 7), but scored checkers are not supported"
                    .to_owned()
            }
            _ => {
                let ending = Ending::of(&outcome, self.budget, job.memory);
                let how = ending.fault().map_or("it exited with status 0", |fault| &fault.message);
                format!("the checker neither accepted nor rejected: {how}")
            }
        };
        bail!([problem, feedback, stderr].iter().filter(|part| !part.is_empty()).join("\n"))
    }
}

/// The checker's command as it is run, and all that it must be able to read.
pub fn resolve(settings: &ChallengeSettings) -> Result<(Vec<String>, Vec<PathBuf>)> {
    let mut words = settings.checker.command.clone().unwrap_or_default().0;
    let mut readable = vec![settings.folder.canonicalize()?];
    let mut resolve = || {
        find_scripts(&mut words, &settings.folder)?;
        resolve_command(&words, &settings.folder, &mut readable)
    };
    let words = resolve().with_context(|| {
        format!("{}: the checker's `command` cannot be run", settings.label("challenge.toml"))
    })?;
    Ok((words, readable))
}

/// Makes a program in the challenge's folder callable by its bare name. Refuses a command that would
/// not start, since an interpreter's complaint has the same exit status as testlib's rejection.
fn find_scripts(words: &mut [String], folder: &Path) -> Result<()> {
    for word in words.iter() {
        let is_script = ["py", "rb", "js", "sh", "pl"].contains(&extension(word.as_ref()).as_str())
            && !word.starts_with('-');
        ensure!(
            !is_script || folder.join(word).exists() || which::which(word).is_ok(),
            "there is no file `{word}` in the challenge's folder"
        );
    }
    if let Some(name) = words.first_mut().filter(|name| folder.join(name).is_file()) {
        let path = folder.join(&name);
        ensure!(
            path.metadata()?.permissions().mode() & 0o111 != 0,
            "`{name}` is not executable; `chmod +x` it, or name its interpreter first"
        );
        let content = std::fs::read(path)?;
        let first_line = content.split(|&byte| byte == b'\n').next().unwrap_or_default();
        ensure!(
            !(first_line.starts_with(b"#!") && first_line.ends_with(b"\r")),
            "the `#!` line of `{name}` ends in CRLF; name its interpreter first"
        );
        *name = Path::new(".").join(&name).display().to_string();
    }
    Ok(())
}
