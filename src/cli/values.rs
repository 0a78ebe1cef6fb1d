//! Values on the command line: typed out, or `@FILE`.

use anyhow::Result;

use crate::league::Given;
use crate::workspace::read_bytes;

/// What an argument stands for. `@@` starts a value that itself starts with `@`.
pub fn given(argument: &str) -> Result<Given> {
    Ok(match argument.strip_prefix('@') {
        Some(path) if !path.is_empty() && !path.starts_with('@') => {
            Given::Saved(read_bytes(path.as_ref(), path)?)
        }
        Some(text) if !text.is_empty() => Given::Typed(text.into()),
        _ => Given::Typed(argument.into()),
    })
}

pub fn all_given(arguments: &[String]) -> Result<Vec<Given>> {
    arguments.iter().map(|argument| given(argument)).collect()
}
