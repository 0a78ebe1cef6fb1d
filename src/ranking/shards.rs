//! Splits the entries of a board among machines, and puts their results together again.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Board, Heading, Unranked};

/// Share `index` of `count`, from 1.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
    /// The challenges that were asked for, or none for all.
    #[serde(default)]
    pub named: Vec<String>,
    /// The only language that was asked for.
    #[serde(default)]
    pub language: Option<String>,
    /// Stands for the judge's version, the settings and the challenges.
    #[serde(default)]
    pub rules: String,
    /// Stands for all that, the seed and the sandbox.
    pub workspace: String,
    /// Stands for the files of all the entries, in every shard.
    pub entries: String,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        let (index, count) = numbers
            .filter(|(index, count)| (1..=*count).contains(index))
            .ok_or("write K/N with K from 1 to N, such as 2/4")?;
        Ok(Shard { index, count, ..Shard::default() })
    }
}

impl Shard {
    /// An entry's share depends on its path alone, so other entries come and go without moving it.
    pub fn holds(&self, path: &str) -> bool {
        let start =
            blake3::hash(path.as_bytes()).as_bytes().first_chunk().copied().unwrap_or_default();
        u64::from_le_bytes(start) % self.count == self.index - 1
    }
}

/// Puts named shards together, if they are all the shards of one run. Also gives one of them.
pub fn merge(
    shards: impl IntoIterator<Item = Result<(String, Board)>>,
) -> Result<(Unranked, Shard)> {
    let mut all = Unranked::default();
    let mut seen: Vec<(String, Shard)> = Vec::new();
    for named in shards {
        let (name, board) = named?;
        let shard = board
            .shard
            .with_context(|| format!("{name} is not the result of `judge board --shard K/N`"))?;
        for (other, known) in &seen {
            ensure!(
                known.count == shard.count,
                "{other} is one of {} shards, but {name} is one of {}",
                known.count,
                shard.count
            );
            ensure!(
                (&known.workspace, &known.entries) == (&shard.workspace, &shard.entries),
                "{other} and {name} come from different entries, challenges, settings, seeds or versions"
            );
            ensure!(
                known.index != shard.index,
                "{other} and {name} are both shard {}/{}",
                shard.index,
                shard.count
            );
        }
        seen.push((name, shard));
        all.broken.extend(board.broken);
        all.challenges = board
            .challenges
            .iter()
            .map(|challenge| Heading {
                id: challenge.id.clone(),
                title: challenge.title.clone(),
                contest: challenge.contest,
            })
            .collect();
        all.rows.extend(
            board
                .challenges
                .into_iter()
                .flat_map(|one| [one.ranking, one.rejected, one.superseded, one.late])
                .flatten(),
        );
    }
    let count = seen.first().map_or(0, |(_, shard)| shard.count);
    let missing = (1..=count)
        .filter(|index| !seen.iter().any(|(_, shard)| shard.index == *index))
        .take(10)
        .collect_vec();
    if !missing.is_empty() {
        bail!(
            "missing: shard {}",
            missing.iter().map(|index| format!("{index}/{count}")).join(", ")
        );
    }
    all.broken = all.broken.into_iter().unique().collect();
    all.drop_broken();
    Ok((all, seen.pop().map(|(_, shard)| shard).unwrap_or_default()))
}
