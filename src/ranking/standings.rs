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

fn exact_points(shortest: u64, size: u64) -> BigRational {
    BigRational::new((u128::from(shortest) * 1000).into(), size.max(1).into())
}

/// What an entry of this `size` scores.
pub fn points(shortest: u64, size: u64) -> f64 {
    exact_points(shortest, size).to_f64().unwrap_or_default()
}

/// In one language or in all. An author scores once on each challenge, with their best row.
pub fn of(challenges: &[ChallengeBoard], by: Measure, language: Option<&str>) -> Vec<Standing> {
    let mut authors: BTreeMap<&str, (BigRational, Standing)> = BTreeMap::new();
    for challenge in challenges {
        let shortest = challenge.shortest(language).unwrap_or_default();
        let rows = challenge.ranking.iter().filter(|row| row.is_in(language));
        for row in rows.unique_by(|row| &row.author) {
            let (points, standing) = authors.entry(&row.author).or_default();
            let rank = row.rank_in(language);
            *points += exact_points(shortest, row.size(by));
            standing.solved += 1;
            standing.gold += usize::from(rank == Some(1));
            standing.silver += usize::from(rank == Some(2));
            standing.bronze += usize::from(rank == Some(3));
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
