//! Decides whether a shape deserves a proof after another has failed one.
//!
//! To an entry that is wrong now and then, every further proof would be another throw of the dice.
//! So the failure must be shown to be the first shape's own. The two take turns on the failed case,
//! and the first must fail it ten times while its rival never does. Where they are really alike,
//! that happens less than one time in a thousand.

use std::time::Duration;

use anyhow::Result;

use super::queue::{BRIEF_CALL, Lead};
use crate::judging::proof::plan::LONG_RUN;
use crate::judging::proof::{BEYOND_CHANCE, Counterexample, Prover};
use crate::shape::Shape;

pub enum Duel {
    Won,
    /// The rival fails the case too.
    Lost,
    /// The first shape passes the case when it is tried again, so no shape is to blame.
    Void,
}

pub fn duel(
    prover: &Prover,
    (shape, failure): (&Shape, &Counterexample),
    rival: &Lead,
) -> Result<Duel> {
    let (Prover { entry, examiner, .. }, case, limit) = (prover, &failure.case, prover.limit());
    let (mut failures, mut passes, mut streak, mut spent) = (0, 0, 0, Duration::ZERO);
    while failures < BEYOND_CHANCE {
        let theirs = entry.trial(&rival.calling, &case.input, limit)?;
        let fails = |&reading| examiner.examine(case, &theirs, (&rival.calling, reading)).is_some();
        if rival.readings.iter().all(fails) {
            return Ok(Duel::Lost);
        }
        let soon = (theirs.work * 3 + BRIEF_CALL * 4).min(prover.patience());
        let time = if failure.response.ran_long() { soon } else { limit };
        let own = entry.trial(&shape.calling, &case.input, time)?;
        match examiner.examine(case, &own, shape.way()) {
            Some(_) => (failures, streak) = (failures + 1, 0),
            None => (passes, streak) = (passes + 1, streak + 1),
        }
        // A slow entry cannot afford all the turns. It wins if it has won each that it had.
        spent += theirs.cost + own.cost;
        let is_late = spent > prover.patience() * 3;
        if streak >= LONG_RUN || is_late {
            return Ok(if passes == 0 { Duel::Won } else { Duel::Void });
        }
    }
    Ok(Duel::Won)
}
