//! Challenges: the list of them, and one in full.

use itertools::Itertools;

use super::report::input;
use super::{BOLD, DIM, PLAIN, Table, field, missing, paint};
use crate::league::Overview;
use crate::render::contest_in_words;
use crate::value::text::{count, visible};

/// How many examples are printed.
const EXAMPLES: usize = 8;

pub fn challenges(all: &[Overview], broken: &[String]) -> String {
    let mut table = Table::new(&["challenge", "title", ">cases", "signature"]);
    for one in all {
        let cases = (one.fixed + one.generated).to_string();
        table.row([
            (one.id.clone(), BOLD),
            (one.title.clone(), PLAIN),
            (cases, PLAIN),
            (signature(one), DIM),
        ]);
    }
    (!all.is_empty())
        .then(|| table.render())
        .into_iter()
        .chain(missing(all.len(), broken))
        .join("\n")
}

fn signature(challenge: &Overview) -> String {
    challenge.signature.clone().unwrap_or_else(|| "text in, text out".to_owned())
}

pub fn challenge(challenge: &Overview) -> String {
    let mut parts = vec![format!(
        "{} {}\n",
        paint(BOLD, &challenge.title),
        paint(DIM, format!("({})", challenge.id))
    )];
    parts.extend(
        Some(challenge.prose())
            .filter(|text| !text.is_empty())
            .map(|text| visible(&text.replace('\t', "    ")) + "\n"),
    );

    let numbered = |names: &[String]| {
        names.iter().zip(1..).map(|(name, number)| format!("{number}. {name}")).join("\n")
    };
    let mut facts = field("signature", &signature(challenge));
    facts.extend(challenge.leeway_in_words().iter().map(|sentence| field("entries", sentence)));
    facts.extend(challenge.contest.map(|contest| field("contest", &contest_in_words(contest))));
    if !challenge.requires.is_empty() {
        facts += &field("requires", &numbered(&challenge.requires));
    }
    facts += &field("rules", &numbered(&challenge.rules));
    facts +=
        &field("cases", &format!("{} fixed, {} generated", challenge.fixed, challenge.generated));
    parts.push(facts + &field("limits", &challenge.limits_in_words()));

    for example in challenge.some_examples(EXAMPLES) {
        let label = example.shown.expected_label();
        let answer = example.shown.expected.iter().map(|answer| field(label, answer)).join("");
        parts.push(field("example", &example.name) + &input(&example.shown) + &answer);
    }
    if let Some(more) = challenge.examples.len().checked_sub(EXAMPLES).filter(|&more| more > 0) {
        parts.push(format!(
            "{}\n",
            paint(DIM, format!("--format json lists {}.", count(more, "more example")))
        ));
    }
    parts.join("\n")
}
