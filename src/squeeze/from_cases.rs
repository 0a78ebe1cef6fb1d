//! Finds the shortest function that is one formula and fits some integer cases, with no entry to start from.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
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

/// The ways to make a function of a formula, shortest first.
fn functions(grammar: Grammar, names: &[String], formula: &str) -> Vec<String> {
    let all = names.join(",");
    match grammar {
        Grammar::Python => vec![format!("lambda {all}:{formula}")],
        Grammar::JavaScript => vec![format!("{}=>{formula}", names.join("=>"))],
        Grammar::Ruby => vec![format!("->{all}{{{formula}}}")],
        Grammar::Rust => vec![format!("|{all}|{formula}")],
        // Unoptimised, GCC often leaves what was assigned last where a result goes.
        Grammar::C => {
            let blank = if formula.starts_with(char::is_alphanumeric) { " " } else { "" };
            [format!("{}=", names[0]), format!("return{blank}")]
                .map(|it| format!("f({all}){{{it}{formula};}}"))
                .into()
        }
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
        let (leaves, target) = leaves.zip(target).context("a formula needs cases whose inputs and answers are integers within ±2,147,483,647; name an entry to squeeze")?;
        ensure!(!names.is_empty(), "a formula needs cases with an input");
        let answers = cases
            .iter()
            .map(|it| (&it.input, &it.answer))
            .into_group_map_by(|it| format!("{:?}", it.0));
        if let Some(same) = answers.values().find(|all| !all.iter().map(|it| it.1).all_equal()) {
            bail!("the input {} has two different answers", same[0].0.iter().join(", "));
        }
        let accepted = |source: String| {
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
            most_loose: if lazy.settings.leeway.convention.wants_truth { usize::MAX } else { 0 },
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
            found = functions(grammar, &names, formula).into_iter().find_map(accepted);
            candidates += 1;
            proving += begun.elapsed();
            found.is_some() || is_over()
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
