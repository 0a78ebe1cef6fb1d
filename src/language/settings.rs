//! A `[languages.NAME]` table of `judge.toml`.

use serde::Deserialize;

use super::is_built_in;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `extensions` and `run`")]
pub struct LanguageSettings {
    pub extensions: Option<Vec<String>>,
    pub compile: Option<Vec<String>>,
    pub run: Option<Vec<String>>,
    /// A command whose output changes whenever the toolchain does.
    pub version: Option<Vec<String>>,
    /// The flags that an entry may ask for.
    pub flags: Option<Vec<String>>,
    /// Files and folders that the toolchain needs, where the judge does not find them itself.
    #[serde(default)]
    pub read: Vec<String>,
}

impl LanguageSettings {
    pub fn check(&self, name: &str) -> Result<(), String> {
        let commands = || self.compile.iter().chain(&self.run);
        if commands().any(Vec::is_empty) {
            return Err("has an empty command; write one like [\"perl\", \"{source}\"]".to_owned());
        }
        if self.version.as_ref().is_some_and(Vec::is_empty) {
            return Err("has an empty `version`; write one like [\"perl\", \"-v\"]".to_owned());
        }
        let known = ["{source}", "{binary}", "{flags}"];
        for word in commands().flatten() {
            let bare = word.strip_prefix('{').and_then(|word| word.strip_suffix('}'));
            if bare.is_some_and(|bare| bare.chars().all(char::is_alphabetic))
                && !known.contains(&&**word)
            {
                let advice = crate::value::text::suggest(word, known);
                return Err(format!("has the unknown placeholder `{word}`; {advice}"));
            }
        }
        if is_built_in(name) {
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
