//! Finds the shortest function that is one formula and fits some integer cases, with no entry to start from.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::formulas::{Column, FormulaEffort, FormulaSearch, MOST_ROWS};
use super::rewrite::Grammar;
use super::{SqueezeOptions, SqueezeReport, Squeezed};
use crate::judging::{Goal, Judge, LazySuite, Measure};
use crate::language::{Language, title};
use crate::runner::Seen;
use crate::value::Value;
use crate::workspace::{Entry, Sidecar};

/// The longest formula that is given, and the memory that the search may take.
const LONGEST: usize = 400;
const MEMORY: usize = 768 << 20;

fn function(grammar: Grammar, names: &[String], formula: &str) -> String {
    let all = names.join(",");
    match grammar {
        Grammar::Python => format!("lambda {all}:{formula}"),
        Grammar::JavaScript => format!("{}=>{formula}", names.join("=>")),
        Grammar::Ruby => format!("->{all}{{{formula}}}"),
        Grammar::Rust => format!("|{all}|{formula}"),
        // Unoptimised, GCC leaves what was assigned last where a result goes.
        Grammar::C => format!("f({all}){{{}={formula};}}", names[0]),
    }
}

impl Judge<'_> {
    /// Nothing if no formula is found.
    pub fn formula(
        &self,
        language: &Language,
        lazy: &LazySuite,
        options: &SqueezeOptions,
    ) -> Result<Option<SqueezeReport>> {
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
        let count = cases.len().min(MOST_ROWS);
        let rows = || (0..count).map(|row| &cases[row * cases.len() / count]);
        let names =
            ('a'..).take(lazy.settings.signature.parameters.len()).map(String::from).collect_vec();
        let leaf = |(at, name): (usize, &String)| {
            Column::new(name, rows().map(|case| seen(case.input.get(at))))
        };
        let leaves: Option<Vec<_>> = names.iter().enumerate().map(leaf).collect();
        let target = Column::new("", rows().map(|case| seen(case.answer.as_ref())));
        let (leaves, target) = leaves.zip(target).context("a formula needs cases whose inputs and answers are integers of up to 32 bits; name an entry to squeeze")?;
        ensure!(!names.is_empty(), "a formula needs cases with an input");
        let accepted = |formula: &str| {
            let source = function(grammar, &names, formula);
            let mut entry =
                Entry::new("formula".into(), "the formula".to_owned(), source.clone().into());
            entry.sidecar =
                Ok(Sidecar { language: Some(language.name.clone()), ..Sidecar::default() });
            let report = self.report(&entry, lazy, Goal::Check);
            (report.is_accepted() || report.unjudged).then_some((report, source))
        };
        let first =
            if let Seen::Integer(n) = seen(cases[0].answer.as_ref()) { n as i32 } else { 0 };
        let search = FormulaSearch {
            grammar,
            target: &target,
            leaves,
            numbers: (0..100).chain([first]).collect(),
            longest: LONGEST,
            may_be_loose: lazy.settings.leeway.convention.wants_truth,
            is_eager: true,
        };
        let is_over = &|| start.elapsed() > options.time || options.enough.check().is_err();
        let effort = FormulaEffort {
            threads: self.cores.count,
            memory: MEMORY,
            most_work: usize::MAX,
            is_over,
            ..FormulaEffort::brief(0)
        };
        let (mut found, mut candidates, mut proving) = (None, 0, Duration::ZERO);
        search.run(&effort, |formula| {
            let begun = Instant::now();
            (found, candidates) = (accepted(formula), candidates + 1);
            proving += begun.elapsed();
            found.is_some()
        });
        let Some((mut report, source)) = found else { return Ok(None) };
        ensure!(report.is_accepted(), "{}", report.failure.unwrap_or_default().message);
        report.notes.push("the result is only known to pass the fixed cases".to_owned());
        let (size, seconds) = (source.len(), (start.elapsed() - proving).as_millis() as f64 / 1e3);
        let (steps, fresh, inputs) = Default::default();
        let squeezed = Squeezed {
            before: 0,
            after: size,
            bytes: source.clone().into(),
            source,
            steps,
            by: Measure::Bytes,
            candidates,
            seconds,
            fresh,
            inputs,
        };
        Ok(Some(SqueezeReport { report, squeezed: Some(squeezed) }))
    }
}
