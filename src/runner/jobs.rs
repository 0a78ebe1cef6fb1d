//! From a language's commands to the jobs for one entry.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use anyhow::Result;
use bstr::ByteSlice;
use itertools::Itertools;

use super::setup::Setup;
use crate::language::description::{Command, SEQUENCE, Variation};
use crate::sandbox::{Job, JobFile, stack_limit};

/// The compiled program's name in the scratch folder.
pub const BINARY: &str = "entry.bin";

/// The megabytes that a runtime and its young objects take.
const BESIDE_HEAP: u64 = 56;

#[derive(Clone)]
pub struct Jobs<'a> {
    setup: &'a Setup<'a>,
    /// Those that apply. The first to have a command decides it.
    variations: Vec<&'a Variation>,
    /// The entry's flags, less those that have a variation.
    pub flags: Vec<String>,
    /// Whether there are such flags.
    pub is_varied: bool,
}

impl<'a> Jobs<'a> {
    pub fn new(setup: &'a Setup<'a>) -> Self {
        let when = &setup.language.description().when;
        let (mut variations, mut flags) = (Vec::new(), Vec::new());
        for flag in setup.flags {
            let parts = setup.language.parts_of(flag).unwrap_or_default();
            let (varied, plain): (Vec<_>, Vec<_>) =
                parts.into_iter().partition(|it| when.contains_key(it));
            flags.extend(if varied.is_empty() { vec![flag.clone()] } else { plain });
            variations.extend(varied.iter().map(|flag| &when[flag]));
        }
        let is_varied = !variations.is_empty();
        variations.extend(when.get(setup.leeway.convention.name));
        Jobs { setup, variations, flags, is_varied }
    }

    /// The same with no output held back, as for a sequence, unless that is no different.
    pub fn unbuffered(&self) -> Option<Self> {
        let variation = self.setup.language.description().when.get(SEQUENCE)?;
        let variations = [&self.variations[..], &[variation]].concat();
        (!self.setup.leeway.convention.wants_terms).then(|| Jobs { variations, ..self.clone() })
    }

    pub fn compile(&self) -> Option<&'a Command> {
        let varied = self.variations.iter().find_map(|it| it.compile.as_ref());
        varied.or(self.setup.language.description().compile.as_ref())
    }

    pub fn run(&self) -> Option<&'a Command> {
        let varied = self.variations.iter().find_map(|it| it.run.as_ref());
        varied.or(self.setup.language.description().run.as_ref())
    }

    /// The job for one of the description's commands, with the folder's files that it needs and the
    /// entry's at `source`, unless that is no name of a file. Flags go at `{flags}`; if `is_first`,
    /// they otherwise come just before the source.
    pub fn job(&self, described: &Command, source: &str, is_first: bool) -> Result<Job> {
        let Setup { language, toolchain, code, .. } = *self.setup;
        let (description, template) = (language.description(), toolchain.command(described)?);
        let place =
            |wanted| template.iter().skip(1).position(|word| word == wanted).map(|at| at + 1);
        let at = place("{flags}").or(is_first.then(|| place("{source}").unwrap_or(1)));
        let with_code = |word: &str| OsString::from_vec(word.as_bytes().replace("{code}", code));
        let mut command =
            template.iter().map(|word| with_code(&self.filled(word, source))).collect_vec();
        if let Some(at) = at {
            command.splice(at..at, self.flags.iter().map_into());
        }
        command.retain(|word| word != "{flags}");

        let varied = self.variations.iter().rev().map(|it| &it.environment);
        let environment = [&description.environment].into_iter().chain(varied);
        let environment = environment.flat_map(|it| toolchain.variables(it));
        let environment =
            environment.map(|(name, value)| (name, self.filled(&value, source))).collect_vec();
        let is_needed = |name: &String| {
            let (path, values) = (format!("judge/{name}"), environment.iter().map(|(_, it)| it));
            description.files.contains(name)
                || template.iter().chain(values).any(|it| it.contains(&path))
        };
        let own = language.files().iter().filter(|(name, _)| is_needed(name));
        let mut files =
            own.map(|(name, it)| JobFile::new(&format!("judge/{name}"), &**it)).collect_vec();
        if !language.files().is_empty() {
            files.insert(0, JobFile::new("judge/", ""));
        }
        files.extend(description.beside.iter().map(|(name, text)| JobFile::new(name, &**text)));
        files.extend((source == language.source()).then(|| JobFile::new(source, code)));
        Ok(Job { environment, ..job(self.setup, command, files) })
    }

    fn filled(&self, word: &str, source: &str) -> String {
        let megabytes = self.setup.limits.memory >> 20;
        let heap = (megabytes * 7 / 8).min(megabytes.saturating_sub(BESIDE_HEAP)).max(16);
        // A runtime takes this on trust, and crashes if the stack ends sooner.
        let most_stack = (stack_limit().unwrap_or(u64::MAX) >> 10) / 4 * 3;
        let stack = ((megabytes / 4).clamp(1, 128) << 10).min(most_stack);
        (word.replace("{source}", source))
            .replace("{binary}", &format!("./{BINARY}"))
            .replace("{heap_mb}", &heap.to_string())
            .replace("{young_mb}", &(megabytes / 32).clamp(1, 16).to_string())
            .replace("{stack_kb}", &stack.to_string())
    }
}

/// A job for the entry itself.
pub fn job(setup: &Setup, command: Vec<OsString>, files: Vec<JobFile>) -> Job {
    let Setup { toolchain, limits, language, .. } = *setup;
    let programs = (!limits.exec).then(|| {
        let words = command.iter().filter_map(|word| word.to_str()).enumerate();
        let named = words.filter(|&(at, word)| at == 0 || word == toolchain.program());
        // A shell script may call itself.
        let script = (!toolchain.tools.is_empty()).then(|| language.source());
        let own = named.map(|(_, word)| word).chain([BINARY]).map_into().chain(script);
        own.chain(
            toolchain.tools.iter().chain(language.helpers.get().into_iter().flatten()).cloned(),
        )
        .collect()
    });
    let readable = toolchain.readable.clone();
    Job { command, files, readable, programs, memory: setup.limits.memory, ..Job::default() }
}

pub fn with_arguments<'a>(job: &Job, arguments: impl IntoIterator<Item = &'a str>) -> Job {
    let mut job = job.clone();
    job.command.extend(arguments.into_iter().map(Into::into));
    job
}
