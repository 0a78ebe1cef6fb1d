//! What a language is: its names, its toolchain and its harness. Nothing here runs an entry.

mod code_page;
pub mod conformance;
pub mod description;
pub mod doctor;
mod flags;
mod folder;
pub mod footer;
mod grammar;
mod inquiry;
pub mod javascript;
pub mod outline;
mod posted;
mod programs;
mod roster;
pub mod rust;
mod settings;
mod starter;
mod toolchain;
pub mod typed;
mod usage;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

pub use code_page::CodePage;
pub use description::Description;
pub use folder::{DESCRIPTION_FILE, Files, Folder, Folders, SAMPLES_FILE, built_in};
pub use grammar::Grammar;
pub use programs::resolve_command;
pub use roster::{Declared, Languages, title};
pub use settings::LanguageSettings;
pub use toolchain::Toolchain;
pub use usage::Usage;

use crate::cache::Cache;
use crate::sandbox::{JobFile, Sandbox};
use crate::shape::style::{self, Styles};
use crate::shape::{Calling, FurtherArguments, rust_types};
use crate::value::Signature;
use typed::{TYPINGS_FILE, Typings};

pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    /// Whether its toolchain should be there: its description says so, or the workspace names it.
    pub is_expected: bool,
    /// What its compiler's `prepare` command has made, once an entry has needed that.
    pub prepared: Mutex<Option<JobFile>>,
    /// The programs that its own command starts, once they have been looked for.
    pub helpers: OnceLock<Vec<String>>,
    pub looking_for_helpers: Mutex<()>,
    folder: Arc<Folder>,
    settings: LanguageSettings,
    /// Where relative paths start.
    root: PathBuf,
    toolchain: OnceLock<Result<Toolchain, String>>,
    version: OnceLock<Result<String, String>>,
    digest: OnceLock<blake3::Hash>,
    typings: OnceLock<Option<Typings>>,
}

impl Language {
    fn new(
        name: &str,
        folder: Arc<Folder>,
        settings: LanguageSettings,
        is_expected: bool,
        root: &Path,
    ) -> Self {
        let listed = settings.extensions.as_ref().unwrap_or(&folder.description.extensions);
        Language {
            name: name.to_owned(),
            extensions: listed.iter().map(|it| it.trim_start_matches('.').to_lowercase()).collect(),
            is_expected,
            prepared: Mutex::default(),
            helpers: OnceLock::new(),
            looking_for_helpers: Mutex::default(),
            folder,
            settings,
            root: root.to_owned(),
            toolchain: OnceLock::new(),
            version: OnceLock::new(),
            digest: OnceLock::new(),
            typings: OnceLock::new(),
        }
    }

    pub fn description(&self) -> &Description {
        &self.folder.description
    }

    pub fn files(&self) -> &Files {
        &self.folder.files
    }

    /// A program that subtracts, if one was written for this very description.
    pub fn sample(&self) -> Option<String> {
        let text = self.files().get(SAMPLES_FILE).filter(|_| !self.folder.borrows_samples)?;
        let samples: toml::Table = toml::from_slice(text).ok()?;
        samples.get("program")?.as_str().map(str::to_owned)
    }

    /// The name of an entry's file in the scratch folder.
    pub fn source(&self) -> String {
        self.folder.source(&self.name)
    }

    /// Whether a table of `judge.toml` is all that there is of it.
    fn is_table(&self) -> bool {
        self.files().is_empty()
    }

    /// Whether its command may start other programs: the workspace gives it, or it is a script.
    pub fn may_be_wrapped(&self) -> bool {
        let is_built_in = folder::BUILT_IN.values().any(|it| Arc::ptr_eq(it, &self.folder));
        !is_built_in
            || self.settings.run.is_some()
            || self.toolchain().is_ok_and(Toolchain::is_script)
    }

    /// The toolchain, which is looked for once, and only when it is needed.
    pub fn toolchain(&self) -> Result<&Toolchain> {
        let found =
            self.toolchain.get_or_init(|| Toolchain::find(self).map_err(|e| format!("{e:#}")));
        found.as_ref().map_err(|problem| anyhow!("{problem}"))
    }

    /// What the toolchain says of its version. `Err` means that nothing tells when it changes.
    pub fn version(&self, sandbox: &Sandbox, cache: &Cache) -> Result<Option<&str>> {
        let toolchain = self.toolchain()?;
        match self.version.get_or_init(|| {
            toolchain
                .version(sandbox, cache, self.description().locate.is_some())
                .map_err(|e| format!("{e:#}"))
        }) {
            Ok(text) => Ok(Some(text)),
            Err(problem) if toolchain.needs_version() => bail!(
                "verdicts in {} are not cached, since its version is not known; set `version` under [languages.{}] to a command that prints it: {problem}",
                title(&self.name),
                self.name
            ),
            Err(_) => Ok(None),
        }
    }

    /// Stands for the language's description and its toolchain, if anything can.
    pub fn digest(&self, sandbox: &Sandbox, cache: &Cache) -> Option<blake3::Hash> {
        let (toolchain, version) = (self.toolchain().ok()?, self.version(sandbox, cache).ok()?);
        Some(*self.digest.get_or_init(|| {
            let key = toolchain.key(version, !self.description().programs.is_empty());
            key.and(format!("{:?}", (&self.name, &self.settings, &self.folder))).hash()
        }))
    }

    pub fn tools(&self) -> &[String] {
        self.settings.tools.as_ref().unwrap_or(&self.description().tools)
    }

    /// What may be why `code` gives no answer to a challenge, which may be one that `takes_functions`.
    pub fn hints(&self, code: &[u8], takes_functions: bool) -> Vec<String> {
        let Description { hints, function, engine, .. } = self.description();
        let apt = hints.iter().filter(|it| it.matches.is_match(code));
        let lacks = takes_functions && function.is_none() && engine.is_none() && !self.is_table();
        let lack =
            lacks.then(|| format!("{} takes only full programs, not functions", title(&self.name)));
        lack.into_iter().chain(apt.map(|hint| hint.say.clone())).collect()
    }

    pub fn code_page(&self) -> Option<&CodePage> {
        self.settings.code_page.as_ref().or(self.description().code_page.as_ref())
    }

    /// Refuses a pinned calling with styles, types or further arguments that it does not have.
    pub fn check_calling(&self, calling: &Calling, signature: &Signature) -> Result<(), String> {
        let own = calling.function();
        if self.description().engine.is_some() {
            own.types.iter().chain(&own.returns).try_for_each(|ty| rust_types::check(ty))?;
        } else if self.typings().is_none() && own.extras != FurtherArguments::default() {
            return Err("it has a further argument, which this language is not given".to_owned());
        }
        style::check(calling, self.styles(), signature)
    }

    /// How its functions are called, if that takes types.
    pub fn typings(&self) -> Option<&Typings> {
        // A folder that was copied from Rust's may have no such file.
        let usual =
            || self.description().engine.and(folder::BUILT_IN["rust"].files.get(TYPINGS_FILE));
        let read = || Typings::read(self.files().get(TYPINGS_FILE).or_else(usual)?).ok();
        self.typings.get_or_init(read).as_ref()
    }

    /// What a function's first call may take for the runtime's own sake.
    pub fn warm_up(&self) -> Duration {
        let time = self.description().function.as_ref().and_then(|it| it.warm_up);
        time.map_or(Duration::ZERO, |it| it.0)
    }

    pub fn styles(&self) -> &[Styles] {
        self.description().function.as_ref().map_or(&[], |function| &function.styles)
    }
}
