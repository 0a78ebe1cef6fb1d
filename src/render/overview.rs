//! A challenge as golfers are shown it, in any format.

use anyhow::Result;
use bytesize::ByteSize;
use humantime::format_duration;
use serde::Serialize;
use serde_json::{Map, Value as Json};

use crate::checker::Checker;
use crate::judging::Shown;
use crate::value::Value;
use crate::value::text::excerpt;
use crate::workspace::Case;

#[derive(Serialize)]
pub struct Overview {
    pub id: String,
    pub title: String,
    /// Nothing for a text challenge.
    pub signature: Option<String>,
    pub statement: String,
    pub requires: Vec<String>,
    pub rules: Vec<String>,
    pub fixed: usize,
    pub generated: usize,
    pub limits: LimitsShown,
    pub examples: Vec<Example>,
}

#[derive(Serialize)]
pub struct LimitsShown {
    time: String,
    memory: String,
    output: String,
    source: String,
}

#[derive(Serialize)]
pub struct Example {
    pub name: String,
    input: Map<String, Json>,
    answer: Option<Json>,
    #[serde(skip)]
    pub shown: Shown,
}

impl Overview {
    pub fn new(checker: &Checker, with_examples: bool) -> Result<Self> {
        let challenge = &checker.challenge;
        let example = |case: &Case| {
            let answer = checker.right_answer(case)?;
            let picture = checker
                .draw(&case.input, answer.as_ref())?
                .map(|picture| excerpt(&picture, 70, 160));
            Ok(Example {
                name: case.name.clone(),
                input: challenge.signature.to_json(&case.input),
                answer: answer.as_ref().map(Value::to_json),
                shown: Shown {
                    expected: answer.as_ref().map(Value::shown),
                    picture,
                    ..Shown::of_input(checker, &case.input)
                },
            })
        };
        let (limits, size) = (challenge.limits, |bytes| ByteSize(bytes).to_string());
        Ok(Overview {
            id: challenge.id.clone(),
            title: challenge.title.clone(),
            signature: Some(&challenge.signature)
                .filter(|signature| !signature.is_text())
                .map(ToString::to_string),
            statement: challenge.statement.clone(),
            requires: checker.requirements().to_vec(),
            rules: checker.rules(),
            fixed: challenge.cases.len(),
            generated: if checker.can_generate() { challenge.generated } else { 0 },
            limits: LimitsShown {
                time: format_duration(limits.time).to_string(),
                memory: size(limits.memory),
                output: size(limits.output),
                source: size(limits.source),
            },
            examples: challenge
                .examples()
                .filter(|_| with_examples)
                .map(example)
                .collect::<Result<_>>()?,
        })
    }

    /// The statement without a heading that only repeats the title.
    pub fn prose(&self) -> &str {
        let (first, rest) =
            self.statement.trim().split_once('\n').unwrap_or((self.statement.trim(), ""));
        if first.starts_with("# ") { rest.trim() } else { self.statement.trim() }
    }

    /// At most `most` examples, spread evenly from the first to the last.
    pub fn some_examples(&self, most: usize) -> impl Iterator<Item = &Example> {
        let (all, kept) = (self.examples.len(), self.examples.len().min(most));
        (0..kept).map(move |index| &self.examples[index * (all - 1) / (kept - 1).max(1)])
    }

    pub fn limits_in_words(&self) -> String {
        let LimitsShown { time, memory, output, source } = &self.limits;
        format!(
            "{time} of CPU time per case, {memory} of memory, {output} of output, {source} of source"
        )
    }
}
