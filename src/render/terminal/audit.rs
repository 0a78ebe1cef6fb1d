//! What `judge lint` found.

use itertools::Itertools;

use super::{BAD, BOLD, GOOD, PLAIN, WARNING, paint};
use crate::audit::Audit;
use crate::value::text::count;

pub fn audits(audits: &[Audit]) -> String {
    let audit = |audit: &Audit| {
        let groups = [
            ("ok", GOOD, &audit.checked),
            ("warning", WARNING, &audit.warnings),
            ("error", BAD, &audit.errors),
        ];
        let lines = groups.into_iter().flat_map(|(label, style, findings)| {
            findings.iter().map(move |finding| {
                let text = finding.lines().map(|line| paint(PLAIN, line)).join("\n           ");
                format!("  {}  {text}\n", paint(style, format!("{label:>7}")))
            })
        });
        format!("{}\n{}", paint(BOLD, &audit.id), lines.format(""))
    };
    let errors = count(audits.iter().map(|audit| audit.errors.len()).sum(), "error");
    let warnings = count(audits.iter().map(|audit| audit.warnings.len()).sum(), "warning");
    audits.iter().map(audit).chain([format!("{errors}, {warnings}\n")]).join("\n")
}
