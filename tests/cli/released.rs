//! What users stored with an earlier release opens whole. Each league was written by the release
//! that brought in its format, and the file beside it is the board that that release printed.

use std::fs;

use crate::support::{League, repository};

#[test]
fn a_league_in_format_1_has_the_board_that_it_had() {
    let league = League::copy_of("tests/leagues/format-1");
    let ranks = |board: &str| -> Vec<_> {
        let rows = csv::Reader::from_reader(board.as_bytes()).into_records().map(Result::unwrap);
        // The columns up to the time, and then the path. Wording may get better.
        rows.map(|row| {
            (row.iter().take(9).map(str::to_owned).collect::<Vec<_>>(), row[10].to_owned())
        })
        .collect()
    };
    let then = fs::read_to_string(repository().join("tests/leagues/format-1.csv")).unwrap();
    let now = league.run(&["board", "--format", "csv"]);
    assert_eq!(ranks(&now.says(0, &[]).stdout), ranks(&then));
    assert_eq!(now.stderr, "");
    league.run(&["lint", "total", "sum"]).says(0, &["0 errors"]);
}
