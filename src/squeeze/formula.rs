//! Finds the shortest function that is one formula and fits some integer cases, with no entry to start from.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::rewrite::{Column, Grammar, ROWS, shorter};
use super::{SqueezeReport, Squeezed};
use crate::judging::{Goal, Judge, LazySuite, Measure};
use crate::language::{Language, title};
use crate::runner::Seen;
use crate::value::Value;
use crate::workspace::{Entry, Sidecar};

/// The longest formula that is looked for.
const LONGEST: usize = 12;

fn function(grammar: Grammar, names: &[String], formula: &str) -> String {
    let all = names.join(",");
    match grammar {
        Grammar::Python => format!("lambda {all}:{formula}"),
        Grammar::JavaScript => format!("{}=>{formula}", names.join("=>")),
        Grammar::Ruby => format!("->{all}{{{formula}}}"),
        Grammar::Rust => format!("|{all}|{formula}"),
    }
}

impl Judge<'_> {
    /// Nothing if no formula is found.
    pub fn formula(&self, language: &Language, lazy: &LazySuite) -> Result<Option<SqueezeReport>> {
        let (start, cases) = (Instant::now(), &lazy.get()?.cases);
        let grammar =
            language.description().squeeze.grammar.with_context(|| {
                format!("the judge knows no formulas of {}", title(&language.name))
            })?;
        let seen = |value: Option<&Value>| match value {
            Some(Value::Int(n)) => Seen::Integer(*n),
            Some(Value::Bool(truth)) => Seen::Truth(*truth),
            _ => Seen::Other,
        };
        // Of more cases than the search has rows, it gets some from first to last. The proof has them all.
        let rows = || {
            (0..ROWS).map(|row| {
                &cases
                    [if cases.len() > ROWS { row * cases.len() / ROWS } else { row % cases.len() }]
            })
        };
        let names =
            ('a'..).take(lazy.settings.signature.parameters.len()).map(String::from).collect_vec();
        let leaves: Option<Vec<_>> = names
            .iter()
            .enumerate()
            .map(|(at, name)| Column::new(name, rows().map(|case| seen(case.input.get(at)))))
            .collect();
        let target =
            Column::new(&" ".repeat(LONGEST), rows().map(|case| seen(case.answer.as_ref())));
        let (leaves, target) = leaves.zip(target).context("a formula needs cases whose inputs and answers are integers of up to 32 bits; name an entry to squeeze")?;
        ensure!(!names.is_empty(), "a formula needs cases with an input");
        let found =
            shorter(grammar, &target, leaves).into_iter().sorted_by_key(String::len).collect_vec();
        let accepted = |formula: &String| {
            let source = function(grammar, &names, formula);
            let mut entry =
                Entry::new("formula".into(), "the formula".to_owned(), source.clone().into());
            entry.sidecar =
                Ok(Sidecar { language: Some(language.name.clone()), ..Sidecar::default() });
            let report = self.report(&entry, lazy, Goal::Check);
            (report.is_accepted() || report.unjudged).then_some((report, source))
        };
        let Some((mut report, source)) = found.iter().find_map(accepted) else { return Ok(None) };
        ensure!(report.is_accepted(), "{}", report.failure.unwrap_or_default().message);
        report.notes.push("the result is only known to pass the fixed cases".to_owned());
        let (size, seconds) = (source.len(), start.elapsed().as_millis() as f64 / 1e3);
        let (steps, fresh, inputs) = Default::default();
        let squeezed = Squeezed {
            before: 0,
            after: size,
            source,
            steps,
            by: Measure::Bytes,
            candidates: found.len(),
            seconds,
            fresh,
            inputs,
        };
        Ok(Some(SqueezeReport { report, squeezed: Some(squeezed) }))
    }
}
