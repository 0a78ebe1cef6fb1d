//! JSON, with nothing in it that could drive a terminal.

use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;

use crate::value::text::is_invisible;

pub fn render(value: &impl Serialize) -> Result<String> {
    let plain = serde_json::to_string_pretty(value)?;
    let mut json = String::with_capacity(plain.len() + 1);
    // These can only be within strings, where an escape means the same.
    for c in plain.chars() {
        match is_invisible(c) {
            true => c
                .encode_utf16(&mut [0; 2])
                .iter()
                .try_for_each(|unit| write!(json, "\\u{unit:04x}"))?,
            false => json.push(c),
        }
    }
    json.push('\n');
    Ok(json)
}
