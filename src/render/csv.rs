//! A board as one table for a spreadsheet: a line for each ranked, rejected or late entry.

use anyhow::Result;

use super::{row_language, row_reason};
use crate::ranking::Board;
use crate::value::text::one_line;

const COLUMNS: [&str; 12] = [
    "challenge",
    "rank",
    "language_rank",
    "author",
    "language",
    "bytes",
    "chars",
    "verdict",
    "submitted",
    "shape",
    "path",
    "reason",
];

pub fn board(board: &Board) -> Result<String> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(COLUMNS)?;
    let rows = board.challenges.iter().flat_map(|challenge| {
        let in_time = challenge.ranking.iter().chain(&challenge.rejected);
        let late = challenge
            .late
            .iter()
            .map(|row| (row, "late: it came after the contest closed".to_owned()));
        in_time.map(|row| (row, row_reason(row))).chain(late)
    });
    for (row, reason) in rows {
        let (summary, rank) = (&row.summary, |rank: Option<usize>| {
            rank.map(|rank| rank.to_string()).unwrap_or_default()
        });
        table.write_record([
            text(&summary.challenge),
            rank(row.rank),
            rank(row.language_rank),
            text(&row.author),
            text(&row_language(row)),
            summary.bytes.to_string(),
            summary.chars.to_string(),
            summary.verdict.to_string(),
            row.submitted.map(|time| time.to_string()).unwrap_or_default(),
            text(row.report().and_then(|it| it.shape.as_deref()).unwrap_or_default()),
            text(row.path().unwrap_or_default()),
            text(&reason),
        ])?;
    }
    Ok(String::from_utf8(table.into_inner()?)?)
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. In some
/// countries a semicolon starts a new cell.
fn text(cell: &str) -> String {
    let guarded = |part: &str| match part
        .trim_start_matches([' ', '"'])
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    {
        true => format!("'{part}"),
        false => part.to_owned(),
    };
    one_line(cell).split(';').map(guarded).collect::<Vec<_>>().join(";")
}
