//! Puts into words a failure that hangs on chance, or on the calls before it.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use crate::judging::proof::{Attempt, Cause, Counterexample, Prover};
use crate::runner::{Fault, Start};
use crate::shape::Shape;
use crate::value::Verdict;
use crate::value::text::clip;
use crate::workspace::Case;

const RULE: &str = "the function is reusable";

/// How many of the calls before a failure are shown.
const SHOWN: usize = 4;

/// Rewrites the failure of `attempt` to tell its cause. The function goes by `name`.
pub fn put_in_words(prover: &Prover, name: &str, attempt: &mut Attempt) -> Result<()> {
    let Attempt { shape, failed: Some(failure), .. } = attempt else { return Ok(()) };
    let own = &failure.miss.fault.message;
    let (account, calls) = match failure.cause {
        Cause::Input | Cause::Overall => return Ok(()),
        Cause::Chance => {
            let message = format!("{own}\nit passes this case on other runs, so its answers vary");
            failure.miss.fault.message = message.trim_start().to_owned();
            return Ok(());
        }
        Cause::EarlierCalls { good: 0 } => spoilers(prover, shape, failure)?,
        Cause::EarlierCalls { good } => {
            let account =
                "it fails this case when freshly loaded, though it passes it after other calls";
            (account.to_owned(), &failure.earlier[..good])
        }
    };
    let line = |(case, number): (&Arc<Case>, usize)| {
        let (calling, input) =
            (&shape.calling, prover.examiner.leeway.input(&shape.calling, &case.input));
        let arguments = calling.order.iter().map(|&index| clip(&input[index].to_string(), 80));
        format!(
            "call {number}: {name}{}",
            calling.function().call.written(&arguments.collect_vec(), ", ", "nil")
        )
    };
    let numbered = calls.iter().chain([&failure.case]).zip(1..);
    let listed = numbered.skip(calls.len().saturating_sub(SHOWN)).map(line).join("\n");
    let message = format!("it is not reusable: {account}\n{listed}\n{own}");
    failure.miss.fault = Fault::new(Verdict::WrongAnswer, message.trim_end());
    failure.miss.rule = Some(RULE.to_owned());
    Ok(())
}

/// The fewest of the earlier calls that are found to spoil the case, and that in words.
fn spoilers<'c>(
    prover: &Prover,
    shape: &Shape,
    failure: &'c Counterexample,
) -> Result<(String, &'c [Arc<Case>])> {
    let earlier = &failure.earlier;
    let spoils =
        |calls| anyhow::Ok(prover.replay(shape, (calls, failure), Start::Ordinary)?.is_some());
    // The shortest run of calls that spoils it ends with the call to blame. That is most often
    // one of the first.
    let (mut good, mut bad) = (0, earlier.len());
    while good + 1 < bad {
        let next = good.midpoint(bad).min(good * 2 + 1);
        *(if spoils(&earlier[..next])? { &mut bad } else { &mut good }) = next;
    }
    let (which, calls) = match good == 0 || spoils(&earlier[good..bad])? {
        true => ("the call for case", &earlier[good..bad]),
        false => ("the calls up to case", &earlier[..bad]),
    };
    let culprit = &earlier[good].name;
    Ok((
        format!("it passes this case when freshly loaded, but not after {which} `{culprit}`"),
        calls,
    ))
}
