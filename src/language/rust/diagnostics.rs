//! Reads rustc's errors, and shows them at the golfer's own lines and columns.

use bstr::ByteSlice;
use itertools::Itertools;
use serde::Deserialize;
use unicode_width::UnicodeWidthStr;

use crate::value::text::{clip, count, visible};

/// Codes for a name that is not found, which no choice of types can mend.
const UNRESOLVED: [&str; 6] = ["E0405", "E0412", "E0423", "E0425", "E0432", "E0433"];

const SHOWN: usize = 3;

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    message: String,
    code: Option<Code>,
    spans: Vec<Location>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct Location {
    file_name: String,
    is_primary: bool,
    line_start: usize,
    column_start: usize,
    label: Option<String>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Location,
}

#[derive(Clone)]
pub struct Error {
    code: Option<String>,
    message: String,
    label: String,
    /// The line of the compiled file, which the caller turns into the entry's line or into none.
    pub line: Option<usize>,
    column: usize,
}

impl Error {
    /// Whether the error would stand whatever types the entry were given.
    pub fn is_final(&self) -> bool {
        self.code.as_ref().is_none_or(|code| UNRESOLVED.contains(&code.as_str()))
            && !self.message.contains("lifetime")
    }
}

/// The errors in rustc's JSON output that point into `file`, and those that point nowhere.
pub fn errors(stderr: &[u8], file: &str) -> Vec<Error> {
    let all = stderr.lines().filter_map(|line| serde_json::from_slice::<Diagnostic>(line).ok());
    let errors =
        all.filter(|found| found.level == "error" && !found.message.starts_with("aborting due to"));
    let error = |found: Diagnostic| {
        let spans = found.spans.iter().sorted_by_key(|span| !span.is_primary);
        let mut within = spans.flat_map(|span| {
            std::iter::successors(Some(span), |s| Some(&s.expansion.as_ref()?.span))
        });
        let span = within.find(|span| span.file_name == file);
        Error {
            code: found.code.map(|code| code.code),
            label: span.and_then(|span| span.label.clone()).unwrap_or_default(),
            line: span.map(|span| span.line_start),
            column: span.map_or(1, |span| span.column_start),
            message: found.message,
        }
    };
    errors.map(error).collect()
}

/// The first few errors, each with its line of `source` and a caret.
pub fn show(errors: &[Error], source: &str) -> String {
    let show = |error: &Error| {
        let code = error.code.as_ref().map_or(String::new(), |code| format!("[{code}]"));
        let head = format!("error{code}: {}", clip(&error.message, 300));
        let Some(number) = error.line else { return head };
        let line =
            source.lines().nth(number.saturating_sub(1)).unwrap_or_default().chars().collect_vec();
        let at = error.column.saturating_sub(1).min(line.len());
        let (start, end) = (at.saturating_sub(50), (at + 40).min(line.len()));
        let before = visible(&format!(
            "{}{}",
            if start > 0 { "…" } else { "" },
            String::from_iter(&line[start..at])
        ));
        let after = visible(&format!(
            "{}{}",
            String::from_iter(&line[at..end]),
            if end < line.len() { "…" } else { "" }
        ));
        let caret = format!("{}^ {}", " ".repeat(before.width()), clip(&error.label, 200));
        format!(
            "entry.rs:{number}:{}: {head}\n  {before}{after}\n  {}",
            error.column,
            caret.trim_end()
        )
    };
    let more = errors.len().checked_sub(SHOWN).filter(|&more| more > 0);
    let more = more.map(|more| format!("… and {}", count(more, "more error")));
    errors.iter().take(SHOWN).map(show).chain(more).join("\n")
}
