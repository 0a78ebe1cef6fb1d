//! Runs a source that has a watch in it, for the values that the watch sees.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::rewrite::printed_rows;
use super::test_order::TimedCase;
use super::tester::{LATER_SLACK, Tester};
use super::version::Version;
use crate::runner::{Contestant, Sample, Seen, Setup, Start};
use crate::sandbox::Budget;

impl Tester<'_> {
    /// What `code`, which is `parent` with a watch in it, sees on these cases.
    pub fn observe(
        &self,
        parent: &Version,
        code: &str,
        timed_cases: &[Arc<TimedCase>],
    ) -> Result<Vec<Vec<Seen>>> {
        let inputs =
            timed_cases.iter().map(|it| (&*it.case, it.allowance(LATER_SLACK + it.cost * 10)));
        if self.sifts {
            let calls =
                self.sift(parent, &inputs.collect_vec(), &[Sample { code, ..parent.sample() }])?;
            return Ok(calls.into_iter().flatten().flat_map(|call| call.rows).collect());
        }
        let calling = &parent.shape.calling;
        let setup = Setup { code: code.as_bytes(), pinned: Some(calling), ..self.setup };
        let contestant = match &self.builds {
            Some(_) => (self.build(parent, &[code], timed_cases, false)?.remove(0))
                .map(|it| it.contestant(setup, calling.kind())),
            None => Contestant::new(setup)?.ok(),
        };
        let Some(contestant) = contestant else { return Ok(Vec::new()) };
        let (mut runner, mut rows) = (contestant.runner(calling, Start::Ordinary), Vec::new());
        for (case, allowance) in inputs {
            let budget = Budget { cpu: allowance.time, ..setup.budget() }.brief();
            let response = runner.call(&case.input, budget)?;
            rows.extend(printed_rows(&response.stderr));
            if response.ran_long() {
                break;
            }
        }
        Ok(rows)
    }
}
