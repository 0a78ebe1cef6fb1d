//! `judge.toml`: the seed, the limits, the languages and the server.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use super::toml_file::TomlFile;
use super::{Moment, Schedule};
use crate::language::LanguageSettings;

pub struct Settings {
    /// A number in the file, but any text will do for a secret one.
    pub seed: String,
    pub generated: usize,
    /// The most bytes that the cache may hold.
    pub cache: u64,
    pub limits: Limits,
    /// For every challenge that has no times of its own.
    pub schedule: Schedule,
    pub languages: BTreeMap<String, LanguageSettings>,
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
        };
        Settings {
            seed: "1".to_owned(),
            generated: 100,
            cache: 512 << 20,
            limits,
            schedule: Schedule::default(),
            languages: BTreeMap::new(),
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
    pub fn over(self, base: Limits) -> Limits {
        Limits {
            time: self.time.map_or(base.time, |time| time.0),
            compile_time: self.compile_time.map_or(base.compile_time, |time| time.0),
            rules_time: self.rules_time.map_or(base.rules_time, |time| time.0),
            memory: self.memory.map_or(base.memory, |size| size.0),
            output: self.output.map_or(base.output, |size| size.0),
            source: self.source.map_or(base.source, |size| size.0),
        }
    }
}

impl Settings {
    pub fn load(path: &Path, label: &str) -> Result<Self> {
        let file = TomlFile::read(path, label)?;
        let parsed: SettingsFile = file.parse()?;
        let mut languages = BTreeMap::new();
        for (key, language) in parsed.languages {
            let name = key.get_ref().to_lowercase();
            language.check(&name).map_err(|problem| {
                file.mistake(key.span(), format!("[languages.{name}] {problem}"))
            })?;
            languages.insert(name, language);
        }
        let default = Settings::default();
        Ok(Settings {
            seed: parsed.seed.map_or(default.seed, |seed| seed.0),
            generated: parsed.generated.map_or(default.generated, |count| count.0),
            cache: parsed.cache.map_or(default.cache, |size| size.0),
            limits: parsed.limits.over(default.limits),
            schedule: default.schedule.with(&file, parsed.opens, parsed.closes)?,
            languages,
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

#[derive(Deserialize)]
#[serde(try_from = "toml::Value")]
struct Time(Duration);

impl TryFrom<toml::Value> for Time {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        parse_time(value.as_str().unwrap_or_default())
            .map(Time)
            .map_err(|advice| format!("{value} is not a time; {advice}"))
    }
}

/// Reads a time such as `5s`, or says what would be right.
pub fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let sensible = Duration::from_millis(1)..=Duration::from_secs(24 * 60 * 60);
    let time =
        humantime::parse_duration(&text.to_lowercase()).ok().filter(|t| sensible.contains(t));
    time.ok_or("write one with its unit, from \"1ms\" to \"24h\", such as \"5s\"")
}

#[derive(Deserialize)]
#[serde(try_from = "toml::Value")]
struct Size(u64);

impl TryFrom<toml::Value> for Size {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        // A bare number could mean bytes or megabytes.
        let text = value.as_str().map(str::trim).filter(|text| text.ends_with(char::is_alphabetic));
        let size = text.and_then(|text| text.parse::<bytesize::ByteSize>().ok()).map(|size| size.0);
        size.filter(|size| (1..=1 << 40).contains(size)).map(Size).ok_or_else(|| {
            format!(
                "{value} is not a size; write one with its unit, such as \"512MiB\" or \"100B\""
            )
        })
    }
}
