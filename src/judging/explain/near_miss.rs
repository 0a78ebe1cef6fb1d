//! Finds out whether a rejected entry would pass in a shape that its challenge refuses.
//!
//! What it finds is only told. It never changes a verdict.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use crate::judging::proof::{Examined, Prover, Tally};
use crate::runner::Contestant;
use crate::shape::Shape;
use crate::workspace::Case;

/// The time for a trial. The hunt ends after so many callings, or so many that run long or fail late.
const BRIEF: Duration = Duration::from_millis(100);
const MAX_CALLINGS: usize = 100;
const MAX_SETBACKS: usize = 3;

/// The note for such a shape, if one passes the `key_cases` and then a proof.
pub fn near_miss(
    contestant: &Contestant,
    prover: &Prover,
    key_cases: &[Arc<Case>],
) -> Result<Option<String>> {
    let examiner = prover.examiner;
    let (leeway, answer) = (examiner.leeway, &contestant.setup.signature.answer);
    let (mut tried, mut setbacks) = (0, 0);
    for kind in contestant.kinds().into_iter().filter(|_| contestant.setup.pinned.is_none()) {
        if !contestant.is_ready_as(kind) {
            continue;
        }
        for variant in contestant.all_variants(kind)? {
            let mut readings = leeway.readings(&variant.like, answer);
            readings.retain(|&reading| !leeway.permits(&variant.like, reading));
            let callings =
                variant.callings().take(variant.leading()).filter(|it| contestant.suits(it));
            for calling in callings.filter(|_| !readings.is_empty()).collect_vec() {
                if tried == MAX_CALLINGS || setbacks == MAX_SETBACKS {
                    return Ok(None);
                }
                tried += 1;
                let mut tally = Tally::new(examiner, &calling, &readings);
                for case in key_cases {
                    if !tally.alive().is_empty() {
                        let response = contestant.trial(&calling, &case.input, BRIEF)?;
                        setbacks += usize::from(response.ran_long());
                        tally.count(examiner, &Examined::later(case, response), &[]);
                    }
                }
                if tally.alive().is_empty() {
                    continue;
                }
                let attempt = prover.prove(&calling, &tally.alive(), true)?;
                let Shape { calling, reading } = &attempt.shape;
                if let (None, Some(objection)) =
                    (&attempt.failed, leeway.objection(calling, *reading))
                {
                    let deed = calling
                        .function()
                        .mutated
                        .map_or("", |_| "it changed its argument in place: ");
                    return Ok(Some(format!("{deed}this passes with {objection}")));
                }
                setbacks += 1;
            }
        }
    }
    Ok(None)
}
