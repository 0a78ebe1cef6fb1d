//! Writes reports and boards in each output format. Decides nothing.
//!
//! Whatever came from a user's file or an entry's output stays text in every format.

pub mod csv;
pub mod html;
pub mod json;
pub mod markdown;
pub mod shell;
pub mod terminal;

use crate::judging::Report;
use crate::language::title;
use crate::value::text::{clip, lines};

/// The language with its flags, as golfers write it: `Ruby -n`.
pub fn language_label(report: &Report) -> String {
    [title(&report.language)]
        .into_iter()
        .chain(report.flags.iter().map(String::as_str))
        .collect::<Vec<_>>()
        .join(" ")
}

/// The verdict as people read it, who should not take their own mistake for the judge's.
fn verdict_label(report: &Report) -> String {
    if report.refused { "refused".to_owned() } else { report.verdict.to_string() }
}

/// What a board says of the challenges that it leaves out, if there are any.
fn left_out(broken: &[String]) -> Option<String> {
    (!broken.is_empty())
        .then(|| format!("Left out as broken or unfinished: {}.", broken.join(", ")))
}

/// Why an entry was rejected, in one line.
fn reason(report: &Report) -> String {
    let Some(failure) = &report.failure else { return String::new() };
    let case =
        failure.case.as_ref().map_or(String::new(), |case| format!("case `{}`: ", clip(case, 60)));
    let rule = failure.rule.as_ref().filter(|rule| !failure.message.contains(*rule));
    let rule = rule.map_or(String::new(), |rule| format!("breaks \"{rule}\": "));
    format!("{case}{rule}{}", clip(lines(&failure.message).next().unwrap_or_default(), 200))
}
