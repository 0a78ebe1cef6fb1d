//! What a language is: its names, its toolchain and its harness. Nothing here runs an entry.

mod inquiry;
mod javascript;
pub mod outline;
mod python;
mod ruby;
pub mod rust;
mod settings;
mod toolchain;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, anyhow, bail};

use outline::Outline;
pub use settings::LanguageSettings;
pub use toolchain::{Toolchain, resolve_command};

use crate::sandbox::Sandbox;
use crate::shape::list::Options;
use crate::shape::{Kind, Shell};
use crate::value::Dialect;
use crate::value::text::suggest;

/// How the entries of a built-in language are made ready to run.
pub enum Engine {
    Interpreter(&'static Interpreter),
    Rust,
}

pub struct Interpreter {
    pub extension: &'static str,
    pub outliner: Outliner,
    /// The source of a function's harness, and the options that go before it.
    pub harness: (&'static str, &'static [&'static str]),
    /// The source of a program's warm parent, and the arguments that start it.
    pub parent: (&'static str, &'static [&'static str]),
    /// Parts of names by which a program could tell a warm run from a fresh process.
    pub prying: &'static [&'static str],
    /// Options for the interpreter, given the memory limit in MiB and the most stack in KiB.
    pub options: fn(u64, u64) -> Vec<String>,
    pub environment: &'static [(&'static str, &'static str)],
    /// What to add to that for output to go out as it is written.
    pub unbuffered: &'static [(&'static str, &'static str)],
    /// The arguments that run a program whose source is on stdin.
    pub from_stdin: &'static [&'static str],
    /// Files that every run needs besides the entry.
    pub files: &'static [(&'static str, &'static str)],
    pub shapes: Options,
    pub shells: Option<Shells>,
}

/// Other surroundings that a language's entries may be written for.
pub struct Shells {
    /// The file that runs a program in one. It takes the shell's name, then the program's file.
    pub runner: &'static str,
    /// Those that a source may need, likeliest first.
    pub likely: fn(&Outline, Kind) -> Vec<Shell>,
}

/// The parser that outlines a language's sources.
pub enum Outliner {
    /// One within the judge.
    Linked(fn(&[u8]) -> Outline),
    /// The language's own: a script, and the options with which the interpreter starts soonest.
    Script(&'static str, &'static [&'static str]),
}

/// Names that tell the judge where to look harder. None of them can make an entry pass or fail.
#[derive(Clone, Copy, Default)]
pub struct Signs {
    /// Those of the command line.
    pub arguments: &'static [&'static str],
    /// Those of the other ways to get input.
    pub input: &'static [&'static str],
    /// Those of things that may differ from one process to the next.
    pub chance: &'static [&'static str],
}

/// What the judge knows of a language without being told.
struct BuiltIn {
    name: &'static str,
    title: &'static str,
    extensions: &'static [&'static str],
    /// The toolchain's program, under each name that it goes by.
    programs: &'static [&'static str],
    /// Arguments that make a version manager's stand-in print where the real program is.
    locate: &'static [&'static str],
    install: &'static str,
    flags: &'static [&'static str],
    /// Whether `true` and `false` act as 1 and 0.
    numeric_bools: bool,
    /// The values that its `if` takes as false, as they are printed. None if it takes only booleans.
    falsy: &'static [&'static str],
    signs: Signs,
    engine: Engine,
}

const BUILT_IN: [&BuiltIn; 4] =
    [&rust::RUST, &javascript::JAVASCRIPT, &ruby::RUBY, &python::PYTHON];

pub fn is_built_in(name: &str) -> bool {
    BUILT_IN.iter().any(|language| language.name == name)
}

type Tables = BTreeMap<String, LanguageSettings>;

pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    built_in: Option<&'static BuiltIn>,
    settings: LanguageSettings,
    /// Where relative paths in the settings start.
    root: PathBuf,
    toolchain: OnceLock<Result<Toolchain, String>>,
    version: OnceLock<Result<String, String>>,
    digest: OnceLock<blake3::Hash>,
}

impl Language {
    fn new(name: &str, built_in: Option<&'static BuiltIn>, tables: &Tables, root: &Path) -> Self {
        let settings = tables.get(name).cloned().unwrap_or_default();
        let extensions = match &settings.extensions {
            Some(listed) => {
                listed.iter().map(|e| e.trim_start_matches('.').to_lowercase()).collect()
            }
            None => {
                built_in.map_or(&[][..], |b| b.extensions).iter().map(|&e| e.to_owned()).collect()
            }
        };
        let (name, root) = (name.to_owned(), root.to_owned());
        Language {
            name,
            extensions,
            built_in,
            settings,
            root,
            toolchain: OnceLock::new(),
            version: OnceLock::new(),
            digest: OnceLock::new(),
        }
    }

    /// Nothing for a language that a table describes.
    pub fn engine(&self) -> Option<&'static Engine> {
        self.built_in.map(|language| &language.engine)
    }

    pub fn signs(&self) -> Signs {
        self.built_in.map(|language| language.signs).unwrap_or_default()
    }

    /// The toolchain, which is looked for once, and only when it is needed.
    pub fn toolchain(&self) -> Result<&Toolchain> {
        let found =
            self.toolchain.get_or_init(|| Toolchain::find(self).map_err(|e| format!("{e:#}")));
        found.as_ref().map_err(|problem| anyhow!("{problem}"))
    }

    /// What the toolchain says of its version. `Err` means that nothing tells when it changes.
    pub fn version(&self, sandbox: &Sandbox) -> Result<Option<&str>> {
        let toolchain = self.toolchain()?;
        match self.version.get_or_init(|| toolchain.version(sandbox).map_err(|e| format!("{e:#}")))
        {
            Ok(text) => Ok(Some(text)),
            Err(problem) if toolchain.needs_version() => bail!(
                "verdicts in {} are not cached, since its version is not known; set `version` under [languages.{}] to a command that prints it: {problem}",
                title(&self.name),
                self.name
            ),
            Err(_) => Ok(None),
        }
    }

    /// Stands for the language's settings and its toolchain, if anything can.
    pub fn digest(&self, sandbox: &Sandbox) -> Option<blake3::Hash> {
        let (toolchain, version) = (self.toolchain().ok()?, self.version(sandbox).ok()?);
        Some(*self.digest.get_or_init(|| {
            let key = toolchain.key(version, self.built_in.is_some());
            key.and(format!("{} {:?}", self.name, self.settings)).hash()
        }))
    }

    /// The liberties that this language's answers may take.
    pub fn dialect(&self) -> Dialect {
        let numeric = self.built_in.map(|language| language.numeric_bools);
        Dialect {
            bool_as_number: numeric == Some(true),
            number_as_bool: numeric != Some(false),
            ..Dialect::default()
        }
    }

    pub fn falsy(&self) -> &'static [&'static str] {
        self.built_in.map_or(&[], |language| language.falsy)
    }

    pub fn allowed_flags(&self) -> Vec<&str> {
        match &self.settings.flags {
            Some(listed) => listed.iter().map(String::as_str).collect(),
            None => self.built_in.map_or(&[][..], |language| language.flags).to_vec(),
        }
    }

    /// Refuses a flag that is not on the allow-list. One-letter flags may be joined, as in `-pl`.
    pub fn check_flags(&self, flags: &[String]) -> Result<()> {
        let allowed = self.allowed_flags();
        let joined = |flag: &str| {
            let letters = flag.strip_prefix('-').filter(|letters| !letters.is_empty());
            let known =
                |c: char| c.is_ascii_alphabetic() && allowed.contains(&format!("-{c}").as_str());
            letters.is_some_and(|letters| letters.chars().all(known))
        };
        for flag in flags {
            if !allowed.contains(&flag.as_str()) && !joined(flag) {
                let choice = if allowed.is_empty() { "none".to_owned() } else { allowed.join(" ") };
                bail!("`{flag}` is not an allowed flag for {}; allowed: {choice}", self.name);
            }
        }
        // Repeats would give room for a message that costs no bytes.
        let letters = flags.iter().flat_map(|flag| match joined(flag) {
            true => flag.chars().skip(1).map(|c| format!("-{c}")).collect(),
            false => vec![flag.clone()],
        });
        match itertools::Itertools::duplicates(letters).next() {
            Some(flag) => bail!("the flag `{flag}` is given twice"),
            None => Ok(()),
        }
    }
}

/// A language's name as people write it.
pub fn title(name: &str) -> &str {
    BUILT_IN.iter().find(|language| language.name == name).map_or(name, |language| language.title)
}

/// The built-in languages, then the workspace's own.
pub struct Languages(Vec<Language>);

impl Languages {
    /// Relative paths in `tables` start at `root`.
    pub fn new(tables: &Tables, root: &Path) -> Self {
        let built_in =
            BUILT_IN.map(|language| Language::new(language.name, Some(language), tables, root));
        let own = tables.keys().filter(|name| !is_built_in(name));
        Languages(
            built_in
                .into_iter()
                .chain(own.map(|name| Language::new(name, None, tables, root)))
                .collect(),
        )
    }

    pub fn all(&self) -> &[Language] {
        &self.0
    }

    /// The language with this name, or this extension.
    pub fn named(&self, name: &str) -> Result<&Language> {
        let wanted = name.trim().to_lowercase();
        let found = self
            .0
            .iter()
            .find(|language| language.name == wanted)
            .or_else(|| self.with_extension(&wanted));
        let known = self.0.iter().map(|language| &language.name);
        found.ok_or_else(|| anyhow!("unknown language `{name}`; {}", suggest(name, known)))
    }

    pub fn of(&self, path: &Path) -> Option<&Language> {
        self.with_extension(&path.extension()?.to_string_lossy().to_lowercase())
    }

    /// A workspace's own language takes an extension over from a built-in one.
    fn with_extension(&self, extension: &str) -> Option<&Language> {
        self.0.iter().rfind(|language| language.extensions.iter().any(|known| known == extension))
    }
}
