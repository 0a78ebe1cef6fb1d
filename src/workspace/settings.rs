//! `judge.toml`: the seed, the limits, the languages and the server.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use super::toml_file::TomlFile;
use super::{Moment, Schedule};
use crate::language::{Declared, Folders, LanguageSettings};
use crate::value::amounts::{Size, Time};

pub struct Settings {
    /// A number in the file, but any text will do for a secret one.
    pub seed: String,
    pub generated: usize,
    /// The most bytes that the cache may hold.
    pub cache: u64,
    pub limits: Limits,
    /// For every challenge that has no times of its own.
    pub schedule: Schedule,
    pub languages: Declared,
    pub server: ServerSettings,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [server] table")]
pub struct ServerSettings {
    pub title: Option<String>,
    #[serde(default)]
    pub signup: Signup,
}

/// Who may make an account.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Signup {
    #[default]
    Invite,
    Open,
    Closed,
}

impl TryFrom<String> for Signup {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match &*text.trim().to_lowercase() {
            "invite" => Ok(Signup::Invite),
            "open" => Ok(Signup::Open),
            "closed" => Ok(Signup::Closed),
            _ => {
                Err(format!(r#"`{text}` is no way to sign up; write "invite", "open" or "closed""#))
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    pub compile_time: Duration,
    pub rules_time: Duration,
    pub memory: u64,
    pub output: u64,
    pub source: u64,
    /// Whether an entry may run other programs than its own.
    pub exec: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let limits = Limits {
            time: Duration::from_secs(5),
            compile_time: Duration::from_secs(30),
            rules_time: Duration::from_secs(5),
            memory: 512 << 20,
            output: 1 << 20,
            source: 64 << 10,
            exec: false,
        };
        Settings {
            seed: "1".to_owned(),
            generated: 100,
            cache: 512 << 20,
            limits,
            schedule: Schedule::default(),
            languages: Declared::default(),
            server: ServerSettings::default(),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SettingsFile {
    seed: Option<Seed>,
    generated: Option<CaseCount>,
    cache: Option<Size>,
    exec: Option<bool>,
    opens: Option<Spanned<Moment>>,
    closes: Option<Spanned<Moment>>,
    #[serde(default)]
    limits: LimitsTable,
    #[serde(default)]
    languages: BTreeMap<Spanned<String>, LanguageSettings>,
    #[serde(default)]
    server: ServerSettings,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [limits] table")]
pub struct LimitsTable {
    time: Option<Time>,
    compile_time: Option<Time>,
    rules_time: Option<Time>,
    memory: Option<Size>,
    output: Option<Size>,
    source: Option<Size>,
}

impl LimitsTable {
    pub fn over(self, base: Limits, exec: Option<bool>) -> Limits {
        Limits {
            time: self.time.map_or(base.time, |time| time.0),
            compile_time: self.compile_time.map_or(base.compile_time, |time| time.0),
            rules_time: self.rules_time.map_or(base.rules_time, |time| time.0),
            memory: self.memory.map_or(base.memory, |size| size.0),
            output: self.output.map_or(base.output, |size| size.0),
            source: self.source.map_or(base.source, |size| size.0),
            exec: exec.unwrap_or(base.exec),
        }
    }
}

impl Settings {
    /// `folders` are the workspace's own languages.
    pub fn load(path: &Path, label: &str, folders: Folders) -> Result<Self> {
        let file = TomlFile::read(path, label)?;
        let parsed: SettingsFile = file.parse()?;
        let mut tables = BTreeMap::new();
        for (key, language) in parsed.languages {
            let name = key.get_ref().to_lowercase();
            language.check(&name, &folders).map_err(|problem| {
                file.mistake(key.span(), format!("[languages.{name}] {problem}"))
            })?;
            tables.insert(name, language);
        }
        let default = Settings::default();
        Ok(Settings {
            seed: parsed.seed.map_or(default.seed, |seed| seed.0),
            generated: parsed.generated.map_or(default.generated, |count| count.0),
            cache: parsed.cache.map_or(default.cache, |size| size.0),
            limits: parsed.limits.over(default.limits, parsed.exec),
            schedule: default.schedule.with(&file, parsed.opens, parsed.closes)?,
            languages: Declared { tables, folders },
            server: parsed.server,
        })
    }
}

#[derive(Deserialize)]
#[serde(try_from = "toml::Value")]
struct Seed(String);

impl TryFrom<toml::Value> for Seed {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value {
            toml::Value::Integer(number) => Ok(Seed(number.to_string())),
            toml::Value::String(text) => Ok(Seed(text)),
            _ => Err(format!("{value} is not a seed; write a whole number, such as 1")),
        }
    }
}

/// The most cases that a challenge may generate, or one `[[case]]` table may stand for.
pub const MAX_CASES: usize = 100_000;

#[derive(Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct CaseCount(pub usize);

impl TryFrom<toml::Value> for CaseCount {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let count = value.as_integer().and_then(|count| count.try_into().ok());
        count.filter(|&count| count <= MAX_CASES).map(CaseCount).ok_or_else(|| {
            format!(
                "{value} is not a number of cases; write one from 0 to {MAX_CASES}, such as 100"
            )
        })
    }
}
