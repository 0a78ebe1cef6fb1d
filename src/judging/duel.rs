//! Decides whether a shape deserves a proof after another has failed one.
//!
//! To an entry that is wrong now and then, every further proof would be another throw of the dice.
//! So the failure must be shown to be the first shape's own. The two take turns on the failed case,
//! and the first must fail it [`FAILURES`] times while its rival never does. Where they are really
//! alike, that happens less than one time in a thousand.

use std::time::Duration;

use anyhow::Result;

use super::attempt::{Cause, Counterexample};
use super::examiner::Examiner;
use crate::runner::Contestant;
use crate::shape::{Calling, Kind, Reading, Shape};

const FAILURES: usize = 10;

/// After this many turns in a row in which the first shape passes, its failure will not repeat.
/// A program's turns cost more than a function's.
const RARE_RUN: usize = 150;
const RARE_CALL: usize = 600;
/// The same, for a failure that was traced to earlier calls and so is not expected to.
const NEVER: usize = 20;

/// A shape that ran out of time has this long to run out of it again.
const BRIEF: Duration = Duration::from_millis(20);

#[derive(Debug, PartialEq)]
pub enum Duel {
    Won,
    /// The rival fails the case too, by running out of time or not.
    Lost {
        ran_long: bool,
    },
    /// The first shape passes the case when it is tried again, so no shape is to blame.
    Void,
}

pub fn duel(
    contestant: &Contestant,
    examiner: &Examiner,
    (shape, failure): (&Shape, &Counterexample),
    (rival, readings): (&Calling, &[Reading]),
) -> Result<Duel> {
    let (case, limit) = (&failure.case, contestant.setup.limits.time);
    let patience = match (failure.cause, rival.kind()) {
        (Cause::EarlierCalls, _) => NEVER,
        (_, Kind::Program) => RARE_RUN,
        (_, Kind::Function) => RARE_CALL,
    };
    let (mut failures, mut passes, mut streak, mut spent) = (0, 0, 0, Duration::ZERO);
    while failures < FAILURES {
        let theirs = contestant.trial(rival, &case.input, limit)?;
        if readings
            .iter()
            .all(|&reading| examiner.examine(case, &theirs, (rival, reading)).is_some())
        {
            return Ok(Duel::Lost { ran_long: theirs.ran_long() });
        }
        let time = if failure.response.ran_long() {
            BRIEF.max(theirs.work * 3).min(limit / 5)
        } else {
            limit
        };
        let own = contestant.trial(&shape.calling, &case.input, time)?;
        match examiner.examine(case, &own, shape.way()) {
            Some(_) => (failures, streak) = (failures + 1, 0),
            None => (passes, streak) = (passes + 1, streak + 1),
        }
        // A slow entry cannot afford all the turns. It wins if it has won each that it had.
        spent += theirs.cost + own.cost;
        if streak >= patience || spent > limit.max(Duration::from_secs(2)) / 2 {
            return Ok(if passes == 0 { Duel::Won } else { Duel::Void });
        }
    }
    Ok(Duel::Won)
}
