//! The leaderboard as tables.

use itertools::Itertools;

use super::{BOLD, DIM, PLAIN, Table, missing, paint, verdict_of};
use crate::language::title;
use crate::ranking::{Board, ChallengeBoard, Measure, Row};
use crate::render::{contest_in_words, row_language, row_reason, to_come, unranked_label};
use crate::value::text::count;

pub fn board(board: &Board) -> String {
    let challenges = board.challenges.iter().map(|one| challenge(one, board.by));
    challenges
        .chain(standings(board))
        .chain(missing(board.challenges.len() + board.opens_next.iter().len(), &board.broken))
        .chain(to_come(board).map(|note| note + "\n"))
        .join("\n")
}

/// How an entry of this size stands to the shortest other entry.
pub fn gap_to_leader(bytes: u64, leader: Option<&Row>) -> String {
    let Some(leader) = leader else { return "no other entry is on the board".to_owned() };
    let gap = match count(bytes.abs_diff(leader.summary.bytes) as usize, "byte") {
        gap if bytes > leader.summary.bytes => format!("{gap} behind"),
        gap if bytes < leader.summary.bytes => format!("{gap} ahead of"),
        _ => "level with".to_owned(),
    };
    format!("{gap} {} ({}, {})", leader.author, row_language(leader), leader.summary.bytes)
}

fn challenge(challenge: &ChallengeBoard, by: Measure) -> String {
    let mut out = format!(
        "{} {}\n",
        paint(BOLD, &challenge.title),
        paint(DIM, format!("({})", challenge.id))
    );
    out.extend(challenge.contest.map(|contest| format!("  {}\n", contest_in_words(contest))));
    let mut table = Table::new(&[
        ">rank",
        &format!(">{}s", by.noun()),
        "author",
        "language",
        "in language",
        "shape",
    ]);
    for row in &challenge.ranking {
        let rank = row.rank.unwrap_or_default();
        let style = if rank == 1 { BOLD } else { PLAIN };
        table.row([
            (rank.to_string(), style),
            (row.size(by).to_string(), style),
            (row.author.clone(), style),
            (row_language(row), PLAIN),
            (
                format!(
                    "#{} {}",
                    row.language_rank.unwrap_or_default(),
                    title(&row.summary.language)
                ),
                PLAIN,
            ),
            (row.report().and_then(|it| it.shape.clone()).unwrap_or_default(), DIM),
        ]);
    }
    out += &if challenge.ranking.is_empty() {
        "  No accepted entry.\n".to_owned()
    } else {
        table.render()
    };
    for (lead, rows) in [("", &challenge.rejected), ("late, ", &challenge.late)] {
        for row in rows {
            out += &format!(
                "  {lead}{}: {}\n",
                verdict_of(row.summary.verdict, row.summary.refused),
                paint(PLAIN, unranked_label(row))
            );
            if row.report().is_some_and(|it| it.failure.is_some()) {
                out += &format!("      {}\n", paint(DIM, row_reason(row)));
            }
        }
    }
    out
}

fn standings(board: &Board) -> Option<String> {
    let mut table =
        Table::new(&[">rank", ">points", "author", ">solved", ">gold", ">silver", ">bronze"]);
    for standing in &board.standings {
        let style = if standing.rank == 1 { BOLD } else { PLAIN };
        let counts = [standing.solved, standing.gold, standing.silver, standing.bronze]
            .map(|n| (n.to_string(), PLAIN));
        let lead =
            [standing.rank.to_string(), format!("{:.1}", standing.points), standing.author.clone()];
        table.row(lead.map(|text| (text, style)).into_iter().chain(counts));
    }
    (!board.standings.is_empty())
        .then(|| format!("{}\n{}", paint(BOLD, "Standings"), table.render()))
}
