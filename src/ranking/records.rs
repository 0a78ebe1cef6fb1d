//! Which entries were records: the shortest at the time that they came.
//!
//! An undated entry may have been there all along, so no longer entry is called a record. The last
//! record is thus always the board's first row.

use itertools::Itertools;

use super::{ChallengeBoard, Measure, Row};

/// `passing` is in order of age, with the undated last.
pub(super) fn mark(passing: &mut [Row], by: Measure) {
    for at in records(passing, (0..passing.len()).collect(), by) {
        passing[at].is_record = true;
    }
    let languages =
        (0..passing.len()).into_group_map_by(|&at| passing[at].summary.language.clone());
    for at in languages.into_values().flat_map(|among| records(passing, among, by)).collect_vec() {
        passing[at].is_language_record = true;
    }
}

/// The places of the records `among` some rows.
fn records(rows: &[Row], among: Vec<usize>, by: Measure) -> Vec<usize> {
    let size = |at: &usize| rows[*at].size(by);
    let (mut dated, undated): (Vec<_>, Vec<_>) =
        among.into_iter().partition(|&at| rows[at].submitted.is_some());
    dated.sort_by_key(|at| (rows[*at].submitted, size(at)));
    let start = undated.into_iter().min_by_key(size);
    // A dated entry of the same size is listed first on the board, so it takes the undated one's place.
    let mut bound = start.map_or(u64::MAX, |at| size(&at) + 1);
    dated.retain(|at| {
        let is_shorter = size(at) < bound;
        bound = bound.min(size(at));
        is_shorter
    });
    let start = start.filter(|at| dated.first().is_none_or(|first| size(first) < size(at)));
    start.into_iter().chain(dated).collect()
}

impl ChallengeBoard {
    /// The records in one language or in all, the earliest first. Only the first may be undated.
    pub fn records(&self, language: Option<&str>) -> Vec<&Row> {
        let is_record =
            |row: &&Row| if language.is_some() { row.is_language_record } else { row.is_record };
        self.rows()
            .filter(|row| row.is_in(language))
            .filter(is_record)
            .sorted_by_key(|row| row.submitted)
            .collect()
    }
}
