//! A board as one table for a spreadsheet: a line for each ranked, rejected or late entry.

use anyhow::Result;

use super::{language_label, reason};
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
        in_time.map(|row| (row, reason(&row.report))).chain(late)
    });
    for (row, reason) in rows {
        let (report, rank) = (&row.report, |rank: Option<usize>| {
            rank.map(|rank| rank.to_string()).unwrap_or_default()
        });
        table.write_record([
            text(&report.challenge),
            rank(row.rank),
            rank(row.language_rank),
            text(&row.author),
            text(&language_label(report)),
            report.bytes.to_string(),
            report.chars.to_string(),
            report.verdict.to_string(),
            row.submitted.map(|time| time.to_string()).unwrap_or_default(),
            text(report.shape.as_deref().unwrap_or_default()),
            text(&report.path),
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
