//! Tells a function that is wrong from one that is only wrong after earlier calls.

use anyhow::Result;

use super::attempt::Attempt;
use super::examiner::{Examiner, Standing};
use crate::runner::{Contestant, Fault};
use crate::sandbox::Budget;
use crate::shape::Kind;
use crate::value::Verdict;
use crate::value::text::clip;
use crate::workspace::Case;

const RULE: &str = "the function is reusable";

/// If the failed case passes in a fresh process, rewrites the failure to name the call that spoils it.
/// Tells whether the failure, if there is one, is the input's alone.
pub fn diagnose(
    contestant: &Contestant,
    examiner: &Examiner,
    cases: &[Case],
    attempt: &mut Attempt,
) -> Result<bool> {
    let Attempt { shape, passed, failed: Some((miss, _)), .. } = attempt else { return Ok(true) };
    let verdict = miss.fault.verdict;
    if shape.calling.kind != Kind::Function
        || *passed == 0
        || miss.standing == Standing::Unlikely
        || verdict == Verdict::JudgeError
    {
        return Ok(true);
    }
    let limits = contestant.setup.limits;
    let budget = Budget::new(limits.time, limits.output);
    // A function that is merely slow would take the full time again.
    let last = if verdict == Verdict::TimeLimit {
        Budget { cpu: limits.time / 5, ..budget }
    } else {
        budget
    };
    let case = &cases[*passed];
    let passes_after = |earlier: &[Case]| -> Result<bool> {
        let mut runner = contestant.runner(&shape.calling);
        for call in earlier {
            runner.call(&call.input, budget)?;
        }
        Ok(examiner.examine(case, &runner.call(&case.input, last)?, shape.reading).is_none())
    };
    if !passes_after(&[])? {
        return Ok(true);
    }
    if passes_after(&cases[..*passed])? {
        miss.fault.message += "\nit passes this case on other runs, so its answers vary";
        return Ok(false);
    }
    // The shortest run of calls that spoils it ends with the call to blame.
    let (mut good, mut bad) = (0, *passed);
    while good + 1 < bad {
        let middle = good.midpoint(bad);
        *(if passes_after(&cases[..middle])? { &mut good } else { &mut bad }) = middle;
    }
    let culprit = &cases[good];
    let alone = good == 0 || !passes_after(&cases[good..bad])?;
    let arguments =
        shape.calling.order.iter().map(|&index| clip(&culprit.input[index].to_string(), 80));
    let message = format!(
        "it is not reusable: it passes this case when freshly loaded, but not after {} `{}`, f({})\n{}",
        if alone { "the call for case" } else { "the calls up to case" },
        culprit.name,
        arguments.collect::<Vec<_>>().join(", "),
        miss.fault.message,
    );
    miss.fault = Fault::new(Verdict::WrongAnswer, message.trim_end());
    miss.rule = Some(RULE.to_owned());
    Ok(false)
}
