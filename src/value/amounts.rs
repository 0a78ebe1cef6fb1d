//! Times and sizes, as settings give them.

use std::time::Duration;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Time(pub Duration);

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

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Size(pub u64);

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
