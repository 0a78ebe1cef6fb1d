//! What `judge harden` has found.

use itertools::Itertools;

use super::report::input;
use super::{BAD, BOLD, DIM, GOOD, field, paint, styled_field};
use crate::league::Hardening;
use crate::value::text::count;

pub fn hardenings(all: &[Hardening]) -> String {
    all.iter().map(hardening).join("\n")
}

fn hardening(Hardening { id, entries, findings, saved, notes }: &Hardening) -> String {
    let outcome = match findings.len() {
        0 => paint(GOOD, "nothing found"),
        some => paint(BAD, format!("the suite lacks {}", count(some, "case"))),
    };
    let mut out =
        format!("{}: {outcome}, with {}\n", paint(BOLD, id), count(*entries, "passing entry"));
    for finding in findings {
        out += &format!("\n{}", input(&finding.shown));
        out.extend(
            finding.shown.expected.iter().map(|it| field(finding.shown.expected_label(), it)),
        );
        out.extend(
            finding
                .in_words()
                .iter()
                .map(|line| field(if finding.settled { "but" } else { "here" }, line)),
        );
    }
    out.extend(saved.iter().map(|file| field("saved", file)));
    let may_save = saved.is_empty() && findings.iter().any(|it| it.settled);
    let advice = may_save.then(|| "--save adds these cases to the challenge".to_owned());
    out + &notes.iter().chain(&advice).map(|note| styled_field("note", note, |_| DIM)).join("")
}
