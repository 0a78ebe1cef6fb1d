//! Tells a challenge on which nearly all inputs have one answer, such as whether a sudoku is solved.
//!
//! An entry for it can lose one of its conditions and be wrong only on inputs that meet all the
//! others. Those are about as rare as the other answers, so fresh cases would not show the loss.

use std::collections::HashSet;
use std::time::Instant;

use itertools::Itertools;

use crate::inputs::Random;
use crate::judging::Suite;
use crate::value::fingerprint;

/// How many inputs are drawn if there is time, and the fewest answers that tell anything.
const DRAWN: usize = 300;
const FEWEST: usize = 12;

/// The other answers are too rare if they have no more than this share, and one more for luck.
const RARE: f64 = 0.04;

/// Whether it is so for the generated cases, or else for inputs that are drawn until `end`.
pub fn has_one_usual_answer(suite: &Suite, mut random: Random, end: Instant) -> bool {
    let checker = &suite.checker;
    let generated = suite.cases.iter().filter(|it| it.place.is_none() && checker.has_generator());
    let mut answers = generated.filter_map(|it| it.answer.as_ref().map(fingerprint)).collect_vec();
    if let Some(inputs) = checker.inputs().filter(|_| !checker.has_generator()) {
        let mut known = HashSet::new();
        for tried in 0..DRAWN {
            if tried >= FEWEST * 2 && Instant::now() > end {
                break;
            }
            let size = random.fraction();
            let input =
                inputs.draw(&mut random, size, &[]).filter(|it| known.insert(fingerprint(it)));
            let case = input.and_then(|it| checker.made_up(it, true).ok()?);
            answers.extend(case.and_then(|it| it.answer.as_ref().map(fingerprint)));
        }
    }
    let usual = answers.iter().counts().into_values().max().unwrap_or(0);
    answers.len() >= FEWEST && (answers.len() - usual) as f64 <= answers.len() as f64 * RARE + 1.0
}
