//! Standings across challenges. Points are summed as exact fractions, so that a tie is a true one.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use super::{ChallengeBoard, Measure, Ranker};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Standing {
    pub rank: usize,
    pub author: String,
    pub points: f64,
    pub solved: usize,
    pub gold: usize,
    pub silver: usize,
    pub bronze: usize,
}

/// An author scores once on each challenge, with their best row: 1000 × the shortest size ÷ its size.
pub fn of(challenges: &[ChallengeBoard], by: Measure) -> Vec<Standing> {
    let mut authors: BTreeMap<&str, (BigRational, Standing)> = BTreeMap::new();
    for challenge in challenges {
        for row in challenge.ranking.iter().unique_by(|row| &row.author) {
            let (points, standing) = authors.entry(&row.author).or_default();
            let shortest = by.of(&challenge.ranking[0].report);
            *points += BigRational::new(
                (u128::from(shortest) * 1000).into(),
                by.of(&row.report).max(1).into(),
            );
            standing.solved += 1;
            standing.gold += usize::from(row.rank == Some(1));
            standing.silver += usize::from(row.rank == Some(2));
            standing.bronze += usize::from(row.rank == Some(3));
        }
    }
    let mut ranker = Ranker::default();
    let best_first = authors.into_iter().sorted_by(|(_, (a, _)), (_, (b, _))| b.cmp(a));
    let standing = |(author, (points, standing)): (&str, (BigRational, Standing))| Standing {
        author: author.to_owned(),
        points: points.to_f64().unwrap_or_default(),
        rank: ranker.next(points),
        ..standing
    };
    best_first.map(standing).collect()
}
