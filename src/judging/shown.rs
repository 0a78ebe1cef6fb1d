//! An example or a failure as people see it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::checker::Checker;
use crate::runner::{Ending, Response};
use crate::value::Value;
use crate::value::text::{clip, count, excerpt, from_bytes, lines};

/// The most characters that are kept of a text that has been cut.
const MAX_UNCUT: usize = 20_000;

/// The parts of a failure as text, cut to a length that a person can take in.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shown {
    /// Each argument's name and value.
    pub input: Vec<(String, String)>,
    /// The arguments as `-i` takes them, unless they are too long to type.
    pub typed: Option<Vec<String>>,
    pub answer: Option<String>,
    pub expected: Option<String>,
    /// Whether answers other than the expected one may be right too.
    pub others_possible: bool,
    pub picture: Option<String>,
    pub diff: Option<String>,
    /// What was printed, where that is not shown as the answer.
    pub stdout: Option<String>,
    pub stderr: Option<String>,
    /// The other shapes that the entry may be meant for, each with the answer that it gives there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_shapes: Vec<(String, String)>,
    /// The whole of each text that has been cut, by its field. An argument's is `input.NAME`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub uncut: BTreeMap<String, String>,
}

impl Shown {
    /// What to call the expected answer.
    pub fn expected_label(&self) -> &'static str {
        if self.others_possible { "reference" } else { "expected" }
    }

    pub fn of_case(
        checker: &Checker,
        input: &[Value],
        expected: Option<&Value>,
        picture: Option<String>,
    ) -> Self {
        let signature = &checker.challenge.signature;
        let mut shown = Shown { others_possible: !checker.compares(), ..Shown::default() };
        for (name, value) in signature.names().zip(input) {
            if checker.challenge.leeway.takes_functions
                || name != "args"
                || !value.items().is_empty()
            {
                let text = shown.value(&format!("input.{name}"), value);
                shown.input.push((name.to_owned(), text));
            }
        }
        shown.expected = expected.map(|value| shown.value("expected", value));
        shown.picture = picture.map(|whole| shown.cut("picture", excerpt(&whole, 70, 160), &whole));
        shown
    }

    pub(super) fn add_answer(&mut self, answer: &Value) {
        self.answer = Some(self.value("answer", answer));
    }

    /// Adds the `answer` in another `shape`, unless it is shown already.
    pub(super) fn add_other_answer(&mut self, shape: String, answer: &Value) {
        let (whole, (height, width)) = answer.in_full();
        let short = excerpt(&whole, height, width);
        if self
            .answer
            .iter()
            .chain(self.other_shapes.iter().map(|(_, it)| it))
            .all(|it| *it != short)
        {
            self.other_shapes.push((shape, short));
        }
    }

    /// Shows what was `printed` before a time-out, unless as much is shown already.
    pub(super) fn add_printed(&mut self, printed: &[u8]) {
        let text = from_bytes(printed);
        let known = self.uncut.get("stdout").or(self.stdout.as_ref()).or(self.answer.as_ref());
        if text.trim().len() > known.map_or(0, String::len) {
            self.stdout = Some(self.cut("stdout", excerpt(&text, 12, 160), &text));
        }
    }

    pub(super) fn add_streams(&mut self, response: &Response) {
        let text = |bytes: &[u8]| Some(from_bytes(bytes)).filter(|text| !text.trim().is_empty());
        let is_answer = self.answer.is_some() && !matches!(response.ending, Ending::Returned(_));
        let stdout = text(&response.stdout).filter(|_| !is_answer);
        self.stdout = stdout.map(|text| self.cut("stdout", excerpt(&text, 12, 160), &text));
        // Some runtimes name the error first and some last.
        self.stderr = text(&response.stderr).map(|text| {
            let text = text.trim_matches('\n');
            let all: Vec<&str> = lines(text).collect();
            let kept = if all.len() > 12 {
                [&all[..7], &["…"], &all[all.len() - 4..]].concat()
            } else {
                all
            };
            self.cut("stderr", excerpt(&kept.join("\n"), 12, 160), text)
        });
    }

    fn value(&mut self, field: &str, value: &Value) -> String {
        let (whole, (height, width)) = value.in_full();
        self.cut(field, excerpt(&whole, height, width), &whole)
    }

    /// Gives `short`, and keeps the `whole` if that has more.
    fn cut(&mut self, field: &str, short: String, whole: &str) -> String {
        let whole = whole.strip_suffix('\n').unwrap_or(whole);
        if short != whole {
            let more = whole.chars().count().saturating_sub(MAX_UNCUT);
            let rest = if more > 0 {
                format!("\n({} not kept)", count(more, "more character"))
            } else {
                String::new()
            };
            self.uncut.insert(field.to_owned(), clip(whole, MAX_UNCUT) + &rest);
        }
        short
    }
}
