//! Tries entries that do no work on a challenge, in every shape. Liberal reading must not let one pass.

use anyhow::Result;
use itertools::Itertools;

use crate::judging::counted::CountedEntry;
use crate::judging::find::Search;
use crate::judging::proof::Examiner;
use crate::judging::proof::{Prover, Shortcuts};
use crate::judging::{Judge, Suite};
use crate::shape::{Choice, Shape};
use crate::value::Value;
use crate::value::text::clip;
use crate::workspace::ChallengeSettings;

impl Judge<'_> {
    /// A warning for each such entry that passes. `constant` is the right answer to some case.
    pub(super) fn loopholes(&self, suite: &Suite, constant: Option<&Value>) -> Result<Vec<String>> {
        let ChallengeSettings { signature, leeway, .. } = &*suite.checker.challenge;
        // With only one input, a constant is what is asked for.
        if suite.cases.iter().map(|case| &case.input).all_equal()
            && (!leeway.takes_functions || signature.parameters.is_empty())
        {
            return Ok(Vec::new());
        }
        let (identity, giving) = match leeway.takes_functions {
            false => ("process.stdin.pipe(process.stdout)", "process.stdout.write"),
            true => ("x=>x", "_=>"),
        };
        let constant = constant.map(|answer| {
            (
                format!("always answers {}", clip(&answer.to_string(), 60)),
                format!("{giving}({})", literal(answer)),
            )
        });
        let entries =
            [("gives back its input".to_owned(), identity.to_owned())].into_iter().chain(constant);
        let warning = |(deed, code): &(String, String)| {
            Ok(self.loophole(suite, code)?.map(|how| format!("an entry that {deed} passes {how}")))
        };
        Ok(self.cores.try_map(&entries.collect_vec(), warning)?.into_iter().flatten().collect())
    }

    /// How `code` passes, if it does, and what would stop it.
    fn loophole(&self, suite: &Suite, code: &str) -> Result<Option<String>> {
        let mut settings = ChallengeSettings::clone(&suite.checker.challenge);
        let counted = CountedEntry::of(self.languages.named("javascript")?, code);
        let Some(first) = self.passing_shape(&counted, suite, &settings)? else {
            return Ok(None);
        };
        let (name, mut passing) = (first.name(&settings.signature), Some(first));
        while let Some(shape) = passing {
            let Some(choice) = Choice::made(&shape.calling, shape.reading).last() else {
                return Ok(Some(format!(
                    "as `{name}`; no `refuse` stops it, so add cases that it fails"
                )));
            };
            settings.leeway.refuse.push(choice.name);
            passing = self.passing_shape(&counted, suite, &settings)?;
        }
        Ok(Some(format!(
            "as `{name}`; add cases that it fails, or write `refuse = {:?}`",
            settings.leeway.refuse
        )))
    }

    fn passing_shape(
        &self,
        counted: &CountedEntry,
        suite: &Suite,
        settings: &ChallengeSettings,
    ) -> Result<Option<Shape>> {
        let Ok(contestant) = self.contestant(counted, settings, &self.sandbox)? else {
            return Ok(None);
        };
        let examiner = Examiner::new(
            suite,
            self.cores,
            (contestant.setup.code, contestant.setup.language.description()),
            (&settings.leeway, None),
        );
        let prover = Prover::new(&contestant, &examiner, suite, Shortcuts::Warm);
        Ok(Search::new(&prover).run()?.map(|attempt| attempt.shape))
    }
}

/// The value in JavaScript.
fn literal(value: &Value) -> String {
    match (value, value.collection()) {
        (Value::BigInt(n), _) => format!("{n}n"),
        (_, Some(items)) => format!("[{}]", items.iter().map(literal).join(",")),
        _ => value.to_json().to_string(),
    }
}
