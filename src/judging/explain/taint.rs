//! Makes sure that a failure which is not marked as secret tells of no secret case.
//!
//! Its evidence may come from a process that has seen other cases in many ways: as a fork of a warm
//! parent, or by a call that served several. So it is checked against a process that has seen none.

use anyhow::Result;

use crate::judging::Report;
use crate::judging::proof::{Attempt, Cause, Examiner};
use crate::runner::Contestant;
use crate::value::Verdict;

pub fn vouch(
    contestant: &Contestant,
    examiner: &Examiner,
    attempt: &Attempt,
    report: &mut Report,
) -> Result<()> {
    let (Some(found), Some(failure)) = (&attempt.failed, &mut report.failure) else {
        return Ok(());
    };
    // A shrunk input has been confirmed in a fresh process, and the others show no call.
    let is_clear =
        failure.shrunk || found.cause == Cause::Overall || report.verdict == Verdict::CompileError;
    if failure.secret || is_clear || !examiner.cases.iter().any(|case| case.secret) {
        return Ok(());
    }
    let (case, seen) = (&found.case, &found.response);
    let fresh =
        contestant.call_afresh(&attempt.shape.calling, &case.input, contestant.setup.budget())?;
    if (&fresh.stdout, &fresh.stderr) == (&seen.stdout, &seen.stderr)
        && format!("{:?}", fresh.ending) == format!("{:?}", seen.ending)
    {
        return Ok(());
    }
    match examiner.counterexample(case, fresh, attempt.shape.way()) {
        Some(again) if again.miss.fault.verdict == report.verdict => {
            report.record_counterexample(examiner.checker, &again, false)
        }
        _ => failure.secret = true,
    }
    Ok(())
}
