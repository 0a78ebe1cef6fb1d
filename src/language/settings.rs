//! A `[languages.NAME]` table of `judge.toml`.

use serde::Deserialize;

use super::description::{Command, PLACEHOLDERS, check_placeholders};
use super::folder::{BUILT_IN, is_expected};
use super::{CodePage, Description, Folder, Folders};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `extensions` and `run`")]
pub struct LanguageSettings {
    pub extensions: Option<Vec<String>>,
    pub compile: Option<Command>,
    pub run: Option<Command>,
    /// A command whose output changes whenever the toolchain does.
    pub version: Option<Command>,
    /// The flags that an entry may ask for.
    pub flags: Option<Vec<String>>,
    /// Files and folders that the toolchain needs, where the judge does not find them itself.
    #[serde(default)]
    pub read: Vec<String>,
    /// The programs that an entry may start even with `exec = false`.
    pub tools: Option<Vec<String>>,
    pub code_page: Option<CodePage>,
}

impl LanguageSettings {
    /// Whether the table is all that there is of its language. Otherwise it amends a folder, as
    /// it always does for a language that would be expected without it.
    pub(super) fn stands_alone(&self, name: &str, folders: &Folders) -> bool {
        let is_amendable = is_expected(name) || folders.contains_key(name);
        !is_amendable && (self.run.is_some() || !BUILT_IN.contains_key(name))
    }

    /// The folder that a table which stands alone amounts to.
    pub(super) fn as_folder(&self, name: &str) -> Folder {
        let description = Description {
            tools: BUILT_IN.get(name).map(|it| it.description.tools.clone()).unwrap_or_default(),
            extensions: self.extensions.clone().unwrap_or_default(),
            compile: self.compile.clone(),
            run: self.run.clone(),
            ..Description::default()
        };
        Folder { description, ..Folder::default() }
    }

    /// `folders` are the workspace's own.
    pub fn check(&self, name: &str, folders: &Folders) -> Result<(), String> {
        let commands = || self.compile.iter().chain(&self.run);
        if commands().any(Vec::is_empty) {
            return Err("has an empty command; write one like [\"perl\", \"{source}\"]".to_owned());
        }
        if self.version.as_ref().is_some_and(Vec::is_empty) {
            return Err("has an empty `version`; write one like [\"perl\", \"-v\"]".to_owned());
        }
        check_placeholders(commands().flatten(), &PLACEHOLDERS[..3])?;
        if !self.stands_alone(name, folders) {
            Ok(())
        } else if self.run.is_none() {
            Err("needs a command to run entries, such as run = [\"perl\", \"{source}\"]".to_owned())
        } else if !commands().flatten().any(|word| word.contains("{source}")) {
            Err("never uses the entry; put \"{source}\" in `run` or `compile`".to_owned())
        } else {
            Ok(())
        }
    }
}
